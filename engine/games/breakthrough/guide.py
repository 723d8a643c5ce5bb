"""Breakthrough for a newcomer."""

from collections.abc import Callable, Sequence

from trellis.games.breakthrough.board import PLAYERS, SQUARES
from trellis.games.breakthrough.scene import PAWNS
from trellis.rules.contract import Rules
from trellis.rules.guide import Guide, Meaning


class BreakthroughGuide(Guide):
    def __init__(self, rules: Rules, grid: Callable[[bytes], list[str]]) -> None:
        super().__init__(rules)
        self._grid = grid

    def goal(self) -> str:
        return "Bring one of your pieces to the far rank, or take all of the other player's"

    def sections(self) -> list[tuple[str, str]]:
        text = (
            "White begins. In your turn, move one piece one square forward, straight or diagonally, to an empty "
            "square. A piece captures only diagonally forward, and nobody has to capture. There are no draws."
        )
        return [("", text)]

    def legend(self) -> list[Meaning]:
        return [Meaning(PAWNS["w"], "white", "heads for rank 8"), Meaning(PAWNS["b"], "black", "heads for rank 1")]

    def objection(self, state: bytes, cells: Sequence[str]) -> str:
        if len(cells) > 1:
            return self.rules.why_illegal(state, "-".join(cells))
        mover = self.rules.core.owner_of(state)
        if "".join(reversed(self._grid(state)))[SQUARES.index(cells[0])] == "wb"[mover]:
            return f"the piece on {cells[0]} is blocked"
        return f"{PLAYERS[mover]} has no piece on {cells[0]}"
