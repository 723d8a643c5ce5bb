"""Connect Four for a newcomer."""

from collections.abc import Callable, Sequence
from itertools import product

from trellis.games.connect4.board import COLUMNS, ROWS
from trellis.games.connect4.scene import DISCS, cell_name
from trellis.rules.contract import Rules
from trellis.rules.guide import Guide, Meaning


class Connect4Guide(Guide):
    def __init__(self, rules: Rules, grid: Callable[[bytes], list[str]]) -> None:
        super().__init__(rules)
        self._grid = grid

    def goal(self) -> str:
        return "Be the first to have four of your discs in a line: across, up or diagonally"

    def sections(self) -> list[tuple[str, str]]:
        text = (
            "X begins. In your turn, drop a disc into a column that is not full. It falls to the lowest free cell. "
            "If the board fills up without a line of four, the game is drawn."
        )
        return [("", text)]

    def legend(self) -> list[Meaning]:
        return [Meaning(DISCS["x"], "x", "moves first"), Meaning(DISCS["o"], "o", "moves second")]

    def objection(self, state: bytes, cells: Sequence[str]) -> str:
        return self.rules.why_illegal(state, str("abcdefg".index(cells[-1][0]) + 1))

    def decisive(self, state: bytes, move: int) -> Sequence[str]:
        grid = self._grid(self.rules.core.after(state, move))
        stones = {(column, row): grid[row][column] for column, row in product(range(COLUMNS), range(ROWS))}
        lines = (
            [(column + step * right, row + step * down) for step in range(4)]
            for (column, row), (right, down) in product(stones, [(1, 0), (0, 1), (1, 1), (1, -1)])
        )
        fours = (line for line in lines if set(map(stones.get, line)) in ({"x"}, {"o"}))
        return sorted({cell_name(*place) for line in fours for place in line})
