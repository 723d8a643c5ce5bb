"""Small random games with cycles, and their rules of repetition worked out apart from Trellis."""

import random
from functools import cache
from typing import ClassVar

from trellis.plugins import PythonGame, Repetition, option

PLAYERS = ("first", "second")
SCORES = {"first": 1.0, "draw": 0.5, "second": 0.0}


class Maze(PythonGame):
    """A state is a room's number, or a result. The rooms lie on two floors, and no door leads back down."""

    terms: ClassVar = {"standing": "a guess, which has nothing to do with the truth"}
    seed = option(0, "which maze")
    means = option("draw", "of a repetition")
    times = option(2, "that a position may come up")
    dice = option(False, "whether chance acts in one room")

    def __init__(self):
        self.repetition = Repetition(self.means, self.times)
        rng = random.Random(self.seed)
        self.size = size = 5 if self.times == 2 else 3
        rooms = range(2 * size)
        self.actors = [rng.choice(PLAYERS) if rng.random() < 0.3 else PLAYERS[room % 2] for room in rooms]
        self.keys = [room - (room % size == 2 and rng.random() < 0.5) for room in rooms]  # Some rooms count as one,
        self.keys[size - 1] = rng.choice([None, size - 1, size - 1])  # and one may never count.
        if self.dice:
            self.actors[1] = "chance"
        self.doors = []
        for room in rooms:
            plain = self.keys[room] is not None and self.actors[room] != "chance"
            floor = [other for other in rooms if other // size == room // size and (plain or other != room)]
            ways = rng.sample(floor, rng.choice([1, 2, 2]))
            ways += [rng.choice(rooms[size:])] * (room < size and rng.random() < 0.3)
            ways += [rng.choice(list(SCORES))] * (rng.random() < 0.35)
            self.doors.append(dict(zip("abcd", ways, strict=False)))
        self.standing = [rng.choice(list(SCORES.values())) for _ in rooms]

    def start(self):
        return 0

    def result(self, state):
        return state if isinstance(state, str) else None

    def returns(self, state):
        score = SCORES[state] if isinstance(state, str) else self.standing[state]
        return {"first": score, "second": 1 - score}

    def to_move(self, state):
        return self.actors[state]

    def moves(self, state):
        return list(self.doors[state])

    def chances(self, state):
        return {door: 1 / len(self.doors[state]) for door in self.doors[state]}

    def play(self, state, token):
        return self.doors[state][token]

    def evaluate(self, state):
        return {"standing": self.standing[state] - 0.5}

    def repetition_key(self, state):
        return self.keys[state]

    def irreversible(self, state, token):
        target = self.doors[state][token]
        return self.seed % 2 and not isinstance(target, str) and state < self.size <= target


class Oracle:
    """Brute force over whole paths, which are tuples of states."""

    def __init__(self, **options):
        self.game = Maze.__new__(Maze)
        vars(self.game).update(options)
        self.game.__init__()
        self.value = cache(self.value)

    def repeats(self, path):
        game = self.game
        if len(path) < 2 or isinstance(path[-1], str) or game.keys[path[-1]] is None:
            return False
        if game.actors[path[-2]] == "chance" and game.means in ("loss", "illegal"):
            return False
        return sum(game.keys[room] == game.keys[path[-1]] for room in path) >= game.times

    def children(self, path):
        if isinstance(path[-1], str) or self.repeats(path):
            return {}
        children = {door: (*path, room) for door, room in self.game.doors[path[-1]].items()}
        return {door: to for door, to in children.items() if self.game.means != "illegal" or not self.repeats(to)}

    def value(self, path):
        """The first player's."""
        game, room = self.game, path[-1]
        if values := [self.value(child) for child in self.children(path).values()]:
            return {"first": max(values), "second": min(values), "chance": sum(values) / len(values)}[game.actors[room]]
        if isinstance(room, str):
            return SCORES[room]
        if game.means in ("draw", "scored"):
            return 0.5 if game.means == "draw" else game.standing[room]
        return float(game.actors[path[-2] if game.means == "loss" else room] == "second")

    def perft(self, path, depth):
        return sum(self.perft(child, depth - 1) for child in self.children(path).values()) if depth else 1
