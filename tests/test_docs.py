"""The docs show the code as it is, and every path and link in them leads somewhere."""

import inspect
import re
import tomllib
from functools import cache
from urllib.parse import unquote, urlsplit

import pytest
from markdown_it import MarkdownIt

from engine.strategies.react import react
from tests.support.app_server import PROJECT

ARCHITECTURE, EXTENDING = PROJECT / "docs" / "architecture.md", PROJECT / "docs" / "extending.md"
PAGES = [PROJECT / "README.md", *sorted((PROJECT / "docs").glob("*.md"))]
FOLDERS = r"\.ci|api|benchmarks|cli|content|docs|engine|pages|python_export|scripts|tests|tool_library|ui"
# A path from the top of the project, or one to a source file from anywhere in it. Neither is a URL's or a pattern's.
PATH = re.compile(rf"(?<![\w/.*-])(?:(?:{FOLDERS})/[\w./-]*|[\w-]+/[\w./-]+\.(?:py|js|css))(?![\w*/-])")

each_page = pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)


@cache
def blocks(page):
    return MarkdownIt().enable("table").parse(page.read_text(encoding="utf-8"))


def tokens(page, *types):
    return [token for block in blocks(page) for token in (block, *(block.children or ())) if token.type in types]


def anchors(page):
    """As GitHub makes them from headings."""
    titles = (blocks(page)[index + 1].content for index, one in enumerate(blocks(page)) if one.type == "heading_open")
    return {re.sub(r"[^\w -]", "", title.lower()).replace(" ", "-") for title in titles}


def test_the_loop_on_show_is_the_real_one():
    assert inspect.getsource(react) in [block.content for block in tokens(ARCHITECTURE, "fence")]


def test_the_layers_are_listed_as_they_are_enforced():
    settings = tomllib.loads((PROJECT / "pyproject.toml").read_text(encoding="utf-8"))
    (contract,) = (one for one in settings["tool"]["importlinter"]["contracts"] if one.get("containers") == ["engine"])

    listed = re.findall(r"^\| `engine/(\w+)(?:/|\.py)` \|", ARCHITECTURE.read_text(encoding="utf-8"), re.MULTILINE)

    assert listed == contract["layers"]


def test_the_tutorial_shows_its_files_as_they_are():
    shown = [block.content for block in tokens(PROJECT / "docs" / "tutorial.md", "fence")]

    for name in ("handbook.md", "bookings.csv"):
        assert (PROJECT / "docs" / "tutorial" / name).read_text(encoding="utf-8") in shown


@each_page
def test_every_path_exists(page):
    named = {path for code in tokens(page, "code_inline", "fence") for path in PATH.findall(code.content)}
    if page == EXTENDING:  # The reader makes these, and so does test_guides.py.
        named -= set(re.findall(r"\bas\s`(\S+)`", page.read_text(encoding="utf-8")))

    assert [path for path in sorted(named) if not (PROJECT / path).exists()] == []


@each_page
def test_every_link_leads_somewhere(page):
    def is_broken(link):
        target = page.parent / unquote(link.path) if link.path else page
        return not target.exists() or (link.fragment and unquote(link.fragment) not in anchors(target))

    links = [urlsplit(one.attrs.get("href") or one.attrs["src"]) for one in tokens(page, "link_open", "image")]

    assert [link.geturl() for link in links if not link.scheme and is_broken(link)] == []
