"""Games between real searches, which test a net and show how far its values can be trusted.

Nets travel with the task, unlike a tournament's agents, so workers need no shared folder.
"""

import math
import random
import statistics
from collections.abc import Callable
from contextlib import closing, suppress
from typing import NamedTuple

from trellis.arena.executor import Executor
from trellis.arena.openings import draw_outcome, random_steps
from trellis.cext.search.evaluator import Evaluator
from trellis.games.rules import CHANCE, NOBODY
from trellis.learn.cutoff import NEVER, Cutoff, Overdue
from trellis.learn.weights_file import Weights
from trellis.position import Position, unwrap
from trellis.search.engine import Engine

_OPENING_ACTIONS = 4
_MAX_STEPS = 1000  # A game that is still going by then counts as a draw.
_MEMORY = 8  # MB
_OPENINGS_PER_TASK = 5


class Player(NamedTuple):
    engine: str
    nodes: int
    weights: Weights | None  # None for the hand-written evaluation


class Outcome(NamedTuple):
    """One game. The score and the values are for the first player."""

    score: float
    values: list[float]  # Those that the searches gave and did not prove


class _Task(NamedTuple):
    start: Position
    players: list[Player]
    seeds: list[int]
    cutoff: Cutoff


def play(
    executor: Executor,
    start: Position,
    players: list[Player],
    seeds: list[int],
    give_up: Callable[[], bool],
    cutoff: Cutoff = NEVER,
) -> list[Outcome]:
    """Each player begins once from each seed's opening. A single player takes both sides.

    An opening counts only if all its games end before the cutoff.
    """
    size = max(1, min(_OPENINGS_PER_TASK, len(seeds) // 20))
    tasks = (_Task(start, players, seeds[first : first + size], cutoff) for first in range(0, len(seeds), size))
    outcomes = []
    with suppress(Overdue), closing(cutoff.watch(executor).map(_play_task, tasks)) as results:
        for result in results:
            outcomes += result
            if give_up() or cutoff.passed:
                break
    return outcomes


def measured_score(outcomes: list[Outcome]) -> float | None:
    """The mean score of the first of two players, if they played."""
    return statistics.fmean(_pairs(outcomes)) if outcomes else None


def match_score(outcomes: list[Outcome]) -> tuple[float, float]:
    """An estimate of that score, and its standard error. One more pair, a drawn one, keeps both off 0."""
    pairs = _pairs(outcomes)
    mean = (sum(pairs) + 0.5) / (len(pairs) + 1)
    return mean, math.sqrt(sum((pair - mean) ** 2 for pair in pairs) + 0.125) / (len(pairs) + 1)


def _pairs(outcomes: list[Outcome]) -> list[float]:
    return [(ours.score + 1 - theirs.score) / 2 for ours, theirs in zip(outcomes[::2], outcomes[1::2], strict=True)]


def _play_task(task: _Task) -> list[Outcome]:
    rules, _ = unwrap(task.start)
    engines = []
    for player in task.players:
        engines.append(Engine(f"{player.engine}:nodes={player.nodes},table=0", memory=_MEMORY, weights="none"))
        engines[-1].evaluator = player.weights.network(rules) if player.weights else Evaluator(rules.core)
    seatings = [engines, engines[::-1]] if len(engines) == 2 else [engines * 2]
    outcomes = []
    with suppress(Overdue):
        for seed in task.seeds:
            outcomes += [play_game(task.start, seating, seed, task.cutoff) for seating in seatings]
    return outcomes


def play_game(start: Position, engines: list[Engine], seed: int, cutoff: Cutoff = NEVER) -> Outcome:
    rules, state = unwrap(start)
    core, rng, values = rules.core, random.Random(seed), []
    cutoff.check()
    for move in random_steps(start, _OPENING_ACTIONS, rng):
        state = core.after(state, move)
    alarm = cutoff.alarm
    for engine in engines:
        engine.reset(seed)
    for _ in range(_MAX_STEPS):
        if (turn := core.turn_of(state)) == NOBODY:
            break
        cutoff.check()
        if turn == CHANCE:
            state = core.after(state, draw_outcome(core, state, rng))
            continue
        # Only nodes may shape the search, so that a seeded run can be repeated.
        findings = engines[turn].search(rules, state, stop=alarm)
        cutoff.check()
        if not findings.exact:
            values.append(findings.value)
        state = core.after(state, findings.rows[0].line[0])
    score = core.result_of(state)
    return Outcome(0.5 if score is None else score, values)
