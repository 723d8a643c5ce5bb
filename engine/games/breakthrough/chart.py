"""Breakthrough for UCI engines, which call its pieces pawns."""

from trellis.cext.games.breakthrough import core as compiled
from trellis.games.breakthrough.board import SQUARES, squares_of
from trellis.rules.chart import Chart, Dialect, Occupant, Parts


class BreakthroughChart(Chart):
    dialect = Dialect("breakthrough")
    rows = tuple(SQUARES[start : start + 8] for start in range(56, -8, -8))
    verbs = frozenset({"move"})
    letters = ("p",)

    def __init__(self, core: compiled.Breakthrough) -> None:
        self._core = core

    def parts(self, state: bytes, move: int) -> Parts:
        origin, target = squares_of(move, self._core.unpack(state)[2])
        return Parts(SQUARES[origin], SQUARES[target])

    def pieces(self, state: bytes) -> dict[str, Occupant]:
        return {
            name: Occupant(player, "p")
            for player, pawns in enumerate(self._core.unpack(state)[:2])
            for square, name in enumerate(SQUARES)
            if pawns >> square & 1
        }
