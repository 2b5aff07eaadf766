"""Lists and tables with buttons in them. Text is escaped unless it is `Html`, which only this file makes."""

from collections.abc import Callable, Iterable, Sequence
from html import escape

from ui import components


class Html(str):
    __slots__ = ()


def show(content: Html, key: str, on_press: Callable[[str, str], None]) -> None:
    """`on_press` gets the two words of the button's request."""
    components.mount(
        "page/clickable", key, {"html": str(content)}, lambda request: on_press(*str(request).split(" ", 1))
    )


def button(label: str, request: str, look: str = "", name: str = "", pressed: bool | None = None) -> Html:
    named = f' aria-label="{escape(name)}" title="{escape(name)}"' * bool(name)
    state = "" if pressed is None else f' aria-pressed="{str(pressed).lower()}"'
    return Html(f'<button class="{look}" data-request="{escape(request)}"{named}{state}>{escape(label)}</button>')


def tag(text: str, look: str) -> Html:
    return Html(f'<span class="tag {look}">{escape(text)}</span>')


def block(*parts: str, below: str = "") -> Html:
    return Html(f"<div>{_joined(parts)}{f'<small>{escape(below)}</small>' * bool(below)}</div>")


def listing(rows: Iterable[Iterable[str]]) -> Html:
    return Html(f"<ul>{''.join(f'<li>{_joined(row)}</li>' for row in rows)}</ul>")


def table(columns: Sequence[str], rows: Iterable[Iterable[str]]) -> Html:
    head = "".join(f"<th>{escape(column)}</th>" for column in columns)
    body = "".join(f"<tr>{''.join(f'<td>{_joined([cell])}</td>' for cell in row)}</tr>" for row in rows)
    return Html(
        f'<div class="matrix" tabindex="0"><table><thead><tr>{head}</tr></thead><tbody>{body}</tbody></table></div>'
    )


def _joined(parts: Iterable[str]) -> str:
    return "".join(part if isinstance(part, Html) else escape(part) for part in parts)
