"""Small Python games, and ways to start them."""

from typing import ClassVar, NamedTuple

import trellis
from tests.support import ROOT
from trellis.plugins import PythonGame, option, register

TICTACTOE = ROOT / "examples/plugins/tictactoe.py"


class Table(NamedTuple):
    banked: tuple[int, int] = (0, 0)
    stake: int = 0
    player: int = 0
    rolling: bool = False


class Pig(PythonGame[Table]):
    """The same game as the compiled example."""

    name = "python-pig"
    terms: ClassVar = {"lead": "banked points"}
    goal = option(100, "the points that win", low=2, high=250)

    def start(self):
        return Table()

    def result(self, state):
        return self.players[state.player] if state.banked[state.player] + state.stake >= self.goal else None

    def to_move(self, state):
        return "chance" if state.rolling else self.players[state.player]

    def moves(self, state):
        return {"roll", "hold"} if state.stake else {"roll"}

    def chances(self, state):
        return dict.fromkeys(set("123456"), 1 / 6)

    def play(self, state, token):
        if token == "roll":
            return state._replace(rolling=True)
        if token not in ("1", "hold"):
            return Table(state.banked, state.stake + int(token), state.player)
        banked = list(state.banked)
        banked[state.player] += state.stake if token == "hold" else 0
        return Table(tuple(banked), 0, 1 - state.player)

    def evaluate(self, state):
        return {"lead": 4 * (state.banked[0] - state.banked[1]) / self.goal}

    def scores(self, state):
        return dict(zip(self.players, state.banked, strict=True))


class Race(PythonGame[tuple]):
    """Add 1, 2 or 3 to a total; whoever reaches the goal wins. The mover loses where a multiple of 4 is left."""

    goal = option(10, "the total that wins", low=1)

    def start(self):
        return 0, 0

    def result(self, state):
        return self.players[1 - state[1]] if state[0] >= self.goal else None

    def to_move(self, state):
        return self.players[state[1]]

    def moves(self, state):
        return ["1", "2", "3"]

    def play(self, state, token):
        return state[0] + int(token), 1 - state[1]


def start(game, moves=(), **options):
    return trellis.load({"game": register(game), "options": options, "moves": moves})


def race_with(**attributes):
    """Race with some of its parts replaced."""
    return type("Variant", (Race,), {"__module__": __name__, **attributes})
