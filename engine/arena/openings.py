"""Where the games of a set begin: a book's position or the run's, and then a few random actions."""

import random
from bisect import bisect
from itertools import accumulate
from typing import NamedTuple

from trellis.cext.game import Game
from trellis.rules.contract import CHANCE, NOBODY
from trellis.rules.position import Position, unwrap

_TRIES = 10  # Before a random opening is made shorter
_MAX_CHANCE_STEPS = 1000


class Opening(NamedTuple):
    position: Position
    book_line: int | None = None


def random_steps(start: Position, actions: int, rng: random.Random) -> list[int]:
    """That many uniformly random actions, with the chance steps before them; fewer, if so many tend to end the game."""
    rules, state = unwrap(start)
    while actions:
        for _ in range(_TRIES):
            if (moves := _wander(rules.core, state, actions, rng)) is not None:
                return moves
        actions = actions * 3 // 4
    return []


def _wander(core: Game, state: bytes, actions: int, rng: random.Random) -> list[int] | None:
    steps: list[int] = []
    most = actions + _MAX_CHANCE_STEPS
    while (turn := core.turn_of(state)) != NOBODY:
        if not actions or len(steps) == most:
            return steps
        if turn == CHANCE:
            steps.append(draw_outcome(core, state, rng))
        else:
            moves = core.moves_of(state)
            steps.append(moves[int(rng.random() * len(moves))])
            actions -= 1
        state = core.after(state, steps[-1])
    return None


def draw_outcome(core: Game, state: bytes, rng: random.Random) -> int:
    """Takes exactly one number from the stream, so that the nth chance step of two games gets the same one."""
    thresholds = list(accumulate(core.odds_of(state)))[:-1]
    return core.moves_of(state)[bisect(thresholds, rng.random())]
