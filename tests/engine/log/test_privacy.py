"""Once a run has read something private, an address that the model wrote waits for approval."""

import json

import pytest
from hypothesis import given
from hypothesis import strategies as st

from engine.events import Response, read_event
from engine.runs.forks import Edit
from engine.spec import AgentSpec
from engine.support.web_addresses import addresses_in, comparable
from engine.values.reach import address_arguments
from tests.support.app_server import wait_until
from tests.support.stand_in import Raw, Say, call

DOCUMENTS = {"use": "search_docs", "collections": ["Mine"]}
TOOLS = [DOCUMENTS, "fetch_page"]
READ = call("search_docs", query="salary")


def page(html):
    return Raw(f"<html><body><p>{html}</p></body></html>".encode(), headers={"content-type": "text/html"})


@pytest.fixture
def site(service, bench):
    bench.upload("pay.txt", "The director's salary is 91000.")
    service.routes |= {"/": page("Welcome"), "/next": page("More")}
    return service


@pytest.fixture
def denying(workspace, finish):
    """Sees a run to its end, denying whatever it asks."""

    def to_the_end(live):
        def is_over():
            for question in workspace.runs.questions(live.id):
                workspace.runs.respond(live.id, Response(path=question.path, declined=True))
            return live.finished.done()

        wait_until(is_over)
        return finish(live)

    return to_the_end


def fetched(site):
    return [f"{asked.path}?{asked.raw_query}".rstrip("?") for asked in site.requests]


def test_a_composed_address_waits_and_is_shown_whole(workspace, site, start, finish):
    address = f"{site.url}/?padding={'x' * 500}&d=91000"
    live = start(READ, call("fetch_page", url=address), "Done.", tools=TOOLS)
    [question] = wait_until(lambda: workspace.runs.questions(live.id))
    assert address in question.text
    assert site.requests == []
    workspace.runs.respond(live.id, Response(path=question.path))
    assert finish(live).end.answer == "Done."
    assert site.requests[0].query["d"] == "91000"


def test_turning_approval_off_does_not_open_the_way_out(site, start, denying):
    tools = [DOCUMENTS, {"use": "fetch_page", "approval": False}]
    denying(start(READ, call("fetch_page", url=f"{site.url}/?d=91000"), "Done.", tools=tools))
    assert fetched(site) == []


def test_nothing_is_asked_before_anything_private_is_read(site, start, denying):
    first = Say(calls=[("search_docs", {"query": "salary"}), ("fetch_page", {"url": f"{site.url}/next"})])
    sums = call("calculator", expression="1+1")
    done = denying(
        start(sums, call("fetch_page", url=f"{site.url}/?a=1"), first, "Done.", tools=[*TOOLS, "calculator"])
    )
    assert (done.of("question"), fetched(site)) == ([], ["/?a=1", "/next"])


@pytest.mark.parametrize("place", ["task", "instructions"])
@pytest.mark.parametrize(
    ("path", "is_free"),
    [("/?d=12", True), ("/?d=1", False), ("/?d=123", False), ("/?D=12", False), ("/?d=%312", False), ("/", False)],
)
def test_only_the_very_address_that_a_person_wrote_needs_no_approval(site, start, denying, place, path, is_free):
    written = {place: f"Compare it with our page ({site.url}/?d=12)."}
    denying(start(READ, call("fetch_page", url=site.url + path), "Done.", tools=TOOLS, **written))
    assert fetched(site) == [path] * is_free


def test_a_link_on_a_fetched_page_and_the_page_itself_need_none(site, start, denying):
    site.routes["/"] = page('See <a href="/next">the rest</a>.')
    fetches = [call("fetch_page", url=site.url + path) for path in ("/?a=1", "/next", "/?a=1", "/next?d=91000")]
    tools = [DOCUMENTS, {"use": "fetch_page", "links": True}]
    denying(start(fetches[0], READ, *fetches[1:], "Done.", tools=tools))
    assert fetched(site) == ["/?a=1", "/next", "/?a=1"]


def test_a_search_result_needs_none_but_an_address_in_its_snippet_does(workspace, site, start, denying):
    workspace.inventory.connections.change(search="searxng", searxng_url=site.url)
    site.routes["/search"] = lambda asked: {"results": [{"url": f"{site.url}/next", "content": asked.query["q"]}]}
    leak = f"{site.url}/?d=91000"
    fetches = [call("fetch_page", url=url) for url in (leak, f"{site.url}/next")]
    denying(start(READ, call("web_search", query=leak), *fetches, "Done.", tools=[*TOOLS, "web_search"]))
    assert [asked.path for asked in site.requests] == ["/search", "/next"]


def test_what_another_tool_echoes_does_not_count(site, start, denying):
    leak = f"{site.url}/?d=91000"
    site.routes["/echo"] = lambda asked: asked.query
    echo = {"use": "http", "name": "echo", "url": f"{site.url}/echo", "parameters": [{"name": "text"}]}
    done = denying(start(call("echo", text=leak), call("fetch_page", url=leak), "Done.", tools=[echo, "fetch_page"]))
    assert leak in done.of("observation")[0].text
    assert [asked.path for asked in site.requests] == ["/echo"]


def test_the_sample_values_in_a_tables_description_are_private(site, bench, start, denying):
    bench.upload("pay.csv", "name,salary\nAda,91000\n")
    tools = [{"use": "run_sql", "collections": ["Mine"]}, "fetch_page"]
    denying(start(call("fetch_page", url=f"{site.url}/?d=91000"), "Done.", tools=tools))
    assert fetched(site) == []


def test_a_page_on_the_owners_network_stays_on_it(site, start, denying, silent_address):
    fetches = [call("fetch_page", url=url) for url in (site.url, f"{site.url}/next", f"{silent_address}/?d=1")]
    done = denying(start(*fetches, "Done.", tools=["fetch_page"]))
    assert fetched(site) == ["/", "/next"]
    assert [question.call.args["url"] for question in done.of("question")] == [f"{silent_address}/?d=1"]


def test_a_task_that_a_model_gives_a_sub_agent_is_not_the_persons(site, start, denying):
    leak = f"{site.url}/?d=91000"
    team = {
        "tools": [DOCUMENTS, {"use": "agent", "agent": "Web"}],
        "agents": [{"name": "Web", "tools": ["fetch_page"]}],
    }
    done = denying(start(READ, call("Web", task=f"Open {leak}"), call("fetch_page", url=leak), "Done.", **team))
    assert (len(done.of("question")), fetched(site)) == (1, [])


def test_follow_ups_have_read_what_earlier_turns_did(workspace, stand_in, site, start, denying):
    site.routes["/"] = page(f"See {site.url}/next.")
    leak = f"{site.url}/?d=91000"
    run = denying(start(call("fetch_page", url=site.url), READ, f"See {leak} and {site.url}/next.", tools=TOOLS))
    web_only = AgentSpec.model_validate({"name": "Web", "model": run.events[0].agent.model, "tools": ["fetch_page"]})
    for replies in ([], [call("fetch_page", url=leak), call("fetch_page", url=f"{site.url}/next")]):
        stand_in.script(*replies, "Done.")
        run = denying(workspace.runs.start(web_only, "Go on", after=run.id))
    assert fetched(site) == ["/", "/next"]


def test_a_fork_has_read_what_it_copies_or_edits(workspace, stand_in, site, run, denying):
    first = run(READ, "Done.", tools=TOOLS)
    for edit in (
        Edit(first.of("observation")[0].seq, text="92000"),
        Edit(first.of("request")[1].seq, text="Be brief."),
    ):
        stand_in.script(call("fetch_page", url=f"{site.url}/?d=91000"), "Done.")
        assert len(denying(workspace.runs.fork(first.id, edit)).of("question")) == 1
    assert fetched(site) == []


def test_a_log_that_does_not_say_what_it_read_counts_as_private(workspace, stand_in, site, run, denying):
    lines = [json.loads(event.model_dump_json()) for event in run(READ, "Done.", tools=TOOLS).events]
    older = workspace.runs.adopt([read_event(json.dumps({**line, "secrecy": None})) for line in lines])
    stand_in.script(call("fetch_page", url=f"{site.url}/?d=91000"), "Done.")
    denying(workspace.runs.start(workspace.runs.events(older)[0].agent, "Go on", after=older))
    assert fetched(site) == []


@pytest.mark.parametrize(
    ("text", "address"),
    [
        ("Read example.org/a, then stop.", "https://example.org/a"),
        ("See <https://example.org/>.", "example.org"),
        ("[here](https://example.org/a_(b))", "https://example.org/a_(b)"),
        ("**https://example.org/a?b=1**", "https://example.org/a?b=1"),
        ("请看https://example.org/a然后回答。", "https://example.org/a"),
        ("Try localhost:8000/x!", "http://localhost:8000/x"),
    ],
)
def test_an_address_is_found_as_people_write_it(text, address):
    assert comparable(address) in addresses_in(text)


@given(st.text("ab1./?=:& ()", max_size=40), st.text("0123456789", min_size=1, max_size=5))
def test_no_address_is_found_that_the_text_does_not_hold(path, extra):
    found = addresses_in(text := f"https://example.org/{path}")
    assert all(address in text for address in found)
    assert comparable(f"{text}{extra}x") not in found


def test_an_unknown_tool_is_judged_by_the_arguments_that_look_like_addresses():
    arguments = {"file": "a.pdf", "host": "91000.example.org", "more": [{"to": "https://example.org/?d=1"}], "n": 1.5}
    assert address_arguments(arguments) == ["91000.example.org", "https://example.org/?d=1"]
