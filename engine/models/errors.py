"""What a provider's errors mean, and what to do about each."""

import re
from collections.abc import Mapping
from dataclasses import dataclass, field
from typing import Any, NamedTuple
from urllib.parse import urlsplit

from engine.log.endings import Ending, ToolsRefused, WindowFull
from engine.support.strict_json import read_object
from engine.support.text import one_line, well_formed

# Only codes such as billing_error count, since a plain rate limit may link to the billing page.
_NO_CREDIT = re.compile(r"credit balance|insufficient.(quota|funds|credit|balance)|billing_", re.I)
_SPENDING_LIMIT = re.compile(r"spend_limit_reached|usage limits", re.I)
_NO_TOOLS = re.compile(
    r"support (tools|tool use|(tool|function) call)|tool choice|tools param requires|param: tools|function tools with"
    r"|(tool|function) calling\W+is not (supported|enabled)",
    re.I,
)
_TOO_LONG = re.compile(
    r"prompt is too long|context.(length|size|window)|exceed.*context|too many tokens|input token count.*exceeds"
    r"|maximum prompt length|no user query found",
    re.I,
)
_BAD_KEY = re.compile(r"API key not valid|pass a valid API key|incorrect API key|API key expired", re.I)
_OVER_ALLOWANCE = re.compile(r"tokens per min[^:]*: Limit (\d{1,9}), Requested ~?(\d{1,9})")
_LONGEST_WAIT = 60

CHOOSE_A_LISTED_MODEL = "Choose a model from the list, and check the address in Settings."


class RetryableError(Exception):
    """A failure that another try may cure."""

    def __init__(self, what: str, advice: str, wait: float | None = None, *, is_billed: bool = True) -> None:
        """`is_billed` is False where the provider never began on the request."""
        super().__init__(what)
        self.what, self.advice, self.wait, self.is_billed = what, advice, wait, is_billed


class Allowance(NamedTuple):
    limit: int
    requested: int


def minute_allowance(message: str) -> Allowance | None:
    """Set when one request asks for more tokens than the key may use in a whole minute, which no wait can cure."""
    found = _OVER_ALLOWANCE.search(message)
    return Allowance(int(found[1]), int(found[2])) if found and int(found[2]) > int(found[1]) else None


@dataclass(frozen=True)
class Endpoint:
    """The other end of a connection. Its words pass through here, where the key is struck out."""

    name: str
    url: str
    key: str = field(default="", repr=False)

    def unreachable(self) -> RetryableError:
        return RetryableError(
            f"{self.name} cannot be reached at {urlsplit(self.url).netloc}.",
            "Check that the server is running and that you are online, then check its address in Settings.",
            is_billed=False,
        )

    def broke_off(self) -> RetryableError:
        return RetryableError(f"The reply from {self.name} broke off.", "Check your connection, then run it again.")

    def gave_up(self, reason: str) -> RetryableError:
        """For a reply that ended for any reason but a known one."""
        reason = one_line(well_formed(reason.replace(self.key, "[key]") if self.key else reason), 60)
        return RetryableError(
            f"{self.name} stopped before its reply was whole, giving the reason “{reason}”.",
            "Try again in a few minutes, or choose another model.",
        )

    def not_understood(self) -> Ending:
        why = f"The server at {urlsplit(self.url).netloc} did not answer as a model server does."
        return Ending("error", why, "Check its address in Settings.")

    def failure(self, status: int, body: Any, model: str, headers: Mapping[str, str]) -> Ending | RetryableError:
        """`status` is 200 for an error that arrived in the middle of a stream."""
        message = error_message(body)
        if self.key:
            message = message.replace(self.key, "[key]")
        said = f"It said: “{one_line(well_formed(message), 300)}”" if message else ""

        def ending(why: str, advice: str, setting: str | None = None) -> Ending:
            return Ending("error", f"{why} {said}".strip(), advice, setting)

        def retryable(what: str, advice: str) -> Ending | RetryableError:
            if headers.get("x-should-retry") == "false":
                return Ending("error", what, advice)
            return RetryableError(what, advice, _retry_after(headers), is_billed=status == 200)

        # Providers quote part of a rejected key, so their words are left out.
        if status == 401 or (status == 400 and _BAD_KEY.search(message)):
            why = f"{self.name} did not accept the API key." if self.key else f"{self.name} needs an API key."
            return Ending("error", why, "Paste a valid key in Settings.")
        if allowance := minute_allowance(message):
            return Ending(
                "error",
                f"This key may use only {allowance.limit:,} tokens a minute, which is too few for this step.",
                "Raise that rate limit with the provider, give the agent fewer tools, or choose another model.",
                "model",
            )
        if status in (400, 429) and _SPENDING_LIMIT.search(str(body)):
            why = f"The account at {self.name} has reached its spending limit."
            return ending(why, "Raise that limit with the provider, or use the local model.")
        if status == 402 or (status in (400, 429) and _NO_CREDIT.search(str(body))):
            return ending(f"The account at {self.name} has no credit left.", "Add credit, or use the local model.")
        if status == 403:
            return ending(f"This key may not use {model}.", "Check the key's permissions, or choose another model.")
        if _NO_TOOLS.search(message):  # llama.cpp says so with status 500, and OpenRouter with 404.
            return ToolsRefused(f"{model} does not take tools. {said}")
        if status == 404:
            why = f"{self.name} has no model called “{model}”." if model else f"{self.name} has no such address."
            return ending(why, CHOOSE_A_LISTED_MODEL, "model")
        if status == 413 or (status != 429 and _TOO_LONG.search(message)):
            return WindowFull(said)
        if status == 429:
            return retryable(
                f"{self.name} is limiting how fast this key may call it.", "Wait a minute, then run it again."
            )
        if status == 200 and message.startswith("Unexpected endpoint"):  # LM Studio has no 404.
            return self.not_understood()
        if status in (200, 408, 409) or status >= 500:
            what = f"{self.name} is overloaded or having trouble. {said}".strip()
            return retryable(what, "Try again in a few minutes, or choose another model.")
        return ending(
            f"{self.name} rejected the request (HTTP {status}).",
            "Check the model and the settings under “More about the model”, or choose another model.",
            "model",
        )


def error_message(body: Any) -> str:
    """Gemini wraps its error in a list, and servers that check with pydantic list each field that is wrong."""
    while isinstance(body, dict | list) and body:
        if isinstance(body, list):
            problems = [item for item in body if isinstance(item, dict) and isinstance(item.get("loc"), list)]
            body = "; ".join(f"{'.'.join(map(str, item['loc']))}: {item.get('msg')}" for item in problems) or body[0]
            continue
        details = body.get("metadata")
        if isinstance(details, dict) and isinstance(details.get("raw"), str):  # OpenRouter, quoting its provider.
            return error_message(read_object(details["raw"]) or details["raw"])
        body = body.get("error") or body.get("message") or body.get("detail")
    text = str(body or "").strip()
    return "" if text.startswith("<") else text  # A proxy's HTML page says nothing useful.


def _retry_after(headers: Mapping[str, str]) -> float | None:
    for name, a_second in (("retry-after-ms", 1000), ("retry-after", 1)):
        if re.fullmatch(r"\d+(\.\d+)?", value := headers.get(name, "")):
            return min(float(value) / a_second, _LONGEST_WAIT)
    return None
