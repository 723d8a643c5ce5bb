"""Reads and writes what lies in memory: the fields of a board, and the items of arrays."""

from trellis.kit.board import cannot_assign
from trellis.kit.compiler.flow import Flow
from trellis.kit.compiler.unit import INT_LIMIT
from trellis.kit.compiler.values import (
    BOOL,
    CELL,
    CELLS,
    FLOAT,
    INT,
    SYMBOL,
    ArrayRef,
    BoardRef,
    Static,
    Unsupported,
    Value,
    describe,
)
from trellis.kit.fields import OFF_THE_BOARD, Slot
from trellis.kit.layout import Field, Layout

KINDS = {"flag": BOOL, "number": INT, "real": FLOAT, "cell": CELL, "cells": CELLS, "choice": SYMBOL}
_MOST_NUMBERS = 65  # A field with so few values may choose a direction or a row of a table.
_READ_ONLY = "only `apply`, `after` and `blocked` may change the board; try things out on board.copy()"


def member(layout: Layout, field: Field) -> str:
    """A field's name in the C struct."""
    return f"f{list(layout.fields).index(field.name)}"


def read_field(flow: Flow, board: BoardRef, field: Field) -> Value:
    code = f"{board.code}->{member(flow.unit.layout, field)}"
    if field.shape == "one":
        return _load(flow, f"{code}[0]", field.slot)
    return ArrayRef(code, field.name, field.slot, field.size, per_cell=field.shape == "cells", writable=board.writable)


def write_field(flow: Flow, board: BoardRef, name: str, value: Value) -> None:
    layout = flow.unit.layout
    field = layout.fields.get(name)
    if field is None or field.shape != "one":
        raise Unsupported(cannot_assign(layout, name))
    if not board.writable:
        raise Unsupported(_READ_ONLY)
    _store(flow, f"{board.code}->{member(layout, field)}[0]", field.slot, name, value)


def read_item(flow: Flow, array: ArrayRef, index: Value) -> Value:
    return _load(flow, _item(flow, array, index), array.slot)


def write_item(flow: Flow, array: ArrayRef, index: Value, value: Value) -> None:
    if not array.writable:
        raise Unsupported(_READ_ONLY)
    _store(flow, _item(flow, array, index), array.slot, array.name, value, array.is_list)


def _item(flow: Flow, array: ArrayRef, index: Value) -> str:
    if array.per_cell:
        at = flow.code(index, CELL, f"the index of `{array.name}`")
        flow.fail_if(f"{at} == NOWHERE", OFF_THE_BOARD)
        return f"{array.code}[{at}]"
    at, size = flow.code(index, INT, f"the index of `{array.name}`"), array.size
    error = IndexError("list index out of range")
    if not array.code:
        flow.fail(error)
    if isinstance(index, Static) and not array.length:
        if not -size <= index.value < size:
            flow.fail(error)
        return f"{array.code}[{index.value % size}]"
    length = array.length or size
    flow.fail_if(f"{at} < -{length} || {at} >= {length}", error)
    return f"{array.code}[{at} < 0 ? {at} + {length} : {at}]"


def _load(flow: Flow, code: str, slot: Slot) -> Value:
    if slot.kind == "choice":
        return flow.select(flow.keep(INT, code).code, dict(enumerate(slot.choices)))
    few = slot.kind == "number" and slot.high - slot.low < _MOST_NUMBERS
    return flow.keep(KINDS[slot.kind], code, {n: n for n in range(slot.low, slot.high + 1)} if few else None)


def _store(flow: Flow, code: str, slot: Slot, name: str, value: Value, is_list: bool = False) -> None:
    if slot.kind == "choice":
        number = flow.tabulate(lambda choice: slot.choices.index(slot.checked(choice, name)), [value])
        if number is None:
            raise Unsupported(f"`{name}` is one of {', '.join(map(str, slot.choices))}, not {describe(value)}")
        flow.emit(f"{code} = {flow.code(number, INT)};")
        return
    new = flow.code(value, KINDS[slot.kind], f"what goes into `{name}`{', like its first items,' * is_list}")
    if slot.kind == "number" and slot.high < INT_LIMIT:
        cases = flow.cases(value)
        if not cases or not all(isinstance(n, int) and slot.low <= n <= slot.high for n in cases.meanings.values()):
            flow.fail_if(f"{new} < {slot.low}LL || {new} > {slot.high}LL", slot.out_of_range(name))
    flow.emit(f"{code} = {new};")
