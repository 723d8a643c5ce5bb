"""Reads the description of an agent: a kind with settings, such as `mcts:plain=1,nodes=2000`."""

from collections.abc import Iterable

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
    given: dict[str, str] = {}
    for part in filter(str.strip, settings.text().split(",")):
        name, equals, value = part.partition("=")
        if not equals or not value.strip():
            settings.fail(f"expected NAME=VALUE, not {quote(part)}")
        if plain(name) in given:
            settings.fail(f"the setting {quote(plain(name))} is given twice")
        given[plain(name)] = value.strip()
    return Field(given, settings.path).entries(known, kind="setting")
