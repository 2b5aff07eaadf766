"""A published agent's link for colleagues."""

from html import escape

import streamlit as st

from engine.agents.references import tools_in
from engine.errors import UserError
from engine.inventory.inventory import file_choice
from engine.records import RunFilter, SavedAgent
from engine.support.text import count, money, one_line
from engine.support.validation import checked
from engine.triggers.trigger import Link, Trigger
from engine.triggers.triggers import DAILY_BUDGETS
from ui import frame
from ui.runs import filters
from ui.server import hosting, workspace
from ui.triggers.common import BUDGET, ONLY_HERE
from ui.urls import site
from ui.widgets import messages
from ui.widgets.numbers import Number

_PLACE = "link"
_RATE = Number("Questions a minute", 1, 120, is_whole=True)
_MOST_NAMED = 8


def show(agent: SavedAgent, published: SavedAgent | None) -> None:
    st.subheader("A link for colleagues")
    link = next(iter(workspace().triggers.of_agent(agent.id, "link")), None)
    if link and published:
        _made(link, published)
    else:
        st.write("A chat page for this agent alone. Visitors need no sign-in, and see none of the rest of Loopglass.")
        st.text("\n".join(f"• {line}" for line in _consequences(published or agent)))
        _form(agent, published, None)
    if not hosting.is_shared:
        st.caption(ONLY_HERE)
    messages.show_problem(_PLACE)


def revoke(agent_id: str) -> None:
    for link in workspace().triggers.of_agent(agent_id, "link"):
        workspace().triggers.delete(link.id)


def _made(link: Trigger, agent: SavedAgent) -> None:
    address = f"{site()}/chat/{link.secret}"
    st.code(address, language=None, wrap_lines=True)
    with st.container(horizontal=True, vertical_alignment="center"):
        st.link_button("Open the link", address)
        if st.button("See the thumbs down"):
            filters.preset(RunFilter(agent=agent.id, is_good=False))
            st.switch_page(frame.page("Runs"))
        if st.button("Revoke it", type="tertiary"):
            _confirm(agent.id)
        spent = workspace().spending.by_trigger_today(link.id)
        messages.quiet(f"Today it has spent {money(spent)} of {money(link.budget)}.", "link_spent")
    with st.expander("What visitors can read and spend"):
        st.text("\n".join(f"• {line}" for line in _consequences(agent)))
        _form(agent, agent, link)
    if isinstance(link.settings, Link) and link.settings.sites:
        st.caption("To put it in one of your sites:")
        tag = f'<iframe src="{address}" title="{escape(agent.spec.name)}" width="100%" height="600"></iframe>'
        st.code(tag, "html", wrap_lines=True)


def _consequences(agent: SavedAgent) -> list[str]:
    space, files, tools = workspace(), list[str](), list[str]()
    try:
        for use in map(space.inventory.resolved, tools_in(space.agents.whole(agent.spec, agent))):
            files += [file if isinstance(file, str) else file.name for file in file_choice(use).files]
            if (kind := space.tools.get(use.use)) and (kind.touches == "network" or kind.shelf == "own"):
                tools.append(use.name or kind.title)
    except UserError as error:
        return [str(error)]
    files = list(dict.fromkeys(files))
    named = one_line(", ".join(files[:_MOST_NAMED]), 400) + f" and {count(len(files) - _MOST_NAMED, 'other')}" * (
        len(files) > _MOST_NAMED
    )
    reads = (
        f"its instructions and in these files, with any that you add to them later: {named}"
        if files
        else "its instructions"
    )
    uses = f"They can have it use {', '.join(dict.fromkeys(tools))}. A call that needs approval waits for you."
    return [
        f"Whoever has the link can learn, by asking, anything in {reads}.",
        *[uses] * bool(tools),
        "Their questions are paid for by you, up to the daily budget.",
        "You can read their chats, attachments and thumbs under Runs. The page tells them so.",
    ]


def _form(agent: SavedAgent, published: SavedAgent | None, link: Trigger | None) -> None:
    settings = link.settings if link and isinstance(link.settings, Link) else Link()

    def save() -> None:
        with messages.problems_at(_PLACE):
            given = {
                "per_minute": _RATE.typed("link_rate"),
                "sites": st.session_state["link_sites"].replace(",", " ").split(),
            }
            new, budget = checked(Link, given, "The link cannot be set up"), BUDGET.typed("link_budget")
            if link:
                workspace().triggers.change(link.id, new, budget)
                return messages.toast("Saved.")
            if not published:
                workspace().agents.publish(agent)
            revoke(agent.id)
            workspace().triggers.create(published or agent, new, budget)

    with st.form("link_form", border=False):
        with st.container(horizontal=True):
            BUDGET.field("link_budget", link.budget if link else DAILY_BUDGETS["link"], width=150)
            _RATE.field("link_rate", settings.per_minute, width=150, help="From all visitors together.")
            help = "Only these can show the chat inside their own pages. Put spaces between them."
            st.text_input(
                "Sites that may embed it",
                " ".join(settings.sites),
                key="link_sites",
                placeholder="None",
                help=help,
                width=340,
            )
        st.form_submit_button(
            "Save the limits" if link else "Make the link" if published else "Publish, and make the link", on_click=save
        )


@st.dialog("Revoke this link?")
def _confirm(agent_id: str) -> None:
    st.text(
        "It stops working at once, and visitors lose their chats. You keep those under Runs, and can make a new link."
    )
    if st.button("Yes, revoke", type="primary"):
        revoke(agent_id)
        st.rerun()
