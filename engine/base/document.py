"""Turns the bytes of a file, however it was saved, into JSON data."""

import codecs
import io
import json
import math
import numbers
import os
import re
import sys
from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from itertools import chain, islice
from typing import Any, BinaryIO, NoReturn

from trellis.base.errors import PositionError, printable, quote, reworded

MAX_BYTES = 4 * 2**20
MAX_NESTING = 64
MAX_VALUES = 1_000_000
TOO_LARGE = f"larger than the limit of {MAX_BYTES // 2**20} MB"

_MARKS = [
    (codecs.BOM_UTF32_LE, "utf-32"),
    (codecs.BOM_UTF32_BE, "utf-32"),
    (codecs.BOM_UTF16_LE, "utf-16"),
    (codecs.BOM_UTF16_BE, "utf-16"),
]
_PADDING = " \t\r\n\0\x1a\u00a0\u200b\ufeff"  # What editors, old and new, leave around a text
_STRING = r'"(?:[^"\\]++|\\.)*+"?'
_LANDMARK = re.compile(rf"(?P<string>{_STRING})(?P<colon>\s*:)?|[\[\]{{}}]|NaN|-?Infinity")
_TOO_DEEP = f"nested more than {MAX_NESTING} levels deep"
_CONTAINERS = (list, tuple, Mapping)
_PLAIN = frozenset({str, int, float, bool, type(None)})  # Spares most values the slow test for an abstract class
_LONGEST_INTEGER = 4096  # In bits; Python refuses to print much longer ones.


class BadLine(str):
    """Stands for a line that could not be read, so that those after it still can. `parse` refuses it with this text."""


@contextmanager
def located(place: str) -> Iterator[None]:
    """Put a file's name, or a line's number, before the message of any PositionError raised inside."""
    try:
        yield
    except PositionError as error:
        raise reworded(error, f"{printable(place)}: {error}") from None


def display_name(path: str | os.PathLike[str]) -> str:
    return "standard input" if path == "-" else os.fsdecode(path)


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
    with _opened(path) as file:
        data = file.read(limit + 1)
    if len(data) > limit:
        raise PositionError(f"larger than the limit of {limit // 2**20} MB")
    return decode(data)


def read_lines(path: str | os.PathLike[str]) -> Iterator[str]:
    """The lines of a file of any size, or of standard input for `-`, without their ends. See `BadLine`."""
    with _opened(path) as file:
        chunk = file.read(4)
        wide = encoding_of(chunk)
        # Latin-1 keeps the bytes as they are, so that `decode` can judge each line by itself.
        decoder = io.IncrementalNewlineDecoder(codecs.getincrementaldecoder(wide or "latin-1")(), translate=True)
        number, rest, skipping = 0, "", False
        while True:
            try:
                *lines, rest = (rest + decoder.decode(chunk, final=not chunk)).split("\n")
            except UnicodeError:
                raise PositionError(f"after line {number}: not valid {str(wide).upper()}") from None
            if skipping:  # The rest of a line that was refused as soon as it passed the limit
                lines, rest, skipping = (lines[1:], rest, False) if lines else ([], "", True)
            if rest and (not chunk or len(rest) > MAX_BYTES):
                lines, rest, skipping = [*lines, rest], "", True
            number += len(lines)
            yield from (_text_of(line, wide) for line in lines)
            if not chunk:
                return
            chunk = getattr(file, "read1", file.read)(2**16)


def is_blank(text: str) -> bool:
    return not text.strip(_PADDING)


def is_whole_object(line: str) -> bool:
    """Whether a line begins an object and closes every bracket that it opens."""
    marks = [mark[0] for mark in _LANDMARK.finditer(line)]
    closed = marks.count("{") + marks.count("[") <= marks.count("}") + marks.count("]")
    return closed and line.lstrip(_PADDING).startswith("{")


def parse(text: str) -> Any:
    """JSON data, refusing what JSON readers disagree on: duplicate keys, NaN and Infinity, and deep nesting."""
    if isinstance(text, BadLine):
        raise PositionError(str(text))
    if is_blank(text):
        raise PositionError("empty; expected a JSON object")
    text = text.rstrip(_PADDING).lstrip("\ufeff")
    if not text.isascii():  # Text copied from a web page is indented with no-break spaces.
        text = re.sub(f"({_STRING})|[\u00a0\u200b\u202f]", lambda found: found[1] or " ", text)
    doubtful = False

    def to_object(pairs: list[tuple[str, Any]]) -> dict[str, Any]:
        nonlocal doubtful
        entries = dict(pairs)
        doubtful |= len(entries) < len(pairs)
        return entries

    def to_constant(name: str) -> None:
        nonlocal doubtful
        doubtful = True

    try:
        data = json.loads(text, object_pairs_hook=to_object, parse_constant=to_constant)
    except json.JSONDecodeError as error:
        _refuse_at(text, error.pos, f"not JSON: {_diagnose(error)}")
    except RecursionError:
        _check_landmarks(text)
        raise PositionError(_TOO_DEEP) from None
    except ValueError:
        raise PositionError("holds a number with thousands of digits") from None
    if doubtful or any(islice(levels(data), MAX_NESTING, None)):
        _check_landmarks(text)
    return data


def levels(data: object) -> Iterator[list[Any]]:
    """The values of JSON data, one level of nesting after the other. The first is the data itself."""
    level: list[Any] = [data]
    while level:
        yield level
        nests = (value for value in level if type(value) in (list, dict))
        level = list(chain.from_iterable(nest.values() if isinstance(nest, dict) else nest for nest in nests))


def json_copy(data: object) -> Any:
    """A deep copy of data that JSON can hold and that stays within the limits."""
    budget = MAX_VALUES

    def copy(value: object, depth: int) -> object:
        nonlocal budget
        budget -= 1
        if budget < 0:
            raise PositionError(f"holds more than {MAX_VALUES} values")
        if type(value) in _PLAIN or not isinstance(value, _CONTAINERS):
            return _scalar(value)
        if depth >= MAX_NESTING:  # One level is left for the document around the data.
            raise PositionError(_TOO_DEEP)
        if isinstance(value, (list, tuple)):
            return [copy(item, depth + 1) for item in value]
        entries: dict[str, object] = {}
        for key, item in value.items():
            name = str(_scalar(key))
            if name in entries:
                raise PositionError(_given_twice(name))
            entries[name] = copy(item, depth + 1)
        return entries

    return copy(data, 1)


@contextmanager
def _opened(path: str | os.PathLike[str]) -> Iterator[BinaryIO]:
    try:
        if path != "-":
            with open(path, "rb") as file:  # noqa: PTH123 - pathlib is slow to import
                yield file
        elif sys.stdin is None:
            raise PositionError("cannot be read: it is closed")
        else:
            yield sys.stdin.buffer if hasattr(sys.stdin, "buffer") else io.BytesIO(sys.stdin.read().encode())
    except PositionError:
        raise
    except (OSError, ValueError) as error:
        raise PositionError(f"cannot be read: {getattr(error, 'strerror', None) or error}") from None


def _text_of(line: str, wide: str | None) -> str:
    if len(line) > MAX_BYTES:
        return BadLine(TOO_LARGE)
    try:
        return line if wide else decode(line.encode("latin-1"))
    except PositionError as error:
        return BadLine(error)


def _scalar(value: object) -> object:
    if value is None or isinstance(value, bool):
        return value
    if isinstance(value, str):
        return str.__str__(value)
    if isinstance(value, (int, numbers.Integral)):
        if int(value).bit_length() > _LONGEST_INTEGER:
            raise PositionError("holds a number with over a thousand digits")
        return int(value)
    if isinstance(value, float) or (isinstance(value, numbers.Real) and not isinstance(value, numbers.Rational)):
        if not math.isfinite(value):
            raise PositionError(f"{value} is not a number that JSON allows")
        return float(value)
    raise PositionError(f"JSON cannot hold a value of type {type(value).__name__}")


def _check_landmarks(text: str) -> None:
    """Walk the keys, brackets and constants of JSON text, since `json` cannot say where such a fault lies."""
    open_brackets: list[set[str]] = []  # For each, the keys seen in it
    for mark in _LANDMARK.finditer(text):
        if mark["colon"]:
            key = json.loads(mark["string"]) if "\\" in mark[0] else mark["string"][1:-1]
            if key in open_brackets[-1]:
                _refuse_at(text, mark.start(), _given_twice(key))
            open_brackets[-1].add(key)
        elif mark[0] in ("[", "{"):
            open_brackets.append(set())
            if len(open_brackets) > MAX_NESTING:
                _refuse_at(text, mark.start(), _TOO_DEEP)
        elif mark[0] in ("]", "}"):
            open_brackets.pop()
        elif not mark["string"]:
            _refuse_at(text, mark.start(), f"{mark[0]} is not a number that JSON allows")


def _given_twice(key: str) -> str:
    return f"the key {quote(key)} is given twice"


def _refuse_at(text: str, offset: int, cause: str) -> NoReturn:
    lines = re.split(r"\r\n?|\n", text[:offset])
    raise PositionError(f"line {len(lines)}, column {len(lines[-1]) + 1}: {cause}") from None


def _diagnose(error: json.JSONDecodeError) -> str:
    before, rest = error.doc[: error.pos].rstrip(), error.doc[error.pos :]
    if rest[:1] in tuple("'“”„‘’"):
        return 'use straight double quotes (")'
    if rest.startswith(("//", "/*", "#")):
        return "JSON has no comments; put notes under the key 'info'"
    if (before.endswith(",") and rest[:1] in ("]", "}")) or re.match(r",\s*[]}]", rest):
        return "remove the comma before the closing bracket"
    if rest.startswith("```"):
        return "remove the ``` lines around the position"
    if not rest:
        return "the text ends before its brackets are closed"
    if error.msg == "Extra data" and rest.startswith("{"):
        return "a second position follows; analyze takes several in a .jsonl file, one a line"
    if error.msg == "Extra data":
        return "more text follows the closing bracket" if before[-1] in "]}" else "expected an object in { }"
    return error.msg[0].lower() + error.msg[1:].removesuffix(" at").removesuffix(" starting")
