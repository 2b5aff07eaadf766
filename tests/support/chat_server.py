"""Chat completion chunks and errors in the shapes that particular servers send."""

import json

from tests.support.stand_in import Raw

USAGE = {"prompt_tokens": 50, "completion_tokens": 10}


def stream(*deltas, finish="stop", usage=USAGE):
    """A delta that is text stands for its content."""
    deltas = [{"content": delta} if isinstance(delta, str) else delta for delta in deltas]
    chunks = [{"choices": [{"index": 0, "delta": delta, "finish_reason": None}]} for delta in deltas]
    chunks.append({"choices": [{"index": 0, "delta": {}, "finish_reason": finish}], "usage": usage})
    return Raw("".join(f"data: {data}\n\n" for data in [*map(json.dumps, chunks), "[DONE]"]).encode())


def sum_call(expression="9*9", id="call_a", **attached):
    function = {"name": "calculator", "arguments": json.dumps({"expression": expression})}
    return {"tool_calls": [{"index": 0, "id": id, "type": "function", "function": function, **attached}]}


def refusal(message, status=400, **fields):
    return Raw(json.dumps({"error": {"message": message, **fields}}).encode(), status)


def forbidden(*place):
    """As Mistral's API words it."""
    problem = {"type": "extra_forbidden", "loc": ["body", *place], "msg": "Extra inputs are not permitted"}
    return Raw(json.dumps({"object": "error", "message": {"detail": [problem]}}).encode(), 422)


def replies_in(body):
    return [message for message in body["messages"] if message["role"] == "assistant"]
