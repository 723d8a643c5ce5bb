"""The functions that the compiler knows itself, because they are not written in terms of others."""

import ast
from collections.abc import Callable
from typing import TYPE_CHECKING, Any

from trellis.kit.board import Board
from trellis.kit.cells import Cells
from trellis.kit.compiler import lists, mathematics, operators, prelude
from trellis.kit.compiler.values import (
    BLANK,
    BOOL,
    CELL,
    CELLS,
    FLOAT,
    INT,
    NONE,
    SYMBOL,
    ArrayRef,
    BoardRef,
    Generator,
    Group,
    OfferRef,
    Range,
    Scalar,
    Static,
    Unsupported,
    Value,
    describe,
    finite,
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
    return _each(t, direction, "a direction", lambda one: _stride(t, code, t.grid.way(one).strides))


@_native(Cells.neighbours)
def _neighbours(t: "Translator", self: Value, directions: Value = NONE) -> Value:
    code, grid = t.code(self, CELLS), t.grid
    strides = t.tabulate(lambda one: grid.strides(grid.each(one)), [directions]) or directions
    found = _each(t, strides, "directions that are known before play", lambda one: _stride(t, code, one))
    return operators.binary(t, operators.BINARY[ast.BitAnd], found, Static(grid.all))


def _stride(t: "Translator", cells: str, strides: tuple[tuple[int, int], ...]) -> Value:
    parts = [f"offset({cells} & (Set){t.unit.bits(sources)}, {offset})" for offset, sources in strides]
    return t.keep(CELLS, " | ".join(parts)) if parts else Static(t.grid.none)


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
    name = t.array("State", 1)
    t.emit(f"*{name} = *{board.code};")
    return BoardRef(name, board.mover, writable=True)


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
        start = t.code(origin, CELL, "the origin of a move") if one.verb == "move" else "NOWHERE"
        if one.verb == "move":
            row = sum(other.verb == "move" for other in offer.families[:slot])
            t.fail_if(f"is_too_far({start}, {cells})", TOO_FAR)
            t.emit(f"offer_from(&offers->from[{row}], {start}, {cells});")
        if not offer.by_chance:
            found = f"(Offer){{{slot}, {start}, first({cells})}}"
            t.emit(f"if (only_one && is_enough({cells})) return *only_one = {found}, 0;")
        t.emit(f"offers->sets[{slot}] |= {cells};")
        if offer.by_chance:
            t.emit(f"offers->weights[{slot}] = {t.code(weight, INT, 'a weight')};")

    return _each(t, family, "a kind of move that is known before play", add)


# ---- Built-in functions

NATIVES |= {**mathematics.TRANSLATIONS, list.append: lists.append, prelude.shorten: lists.shorten}


@_native(len)
def _len(t: "Translator", value: Value) -> Value:
    if kind_of(value) in (CELL, CELLS):
        return t.keep(INT, f"count({t.code(value, CELLS)})")
    if isinstance(value, Group):
        return Static(len(value.items))
    if isinstance(value, ArrayRef) and not value.per_cell:
        return t.keep(INT, value.length) if value.length else Static(value.size)
    if isinstance(value, Range):
        return t.call(Static(prelude.range_length), value.bounds, {})
    if kind_of(value) == SYMBOL and (length := t.tabulate(len, [value])):
        return length
    raise Unsupported(f"{describe(value)} has no len(); to count, write sum(1 for ...)")


@_native(bool)
def _bool(t: "Translator", value: Value) -> Value:
    return t.truth(value)


@_native(int)
def _int(t: "Translator", value: Value) -> Value:
    if kind_of(value) == SYMBOL and (number := t.tabulate(int, [value])):
        return number
    if kind_of(value) == BOOL:
        return operators.binary(t, operators.ADD, value, Static(0))
    return mathematics.whole(t, value, "trunc") if kind_of(value) == FLOAT else _as(t, value, INT)


@_native(float)
def _float(t: "Translator", value: Value) -> Value:
    return _as(t, value, FLOAT)


def _as(t: "Translator", value: Value, kind: str) -> Value:
    return value if kind_of(value) == kind else t.keep(kind, t.code(value, kind, f"the argument of {kind}()"))


@_native(pow)
def _pow(t: "Translator", base: Value, exponent: Value) -> Value:
    return operators.binary(t, operators.BINARY[ast.Pow], base, exponent)


@_native(range)
def _range(t: "Translator", first: Value, stop: Value | None = None, step: Value | None = None) -> Value:
    bounds = [t.plain(bound) for bound in (Static(0) if stop is None else first, stop or first, step or Static(1))]
    codes = [t.code(bound, INT, "a bound of range()") for bound in bounds]
    if step:
        t.fail_if(f"{codes[2]} == 0", ValueError("the step of range() must not be zero"))
    return Range(t.generator(prelude.count_, bounds).run, bounds)


@_native(isinstance)
def _isinstance(t: "Translator", value: Value, classes: Value) -> Value:
    if isinstance(classes, Static) and kind_of(value) != SYMBOL:
        return Static(issubclass(t.class_of(value), classes.value))
    if answer := t.tabulate(isinstance, [value, classes]):
        return answer
    raise Unsupported("the classes in isinstance() must be known before play")


@_native(getattr)
def _getattr(t: "Translator", value: Value, name: Value) -> Value:
    return _each(t, name, "a name", lambda text: t.attribute(value, text))


@_native(tuple)
def _tuple(t: "Translator", items: Value) -> Value:
    return group(t.collect(items))


@_native(list)
def _list(t: "Translator", items: Value) -> Value:
    found = lists.gather(t, items)
    return found if isinstance(found, ArrayRef) else lists.fixed(t, "the list", t.collect(found)) or found


def _sequence(t: "Translator", items: Value) -> Value:
    """The same items, in something that has a length and takes an index."""
    is_so = isinstance(items, ArrayRef) or (isinstance(items, Group) and items.keys is None)
    if kind_of(items) == SYMBOL:
        return t.tabulate(finite, [items]) or items
    return items if is_so else lists.gather(t, items)


@_native(zip)
def _zip(t: "Translator", first: Value, *others: Value, strict: Value = NONE) -> Value:
    return t.generator(prelude.zip_, [strict, *(_sequence(t, one) for one in (first, *others))])


@_native(reversed)
def _reversed(t: "Translator", items: Value) -> Value:
    if isinstance(items, Range):
        return t.call(Static(prelude.range_backwards), items.bounds, {})
    if isinstance(items, Generator) or kind_of(items) in (CELL, CELLS):
        raise Unsupported(f"{describe(items)} cannot be reversed; make a list() of it first")
    return t.generator(prelude.reversed_, [_sequence(t, items)])


def _extreme(greatest: bool) -> Callable[..., Value]:
    def translation(t: "Translator", *values: Value, default: Value | None = None, key: Value = NONE) -> Value:
        if len(values) == 1 or key is not NONE:
            items = values[0] if len(values) == 1 else group(list(values))
            return t.call(Static(prelude.extreme), [items, Static(greatest), key, BLANK, *filter(None, [default])], {})
        best = values[0]
        for value in values[1:]:
            better = operators.compare(t, operators.COMPARISONS[ast.Gt if greatest else ast.Lt], value, best)
            best = t.branch(better, lambda: value, lambda: best)  # noqa: B023
        return best

    return translation


NATIVES[min], NATIVES[max] = _extreme(False), _extreme(True)
