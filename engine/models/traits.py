"""What a model's name says about its thinking and its size."""

import re

from engine.support.model_id import ModelId

_CLAUDE_WITHOUT_ADAPTIVE_THINKING = re.compile(r"claude-3|claude-\w+-4(-[015])?(-\d{8}|@\d{8}|$)")
_CLAUDE_THAT_CAN_STOP_THINKING = re.compile(r"claude-3|claude-\w+-4|claude-haiku")
_OPENAI_REASONING_MODEL = re.compile(r"o\d|gpt-([5-9]|\d\d)\b")
_OPENAI_TOOLS_OR_REASONING = re.compile(r"gpt-(5\.[4-6]|6-(sol|luna))\b")
_OTHER_REASONING_MODEL = re.compile(
    r"/(o\d|gpt-[5-9])|gpt-oss|gemini-(2\.5|[3-9]|.*latest)|deepseek-(r|v[4-9])|magistral|qwen-?[3-9]|qwq"
    r"|grok-(3-mini|[4-9])|kimi-k|glm-(4\.[5-9]|[5-9])|minimax-m|think|reason",
    re.IGNORECASE,
)
_SEEING_MODEL = re.compile(
    r"gpt-(4o|4\.[15]|4-turbo|[5-9])(?!.*audio)|(^|/)o(1|3|4-mini)(?!-mini)\b|claude|gemini|gemma-?(3(?!n|[:-](1b|270m))|[4-9])"
    r"|llava|vision|[\d-]vl\b|pixtral|moondream|minicpm-v|llama-?4|grok-[4-9]|qwen-?3\.[5-9]"
    r"|mistral-(small-?(3\.[1-9]|latest)|(medium|large)-latest)",
    re.IGNORECASE,
)
_BILLIONS = re.compile(r"(?<![a-z\d.])e?(\d+(?:\.\d+)?)([bm])(?![a-z])", re.IGNORECASE)
_LARGEST_SMALL_MODEL = 9


def is_small(name: str) -> bool | None:
    """By the number of parameters in its name, as in qwen3:4b. None where it gives none."""
    sizes = [float(size) / (1000 if unit in "mM" else 1) for size, unit in _BILLIONS.findall(name)]
    return max(sizes) <= _LARGEST_SMALL_MODEL if sizes else None


def sees_pictures(name: str) -> bool:
    """Some servers drop a picture without a word, so a model that is not known to see is taken not to."""
    return bool(_SEEING_MODEL.search(name))


def plain_name(name: str) -> str:
    """Gemini lists its models with a prefix that price lists lack."""
    return re.sub(r"^models/(?=gemini|gemma)", "", name)


def spends_reply_on_thinking(name: str) -> bool:
    return is_openai_reasoner(name) or bool(_OTHER_REASONING_MODEL.search(name))


def has_adaptive_thinking(claude: str) -> bool:
    return not _CLAUDE_WITHOUT_ADAPTIVE_THINKING.search(claude)


def claude_window(claude: str) -> int:
    return 1_000_000 if has_adaptive_thinking(claude) else 200_000  # Both came with 4.6.


def claude_effort(claude: str, wanted: str) -> str:
    return "high" if wanted == "xhigh" and re.search(r"claude-\w+-4-6", claude) else wanted


def takes_tools_only_without_reasoning(name: str) -> bool:
    """In OpenAI's chat completions. Later models cannot stop reasoning, so they need the JSON protocol."""
    return bool(_OPENAI_TOOLS_OR_REASONING.match(name))


def takes_no_tools(name: str) -> bool:
    return bool(re.match(r"gpt-6(\.\d|-astra)", name))


def is_openai_reasoner(name: str) -> bool:
    return bool(_OPENAI_REASONING_MODEL.match(name))


def thinks_unasked(model: str) -> bool:
    """True for a model that reasons by itself. Such a model may refuse a demand to write its reasoning out."""
    parsed = ModelId.parse(model)
    provider, name = parsed.provider, parsed.name
    return has_adaptive_thinking(name) if provider == "anthropic" else provider == "openai" and is_openai_reasoner(name)


def always_thinks(model: str) -> bool:
    return thinks_unasked(model) and not _CLAUDE_THAT_CAN_STOP_THINKING.search(model)
