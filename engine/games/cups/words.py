"""CUPS in words."""

from collections.abc import Callable, Sequence

from trellis.games.cups.board import PLAYERS, ROW_NAMES, Board
from trellis.rules.contract import Rules
from trellis.rules.narrator import Narrator, listed, times

_STEPS = {
    "earn": "earn a cup back from the graveyard",
    "pass": "pass",
    "roll:zombie": "roll a win for the zombie",
    "roll:plant": "roll a win for the plant",
    "roll:tie": "roll a tie",
}
_ENDINGS = {
    "two passes": "both sides have passed, so the game is drawn",
    "start square planted": "the plants win by planting a start square",
    "no zombies left": "the plants win, since no zombie is left on the grid or in the stash",
}
_ACTIONS = {
    "p@": "place a plant",
    "earn": "earn a cup back",
    "z@": "place a zombie in column 1",
    "-": "step forward",
    "x": "fight the plant ahead",
    "pass": "pass, since nothing else is possible",
}


class CupsNarrator(Narrator):
    def __init__(self, rules: Rules, board: Callable[[bytes], Board]) -> None:
        super().__init__(rules)
        self._board = board

    def action(self, state: bytes, move: int) -> str:
        token = self.rules.token(state, move)
        if token in _STEPS:
            return _STEPS[token]
        if token[1] == "@":
            return f"place a {'plant' if token[0] == 'p' else 'zombie'} on {token[2:]}"
        origin, target = token.replace("x", "-").split("-")
        return f"fight the plant on {target}" if "x" in token else f"step from {origin} to {target}"

    def chances(self, state: bytes, moves: Sequence[int]) -> str:
        """Only a tie lets the dice be rolled again."""
        *ties, last = (self.rules.token(state, move) for move in moves)
        if last == "roll:tie":
            return _STEPS[last] + times(len(moves))
        return f"roll a tie{times(len(ties))} and {_STEPS[last].removeprefix('roll ')}" if ties else _STEPS[last]

    def prompt(self, state: bytes) -> str:
        if fight := self._board(state).fight:
            return f"roll a die for each side: the higher wins the fight for {fight}"
        legal = " ".join(self.rules.legal(state))
        return listed((words for sign, words in _ACTIONS.items() if sign in legal), "or")

    def ending(self, state: bytes) -> str:
        if (how := self.rules.ending(state)) in _ENDINGS:
            return _ENDINGS[how]
        clear: bool = self.rules.options["goal"] == "clear_row"
        rows = zip(ROW_NAMES, self._board(state).grid, strict=False)
        row = next(name for name, cups in rows if cups[-1] == "Z" and not (clear and "P" in cups))
        return f"the zombies win by reaching the end of row {row}" + ", which holds no plant" * clear

    def material(self, state: bytes) -> dict[str, list[int]]:
        board = self._board(state)
        return {"cup": [len(board.squares(side[0].upper())) + board.stash[side] for side in PLAYERS]}

    def assets(self, state: bytes) -> dict[str, list[int]]:
        board = self._board(state)
        return {"cups on the grid": [len(board.squares(letter)) for letter in "PZ"]}
