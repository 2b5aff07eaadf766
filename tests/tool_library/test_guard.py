"""Which addresses a tool may reach. Names are resolved by a stub and requests go to a mock, so nothing is contacted."""

import httpx2
import pytest

from tool_library.support import guard

PUBLIC, OTHER_PUBLIC = "93.184.216.34", "93.184.216.35"


@pytest.fixture
def web(monkeypatch):
    class Web:
        names = {"shop.example": [PUBLIC], "other.example": [OTHER_PUBLIC]}  # noqa: RUF012
        redirect, requests = None, []

    async def resolve(host):
        return Web.names.get(host, [host])

    def respond(request):
        Web.requests.append(request)
        if Web.redirect and len(Web.requests) == 1:
            return httpx2.Response(302, headers={"location": Web.redirect})
        return httpx2.Response(200, text="Hello")

    monkeypatch.setattr(guard, "resolve", resolve)
    monkeypatch.setattr(guard, "direct", lambda: httpx2.MockTransport(respond))
    return Web


@pytest.mark.parametrize(
    "address",
    [
        *("127.0.0.2", "0.0.0.0", "10.1.2.3", "172.16.0.9", "192.168.7.7", "169.254.7.7", "100.64.0.1", "224.0.0.1"),
        *("::1", "fe80::1", "fd00::7", "::ffff:10.0.0.1", "64:ff9b::a00:1", "2002:a00:1::"),
    ],
)
def test_a_name_with_any_private_address_is_refused(bench, web, address):
    web.names["inner.example"] = [PUBLIC, address]

    observation = bench.call("fetch_page", url="http://inner.example/")

    assert (observation.ok, "private network" in observation.text, web.requests) == (False, True, [])


def test_the_address_that_was_checked_is_the_one_that_is_used(bench, web):
    assert bench.call("fetch_page", url="shop.example/a").text == "Hello"

    [request] = web.requests
    assert (str(request.url), request.headers["host"]) == (f"https://{PUBLIC}/a", "shop.example")
    assert request.extensions["sni_hostname"] == "shop.example"


@pytest.mark.parametrize("target", ["http://10.1.2.3/", "file:///made-up/file"])
def test_every_hop_is_checked(bench, web, target):
    web.redirect = target

    assert (bench.call("fetch_page", url="http://shop.example/").ok, len(web.requests)) == (False, 1)


def test_the_owner_can_allow_one_host_and_port(bench, web):
    web.names["wiki.lan"] = ["10.1.2.3"]
    bench.inventory.connections.allow("http://wiki.lan:8080/start")

    assert [bench.call("fetch_page", url=f"http://wiki.lan:{port}").ok for port in (8080, 22)] == [True, False]


def test_a_secret_does_not_follow_a_redirect_to_another_host(bench, web):
    web.redirect = "https://other.example/"
    bench.inventory.connections.set_secret("Key", "open-sesame", "shop.example")

    bench.call(
        {"use": "http", "url": "https://shop.example/", "secret": "Key", "secret_as": "header", "secret_field": "K"}
    )

    assert [request.headers.get("k") for request in web.requests] == ["open-sesame", None]


def test_a_public_service_cannot_redirect_its_tool_to_an_allowed_private_host(bench, web):
    web.names["inner.example"], web.redirect = ["10.1.2.3"], "http://inner.example/"
    bench.inventory.connections.allow("inner.example")

    assert not bench.call({"use": "http", "url": "https://shop.example/"}).ok
    assert len(web.requests) == 1
