"""Addresses for other people and programs."""

from urllib.parse import urlencode, urlsplit

import streamlit as st

from ui.server import hosting, workspace


def site() -> str:
    """The one in the address bar, unless that would lead each member to their own computer."""
    address = urlsplit(st.context.url or "")
    if hosting.is_shared and is_loopback(address.geturl()):
        return hosting.url
    return f"{address.scheme}://{address.netloc}"


def is_loopback(address: str) -> bool:
    return urlsplit(address).hostname in ("localhost", "127.0.0.1", "::1", None)


def invitation(page: str = "") -> str:
    """Whoever has not joined yet does so on the way."""
    room = workspace().teaching.classroom
    return f"{site()}/join?{urlencode({'code': room.code, 'key': room.key} | ({'next': page} if page else {}))}"


def personal(link: str) -> str:
    return f"{site()}/enter/{link}"
