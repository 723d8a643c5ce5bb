"""Reads the description of an agent: a kind with settings, such as `mcts:plain=1,nodes=2000`."""

from collections.abc import Iterable

from trellis import document
from trellis.errors import quote
from trellis.fields import Field, plain

MAX_LENGTH = 4096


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


def read_pairs(parts: Iterable[str], place: Field) -> dict[str, str]:
    given: dict[str, str] = {}
    for part in parts:
        name, equals, value = part.partition("=")
        if not equals or not value.strip():
            place.fail(f"expected NAME=VALUE, not {quote(part)}")
        if plain(name) in given:
            place.fail(f"{quote(plain(name))} is given twice")
        given[plain(name)] = value.strip()
    return given
