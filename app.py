"""Wires Loopglass together. `loopglass` and `streamlit run app.py` both serve `app`."""

import threading
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager

import streamlit as st
from starlette.middleware import Middleware

from api.guard import Guard
from api.routes import ROUTES
from ui import frame, server

_preparing = threading.Thread(target=server.prepare, name="prepare", daemon=True)


def main() -> None:
    if _preparing.is_alive():
        _preparing.join()
    from pages import agents, ask, classroom, compare, learn, runs, settings, studio, tests, tools, waiting

    frame.show(
        [
            st.Page(studio.show, title="Studio", url_path="studio", default=True),
            st.Page(agents.show, title="Agents", url_path="agents"),
            st.Page(tools.show, title="Library", url_path="tools"),
            st.Page(runs.show, title="Runs", url_path="runs"),
            st.Page(learn.show, title="Learn", url_path="learn"),
            *[st.Page(classroom.show, title="Class", url_path="class")] * server.hosting.is_shared,
            st.Page(settings.show, title="Settings", url_path="settings"),
            st.Page(compare.show, title="Compare", url_path="compare", visibility="hidden"),
            st.Page(tests.show, title="Tests", url_path="tests", visibility="hidden"),
            st.Page(ask.show, title="Ask", url_path="ask", visibility="hidden"),
            st.Page(waiting.show, title="Waiting for you", url_path="waiting", visibility="hidden"),
        ]
    )


@asynccontextmanager
async def lifespan(_: st.App) -> AsyncIterator[None]:
    _preparing.start()  # The engine loads and the database opens while the browser is still loading the page.
    server.run_maintenance_in_background()
    server.dispatch_in_background()
    yield
    from tool_library.support.sandbox import stop_sandboxes

    stop_sandboxes()  # SIGTERM ends the server without running its exit handlers.


app = st.App(
    main,
    lifespan=lifespan,
    routes=ROUTES,
    middleware=[Middleware(Guard)],
    on_script_error=frame.show_fault,
)
