"""Replies that real services sent, played to the real clients."""

import json

import pytest

from tests.support.stand_in import Raw

# For each recording: the first reply's stop reason, the tools it calls, and how the run ends if "Done." follows.
CLAUDE_STREAMS = {
    "text.sse": ("end_turn", 0, "answered"),
    "stop_sequence.sse": ("stop_sequence", 0, "answered"),
    "tool_use.sse": ("tool_use", 1, "answered"),
    "parallel_tool_use.sse": ("tool_use", 2, "answered"),
    "parallel_tool_use.json": ("tool_use", 4, "answered"),
    "parallel_tool_use_final.sse": ("end_turn", 0, "answered"),
    "thinking_then_tool_use.sse": ("tool_use", 1, "answered"),
    "adaptive_thinking.sse": ("end_turn", 0, "answered"),
    "redacted_thinking.sse": ("end_turn", 0, "answered"),
    "max_tokens_mid_tool_json.sse": ("max_tokens", 0, "answered"),
    "refusal_synthetic.sse": ("refusal", 0, "refused"),
    "web_search.sse": ("end_turn", 0, "answered"),
    "pause_turn.sse": ("pause_turn", 0, "answered"),
    "pause_turn_resumed.sse": ("end_turn", 0, "answered"),
}
CLAUDE_ERRORS = {
    "error_400_orphan_tool_result.json": "unexpected `tool_use_id`",
    "error_400_prompt_too_long.json": "longer than this model can read",
    "error_401.json": "did not accept the API key",
    "error_404_model.json": "has no model called",
    "error_429_from_issue.json": "limiting how fast",
    "error_529_from_issue.json": "overloaded",
}
OPENAI_STREAMS = {
    "openai_tool_call.sse": [("multiply", {"a": 1231, "b": 2331})],
    "ollama_qwen3_tool_call.sse": [("weather", {"latitude": "52.5200", "longitude": "13.4050"})],
    "groq_tool_call.sse": [("get_something_by_name", {"name": "example"})],
    "groq_error_mid_stream.sse": [],
    "kimi_no_finish_reason.sse": [("llm_version", {})],
    "null_arguments.sse": [("llm_version", {})],
}
ROOMY = {"tokens": 10**7, "cost_usd": 100}


@pytest.fixture
def recorded(outside_data):
    return lambda name, status=200: Raw(next(outside_data.glob(f"*/{name}")).read_bytes(), status)


def test_every_recording_is_covered(outside_data):
    assert {file.name for file in (outside_data / "anthropic").iterdir()} == {*CLAUDE_STREAMS, *CLAUDE_ERRORS}
    assert {file.name for file in (outside_data / "openai_compatible").iterdir()} == set(OPENAI_STREAMS)


@pytest.mark.parametrize("name", CLAUDE_STREAMS)
def test_claude_replies(run, recorded, name):
    done = run(recorded(name), "Done.", limits=ROOMY)
    reply = done.of("reply")[0]
    assert (reply.stop_reason, len(done.of("action")), done.end.reason) == CLAUDE_STREAMS[name]
    assert reply.input_tokens > 0
    if reply.stop_reason in ("end_turn", "stop_sequence"):
        assert done.end.answer == reply.content.text != ""


@pytest.mark.parametrize("name", CLAUDE_ERRORS)
def test_claude_errors(run, recorded, name):
    end = run(recorded(name, status=int(name[6:9]))).end
    assert end.reason == "error"
    assert CLAUDE_ERRORS[name] in end.why


def test_signed_thinking_goes_back_untouched(run, recorded, stand_in):
    stream = recorded("thinking_then_tool_use.sse")
    done = run(stream, "Done.")
    deltas = [json.loads(line[5:]).get("delta", {}) for line in stream.body.splitlines() if line.startswith(b"data:")]
    thinking, signature = ("".join(delta.get(key, "") for delta in deltas) for key in ("thinking", "signature"))
    returned = stand_in.requests[1]["messages"][1]["content"][0]
    assert returned == {"type": "thinking", "thinking": thinking, "signature": signature}
    assert done.of("thought")[0].text == thinking


def test_a_paused_turn_is_sent_back_and_carried_on(run, recorded, stand_in):
    done = run(recorded("pause_turn.sse"), recorded("pause_turn_resumed.sse"), limits=ROOMY)
    assert [message["role"] for message in stand_in.requests[1]["messages"]] == ["user", "assistant"]
    assert (done.end.steps, done.end.answer) == (2, done.of("reply")[1].content.text)


def test_a_refusal_is_shown_as_it_is(run, recorded):
    assert (
        "This request was refused due to policy. (Category: cyber.)" in run(recorded("refusal_synthetic.sse")).end.why
    )


@pytest.mark.parametrize("name", OPENAI_STREAMS)
def test_openai_compatible_replies(run, recorded, name):
    done = run(recorded(name), "Done.", model="openai:gpt-4o-mini")
    assert [(action.tool, action.args) for action in done.of("action")] == OPENAI_STREAMS[name]
    assert (done.end.answer, done.end.steps) == ("Done.", 2)


def test_calls_that_reuse_an_id_stay_distinct(run, recorded):
    again = recorded("null_arguments.sse")
    done = run(again, again, "Done.", model="openai:gpt-4o-mini")
    ids = [action.id for action in done.of("action")]
    assert len(set(ids)) == 2
    assert [observation.id for observation in done.of("observation")] == ids
