"""The product uses Streamlit's public API alone, so that a new release of it cannot break a page."""

import ast
import re

import pytest

from tests.support.app_server import PROJECT

PUBLIC_MODULES = {"streamlit", "streamlit.typing", "streamlit.components.v2"}
IN_THE_BROWSER = re.compile(r"_stcore|WebSocket|data-testid|data-test-|\.st[A-Z]\w+|window\.\w+ = |\.prototype\.")
SOURCES = [
    PROJECT / "app.py",
    *(file for folder in ("api", "cli", "pages", "ui") for file in (PROJECT / folder).rglob("*.py")),
]


def private_uses(source):
    for node in ast.walk(ast.parse(source)):
        match node:
            case ast.Import(names=names):
                modules = [alias.name for alias in names]
            case ast.ImportFrom(module="streamlit", names=names):
                modules = [f"streamlit.{alias.name}" for alias in names]
            case ast.ImportFrom(module=str(module)):
                modules = [module]
            case ast.Attribute(value=ast.Name(id="st"), attr=name) if name.startswith(("_", "runtime", "proto")):
                modules = [f"streamlit.{name}"]
            case _:
                modules = []
        yield from (one for one in modules if one.partition(".")[0] == "streamlit" and one not in PUBLIC_MODULES)


def test_no_python_reaches_inside_streamlit():
    assert {file.name: found for file in SOURCES if (found := list(private_uses(file.read_text("utf-8"))))} == {}


def test_no_script_reaches_inside_streamlit_or_replaces_the_browsers_own_functions():
    scripts = (PROJECT / "ui" / "static").rglob("*.js")
    assert {file.name: found for file in scripts if (found := IN_THE_BROWSER.findall(file.read_text("utf-8")))} == {}


@pytest.mark.parametrize(
    "source", ["import streamlit.proto", "from streamlit import runtime", "from streamlit.errors import X", "st._main"]
)
def test_each_way_in_is_noticed(source):
    assert list(private_uses(source))
