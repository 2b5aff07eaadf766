"""Build an agent, give it a task, and watch."""

import streamlit as st

from engine.agents.examples import FIRST_RECORDING
from engine.inventory.drafts import Draft
from engine.records import Controls
from engine.spec import PinnedFile
from engine.values.event_parts import Json
from engine.values.task import Task
from ui import frame
from ui.assistants import drafting, wrong
from ui.interventions import questions, what_if
from ui.run_view import peek
from ui.server import workspace
from ui.sharing import dialogs as sharing
from ui.studio import editor, notices, running, selection, tabs
from ui.tools import editors, opened


def show() -> None:
    selection.arrive()
    editor.hear(_on_request)
    if title := st.session_state.pop("leaving_for", None):
        st.switch_page(frame.page(title))
    running.start_if_quick()
    drafting.apply_if_ready()
    run = selection.run()
    question = questions.oldest(run)
    with st.container(key="studio", gap=None):
        editor.show(run, question, notices.hides_run(run, question))
        if page := tabs.PAGES.get(selection.current().tab):
            with st.container(key="studio_page"), st.container(key="page"):
                page()
        else:
            with st.container(key="notices", gap="xsmall"):
                notices.show(run, question)
    what_if.show()
    sharing.show()
    peek.show()
    selection.update_address()


def _on_request(request: Json) -> None:
    """These are the `Request`s of ui/static/editor/types.d.ts."""
    match request:
        case {"start": dict(wanted)}:
            running.ask_for(_wanted(wanted))
        case {"fix": str(finding), "with": dict(wanted)}:
            running.fix_and_run_again(finding, _wanted(wanted))
        case {"warmUp": dict(draft)}:
            running.warm_up(Draft.model_validate(draft))
        case {"describe": str(sentence), "draft": dict(draft)}:
            drafting.ask("describe", sentence, Draft.model_validate(draft))
        case {"revise": str(words), "draft": dict(draft)}:
            drafting.ask("revise", words, Draft.model_validate(draft))
        case {"wrong": str(run_id)}:
            with selection.keeping_problems():
                wrong.ask(run_id)
        case {"steer": str(command), "run": str(run_id), "question": int(seq)}:
            running.steer(run_id, command, seq)
        case {"breakpoints": dict(chosen), "run": str(run_id)}:
            running.set_breakpoints(run_id, chosen)
        case {"share": str(run_id)}:
            sharing.ask(run_id)
        case {"whatIf": int(seq), "run": str(run_id)}:
            what_if.ask(run_id, seq)
        case {"make": str(kind)}:
            st.session_state.pop("imported_tools", None)
            opened.open_tool(kind, editors.blank(kind))
        case {"use": str(part)}:
            st.session_state["agent_tab"] = part
        case {"address": dict(address)}:
            selection.follow_address(address)
        case {"go": "recording"}:
            selection.follow_address({"run": FIRST_RECORDING})
        case {"go": "Learn" | "Library" | "Settings" as title}:
            st.session_state["leaving_for"] = title


def _wanted(sent: Json) -> running.Wanted:
    draft, controls = Draft.model_validate(sent["draft"]), Controls.model_validate(sent["controls"])
    samples, files = workspace().inventory.collections, sent.get("attachments", ())
    pinned = (PinnedFile(name=one["name"], sha256=one["sha256"]) for one in files if one.get("sha256"))
    examples = (
        samples.pinned_one(one["name"]) for one in files if not one.get("sha256") and samples.is_sample(one["name"])
    )
    task = Task(text=str(sent["task"]), inputs=sent.get("inputs", {}), files=(*examples, *pinned))
    return running.Wanted(draft, task, controls, sent.get("after"))
