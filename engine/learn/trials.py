"""Games between real searches, which test a net and show how far its values can be trusted.

Nets travel with the task, unlike a tournament's agents, so workers need no shared folder.
"""

import random
from collections.abc import Callable
from contextlib import closing, suppress
from typing import NamedTuple

from trellis.agents.agent import Agent, Limits, LiveGame
from trellis.arena.openings import random_steps
from trellis.arena.referee import play_game
from trellis.cext.search.evaluator import Evaluator
from trellis.learn.cutoff import NEVER, Cutoff, Overdue
from trellis.net.weights_file import Weights
from trellis.rules.contract import Rules
from trellis.rules.position import Position, unwrap
from trellis.search.engine import Engine
from trellis.workers.executor import Executor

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


def pentanomial(outcomes: list[Outcome]) -> list[int]:
    """How many pairs of games gave the first of two players 0, ½, 1, 1½ and 2 points."""
    pairs = zip(outcomes[::2], outcomes[1::2], strict=True)
    half_points = [round(2 * (ours.score + 1 - theirs.score)) for ours, theirs in pairs]
    return [half_points.count(index) for index in range(5)]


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
            outcomes += [play_trial(task.start, seating, seed, task.cutoff) for seating in seatings]
    return outcomes


def play_trial(start: Position, engines: list[Engine], seed: int, cutoff: Cutoff = NEVER) -> Outcome:
    cutoff.check()
    game, rng = LiveGame(start), random.Random(seed)
    for move in random_steps(start, _OPENING_ACTIONS, rng):
        game.play(move)
    values: list[float] = []
    sides = [_RecordingAgent(engine, cutoff, values) for engine in engines]
    played = play_game(game, sides, (seed, seed), lambda: rng, len(game.tokens) + _MAX_STEPS, poll=cutoff.check)
    return Outcome(played.returns[0], values)


class _RecordingAgent(Agent):
    """Notes the values that its engine finds. Only nodes shape the search, so that a seeded run can be repeated."""

    def __init__(self, engine: Engine, cutoff: Cutoff, values: list[float]) -> None:
        super().__init__(0)
        self._engine, self._cutoff, self._values = engine, cutoff, values

    def new_game(self, rules: Rules, seed: int) -> None:
        self._engine.reset(seed)

    def pick(self, game: LiveGame, limits: Limits) -> int:
        found = self._engine.search(game.rules, game.state, stop=self._cutoff.alarm)
        self._cutoff.check()
        if not found.exact:
            self._values.append(found.value)
        return found.lines[0].moves[0]
