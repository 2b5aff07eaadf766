"""An exported script's tools give what Loopglass's give, behind the same guards."""

import json
import os
import sys

import pytest

from engine.errors import UserError
from python_export import draft
from tests.support.service import Service
from tests.support.stand_in import Raw, Say, call

SUMS = ["6*7", "0.1 + 0.2", "2^10", "1/3", "15% of 80", "17 mod 5", "round(2.675, 2)", "-2^2", "sqrt(2)", "$5 × 3"]
RATES = 'def rate(größe: int) -> int:\n    """Gives a rate."""\n    return größe * 2'


def calling(*calls):
    return lambda: [Say("", list(calls)), "Done."]


def test_the_calculator_gives_the_same_results(both_ways):
    exported = both_ways(calling(*(("calculator", {"expression": one}) for one in SUMS)), tools=["calculator"])

    assert exported.end.answer == "Done."


def test_a_bad_call_goes_back_to_the_model(export, stand_in):
    sums = ["1,000 + 1", "80 + 15%", "2024-03-01", "1/0", "9^9^9", "__import__('os')", "(" * 300, "sqrt(-1)"]
    stand_in.script(
        *calling(*(("calculator", {"expression": one}) for one in sums), ("till", {}), ("calculator", {}))()
    )

    *events, end = export(tools=["calculator"]).events("Add")

    assert [event["ok"] for event in events if event["type"] == "observation"] == [False] * 10
    assert end["answer"] == "Done."


def test_files_and_own_tools_give_the_same_results(both_ways, bench, service, workspace, tmp_path):
    bench.upload("goods.csv", "city,price\nOslo,0.1\nOslo,0.2\n")
    workspace.inventory.connections.set_secret("Shop key", "hush-hush", service.url)
    service.routes["/a"] = lambda asked: {"echo": asked.headers["authorization"]}
    calls = [
        ("search_docs", {"query": "What is AAPL?"}),
        ("list_headings", {"document": "handbook"}),
        ("read_pages", {"document": "planets", "pages": "1"}),
        ("run_sql", {"sql": 'SELECT "city", SUM(price) FROM goods'}),
        ("python", {"code": "6*7"}),
        ("dates", {"query": "2024-01-01 to 2024-03-01"}),
        ("write_file", {"path": "out.txt", "text": "Hello"}),
        ("lookup_table", {"meal": "Tea"}),
        ("rate", {"gr_e": 4}),
        ("notes", {"text": "Half done."}),
        ("get", {}),
    ]
    tools = ["search_docs", {"use": "run_sql", "collections": ["Mine"]}, "python", "dates", "files"]
    tools += [
        {"use": "lookup_table", "rows": "meal,price\ntea,3"},
        {"use": "python_function", "name": "rate", "code": RATES},
    ]
    tools += [{"use": "http", "name": "get", "url": f"{service.url}/a", "secret": "Shop key"}]
    tools += [{"use": "agent", "agent": "Maths helper"}]
    reading = Say("", [("read_file", {"path": "out.txt"}), ("list_files", {})])

    exported = both_ways(
        lambda: [Say("", calls), reading, call("Maths_helper", task="Add"), "Four.", "Done."],
        environment={"SECRET_SHOP_KEY": "hush-hush"},
        tools=tools,
        memory={"notes": True},
    )

    assert "hush-hush" not in exported.text
    assert "The secret “Shop key”. The script reads SECRET_SHOP_KEY." in exported.script.not_included
    assert next(tmp_path.glob("written-*/out.txt")).read_text() == "Hello"


def test_documents_and_tables_need_only_sqlite(export, bench, stand_in):
    bench.upload("rules.md", "Urlaubstage gibt es 28.\n\n年假是二十天。\n\nThe policies cover cafés.\n\nNothing else.")
    bench.upload("goods.csv", "city,price\nOslo,7\n")
    queries = {"Urlaub": "28", "年假": "二十天", "policy": "cover", "CAFES": "cover", 'the "* (': "Nothing was found"}
    sql = {"SELECT price / 2 FROM goods": "3.5", 'SELECT "town" FROM goods': "no such column"}
    sql |= dict.fromkeys(["DELETE FROM goods", "ATTACH 'a.db' AS a", "VACUUM INTO 'a.db'"], "could not run")
    calls = [*(("search_docs", {"query": one}) for one in queries), *(("run_sql", {"sql": one}) for one in sql)]
    stand_in.script(*calling(*calls)())
    exported = export(tools=[{"use": "search_docs", "files": ["rules.md"]}, {"use": "run_sql", "files": ["goods.csv"]}])

    results = exported.results("Look")

    wanted = [*queries.values(), *sql.values()]
    assert [one if one in result else result for one, result in zip(wanted, results, strict=True)] == wanted
    assert exported.script.libraries() == ["anthropic"]


def test_a_student_adds_a_tool_with_a_schema_and_a_function(export, stand_in, tmp_path):
    exported, schema = export(tools=["calculator"]), {"type": "object", "properties": {"word": {"type": "string"}}}
    described = {"name": "letters", "description": "Counts letters.", "input_schema": schema}
    text = exported.text.replace("TOOLS = [\n", f"TOOLS = [\n{described},\n")
    stand_in.script(call("letters", word="Jam"), call("letters", word="Jam"), "Done.")
    (tmp_path / "my-agent.py").write_text(text, encoding="utf-8")
    assert "no function with that name" in exported.run("Count").stderr

    written = text.replace("def calculator(", "def letters(word):\n    return len(word)\n\ndef calculator(")
    (tmp_path / "my-agent.py").write_text(written, encoding="utf-8")

    assert exported.results("Count") == ["3"]


def test_files_over_the_limit_are_refused(export, monkeypatch):
    monkeypatch.setattr(draft, "MOST_PACKED", 100)

    with pytest.raises(UserError, match="Give it fewer files"):
        export(tools=["search_docs"])


def test_web_services_answer(export, stand_in, service, workspace):
    workspace.inventory.connections.change(search="searxng", searxng_url=service.url)
    parises = [
        {"name": "Paris", "admin1": where, "latitude": at, "longitude": 0} for at, where in enumerate(["Isle", "Texas"])
    ]
    now = {"time": "2026-01-01T09:00", "temperature_2m": 4, "wind_speed_10m": 9, "weather_code": 0}
    days = {
        name: [] for name in ("time", "weather_code", "temperature_2m_min", "temperature_2m_max", "precipitation_sum")
    }
    units = {"temperature_2m": "°C", "wind_speed_10m": "km/h"}
    service.routes |= {
        "/v1/search": {"results": parises},
        "/v1/forecast": {"current": now, "daily": days, "current_units": units, "daily_units": {}},
        "/w/api.php": {"query": {"pages": [{"title": "Orl", "extract": "A lake. It is deep.\n== Fish ==\nPike."}]}},
        "/search": {"results": [{"title": "Orl", "url": "https://orl.example/", "content": "A <b>lake</b>."}]},
    }
    calls = [("weather", {"place": "Paris, Texas"}), ("wikipedia", {"query": "Orl"}), ("web_search", {"query": "Orl"})]
    stand_in.script(*calling(*calls, ("look_up", {"title": "Orl", "keyword": "fish"}))())

    weather, found, pages, section = export(tools=["weather", "wikipedia", "web_search"]).results("Look")

    assert weather.startswith("Paris, Texas, at 2026-01-01 09:00 local time: 4 °C, clear")
    assert (found[:12], pages, section) == ("Orl: A lake.", "Orl\nhttps://orl.example/\nA lake.", "Pike.")


def test_claudes_own_search_is_a_step_of_the_run(export, stand_in):
    found = {
        "type": "web_search_tool_result",
        "tool_use_id": "s",
        "content": [{"url": "https://a.example", "title": "A"}],
    }
    searched = {"content": [found, {"type": "text", "text": "A lake."}], "stop_reason": "end_turn"}
    searched["usage"] = {"input_tokens": 10, "output_tokens": 10}
    stand_in.script(call("web_search", query="Orl"), Raw(json.dumps(searched).encode()), "Done.")

    *events, end = export(tools=["web_search"]).events("Look")

    assert [one["text"] for one in events if one["type"] == "observation"] == [
        "A lake.\nSources:\n- A: https://a.example"
    ]
    assert (end["steps"], end["cost_usd"] > 0.01, stand_in.requests[1]["tools"][0]["max_uses"]) == (3, True, 1)


def test_an_mcp_program_is_named_beside_the_script(export, stand_in, tmp_path, workspace):
    servers = json.dumps({"mcpServers": {"time": {"command": sys.executable, "args": ["-m", "mcp_server_time"]}}})
    for folder in (tmp_path, workspace.home):
        (folder / "mcp.json").write_text(servers)
    parameters = {"properties": {"timezone": {"type": "string"}}}
    tool = {"use": "mcp", "program": "time", "tool": "get_current_time", "parameters": parameters, "read_only": True}
    stand_in.script(call("mcp", timezone="Asia/Tokyo"), "Done.")

    assert "+09:00" in export(tools=[tool]).results("When?")[0]


@pytest.mark.parametrize(
    ("flags", "typed", "is_made"), [((), None, False), (("--yes",), None, True), ((), "y", True), ((), "", False)]
)
def test_a_call_that_changes_something_needs_approval(export, stand_in, service, flags, typed, is_made):
    stand_in.script(call("http"), "Done.")
    exported = export(tools=[{"use": "http", "method": "DELETE", "url": f"{service.url}/a"}])
    keyboard, terminal = os.openpty()
    os.write(keyboard, f"{typed}\n".encode())

    done = exported.run("Erase", *flags, **({} if typed is None else {"stdin": terminal}))

    for end in (keyboard, terminal):
        os.close(end)
    assert (done.stdout, bool(service.requests)) == ("Done.\n", is_made)


def test_a_plan_is_not_carried_out_unasked(export, stand_in):
    stand_in.script(json.dumps({"steps": [{"id": 1, "task": "A", "depends_on": []}]}), "Done.")

    done = export(strategy={"use": "plan_execute", "review": True}).run("Do it")

    assert (done.returncode, "add --yes" in done.stderr, len(stand_in.requests)) == (1, True, 1)


def test_a_private_address_is_refused_also_after_a_redirect(export, stand_in, service):
    with Service() as hidden:
        service.routes["/away"] = Raw(b"", 302, {"location": hidden.url})
        stand_in.script(*calling(("fetch_page", {"url": hidden.url}), ("fetch_page", {"url": f"{service.url}/away"}))())

        results = export(tools=["fetch_page"]).results("Fetch", "--yes")

    assert (["private network" in result for result in results], hidden.requests) == ([True, True], [])


@pytest.mark.parametrize(
    "private", [("search_docs", {"query": "AAPL"}), ("run_sql", None)], ids=["result", "description"]
)
def test_private_text_cannot_leave_in_an_address(export, stand_in, service, private):
    page = f"<script>no</script><p>See {service.url}/next</p>".encode()
    service.routes |= dict.fromkeys(["/given", "/next"], Raw(page, headers={"content-type": "text/html"}))
    fetches = [call("fetch_page", url=f"{service.url}/{path}") for path in ("given", "next", "next?price=178")]
    stand_in.script(*[Say("", [private])] * bool(private[1]), *fetches, "Done.")

    *_, linked, refused = export(tools=[private[0], "fetch_page"]).results(f"Read {service.url}/given.")

    assert [asked.path + asked.raw_query for asked in service.requests] == ["/given", "/next"]
    assert (linked, "did not allow" in refused) == (f"See {service.url}/next", True)
