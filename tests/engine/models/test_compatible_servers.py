"""The ways in which DeepSeek, Gemini, OpenRouter, Mistral, Groq and others depart from OpenAI's API."""

import json
import re

import pytest

from engine.settings.connection_test import refresh_models
from engine.support import background
from tests.support.chat_server import forbidden, refusal, replies_in, stream, sum_call
from tests.support.stand_in import Raw, Say
from ui.run_view.packets import Packets
from ui.run_view.patch import Patch

SIGNED = {"google": {"thought_signature": "b3BhcXVl"}}
TAGGED_CALL = '<tool_call>\n{"name": "calculator", "arguments": {"expression": "9*9"}}\n</tool_call>'


@pytest.fixture
def chat(run):
    return lambda *replies, model="plain", **settings: run(*replies, model=f"openai:{model}", **settings)


def results(done):
    return [observation.text for observation in done.of("observation")]


def detail(kind, index=0, **fields):
    return {"type": f"reasoning.{kind}", "format": "v1", "index": index, **fields}


@pytest.mark.parametrize(
    ("deltas", "returned"),
    [
        ([{"reasoning_content": word, "content": None} for word in "aa"], {"reasoning_content": "aa"}),
        ([{"reasoning_content": ""}], {"reasoning_content": ""}),
        ([{"reasoning": "Nine", "refusal": None, "annotations": []}, {"reasoning": "s."}], {"reasoning": "Nines."}),
        ([{"extra_content": SIGNED}, {"extra_content": SIGNED}], {"extra_content": SIGNED}),
        ([{"new_field": {"state": "ab"}}, {"new_field": {"state": "cd"}}], {"new_field": {"state": "abcd"}}),
        (
            [
                {"reasoning_details": [detail("text", text="Nine")]},
                {"reasoning_details": [detail("text", text="s.", signature=None)]},
                {"reasoning_details": [detail("text", signature="sig"), detail("encrypted", data="one")]},
                {"reasoning_details": [detail("encrypted", data="two")]},
            ],
            {
                "reasoning_details": [
                    detail("text", text="Nines.", signature="sig"),
                    detail("encrypted", data="one"),
                    detail("encrypted", data="two"),
                ]
            },
        ),
    ],
)
def test_what_a_server_attaches_goes_back_under_its_own_name(chat, stand_in, deltas, returned):
    done = chat(stream(*deltas, sum_call(extra_content=SIGNED), finish="tool_calls"), "81")
    (sent_back,) = replies_in(stand_in.requests[1])
    assert sent_back.pop("tool_calls")[0]["extra_content"] == SIGNED
    assert sent_back == {"role": "assistant", "content": "", **returned}
    assert (done.end.answer, len(stand_in.requests)) == ("81", 2)


def test_content_in_blocks_is_read_and_goes_back_as_blocks(chat, stand_in):
    def thinking(text):
        return {"type": "thinking", "thinking": [{"type": "text", "text": text}]}

    first = stream({"content": [thinking("Nine ")]}, {"content": [thinking("nines.")]}, "One ", "moment.", sum_call())
    done = chat(first, stream({"content": [thinking("Done."), {"type": "text", "text": "8"}]}, "1"))
    assert ([thought.text for thought in done.of("thought")], done.end.answer) == (
        ["Nine nines.\n\nOne moment.", "Done."],
        "81",
    )
    blocks = [thinking("Nine nines."), {"type": "text", "text": "One moment."}]
    assert replies_in(stand_in.requests[1])[0]["content"] == blocks


def test_calls_with_neither_an_id_nor_an_index_of_their_own_stay_apart(chat):
    assert results(chat(stream(sum_call("1+1", id=""), sum_call("2+2", id="")), "Done.")) == ["2", "4"]


@pytest.mark.parametrize(
    ("protocol", "written"), [("native", "81"), ("text", "Answer: 81"), ("json", '{"action": {"answer": "81"}}')]
)
@pytest.mark.parametrize("gap", ["\n</think>\n\n", "</think>"])
def test_thinking_with_only_a_closing_tag_is_no_part_of_the_answer(chat, protocol, written, gap):
    thinking = 'A guess:\nAnswer: 18\nor {"answer": 80}. No.'
    done = chat(f"{thinking}{gap}{written}", protocol=protocol)
    assert ([thought.text for thought in done.of("thought")], done.end.answer) == ([thinking], "81")


@pytest.mark.parametrize(
    "answer",
    [
        "Its reasoning ends at `</think>`.",
        "The tag </think> ends it.",
        "Write <think>this</think> first.",
        f"A call looks like this:\n```\n{TAGGED_CALL}\n</think>\n```",
        "It starts with `<tool_call>`.",
        '{"name": "A cafe", "arguments": "for and against"}',
    ],
)
def test_an_answer_about_tags_stays_whole(chat, answer):
    assert chat(answer).end.answer == answer


@pytest.mark.parametrize(
    "written",
    [
        TAGGED_CALL,
        f"I will multiply.\n{TAGGED_CALL}\nThe result is 18.",
        f"Not {TAGGED_CALL.replace('9*9', '1')}\n</think>\n{TAGGED_CALL.removesuffix('</tool_call>')}",
        "<tool_call>\n<function=calculator>\n<parameter=expression>\n9*9\n</parameter>\n</function>\n</tool_call>",
        "<tool_call>calculator\n<arg_key>expression</arg_key>\n<arg_value>9*9</arg_value>\n</tool_call>",
        '<function=calculator>{"expression": "9*9"}</function>',
        '[TOOL_CALLS][{"name": "calculator", "arguments": {"expression": "9*9"}}]',
        '[TOOL_CALLS]calculator[ARGS]{"expression": "9*9"}',
        '{"name": "calculator", "parameters": {"expression": "9*9"}}',
    ],
)
def test_a_call_that_the_server_left_as_text_is_made(chat, stand_in, written):
    done = chat(written, "81")
    assert (results(done), done.end.answer) == (["81"], "81")
    *_, asked, told = stand_in.requests[1]["messages"]
    assert (asked["content"] in ("", "I will multiply."), told["role"]) == (True, "tool")


def test_several_calls_as_text_are_all_made(chat):
    assert results(chat(f"{TAGGED_CALL}\n{TAGGED_CALL.replace('9*9', '2*2')}", "Done.")) == ["81", "4"]


@pytest.mark.parametrize(
    "reply",
    [
        stream('<tool_call>\n{"name": "calculator", "arguments": {"expression": "9'),
        stream("Let me see.", finish="tool_calls"),
        stream("Let me see.", finish="function_call_filter: MALFORMED_FUNCTION_CALL"),
        refusal("Failed to call a function.", code="tool_use_failed"),
    ],
)
def test_a_call_that_cannot_be_read_is_sent_back(chat, reply):
    done = chat(reply, "81")
    assert (done.notices[-1], results(done), done.end.answer) == ("reply_rejected", [], "81")


@pytest.mark.parametrize("reason", ["error", "abort", "insufficient_system_resource", "something_new", None])
def test_only_a_known_good_finish_makes_an_answer(chat, stand_in, reason):
    half = stream("You are owed 4", finish=reason)
    done = chat(half, "You are owed 450.")
    assert (done.end.answer, "retry" in done.notices) == ("You are owed 450.", True)
    end = chat(half, limits={"tokens": 100_000}).end
    assert (end.reason, end.answer) == ("error", None)
    assert (reason or "broke off") in end.why


def test_a_failure_is_not_undone_by_a_later_stop(chat):
    failed = stream("You are owed 4", finish="error").body.removesuffix(b"data: [DONE]\n\n")
    assert chat(Raw(failed + stream().body), "450").end.answer == "450"


def test_claude_too_needs_a_known_good_stop_reason(run):
    assert run(Say("You are owed 4", stop="aborted"), "450").end.answer == "450"
    assert run(Say("Let me see.", stop="tool_use"), "450").end.answer == "450"


@pytest.mark.parametrize("counts", [(-5_000_000, 10), (100, -5_000_000), (10**30, 1), (0, 0)])
def test_counts_that_cannot_be_true_are_estimated(run, either_model, counts):
    done = run(Say("Hello.", tokens=counts), model=either_model)
    assert (done.end.answer, done.of("reply")[0].tokens_estimated) == ("Hello.", True)
    assert 0 < done.end.cost_usd < 0.05


def test_gemini_is_priced_and_its_thinking_is_counted(chat, workspace, stand_in, monkeypatch):
    usage = {"prompt_tokens": 100, "completion_tokens": 5, "total_tokens": 905}
    assert chat(stream("81", usage=usage)).of("reply")[0].output_tokens == 805
    stand_in.models = ["models/aqa", "models/gemini-2.5-flash", "models/veo-3", "models/mine.gguf"]
    assert background.submit(refresh_models(workspace.models, "openai")).result() == {
        "models/gemini-2.5-flash": "gemini-2.5-flash",
        "models/mine.gguf": "models/mine.gguf",
    }
    monkeypatch.setenv("OPENAI_BASE_URL", "https://generativelanguage.googleapis.com/v1beta/openai/")
    assert workspace.models.price("openai:models/gemini-2.5-flash") == {"input": 0.3, "output": 2.5}


def test_geminis_error_for_a_wrong_key_is_understood(chat):
    wrapped = Raw(json.dumps([{"error": {"code": 400, "message": "Please pass a valid API key"}}]).encode(), 400)
    assert "did not accept the API key" in chat(wrapped).end.why


def test_a_model_that_thinks_gets_room_to(chat, stand_in):
    def caps(*replies, **settings):
        stand_in.requests.clear()
        chat(*replies, **settings)
        return [request["max_tokens"] for request in stand_in.requests]

    assert caps("81", model="deepseek-v4-flash") == [16_000]
    assert caps(stream({"reasoning": "Hm"}, finish="length"), "81") == [4_000, 16_000]
    assert caps(stream(sum_call()), "81") == [4_000, 4_000]
    assert caps("81", model="qwen3", reply_tokens=300) == [300]


@pytest.mark.parametrize("taken", [{"type": "json_object"}, None])
def test_a_server_that_refuses_a_schema_is_asked_for_less(chat, stand_in, taken):
    replies = iter([{"tool": "calculator", "args": {"expression": "9*9"}}, {"answer": "81"}])

    def server(body):
        if body.get("response_format") != taken:
            return refusal("This response_format type is unavailable now")
        return Say(json.dumps({"thought": "Hm.", "action": next(replies)}))

    done = chat(server, protocol="json")
    assert (results(done), done.end.answer, done.end.steps) == (["81"], "81", 2)
    assert len(stand_in.requests) == (3 if taken else 4)  # It is learned once.
    packets = Packets()
    for event in done.events:
        packets.apply(event, Patch(event.seq))
    assert packets.details(2)["request"] == stand_in.requests[-1]
    assert set(packets.details(2)["reply"]) == {"usage", "choices"}


def mistral(body):
    if "stream_options" in body:
        return forbidden("stream_options")
    ids = [message["tool_call_id"] for message in body["messages"] if message["role"] == "tool"]
    if not all(re.fullmatch(r"[a-zA-Z0-9]{9}", id) for id in ids):
        return refusal(f"Tool call id was {ids[0]} but must be a-z, A-Z, 0-9, with a length of 9.")
    return Say("81" if ids else TAGGED_CALL)


def groq(body):
    if not replies_in(body):
        return stream({"reasoning": "Nines.", "channel": "analysis"}, sum_call())
    if "channel" in replies_in(body)[0]:
        return refusal("'messages.2' : for 'role:assistant' ... property 'channel' is unsupported")
    return Say("81" if replies_in(body)[0]["reasoning"] == "Nines." else "It was lost.")


def deepseek(body):
    if not all(reply.get("reasoning_content") for reply in replies_in(body)):
        return refusal("The `reasoning_content` in the thinking mode must be passed back to the API.")
    return Say("81" if replies_in(body) else TAGGED_CALL)


def gemini(body):
    if not all("extra_content" in reply["tool_calls"][0] for reply in replies_in(body)):
        return refusal("Function call is missing a thought_signature in functionCall parts.")
    return Say("81" if replies_in(body) else TAGGED_CALL)


def azure(body):
    if "max_tokens" in body:
        return refusal("Unsupported parameter: 'max_tokens'. Use 'max_completion_tokens' instead.")
    return Say("81" if replies_in(body) else TAGGED_CALL)


def vllm(body):
    if body["max_tokens"] > 1_500:
        return refusal("'max_tokens' is too large. This model's maximum context length is 2048 tokens.")
    return Say("81" if replies_in(body) else TAGGED_CALL)


@pytest.mark.parametrize("server", [mistral, groq, deepseek, gemini, azure, vllm])
def test_a_request_is_sent_again_without_what_the_server_named(chat, server):
    done = chat(server)
    assert (results(done), done.end.answer, done.end.steps) == (["81"], "81", 2)


def test_a_refusal_that_nothing_cures_is_shown_in_the_servers_words(chat, stand_in):
    assert "body.tools: Extra inputs are not permitted" in chat(forbidden("tools")).end.why
    assert len(stand_in.requests) == 1


def rate_limited(limit):
    def server(body):
        wanted = len(json.dumps(body["messages"])) // 4 + body["max_tokens"]
        said = f"Request too large for model `m` on tokens per minute (TPM): Limit {limit}, Requested {wanted}, please"
        return refusal(said, 413) if wanted > limit else Say("81")

    return server


def test_the_reply_cap_gives_way_to_a_limit_on_tokens_a_minute(chat):
    assert chat(rate_limited(6_000), model="gpt-oss-120b").end.answer == "81"
    end = chat(rate_limited(1_000), task="Nine nines. " * 400).end
    assert end.why == "This key may use only 1,000 tokens a minute, which is too few for this step."
