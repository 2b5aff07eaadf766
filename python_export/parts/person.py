"""Asking the person at the terminal."""

import json
import sys
import time
from collections.abc import Callable
from typing import Any

from engine.tool import ToolError
from python_export.parts.run import RUN


def typed_reply(question: str, shown: Any, hint: str = "") -> str:
    """Empty where there is no terminal. What a model wrote is shown as JSON, so that it cannot hide any of itself."""
    if not sys.stdin.isatty():
        print(f"{question} There is no terminal to ask in.{' To approve, add --yes.' * bool(hint)}", file=sys.stderr)
        return ""
    print(question, json.dumps(shown, ensure_ascii=False), hint, file=sys.stderr)
    began, typed = time.monotonic(), sys.stdin.readline()
    RUN.began += time.monotonic() - began  # The wait is not run time.
    return typed.strip()


def agrees(question: str, shown: Any) -> bool:
    return RUN.approves_all or typed_reply(question, shown, "[y/N]").lower() in ("y", "yes")


def with_approval(title: str, function: Callable[..., Any]) -> Callable[..., Any]:
    def call(**arguments: Any) -> Any:
        if not agrees(f"The agent wants to use {title}. Allow it?", arguments):
            raise ToolError("The person did not allow this call, so it was not made.")
        return function(**arguments)

    return call
