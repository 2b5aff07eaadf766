"""A member's Class page, and the part of it that the owner has too."""

import streamlit as st

from engine.records import SavedAgent
from engine.support.text import money, one_line
from ui import frame, urls
from ui.ask import chat
from ui.classroom.members import qr_code
from ui.classroom.notice import WHAT_THE_TEACHER_SEES
from ui.learn import place
from ui.run_view.progress import limits_in_words
from ui.server import workspace
from ui.studio import selection
from ui.widgets import messages


def show() -> None:
    space = workspace()
    st.subheader("From your teacher")
    agents, lessons = space.teachers_agents(), space.lessons.from_teacher()
    for agent in agents:
        _agent(agent)
    for id, lesson in lessons.items():
        with _card(id, lesson.title, "A lesson"):
            if st.button("Start", key=f"start_{id}"):
                place.go(id)
                st.switch_page(frame.page("Learn"))
    if not (agents or lessons):
        st.text("Agents and lessons that your teacher shares appear here.")
    with st.container(horizontal=True):
        st.page_link(frame.page("Learn"), label="Take the lessons", icon=":material/school:")
        st.page_link(frame.page("Studio"), label="Build your own agent", icon=":material/build:")
    _allowance()
    st.subheader("What your teacher can see")
    st.text(WHAT_THE_TEACHER_SEES)
    signing_in()


def signing_in() -> None:
    st.subheader("Coming back")
    st.text(
        "A sign-in lasts a week. Your personal link signs you in again, on any device. A new one replaces the last."
    )
    with st.container(horizontal=True, vertical_alignment="center"):
        is_wanted = st.button("Make a new personal link")
        st.html('<a href="/join">Sign out…</a>', width="content")
    if is_wanted:
        link = urls.personal(workspace().new_link())
        st.success("Save it now, and keep it to yourself. It is not shown again.")
        st.code(link, language=None, wrap_lines=True)
        qr_code(link, 180)


def _card(key: str, title: str, about: str) -> "st.delta_generator.DeltaGenerator":
    card = st.container(border=True, horizontal=True, vertical_alignment="center")
    with card, st.container(gap=None):
        messages.title(title, key)
        messages.quiet(about, key)
    return card


def _agent(agent: SavedAgent) -> None:
    with _card(agent.id, agent.spec.name, one_line(agent.spec.description, 160) or "An agent"):
        if st.button("Ask it", key=f"ask_{agent.id}"):
            chat.begin(agent.id)
            st.switch_page(frame.page("Ask"))
        if agent.locked is not None and st.button("Open in Studio", key=f"open_{agent.id}"):
            selection.show_agent(agent.spec, agent)
            st.switch_page(frame.page("Studio"))


def _allowance() -> None:
    rules, spent = workspace().rules(), workspace().spending.of_own_budget()
    period = "today" if rules.renews == "daily" else "this month"
    st.subheader("Your budget")
    if rules.member_budget is None:
        st.text(f"You have spent {money(spent)} {period}.")
    else:
        share = min(1, spent / rules.member_budget) if rules.member_budget else 1
        st.progress(
            float(share), messages.as_typed(f"You have spent {money(spent)} of {money(rules.member_budget)} {period}.")
        )
    messages.quiet(f"One run can use up to {', '.join(limits_in_words(rules.highest).values())}.", "highest")
