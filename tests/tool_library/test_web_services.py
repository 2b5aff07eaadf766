"""Wikipedia, weather, search and pages, against a loopback server that follows each service's documentation."""

import pytest

from tests.support.files import pdf
from tests.support.service import answer
from tests.support.stand_in import Raw, call
from tool_library import wikipedia
from tool_library.web_search import BRAVE_SECRET

LOOK_UP = 1
OSLO = "Oslo is a city. It lies on a fjord.\n\n== History ==\nIt burned in 1624.\n\n== Sport ==\nPeople ski."
PLACES = [
    {"name": "Paris", "admin1": "Île-de-France", "country": "France", "latitude": 48.9, "longitude": 2.3},
    {"name": "Paris", "admin1": "Texas", "country": "United States", "latitude": 33.7, "longitude": -95.6},
]
FORECAST = {
    "current": {"time": "2026-03-01T09:00", "temperature_2m": 4.5, "weather_code": 3, "wind_speed_10m": 12.0},
    "current_units": {"temperature_2m": "°C", "wind_speed_10m": "km/h"},
    "daily": {
        "time": ["2026-03-01"],
        "weather_code": [61],
        "temperature_2m_min": [1.0],
        "temperature_2m_max": [8.0],
        "precipitation_sum": [None],
    },
    "daily_units": {"temperature_2m_min": "°C", "temperature_2m_max": "°C", "precipitation_sum": "mm"},
}


@pytest.fixture(autouse=True)
def fresh_allowance(monkeypatch):
    monkeypatch.setattr(wikipedia, "_sites", {})


def mediawiki(asked):
    query = asked.query
    if "Loopglass" not in asked.headers["user-agent"] or query["formatversion"] != "2":
        return answer("Please set a user-agent", 403)
    page = {"title": "Oslo", "index": 1, "extract": OSLO, "fullurl": "https://en.wikipedia.org/wiki/Oslo"}
    if "titles" in query:
        return {"query": {"pages": [page if query["titles"] == "Oslo" else {"title": "x", "missing": True}]}}
    if query["gsrsearch"] == "busy":
        return {"error": {"code": "cirrussearch-too-busy-error", "info": "Search is too busy."}}
    found = {"query": {"pages": [{**page, "title": "Oslofjord", "index": 2}, page]}, "continue": {"gsroffset": 5}}
    return found if query["gsrsearch"] == "Oslo" else {"batchcomplete": True}


@pytest.mark.parametrize(
    ("part", "args", "words"),
    [
        (0, {"query": "Oslo"}, "Oslo: Oslo is a city."),
        (0, {"query": "Xyzzy"}, "Wikipedia has no page for that"),
        (0, {"query": "busy"}, "Wikipedia could not do that: Search is too busy."),
        (LOOK_UP, {"title": "Oslo", "keyword": "FJORD"}, "It lies on a fjord."),
        (LOOK_UP, {"title": "Oslo", "keyword": "history"}, "It burned in 1624."),
        (LOOK_UP, {"title": "Oslo", "keyword": "camel"}, "“camel” is not in that page. Its sections: History, Sport"),
        (LOOK_UP, {"title": "Olso"}, "Wikipedia has no page called “Olso”"),
    ],
)
def test_wikipedia(bench, service, part, args, words):
    service.routes["/w/api.php"] = mediawiki

    assert bench.call("wikipedia", part, **args).text.startswith(words)


def test_wikipedia_is_paged_cached_and_not_asked_more_than_it_allows(bench, service):
    service.routes["/w/api.php"] = mediawiki

    results = [bench.call("wikipedia", query="Oslo", offset=offset) for offset in [0, *range(11)]]

    assert "use offset 5" in results[0].text
    assert results[0].sources[0].url == "https://en.wikipedia.org/wiki/Oslo"
    assert (len(service.requests), "allows no more requests" in results[-1].text) == (10, True)


def test_a_short_wait_is_sat_out_and_a_long_one_is_reported(bench, service):
    replies = [answer("", 429, retry_after="0"), {"batchcomplete": True}, answer("", 429, retry_after="120")]
    service.routes["/w/api.php"] = lambda asked: replies.pop(0)

    texts = [bench.call("wikipedia", query=query).text for query in "abc"]

    assert ["no page" in texts[0], "in 120 seconds" in texts[1], "no more requests" in texts[2]] == [True] * 3


def test_weather_finds_the_place_that_was_meant(bench, service):
    service.routes = {"/v1/search": {"results": PLACES}, "/v1/forecast": FORECAST}

    result = bench.call("weather", place="Paris, Texas", days=1)

    assert result.text.splitlines() == [
        "Paris, Texas, United States, at 2026-03-01 09:00 local time: 4.5 °C, overcast, wind 12.0 km/h.",
        "2026-03-01: light rain, 1.0 °C to 8.0 °C, precipitation unknown.",
    ]
    assert (service.requests[1].query["latitude"], "Open-Meteo" in result.sources[0].title) == ("33.7", True)
    assert "Give one of these: Paris, Île-de-France" in bench.call("weather", place="Paris, Peru").text


def place(name, region, country, code, *short):
    about = {"name": name, "admin1": region, "country": country, "country_code": code, "latitude": 1, "longitude": 2}
    return about, {region, country, *(short or [code])}


GAZETTEER = [  # Best known first, each with the words that the service takes after a comma.
    place("Portland", "Oregon", "United States", "US", "OR", "US"),
    place("Portland", "Maine", "United States", "US", "ME", "US"),
    place("Delhi", "Delhi", "India", "IN", "DL"),
    place("Delhi", "Indiana", "United States", "US", "IN", "US"),
    place("Schenectady", "New York", "United States", "US", "NY", "US"),
    *(place("Salem", f"Region {number}", "India", "IN") for number in range(20)),
    place("Salem", "Utah", "United States", "US", "UT", "US"),
]


@pytest.mark.parametrize(
    ("asked_for", "start"),
    [
        ("Portland, ME", "Portland, Maine"),
        ("Portland, Maine, USA", "Portland, Maine"),
        ("Portland, ME, U.S.A.", "Portland, Maine"),
        ("Schenectady, NY", "Schenectady, New York"),
        ("Delhi, IN", "Delhi, India"),
        ("Salem, Utah", "Salem, Utah"),
        ("Portland, TX, USA", "“Portland, TX, USA” was not found. Give one of these: Portland, Oregon"),
    ],
)
def test_weather_takes_a_state_or_country_however_it_is_written(bench, service, asked_for, start):
    def search(asked):
        name, *regions = asked.query["name"].split(", ")
        found = [about for about, words in GAZETTEER if about["name"] == name and words >= set(regions[:1])]
        return {"results": found[: int(asked.query["count"])]} if found else {}

    service.routes = {"/v1/search": search, "/v1/forecast": FORECAST}

    assert bench.call("weather", place=asked_for).text.startswith(start)


@pytest.mark.parametrize(
    ("reply", "words"),
    [
        ({"generationtime_ms": 0.1}, "No place called"),
        (answer({"error": True, "reason": "Daily API request limit exceeded"}, 429), "Daily API request limit"),
        (Raw(b"<html>Sign in to the Wi-Fi</html>"), "something other than its usual reply"),
    ],
)
def test_weather_failures(bench, service, reply, words):
    service.routes["/v1/search"] = reply

    assert words in bench.call("weather", place="Paris").text


def test_searxng(bench, service):
    bench.inventory.connections.change(search="searxng", searxng_url=service.url)
    service.routes["/search"] = {"results": [{"title": "Oslo", "url": "https://a.example/", "content": "A city."}]}

    assert bench.call("web_search", query="Oslo", page=2).text.startswith("Oslo\nhttps://a.example/\nA city.")
    assert service.requests[0].query == {"q": "Oslo", "format": "json", "pageno": "2"}

    service.routes["/search"] = Raw(b"Forbidden", 403)
    assert "search.formats" in bench.call("web_search", query="Oslo").text


def test_brave(bench, service):
    def brave(asked):
        if (key := asked.headers["x-subscription-token"]) != "right-key":
            return answer({"error": {"detail": f"The token {key} is invalid."}}, 422)
        page = {"title": "Oslo", "url": "https://a.example/", "description": "A <strong>city</strong> &amp; port."}
        return {"web": {"results": [page]}, "query": {"more_results_available": asked.query["offset"] == "0"}}

    service.routes["/res/v1/web/search"], connections = brave, bench.inventory.connections
    connections.change(search="brave")
    connections.set_secret(BRAVE_SECRET, "wrong-key", service.url)
    assert "The token [secret] is invalid" in bench.call("web_search", query="Oslo").text

    connections.set_secret(BRAVE_SECRET, "right-key", service.url)
    assert bench.call("web_search", query="Oslo").text.endswith("A city & port.\n\n[For more results, use page 2.]")
    assert bench.call("web_search", query="Oslo", page=2).text.endswith("port.")


@pytest.mark.parametrize(("limit", "words", "tries"), [("1, 2000", "in 86400 seconds", 1), ("50, 0", "later", 2)])
def test_brave_is_not_asked_again_once_the_month_is_used_up(bench, service, limit, words, tries):
    limits = {"x_ratelimit_limit": limit, "x_ratelimit_remaining": "0, 0", "x_ratelimit_reset": "0, 86400"}
    service.routes["/res/v1/web/search"] = answer({}, 429, **limits)
    bench.inventory.connections.change(search="brave")
    bench.inventory.connections.set_secret(BRAVE_SECRET, "a-key", service.url)

    assert (words in bench.call("web_search", query="Oslo").text, len(service.requests)) == (True, tries)


def test_claude_searches_for_any_model_as_a_step_within_the_limits(run, outside_data, stand_in, either_model):
    searched = Raw((outside_data / "anthropic" / "web_search.sse").read_bytes())
    script = [call("web_search", query="Weather in San Francisco"), searched, "Mild."]

    finished = run(*script, tools=["web_search"], model=either_model)

    [observation] = finished.of("observation")
    assert (observation.ok, observation.sources[0].url[:8], finished.end.steps) == (True, "https://", 3)
    assert stand_in.requests[1]["tools"][0]["type"].startswith("web_search_")
    assert finished.of("reply")[1].cost_usd > 0.01
    assert run(*script, tools=["web_search"], limits={"steps": 1}).end.reason == "step_limit"


def test_search_that_is_not_set_up_says_so(bench):
    assert "not set up" in bench.call("web_search", query="Oslo").text


@pytest.mark.parametrize(
    ("reply", "words"),
    [
        (Raw(b"<title>T</title><nav>Menu</nav><h1>Hi</h1><p>There<script>x</script>"), "T\n# Hi\n\nThere"),
        (Raw("<meta charset=windows-1251><p>Привет".encode("cp1251")), "Привет"),
        (Raw(pdf(["From a PDF."]), headers={"content-type": "application/pdf"}), "From a PDF."),
        (Raw(b"\x89PNG\0", headers={"content-type": "image/png"}), "image/png, which is not text"),
        (Raw(b"<p>" + b"word " * 9_000), "Use start to read on"),
        (Raw(b"a" * 10_000_001), "over 10 MB"),
        (Raw(b"", 302, {"location": "/page"}), "redirects too often"),
        (Raw(b"", 404), "404 Not Found"),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_a_page_is_fetched_as_text(bench, service, reply, words):
    service.routes["/page"] = Raw(reply.body, reply.status, {"content-type": "text/html", **reply.headers})

    assert words in bench.call("fetch_page", url=f"{service.url}/page").text


@pytest.mark.parametrize("tool", ["wikipedia", "weather", "web_search", "fetch_page"])
def test_offline_each_gives_a_plain_observation(bench, silent_address, tool):
    urls = dict.fromkeys(["wikipedia_url", "places_url", "searxng_url"], silent_address)
    bench.inventory.connections.change(search="searxng", **urls)
    bench.inventory.connections.allow(silent_address)

    observation = bench.call(tool, query="Oslo", place="Oslo", url=silent_address)

    assert (observation.ok, "cannot be reached. This computer may be offline" in observation.text) == (False, True)
