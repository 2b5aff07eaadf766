"""What the real APIs reject, from their documentation. Each check returns the complaint, or None."""

import hashlib
import json
import re

TOOL_NAME = re.compile(r"[a-zA-Z0-9_-]{1,64}")
CLAUDE_FIELDS = {
    *("model", "max_tokens", "messages", "stream", "system", "tools", "thinking"),
    *("output_config", "cache_control", "stop_sequences"),
}


def signature(body, messages, thinking):
    """Like Claude's, it binds a thinking block to everything that came before it."""
    prefix = [body.get("system"), body.get("tools"), messages, thinking]
    return "signed-" + hashlib.sha256(json.dumps(prefix, sort_keys=True).encode()).hexdigest()[:20]


def blocks(message):
    content = message["content"]
    return [{"type": "text", "text": content}] if isinstance(content, str) else content


def check_claude(body):
    if unknown := set(body) - CLAUDE_FIELDS:
        return f"{unknown}: extra inputs are not permitted"
    if not isinstance(body["max_tokens"], int) or body["max_tokens"] < 1:
        return "max_tokens: must be at least 1"
    if "haiku-4-5" in body["model"] and ("thinking" in body or "effort" in body.get("output_config", {})):
        return "this model has no adaptive thinking or effort"
    if "-4-6" in body["model"] and body.get("output_config", {}).get("effort") == "xhigh":
        return "this model has no xhigh effort"
    messages = body["messages"]
    if not messages or messages[0]["role"] != "user":
        return "messages: the first must be the user's"
    paused = any(block["type"] == "server_tool_use" for block in blocks(messages[-1]))
    if messages[-1]["role"] != "user" and not paused:
        return "this model does not support prefill"
    schema = body.get("output_config", {}).get("format", {}).get("schema")
    return (
        _check_tool_names([tool["name"] for tool in body.get("tools", [])])
        or next(filter(None, map(check_tool, body.get("tools", []))), None)
        or (schema and _check_strict_schema(schema))
        or _check_claude_messages(body)
    )


def check_tool(tool):
    if tool.get("type", "").startswith("web_search_"):
        return None
    schema = tool["input_schema"]
    if schema.get("type") != "object" or {"anyOf", "oneOf", "allOf"} & set(schema):
        return "input_schema must be an object, with no anyOf, oneOf or allOf at the top"
    if not all(re.fullmatch(r"[a-zA-Z0-9_.-]{1,64}", name) for name in schema.get("properties", {})):
        return "property keys should match ^[a-zA-Z0-9_.-]{1,64}$"
    return None


def _check_claude_messages(body):
    owed = []
    for index, message in enumerate(body["messages"]):
        content = blocks(message)
        if not content or any(block["type"] == "text" and not block["text"].strip() for block in content):
            return f"messages.{index}: text content blocks must be non-empty"
        if complaint := _check_blocks(content):
            return f"messages.{index}: {complaint}"
        results = [block for block in content if block["type"] == "tool_result"]
        if [result["tool_use_id"] for result in results] != owed or content[: len(results)] != results:
            return f"messages.{index}: each tool_use needs its tool_result first in the next message"
        if any(not result["content"] for result in results):
            return f"messages.{index}: empty tool_result"
        if any(block["type"] == "tool_use" and not isinstance(block["input"], dict) for block in content):
            return f"messages.{index}: tool_use.input must be an object"
        for block in content:
            ours = block["type"] == "thinking" and block["signature"].startswith("signed-")
            if ours and block["signature"] != signature(body, body["messages"][:index], block["thinking"]):
                return f"messages.{index}: the thinking block belongs to a different conversation"
        owed = [block["id"] for block in content if block["type"] == "tool_use"]
    return "the last tool_use has no result" if owed else None


def _check_blocks(content, picture="image"):
    for block in content:
        if "picture" in block["type"] or ("image" in block["type"] and block["type"] != picture):
            return f"unknown block type {block['type']}"
        if block["type"] == picture:
            source = block.get("source") or {}
            url = (
                block["image_url"]["url"]
                if picture == "image_url"
                else f"data:{source['media_type']};base64,{source['data']}"
            )
            if not re.match(r"data:image/(jpeg;base64,/9j/|png;base64,iVBOR)", url) or len(url) > 5_000_000:
                return "the image does not match its media type, or is over 5 MB"
    return None


def _check_strict_schema(schema):
    if isinstance(schema, list):
        return next(filter(None, map(_check_strict_schema, schema)), None)
    if not isinstance(schema, dict):
        return None
    if schema.get("type") == "object" and schema.get("additionalProperties") is not False:
        return "objects must forbid extra properties"
    if unsupported := {"oneOf", "minLength", "maxLength", "minimum", "maximum", "pattern"} & set(schema):
        return f"{unsupported} is not supported"
    return _check_strict_schema(list(schema.values()))


def check_openai(body):
    cap = body.get("max_tokens", body.get("max_completion_tokens"))
    if not isinstance(cap, int) or cap < 1:
        return "max_tokens must be at least 1"
    if body["model"].startswith("gpt-5") and {"max_tokens", "stop"} & set(body):
        return "Unsupported parameter with this model"
    if body["model"].startswith(("gpt-5.6", "gpt-6")) and "tools" in body and body.get("reasoning_effort") != "none":
        return "Function tools with reasoning_effort are not supported"
    owed = []
    for index, message in enumerate(body["messages"]):
        if message["role"] == "user" and (complaint := _check_blocks(blocks(message), "image_url")):
            return f"messages.{index}: {complaint}"
        if message["role"] == "tool":
            if not owed or message["tool_call_id"] != owed.pop(0) or not message["content"]:
                return f"messages.{index}: a tool message must answer a call"
        elif owed:
            return f"messages.{index}: a call has no tool message"
        for call in message.get("tool_calls", []):
            json.loads(call["function"]["arguments"])
            owed.append(call["id"])
    return _check_tool_names([tool["function"]["name"] for tool in body.get("tools", [])])


def _check_tool_names(names):
    if len(set(names)) < len(names) or not all(map(TOOL_NAME.fullmatch, names)):
        return f"tool names must be unique and match {TOOL_NAME.pattern}"
    return None
