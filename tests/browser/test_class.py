"""A teacher and two members, on a shared server."""

import re

from playwright.sync_api import expect

from engine.spec import AgentSpec
from tests.browser.test_learn import be_the_model, verdict
from tests.support.app_server import wait_until
from tests.support.stand_in import call


def test_a_class_joins_runs_a_handout_follows_the_teacher_and_is_graded(visit, stand_in, workspace, bench):
    bench.upload("rules.txt", "Leave is 20 days a year.")
    tools = [{"use": "search_docs", "collections": ["Mine"]}]
    saved = workspace.agents.save(AgentSpec(name="Handbook", example_task="How much leave?", tools=tools))
    workspace.agents.publish(saved)
    teacher = visit()
    expect(teacher.page.get_by_alt_text("The link as a QR code")).to_be_visible()
    teacher.page.get_by_role("tab", name="Share").click()
    teacher.page.get_by_text("Let members open it in the Studio").click()
    link = teacher.page.locator("code", has_text="handout").inner_text()

    ada = visit(link)
    ada.sees("Your teacher sees your name")
    ada.page.get_by_label("Your name").fill("=Ada")
    ada.press("Join")
    ada.page.get_by_text("Continue").click()
    stand_in.script(call("search_docs", query="leave"), "Twenty days.")
    ada.press("Run")
    expect(ada.rows("observation")).to_contain_text("Leave is 20 days a year.")
    expect(ada.ending).to_contain_text("Twenty days.")
    ada.edit("Thought")
    ada.fill("Instructions (system prompt)", "Ada's words")
    for layout in ("List", "Picture"):
        ada.press(layout)
        expect(ada.page.get_by_role("combobox", name="Model", exact=True)).to_be_disabled()
    ada.edit("Limits")
    expect(ada.page.get_by_label("Steps", exact=True)).not_to_be_editable()
    expect(ada.button("Save")).to_have_count(0)
    wait_until(lambda: workspace.of(workspace.teaching.members()[0].id).drafts.all())
    assert workspace.drafts.all() == []
    assert workspace.history.newest(1) == []

    ada.go("Learn")
    ada.button("Start").first.click()
    ada.page.locator(".st-key-choices button").first.click()
    expect(ada.page.locator(".verdict")).to_be_visible()
    teacher.page.get_by_role("tab", name="Progress").click()
    with teacher.page.expect_download() as download:
        teacher.press("Export CSV")
    assert re.search(r'"\'=Ada","Why [^"]*","started"', download.value.path().read_text("utf-8-sig"))
    assert [tab.page.request.get(download.value.url).ok for tab in (teacher, ada)] == [True, False]

    teacher.go("Studio")
    teacher.page.get_by_text("Let the class follow").click()
    teacher.settle()
    stand_in.script(call("calculator", "I will add.", expression="1+1"), "Two.")
    teacher.press("Run")
    ada.go("Class")
    ada.press("Follow")
    expect(ada.rows("thought").first).to_contain_text("I will add.")

    workspace.teaching.remove(workspace.teaching.members()[0].id)
    ada.sees("Your sign-in has ended")
    expect(ada.timeline).to_have_count(0)


def test_the_teacher_sees_what_would_stop_the_class(visit, workspace):
    saved = workspace.agents.save(AgentSpec(name="Handbook"))
    workspace.agents.publish(saved)
    workspace.agents.hand_out(saved.id, ["limits"])
    workspace.agents.save(AgentSpec(name="Handbook", instructions="Be brief."), saved)
    workspace.teaching.set_rules(member_budget=0.001, tools=[])
    teacher = visit()
    teacher.sees("Only this computer can open that address")

    ada = visit(teacher.page.locator(".class-address").inner_text())
    ada.page.get_by_label("Class code").fill("WRONG")
    ada.page.get_by_label("Your name").fill("Ada")
    ada.press("Join")
    ada.sees("That is not the class code")
    expect(ada.page.get_by_label("Class code")).to_be_focused()
    ada.page.get_by_label("Class code").fill(workspace.teaching.classroom.code)
    ada.press("Join")
    ada.sees("You are in")

    site = ada.page.url.removesuffix("/join")
    ada.page.goto(f"{site}/learn?lesson=12-choosing&screen=4")
    ada.press("Run the tasks")
    expect(verdict(ada)).to_contain_text(re.compile("does not count.*your budget"))
    assert list(workspace.teaching.progress().values()) == [{}]
    ada.page.set_viewport_size({"width": 390, "height": 844})
    ada.page.goto(f"{site}/learn?lesson=03-you-are-the-model")
    be_the_model(ada, ("Search documents", "query", "cappuccino"), answer="3 euros")
    expect(verdict(ada)).to_contain_text("Not quite")
    for part in (ada.ending, ada.status):
        part.scroll_into_view_if_needed()
        expect(verdict(ada)).to_be_in_viewport(ratio=1)

    teacher.page.get_by_role("tab", name="Members").click()
    teacher.sees("Out of budget")
    teacher.page.get_by_role("tab", name="Share").click()
    teacher.press("Publish version 2")
    expect(teacher.button("Publish version 2")).to_have_count(0)
    [published] = workspace.agents.published()
    assert (published.spec.instructions, list(published.locked)) == ("Be brief.", ["limits"])
