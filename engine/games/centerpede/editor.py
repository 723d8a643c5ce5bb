"""Centerpede's position editor, in which owners of the game can also enter its real start."""

from functools import partial
from typing import Any, Literal

from trellis.base.errors import PositionError
from trellis.games.centerpede.board import PLAYERS, Board, Piece
from trellis.games.centerpede.cells import neighbours
from trellis.games.centerpede.scene import head, populate, segment, worker
from trellis.games.centerpede.setups import MAX_RESERVE
from trellis.rules.editor import ERASER, Editor, Setting, Tool
from trellis.rules.scene import Scene


class CenterpedeEditor(Editor):
    def __init__(self, board: Board) -> None:
        self._pieces = board.pieces()  # The one changed last is last.
        self._turn = {"to_move": PLAYERS[board.side], "actions_left": board.actions_left}
        self._reserves = {player: colony.reserve for player, colony in zip(PLAYERS, board.colonies, strict=True)}

    def tools(self) -> list[Tool]:
        tools = []
        for side, player in enumerate(map(str.capitalize, PLAYERS)):
            tools += [
                Tool(player, "Queen", head(side, queen=True), partial(self._add, side, "Queen")),
                Tool(player, "Head", head(side, queen=False), partial(self._add, side, "centerpede")),
                Tool(player, "Tail", segment(side), partial(self._grow, side), "Click next to a head or a tail."),
                Tool(player, "Worker", worker(side), partial(self._add, side, "worker")),
            ]
        return [*tools, Tool("Either", "Erase", ERASER, self._cut, "Erasing a stone also erases those behind it.")]

    def settings(self) -> list[Setting]:
        reserves = range(MAX_RESERVE + 1)
        return [
            Setting("Turn", "To move", self._turn, "to_move", PLAYERS),
            Setting("Turn", "Actions left", self._turn, "actions_left", range(1, 3)),
            *(Setting("Reserves", player.capitalize(), self._reserves, player, reserves) for player in PLAYERS),
        ]

    def move(self, origin: str, target: str) -> None:
        piece = next((piece for piece in self._pieces if origin in piece.cells), None)
        if piece is None:
            raise PositionError(f"there is nothing on {origin} to drag")
        if len(piece.cells) > 1:
            raise PositionError(f"{piece} has a body; erase that before you drag its head")
        self._cut(target)
        self._cut(origin)
        self._pieces.append(piece._replace(cells=(target,)))

    def clear(self) -> None:
        self._pieces = []

    def scene(self) -> Scene:
        return populate(self._pieces)

    def document(self) -> dict[str, Any]:
        setup: dict[str, Any] = dict(self._turn)
        for side, player in enumerate(PLAYERS):
            own = [piece for piece in self._pieces if piece.side == side]
            setup[player] = {
                "queen": [cell for piece in own if piece.kind == "Queen" for cell in piece.cells],
                "centerpedes": [piece.cells for piece in own if piece.kind == "centerpede"],
                "workers": [piece.cells[0] for piece in own if piece.kind == "worker"],
                "reserve": self._reserves[player],
            }
        return {"setup": setup}

    def _add(self, side: int, kind: Literal["Queen", "centerpede", "worker"], cell: str) -> None:
        """A second click takes the piece away again, and a new Queen replaces the old one."""
        piece = Piece(side, kind, (cell,))
        was_there = piece in self._pieces
        self._cut(cell)
        if kind == "Queen":
            self._pieces = [other for other in self._pieces if (other.side, other.kind) != (side, kind)]
        if not was_there:
            self._pieces.append(piece)

    def _grow(self, side: int, cell: str) -> None:
        if any(cell in piece.cells for piece in self._pieces):
            raise PositionError(f"{cell} is taken")
        for piece in reversed(self._pieces):
            if piece.side == side and piece.kind != "worker" and cell in neighbours(piece.cells[-1]):
                self._pieces.remove(piece)
                self._pieces.append(piece._replace(cells=(*piece.cells, cell)))
                return
        raise PositionError(f"{cell} does not touch the tail of a {PLAYERS[side]} centerpede")

    def _cut(self, cell: str) -> None:
        pieces = (
            piece._replace(cells=piece.cells[: piece.cells.index(cell)]) if cell in piece.cells else piece
            for piece in self._pieces
        )
        self._pieces = [piece for piece in pieces if piece.cells]
