"""What the functions of one C file share: constants, tables, and the places where the rules can fail."""

import math
from collections.abc import Mapping
from typing import Any, NamedTuple

from trellis.kit.board import Refused
from trellis.kit.compiler.values import CELL, CELLS, FLOAT, Unsupported
from trellis.kit.layout import Layout

INT_LIMIT = 2**63


class Place(NamedTuple):
    """A line of the author's."""

    file: str
    line: int
    function: str


class Site(NamedTuple):
    """Compiled rules fail by returning the number of one of these, from 1, and refuse a move by its negative.

    So no text of the author's is in the C.
    """

    place: Place
    error: BaseException


class Unit:
    def __init__(self, layout: Layout) -> None:
        self.layout = layout
        self.sites: list[Site] = []
        self.prints: list[Place] = []
        self._site_numbers: dict[object, int] = {}
        self._tables: dict[tuple[str, str], str] = {}

    def site(self, place: Place, error: BaseException) -> int:
        key = place, type(error), str(error)
        if key not in self._site_numbers:
            self.sites.append(Site(place, error))
            self._site_numbers[key] = len(self.sites)
        return -self._site_numbers[key] if isinstance(error, Refused) else self._site_numbers[key]

    def literal(self, kind: str, value: Any) -> str:
        if kind == CELLS:
            return self.bits(value.bits) if self.layout.lanes == 1 else f"((Set){self.bits(value.bits)})"
        if kind == CELL:
            return str(value.bit)
        if kind == FLOAT:
            if not math.isfinite(value):
                return {"inf": "__builtin_inf()", "-inf": "(-__builtin_inf())"}.get(str(value), '__builtin_nan("")')
            return f"({float(value).hex()})"
        if not -INT_LIMIT < value < INT_LIMIT:
            raise Unsupported("this number needs more than 64 bits; keep a board in a set of cells, not in a number")
        return f"({value:d}LL)" if value < 0 else f"{value:d}LL"

    def bits(self, bits: int) -> str:
        """The initializer of a Set."""
        words = [f"{bits >> 64 * lane & 2**64 - 1:#x}ULL" for lane in range(self.layout.lanes)]
        return words[0] if len(words) == 1 else "{" + ",".join(words) + "}"

    def table(self, c_type: str, items: list[str]) -> str:
        """The name of a constant array."""
        return self._tables.setdefault((c_type, ",".join(items)), f"table{len(self._tables)}")

    def numbers(self, numbers: list[int]) -> str:
        """The name of a constant array of the narrowest type that holds these."""
        largest = max(map(abs, numbers))
        bits = next(bits for bits in (8, 16, 32, 64) if largest < 1 << bits - 1 or bits == 64)
        return self.table(f"int{bits}_t", [self.literal("int", n) if bits == 64 else str(int(n)) for n in numbers])

    def lookup(self, kind: str, key: str, values: Mapping[int, Any]) -> str:
        """The expression that gives `values[key]`."""
        low, high = min(values), max(values)
        if kind == "bool" and 0 <= low <= high < 64:
            return f"(int)({sum(1 << at for at, value in values.items() if value):#x}ULL >> {key} & 1)"
        if high - low > 16 * len(values) + 512:
            *others, last = ((at, self.literal(kind, value)) for at, value in values.items())
            return f"({''.join(f'{key} == {at}LL ? {code} : ' for at, code in others)}{last[1]})"
        filler = values[low]
        row = [values.get(at, filler) for at in range(low, high + 1)]
        if kind == CELLS:
            name = self.table("Set", [self.bits(cells.bits) for cells in row])
        elif kind == FLOAT:
            name = self.table("double", [self.literal(FLOAT, number) for number in row])
        else:
            numbers = {at: value.bit for at, value in values.items()} if kind == CELL else values
            if all(at == number for at, number in numbers.items()):
                return key
            name = self.numbers([cell.bit for cell in row] if kind == CELL else row)
        item = f"{name}[{key} - ({low})]" if low else f"{name}[{key}]"
        return f"(int64_t){item}" if kind == "int" else item

    def definitions(self) -> str:
        return "".join(f"static const {kind} {name}[] = {{{items}}};\n" for (kind, items), name in self._tables.items())
