"""Each strategy, and the options that they share, as a person meets them."""

import re

from playwright.sync_api import expect

from tests.support.roles import Asked, asked_of, cast, plan, verdict
from tests.support.stand_in import call


def look_up(asked):
    return "FAILED: not found" if asked.task.startswith("Oslo") else f"{asked.task.split()[0]} is known."


def test_a_plan_is_reviewed_after_a_restart_then_edited_and_drawn(studio, stand_in, app):
    stand_in.script(cast(planner=plan("Paris", "Rome", ("Add", 1, 2)), worker=look_up))
    studio.use_strategy("Plan and execute")
    expect(studio.part("Limits")).to_contain_text("40 steps")
    studio.edit("Plan")
    studio.page.get_by_text("Let me review the plan first").click()
    studio.settle()
    studio.press("Run")
    expect(studio.button("Approve")).to_be_visible()
    app.stop(kill=True)
    app.start()
    studio.page.reload()
    expect(studio.status).to_have_text("Waiting for you")
    studio.fill("Subtask 2", "Oslo")
    studio.press("Approve")
    expect(studio.ending).to_contain_text("The answer.")
    assert len(asked_of(stand_in, "planner")) == 1
    assert [studio.labels(look) for look in ("done", "failed")] == [["✓ 1. Paris"], ["✕ 2. Oslo"]]
    assert studio.labels("faded") == ["Skipped: 3. Add"]

    result = studio.rows("answer").filter(has_text="Paris is known.")
    studio.press("Fold all")
    expect(result).to_be_hidden()
    studio.press("Subtask 1")
    result.click()
    assert studio.graph("network.getSelectedNodes()") == ["section:subtask/1"]


def test_a_new_plan_shows_what_it_added_and_dropped(studio, stand_in):
    stand_in.script(cast(planner=[plan("Paris", "Oslo", ("Add", 1, 2)), plan("Bergen"), plan()], worker=look_up))
    studio.use_strategy("Plan, execute, replan")
    studio.press("Run")
    expect(studio.ending).to_contain_text("The answer.")
    expect(studio.timeline.locator(".added")).to_contain_text("4. Bergen")
    expect(studio.timeline.locator(".dropped")).to_contain_text("3. Add")
    assert studio.labels("faded") == ["Dropped: 3. Add"]
    assert studio.labels("observation") == ["◉ Review: 1 added, 1 dropped"]


def test_reflexion_with_limits_that_fit_and_a_changed_prompt(studio, stand_in):
    stand_in.script(cast(worker=["One", "Two", "Three"], critic=verdict(False, "Too short.")))
    studio.set_limit("Steps", "1")
    studio.use_strategy("Reflexion")
    studio.edit("Limits")
    studio.sees("needs at least 2 steps")
    studio.press("Use limits that fit (30 steps)")
    studio.edit("Critique", "Prompts that the strategy adds")
    studio.fill("Critic", "Be harsh.")
    studio.press("Run")
    expect(studio.ending).to_contain_text("Last attempt (not accepted)Three")
    assert "Be harsh." in asked_of(stand_in, "critic")[0].system
    assert studio.labels("failed") == ["✕ Too short."] * 3 + ["✕ Not accepted"]


def test_a_tree_fades_what_was_pruned_and_lights_the_best_path(studio, stand_in):
    def propose(asked):
        return {"idea": f"Way {re.search(r'proposal (.)', asked.task)[1]}{'b' * ('so far' in asked.task)}"}

    stand_in.script(
        cast(proposer=propose, scorer=lambda asked: {"score": sum(map(int, re.findall(r"Way (.)", asked.task)))})
    )
    studio.use_strategy("Tree of Thoughts")
    studio.press("Run")
    expect(studio.ending).to_contain_text("The answer.")
    assert studio.labels("done") == ["Way 3 3/10", "Way 3b 6/10"]
    assert {"Way 1 1/10", "Way 1b merged"} <= set(studio.labels("faded"))


def test_a_question_a_sub_agent_and_a_follow_up(studio, stand_in):
    replies = (
        call("ask_person", question="Which *city*?"),
        call("Maths_helper", task="Add"),
        "It is 4.",
        "**Four.**",
        "Vier.",
    )
    stand_in.script(*replies)
    studio.edit("Loop", "When it struggles")
    studio.page.get_by_text("Ask me when it is stuck").click()
    studio.toggle_tools("Maths helper")
    studio.press("Run")
    studio.page.get_by_label("Your answer").fill("Oslo")
    expect(studio.page.locator(".st-key-question")).to_contain_text("Which *city*?")
    studio.press("Send")
    expect(studio.ending).to_contain_text("Four.")
    expect(studio.timeline.locator(".step > .section")).to_contain_text("Step 3")
    expect(studio.rows("observation")).to_contain_text(["Oslo", "It is 4."])
    studio.page.get_by_label("Follow-up").press_sequentially("correct, in German?\n")
    expect(studio.ending).to_contain_text("Vier.")
    expect(studio.rows("task").locator("strong")).to_have_text("Four.")
    assert Asked(stand_in.requests[-1]).said[-1] == "correct, in German?"


def test_memory_and_escalation_leave_markers(stand_in, request):
    stand_in.models = ["claude-sonnet-5-6", "claude-opus-5-6"]
    studio = request.getfixturevalue("studio")
    searches = [call("search_docs", query=query) for query in ("Marie Curie", "Hopfield Hinton", "Saturn")]
    stand_in.script(cast(worker=[*searches, "I am not sure.", "Sure."]))
    studio.edit("Observation")
    studio.fill("Summarise every … steps", "3")
    studio.edit("Loop", "When it struggles")
    studio.select("When it struggles, move to", "Opus")
    studio.tab("Watch")
    studio.press("Run")
    expect(studio.ending).to_contain_text("Sure.")
    expect(studio.rows("notice")).to_contain_text(["A summary now stands", "The model hedged", "throughout"])
    studio.sees("Forgetting saved about")
