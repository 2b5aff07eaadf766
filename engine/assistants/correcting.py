"""This is wrong: find the cause, propose one change, and prove it on the task and on the agent's other cases."""

import re
from collections.abc import Sequence
from dataclasses import dataclass, field
from functools import cache
from typing import Any, cast

from engine.analysis import causes, grading
from engine.analysis.causes import Cause, Kind
from engine.analysis.statements import own_figures, states
from engine.assistants import bounds, files, rewriting
from engine.assistants.fixes import Fixer, Proposal
from engine.assistants.job import Agent, Assistant, Job
from engine.errors import UserError
from engine.events import AnyEvent, End, Start
from engine.inventory.inventory import Inventory
from engine.log import figures, narration
from engine.spec import FieldSpec
from engine.support.text import count, one_line, paragraphs
from engine.test_sets.cases import Case, CaseSet, Grading, case
from engine.test_sets.sets import CaseSets, set_name

MOST_OTHER_CASES = 50
_LONGEST = 2_000
_A_RULE = re.compile(
    r"(?i)\b(always|never|(should|must)( not)? (reply|respond|send|refer|refuse|write|apologi[sz]e))\b"
)
_TRIAL = "trial:"
_BY_MODEL: dict[str, tuple[Kind, str]] = {
    "how_to_behave": ("instructions", "The instructions do not ask for this, or ask for something else."),
    "missing_fact": ("no_file", "Nothing that the agent was given or found holds it."),
    "misread_result": ("misread", "The agent had what it needed, and did not use it."),
    "wrong_sum_or_query": ("working", "The working does not fit the task."),
}
_TRACER = Assistant(
    "Tracing a wrong answer",
    """\
A person says that an AI agent's answer is wrong. Choose the cause:
- how_to_behave: they want another tone, language, length or format, or a rule followed, such as whom to refer to.
- missing_fact: they give a fact, such as a name or a place, that is in none of the results.
- misread_result: a result has the right fact, and the answer says something else.
- wrong_sum_or_query: a sum or a query does not do what the task asks.""",
    [FieldSpec(name="cause", type="choice", choices=tuple(_BY_MODEL))],
)


@dataclass(frozen=True)
class Complaint:
    right: str = ""
    """The right answer."""
    what_is_off: str = ""
    is_missing: bool = False
    """The person says that no file has the fact, whatever the rules found."""

    @property
    def words(self) -> str:
        return " ".join(filter(None, (self.right, self.what_is_off)))


@dataclass
class Correction:
    """It fills up as the work goes on."""

    cause: Cause
    kept_in: str = ""
    """The test set that has the correction, or why none has."""
    proposal: Proposal | None = None
    after: Sequence[AnyEvent] = ()
    is_mended: bool | None = None
    """None where only the person can tell."""
    others: int | None = None
    """How many of the agent's other cases were run with the change."""
    not_run: int = 0
    broken: list[tuple[Case, str]] = field(default_factory=list)
    """Those that passed before it and fail with it, each with its new answer."""


def checked_complaint(events: Sequence[AnyEvent], right: str, what_is_off: str) -> Complaint:
    complaint, end = Complaint(right.strip(), what_is_off.strip()), events[-1]
    if not isinstance(end, End):
        raise UserError("This run has not ended. Wait for it, or resume it.")
    if end.answer is not None and not any(map(str.isalnum, complaint.words)):
        raise UserError("Give the right answer, or say what is off.")
    if len(complaint.words) > _LONGEST:
        raise UserError(f"That has {len(complaint.words):,} characters, and the most is {_LONGEST:,}. Shorten it.")
    if not complaint.what_is_off and _is_right(events, complaint.right) and not end.output:
        raise UserError("The answer says that already. If something else is wrong with it, say what is off.")
    return complaint


def find_cause(job: Job[Any], events: Sequence[AnyEvent], complaint: Complaint, inventory: Inventory) -> Cause:
    start, end = cast(Start, events[0]), cast(End, events[-1])
    pinned = files.pinned_in(use for member in start.everyone() for use in member.resolved or ())
    pinned += [one.file for one in start.attachments if one.tool]
    texts = cache(lambda: list(files.texts_of(pinned, inventory)))
    if complaint.is_missing:
        return Cause("no_file", "You said so.", causes.last_step(events))
    is_stated = bool(complaint.right) and states(end.answer or "", complaint.right, start.asked)
    right = "" if is_stated else complaint.right
    if cause := causes.trace(events, right, texts):
        return cause
    # "It should be 27" gives the right figure, but "use at most 50 words" does not. So only a find counts.
    hinted = figures.missing_from(complaint.what_is_off, figures.values_in(f"{start.asked} {end.answer}"))
    cause = causes.trace(events, complaint.what_is_off.replace("\n", " "), texts) if hinted and not right else None
    if cause and cause.kind in ("misread", "missed", "instructions"):
        return cause
    if not (complaint.right or hinted) and _A_RULE.search(complaint.what_is_off):
        return Cause(*_BY_MODEL["how_to_behave"], causes.last_step(events))
    told = paragraphs(
        f"Its instructions: {one_line(start.agent.instructions, 1000)}", rewriting.account(events, complaint.words)
    )
    said = job.ask(_TRACER, told)["cause"] or "how_to_behave"
    kind, text = _BY_MODEL["missing_fact" if right and said == "misread_result" else said]  # The rules have looked.
    return Cause(kind, text, causes.last_step(events), by_model=True)


def correct(
    job: Job[Correction],
    agent: Agent,
    events: Sequence[AnyEvent],
    complaint: Complaint,
    inventory: Inventory,
    tests: CaseSets,
) -> None:
    (spec, saved), start = agent, cast(Start, events[0])
    job.stage = "Looking for the cause"
    job.result = found = Correction(find_cause(job, events, complaint, inventory))
    others = tests.of_agent(spec.name, saved.id if saved else None)
    found.kept_in = _keep(spec.name, start, complaint, inventory, tests, job.model)
    job.stage = "Working out a change"
    found.proposal = Fixer(spec, events, found.cause, complaint.right, inventory).by_rule() or _by_model(
        job, agent, events, complaint
    )
    job.stage, fixed = "Running the task again", (found.proposal.agent, saved)
    found.after = job.run(fixed, start.given, start.parent if start.earlier and not start.fork else None)
    has_answer = cast(End, found.after[-1]).answer is not None
    found.is_mended = _is_right(found.after, complaint.right) if complaint.right else None if has_answer else False
    if found.is_mended is not False:
        _run_others(job, found, agent, fixed, others, start)


def _by_model(job: Job[Any], agent: Agent, events: Sequence[AnyEvent], complaint: Complaint) -> Proposal:
    spec, end = agent[0], cast(End, events[-1])
    if end.answer is None and end.reason not in ("stuck", "rejected"):
        raise UserError(f"This is for you to change. {end.advice}")
    if complaint.what_is_off and not complaint.right:
        new = rewriting.revise(
            job, spec.instructions, f"Add a general rule, so that this is not said again: {complaint.what_is_off}"
        )
        answers = own_figures(complaint.what_is_off) if job.result and job.result.cause.kind != "instructions" else []
        if bounds.pastes(spec.instructions, new, answers):
            raise UserError(
                "The model's only proposal was to paste the answer in, which would help with no other task."
            )
    else:
        new = rewriting.reflect(job, spec.instructions, [rewriting.account(events, complaint.words)], [complaint.right])
    return Proposal("Rewords the instructions.", bounds.changed(spec, {"instructions": new}))


def _is_right(events: Sequence[AnyEvent], right: str) -> bool | None:
    start, end = cast(Start, events[0]), cast(End, events[-1])
    if end.answer is None:
        return False
    given = paragraphs(end.answer, narration.result_fields(end))
    passed = grading.contains(given, _expected(right, start), start.asked).passed
    return None if not passed and states(given, right, start.asked) else passed


def _expected(right: str, start: Start) -> str:
    """Of "You get 27 days", any right answer must hold only the 27."""
    found = own_figures(right, start.asked)
    return found[0] if len(found) == 1 and len(right.split()) > 2 and grading.holds(right, found[0]) else right


def _keep(name: str, start: Start, complaint: Complaint, inventory: Inventory, tests: CaseSets, model: str) -> str:
    if start.earlier or not complaint.words:
        return "It is not kept as a test case, since it " + (
            "follows earlier questions." if start.earlier else "has no right answer."
        )
    names = [one.file.name for one in start.attachments]
    try:
        if [inventory.collections.pinned_one(one).sha256 for one in names] != [
            one.file.sha256 for one in start.attachments
        ]:
            raise UserError
    except UserError:
        return "It is not kept as a test case, since its attachments are not in the Library."
    expected = _expected(complaint.right, start)
    is_plain = bool(expected) and len(expected.split()) <= 5
    set_id = tests.named(title := set_name(name, "corrections" if is_plain else "corrections, judged"))
    if not (is_plain or tests.get(set_id).cases):
        tests.set_grading(set_id, Grading(method="judge", judge=model))
    new = case(start.task, expected if is_plain else complaint.words, inputs=start.inputs, attachments=names)
    for old in (old for old in tests.get(set_id).cases if old.asked == new.asked):
        tests.replace(set_id, old, None)
    tests.add(set_id, [new])
    return f"Your correction is now a case in the test set “{title}”."


def _run_others(
    job: Job[Correction], found: Correction, before: Agent, after: Agent, sets: Sequence[CaseSet], start: Start
) -> None:
    """Only those that fail are run again without the change, to see whether it is to blame."""
    ran = 0
    for whole in sets:
        others = [one for one in whole.cases if (one.task, bool(one.inputs or one.attachments)) != (start.task, False)]
        chosen = whole.model_copy(update={"cases": others[: MOST_OTHER_CASES - ran]})
        found.not_run += len(others) - len(chosen.cases)
        if not chosen.cases:
            continue
        job.stage = f"Running {count(len(chosen.cases), 'other case')} with the change"
        cells = job.finish_test(job.start_test(_TRIAL, chosen, after)).cells
        failed = {chosen.cases[number]: cell.answer or cell.why for number, cell in cells.items() if not cell.passed}
        if failed:
            again = job.finish_test(job.start_test(_TRIAL, chosen.model_copy(update={"cases": list(failed)}), before))
            found.broken += [(one, failed[one]) for number, one in enumerate(failed) if again.cells[number].passed]
        ran += len(chosen.cases)
    found.others = ran
