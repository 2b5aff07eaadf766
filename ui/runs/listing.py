"""A page of runs."""

from collections.abc import Iterator

import streamlit as st

from engine.analysis import tuning
from engine.analysis.comparison import LETTERS
from engine.log.narration import STATUS_WORDS
from engine.records import RunFilter, RunSummary
from engine.strategies import STRATEGIES
from engine.support.text import count, duration, money, one_line
from ui import frame
from ui.assistants import wrong
from ui.compare import shown
from ui.server import workspace
from ui.studio import selection
from ui.widgets import clickable, messages

_PAGE_SIZE = 20
_LOOKS = {"answered": "answer", "waiting": "action", "running": "ready", "stopped": "ready", "interrupted": "ready"}
_ORIGINS = {"fork": "What if", "follow_up": "Follow-up", "api": "From a program", "judge": "Judging a test"}
_ORIGINS |= {"link": "Through a link", "schedule": "On a schedule", "webhook": "From a webhook", "mcp": "Through MCP"}
_ORIGINS |= {"assistant": "For an assistant"}


def show(wanted: RunFilter) -> None:
    state = st.session_state
    if state.get("runs_wanted") != wanted:
        state.update(runs_wanted=wanted, runs_skipped=0)
    skip, picked = state["runs_skipped"], state.setdefault("runs_picked", [])
    _act(*state.pop("runs_pressed", ("", "")))
    runs = workspace().history.newest(_PAGE_SIZE + 1, skip, wanted)
    if not runs and (skip or wanted != RunFilter(with_tests=False)):
        st.write("No run matches. Try fewer words or filters.")
    elif not runs:
        st.write("Every run is kept here, step by step. There is none yet.")
        st.page_link(frame.page("Studio"), label="Run an agent in the Studio", icon=":material/play_arrow:")
    else:
        usual = {kind: workspace().history.usual(*kind) for kind in set(map(_kind, runs)) if kind[0]}
        rows = (_row(run, usual.get(_kind(run)), run.id in picked) for run in runs[:_PAGE_SIZE])
        clickable.show(clickable.listing(rows), "runs_list", lambda *pressed: state.update(runs_pressed=pressed))
    with st.container(horizontal=True):
        if skip:
            st.button("Newer", on_click=state.update, kwargs={"runs_skipped": skip - _PAGE_SIZE})
        if len(runs) > _PAGE_SIZE:
            st.button("Older", on_click=state.update, kwargs={"runs_skipped": skip + _PAGE_SIZE})


def compare_button() -> None:
    picked = st.session_state.get("runs_picked", [])
    help = "Run one task in several ways. Or tick two to four runs first, to see those side by side."
    if st.button(f"Compare {len(picked)}" if picked else "Compare", disabled=len(picked) == 1, help=help):
        shown.set_runs(st.session_state.pop("runs_picked", []))
        st.switch_page(frame.page("Compare"))


def facts(run: RunSummary) -> str:
    agent = f"{run.agent_name} v{run.agent_version}" if run.agent_version else run.agent_name
    origin = run.origin and _ORIGINS.get(run.origin, run.origin.capitalize())
    strategy = STRATEGIES[run.strategy].title if run.strategy in STRATEGIES else ""
    model = run.model and workspace().models.label(run.model).removesuffix(" on this computer").rpartition("/")[2]
    return " · ".join(filter(None, (origin, agent, strategy, model, messages.when(run.started_at))))


def _kind(run: RunSummary) -> tuple[str, str, str]:
    return run.agent_id or "", run.strategy, run.model


def _row(run: RunSummary, usual: tuning.Usual | None, is_picked: bool) -> Iterator[str]:
    spent = [count(run.steps, "step"), count(run.tokens or 0, "token"), duration(run.seconds or 0)] if run.steps else []
    spent += [money(run.cost_usd)] if run.cost_usd else []
    yield clickable.button("✓" * is_picked, f"pick {run.id}", "pick", "Tick to compare", is_picked)
    said = [f"They said: “{one_line(run.comment, 2000)}”"] if run.comment else []
    yield clickable.block(one_line(run.task, 160), *map(clickable.block, said), below=" · ".join([facts(run), *spent]))
    if run.is_good is not None:
        yield clickable.tag(*(("Thumbs up", "answer") if run.is_good else ("Thumbs down", "failed")))
    if run.is_good is False:
        yield clickable.button("Find the cause", f"wrong {run.id}", "outlined")
    if usual and (oddness := usual.oddness(run.steps, run.cost_usd)):
        yield clickable.button("Unusual", f"why {run.id}", "tag action", f"Unusual. {oddness}")
    yield clickable.tag(STATUS_WORDS[run.status], _LOOKS.get(run.status, "failed"))
    yield clickable.button("★" if run.starred else "☆", f"star {run.id}", "star", "Star, to keep for good", run.starred)
    yield clickable.button("Open", f"open {run.id}", "outlined")
    yield clickable.button("Delete", f"delete {run.id}")


def _act(action: str, run_id: str) -> None:
    if not action:
        return
    run, picked = selection.summary_of(run_id), st.session_state["runs_picked"]
    if run is None:
        return messages.toast("That run has been deleted.")
    if action == "open":
        selection.show_run(run_id)
        st.switch_page(frame.page("Studio"))
    elif action == "wrong":
        wrong.go_to(run_id)
    elif action == "star":
        workspace().runs.star(run_id, not run.starred)
    elif action == "pick":
        picked[:] = [id for id in picked if id != run_id] if run_id in picked else [*picked, run_id][-len(LETTERS) :]
    else:
        (_why if action == "why" else _confirm)(run)


@st.dialog("An unusual run")
def _why(run: RunSummary) -> None:
    usual = workspace().history.usual(*_kind(run))
    messages.title(usual.oddness(run.steps, run.cost_usd) if usual else "", "unusual")
    for line in tuning.growth(workspace().runs.events(run.id)):
        st.text(line)
    if st.button("Open the run", type="primary"):
        _act("open", run.id)


@st.dialog("Delete this run?")
def _confirm(run: RunSummary) -> None:
    st.text(f"“{one_line(run.task, 100)}” and its steps are removed for good. What-if runs and follow-ups stay whole.")
    messages.quiet(facts(run), "deleting")
    if st.button("Yes, delete", type="primary"):
        with messages.problems_at("deletion"):
            workspace().runs.delete(run.id)
            st.session_state["runs_picked"] = [id for id in st.session_state["runs_picked"] if id != run.id]
            st.rerun()
    messages.show_problem("deletion")
