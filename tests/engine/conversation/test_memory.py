from tests.support.roles import Asked, asked_of, cast
from tests.support.stand_in import call, fail
from ui.run_view.feed import Feed

TASK, FACT = "Add  it up,\nword for word.", "Report in euros."


def sums(number):
    return [call("calculator", expression=f"1000 + {n} + 10**40 - 10**40") for n in range(number)]


def test_a_summary_replaces_old_steps_but_never_the_task_facts_or_notes(run, stand_in, workspace, either_model):
    script = cast(worker=[call("notes", text="Half way."), *sums(6), "Done."], summariser="Some sums.")
    memory = {"summarize_every": 3, "pinned": [FACT], "notes": True}
    finished = run(script, memory=memory, task=TASK, model=either_model, limits={"steps": 20})
    assert (finished.notices, finished.end.steps) == (["summarized"] * 2, 10)
    last = asked_of(stand_in, "worker")[-1]
    assert last.task.startswith(TASK) and FACT in last.system[:60]
    assert "Some sums." in last.task and "Half way." in last.task and "1001" not in str(last.body)
    assert not any(asked.body.get("tools") for asked in asked_of(stand_in, "summariser"))
    bars = [
        bar
        for patch in Feed(workspace.watch(finished.id)).since(0)["patches"]
        for bar in patch.get("bars", {}).values()
    ]
    assert bars[0]["saved"] == 0 < bars[-1]["saved"]


def test_old_results_are_shortened_and_the_newest_is_whole(run, stand_in):
    limits = {"tokens": 10**6, "cost_usd": 10}
    finished = run(
        call("flood"), *sums(1), "Done.", tools=["flood", "calculator"], memory={"shorten_every": 1}, limits=limits
    )
    assert [("x" * 500 in str(request)) for request in stand_in.requests] == [False, True, False]
    assert finished.notices == ["shortened"]


def test_a_full_window_is_compacted_rather_than_fatal(run):
    too_long = fail(400, "prompt is too long: 200001 tokens > 200000 maximum")
    finished = run(cast(worker=[*sums(2), too_long, "Done."]))
    assert (finished.end.answer, finished.notices) == ("Done.", ["compacted"])


def test_structured_thoughts_have_three_parts(run):
    reply = '{"thought": {"goal": "A sum", "known": "Nothing", "to_check": "All"}, "action": {"answer": "1"}}'
    finished = run(reply, memory={"structured_thoughts": True}, protocol="json", model="openai:gpt-4o-mini")
    assert finished.of("thought")[0].text == "Goal: A sum\nKnown: Nothing\nTo check: All"


def test_the_model_can_be_told_how_many_steps_are_left(run, stand_in, either_model):
    run(*sums(2), "Done.", tell_steps_left=True, limits={"steps": 3}, model=either_model)
    told = [Asked(request).last for request in stand_in.requests]
    assert "3 steps left" in told[0] and "2 steps left" in told[1] and "last step" in told[2]
