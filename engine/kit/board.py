"""The position as the rules see it. The compiler translates these methods as it does an author's."""

from typing import TYPE_CHECKING, Any, NoReturn, Self

from trellis.kit.cells import Cell, Cells
from trellis.kit.fields import Array
from trellis.kit.pieces import Piece

if TYPE_CHECKING:
    from collections.abc import Sequence

    from trellis.kit.grid import Grid
    from trellis.kit.layout import Layout

_MOST_PASSES = 9


class Refused(Exception):
    """A move that turned out to be illegal while it was played."""


class Board:
    """Pieces on a grid, and whose turn it is. Derive from it to hold more. Players are numbers, from 0."""

    grid: "Grid"
    _layout: "Layout"
    _owned: Array[Cells]
    _kinds: Array[Cells]
    _mover: int
    _chance: bool
    _winners: int
    _eliminated: int
    _ending: int
    _passes: int
    _next: int
    _captured: Piece | None

    # ---- Looking

    @property
    def mover(self) -> int:
        """The player whose turn it is. In `after` it is still the one who made the move."""
        return self._mover

    @property
    def opponent(self) -> int:
        """The next player after the mover who is still in the game."""
        return self._first_left((self.mover + 1) % len(self._owned))

    @property
    def awaits_chance(self) -> bool:
        """Whether a step of chance comes next."""
        return self._chance

    @property
    def mine(self) -> Cells:
        return self._owned[self.mover]

    @property
    def theirs(self) -> Cells:
        """The pieces of all other players."""
        found = self.grid.none
        for player in range(len(self._owned)):
            if player != self.mover:
                found |= self._owned[player]
        return found

    @property
    def occupied(self) -> Cells:
        found = self.grid.none
        for cells in self._owned:
            found |= cells
        for number, piece in enumerate(self._layout.kinds):
            if piece.neutral:
                found |= self._kinds[number]
        return found

    @property
    def empty(self) -> Cells:
        return self.occupied ^ self.grid.all

    @property
    def passes(self) -> int:
        """How many of the latest moves were passes."""
        return self._passes

    @property
    def captured(self) -> Piece | None:
        """In `after`: the piece that the move landed on or removed."""
        return self._captured

    def of(self, player: int) -> Cells:
        """A player's pieces."""
        return self._owned[player]

    def is_eliminated(self, player: int) -> bool:
        return self._layout.can_eliminate and self._eliminated >> player & 1 == 1

    def __getitem__(self, piece: Piece) -> Cells:
        """All pieces of one kind, whoever owns them: `board.mine & board[KING]`."""
        number = self._layout.kind_number(piece)
        return self._kinds[number] if self._layout.kinds else self.occupied

    def piece_at(self, cell: Cell) -> Piece | None:
        for piece in self._layout.pieces:
            if cell in self[piece]:
                return piece
        return None

    def copy(self) -> Self:
        """A board to try something on."""
        return self._layout.unpack(self._layout.pack(self))  # type: ignore[return-value]

    # ---- Changing

    def put(self, cells: Cells, piece: Piece | None = None, owner: int | None = None) -> None:
        """Put pieces in place of what is there: by default the mover's, of the first kind."""
        kind = self._layout.pieces[0] if piece is None else piece
        number = self._layout.kind_number(kind)
        self.remove(cells)
        if self._layout.kinds:
            self._kinds[number] |= cells
        if not kind.neutral:
            self._owned[self.mover if owner is None else owner] |= cells

    def remove(self, cells: Cells) -> None:
        for player in range(len(self._owned)):
            self._owned[player] -= cells
        for number in range(len(self._kinds)):
            self._kinds[number] -= cells

    def move(self, origin: Cell, to: Cell, becomes: Piece | None = None) -> None:
        """Move whatever is on one cell, in place of what is on another."""
        for player in range(len(self._owned)):
            self._owned[player] = _carried(self._owned[player], origin, to)
        for number, piece in enumerate(self._layout.kinds):
            self._kinds[number] = _carried(self._kinds[number], origin, to)
            if becomes is not None:
                self._kinds[number] = self._kinds[number] | to if piece == becomes else self._kinds[number] - to

    def claim(self, cells: Cells, owner: int | None = None) -> None:
        """Give the players' pieces on these cells to the mover, or to another player."""
        taken = self.grid.none
        for player in range(len(self._owned)):
            taken |= self._owned[player] & cells
            self._owned[player] -= cells
        self._owned[self.mover if owner is None else owner] |= taken

    # ---- Who is next. After a player's move the turn passes, and after a step of chance it stays.

    def again(self) -> None:
        """The mover keeps the turn."""
        self._next = self.mover

    def end_turn(self, to: int | None = None) -> None:
        """The turn goes to the next player, or to the one given."""
        self._next = self.opponent if to is None else to

    def chance(self) -> None:
        """A step of chance comes next, in the turn of whoever is next."""
        if not self._layout.has_chance:
            raise TypeError("board.chance() needs the method chances(self, board, offer)")
        self._chance = True

    # ---- The end. The first of these to be called counts. `ending` says how, in a few words that name no winner.
    # A player wins or loses for the whole team.

    def win(self, ending: str = "", player: int | None = None) -> None:
        self._end(self._side_of(player), ending)

    def lose(self, ending: str = "", player: int | None = None) -> None:
        """All other sides share the win."""
        self._end(self._sides_left() & ~self._side_of(player), ending)

    def draw(self, ending: str = "") -> None:
        self._end(self._sides_left(), ending)

    def eliminate(self, ending: str = "", player: int | None = None) -> None:
        """The player has no more turns, but the pieces stay. The last side with a player left wins."""
        if not self._layout.can_eliminate:
            self.lose(ending, player)
            return
        self._eliminated |= 1 << self._checked(player)
        if self._sides_left() in self._layout.sides:
            self._end(self._sides_left(), ending)

    def end(self, ending: str = "") -> None:
        """The game's `scores` decide. The highest wins, and sides that tie share the win."""
        scores, winners, best = self._scores(), 0, 0.0
        for player in range(len(self._owned)):
            if not self.is_eliminated(player):
                if not winners or scores[player] > best:
                    winners, best = self._side_of(player), 1.0 * scores[player]
                elif scores[player] == best:
                    winners |= self._side_of(player)
        self._end(winners, ending)

    def finish(self, lead: float, ending: str = "") -> None:
        """The mover wins with a lead above 0, loses with one below, and draws otherwise."""
        if lead > 0:
            self.win(ending)
        elif lead < 0:
            self.lose(ending)
        else:
            self.draw(ending)

    def refuse(self, reason: str) -> NoReturn:
        """In `after`: the move that was just made is illegal after all, as one that leaves a king in check is."""
        raise Refused(reason)

    # ---- For the kit itself

    def _checked(self, player: int | None) -> int:
        if player is None:
            return self.mover
        if not 0 <= player < len(self._owned):
            raise IndexError("there is no player of that number")
        return player

    def _side_of(self, player: int | None) -> int:
        return self._layout.side_of[self._checked(player)]

    def _sides_left(self) -> int:
        """The bits of all players whose side is still in the game."""
        left = 0
        for side in self._layout.sides:
            if not self._layout.can_eliminate or side & ~self._eliminated:
                left |= side
        return left

    def _first_left(self, player: int) -> int:
        """This player or, if they are eliminated, the next who is not."""
        if not self._layout.can_eliminate or not self._eliminated:
            return player
        for _ in range(len(self._owned) - 1):
            if self.is_eliminated(player):
                player = (player + 1) % len(self._owned)
        return player

    def _scores(self) -> "Sequence[float]":
        scores = self._layout.scores(self)
        if scores is None or len(scores) != len(self._owned):
            raise TypeError("the method scores(self, board) must return a number for each player")
        return scores

    def _end(self, winners: int, ending: str) -> None:
        if not self._winners:
            self._winners = winners
            self._ending = self._layout.ending_number(ending)

    def _begin_step(self, stays: bool) -> None:
        self._next = self.mover if stays else (self.mover + 1) % len(self._owned)
        self._chance = False

    def _count_pass(self, passed: bool) -> None:
        self._passes = min(self._passes + 1, _MOST_PASSES) if passed else 0

    def _end_step(self) -> None:
        if self._winners:
            self._chance = False
        else:
            self._mover = self._first_left(self._next)
        self._next = 0
        self._captured = None

    if not TYPE_CHECKING:

        def __setattr__(self, name: str, value: Any) -> None:
            field = self._layout.fields.get(name)
            if field is None or field.shape != "one":
                raise AttributeError(cannot_assign(self._layout, name))
            vars(self)[name] = field.slot.checked(value, name)

    def __repr__(self) -> str:
        from trellis.kit.diagram import diagram

        return diagram(self)


def cannot_assign(layout: "Layout", name: str) -> str:
    if name in layout.fields:
        return f"`{name}` is an array; assign to its items"
    if hasattr(layout.board_class, name):
        return f"`board.{name}` cannot be assigned; change the board with put, remove, move, claim and end_turn"
    return f"the board has no field `{name}`; declare it in a subclass of Board, and name that in BoardGame[...]"


def _carried(cells: Cells, origin: Cell, to: Cell) -> Cells:
    return (cells - origin) | to if origin in cells else cells - to
