"""The task that gives a net its lessons: quick games against itself and against rivals."""

import time
from typing import NamedTuple

from trellis.cext.learn.practice import Practice
from trellis.learn.cutoff import NEVER, Cutoff
from trellis.learn.weights_file import Weights
from trellis.position import Position, unwrap

DEFAULT_DEPTH, MAX_DEPTH = 2, 4
_TRACE = 0.7
_WHIM = 0.08
_DOUBT = 0.12
_RIVALRY = 0.5


class Session(NamedTuple):
    start: Position
    weights: Weights
    depth: int
    seeds: list[int]  # One for each game
    seconds: float  # No game begins after this long.
    cutoff: Cutoff = NEVER  # A game that is going on then is dropped.


def practise(session: Session) -> list[bytes]:
    """The lessons of each game that was played."""
    rules, state = unwrap(session.start)
    practice = Practice(session.weights.network(rules), session.depth, _TRACE, _WHIM, _DOUBT, _RIVALRY)
    deadline = time.monotonic() + session.seconds
    games = []
    for seed in session.seeds:
        if (lessons := practice.play(state, seed, session.cutoff.limits(rules.core))) is None:
            break
        games.append(lessons)
        if time.monotonic() > deadline:
            break
    return games
