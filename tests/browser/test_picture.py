"""Building an agent in its picture."""

import re
import threading

import pytest
from playwright.sync_api import expect

from engine.agents.yaml_file import read_agent
from engine.spec import AgentSpec
from tests.support.axe import findings
from tests.support.roles import Asked, asked_of, cast, verdict
from tests.support.stand_in import Say, call

EVERY_SETTING = rb"""
name: Everything
description: For people.
instructions: "Two\nlines"
example_task: A task
model: anthropic:claude-sonnet-5-6
protocol: json
guidance: false
effort: xhigh
reply_tokens: 900
strategy: {use: reflexion, attempts: 3, criteria: Short, critic_model: human, prompts: {critic: Be harsh.}}
tools:
  - {use: calculator, name: Sums, description: Adds., approval: true, fault: fail, fault_once: true, played: false}
  - use: search_docs
    files: sample-planets.md
    passages: 7
    companions: {read_pages: {name: Pages}}
    checks: {not_empty: true, fields: [a, b.c], number_in: a, min: -0.5, max: 1e9, pattern: '\d+'}
  - {use: http, name: Order, url: "https://shop.example/{id}", parameters: [{name: id, type: integer}]}
limits: {steps: 7, tokens: 70000, cost_usd: 0.125, seconds: 90.5}
memory: {shorten_every: 4, summarize_every: 6, summary_prompt: Sum up., pinned: [One, Two], notes: true}
escalate: {to: "anthropic:claude-opus-5-6", "on": [circling]}
downgrade: {to: "anthropic:claude-haiku-5-5", at: 0.333}
ask_me: true
tell_steps_left: true
"""


def stages_of(studio):
    return studio.page.locator(".board .member > b")


def test_a_pipeline_with_a_send_back_takes_five_presses_and_lights_up_as_it_runs(studio, stand_in, workspace):
    hold, keys = threading.Event(), studio.page.keyboard
    work = ["Facts", "Draft", "Wrong", Say("Better draft", hold=hold), "Right", "Published"]
    stand_in.script(cast(worker=work, critic=[verdict(False), verdict(True)]))
    studio.press("Build mine")
    studio.page.evaluate("addEventListener('pointerup', () => window.presses = (window.presses ?? 0) + 1)")
    studio.use_strategy("Pipeline")
    studio.edit("Add a stage")
    keys.type("Audit")
    studio.page.get_by_role("radio", name="2 Write").check()
    studio.edit("Add a stage")
    keys.type("Publish")
    assert studio.page.evaluate("presses") == 5

    studio.task.fill("Bikes")
    studio.press("Run")
    expect(studio.part("Sent back 1 of 1")).to_be_visible()
    expect(studio.page.locator(".board .part.lit")).to_have_text(re.compile("^Write"))
    expect(studio.part("Research")).to_have_attribute("data-status", "done")
    expect(studio.part("Audit")).to_have_attribute("data-status", "failed")
    studio.press("Graph")
    expect(studio.page.locator(".graph canvas")).to_be_visible()
    hold.set()
    expect(studio.ending).to_contain_text("Published")
    studio.press("Save")
    studio.sees("Version 1")
    assert workspace.agents.saved()[0].spec.strategy.options["stages"][2] == {"name": "Audit", "send_back_to": 2}


def test_stages_move_by_dragging_and_by_keys_with_their_send_backs_and_it_can_be_undone(app, new_tab):
    studio = new_tab(app, "/?agent=Newsroom")
    studio.part("Write").drag_to(studio.part("Research"))
    expect(stages_of(studio)).to_have_text(["Write", "Research", "Audit", "Publish"])
    studio.edit("Audit")
    expect(studio.page.get_by_role("radio", name="1 Write")).to_be_checked()
    for _ in range(2):
        studio.page.keyboard.press("Alt+ArrowLeft")
    expect(stages_of(studio)).to_have_text(["Audit", "Write", "Research", "Publish"])
    studio.sees("“Audit” no longer sends work back")
    for _ in range(3):
        studio.page.keyboard.press("ControlOrMeta+z")
    studio.sees("An example. Save makes it yours.")
    studio.press("Redo")
    expect(stages_of(studio).first).to_have_text("Write")


def test_a_router_with_three_new_specialists_is_built_in_place_and_shows_its_reason(studio, stand_in, workspace):
    stand_in.script(cast(router={"reason": "It is about a parcel.", "route": "Shipping"}, worker="On its way."))
    studio.press("Build mine")
    studio.fill("Name", "Desk")
    studio.use_strategy("Router")
    for name in ("Billing", "Shipping", "Repairs"):
        studio.edit("Add a route")
        studio.page.keyboard.type(name)
        studio.fill("When to choose it", f"About {name.lower()}")
        studio.press("Make a new agent for it")
        studio.page.keyboard.type(f"You do {name}.")
        studio.fill("Its name", f"{name} clerk")
        studio.press("‹ Desk")
    studio.task.fill("Where is it?")
    studio.press("Run")

    expect(studio.ending).to_contain_text("On its way.")
    expect(studio.timeline).to_contain_text("It is about a parcel.")
    expect(studio.part("Shipping")).to_have_attribute("data-status", "done")
    assert "You do Shipping." in asked_of(stand_in, "worker")[0].system
    assert (studio.labels("done"), studio.labels("faded")) == (["✓ Shipping"], ["Billing", "Repairs", "Other"])
    studio.press("Save")
    studio.sees("Version 1 · no unsaved changes")
    names = {agent.spec.name for agent in workspace.agents.saved()}
    assert names == {"Desk", "Billing clerk", "Shipping clerk", "Repairs clerk"}


def test_a_saved_sub_agent_is_changed_in_place_and_runs_as_drawn(stand_in, app, new_tab, workspace):
    helper = workspace.agents.save(AgentSpec(name="Helper", instructions="Old words."))
    workspace.agents.save(AgentSpec(name="Boss", example_task="Go", tools=[{"use": "agent", "agent": helper.id}]))
    stand_in.script(call("Helper", task="Help"), "Helped.", "Done.")
    studio = new_tab(app, "/?agent=Boss")
    studio.edit("Helper")
    studio.press("Open Helper ›")
    studio.instructions.fill("New words.")
    studio.press("Run")
    expect(studio.ending).to_contain_text("Done.")
    assert "New words." in Asked(stand_in.requests[1]).system
    assert workspace.agents.get(helper.id).version == 1
    studio.press("Save")
    studio.sees("Version 1 · no unsaved changes")
    assert workspace.agents.get(helper.id).spec.instructions == "New words."
    expect(studio.page.locator(".message")).to_contain_text("Saved “Helper” as version 2.")
    expect(studio.page.locator(".message")).not_to_contain_text("“Boss”")


def test_a_route_that_was_not_named_takes_its_agent_s_name(studio, stand_in):
    stand_in.script(cast(router={"reason": "Pay.", "route": "Payroll"}, worker="On Friday."))
    studio.press("Build mine")
    studio.use_strategy("Router")
    studio.edit("Add a route")
    studio.press("Make a new agent for it")
    studio.fill("Its name", "Payroll")
    studio.press("‹ My agent")
    studio.task.fill("When am I paid?")
    studio.press("Run")
    expect(studio.ending).to_contain_text("On Friday.")
    expect(studio.part("Payroll")).to_have_attribute("data-status", "done")


def test_a_deleted_sub_agent_and_a_circle_are_marked_on_their_parts(app, new_tab, workspace):
    gone, inner = (workspace.agents.save(AgentSpec(name=name)) for name in ("Gone", "Inner"))
    workspace.agents.save(AgentSpec(name="Outer", tools=[{"use": "agent", "agent": inner.id}]))
    workspace.agents.save(AgentSpec(name="Inner", tools=[{"use": "agent", "agent": gone.id}]), inner)
    workspace.agents.delete(gone)
    studio = new_tab(app, "/?agent=Inner")
    expect(studio.part("Gone")).to_have_accessible_description(re.compile("“Gone”, which was deleted"))
    studio.edit("Gone")
    studio.press("Remove this tool")
    studio.toggle_tools("Outer")
    expect(studio.part("Outer")).to_have_accessible_description(re.compile("for ever: Inner → Outer → Inner"))
    studio.press("Save")
    expect(studio.page.locator(".message")).to_contain_text("for ever")
    expect(studio.part("Outer")).to_be_visible()


def test_a_number_that_does_not_fit_is_refused_at_its_field_and_holds_run_back(studio, stand_in, workspace):
    steps = studio.page.get_by_label("Steps", exact=True)
    studio.edit("Limits")
    studio.page.get_by_label("Cost ($)").press_sequentially("0,05")
    steps.press_sequentially("99999")
    expect(steps).to_have_accessible_description(re.compile("whole number from 1 to 10,000"))
    studio.edit("Thought")
    expect(studio.part("Limits")).to_have_attribute("data-problem", "wrong")
    for button in ("Run", "Save"):
        studio.press(button)
        expect(steps).to_be_focused()
    expect(steps).to_have_value("99999")
    assert (stand_in.requests, workspace.agents.saved()) == ([], [])
    steps.fill("1,000")
    studio.press("Save")
    studio.sees("Version 1")
    assert dict(workspace.agents.saved()[0].spec.limits) == {
        "steps": 1000,
        "cost_usd": 0.05,
        "tokens": None,
        "seconds": None,
    }


def test_an_edit_is_drawn_with_no_request_and_names_stay_text(studio):
    name = "<img src=/leak> **$5** :red[x]"
    studio.settle()
    studio.page.evaluate("testConnection.holdAnswers(); fetch = () => new Promise(() => {}); null")
    studio.use_strategy("Pipeline")
    studio.edit("Add a stage")
    studio.page.keyboard.type(name)
    expect(stages_of(studio)).to_have_text(["Research", "Write", name])


def test_every_setting_of_a_file_is_in_the_list_and_survives_a_round_trip(stand_in, app, new_tab, workspace):
    before = workspace.agents.save(read_agent(EVERY_SETTING)).spec
    studio = new_tab(app, "/?agent=Everything")
    studio.press("List")
    shown = studio.page.locator(".listing [data-path]").evaluate_all("all => all.map(one => one.dataset.path)")

    def paths(value, path):
        if path in shown:
            return
        assert isinstance(value, dict | list), f"{path} has no field"
        for key, inner in value.items() if isinstance(value, dict) else enumerate(value):
            if key not in ("format", "use") and (path, key) != ("", "name"):
                paths(inner, f"{path}.{key}".lstrip("."))

    paths(before.written(), "")
    expect(studio.page.get_by_label("Pinned facts")).to_have_value("One\nTwo")
    studio.fill("Share used by then", "0,5")
    studio.press("Save")
    studio.sees("Version 2")
    after = workspace.agents.saved()[0].spec
    assert after == before.model_copy(update={"downgrade": before.downgrade.model_copy(update={"at": 0.5})})


def test_a_tool_is_found_by_search_or_made_without_leaving_the_agent(studio, stand_in):
    stand_in.script(call("Legs", animal="hen"), "Two.")
    studio.instructions.fill("Mine")
    studio.edit("Add a tool")
    studio.page.keyboard.type("forecast days")
    expect(studio.page.locator(".offer")).to_have_count(0)
    studio.page.get_by_label("Search for a tool").fill("weather")
    expect(studio.page.locator(".offer")).to_have_text(re.compile("^WeatherUses the network"))
    studio.page.get_by_label("Search for a tool").fill("lookup")
    studio.page.locator(".offer").click()
    studio.page.get_by_placeholder("Animal facts").fill("Legs")
    studio.fill("Rows", "Animal, Legs\nHen, 2")
    studio.press("Save and add it")
    expect(studio.part("Legs")).to_be_visible()
    studio.press("Run")
    expect(studio.rows("observation")).to_contain_text("Legs: 2")
    assert stand_in.requests[0]["system"][0]["text"].startswith("Mine")


def test_thirty_tools_and_ten_stages_stay_readable(app, new_tab, workspace):
    stages = [{"name": f"Stage {n}", "send_back_to": n - 5 if n > 6 else None} for n in range(1, 11)]
    tools = [{"use": "calculator", "name": f"Calculator {n}"} for n in range(30)]
    workspace.agents.save(AgentSpec(name="Large", tools=tools, strategy={"use": "pipeline", "stages": stages}))
    studio = new_tab(app, "/?agent=Large")
    parts = studio.page.locator(".board :is(.member, .tool)")
    expect(parts).to_have_count(40)
    for part in parts.all():
        expect(part).to_be_in_viewport(ratio=0.99)
    assert parts.evaluate_all("all => all.every(({ firstChild: b }) => b.scrollWidth <= b.clientWidth)")
    assert min(parts.evaluate_all("all => all.map(one => one.firstChild.getBoundingClientRect().height)")) >= 15


def test_a_long_answer_opens_at_full_size(studio, stand_in):
    stand_in.script("\n\n".join(f"Paragraph {letter}." for letter in "abcdefghijklmnopqrst"))
    studio.press("Run")
    studio.press("Full size")
    expect(studio.page.get_by_role("dialog").get_by_text("Paragraph t.")).to_be_in_viewport()


def test_each_card_has_its_agents_picture(app, new_tab):
    pictures = new_tab(app, "/agents").page.get_by_role("img", name="Research, Write, Audit, Publish")
    expect(pictures).to_be_visible()


@pytest.mark.parametrize("scheme", ["light", "dark"])
def test_the_studio_has_no_accessibility_violations(stand_in, app, new_tab, scheme):
    stand_in.script(call("calculator", "I will add.", expression="20+22"), "It is 42, or 987.")
    studio = new_tab(app, "/health")
    studio.page.emulate_media(color_scheme=scheme)
    studio.page.goto(app.url)
    states = [
        lambda: studio.sees("See how an AI agent works"),
        lambda: studio.edit("Add a tool"),
        lambda: (studio.press("Run"), studio.sees("No source")),
        lambda: studio.tab("Watch"),
        lambda: (studio.set_limit("Steps", "x"), studio.use_strategy("Router")),
        lambda: studio.press("List"),
    ]
    for reach in states:
        reach()
        assert findings(studio.page) == []
