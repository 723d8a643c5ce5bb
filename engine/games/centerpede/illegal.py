"""Names the rule that an action breaks. It works from the manual's wording, apart from the compiled rules."""

import re

from trellis.base.errors import quote
from trellis.games.centerpede.board import PLAYERS, Board, Piece
from trellis.games.centerpede.cells import BITS, extent, height, neighbours

_MOVE_OR_GROW = re.compile(r"([a-z]\d+)([-+x])([a-z]\d+)", re.ASCII)
_REMOVE = re.compile(r"x([a-z]\d+)", re.ASCII)


class Legality:
    """Each `objection` is the broken rule in words, or None for a legal action."""

    def __init__(self, board: Board) -> None:
        self._board = board
        self._occupants = board.occupants()

    def objection(self, token: str) -> str | None:
        if removal := _REMOVE.fullmatch(token):
            return _off_board(removal[1]) or self._objection_to_removing(removal[1])
        action = _MOVE_OR_GROW.fullmatch(token)
        if not action:
            return "an action is a move (g4-g5), a growth (h1+h2) or a removal (xg11)"
        source, sign, target = action.groups()
        if sign == "x":
            return f"no piece captures by moving; a removal names only the enemy piece, as in {quote('x' + target)}"
        if cause := _off_board(source) or _off_board(target) or self._objection_to_naming(source, self._board.side):
            return cause
        piece = self._occupants[source]
        return self._objection_to_moving(piece, target) if sign == "-" else self._objection_to_growing(piece, target)

    def exits(self, piece: Piece) -> list[str]:
        """The cells that a piece could move to, were its owner to act."""
        return [target for target in neighbours(piece.cells[0]) if not self._objection_to_moving(piece, target)]

    def obstacles(self, piece: Piece) -> dict[str, Piece]:
        """The cells, with their pieces, that bar a piece's way in the directions that it may take."""
        head, tail, found = piece.cells[0], piece.cells[-1], {}
        for target in neighbours(head):
            if not (_is_further(target, head, piece.side) or _is_further(head, tail, piece.side)):
                continue
            if target in self._occupants:
                found[target] = self._occupants[target]
            elif piece.kind != "worker":
                found |= {
                    cell: other for cell, other in self._chains_touching(target, head) if other.side == piece.side
                }
        return found

    def _objection_to_naming(self, cell: str, side: int) -> str | None:
        """An action names a piece of the given side by the cell of its worker or its head."""
        piece = self._occupants.get(cell)
        if piece is None:
            return f"there is no piece on {cell}"
        if piece.side != side:
            mover = PLAYERS[self._board.side]
            if side == self._board.side:
                return f"{cell} holds a {PLAYERS[piece.side]} piece, and {mover} is to act"
            return f"{cell} holds one of {mover}'s own pieces, and only an enemy piece can be removed"
        if cell != piece.cells[0]:
            return f"{cell} is in the body of {piece}, and an action names the head"
        return None

    def _objection_to_moving(self, piece: Piece, target: str) -> str | None:
        head, tail = piece.cells[0], piece.cells[-1]
        if target not in neighbours(head):
            return f"a piece moves one cell, and {target} does not touch {head}"
        if target in self._occupants:
            return f"{target} is not empty"
        if not _is_further(target, head, piece.side):
            if piece.kind == "worker":
                return "a worker steps only forward"
            if head == tail:
                return "a centerpede of one cell steps only forward"
            if not _is_further(head, tail, piece.side):
                return f"a head steps backward only if it is further forward than its tail, and the tail is on {tail}"
        if piece.kind == "worker":
            return None
        for cell, other in self._chains_touching(target, besides=head):
            if other == piece:
                return f"a head may not touch its own body, and {target} touches {cell}"
            if other.side == piece.side:
                return f"friendly centerpedes may not touch, and {target} touches {cell}"
        return None

    def _objection_to_growing(self, piece: Piece, target: str) -> str | None:
        tail = piece.cells[-1]
        if piece.kind == "worker":
            return "a worker cannot grow"
        if not self._board.colonies[piece.side].reserve:
            return f"growing costs a stone, and {PLAYERS[piece.side]}'s reserve is empty"
        if target not in neighbours(tail):
            return f"a centerpede grows at its tail, and {target} does not touch {tail}"
        if target in self._occupants:
            return f"{target} is not empty"
        if touched := self._chains_touching(target, besides=tail):
            return f"a new tail may touch no other cell of any centerpede, and {target} touches {touched[0][0]}"
        return None

    def _objection_to_removing(self, cell: str) -> str | None:
        if cause := self._objection_to_naming(cell, 1 - self._board.side):
            return cause
        piece = self._occupants[cell]
        exits = self.exits(piece)
        return f"only a piece with no move can be removed, and {piece} can go to {', '.join(exits)}" if exits else None

    def _chains_touching(self, target: str, besides: str) -> list[tuple[str, Piece]]:
        cells = [cell for cell in neighbours(target) if cell != besides and cell in self._occupants]
        return [(cell, self._occupants[cell]) for cell in cells if self._occupants[cell].kind != "worker"]


def _off_board(cell: str) -> str | None:
    return None if cell in BITS else f"{quote(cell)} is off the board: {extent(cell)}"


def _is_further(cell: str, other: str, side: int) -> bool:
    return height(cell) > height(other) if side == 0 else height(cell) < height(other)
