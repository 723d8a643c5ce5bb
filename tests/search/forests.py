"""Small random games for any table, and their values by backward induction."""

import random
from functools import cache

import trellis
from trellis.plugins import PythonGame, option, register

NAMES = ("ann", "bo", "cy", "di", "ed", "flo")


class Forest(PythonGame):
    """A random tree. A state is the path to it, from which all else is drawn."""

    seed = option(0, "of the tree")
    seats = option(3, "the number of players")
    height = option(4, "steps")

    def __init__(self):
        self.players = NAMES[: self.seats]

    def draw(self, state, choices):
        return random.Random(f"{self.seed} {state}").choice(choices)

    def start(self):
        return ""

    def result(self, state):
        endings = [*self.players, "draw", *["loss"] * (self.seats == 1)]
        return self.draw(state, endings) if len(state) == self.height else None

    def to_move(self, state):
        return self.draw(state, [*self.players, "chance"]) if state else self.players[-1]

    def moves(self, state):
        return ["a", "b", "c"]

    def chances(self, state):
        return {"a": 0.5, "b": 0.375, "c": 0.125}

    def play(self, state, token):
        return state + token


class Orchard(Forest):
    for_points = True

    def returns(self, state):
        return {name: self.draw(state + name, range(-500, 9000)) for name in self.players}


class Grove(Forest):
    def __init__(self):
        self.players, self.teams = NAMES[:4], {"us": NAMES[:3], "them": NAMES[3:4]}


def forest(kind=Forest, **options):
    return trellis.load({"game": register(kind), "options": options})


@cache
def induction(position):
    """Each player's return when all maximise their own, and pick at random among equal moves."""
    if position.returns:
        return position.returns
    children = {move: induction(position.play(move)) for move in position.moves()}
    if not (odds := position.chances()):
        best = max(values[position.to_move] for values in children.values())
        equals = [move for move, values in children.items() if values[position.to_move] > best - 1e-9]
        odds = dict.fromkeys(equals, 1 / len(equals))
    return {name: sum(share * children[move][name] for move, share in odds.items()) for name in position.players}
