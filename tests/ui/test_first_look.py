"""Every reader of a log shows the calls of a first look as Loopglass's, and not as the model's."""

import pytest

from cli.trace import Trace
from engine.analysis.diagnosis import diagnose
from engine.lessons.positions import event_at
from engine.log import narration
from engine.runs.forks import Edit
from tests.support.roles import cast, plan
from ui.run_view.drawing import Drawing, check_drawable
from ui.sharing.markdown import run_markdown

GUIDED = {"guidance": True, "tools": ["search_docs"], "task": "What did AAPL close at?"}


@pytest.mark.parametrize("strategy", ["react", "plan_execute"])
def test_the_call_is_shown_as_chosen_by_loopglass(run, capsys, strategy):
    events = run(
        cast(planner=plan("Find AAPL's close"), worker="It closed at 178.32."), strategy=strategy, **GUIDED
    ).events
    action, seen = (event_at(events, f"first look {part}") for part in ("action", "observation"))
    patches, trace = Drawing(events).patches, Trace()
    for event in events:
        trace.print(event)

    rows = {id: row for patch in patches for id, row in patch.get("rows", {}).items()}
    holder = f"step:{action.path.rpartition('/call/')[0]}"
    inside = [row["label"] for row in rows.values() if row["parent"] == holder]
    assert (rows[holder]["label"], inside) == ("First look", ["Guidance", "Action", "Observation"])
    assert rows[f"action:{action.path}"]["chooser"] == narration.GUIDED_CALL
    for event in (action, seen):
        state = patches[event.seq - 1]["state"]
        assert (state["beat"]["phase"], state["now"]["phase"]) == ("guidance", "guidance")
    for text in (capsys.readouterr().out, run_markdown(events)):
        assert all(words in text for words in ("First look", "Guidance", narration.GUIDED_CALL))
    assert any(bar["parts"]["documents"] for patch in patches for bar in patch.get("bars", {}).values())
    assert diagnose(events) == {}
    check_drawable(events)


def test_a_fork_can_change_its_result_or_its_arguments(run, workspace, finish, stand_in):
    original = run("It closed at 178.32.", **GUIDED)
    action, seen = (event_at(original.events, f"first look {part}") for part in ("action", "observation"))

    edited = finish(workspace.runs.fork(original.id, Edit(seen.seq, text="AAPL closed at 5.55.")))
    assert edited.events[0].fork.what == "You changed the Observation in the first look."
    assert ("5.55" in str(stand_in.requests[-1]), edited.end.unsourced) == (True, ["178.32"])

    asked = finish(workspace.runs.fork(original.id, Edit(action.seq, args={**action.args, "query": "MSFT"})))
    assert asked.events[0].fork.what.endswith("is given in the first look.")
    found = event_at(asked.events, "first look observation").text
    assert "MSFT" in found
    assert found != seen.text
    for fork in (edited, asked):
        check_drawable(fork.events)
