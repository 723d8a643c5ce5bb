"""Games between real searches, which test a net and show how far its values can be trusted.

Nets travel with the task, unlike a tournament's agents, so workers need no shared folder.
"""

import random
import time
from collections.abc import Callable, Sequence
from contextlib import closing, suppress
from typing import NamedTuple

from trellis.agents.agent import Agent, Limits, LiveGame
from trellis.arena.openings import random_steps
from trellis.arena.referee import play_game
from trellis.cext.search.evaluator import Evaluator
from trellis.learn.cutoff import NEVER, Cutoff, Overdue
from trellis.net.weights_file import Weights
from trellis.rules.contract import FOR_POINTS, Rules, by_side, sides_of
from trellis.rules.position import Position, unwrap
from trellis.rules.traits import is_duel
from trellis.search.engine import Engine
from trellis.workers.executor import Executor

_OPENING_ACTIONS = (4, 9)  # At least and at most. With few, many games would be alike.
_MAX_STEPS, _MAX_STEPS_FOR_POINTS = 1000, 8000  # A game that is still going by then counts as a draw.
NODES_A_SIMULATION = 5  # MCTS evaluates several positions in each.
_MEMORY = 8  # MB
_OPENINGS_PER_TASK = 5
_LEVEL, _TRIES_FOR_LEVEL = 0.15, 8  # An opening is level if its value is so near to a half.


class Player(NamedTuple):
    engine: str
    nodes: int
    weights: Weights | None  # None for the hand-written evaluation

    @classmethod
    def of(cls, rules: Rules, nodes: int, weights: Weights) -> "Player":
        """The search that suits a net as far as is known, with the effort of so many nodes of alpha-beta."""
        engine = {**rules.tuning, **weights.header.tuning}.get("auto", "alphabeta" if is_duel(rules) else "mcts")
        return cls(engine, nodes // NODES_A_SIMULATION if engine == "mcts" else nodes, weights)

    def engine_for(self, rules: Rules) -> Engine:
        spec = f"{self.engine}{',' if ':' in self.engine else ':'}nodes={self.nodes},table=0"
        engine = Engine(spec, memory=_MEMORY, weights="none")
        engine.evaluator = self.weights.network(rules) if self.weights else Evaluator(rules.core)
        return engine


class Outcome(NamedTuple):
    """One game. The score is the watched side's. In a duel that is the first player, whose values these are too."""

    score: float
    values: list[float]  # Those that the searches gave and did not prove
    actions: int = 0
    seconds: Sequence[float] = ()  # The processor's, for each of the watched side's searches that proved nothing


class Task(NamedTuple):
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
    """From each seed's opening each player takes the watched side once, and the other one all the rest.

    A single player takes all sides. In a game for points, the two games of an opening score 1 and 0 by their points.

    An opening counts only if all its games end before the cutoff.
    """
    size = max(1, min(_OPENINGS_PER_TASK, len(seeds) // 20))
    tasks = (Task(start, players, seeds[first : first + size], cutoff) for first in range(0, len(seeds), size))
    outcomes = []
    with suppress(Overdue), closing(cutoff.watch(executor).map(play_openings, tasks)) as results:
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


def longest_game(rules: Rules) -> int:
    return _MAX_STEPS_FOR_POINTS if rules.core.traits & FOR_POINTS else _MAX_STEPS


def play_openings(task: Task) -> list[Outcome]:
    rules, _ = unwrap(task.start)
    engines, sides = [player.engine_for(rules) for player in task.players], list(sides_of(rules).values())
    outcomes = []
    with suppress(Overdue):
        for seed in task.seeds:
            watched = seed % len(sides) if len(sides) > 2 else 0
            games = []
            for ours, theirs in zip(engines, reversed(engines), strict=True):
                seating = [ours if seat in sides[watched] else theirs for seat in range(len(rules.players))]
                games.append(play_trial(task.start, seating, seed, task.cutoff, watched))
            if rules.core.traits & FOR_POINTS:
                scores = [game.score for game in games]
                games = [
                    game._replace(score=(1 + (game.score > min(scores)) - (game.score < max(scores))) / 2)
                    for game in games
                ]
            outcomes += games
    return outcomes


def level_seed(start: Position, judge: Engine, seed: int, cutoff: Cutoff) -> int:
    """In a duel, a seed whose opening is level, or the nearest of a few. A lopsided one tells little of the players."""
    rng, gaps = random.Random(seed), {}
    for tried in (rng.getrandbits(63) for _ in range(_TRIES_FOR_LEVEL)):
        cutoff.check()
        game = _opened(start, random.Random(tried))
        judge.reset(tried)
        gaps[tried] = abs(judge.search(game.rules, game.state, stop=cutoff.alarm).value - 0.5)
        if gaps[tried] < _LEVEL:
            break
    return min(gaps, key=gaps.__getitem__)


def play_trial(start: Position, engines: list[Engine], seed: int, cutoff: Cutoff = NEVER, watched: int = 0) -> Outcome:
    cutoff.check()
    rng = random.Random(seed)
    game = _opened(start, rng)
    values: list[float] = []
    agents = [_RecordingAgent(engine, cutoff, values) for engine in engines]
    last_step = len(game.tokens) + longest_game(game.rules)
    played = play_game(game, agents, [seed] * len(agents), lambda: rng, last_step, poll=cutoff.check)
    seconds = [each for seat in list(sides_of(game.rules).values())[watched] for each in agents[seat].seconds]
    score = by_side(game.rules, played.returns)[watched]
    return Outcome(score, values, sum(agent.actions for agent in agents), seconds)


def _opened(start: Position, rng: random.Random) -> LiveGame:
    game = _TrialGame(start)
    for move in random_steps(start, rng.randint(*_OPENING_ACTIONS), rng):
        game.play(move)
    return game


class _TrialGame(LiveGame):
    """Nobody reads its record, and writing a step may take longer than a small search."""

    def _token(self, move: int) -> str:
        return ""


class _RecordingAgent(Agent):
    """Notes the values that its engine finds. Only nodes shape the search, so that a seeded run can be repeated."""

    def __init__(self, engine: Engine, cutoff: Cutoff, values: list[float]) -> None:
        super().__init__(0)
        self._engine, self._cutoff, self._values = engine, cutoff, values
        self.actions = 0
        self.seconds: list[float] = []

    def new_game(self, rules: Rules, seed: int) -> None:
        self._engine.reset(seed)

    def pick(self, game: LiveGame, limits: Limits) -> int:
        began = time.thread_time()
        found = self._engine.search(game.rules, game.state, stop=self._cutoff.alarm)
        self._cutoff.check()
        self.actions += 1
        if not found.exact:
            self._values.append(found.value)
            self.seconds.append(time.thread_time() - began)
        return found.lines[0].moves[0]
