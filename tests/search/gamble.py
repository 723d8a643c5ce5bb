"""A game small enough to work out by hand: take an even share, or roll a die and let the other side answer a six."""

from trellis.plugins import PythonGame

ENDS = {"share": "draw", "high": "first", "low": "second", "concede": "first", "split": "draw"}


class Gamble(PythonGame[str]):
    def start(self):
        return "start"

    def result(self, state):
        return ENDS.get(state)

    def to_move(self, state):
        return {"start": "first", "roll": "chance", "six": "second"}[state]

    def moves(self, state):
        return ["share", "roll"] if state == "start" else ["concede", "split"]

    def chances(self, state):
        return {"low": 2 / 6, "high": 3 / 6, "six": 1 / 6}

    def play(self, state, token):
        return token
