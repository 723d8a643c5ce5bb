"""Builds a report as one HTML file that needs no other, and runs no script."""

from collections.abc import Iterable, Sequence
from html import escape
from importlib.resources import files

from trellis.base.errors import printable
from trellis.base.version import __version__

_POLICY = "default-src 'none'; style-src 'unsafe-inline'; img-src data:"
_CLASSES = {"<": "", ">": "number", "=": "long"}


class Markup(str):
    """HTML that is safe as it is. Any other text is escaped on its way into a page."""


def tag(name: str, /, *inside: str, **attributes: str) -> Markup:
    """An element. An attribute that is a Python keyword is written with an underscore: `class_`."""
    opening = "".join(f' {key.rstrip("_")}="{escape(value)}"' for key, value in attributes.items() if value)
    inner = "".join(part if isinstance(part, Markup) else escape(printable(part)) for part in inside)
    return Markup(f"<{name}{opening}>" if name in ("img", "meta") else f"<{name}{opening}>{inner}</{name}>")


def table(rows: Sequence[Sequence[str]], alignments: str) -> Markup:
    """The first row is the heading. `alignments` has a `<` or `>` for each column, or a `=` for long text.

    On a narrow screen long text gets a line of its own.
    """

    def line(name: str, cells: Sequence[str]) -> Markup:
        pairs = zip(cells, alignments, strict=True)
        return tag("tr", *(tag(name, cell, class_=_CLASSES[side]) for cell, side in pairs))

    body = tag("tbody", *(line("td", row) for row in rows[1:]))
    return tag("div", tag("table", tag("thead", line("th", rows[0])), body), class_="scrolls")


def figure(picture: str, caption: str) -> Markup:
    """A picture from `trellis.draw` or `plots`, under its caption."""
    return tag("figure", tag("figcaption", caption), Markup(picture))


def side_by_side(*parts: Markup) -> Markup:
    return tag("div", *parts, class_="columns")


def note(text: str) -> Markup:
    return tag("p", text, class_="note")


def page(title: str, parts: Iterable[Markup]) -> str:
    head = tag(
        "head",
        tag("meta", charset="utf-8"),
        tag("meta", **{"http-equiv": "Content-Security-Policy"}, content=_POLICY),
        tag("meta", name="viewport", content="width=device-width, initial-scale=1"),
        tag("title", title),
        tag("style", Markup(files(__package__).joinpath("report.css").read_text(encoding="utf-8"))),
    )
    body = tag("body", tag("h1", title), *parts, tag("footer", f"Made by Trellis {__version__}"))
    return f"<!doctype html>\n{tag('html', head, body, lang='en')}\n"
