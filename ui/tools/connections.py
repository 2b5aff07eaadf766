"""What tools may reach: the search service, secrets, and private addresses. No secret goes back to the browser."""

from collections.abc import Callable

import streamlit as st

from engine.inventory.secret_users import users_of_secret
from engine.values.supplies import Services
from tool_library.web_search import BRAVE_SECRET, WEB_SEARCH
from ui.server import workspace
from ui.widgets import messages

_SEARCHES = {"claude": "Claude", "searxng": "SearXNG", "brave": "Brave"}
_ADDRESSES = {
    "wikipedia_url": "Wikipedia",
    "weather_url": "Open-Meteo forecasts",
    "places_url": "Open-Meteo places",
    "brave_url": "Brave Search",
}


def show() -> None:
    parts = {
        "Web search": _search,
        "Secrets": _secrets,
        "Private addresses": _hosts,
        "Wikipedia and weather": _services,
    }
    for title, draw in parts.items():
        with st.container(border=True, key=f"connections{draw.__name__}"):
            st.subheader(title)
            draw()
            messages.show_problem(draw.__name__)


def _save_button(label: str, place: Callable[[], None], save: Callable[[], None]) -> None:
    def guarded() -> None:
        with messages.problems_at(place.__name__):
            save()
            messages.toast("Saved.")

    st.form_submit_button(label, on_click=guarded)


def _row() -> "st.delta_generator.DeltaGenerator":
    return st.container(horizontal=True, vertical_alignment="bottom", gap="xsmall")


def _search() -> None:
    connections, state = workspace().inventory.connections, st.session_state
    services = connections.saved_services
    state["search_service"] = services.search
    st.radio(
        "Search through",
        _SEARCHES,
        format_func=_SEARCHES.__getitem__,
        horizontal=True,
        key="search_service",
        on_change=lambda: connections.change(search=state["search_service"]),
    )
    if services.search == "claude":
        ready = "It uses your Claude key" if connections.has_claude else "It needs a Claude key, from Settings"
        st.caption(f"{ready}, whichever model the agent has. Each search is a step, and costs a cent plus its tokens.")
        return

    def save_key() -> None:
        connections.set_secret(BRAVE_SECRET, state["brave_key"], services.brave_url)
        state["brave_key"] = ""

    with st.form(f"search_{services.search}", border=False), _row():
        if services.search == "searxng":
            st.text_input(
                "Your SearXNG server", services.searxng_url, placeholder="http://localhost:8888", key="searxng"
            )
            _save_button("Save", _search, lambda: connections.change(searxng_url=state["searxng"]))
        else:
            hint = (
                "A key is saved. Paste another to replace it." if BRAVE_SECRET in connections.secrets else "Paste a key"
            )
            st.text_input(
                "Brave Search API key", type="password", placeholder=hint, autocomplete="off", key="brave_key"
            )
            _save_button("Save", _search, save_key)


def _secrets() -> None:
    connections, state = workspace().inventory.connections, st.session_state
    st.caption("Keys for your own services. Each is sent only to its own address, and is never shown or exported.")
    lines = {name: f"{name} → {secret.origin}" for name, secret in connections.secrets.items()}
    if name := _pressed_remove(lines, "secret"):
        _confirm_removal(name)
    elif typed := state.pop("secret_to_replace", None):
        _confirm_replacement(*typed)

    def save() -> None:
        with messages.problems_at(_secrets.__name__):
            typed = " ".join(state["named_secret"].split()), state["named_value"], state["named_origin"]
            if typed[0] in connections.secrets:
                state["secret_to_replace"] = typed
            else:
                _keep(*typed)

    with st.form("secrets", border=False), _row():
        st.text_input(
            "Name", placeholder="Shop key", key="named_secret", help="Give a name again to replace its value."
        )
        st.text_input("Value", type="password", autocomplete="off", key="named_value")
        st.text_input("Only for", placeholder="https://api.example.com", key="named_origin")
        st.form_submit_button("Save the secret", on_click=save)


def _keep(name: str, value: str, address: str) -> None:
    workspace().inventory.connections.set_secret(name, value, address)
    st.session_state.update(named_secret="", named_value="", named_origin="")
    messages.toast("Saved.")


@st.dialog("Remove this secret?")
def _confirm_removal(name: str) -> None:
    def remove() -> None:
        workspace().inventory.connections.remove_secret(name)
        messages.toast(f"Removed “{name}”.")

    st.text(f"The value of “{name}” cannot be brought back.")
    _say_users(name, "These tools will fail without it")
    _yes_or_no("Yes, remove", remove)


@st.dialog("Replace this secret?")
def _confirm_replacement(name: str, value: str, address: str) -> None:
    st.text(f"You have a secret called “{name}” already. Its value cannot be brought back.")
    _say_users(name, "These tools will send the new one")
    _yes_or_no("Yes, replace", lambda: _keep(name, value, address))


def _say_users(name: str, about_tools: str) -> None:
    space = workspace()
    tools, agents = users_of_secret(name, space.inventory.custom, space.agents.saved(), _searches_with(name))
    st.text(f"{about_tools}: {', '.join(tools)}." if tools else "No saved tool or agent uses it.")
    if agents:
        st.text(f"It affects {'the agents' if agents[1:] else 'the agent'} {', '.join(agents)}.")


def _yes_or_no(label: str, act: Callable[[], None]) -> None:
    def guarded() -> None:
        with messages.problems_at(_secrets.__name__):
            act()

    with st.container(horizontal=True):
        if st.button(label, type="primary", on_click=guarded) | st.button("Keep it"):
            st.rerun()


def _searches_with(name: str) -> dict[str, str]:
    is_in_use = name == BRAVE_SECRET and workspace().inventory.connections.saved_services.search == "brave"
    return {WEB_SEARCH.id: WEB_SEARCH.title} if is_in_use else {}


def _hosts() -> None:
    connections, state = workspace().inventory.connections, st.session_state
    st.caption("Tools stay away from this computer and your own network, apart from these. Every agent can reach them.")
    _pressed_remove({host: host for host in connections.saved_services.allowed_hosts}, "host", connections.disallow)

    def save() -> None:
        connections.allow(state["allowed_host"])
        state["allowed_host"] = ""

    with st.form("hosts", border=False), _row():
        st.text_input(
            "Host", placeholder="localhost:8000", key="allowed_host", help="With no port, every port is allowed."
        )
        _save_button("Allow", _hosts, save)


def _pressed_remove(lines: dict[str, str], key: str, at_once: Callable[[str], None] | None = None) -> str | None:
    """Draws the lines, and gives the name of the one whose Remove was pressed."""
    pressed = None
    for name, line in lines.items():
        with st.container(horizontal=True, vertical_alignment="center"):
            st.text(line)
            if st.button("Remove", key=f"remove_{key}_{name}", type="tertiary", on_click=at_once, args=[name]):
                pressed = name
    return pressed


def _services() -> None:
    connections, state = workspace().inventory.connections, st.session_state
    services = connections.saved_services
    with st.form("services", border=False):
        st.text_input(
            "Your contact, for Wikipedia",
            services.contact,
            placeholder="An email or web address",
            help="It is sent with each request. Wikipedia allows 200 requests a minute with one, and 10 without.",
            key="service_contact",
        )
        with st.expander("Use other servers"):
            for name, title in _ADDRESSES.items():
                usual, present = Services.model_fields[name].default, getattr(services, name)
                st.text_input(title, "" if present == usual else present, placeholder=usual, key=f"service_{name}")
        names = ("contact", *_ADDRESSES)
        _save_button(
            "Save", _services, lambda: connections.change(**{name: state[f"service_{name}"].strip() for name in names})
        )
