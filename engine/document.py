"""Turns the bytes of a file, however it was saved, into JSON data."""

import codecs
import json
import math
import os
import re
import sys
from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from typing import Any, NoReturn

from trellis.errors import PositionError, printable, quote

MAX_BYTES = 4 * 2**20
MAX_NESTING = 64
MAX_VALUES = 1_000_000

_MARKS = [
    (codecs.BOM_UTF32_LE, "utf-32"),
    (codecs.BOM_UTF32_BE, "utf-32"),
    (codecs.BOM_UTF16_LE, "utf-16"),
    (codecs.BOM_UTF16_BE, "utf-16"),
]
_TOO_DEEP = f"nested more than {MAX_NESTING} levels deep"


@contextmanager
def located(place: str) -> Iterator[None]:
    """Put a file's name, or a line's number, before the message of any PositionError raised inside."""
    try:
        yield
    except PositionError as error:
        raise PositionError(f"{printable(place)}: {error}") from None


def display_name(path: str | os.PathLike[str]) -> str:
    return "standard input" if path == "-" else os.fspath(path)


def encoding_of(head: bytes) -> str | None:
    """The wide encoding that a file's first bytes show, or None for UTF-8 and Windows-1252."""
    for mark, encoding in _MARKS:
        if head.startswith(mark):
            return encoding
    if len(head) >= 2 and head[:2].count(0) == 1:
        return "utf-16-le" if head[1] == 0 else "utf-16-be"
    return None


def decode(data: bytes) -> str:
    """Text from UTF-8, UTF-16 or UTF-32, with or without a byte order mark, or else from Windows-1252."""
    wide = encoding_of(data)
    try:
        return data.decode(wide or "utf-8").lstrip("\ufeff")
    except UnicodeDecodeError as error:
        if wide or data.startswith(codecs.BOM_UTF8):
            raise PositionError(f"byte {error.start}: not valid {(wide or 'utf-8').upper()}") from None
    return data.decode("cp1252", errors="replace")


def read_text(path: str | os.PathLike[str], limit: int = MAX_BYTES) -> str:
    """The text of a file, or of standard input for `-`."""
    try:
        if path == "-":
            data = sys.stdin.buffer.read(limit + 1)
        else:
            with open(path, "rb") as file:  # noqa: PTH123 - pathlib is slow to import
                data = file.read(limit + 1)
    except (OSError, ValueError) as error:
        raise PositionError(f"cannot be read: {getattr(error, 'strerror', None) or error}") from None
    if len(data) > limit:
        raise PositionError(f"larger than the limit of {limit // 2**20} MB")
    return decode(data)


def parse(text: str) -> Any:
    """JSON data, refusing what JSON readers disagree on: duplicate keys and numbers that are not finite."""
    if not text.strip():
        raise PositionError("empty; expected a JSON object")
    try:
        return json.loads(text.strip("\x1a\0"), object_pairs_hook=_without_duplicates, parse_constant=_refuse_constant)
    except json.JSONDecodeError as error:
        raise PositionError(f"line {error.lineno}, column {error.colno}: not JSON: {_diagnose(error)}") from None
    except RecursionError:
        raise PositionError(_TOO_DEEP) from None
    except PositionError:
        raise
    except ValueError:
        raise PositionError("holds a number with thousands of digits") from None


def json_copy(data: object) -> Any:
    """A deep copy of data that JSON can hold and that stays within the limits."""
    budget = MAX_VALUES

    def copy(value: object, depth: int) -> object:
        nonlocal budget
        budget -= 1
        if depth > MAX_NESTING:
            raise PositionError(_TOO_DEEP)
        if budget < 0:
            raise PositionError(f"holds more than {MAX_VALUES} values")
        if isinstance(value, Mapping):
            return {str(key): copy(item, depth + 1) for key, item in value.items()}
        if isinstance(value, list | tuple):
            return [copy(item, depth + 1) for item in value]
        if isinstance(value, float) and not math.isfinite(value):
            _refuse_constant(str(value))
        if value is None or isinstance(value, str | int | float):
            return value
        raise PositionError(f"JSON cannot hold a value of type {type(value).__name__}")

    return copy(data, 1)


def _without_duplicates(pairs: list[tuple[str, Any]]) -> dict[str, Any]:
    data: dict[str, Any] = {}
    for key, value in pairs:
        if key in data:
            raise PositionError(f"the key {quote(key)} is given twice")
        data[key] = value
    return data


def _refuse_constant(name: str) -> NoReturn:
    raise PositionError(f"{name} is not a number that JSON allows")


def _diagnose(error: json.JSONDecodeError) -> str:
    before, rest = error.doc[: error.pos].rstrip(), error.doc[error.pos :]
    if rest[:1] in tuple("'“”„‘’"):
        return 'use straight double quotes (")'
    if rest.startswith(("//", "/*", "#")):
        return "JSON has no comments; put notes under the key 'info'"
    if (before.endswith(",") and rest[:1] in ("]", "}")) or re.match(r",\s*[]}]", rest):
        return "remove the comma before the closing bracket"
    if error.msg == "Extra data":
        return "more text follows the position; several positions go in a .jsonl file, one a line"
    return error.msg[0].lower() + error.msg[1:].removesuffix(" at").removesuffix(" starting")
