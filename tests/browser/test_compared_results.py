"""How a version's results are set against those of the one before."""

from playwright.sync_api import expect

from engine.spec import AgentSpec
from engine.test_sets.cases import Case, CaseSet
from tests.support.roles import Asked
from tests.support.stand_in import Say


def test_every_worse_case_is_listed_and_another_grading_is_not_compared(stand_in, app, new_tab, workspace):
    first = workspace.agents.save(AgentSpec(name="Mine", instructions="Agree."))
    second = workspace.agents.save(AgentSpec(name="Mine", instructions="Refuse."), first)
    stand_in.script(lambda body: Say("Yes, gladly." if "Agree." in Asked(body).system else "No."))
    tests, cases = workspace.tests, [Case(task=f"Task {n}", expected="yes") for n in range(1, 24)]
    tests.add(set_id := tests.named("Set"), cases)
    for saved, some, method in ((first, 22, "contains"), (second, 23, "contains"), (second, 1, "exact")):
        plan = tests.plan(CaseSet(name="Set", cases=cases[:some], grading={"method": method}), [(saved.spec, saved)])
        tests.start(set_id, plan, None).finished.result(60)

    tab = new_tab(app, "/tests")
    tab.page.get_by_role("tab", name="Results").click()
    tab.sees("A is not compared with version 1, because it was graded in another way.")
    expect(tab.page.get_by_text("worse")).to_have_count(0)
    tab.choose("Result", "2. ")
    tab.page.get_by_text("A against version 1: 0 better, 22 worse, of the 22 cases that both ran").click()
    tab.sees("▼ Worse: 22. Task 22")
