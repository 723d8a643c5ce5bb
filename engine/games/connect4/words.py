"""Connect Four in words."""

from collections.abc import Callable, Iterator
from itertools import product

from trellis.games.connect4.board import COLUMNS, ROWS
from trellis.rules.contract import Rules, result_of
from trellis.rules.narrator import Narrator

Four = list[tuple[int, int]]  # Rows from the bottom, and columns


class Connect4Narrator(Narrator):
    def __init__(self, rules: Rules, grid: Callable[[bytes], list[str]]) -> None:
        super().__init__(rules)
        self._grid = grid

    def action(self, state: bytes, move: int) -> str:
        return f"drop in column {self.rules.token(state, move)}"

    def prompt(self, state: bytes) -> str:
        return "drop a disc in a column"

    def ending(self, state: bytes) -> str:
        winner = result_of(self.rules, state)
        for four, discs in self._fours(state):
            if set(discs) == {winner}:
                (row, column), (last_row, last_column) = four[0], four[-1]
                if column == last_column:
                    return f"{winner} wins with four up column {column + 1}"
                way = f"in row {row + 1}" if row == last_row else "on a diagonal"
                return f"{winner} wins with four {way}, from column {column + 1} to {last_column + 1}"
        return "the board is full, so the game is drawn"

    def assets(self, state: bytes) -> dict[str, list[int]]:
        gaps = {
            (four[discs.index(".")], max(discs))
            for four, discs in self._fours(state)
            if discs.count(".") == 1 and len(set(discs)) == 2
        }
        counts = [sum(owner == player for _, owner in gaps) for player in self.rules.players]
        return {"empty cells that would complete a four": counts}

    def _fours(self, state: bytes) -> Iterator[tuple[Four, str]]:
        """Each line of four cells, with what they hold."""
        grid = self._grid(state)[::-1]
        for row, column, (up, right) in product(range(ROWS), range(COLUMNS), ((1, 0), (0, 1), (1, 1), (-1, 1))):
            if 0 <= row + 3 * up < ROWS and column + 3 * right < COLUMNS:
                four = [(row + up * place, column + right * place) for place in range(4)]
                yield four, "".join(grid[y][x] for y, x in four)
