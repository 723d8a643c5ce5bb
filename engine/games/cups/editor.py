"""The position editor of CUPS, which also chooses the options."""

from collections.abc import Mapping
from functools import partial
from typing import Any

from trellis.games.cups.board import CUPS, PLAYERS, Board, Square
from trellis.games.cups.scene import PLANT, ZOMBIE, floor
from trellis.games.cups.setup import START_STASH
from trellis.rules.editor import ERASER, Editor, Setting, Tool, move_letter
from trellis.rules.scene import Scene


class CupsEditor(Editor):
    def __init__(self, board: Board, options: Mapping[str, Any], setup: dict[str, Any]) -> None:
        self._options = dict(options)
        self._setup = setup
        # Cups outside a grid that has been made smaller are kept, and come back if it grows again.
        self._cups = {str(square): letter for letter in "PZ" for square in board.squares(letter)}

    def tools(self) -> list[Tool]:
        choices = [("Plant", PLANT, "P"), ("Zombie", ZOMBIE, "Z"), ("Erase", ERASER, ".")]
        return [Tool("Cups", label, icon, partial(self._set, letter)) for label, icon, letter in choices]

    def settings(self) -> list[Setting]:
        options = self._options
        return [
            Setting("Turn", "To move", self._setup, "to_move", PLAYERS),
            *(Setting("Stashes", side.capitalize(), self._setup["stash"], side, range(CUPS + 1)) for side in PLAYERS),
            Setting("Rules", "Rows", options, "rows", range(2, 9)),
            Setting("Rules", "Columns", options, "columns", range(5, 13)),
            Setting("Rules", "Sides of a die", options, "die", range(2, 101)),
            Setting("Rules", "Goal", options, "goal", ("clear_row", "reach_end")),
            Setting("Rules", "Planting", options, "planting", ("anywhere", "ahead")),
        ]

    def move(self, origin: str, target: str) -> None:
        move_letter(self._cups, origin, target)

    def clear(self) -> None:
        self._cups.clear()
        self._setup["stash"].update(zip(PLAYERS, START_STASH, strict=True))

    def scene(self) -> Scene:
        return floor(self._grid())

    def document(self) -> dict[str, Any]:
        return {"options": self._options, "setup": self._setup | {"grid": self._grid()}}

    def _set(self, letter: str, square: str) -> None:
        self._cups[square] = "." if self._cups.get(square) == letter else letter

    def _grid(self) -> list[str]:
        rows, columns = range(self._options["rows"]), range(self._options["columns"])
        return ["".join(self._cups.get(str(Square(row, column)), ".") for column in columns) for row in rows]
