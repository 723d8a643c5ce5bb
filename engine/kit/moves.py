"""Moves, and how the rules offer them.

Moves are offered as sets. All that differ only in their target cell, or in their number, form a *family*, so a
position's legal moves are one bitboard for each family, and a playout picks from those without making a list.
"""

from collections import Counter
from collections.abc import Sequence
from functools import cache
from itertools import product
from typing import TYPE_CHECKING, NamedTuple

from trellis.base.errors import quote
from trellis.kit.cells import Cell, Cells
from trellis.kit.directions import Direction, Directions
from trellis.kit.fields import HIGHEST, Array
from trellis.kit.grid import Way
from trellis.kit.marks import tabulated
from trellis.kit.pieces import Piece

if TYPE_CHECKING:
    from trellis.kit.board import Board
    from trellis.kit.layout import Layout

NUMBERS = 64  # A choice's number is below this.
_MOST_ROLLS = 6**5


class Family(NamedTuple):
    verb: str  # place, step, move, remove, pick, pass, choice, number, draw or dice
    kind: str
    piece: Piece | None = None
    way: Way | None = None  # Of a step, or of a choice that points somewhere
    label: str = ""  # Of a draw
    shape: tuple[int, ...] = ()  # How many dice and sides, or the index of a draw

    @property
    def has_cells(self) -> bool:
        return self.verb in ("place", "step", "move", "remove", "pick")

    @property
    def direction(self) -> Direction | None:
        return self.way.direction if self.way else None

    @property
    def rolls(self) -> dict[tuple[int, ...], int]:
        """Each outcome of the dice, the highest die first, with how many rolls give it."""
        return _rolls(*self.shape) if self.verb == "dice" else {(): 1}

    @property
    def outcomes(self) -> tuple[tuple[int, ...], ...]:
        return ((),) * NUMBERS if self.verb == "number" else tuple(self.rolls)

    @property
    def numbers(self) -> tuple[int, ...]:
        if self.verb == "number":
            return tuple(range(NUMBERS))
        return self.shape if self.verb == "draw" else tuple(map(sum, self.rolls))


class Move:
    """A step of a player or of chance. A cell that it does not have is `grid.nowhere`."""

    __slots__ = ("_family", "_index", "origin", "to")

    def __init__(self, family: Family, index: int, origin: Cell, to: Cell) -> None:
        self._family, self._index, self.origin, self.to = family, index, origin, to

    @property
    def kind(self) -> str:
        """What it was offered as: "place", "move", "remove", "pick", "pass", "dice", "draw", or a word of yours."""
        return self._family.kind

    @property
    def piece(self) -> Piece | None:
        """The piece that is placed, or that the moving one becomes."""
        return self._family.piece

    @property
    def direction(self) -> Direction | None:
        """That of a `step`, or what a choice is `toward`."""
        return self._family.direction

    @property
    def number(self) -> int:
        """The number of a choice, the sum of the dice, or the index of a draw."""
        return self._family.numbers[self._index]

    @property
    def dice(self) -> tuple[int, ...]:
        """The dice, from the highest down."""
        return self._family.outcomes[self._index]

    def __repr__(self) -> str:
        cells = " ".join(cell.name for cell in (self.origin, self.to) if cell)
        return f"<{self.kind} {cells or self.dice or self.number}>"


class Offer:
    """Takes the legal moves. It is true once it has one. Offering a move twice does no harm.

    In `chances` it takes the outcomes, each as likely as its `weight` says.
    """

    def __init__(self, board: "Board") -> None:
        self._board = board
        self.targets: dict[tuple[Family, Cell], int] = {}  # By family and, for `move`, origin
        self.weights: dict[Family, int] = {}

    def __bool__(self) -> bool:
        return bool(self.targets)

    def place(self, cells: Cells, piece: Piece | None = None, *, kind: str = "place", weight: int = 1) -> None:
        """Put a piece, by default of the first kind, on any one of these cells."""
        layout = self._board._layout
        self._weighted(_family(layout, "place", kind, layout.pieces[0] if piece is None else piece), cells, weight)

    def step(
        self,
        pieces: Cells,
        directions: Directions = None,
        onto: Cells | None = None,
        *,
        kind: str = "move",
        becomes: Piece | None = None,
    ) -> None:
        """Move any one of these pieces a step, by default to an empty neighbour. What it lands on is captured."""
        board = self._board
        allowed = board.empty if onto is None else onto
        for direction in board.grid.each(directions):
            family = _family(board._layout, "step", kind, becomes, board.grid.way(direction))
            self._weighted(family, Cells.shift(pieces, direction) & allowed, 1)

    def move(self, origin: Cell, targets: Cells, *, kind: str = "move", becomes: Piece | None = None) -> None:
        """Move the piece on one cell to any one of `targets`. What it lands on is captured."""
        if origin:
            self._add(_family(self._board._layout, "move", kind, becomes), targets, 1, origin)

    def remove(self, cells: Cells, *, kind: str = "remove", weight: int = 1) -> None:
        """Take away the piece on any one of these cells."""
        self._weighted(_family(self._board._layout, "remove", kind), cells, weight)

    def pick(self, cells: Cells, *, kind: str = "pick", weight: int = 1) -> None:
        """Choose any one of these cells. What that does is up to `after`."""
        self._weighted(_family(self._board._layout, "pick", kind), cells, weight)

    def pass_turn(self) -> None:
        self._add(Family("pass", "pass"), 0, 1, None)

    def choice(self, kind: str, number: int | None = None, *, toward: Direction | None = None, weight: int = 1) -> None:
        """A move without a cell: "swap", "take" with a number from 0 to 63, or "tilt" toward a direction."""
        layout, way = self._board._layout, None if toward is None else self._board.grid.way(toward)
        if number is None:
            self._weighted(_family(layout, "choice", kind, None, way), 0, weight)
        elif 0 <= number < NUMBERS:
            self._weighted(_family(layout, "number", kind, None, way), number, weight)
        else:
            raise ValueError("the number of a choice must be from 0 to 63")

    def dice(self, count: int = 1, sides: int = 6) -> None:
        """Every roll of some dice."""
        self._add(_dice(count, sides), 0, 1, None)

    def draw(self, bag: Array[int] | Sequence[int], names: Sequence[str]) -> None:
        """One thing from a bag that holds `bag[i]` of `names[i]`. Taking it out is up to `after`."""
        for index in range(len(names)):
            self._weighted(_draw(index, names[index]), 0, bag[index])

    def _weighted(self, family: Family, targets: Cells | int, weight: int) -> None:
        if not 0 <= weight <= HIGHEST:
            raise ValueError("a weight must be a whole number from 0 to 2**31 - 1")
        if weight:
            self._add(family, targets, weight, None)

    def _add(self, family: Family, targets: Cells | int, weight: int, origin: Cell | None) -> None:
        """`targets` are cells, or one index. The latest weight holds for the whole family."""
        bits = targets.bits if isinstance(targets, Cells) else 1 << targets
        key = family, self._board.grid.nowhere if origin is None else origin
        self.weights[family] = weight
        if bits:
            self.targets[key] = self.targets.get(key, 0) | bits


@tabulated
def _family(layout: "Layout", verb: str, kind: str, piece: Piece | None = None, way: Way | None = None) -> Family:
    if piece is not None:
        layout.kind_number(piece)
    return Family(verb, _word(kind), piece, way)


@tabulated
def _dice(count: int, sides: int) -> Family:
    if not (0 < count <= 12 and 1 < sides <= 1000 and sides**count <= _MOST_ROLLS):
        raise ValueError(f"one step can roll dice in at most {_MOST_ROLLS} ways; roll more of them in several steps")
    return Family("dice", "dice", shape=(count, sides))


@tabulated
def _draw(index: int, name: str) -> Family:
    return Family("draw", "draw", label=_word(name), shape=(index,))


@cache
def _rolls(count: int, sides: int) -> dict[tuple[int, ...], int]:
    rolls = Counter(tuple(sorted(dice, reverse=True)) for dice in product(range(1, sides + 1), repeat=count))
    return dict(sorted(rolls.items()))


def _word(word: str) -> str:
    letters = word.replace("-", "").replace("_", "") if isinstance(word, str) else ""
    if not (letters.isascii() and letters.isalnum() and letters == letters.lower() and len(word) <= 24):
        raise ValueError(f"a kind of move is called {quote(word)}; expected a short word in lower case, without spaces")
    return word
