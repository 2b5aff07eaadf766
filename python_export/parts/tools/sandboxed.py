"""Python from a model or a person. Monty runs it in another process, with no files, network or environment."""

import re
import textwrap
from typing import Any

import pydantic_monty

from engine.tool import ToolError
from tool_library.python_function import CALL, function_in


def python(seconds: int, memory_mb: int, /, code: str) -> str:
    code = textwrap.dedent(re.sub(r"^\s*```\w*\n|\n```\s*$", "", code))
    printed, last = in_sandbox(seconds, memory_mb, code, "'' if _last is None else str(_last)[:1000000]", {})
    return f"{printed}{last}".rstrip() or "The code ran and printed nothing. Use print() to see a value."


def python_function(seconds: int, memory_mb: int, code: str, names: dict[str, str], /, **arguments: Any) -> str:
    given = {"_arguments": {names[name]: value for name, value in arguments.items()}}
    printed, text = in_sandbox(seconds, memory_mb, code, CALL.format(name=function_in(code).name), given)
    return text or printed


def in_sandbox(seconds: int, memory_mb: int, code: str, then: str, inputs: dict[str, Any]) -> tuple[str, str]:
    """What `code` printed, and the text that `then` gives."""
    printed = pydantic_monty.CollectString(1_000_000)
    limits = pydantic_monty.ResourceLimits(max_feed_duration_secs=seconds, max_memory=memory_mb << 20)
    try:
        with (
            pydantic_monty.Monty(min_processes=0, request_timeout=seconds + 1) as pool,
            pool.checkout(limits=limits, os_policy={"sleep": "call_host"}) as session,
        ):
            last = session.feed_run(code, print_callback=printed)
            text = session.feed_run(then, inputs={"_last": last, **inputs}, print_callback=printed)
    except pydantic_monty.MontyError as error:
        raise ToolError(f"{error}\n{printed.output[:2000]}".strip()) from None
    return printed.output, str(text)
