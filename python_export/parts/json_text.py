"""JSON that a model wrote."""

import json
from typing import Any


def object_in(text: str) -> Any:
    try:  # A model may wrap its JSON in a fence or a sentence.
        return json.loads(text[text.find("{") : text.rfind("}") + 1], strict=False)
    except ValueError:
        return None
