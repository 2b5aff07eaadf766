import re
from html.parser import HTMLParser

import pytest
from hypothesis import given
from hypothesis import strategies as st

from ui.run_view.markdown import to_html


@pytest.mark.parametrize(
    ("answer", "html"),
    [
        ("**9.3%** and `a*b`", "<strong>9.3%</strong> and <code>a*b</code>"),
        ("2*3*4 and 2**3**2", "2*3*4 and 2**3**2"),
        ("![x](http://example.test/a.png)", "![x](http://example.test/a.png)"),
        ("[x](javascript:alert(1))", "[x](javascript:alert(1))"),
        ("42.", "42."),
        ("[1]: http://example.test", "[1]: http://example.test"),
    ],
)
def test_answers(answer, html):
    assert to_html(answer).strip() == f"<p>{html}</p>"


@given(st.lists(st.sampled_from([*"![]()<>\"'`*\n|-\\ ", "img src=x", "script", "http://a.test", "data:", "onerror="])))
def test_nothing_can_fetch_or_run(pieces):
    class Checker(HTMLParser):
        def handle_starttag(self, tag, attributes):
            assert tag not in ("img", "script")
            assert {name for name, _ in attributes} <= {"href", "target", "rel", "title", "class", "start"}
            assert dict(attributes).get("href", "http").startswith("http")

    Checker().feed(to_html("".join(pieces)))


@pytest.mark.parametrize(
    ("answer", "words"),
    [
        ("[the policy](https://a.test/?d=91000)", "the policy (https://a.test/?d=91000)"),
        ("[https://a.test](https://a.test/?d=91000)", "https://a.test (https://a.test/?d=91000)"),
        ("[write](mailto:x@a.test?body=91000)", "write (mailto:x@a.test?body=91000)"),
        ("[](https://a.test/known#91000)", "(https://a.test/known#91000)"),
        ("[the policy](https://a.test/%6Bnown)", "the policy (https://a.test/%6Bnown)"),
        ("<https://a.test/?d=91000>", "https://a.test/?d=91000"),
        ("[the policy](https://a.test/known)", "the policy"),
        ("[Zürich](https://a.test/Zürich)", "Zürich"),
    ],
)
def test_a_link_that_the_model_composed_shows_its_whole_address(answer, words):
    assert re.sub("<[^>]*>", "", to_html(answer, {"a.test/known", "a.test/Zürich"})).strip() == words
