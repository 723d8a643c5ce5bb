"""Connect Four's tokens, setup and diagram."""

from collections.abc import Mapping
from typing import TYPE_CHECKING, Any, ClassVar

from trellis.base.fields import Field
from trellis.cext.games.connect4 import core as compiled
from trellis.games.connect4.board import COLUMNS, ROWS
from trellis.rules.contract import Pattern, Rules
from trellis.rules.grid import read_grid

if TYPE_CHECKING:
    from trellis.rules.editor import Editor
    from trellis.rules.guide import Guide
    from trellis.rules.narrator import Narrator
    from trellis.rules.planes import Planes
    from trellis.rules.scene import Scene

_TOKENS = "1234567"


class Connect4(Rules):
    name = "connect4"
    title = "Connect Four"
    summary = "Connect Four on 7 columns and 6 rows (a reference game)"
    players = ("x", "o")
    has_chance = False
    terms: ClassVar[Mapping[str, str]] = {
        "open lines": "stones in lines of four that the other side has not blocked",
        "threats": "empty cells that would complete a four",
        "zugzwang": "threats on the rows that fall to their owner as the board fills, and having the move",
    }
    patterns: ClassVar[Mapping[str, Pattern]] = {
        "stone posts": Pattern((0, 1), "where the stones lie"),
        "threat posts": Pattern((2, 3), "where the threats lie"),
    }
    tuning: ClassVar[Mapping[str, str]] = {"auto": "alphabeta", "alphabeta": "futility=0.2"}
    core: compiled.Connect4

    def __init__(self, options: Mapping[str, Any]) -> None:
        super().__init__(options)
        self.core = compiled.Connect4()

    def start(self) -> bytes:
        return self.core.pack(0, 0)

    def read_setup(self, setup: Field) -> bytes:
        grid = setup.entries(["grid"])["grid"]
        stones = dict.fromkeys(".xo", 0)
        for row, letters in enumerate(reversed(read_grid(grid, COLUMNS, ROWS, ".xo"))):
            for column, letter in enumerate(letters):
                if letter != "." and row and stones["."] & _cell(column, row - 1):
                    grid.fail(f"the stone in column {column + 1}, row {row + 1} has nothing under it")
                stones[letter] |= _cell(column, row)
        lead = stones["x"].bit_count() - stones["o"].bit_count()
        if lead not in (0, 1):
            grid.fail("x starts, so x has as many stones as o or one more")
        if self.core.has_four(stones[self.players[lead]]):
            grid.fail(f"{self.players[lead]} has four in a row, so the other side cannot have moved last")
        return self.core.pack(stones["x"], stones["o"])

    def write_setup(self, state: bytes) -> dict[str, Any]:
        return {"grid": self.grid(state)}

    def grid(self, state: bytes) -> list[str]:
        """The rows from the top down, as `.`, `x` and `o`."""
        x, o = self.core.unpack(state)
        cells = [[_cell(column, row) for column in range(COLUMNS)] for row in reversed(range(ROWS))]
        return ["".join("x" if x & cell else "o" if o & cell else "." for cell in row) for row in cells]

    def token(self, state: bytes, move: int) -> str:
        return _TOKENS[move]

    def split(self, word: str) -> list[str]:
        return list(word) if word.isdigit() else [word]

    def why_illegal(self, state: bytes, token: str) -> str:
        return f"column {token} is full" if token in set(_TOKENS) else "a move is a column from 1 to 7"

    def diagram(self, state: bytes) -> str:
        return "\n".join(" ".join(row) for row in [*self.grid(state), _TOKENS])

    def scene(self, state: bytes) -> "Scene":
        from trellis.games.connect4.scene import scene

        return scene(self.grid(state), self.legal(state), self.players[self.core.owner_of(state)])

    def observation_planes(self) -> "Planes":
        from trellis.games.connect4.planes import planes_of

        return planes_of(self.core)

    def guide(self) -> "Guide":
        from trellis.games.connect4.guide import Connect4Guide

        return Connect4Guide(self, self.grid)

    def editor(self, state: bytes) -> "Editor":
        from trellis.games.connect4.scene import Connect4Editor

        return Connect4Editor(self.grid(state))

    def narrator(self) -> "Narrator":
        from trellis.games.connect4.words import Connect4Narrator

        return Connect4Narrator(self, self.grid)

    def kind_of(self, state: bytes, move: int) -> str:
        return "drop"

    def ending(self, state: bytes) -> str:
        return "full board" if self.core.result_of(state) == 0.5 else "four in a row"


def _cell(column: int, row: int) -> int:
    return 1 << 7 * column + row
