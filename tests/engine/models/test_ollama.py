"""Ollama drops the oldest messages of a packet that is too long, so such a packet must never be sent."""

import json

import pytest

from tests.support.chat_server import stream
from tests.support.service import answer

TASK = "Find the notice period in the files."


class Ollama:
    def __init__(self, service, window):
        self.window, self.letters_a_token, self.can_count = window, 4, True
        self.is_loaded, self.chats, self.reply = False, [], lambda body: stream("Done.")
        service.routes |= {
            "/api/ps": self.loaded,
            "/api/generate": self.load,
            "/api/chat": self.count,
            "/v1/chat/completions": self.chat,
        }

    def size(self, body):
        return len(json.dumps([body["messages"], body.get("tools")])) // self.letters_a_token

    def loaded(self, asked):
        ours = [{"name": "small:latest", "context_length": self.window}] * self.is_loaded
        return {"models": [{"name": "other:latest", "context_length": 131_072}, *ours]}

    def load(self, asked):
        self.is_loaded = True
        return {"done": True, "done_reason": "load"}

    def count(self, asked):
        body = json.loads(asked.body)
        if not self.can_count:
            return answer({}, 404)
        if self.size(body) > self.window and body["truncate"] is False:
            return answer({"error": "the input length exceeds the context length"}, 400)
        return {"prompt_eval_count": min(self.size(body), self.window)}

    def chat(self, asked):
        self.chats.append(body := json.loads(asked.body))
        reply = self.reply(body)
        reply.headers = {"content-type": "text/event-stream"}
        return reply


@pytest.fixture
def ollama(stand_in, service, monkeypatch):
    monkeypatch.setenv("OPENAI_BASE_URL", service.url)
    return Ollama(service, 4_096)


@pytest.mark.parametrize("can_count", [True, False])
def test_long_results_never_push_the_task_out(run, ollama, can_count):
    calls = iter(range(8))

    def reply(body):
        if "tools" not in body:
            return stream("Nothing yet.")
        if (number := next(calls, None)) is None:
            return stream("Thirty days.")
        function = {"name": "python", "arguments": json.dumps({"code": f"print('clause {number} says so. ' * 900)"})}
        return stream({"tool_calls": [{"index": 0, "id": f"c{number}", "function": function}]})

    ollama.reply, ollama.can_count = reply, can_count
    done = run(model="openai:small", task=TASK, tools=["python"], limits={"steps": 30})
    assert (done.end.answer, "compacted" in done.notices) == ("Thirty days.", True)
    assert max(len(observation.text) for observation in done.of("observation")) < 4_400
    for body in ollama.chats:
        assert TASK in body["messages"][1]["content"]
        assert ollama.size(body) + body["max_tokens"] <= 4_096 + 50


@pytest.mark.parametrize(("task", "letters_a_token"), [("Read this. " * 3_000, 4), ("xqzvk " * 1_500, 2)])
def test_a_task_that_cannot_fit_is_refused_with_the_way_to_more_room(run, ollama, task, letters_a_token):
    ollama.letters_a_token = letters_a_token
    end = run(model="openai:small", task=task).end
    assert (end.reason, ollama.chats) == ("error", [])
    assert "4,096 tokens" in end.why
    assert "OLLAMA_CONTEXT_LENGTH" in end.why
    ollama.window = 32_768
    assert run(model="openai:small", task=task).end.answer == "Done."


def test_a_task_that_only_seems_too_long_is_sent(run, ollama):
    ollama.letters_a_token = 6
    assert run(model="openai:small", task="Interesting paragraph. " * 800).end.answer == "Done."
