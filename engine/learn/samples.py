"""Turns a game that a search has played into samples, laid out as in sample.pxd.

A target is the search's value blended with the targets that follow, and so with the result. An exploring move ends the
blend, since what follows it says nothing about the position before.
"""

import math
import random
import struct
from collections.abc import Mapping, Sequence
from typing import NamedTuple

from trellis.cext.game import Game
from trellis.rules.contract import CHANCE, MAX_PLAYERS

_BREADTH, _ALL_SHARES = 16, 65000
_SAMPLE = struct.Struct(f"={MAX_PLAYERS}fq{_BREADTH}H{_BREADTH}H")
_LAMBDA = 0.7


class Step(NamedTuple):
    state: bytes
    move: int
    values: Sequence[float] | None = None  # What the search expected for each player
    visits: Mapping[int, float] = {}  # By move; none if no search chose
    is_quiet: bool = True  # If not, only its moves are learned.


def pack(core: Game, steps: Sequence[Step], returns: Sequence[float] | None, rng: random.Random) -> bytes:
    """`returns` is None for a game that was left unfinished."""
    samples, ahead = [], returns
    for state, move, values, visits, is_quiet in reversed(steps):
        if core.turn_of(state) != CHANCE and not (visits and visits.get(move) == max(visits.values())):
            ahead = None
        if values and ahead:
            ahead = [own + _LAMBDA * (later - own) for own, later in zip(values, ahead, strict=True)]
        if ahead := ahead or values:
            moves, shares = _policy(core, state, visits, rng)
            targets = _padded(ahead, MAX_PLAYERS) if is_quiet else [math.nan] * MAX_PLAYERS
            fields = *targets, len(moves), *_padded(moves, _BREADTH), *_padded(shares, _BREADTH)
            samples.append(_SAMPLE.pack(*fields) + state[: core.state_size] + bytes(-core.state_size % 8))
    return b"".join(reversed(samples))


def _policy(core: Game, state: bytes, visits: Mapping[int, float], rng: random.Random) -> tuple[list[int], list[int]]:
    """The moves that were visited most, filled up with others at random, and their shares."""
    if not any(visits.values()):
        return [], []
    moves = sorted(visits, key=visits.__getitem__, reverse=True)[: _BREADTH * 3 // 4]
    others = [move for move in core.moves_of(state) if move not in moves]
    moves += rng.sample(others, min(len(others), _BREADTH - len(moves)))
    total = sum(visits.get(move, 0) for move in moves)
    return (
        (moves, [round(_ALL_SHARES * visits.get(move, 0) / total) for move in moves])
        if others or moves[1:]
        else ([], [])
    )


def _padded(numbers: Sequence[float], length: int) -> list[float]:
    return [*numbers, *[0] * (length - len(numbers))]
