"""Turns `--vary OPTION=A,B,C` into starting positions."""

import json
import math
import re
from collections.abc import Iterable, Mapping, Sequence
from decimal import Decimal
from hashlib import blake2b
from itertools import product
from typing import NamedTuple

from trellis.base import document
from trellis.base.errors import PositionError, printable, quote
from trellis.base.fields import Field
from trellis.base.spec import read_pairs
from trellis.rules.position import Position, unwrap
from trellis.rules.sources import with_options

MAX_VARIANTS = 64
_RANGE = re.compile(r"(-?\d{1,12}(?:\.\d{1,9})?)\.{2,3}(-?\d{1,12}(?:\.\d{1,9})?)(?::(\d{0,12}\.?\d{1,9}))?", re.ASCII)


class Variant(NamedTuple):
    label: str  # The varied options; the game's name if there are none
    folder: str  # Depends on the options alone, so that another --vary finds the games already played.
    start: Position


def read_vary(flags: Iterable[str]) -> dict[str, Sequence[object]]:
    """The values of texts such as `die=4,6` or `die=4..12:2`. Values that begin with a bracket are JSON."""
    values: dict[str, Sequence[object]] = {}
    for name, text in read_pairs(flags, Field(None, "--vary")).items():
        with document.located(f"--vary {name}"):
            if text[0] in "[{":
                values[name] = document.parse(f"[{text}]")
            else:
                values[name] = [value for part in text.strip(", ").split(",") for value in _unrolled(part)]
    return values


def _unrolled(text: str) -> list[str]:
    """The values of LOW..HIGH or LOW..HIGH:STEP; any other text is one value."""
    if not (bounds := _RANGE.fullmatch(Field(text).word())):
        return [text]
    low, high, step = map(Decimal, bounds.groups("1"))
    if high < low or not step:
        raise PositionError(f"expected LOW..HIGH:STEP with a step above 0, such as 4..12:2, not {quote(text)}")
    if (count := int((high - low) / step) + 1) > MAX_VARIANTS:
        raise PositionError(f"{count} values are too many; the limit is {MAX_VARIANTS}, so give a larger step")
    return [f"{(low + index * step).normalize():f}" for index in range(count)]


def variants_of(start: Position, vary: Mapping[str, Sequence[object]] | None) -> list[Variant]:
    """One for each combination of the values."""
    rules, _ = unwrap(start)
    place = Field(vary, "vary")
    fields = {name: field for name, field in place.entries(rules.known_options, "option").items() if not field.missing}
    choices = [field.items(MAX_VARIANTS) or field.fail("expected a value or more") for field in fields.values()]
    if (count := math.prod(map(len, choices))) > MAX_VARIANTS:
        place.fail(f"{count} variants are too many; the limit is {MAX_VARIANTS}")
    variants: dict[str, Variant] = {}
    for values in product(*choices):
        with document.located("vary"):
            position = with_options(start, {name: value.value for name, value in zip(fields, values, strict=True)})
        options = unwrap(position)[0].options
        label = printable(_spelled({name: _flattened(options[name]) for name in fields}, ", ") or rules.name)
        folder = folder_name(unwrap(position)[0].changed_options())
        if folder in variants:
            place.fail(f"{quote(label)} is given twice")
        variants[folder] = Variant(label, folder, position)
    return list(variants.values())


def _flattened(value: object) -> object:
    """An object of words, such as Creepers' starts, reads better as `f1n/g12s` than as a digest."""
    if isinstance(value, dict) and value and all(isinstance(item, str) for item in value.values()):
        return "/".join(value.values())
    return value


def _spelled(options: Mapping[str, object], separator: str) -> str:
    """Short values as they are, and a digest for each long one, such as a garden."""
    texts = {name: value if isinstance(value, str) else json.dumps(value) for name, value in options.items()}
    return separator.join(f"{name}={text if len(text) <= 24 else _digest(text)}" for name, text in texts.items())


def folder_name(options: Mapping[str, object]) -> str:
    name = _spelled(options, ",") or "default"
    return name if re.fullmatch(r"[a-z0-9_][a-z0-9_=,.-]{0,99}", name) else f"variant-{_digest(name)}"


def _digest(text: str) -> str:
    return blake2b(text.encode(errors="backslashreplace"), digest_size=4).hexdigest()
