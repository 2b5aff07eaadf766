"""Scripted replies for strategies, chosen by which part the request asks the model to play."""

import json

from tests.support.stand_in import Say

FORMS = {
    "steps": "planner",
    "passed": "critic",
    "idea": "proposer",
    "score": "scorer",
    "best": "voter",
    "route": "router",
}


def text_of(content):
    if isinstance(content, list):
        return "\n".join(text_of(block.get("text") or block.get("content") or "") for block in content)
    return content or ""


class Asked:
    """A request, in either API's format."""

    def __init__(self, body):
        messages = body["messages"]
        self.body, self.model = body, body["model"]
        self.system = text_of(body.get("system") or next(m["content"] for m in messages if m["role"] == "system"))
        self.said = [text_of(m["content"]) for m in messages if m["role"] in ("user", "tool")]
        self.task, self.last = self.said[0], self.said[-1]
        self.turn = sum(message["role"] == "assistant" for message in messages)
        form = self.system.partition("Reply with one JSON object, in this form:")[2]
        self.role = next((role for key, role in FORMS.items() if f'"{key}"' in form), "worker")
        if self.role != "worker":  # Worked examples may come first.
            self.task = next(said for said in reversed(self.said) if not said.startswith(("That reply", "Your reply")))
        if "Summarise the work so far" in self.system:
            self.role = "summariser"
        elif "from the results that follow" in self.system or "building on the ideas" in self.system:
            self.role = "writer"


def cast(**roles):
    """Each role is a reply, a list of them (the last is repeated), or a function of `Asked`."""
    parts = {"worker": "Done.", "writer": "The answer.", "summariser": "A summary.", **roles}

    def reply(body):
        asked = Asked(body)
        part = parts[asked.role]
        if isinstance(part, list):
            part = part.pop(0) if len(part) > 1 else part[0]
        part = part(asked) if callable(part) else part
        return Say(json.dumps(part)) if isinstance(part, dict) else Say(part) if isinstance(part, str) else part

    return reply


def plan(*steps):
    """Each step is a task, or a task followed by the numbers of the steps that it needs."""
    steps = [(step,) if isinstance(step, str) else step for step in steps]
    return {"steps": [{"id": id, "task": task, "depends_on": needs} for id, (task, *needs) in enumerate(steps, 1)]}


def verdict(passed, feedback="Fine."):
    return {"feedback": feedback, "passed": passed}


def asked_of(stand_in, role):
    return [asked for asked in map(Asked, stand_in.requests) if asked.role == role]
