"""The functions that the compiler knows itself, because they are not written in terms of others."""

import ast
from collections.abc import Callable
from typing import TYPE_CHECKING, Any

from trellis.kit.board import Board
from trellis.kit.cells import Cells
from trellis.kit.compiler import operators, places, prelude
from trellis.kit.compiler.values import (
    BOOL,
    CELL,
    CELLS,
    FLOAT,
    INT,
    NONE,
    SYMBOL,
    ArrayRef,
    BoardRef,
    Group,
    OfferRef,
    Scalar,
    Static,
    Unsupported,
    Value,
    common_kind,
    describe,
    group,
    kind_of,
)
from trellis.kit.fields import PerCell
from trellis.kit.moves import Family, Offer
from trellis.kit.numbering import TOO_FAR

if TYPE_CHECKING:
    from trellis.kit.compiler.translator import Translator

NATIVES: dict[object, Callable[..., Value]] = {}
MOST_FAMILIES = 200
_LARGEST_COUNT = 127  # In counts.h
_SAMPLES = {BOOL: False, INT: 0, FLOAT: 0.0}


def _native(function: object) -> Callable[[Callable[..., Value]], Callable[..., Value]]:
    return lambda translation: NATIVES.setdefault(getattr(function, "fget", function), translation)


def _each(t: "Translator", value: Value, role: str, action: Callable[[Any], Value | None]) -> Value:
    answer = t.each(value, action)
    if answer is None:
        raise Unsupported(f"expected {role}, not {describe(value)}")
    return answer


# ---- Sets of cells


@_native(Cells.first)
def _first(t: "Translator", cells: Value) -> Value:
    code = t.code(cells, CELLS)
    return Scalar(CELL, t.keep(CELL, f"first({code})").code, mask=t.keep(CELLS, f"{code} & up_to_first({code})").code)


@_native(Cells.last)
def _last(t: "Translator", cells: Value) -> Value:
    return t.keep(CELL, f"last({t.code(cells, CELLS)})")


@_native(Cells._without_first)
def _without_first(t: "Translator", cells: Value) -> Value:
    return t.keep(CELLS, f"without_first({t.code(cells, CELLS)})")


@_native(Cells._up_to_first)
def _up_to_first(t: "Translator", cells: Value) -> Value:
    return t.keep(CELLS, f"up_to_first({t.code(cells, CELLS)})")


@_native(Cells._mirrored)
def _mirrored(t: "Translator", cells: Value) -> Value:
    return t.keep(CELLS, f"mirrored({t.code(cells, CELLS)})")


@_native(Cells._offset)
def _offset(t: "Translator", cells: Value, bits: Value) -> Value:
    return t.keep(CELLS, f"offset({t.code(cells, CELLS)}, {t.code(bits, INT)})")


@_native(Cells.shift)
def _shift(t: "Translator", self: Value, direction: Value) -> Value:
    code = t.code(self, CELLS, "what is shifted")

    def shifted(one: Any) -> Value:
        strides = t.grid.way(one).strides
        parts = [f"offset({code} & (Set){t.unit.bits(sources)}, {offset})" for offset, sources in strides]
        return t.keep(CELLS, " | ".join(parts)) if parts else Static(t.grid.none)

    return _each(t, direction, "a direction", shifted)


# ---- Counts on cells


def _bytewise(
    t: "Translator",
    method: Any,
    array: ArrayRef,
    cells: Value,
    number: Value,
    quickly: Callable[[str, str], Value | None],
) -> Value:
    """Translate a method of `PerCell` for counts.h where the counts and the number fit, and else as it is written."""

    def as_written() -> Value:
        return t.inline(method, [array, cells, number], {})

    slot = array.slot
    fits = t.unit.layout.lanes == 1 and slot.kind == "number" and slot.low == 0 and slot.high <= _LARGEST_COUNT
    fits = fits and kind_of(cells) in (CELL, CELLS) and kind_of(number) == INT
    if not fits or not (array.writable or method is PerCell.at_least):
        return as_written()
    code = t.code(number, INT)
    is_small = t.tabulate(lambda n: 0 <= n <= slot.high, [number]) or t.keep(BOOL, f"(uint64_t){code} <= {slot.high}")
    return t.branch(is_small, lambda: quickly(t.code(cells, CELLS), code), as_written)


@_native(PerCell.fill)
def _fill(t: "Translator", array: ArrayRef, cells: Value, value: Value) -> Value:
    def quickly(chosen: str, number: str) -> None:
        t.emit(f"fill_counts({array.code}, {chosen}, {number});")

    return _bytewise(t, PerCell.fill, array, cells, value, quickly)


@_native(PerCell.add)
def _add_to_each(t: "Translator", array: ArrayRef, cells: Value, amount: Value | None = None) -> Value:
    def quickly(chosen: str, number: str) -> None:
        slot = array.slot
        t.fail_if(f"add_counts({array.code}, {chosen}, {number}, {slot.high})", slot.out_of_range(array.name))

    return _bytewise(t, PerCell.add, array, cells, amount or Static(1), quickly)


@_native(PerCell.at_least)
def _at_least(t: "Translator", array: ArrayRef, cells: Value, count: Value) -> Value:
    def quickly(chosen: str, number: str) -> Value:
        return t.keep(CELLS, f"{chosen} & counts_at_least({array.code}, {number})")

    return _bytewise(t, PerCell.at_least, array, cells, count, quickly)


# ---- The board and the offer


@_native(Board.mover)
def _mover(t: "Translator", board: BoardRef) -> Value:
    return Static(board.mover)


@_native(Board.copy)
def _copy(t: "Translator", board: BoardRef) -> Value:
    name = t.variable("State")
    t.emit(f"{name} = *{board.code};")
    return BoardRef(f"(&{name})", board.mover, writable=True)


@_native(Offer._add)
def _add(t: "Translator", offer: OfferRef, family: Value, targets: Value, weight: Value, origin: Value) -> Value:
    def add(one: Family) -> None:
        if one.verb in ("dice", "draw") and not offer.by_chance:
            raise Unsupported("dice and draws belong in chances(); call board.chance() to let chance act next")
        if one not in offer.families:
            offer.families.append(one)
            if len(offer.families) > MOST_FAMILIES:
                raise Unsupported(f"over {MOST_FAMILIES} sorts of move; use offer.move() or a numbered choice")
        slot = offer.families.index(one)
        cells = t.code(targets, CELLS, "the cells of a move") if one.has_cells else f"number({t.code(targets, INT)})"
        if one.verb == "move":
            row = sum(other.verb == "move" for other in offer.families[:slot])
            start = t.code(origin, CELL, "the origin of a move")
            t.fail_if(f"is_too_far({start}, {cells})", TOO_FAR)
            t.emit(f"offer_from(&offers->from[{row}], {start}, {cells});")
        t.emit(f"offers->sets[{slot}] |= {cells};")
        if offer.by_chance:
            t.emit(f"offers->weights[{slot}] = {t.code(weight, INT, 'a weight')};")

    return _each(t, family, "a kind of move that is known before play", add)


# ---- Built-in functions


@_native(len)
def _len(t: "Translator", value: Value) -> Value:
    if kind_of(value) in (CELL, CELLS):
        return t.keep(INT, f"count({t.code(value, CELLS)})")
    if isinstance(value, Group) or (isinstance(value, ArrayRef) and not value.per_cell):
        return Static(len(value.items) if isinstance(value, Group) else value.size)
    if kind_of(value) == SYMBOL and (length := t.tabulate(len, [value])):
        return length
    raise Unsupported(f"{describe(value)} has no len(); to count, write sum(1 for ...)")


@_native(bool)
def _bool(t: "Translator", value: Value) -> Value:
    return operators.truth(t, value)


@_native(int)
def _int(t: "Translator", value: Value) -> Value:
    if kind_of(value) == SYMBOL and (number := t.tabulate(int, [value])):
        return number
    if kind_of(value) != FLOAT:
        return operators.binary(t, operators.ADD, value, Static(0)) if kind_of(value) == BOOL else _as(t, value, INT)
    code = t.code(value, FLOAT)
    t.fail_if(f"!({code} > -0x1p63 && {code} < 0x1p63)", OverflowError("the number needs more than 64 bits"))
    return t.keep(INT, f"(int64_t){code}")


@_native(float)
def _float(t: "Translator", value: Value) -> Value:
    return _as(t, value, FLOAT)


def _as(t: "Translator", value: Value, kind: str) -> Value:
    return value if kind_of(value) == kind else t.keep(kind, t.code(value, kind, f"the argument of {kind}()"))


@_native(range)
def _range(t: "Translator", first: Value, stop: Value | None = None, step: Value | None = None) -> Value:
    bounds = [Static(0) if stop is None else first, stop or first, step or Static(1)]
    for bound in bounds:
        t.code(bound, INT, "a bound of range()")
    return t.call(Static(prelude.count_), bounds, {})


@_native(isinstance)
def _isinstance(t: "Translator", value: Value, classes: Value) -> Value:
    if isinstance(classes, Static) and kind_of(value) != SYMBOL:
        samples: dict[Any, object] = {CELL: t.grid.nowhere, CELLS: t.grid.none, **_SAMPLES}
        return Static(isinstance(samples.get(kind_of(value), () if isinstance(value, Group) else value), classes.value))
    return t.tabulate(isinstance, [value, classes]) or NONE


@_native(getattr)
def _getattr(t: "Translator", value: Value, name: Value) -> Value:
    return _each(t, name, "a name", lambda text: t.attribute(value, text))


@_native(tuple)
def _tuple(t: "Translator", items: Value) -> Value:
    return group(t.collect(items))


@_native(list)
def _list(t: "Translator", items: Value) -> Value:
    collected = t.collect(items)
    return places.new_list(t, "the list", tuple(collected), 1) or group(collected)


def _extreme(greatest: bool) -> Callable[..., Value]:
    def translation(t: "Translator", *values: Value, default: Value = NONE, key: Value | None = None) -> Value:
        if key is not None:
            raise Unsupported("min() and max() have no `key` in compiled rules; write a loop")
        if len(values) == 1:
            return t.call(Static(prelude.extreme), [values[0], Static(greatest), default], {})
        kind = common_kind(set(map(kind_of, values)))
        if kind not in (BOOL, INT, FLOAT):
            raise Unsupported("min() and max() take numbers")
        best = values[0]
        for value in values[1:]:
            better = operators.compare(t, operators.COMPARISONS[ast.Gt if greatest else ast.Lt], value, best)
            best = t.branch(better, lambda: value, lambda: best)  # noqa: B023
        return best

    return translation


NATIVES[min], NATIVES[max] = _extreme(False), _extreme(True)
