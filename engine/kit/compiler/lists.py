"""Lists that the rules make: C arrays of numbers, flags or cells, with a length that is fixed or that changes."""

from collections.abc import Sequence
from typing import TYPE_CHECKING

from trellis.kit.compiler.flow import Flow
from trellis.kit.compiler.places import KINDS
from trellis.kit.compiler.unit import INT_LIMIT
from trellis.kit.compiler.values import (
    C_TYPES,
    INT,
    NONE,
    SYMBOL,
    ArrayRef,
    Unsupported,
    Value,
    common_kind,
    describe,
    group,
    kind_of,
)
from trellis.kit.compiler.writer import Lines
from trellis.kit.fields import Slot

if TYPE_CHECKING:
    from trellis.kit.compiler.translator import Translator

LONGEST_LIST = 1024
_TOO_LONG = f"a list in compiled rules has at most {LONGEST_LIST} items"


def fixed(flow: Flow, name: str, items: Sequence[Value], times: int = 1) -> ArrayRef | None:
    """`items * times`; None if the items are not of a kind that an array holds."""
    kind = _kind_for(items)
    if kind is None or times < 1:
        return None
    size = len(items) * times
    if size > LONGEST_LIST:
        raise Unsupported(_TOO_LONG)
    code = flow.array(C_TYPES[kind], size)
    for index, item in enumerate(items):
        value = flow.code(item, kind)
        flow.emit(f"UNROLL for (int i = {index}; i < {size}; i += {len(items)}) {code}[i] = {value};")
    return ArrayRef(code, name, _slot(kind), size, is_list=True)


def growing(flow: Flow, name: str, items: Sequence[Value] = ()) -> ArrayRef:
    """A list whose length changes. What it holds is decided by the first thing that goes into it."""
    array = ArrayRef("", name, _slot(INT), LONGEST_LIST, is_list=True)
    array.length = flow.keep(INT, "0").code
    flow.empty_lists.append(array)
    if items:
        _choose_item_type(flow, array, items)
    for item in items:
        append(flow, array, item)
    return array


def append(flow: Flow, array: ArrayRef, item: Value) -> Value:
    _require_growing(array)
    if not array.code:
        _choose_item_type(flow, array, [item])
    code = flow.code(item, KINDS[array.slot.kind], f"what goes into `{array.name}`, like its first item,")
    flow.fail_if(f"{array.length} == {array.size}", OverflowError(_TOO_LONG))
    flow.emit(f"{array.code}[{array.length}++] = {code};")
    return NONE


def shorten(flow: Flow, array: ArrayRef, length: Value) -> Value:
    _require_growing(array)
    flow.emit(f"{array.length} = {flow.code(length, INT)};")
    return NONE


def gather(t: "Translator", value: Value) -> Value:
    """The items of anything that a loop can run over. If their number is known before play, they need no array."""
    start: Lines = []
    t.lines.append(start)
    found: list[tuple[Value, Lines]] = []
    path, is_fixed = t.path, True

    def add(item: Value) -> None:
        nonlocal is_fixed
        is_fixed = is_fixed and t.path == path
        found.append((item, []))
        t.lines.append(found[-1][1])

    before, t.collecting, t.consumed = t.collecting, True, frozenset()
    try:
        t.iterate(value, add)
    finally:
        t.collecting = before
    if is_fixed:
        return group([item for item, _ in found], list)
    with t.writing(start):
        array = growing(t, "the list")
    _choose_item_type(t, array, [item for item, _ in found])
    for item, gap in found:
        with t.writing(gap):
            append(t, array, item)
    return array


def _choose_item_type(flow: Flow, array: ArrayRef, items: Sequence[Value]) -> None:
    kind = _kind_for(items)
    if kind is None:
        odd = next((item for item in items if _kind_for([item]) is None), None)
        raise Unsupported(
            "a list that changes in play holds numbers, flags, cells or sets of cells, "
            f"not {describe(odd) if odd else 'a mix of them'}; keep a list for each part, or `yield` the items instead"
        )
    array.slot, array.code = _slot(kind), flow.array(C_TYPES[kind], array.size)


def _kind_for(items: Sequence[Value]) -> str | None:
    kind = common_kind(set(map(kind_of, items)))
    return None if kind == SYMBOL or not items else kind


def _slot(kind: str) -> Slot:
    return Slot(next(word for word, its in KINDS.items() if its == kind), low=-INT_LIMIT, high=INT_LIMIT)


def _require_growing(array: ArrayRef) -> None:
    if not array.length:
        raise Unsupported(f"the length of `{array.name}` is fixed; change it in the function that makes the list")
