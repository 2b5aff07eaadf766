"""Claude and OpenAI-compatible servers, through the real clients, against the stand-in."""

import json
import os
import stat

import pytest

from engine.errors import UserError
from engine.settings.connection_test import refresh_models
from engine.support import background
from tests.support.stand_in import KEY, Raw, Say, fail


def test_claude_is_asked_for_summarised_thinking_effort_and_caching(run, stand_in):
    thinking = Say(calls=[("calculator", {"expression": "1"})], thinking="I should check.")
    done = run(thinking, Say("Done.", thinking="Checked."), effort="high")
    first, second = stand_in.requests
    assert first["thinking"] == {"type": "adaptive", "display": "summarized"}
    assert (first["output_config"], first["cache_control"]) == ({"effort": "high"}, {"type": "ephemeral"})
    (system,) = first["system"]
    assert (system["cache_control"], "Thought" in system["text"]) == ({"type": "ephemeral"}, False)
    assert second["messages"][1]["content"][0]["thinking"] == "I should check."
    assert [thought.text for thought in done.of("thought")] == ["I should check.", "Checked."]


@pytest.mark.parametrize("model", ["anthropic:claude-haiku-4-5-20251001", "openai:gpt-5.1"])
def test_models_are_sent_only_what_they_accept(run, model):
    assert run("Answer: 4", model=model, effort="low", protocol="text").end.answer == "4"


@pytest.mark.parametrize("model", ["anthropic:claude-opus-4-6", "openai:gpt-5.6-terra", "openai:gpt-6-luna"])
def test_effort_gives_way_where_it_would_be_rejected(run, model):
    assert run("4", model=model, effort="xhigh").end.answer == "4"


def test_each_claude_has_the_window_that_the_price_list_gives(workspace, stand_in):
    names = ["claude-haiku-4-5-20251001", "claude-opus-4-5", "claude-sonnet-4-6", "claude-opus-4-8", "claude-opus-5"]
    assert [workspace.models.connect(f"anthropic:{name}").window for name in names] == [200_000] * 2 + [10**6] * 3


def test_cached_input_counts_as_tokens_and_is_priced_as_cached(run):
    usage = {"input_tokens": 100, "cache_read_input_tokens": 1000, "cache_creation_input_tokens": 200}
    events = [
        {"type": "message_start", "message": {"content": [], "usage": usage}},
        {"type": "content_block_start", "index": 0, "content_block": {"type": "text", "text": "Hi"}},
        {"type": "message_delta", "delta": {"stop_reason": "end_turn"}, "usage": {"output_tokens": 10}},
    ]
    done = run(Raw("".join(f"event: {e['type']}\ndata: {json.dumps(e)}\n\n" for e in events).encode()))
    assert done.end.tokens == 1310
    assert done.end.cost_usd == pytest.approx((100 * 2 + 1000 * 0.1 + 200 * 2.5 + 10 * 10) / 1e6)


def test_what_openai_writes_to_its_cache_is_priced_as_written(run):
    usage = {"prompt_tokens": 1000, "prompt_tokens_details": {"cached_tokens": 100, "cache_write_tokens": 800}}
    reply = {"choices": [{"message": {"content": "Hi"}, "finish_reason": "stop"}], "usage": usage}
    done = run(Raw(json.dumps(reply).encode()), model="openai:gpt-6-luna")
    assert done.end.cost_usd == pytest.approx((100 * 0.1 + 100 * 0.01 + 800 * 0.125) / 1e6)


@pytest.mark.parametrize(
    ("stop", "reason", "words"),
    [
        ("refusal", "refused", "refused"),
        ("model_context_window_exceeded", "error", "longer than this model can read"),
        ("schema_enforcement_failed", "stuck", "rejected three"),
    ],
)
def test_stop_reasons_that_run_no_tool(run, stop, reason, words):
    done = run(Say("Hm", [("calculator", {"expression": "1"})], stop=stop))
    assert (done.end.reason, done.of("action")) == (reason, [])
    assert words in done.end.why


@pytest.mark.parametrize(
    "failure",
    [Say("Half a", break_off=True), Say("Half a", overloaded=True), fail(529, "Overloaded"), fail(429, "Slow down")],
)
def test_a_passing_failure_is_retried_with_a_notice_and_is_not_a_step(run, either_model, failure):
    done = run(failure, "The whole answer.", model=either_model)
    assert (done.end.answer, done.end.steps, done.notices[-1]) == ("The whole answer.", 1, "retry")
    assert "Half a" not in "".join(event.model_dump_json() for event in done.events)


@pytest.mark.parametrize(
    ("reply", "why", "advice", "tries"),
    [
        (fail(401, "bad key"), "did not accept the API key", "Paste a valid key", 1),
        (fail(404, "no such model"), "has no model called", "Choose a model", 1),
        (fail(400, "Your credit balance is too low"), "no credit", "Add credit", 1),
        (fail(429, "insufficient_quota"), "no credit", "Add credit", 1),
        (fail(400, "You have reached your specified API usage limits."), "spending limit", "Raise", 1),
        (Raw(b'{"error": {"details": {"error_code": "enforced_spend_limit_reached"}}}', 429), "spending", "Raise", 1),
        (fail(429, "Rate limit reached. See https://example.test/account/billing"), "how fast", "Wait", 4),
        (fail(500, "Broken", x_should_retry="false"), "having trouble", "Try again", 1),
        (Raw(b'{"error": "Unexpected endpoint or method."}'), "did not answer as a model server", "address", 1),
        (fail(402, "Payment required"), "no credit", "Add credit", 1),
        (fail(403, "Forbidden"), "may not use", "permissions", 1),
        (fail(400, "This model's maximum context length is 8192"), "longer than", "Shorten", 1),
        (fail(400, f"Odd request from {KEY}"), "Odd request from [key]", "Check the model", 1),
        (Raw(b"<html>Welcome</html>"), "did not answer as a model server", "address", 1),
        (Raw(b"<html>Bad gateway</html>", 502), "having trouble", "Try again", 4),
        (Say("Half", break_off=True), "broke off", "connection", 4),
    ],
)
def test_each_failure_has_its_own_message(run, stand_in, either_model, reply, why, advice, tries):
    done = run(reply, model=either_model)
    assert (done.end.reason, done.end.answer, len(stand_in.requests)) == ("error", None, tries)
    assert why in done.end.why
    assert advice in done.end.advice
    assert KEY not in "".join(event.model_dump_json() for event in done.events)


def test_a_wait_in_milliseconds_is_preferred(run):
    done = run(fail(429, "Slow down", retry_after="1", retry_after_ms="20"), "Done.")
    assert "again in 20 ms" in done.of("notice")[0].text


def test_claude_is_not_asked_again_after_rejecting_a_request_in_mid_stream(run, stand_in):
    error = {"type": "error", "error": {"type": "invalid_request_error", "message": "Blocked"}}
    end = run(Raw(f"event: error\ndata: {json.dumps(error)}\n\n".encode())).end
    assert ("rejected the request" in end.why, len(stand_in.requests)) == (True, 1)


def test_a_connection_to_claude_that_is_lost_half_way_is_not_blamed_on_the_address(run):
    begun = b'event: message_start\ndata: {"type": "message_start", "message": {"content": []}}\n\n'
    assert "broke off" in run(Raw(begun, headers={"content-length": "9999"})).end.why


def test_a_server_that_is_down_is_named(run, monkeypatch, either_model, silent_address):
    for variable in ("ANTHROPIC_BASE_URL", "OPENAI_BASE_URL"):
        monkeypatch.setenv(variable, silent_address)
    assert f"cannot be reached at {silent_address[7:]}" in run(model=either_model).end.why


@pytest.mark.parametrize("ending", ["", "/", "/v1", "/v1/", "/v1/chat/completions"])
def test_any_form_of_base_url_and_a_key_with_a_newline_work(run, stand_in, monkeypatch, either_model, ending):
    for provider in ("ANTHROPIC", "OPENAI"):
        monkeypatch.setenv(f"{provider}_BASE_URL", stand_in.url + ending)
        monkeypatch.setenv(f"{provider}_API_KEY", f" {KEY}\n")
    assert run(model=either_model).end.reason == "answered"


def test_a_server_that_cuts_the_packet_is_noticed(run):
    task = "The quick brown fox jumps over the lazy dog, twice. " * 750
    assert run(Say("Hm", tokens=(4096, 1)), task=task, model="openai:gpt-4o-mini").notices == ["packet_cut"]
    assert run(Say("Hm", tokens=(9000, 1)), task=task, model="openai:gpt-4o-mini").notices == []


def test_a_server_that_reports_no_usage_is_estimated(run):
    (reply,) = run(Raw(b'{"choices": [{"message": {"content": "Hi"}, "finish_reason": "stop"}]}'), model="openai:x").of(
        "reply"
    )
    assert reply.tokens_estimated
    assert reply.input_tokens > 0


def test_the_model_list_comes_from_the_api_with_a_fallback(workspace, stand_in):
    assert workspace.models.default() == "anthropic:claude-sonnet-5-6"
    stand_in.models = ["claude-opus-9", "claude-sonnet-9"]
    background.submit(refresh_models(workspace.models, "anthropic")).result()
    assert workspace.models.choices() == ["local", "anthropic:claude-opus-9", "anthropic:claude-sonnet-9", "human"]
    assert workspace.models.default() == "anthropic:claude-sonnet-9"


def test_a_saved_key_is_for_the_owner_alone_and_makes_claude_the_default(workspace):
    assert workspace.models.default() == "local"
    workspace.settings.set_key("anthropic", f"{KEY}\r\n")
    assert (workspace.settings.key("anthropic"), workspace.models.default()) == (KEY, "anthropic:claude-sonnet-5-6")
    assert os.name == "nt" or stat.S_IMODE(workspace.settings.secrets_file.stat().st_mode) == 0o600


@pytest.mark.parametrize(
    "url", ["ftp://example.test", "http://", "http://a b", "http://me:pw@example.test", "http://x:y"]
)
def test_a_bad_address_is_refused(workspace, url):
    with pytest.raises(UserError, match="address"):
        workspace.settings.set_base_url("openai", url)
    assert not workspace.settings.is_set_up("openai")
