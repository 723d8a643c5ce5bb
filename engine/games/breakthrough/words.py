"""Breakthrough in words."""

from collections.abc import Callable

from trellis.games.breakthrough.board import PLAYERS
from trellis.rules.contract import Rules, result_of
from trellis.rules.narrator import Narrator


class BreakthroughNarrator(Narrator):
    def __init__(self, rules: Rules, grid: Callable[[bytes], list[str]]) -> None:
        super().__init__(rules)
        self._grid = grid

    def action(self, state: bytes, move: int) -> str:
        token = self.rules.token(state, move)
        origin, sign, target = token[:2], token[2], token[3:]
        other = PLAYERS[1 - self.rules.core.owner_of(state)]
        return f"take {other}'s piece on {target} from {origin}" if sign == "x" else f"step from {origin} to {target}"

    def prompt(self, state: bytes) -> str:
        return "move a piece one square forward; it captures only diagonally"

    def ending(self, state: bytes) -> str:
        how = "reaching the far rank" if self.rules.ending(state) == "far rank reached" else "taking the last piece"
        return f"{result_of(self.rules, state)} wins by {how}"

    def material(self, state: bytes) -> dict[str, list[int]]:
        return {"piece": ["".join(self._grid(state)).count(letter) for letter in "wb"]}

    def assets(self, state: bytes) -> dict[str, list[int]]:
        ranks = self._grid(state)
        return {"pieces on the home rank": [ranks[-1].count("w"), ranks[0].count("b")]}
