"""The task that gives a net its samples: quick games against itself and against rivals."""

import time
from typing import NamedTuple

from trellis.cext.learn.selfplay import SelfPlay
from trellis.learn.cutoff import NEVER, Cutoff
from trellis.net.weights_file import Weights
from trellis.rules.position import Position, unwrap

DEFAULT_DEPTH, MAX_DEPTH = 2, 4
_LAMBDA = 0.7
_EPSILON = 0.08
_TEMPERATURE = 0.12
_RIVALRY = 0.5


class Task(NamedTuple):
    start: Position
    weights: Weights
    depth: int
    seeds: list[int]  # One for each game
    seconds: float  # No game begins after this long.
    cutoff: Cutoff = NEVER  # A game that is going on then is dropped.


def play_games(task: Task) -> list[bytes]:
    """The samples of each game that was played."""
    rules, state = unwrap(task.start)
    selfplay = SelfPlay(task.weights.network(rules), task.depth, _LAMBDA, _EPSILON, _TEMPERATURE, _RIVALRY)
    deadline = time.monotonic() + task.seconds
    games = []
    for seed in task.seeds:
        if (samples := selfplay.play(state, seed, task.cutoff.limits(rules.core))) is None:
            break
        games.append(samples)
        if time.monotonic() > deadline:
            break
    return games
