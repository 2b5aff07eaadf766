"""The links by which the teacher hands out an agent or a lesson."""

import streamlit as st

from engine.classroom.permissions import PARTS
from engine.records import SavedAgent
from ui import frame, urls
from ui.server import workspace
from ui.widgets import messages


def show() -> None:
    st.subheader("Agents")
    published = workspace().agents.published()
    for one in published:
        with st.container(border=True, gap="xsmall"):
            messages.title(one.spec.name, f"published_{one.id}")
            _offer_newest(one)
            agent(one)
    if not published:
        st.text("Members can use the agents that you publish. Save one, then publish it on its Use tab.")
        st.page_link(frame.page("Agents"), label="Go to the agents", icon=":material/arrow_forward:")
    st.subheader("Lessons")
    _lessons()
    st.subheader("Your run, live")
    st.text("Turn on “Let the class follow the run on show” in the Studio. Members then press Follow on this page.")


def agent(published: SavedAgent) -> None:
    agents, state, key = workspace().agents, st.session_state, f"handout_{published.id}"
    st.caption(
        "Members can ask it questions and read its instructions and files. Nothing that they do changes your copy."
    )
    if obstacle := workspace().teaching.obstacle_to(published):
        st.warning(messages.as_typed(obstacle))
    state[key], state[f"form_{key}_locks"] = published.locked is not None, list(published.locked or ())
    st.toggle(
        "Let members open it in the Studio",
        key=key,
        on_change=lambda: agents.hand_out(published.id, ["model", "limits"] if state[key] else None),
    )
    if published.locked is not None:
        st.pills(
            "Locked for them",
            PARTS,
            selection_mode="multi",
            format_func=PARTS.__getitem__,
            wrap=True,
            key=f"form_{key}_locks",
            on_change=lambda: agents.hand_out(published.id, state[f"form_{key}_locks"]),
        )
    where, page = ("on the Ask page", "/ask?agent=") if published.locked is None else ("in the Studio", "/?handout=")
    _link(f"This link opens it {where}:", f"{page}{published.id}")


def _offer_newest(published: SavedAgent) -> None:
    agents, place = workspace().agents, f"newest_{published.id}"
    if (newest := agents.get(published.id)) is None or newest.version == published.version:
        return

    def publish() -> None:
        with messages.problems_at(place):
            agents.publish(newest)

    with st.container(horizontal=True, vertical_alignment="center"):
        st.text(f"Members have version {published.version}, without your latest changes.")
        st.button(f"Publish version {newest.version}", key=place, on_click=publish)
    messages.show_problem(place)


def _lessons() -> None:
    lessons, state = workspace().lessons, st.session_state
    published = lessons.published()
    st.caption("Members always have the course. Your own lessons are theirs once you publish them.")
    for id, lesson in lessons.own().items():
        state[f"publish_{id}"] = id in published
        st.toggle(
            messages.as_typed(f"Publish “{lesson.title}”"),
            key=f"publish_{id}",
            on_change=lambda id=id: lessons.set_published(id, state[f"publish_{id}"]),
        )
    titles = {id: lesson.title for id, lesson in (published | lessons.course()).items()}
    chosen = st.selectbox("Link to a lesson", titles, format_func=titles.__getitem__, width=420)
    _link("This link opens it:", f"/learn?lesson={chosen}")


def _link(about: str, page: str) -> None:
    st.caption(about)
    st.code(urls.invitation(page), language=None, wrap_lines=True)
