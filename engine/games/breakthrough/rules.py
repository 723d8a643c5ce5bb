"""Breakthrough's tokens, setup and diagram."""

import re
from collections.abc import Mapping
from typing import TYPE_CHECKING, Any, ClassVar

from trellis.base.fields import Field
from trellis.cext.games.breakthrough import core as compiled
from trellis.games.breakthrough.board import PLAYERS, SQUARES, squares_of
from trellis.rules.contract import Pattern, Rules
from trellis.rules.grid import read_grid

if TYPE_CHECKING:
    from trellis.rules.chart import Chart
    from trellis.rules.editor import Editor
    from trellis.rules.guide import Guide
    from trellis.rules.narrator import Narrator
    from trellis.rules.planes import Planes
    from trellis.rules.scene import Scene

_TOKEN = re.compile(r"([a-h][1-8])([-x]?)([a-h][1-8])")
_RANK_1, _RANK_8 = 0xFF, 0xFF << 56


class Breakthrough(Rules):
    name = "breakthrough"
    summary = "Dan Troyka's race of pawns on 8x8 (a reference game)"
    players = PLAYERS
    has_chance = False
    terms: ClassVar[Mapping[str, str]] = {
        "material": "pieces on the board",
        "progress": "pieces far up the board that cannot be taken for nothing",
        "home guard": "pieces still on the b, c, f and g squares of the home rank",
    }
    patterns: ClassVar[Mapping[str, Pattern]] = {
        "piece posts": Pattern((0, 1), "where the pieces stand"),
        "attacks": Pattern((2, 3), "which pieces are attacked"),
    }
    tuning: ClassVar[Mapping[str, str]] = {
        "auto": "alphabeta",
        "alphabeta": "reduction=0.85,prior_reduction=0.25,futility=0.3,width=0.9,history=1.3",
    }
    core: compiled.Breakthrough

    def __init__(self, options: Mapping[str, Any]) -> None:
        super().__init__(options)
        self.core = compiled.Breakthrough()

    def start(self) -> bytes:
        return self.core.pack(0xFFFF, 0xFFFF << 48, False)

    def read_setup(self, setup: Field) -> bytes:
        fields = setup.entries(["grid", "to_move"])
        letters = "".join(reversed(read_grid(fields["grid"], 8, 8, ".wb")))
        white, black = (sum(1 << square for square in range(64) if letters[square] == side) for side in "wb")
        if max(white.bit_count(), black.bit_count()) > 16:
            fields["grid"].fail("a side has at most 16 pieces")
        white_won, black_won = bool(white & _RANK_8 or not black), bool(black & _RANK_1 or not white)
        to_move = fields["to_move"].choice(self.players, default="black" if white_won else "white")
        if white_won and black_won:
            fields["grid"].fail("both sides have won")
        if white_won if to_move == "white" else black_won:
            fields["to_move"].fail(f"{to_move} has already won, so the other side cannot have moved last")
        return self.core.pack(white, black, to_move == "black")

    def write_setup(self, state: bytes) -> dict[str, Any]:
        return {"to_move": self.players[self.core.unpack(state)[2]], "grid": self.grid(state)}

    def grid(self, state: bytes) -> list[str]:
        """The ranks from 8 down to 1, as `.`, `w` and `b`."""
        white, black, _ = self.core.unpack(state)
        letters = "".join("w" if white >> square & 1 else "b" if black >> square & 1 else "." for square in range(64))
        return [letters[start : start + 8] for start in range(56, -8, -8)]

    def token(self, state: bytes, move: int) -> str:
        white, black, black_to_move = self.core.unpack(state)
        origin, target = squares_of(move, black_to_move)
        return SQUARES[origin] + ("x" if (white | black) >> target & 1 else "-") + SQUARES[target]

    def why_illegal(self, state: bytes, token: str) -> str:
        parts = _TOKEN.fullmatch(token)
        if not parts:
            return "a move is written a2-a3, and a capture a2xb3"
        origin, target = SQUARES.index(parts[1]), SQUARES.index(parts[3])
        white, black, black_to_move = self.core.unpack(state)
        mine, theirs = (black, white) if black_to_move else (white, black)
        if not mine >> origin & 1:
            return f"{self.players[black_to_move]} has no piece on {parts[1]}"
        if target // 8 - origin // 8 != (-1 if black_to_move else 1) or abs(target % 8 - origin % 8) > 1:
            return "a piece moves one square forward, straight or diagonally"
        if mine >> target & 1:
            return f"{parts[3]} holds a piece of the same colour"
        if not theirs >> target & 1:
            return "a move to an empty square is written with -"
        return "a piece captures only diagonally" if target % 8 == origin % 8 else "a capture is written with x"

    def diagram(self, state: bytes) -> str:
        ranks = [f"{8 - index}  {' '.join(row.replace('w', 'W'))}" for index, row in enumerate(self.grid(state))]
        return "\n".join([*ranks, "   a b c d e f g h"])

    def scene(self, state: bytes) -> "Scene":
        from trellis.games.breakthrough.scene import scene

        return scene(self.grid(state), self.legal(state))

    def observation_planes(self) -> "Planes":
        from trellis.games.breakthrough.planes import planes_of

        return planes_of(self.core)

    def guide(self) -> "Guide":
        from trellis.games.breakthrough.guide import BreakthroughGuide

        return BreakthroughGuide(self, self.grid)

    def editor(self, state: bytes) -> "Editor":
        from trellis.games.breakthrough.scene import BreakthroughEditor

        return BreakthroughEditor(self.write_setup(state))

    def chart(self) -> "Chart":
        from trellis.games.breakthrough.chart import BreakthroughChart

        return BreakthroughChart(self.core)

    def narrator(self) -> "Narrator":
        from trellis.games.breakthrough.words import BreakthroughNarrator

        return BreakthroughNarrator(self, self.grid)

    def kind_of(self, state: bytes, move: int) -> str:
        return "capture" if "x" in self.token(state, move) else "step"

    def ending(self, state: bytes) -> str:
        white, black, _ = self.core.unpack(state)
        return "far rank reached" if white & _RANK_8 or black & _RANK_1 else "last piece taken"
