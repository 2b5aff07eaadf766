"""How a go at a test set is getting on, and what it found."""

from collections import defaultdict
from collections.abc import Sequence
from string import ascii_uppercase

import streamlit as st

from engine.log import narration
from engine.support.text import count, duration, money, one_line
from engine.test_sets.batch import Batch, Cell
from engine.test_sets.cases import METHODS
from engine.test_sets.scores import Score, changes, scores, version_before, why_not_comparable
from ui import frame
from ui.assistants import wrong
from ui.run_view import peek
from ui.run_view.markdown import unmarked
from ui.server import workspace
from ui.studio import selection
from ui.test_sets.setup import BUDGET
from ui.tools import preview
from ui.widgets import charts, clickable, messages, paging, ticking

_BATCHES_LOOKED_BACK = 10
_OPEN = "open_cell"
_LOOKS = {True: ("✓ Pass", "answer"), False: ("✕ Fail", "failed"), None: ("? Not graded", "ready")}
_UNFINISHED = "Not finished", "ready"


def show(set_id: str) -> None:
    tests = workspace().tests
    if not (started := tests.batches(set_id)):
        st.write("This test set has not been run yet.")
        return
    labels = {id: f"{len(started) - n}. {messages.when(at)}" for n, (id, at) in enumerate(started.items())}
    batch_id = st.selectbox(
        "Result", labels, format_func=labels.__getitem__, width=320, key=f"batch_{next(iter(labels))}"
    )
    is_going = tests.is_going(batch_id)
    earlier = list(started)[list(started).index(batch_id) + 1 :][:_BATCHES_LOOKED_BACK]
    ticking.every(1 if is_going else None, _batch)(batch_id, is_going, earlier)
    if (number := st.session_state.get(_OPEN)) is not None:
        _run(tests.batch(batch_id), number)


@st.dialog("One run", width="large", on_dismiss=lambda: st.session_state.pop(_OPEN, None))
def _run(batch: Batch, number: int) -> None:
    """Here and not in the Studio, so that the person keeps their place among the results."""
    cell, case = batch.cells[number], batch.plan.cases[batch.plan.place(number)[0]]
    with st.container(horizontal=True, vertical_alignment="center"):
        st.text(f"{_look(cell)[0]}. Expected: {one_line(case.wanted, 200)}\n{cell.why}".strip(), width="stretch")
        is_wrong = not cell.passed and st.button("Find the cause")
        is_leaving = st.button("Open in Studio")
    with messages.problems_at("cell"):
        run = workspace().runs.summary(str(cell.run_id))
        if is_wrong:
            del st.session_state[_OPEN]
            wrong.go_to(run.id, case.wanted if batch.plan.grading.method != "tools" else "")
        if is_leaving:
            del st.session_state[_OPEN]
            selection.show_run(run.id)
            st.switch_page(frame.page("Studio"))
        peek.view(run.id)
    messages.show_problem("cell")


def _batch(batch_id: str, was_going: bool, earlier: Sequence[str]) -> None:
    tests = workspace().tests
    if "cell_pressed" in st.session_state:
        st.session_state[_OPEN] = st.session_state.pop("cell_pressed")
        st.rerun()
    if was_going and not tests.is_going(batch_id):
        st.rerun()
    batch = tests.batch(batch_id)
    found = dict(zip(_letters(batch), scores(batch), strict=True))
    _progress(batch, was_going)
    _summary(batch, found)
    with st.container():
        if not was_going:
            _since_last_version(batch, found, earlier)
    _grid(batch)


def _look(cell: Cell) -> tuple[str, str]:
    return _LOOKS[cell.passed] if cell.is_over else _UNFINISHED


def _letters(batch: Batch) -> list[str]:
    return [ascii_uppercase[n] if n < len(ascii_uppercase) else str(n + 1) for n in range(len(batch.plan.variants))]


def _progress(batch: Batch, is_going: bool) -> None:
    tests, spent = workspace().tests, workspace().spending.in_batch(batch.id)
    text = f"{batch.graded:,} of {count(batch.plan.size, 'run')} graded, for {money(spent)}"
    text += f". {batch.not_graded:,} could not be graded" * bool(batch.not_graded)

    def resume() -> None:
        with messages.problems_at("tests"):
            tests.resume(batch.id, BUDGET.typed(f"budget_{batch.id}"))

    with st.container(horizontal=True, vertical_alignment="bottom"):
        if is_going:
            st.progress((batch.graded + batch.not_graded) / batch.plan.size, messages.as_typed(text))
            st.button("Stop", type="primary", on_click=tests.stop, args=[batch.id])
        elif batch.left_to_do:
            st.text(f"{text}. {batch.halted or 'Loopglass was closed before the rest.'}", width="stretch")
            BUDGET.field(f"budget_{batch.id}", batch.budget, width=150)
            if st.button("Resume", type="primary", on_click=resume):
                st.rerun()
        else:
            st.text(f"{text}.")


def _summary(batch: Batch, found: dict[str, Score]) -> None:
    rows = [
        [f"{letter} · {score.variant.name}", *(_figures(score) if score.cells else [""] * 5)]
        for letter, score in found.items()
    ]
    preview.table(["Agent", "Passed", "95% interval", "Cost a run", "Tokens", "Time"], rows)
    if names := list(dict.fromkeys(name for score in found.values() for name in score.by_field)):
        shares = {letter: score.by_field for letter, score in found.items()}
        rows = [
            [letter, *(f"{its[name]:.0%}" if name in its else "" for name in names)] for letter, its in shares.items()
        ]
        preview.table(["Right, by field", *names], rows)
    judge = batch.plan.judge and next(iter(batch.plan.judge.models.values())).label
    how = (
        f"Judged by a model, {judge}, which can be wrong."
        if judge
        else f"A run passes if {METHODS[batch.plan.grading.method].lower()}."
    )
    st.caption(messages.as_typed(f"{how} The interval is where the rate would likely fall on more cases like these."))
    if batch.not_graded:
        advice = "" if judge else " Read those answers yourself, or grade with a model judge."
        st.caption(f"A run that is not graded counts as not passed, so the true rate may be higher.{advice}")
    costs = [score.mean("cost_usd") for score in found.values()]
    figure = "cost_usd" if any(costs) and None not in costs else "tokens"
    points = [
        (letter, score.mean(figure) or 0, score.rate, score.interval) for letter, score in found.items() if score.cells
    ]
    with st.container(width=560):
        if len(points) > 1:
            most = max(point[1] for point in points)
            across, top = ("Cost a run", money(most)) if figure == "cost_usd" else ("Tokens a run", f"{most:,.0f}")
            charts.side_by_side(charts.scatter("Accuracy against cost. Up and left is better.", across, top, points))


def _figures(score: Score) -> list[str]:
    spent = money(score.mean("cost_usd")), f"{score.mean('tokens'):,.0f}", duration(score.mean("seconds") or 0)
    doubt = f" ({score.not_graded:,} not graded)" * bool(score.not_graded)
    return [f"{score.rate:.0%}{doubt}", "{:.0%} to {:.0%}".format(*score.interval), *spent]


def _since_last_version(batch: Batch, found: dict[str, Score], earlier: Sequence[str]) -> None:
    if not any((score.variant.version or 0) > 1 for score in found.values()):
        return
    others = [*found.values(), *(score for id in earlier for score in scores(workspace().tests.batch(id)))]
    for letter, score in found.items():
        if before := version_before(score, others):
            _against(batch, letter, before, score)


def _against(batch: Batch, letter: str, before: Score, after: Score) -> None:
    version = f"version {before.variant.version}"
    if why := why_not_comparable(before, after):
        st.caption(f"{letter} is not compared with {version}, because {why}. To compare them, test both together.")
        return
    numbers = {case: number for number, case in enumerate(batch.plan.cases, 1)}
    moved = sorted(changes(before, after), key=lambda change: (change[1], numbers[change[0]]))
    better, both = sum(is_better for _, is_better in moved), before.by_case.keys() & after.by_case.keys()
    title = f"{letter} against {version}: {better:,} better, {len(moved) - better:,} worse"
    if before.by_case.keys() != after.by_case.keys():
        title += f", of the {count(len(both), 'case')} that both ran"
    with st.expander(title, expanded=0 < len(moved) <= 5):
        st.caption(messages.as_typed(f"Compared with {before.variant.name}."))
        lines = (
            f"{'▲ Better' if up else '▼ Worse'}: {numbers[case]}. {one_line(case.asked, 110)}"
            for case, up in paging.page_of(moved, f"moved_{batch.id}_{letter}")
        )
        st.text("\n".join(lines) or "Every case that both ran came out the same.")


def _grid(batch: Batch) -> None:
    plan, cells = batch.plan, defaultdict[tuple[int, int], dict[int, Cell]](dict)
    for number, cell in batch.cells.items():
        cells[plan.place(number)][number] = cell
    failed = {case for (case, _), its in cells.items() if any(c.is_over and not c.passed for c in its.values())}
    only_failures = st.toggle("Only cases that did not pass", key="only_failures")
    numbers = paging.page_of(
        [n for n in range(len(plan.cases)) if n in failed or not only_failures], f"grid_{batch.id}"
    )
    rows = [
        [
            clickable.block(
                f"{n + 1}. {one_line(plan.cases[n].asked, 140)}",
                below=f"Expected: {one_line(plan.cases[n].wanted, 80)}",
            ),
            *(_cell(cells[n, variant]) for variant in range(len(plan.variants))),
        ]
        for n in numbers
    ]
    grid = clickable.table(["Case", *_letters(batch)], rows)
    clickable.show(grid, "result_grid", lambda _, number: st.session_state.update(cell_pressed=int(number)))


def _cell(repeats: dict[int, Cell]) -> clickable.Html:
    marks = []
    for number, cell in repeats.items():
        label, look = _look(cell)
        marks.append(
            clickable.button(label, f"open {number}", f"tag {look}") if cell.run_id else clickable.tag(label, look)
        )
    told = min(repeats.values(), key=lambda cell: (bool(cell.passed), not cell.why), default=Cell())
    answer = told.answer and f"“{one_line(unmarked(told.answer), 90)}”"
    below = answer, one_line(told.why, 200), narration.no_source(told.unsourced)
    return clickable.block(*marks, below=" ".join(filter(None, below)))
