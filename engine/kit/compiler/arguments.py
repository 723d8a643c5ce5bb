"""Holds the arguments of the kit's own methods to their annotations, to name a mistake in the author's terms."""

from collections.abc import Callable
from functools import cache
from types import FunctionType, GenericAlias
from typing import Any, NamedTuple

from trellis.kit.cells import Cell, Cells
from trellis.kit.compiler.values import BOOL, CELL, CELLS, FLOAT, INT, Scalar, Static, Unsupported, Value, describe
from trellis.kit.directions import Direction, Directions
from trellis.kit.moves import Offer
from trellis.kit.pieces import Piece

# Parameters that decide how much code there is
CONSTANTS: dict[object, tuple[str, ...]] = {Cells.has_line: ("length",), Cells.crowded: ("count",)}
CONSTANTS[Offer.dice] = "count", "sides"


class Expected(NamedTuple):
    words: str
    kinds: tuple[str, ...]
    accepts: Callable[[Any], bool]


def _is_directions(value: object) -> bool:
    return all(isinstance(one, Direction) for one in (value if isinstance(value, tuple | list) else [value]))


_EXPECTED = {
    "Cells": Expected("a set of cells", (CELL, CELLS), lambda one: isinstance(one, Cells)),
    "Cell": Expected("one cell", (CELL,), lambda one: isinstance(one, Cell)),
    "int": Expected("a whole number", (BOOL, INT), lambda one: isinstance(one, int)),
    "float": Expected("a number", (BOOL, INT, FLOAT), lambda one: isinstance(one, int | float)),
    "str": Expected("text", (), lambda one: isinstance(one, str)),
    "Piece": Expected("one of the game's `pieces`", (), lambda one: isinstance(one, Piece)),
    "Direction": Expected("one direction, such as N or N + E", (), lambda one: isinstance(one, Direction)),
    "Directions": Expected("a direction, or a tuple of them that is known before play", (), _is_directions),
}


def by_name(function: FunctionType, given: list[Value], named: dict[str, Value]) -> dict[str, Value]:
    code = function.__code__
    return dict(zip(code.co_varnames[: code.co_argcount], given, strict=False)) | named


def check(function: FunctionType, arguments: dict[str, Value]) -> None:
    for name, (expected, is_optional) in _expectations(function).items():
        value = arguments.get(name)
        if value is None or (isinstance(value, Scalar) and value.kind in expected.kinds):
            continue
        meanings = [value.value] if isinstance(value, Static) else []
        meanings += value.cases.meanings.values() if isinstance(value, Scalar) and value.cases else ()
        if not any(expected.accepts(one) or (is_optional and one is None) for one in meanings):
            raise Unsupported(
                f"`{name}` of {function.__name__.replace('__getitem__', 'board[...]')}() must be {expected.words}, "
                f"not {describe(value)}{_advice(name, expected, describe(value))}".replace("]()", "]")
            )


@cache
def _expectations(function: FunctionType) -> dict[str, tuple[Expected, bool]]:
    found = {}
    for name, annotation in function.__annotations__.items():
        if annotation == Directions:
            found[name] = _EXPECTED["Directions"], True
        elif name != "return" and not isinstance(annotation, GenericAlias):
            text = annotation.__name__ if isinstance(annotation, type) else str(annotation)
            if expected := _EXPECTED.get(text.removesuffix(" | None").rpartition(".")[2] if "[" not in text else ""):
                found[name] = expected, text.endswith(" | None")
    return found


def _advice(name: str, expected: Expected, got: str) -> str:
    if CELL in expected.kinds and got == "text":
        return '; grid["a1"] is a cell'
    if CELLS in expected.kinds and got in ("a list", "a tuple", "a generator"):
        return "; grid.cells(...) joins cells into a set"
    if expected.kinds == (CELL,) and got == "a set of cells":
        return "; loop over it, or take .first"
    if name in ("player", "owner", "to") and got == "text":
        return "; players are numbers, from 0"
    if name in ("ending", "piece") and got == "a whole number":
        return f"; name a player by keyword, as in {'player' if name == 'ending' else 'owner'}=0"
    return ""
