"""Reading a message in either provider's format."""

import json
import re
from collections.abc import Sequence
from typing import Any

from engine.support.strict_json import read_object
from engine.support.text import paragraphs
from engine.values.event_parts import Json
from engine.values.task import Picture


def readable(value: Any) -> str:
    return value if isinstance(value, str) else json.dumps(value, ensure_ascii=False)


def message_text(message: Json) -> str:
    """The words of a message in either provider's format."""
    content = message.get("content") or ""
    pieces = [thinking_in(message), *([content] if isinstance(content, str) else map(_block_text, content))]
    functions = (call["function"] for call in message.get("tool_calls", []))
    pieces += [f"{function['name']} {function['arguments']}" for function in functions]
    return "\n".join(piece for piece in pieces if piece)


def with_pictures(message: Json, pictures: Sequence[Picture]) -> Json:
    """The log holds only each picture's hash. Its bytes are put in as the request is sent."""
    blocks = [{"type": "picture", **picture.model_dump()} for picture in pictures]
    return {**message, "content": [{"type": "text", "text": message["content"]}, *blocks]} if blocks else message


def pictures_in(message: Json) -> list[Picture]:
    blocks = content if isinstance(content := message.get("content"), list) else []
    return [Picture.model_validate(block) for block in blocks if block["type"] == "picture"]


def thinking_in(fields: Json) -> str:
    """The readable thinking of a message, a block or a piece of either, under any name that servers give it."""
    for name in ("reasoning_content", "reasoning", "thinking", "reasoning_text", "reasoning_details"):
        if isinstance(value := fields.get(name), list):
            parts = (part.get("text") or part.get("summary") for part in value if isinstance(part, dict))
            value = "".join(part for part in parts if isinstance(part, str))
        if value and isinstance(value, str):
            return value
    return ""


def _block_text(block: Json) -> str:
    match block["type"]:
        case "text":
            return str(block["text"])
        case "thinking":
            return thinking_in(block)
        case "tool_use" | "server_tool_use":
            return f"{block['name']} {readable(block['input'])}"
        case "picture":
            return Picture.model_validate(block).caption
        case "redacted_thinking":
            return "(sealed thinking)"
        case _:
            return readable(block.get("content", ""))


_THINKING_TAGS = {"<think>": "</think>", "<thought>": "</thought>", "[THINK]": "[/THINK]"}


_LONE_CLOSING_TAG = re.compile(r"""(?<![ `"'“\[(])</think>|(?<=[.!?] )</think>|</think>(?=[ \t]*\n)""")


def split_thinking(thinking: str, text: str) -> tuple[str, str]:
    """Move a leading `<think>…</think>` from the text to the thinking.

    Many chat templates write the opening tag themselves, so that the reply holds only the closing one.
    """
    for opening, closing in _THINKING_TAGS.items():
        if text.lstrip().startswith(opening):
            thought, _, rest = text.lstrip().removeprefix(opening).partition(closing)
            return paragraphs(thinking, thought), rest.strip()
    for tag in () if thinking.strip() or read_object(text) else _LONE_CLOSING_TAG.finditer(text):
        thought = text[: tag.start()]
        if "<think>" not in thought and thought.count("```") % 2 == 0:  # Otherwise the reply is about the tag.
            return thought.strip(), text[tag.end() :].strip()
    return thinking.strip(), text.strip()
