"""This is wrong."""

import pytest

from engine.errors import UserError
from engine.spec import AgentSpec
from engine.test_sets.cases import case
from engine.test_sets.sets import set_name
from tests.support.assistants import HANDBOOK, assisted, done
from tests.support.stand_in import call

READER = {"use": "search_docs", "collections": ["Mine"]}
LEAVE, SEARCH = "How many days of leave do staff get?", call("search_docs", query="leave")


@pytest.fixture
def went_wrong(workspace, stand_in, bench):
    bench.upload("handbook.md", HANDBOOK)

    def play(task, *replies, **settings):
        agent = AgentSpec.model_validate({"name": "Helper", "tools": [READER, "calculator"], **settings})
        stand_in.script(*replies)
        (live := workspace.runs.start(agent, task)).finished.result(30)
        return live.id, agent

    return play


@pytest.mark.parametrize(
    ("task", "replies", "settings", "right", "kind", "at", "quote"),
    [
        ("What is the bonus?", [SEARCH, "100."], {}, "850 pounds", "no_file", "request", ""),
        ("What is the mileage rate?", [SEARCH, "Unknown."], {}, "46p", "missed", "observation", "46 pence"),
        ("How much notice must I give?", [SEARCH, "Unknown."], {}, "27 days", "no_file", "request", ""),
        (LEAVE, [SEARCH, "27 days."], {}, "29", "no_file", "observation", "Staff get 27"),
        ("Who mends equipment?", ["Nobody."], {}, "Fernleigh Repairs", "missed", "request", "Fernleigh"),
        (LEAVE, [SEARCH, "32 days."], {}, "27 days", "misread", "observation", "Staff get 27"),
        ("How much leave do staff get in 3 years?", [SEARCH, "71."], {}, "81", "working", "request", ""),
        (
            "What is 12 times 14?",
            [call("calculator", expression="12 + 14"), "26."],
            {},
            "168",
            "working",
            "action",
            "12 + 14",
        ),
        (LEAVE, [SEARCH], {"limits": {"steps": 1}}, "", "cut_short", "request", ""),
        (LEAVE, [SEARCH, "20."], {"tools": [READER | {"fault": "fail"}]}, "27", "cut_short", "observation", ""),
        (
            LEAVE,
            [SEARCH, "25."],
            {"instructions": "Be kind. Staff get 25 days of leave."},
            "27",
            "instructions",
            "request",
            "25 days",
        ),
    ],
)
def test_rules_name_the_cause_and_the_step(workspace, went_wrong, task, replies, settings, right, kind, at, quote):
    job = done(workspace.assistants.trace(*went_wrong(task, *replies, **settings), right, ""))
    assert (job.result.kind, job.result.at.type, job.run_ids) == (kind, at, [])
    assert quote in job.result.quote


def test_a_model_is_asked_where_the_rules_run_out(workspace, stand_in, went_wrong):
    run_id, agent = went_wrong(LEAVE, SEARCH, "27 days.")
    stand_in.script(assisted("27 jours.", tracer={"cause": "how_to_behave"}, reviser={"instructions": "Use French."}))
    found = done(workspace.assistants.correct(run_id, (agent, None), "", "It should be in French")).result
    assert (found.cause.kind, found.cause.by_model) == ("instructions", True)
    assert (found.proposal.agent.instructions, found.after[-1].answer, found.is_mended) == (
        "Use French.",
        "27 jours.",
        None,
    )


def test_the_fix_is_proved_and_says_which_cases_it_breaks(workspace, stand_in, went_wrong):
    run_id, agent = went_wrong(LEAVE, SEARCH, "32 days.")
    others = [case("Hotel?", "140"), case("Laptop?", "48"), case("Never right?", "7")]
    workspace.tests.add(workspace.tests.named(set_name("Helper", "questions")), others)

    def worker(asked):
        is_fixed = "the very thing" in asked.system
        answers = {LEAVE: "27 days.", "Hotel?": "99." if is_fixed else "140.", "Laptop?": "48."}
        return next((answer for task, answer in answers.items() if task in asked.task), "No.")

    stand_in.script(assisted(worker))
    job = done(workspace.assistants.correct(run_id, (agent, None), "Staff get 27 days", ""))

    found = job.result
    assert (job.problem, found.is_mended, found.others, found.broken) == ("", True, 3, [(others[0], "99.")])
    assert "27" not in found.proposal.agent.instructions
    assert workspace.tests.get(workspace.tests.named(set_name("Helper", "corrections"))).cases == [case(LEAVE, "27")]


def test_a_missing_fact_joins_the_documents_and_not_the_instructions(workspace, stand_in, went_wrong):
    run_id, agent = went_wrong("What is the bonus?", SEARCH, "100.")
    stand_in.script(assisted(lambda asked: asked.last if asked.turn else call("search_docs", query="bonus")))
    found = done(workspace.assistants.correct(run_id, (agent, None), "850", "")).result
    assert "850" in found.after[-1].answer
    assert found.proposal.agent.instructions == ""
    assert "Staff get 27" in workspace.inventory.try_out(found.proposal.agent.tools[0], 0, {"query": "leave"}).text
    assert workspace.agents.save(found.proposal.agent).version == 1


def test_after_a_change_that_fails_the_person_can_say_that_no_file_has_it(workspace, stand_in, went_wrong):
    run_id, agent = went_wrong("How many days of leave do interns get?", SEARCH, "Unknown.")
    workspace.tests.add(workspace.tests.named(set_name("Helper", "questions")), [case("Hotel?", "140")])
    failed = done(workspace.assistants.correct(run_id, (agent, None), "32", "")).result
    assert (failed.cause.kind, failed.is_mended, failed.others) == ("misread", False, None)
    noted = done(workspace.assistants.correct(run_id, (agent, None), "32", "", is_missing=True)).result
    assert noted.proposal.note.endswith("“How many days of leave do interns get” is: 32")


def test_a_proposal_that_pastes_the_answer_is_refused(workspace, stand_in, went_wrong):
    run_id, agent = went_wrong("What is 12 times 14?", call("calculator", expression="12 + 14"), "26.")
    stand_in.script(assisted(reflector={"lesson": "Know it.", "instructions": "The answer is 168."}))
    job = done(workspace.assistants.correct(run_id, (agent, None), "168", ""))
    assert (job.result.cause.kind, job.result.proposal) == ("working", None)
    assert "paste the answer" in job.problem


def test_a_step_limit_is_raised_but_never_a_cost_limit(workspace, stand_in, went_wrong):
    run_id, agent = went_wrong(LEAVE, SEARCH, limits={"steps": 1, "cost_usd": 0.2})
    stand_in.script(SEARCH, "27.")
    limits = done(workspace.assistants.correct(run_id, (agent, None), "", "")).result.proposal.agent.limits
    assert (limits.steps > 1, limits.cost_usd) == (True, 0.2)

    run_id, agent = went_wrong(LEAVE, SEARCH, limits={"cost_usd": 0.00001})
    job = done(workspace.assistants.correct(run_id, (agent, None), "", ""))
    assert job.result.proposal is None
    assert "for you to change" in job.problem


def test_a_spent_budget_is_said_plainly(workspace, stand_in, went_wrong):
    run_id, agent = went_wrong(LEAVE, SEARCH, "32 days.")
    sent = len(stand_in.requests)
    job = done(workspace.assistants.correct(run_id, (agent, None), "27", "", budget=0))
    assert "Too little is left of its budget" in job.problem
    assert len(stand_in.requests) == sent


@pytest.mark.parametrize(("right", "said"), [(" ", "Give the right answer"), ("27", "says that already")])
def test_a_complaint_with_nothing_to_go_on_is_refused(workspace, went_wrong, right, said):
    run_id, agent = went_wrong(LEAVE, SEARCH, "27 days.")
    with pytest.raises(UserError, match=said):
        workspace.assistants.correct(run_id, (agent, None), right, "")
