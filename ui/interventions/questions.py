"""What a run is waiting to hear from the person: an answer, a reply, a result, or a verdict on a plan or a call."""

from collections.abc import Callable

import streamlit as st

from engine.events import Question, Response
from engine.log import narration
from engine.log.paths import is_guided_call
from engine.records import RunSummary
from ui.interventions import be_the_model, plan_form
from ui.server import workspace
from ui.widgets import argument_form, messages

_PLACE, _ON_SHOW = "question", "question_on_show"


def oldest(run: RunSummary | None) -> Question | None:
    """They are put one at a time."""
    waiting = workspace().runs.questions(run.id) if run and run.status == "waiting" else []
    shown = st.session_state.get(_ON_SHOW)
    if run and shown and shown.run == run.id and shown not in waiting:
        del st.session_state[_ON_SHOW]
        if run.status != "stopped":
            messages.toast("That was answered somewhere else, perhaps in another tab.")
    question = min(waiting, key=lambda question: question.for_owner, default=None)
    if question and not question.for_owner and _is_put(question):
        st.session_state[_ON_SHOW] = question
    return question


def show(question: Question, does: str = "") -> None:
    """`does` says what the call does, where more is known than the question holds."""
    key = _key(question)
    if question.for_owner and not workspace().is_owner:
        st.info("This is waiting for the owner's approval. It goes on by itself once they answer.")
        return
    if does and question.call:
        question = question.model_copy(update={"call": question.call.model_copy(update={"does": does})})
    if not _is_put(question):
        return
    with st.container(border=True, key="question", gap="xsmall"):
        text, _, addresses = question.text.partition("\n") if question.call else (question.text, "", "")
        messages.title(f"Step {question.step.request.step} is yours." if question.step else text, "question")
        if is_guided_call(question):
            messages.quiet(f"{narration.GUIDED_CALL}.", "chooser")
        if addresses:
            st.code(addresses, language=None, wrap_lines=True)
        problems = messages.field_problems(_PLACE)
        if question.step:
            _take_step(question, key, problems)
        elif question.call:
            {"approval": _approve, "breakpoint": _look_at_call, "played": _play}[question.call.why](
                question, key, problems
            )
        else:
            (_review if question.plan else _ask)(question, key)


def show_problem() -> None:
    """Apart from the question, which may be gone: another tab may have answered it."""
    messages.show_problem(_PLACE)


def take_over(question: Question, taken: bool = True) -> None:
    st.session_state[f"{_key(question)}_taken"] = taken


def go_on(question: Question, keep_stepping: bool) -> None:
    """Ends a pause, with whatever the person changed in it."""

    def said() -> Response:
        response, key = Response(keep_stepping=keep_stepping), _key(question)
        if call := question.call:
            response.args = argument_form.typed(call.parameters, f"{key}_arg", call.args)
            response.result = st.session_state.get(key, "").strip() or None
        return response

    _respond(question, said)


def _is_put(question: Question) -> bool:
    """A pause before a step asks nothing, unless the person takes the step."""
    return not (question.is_pause and question.step) or bool(st.session_state.get(f"{_key(question)}_taken"))


def _key(question: Question) -> str:
    return f"question_{question.run}_{question.seq}"


def _respond(question: Question, said: Callable[[], Response]) -> None:
    with messages.problems_at(_PLACE):
        workspace().inbox.respond(question.run, said().model_copy(update={"path": question.path}))
        st.session_state.pop(_ON_SHOW, None)


def _ask(question: Question, key: str) -> None:
    with st.form(f"{key}_form", border=False), st.container(horizontal=True, gap="xsmall"):
        st.text_input("Your answer", key=key, placeholder="Your answer", label_visibility="collapsed")
        st.form_submit_button(
            "Send", type="primary", on_click=_respond, args=[question, lambda: Response(text=st.session_state[key])]
        )
        st.form_submit_button("Skip", on_click=_respond, args=[question, lambda: Response(declined=True)])


def _take_step(question: Question, key: str, problems: dict[str, str]) -> None:
    assert question.step
    written = be_the_model.show(question.run, question.step, key, problems)
    with st.container(horizontal=True, horizontal_alignment="right", vertical_alignment="center"):
        if question.is_pause:
            st.button(
                "Leave it to the model", key=f"{key}_leave", type="tertiary", on_click=take_over, args=[question, False]
            )
        st.button(
            "Send and hand back" if question.is_pause else "Send",
            key=f"{key}_send",
            type="primary",
            on_click=_respond,
            args=[question, lambda: Response(written=written(), keep_stepping=True)],
        )


def _approve(question: Question, key: str, problems: dict[str, str]) -> None:
    call = question.call
    assert call

    def allowed() -> Response:
        return Response(args=argument_form.typed(call.parameters, f"{key}_arg", call.args))

    def denied() -> Response:
        return Response(declined=True, text=st.session_state[key])

    messages.quiet(call.does, "call")
    with st.form(f"{key}_form", border=False, enter_to_submit=False):
        with st.container(horizontal=True, gap="xsmall", key="call_arguments"):
            argument_form.show(call.parameters, f"{key}_arg", call.args, problems)
        with st.container(horizontal=True, gap="xsmall"):
            yes, no = ("Make it again", "Do not repeat it") if call.may_have_run else ("Allow", "Deny")
            st.form_submit_button(yes, type="primary", on_click=_respond, args=[question, allowed])
            st.form_submit_button(no, on_click=_respond, args=[question, denied])
            st.text_input("Reason", key=key, placeholder="If not, tell the agent why", label_visibility="collapsed")


def _look_at_call(question: Question, key: str, problems: dict[str, str]) -> None:
    assert question.call
    with st.container(horizontal=True, gap="xsmall", key="call_arguments"):
        argument_form.show(question.call.parameters, f"{key}_arg", question.call.args, problems)
        st.text_input("Or be the tool", key=key, placeholder="Type its result, and it is not called")
    st.caption("Change either if you like, then press Next step or Continue.")


def _play(question: Question, key: str, problems: dict[str, str]) -> None:
    assert question.call
    asked = ", ".join(f"{name}: {value}" for name, value in question.call.args.items())
    who = "Loopglass" if is_guided_call(question) else "The agent"
    messages.quiet(f"{who} gave you {asked or 'no arguments'}", "call")
    with st.form(f"{key}_form", border=False), st.container(horizontal=True, gap="xsmall"):
        st.text_input("Your result", key=key, placeholder="Your result", label_visibility="collapsed")
        for label, failed in (("Send", False), ("Send as an error", True)):
            st.form_submit_button(
                label,
                type="secondary" if failed else "primary",
                on_click=_respond,
                args=[question, lambda failed=failed: Response(result=st.session_state[key], declined=failed)],
            )


def _review(question: Question, key: str) -> None:
    plan_form.show(question.plan or [], key)
    with st.container(horizontal=True, vertical_alignment="center"):
        st.button(
            "Approve",
            key=f"{key}_approve",
            type="primary",
            on_click=_respond,
            args=[question, lambda: Response(plan=plan_form.typed(key))],
        )
        st.button("Reject", key=f"{key}_reject", on_click=_respond, args=[question, lambda: Response(declined=True)])
