"""Reads the description of an agent: a kind with settings, such as `mcts:plain=1,nodes=2000`."""

from collections.abc import Callable, Iterable

from trellis.base import document
from trellis.base.errors import quote
from trellis.base.fields import Field, plain
from trellis.base.options import Option

MAX_LENGTH = 4096
MAX_SECONDS, MAX_NODES, MAX_DEPTH = 10**9, 10**15, 100
LIMITS = {
    "time": Option(None, "seconds", low=1e-6, high=MAX_SECONDS),
    "nodes": Option(None, "nodes", low=1, high=MAX_NODES),
    "depth": Option(None, "steps", low=1, high=MAX_DEPTH),
}


def split_spec(spec: Field) -> tuple[str, str]:
    """The kind, and the text after its colon."""
    if len(spec.text()) > MAX_LENGTH:
        spec.fail(f"longer than the limit of {MAX_LENGTH} characters")
    kind, _, settings = spec.text().partition(":")
    return plain(kind), settings.strip()


def read_settings(settings: Field, known: Iterable[str]) -> dict[str, Field]:
    """A field for each known setting, from text such as `time=0.1,top=2`."""
    given = read_pairs(filter(str.strip, settings.text().split(",")), settings)
    return Field(given, settings.path).entries(known, kind="setting")


def read_assignments(assignments: Iterable[str], place: str) -> dict[str, object]:
    """The values of texts such as `columns=6`. One that begins with a bracket is JSON."""
    values: dict[str, object] = {}
    for name, text in read_pairs(assignments, Field(None, place)).items():
        with document.located(f"{place} {name}"):
            values[name] = document.parse(text) if text[0] in "[{" else text
    return values


def read_pairs(parts: Iterable[str], place: Field, spell: Callable[[str], str] = plain) -> dict[str, str]:
    """The value of each name. `spell` gives a name's one spelling, or nothing for what is no name."""
    given: dict[str, str] = {}
    for part in parts:
        written, _, value = part.partition("=")
        if not (name := spell(written)) or not value.strip():
            place.fail(f"expected NAME=VALUE, not {quote(part)}")
        if name in given:
            place.fail(f"{quote(name)} is given twice")
        given[name] = value.strip()
    return given
