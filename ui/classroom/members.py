"""Inviting members, and looking after those who have joined."""

from html import escape

import streamlit as st

from engine.records import Member
from engine.support.text import count, money
from ui import urls
from ui.server import workspace
from ui.widgets import clickable, messages, ticking


def invite() -> None:
    teaching, state = workspace().teaching, st.session_state
    room, link = teaching.classroom, urls.invitation()
    picture, words = st.columns([2, 3], gap="medium")
    with picture:
        qr_code(link)
    with words:
        st.html(
            f'<p>Members scan this, or go to</p><p class="class-address">{escape(urls.site())}</p>'
            f'<p>and type the code</p><p class="class-code">{room.code}</p>'
        )
        if urls.is_loopback(urls.site()):
            st.warning(
                "Only this computer can open that address. Start Loopglass on the class's network without `--host`, "
                "or give your proxy's address with `--url`."
            )
        st.code(link, language=None, wrap_lines=True)
        ticking.every(3, _head_count)()
        state["class_is_open"] = room.is_open
        st.toggle(
            "New members can join", key="class_is_open", on_change=lambda: teaching.set_open(state["class_is_open"])
        )
        help = "The old code, and links that carry it, stop letting new people in. Members stay."
        st.button("Change the code", help=help, on_click=teaching.change_code)


def qr_code(link: str, width: int = 320) -> None:
    import segno

    picture = segno.make(link).svg_data_uri(light="white", omitsize=True)
    st.html(f'<img class="qr" style="width:{width}px" src="{picture}" alt="The link as a QR code">')


def show() -> None:
    members, spent, rules = workspace().teaching.members(), workspace().spending.of_class_budget(), workspace().rules()
    action, id = st.session_state.pop("member_pressed", ("", ""))
    for member in (member for member in members if member.id == id):
        (_confirm_removal if action == "remove" else _reissue)(member)
    if not members:
        st.text("Nobody has joined yet. The Invite tab has the code.")
        return
    period = "today" if rules.renews == "daily" else "this month"
    budget = "" if rules.class_budget is None else f" of its {money(rules.class_budget)}"
    st.text(f"The class has spent {money(sum(spent.values()))}{budget} {period}.")
    st.caption("Budgets are set in the Rules tab.")
    step = workspace().teaching.dearest_step()
    rows = (_row(member, spent.get(member.id, 0), rules.member_budget, step, period) for member in members)
    clickable.show(clickable.listing(rows), "members", lambda *pressed: st.session_state.update(member_pressed=pressed))


def _head_count() -> None:
    joined = sum(not member.is_removed for member in workspace().teaching.members())
    st.markdown(f"**{count(joined, 'member')} so far.**")


def _row(member: Member, spent: float, budget: float | None, step: float, period: str) -> list[str]:
    facts = [f"Joined {messages.when(member.joined_at)}"] if member.joined_at else []
    facts.append(f"{money(spent)}{'' if budget is None else f' of {money(budget)}'} {period}")
    about = clickable.block(member.name, below=" · ".join(facts))
    if member.is_removed:
        return [about, clickable.tag("Removed", "ready"), clickable.button("Bring back", f"link {member.id}")]
    return [
        about,
        *_budget_warning(spent, budget, step),
        clickable.button("New link", f"link {member.id}", "outlined"),
        clickable.button("Remove", f"remove {member.id}"),
    ]


def _budget_warning(spent: float, budget: float | None, step: float) -> list[str]:
    """A step's highest cost is set aside first, so a member can be stopped with money still left."""
    if budget is None or not step:
        return []
    if budget - spent < step:
        return [clickable.tag("Out of budget", "failed")]
    return [clickable.tag("Little budget left", "action")] if budget - spent < max(3 * step, budget / 10) else []


@st.dialog("A new personal link", on_dismiss="rerun")
def _reissue(member: Member) -> None:
    holder = st.empty()
    with holder.container():
        st.text(
            f"With a new link, {member.name} is back in the class, with their work and progress."
            if member.is_removed
            else f"This signs {member.name} out everywhere, and their old link stops working. Their work is kept."
        )
        is_wanted = st.button("Make the link", type="primary")
    if is_wanted:
        link = urls.personal(workspace().teaching.new_link_for(member.id))
        with holder.container():
            st.text(f"Give this to {member.name} alone. It is not shown again.")
            st.code(link, language=None, wrap_lines=True)
            qr_code(link, 220)


@st.dialog("Remove this member?")
def _confirm_removal(member: Member) -> None:
    st.text(
        f"{member.name} is signed out, and their runs stop. Their work and progress are kept, but leave the Progress "
        "tab until you bring them back. To keep them from joining under another name, change the code too."
    )
    if st.button("Yes, remove", type="primary"):
        workspace().teaching.remove(member.id)
        st.rerun()
