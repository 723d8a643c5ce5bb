"""The task that gives a net its samples: games against itself, by a short lookahead or by the engine's search."""

import random
import time
from collections.abc import Callable
from functools import partial
from typing import NamedTuple

from trellis.arena.openings import draw_outcome, random_steps
from trellis.cext.game import Game
from trellis.cext.learn.selfplay import SelfPlay
from trellis.learn.cutoff import NEVER, Cutoff
from trellis.learn.samples import Step, pack
from trellis.learn.trials import Player, longest_game
from trellis.net.weights_file import Weights
from trellis.rules.contract import CHANCE, NOBODY, Rules
from trellis.rules.position import Position, unwrap
from trellis.rules.result import values_of
from trellis.search.engine import Engine

DEFAULT_DEPTH, MAX_DEPTH = 2, 4
_LAMBDA, _LOW_LAMBDA = 0.88, 0.7
_EPSILON = 0.08
_TEMPERATURE = 0.12
_RIVALRY = 0.5
_OPENING_ACTIONS = 8  # At most, before a search takes over
_MOVES_RANKED = 12  # By MCTS


class Task(NamedTuple):
    start: Position
    weights: Weights
    depth: int
    seeds: list[int]  # One for each game
    seconds: float  # No game begins after this long.
    cutoff: Cutoff = NEVER  # A game that is going on then is dropped.
    nodes: int = 0  # If any, a search of so many plays in place of the lookahead.
    seasoned: bool = False  # The net has outgrown the hand-written terms.


def play_games(task: Task) -> list[bytes]:
    """The samples of each game that was played."""
    play = _by_search(task) if task.nodes else _by_lookahead(task)
    deadline = time.monotonic() + task.seconds
    games = []
    for seed in task.seeds:
        if (samples := play(seed)) is None:
            break
        games.append(samples)
        if time.monotonic() > deadline:
            break
    return games


def _epsilon(rules: Rules) -> float:
    """Alone against chance a player sees variety enough, and random moves would end each game early."""
    return 0 if rules.has_chance and len(rules.players) == 1 else _EPSILON


def _lambda(rules: Rules, seasoned: bool) -> float:
    """Without terms a net begins blind, and needs results sooner, unless chance blurs them.

    With terms it needs them once it is seasoned, since it would else go on teaching itself its own errors.
    """
    if rules.terms:
        return _LAMBDA if seasoned else _LOW_LAMBDA
    return _LOW_LAMBDA if rules.has_chance and len(rules.players) > 1 else _LAMBDA


def _by_lookahead(task: Task) -> Callable[[int], bytes | None]:
    rules, state = unwrap(task.start)
    network, unit = task.weights.network(rules), task.weights.header.unit
    rivalry = 0 if task.seasoned else _RIVALRY
    selfplay = SelfPlay(
        network, task.depth, _lambda(rules, task.seasoned), _epsilon(rules), _TEMPERATURE, rivalry, unit
    )
    return lambda seed: selfplay.play(state, seed, task.cutoff.limits(rules.core))


def _by_search(task: Task) -> Callable[[int], bytes | None]:
    rules, _ = unwrap(task.start)
    player = Player.of(rules, task.nodes, task.weights)
    return partial(_searched_game, task, player.engine_for(rules), player.engine)


def _searched_game(task: Task, engine: Engine, kind: str, seed: int) -> bytes | None:
    rules, state = unwrap(task.start)
    core, rng, steps = rules.core, random.Random(seed), list[Step]()
    epsilon, longest, top = _epsilon(rules), longest_game(rules), _MOVES_RANKED if kind == "mcts" else 1
    engine.reset(seed)
    for move in random_steps(task.start, rng.randint(0, _OPENING_ACTIONS), rng):
        state = core.after(state, move)
    while (turn := core.turn_of(state)) != NOBODY and len(steps) < longest:
        if turn == CHANCE:
            steps.append(Step(state, draw_outcome(core, state, rng)))
        else:
            found = engine.search(rules, state, top=top, stop=task.cutoff.alarm, hurry=False)
            if task.cutoff.passed:
                return None
            best = found.lines[0].moves[0]
            visits = {line.moves[0]: line.visits for line in found.lines if not found.exact}
            visits[best] = max(visits.values(), default=0) + 1
            move = rng.choice(core.moves_of(state)) if rng.random() < epsilon else best
            steps.append(Step(state, move, values_of(found), visits, kind == "mcts" or _is_quiet(core, state, best)))
        state = core.after(state, steps[-1].move)
    return pack(core, steps, core.returns_of(state), rng)


def _is_quiet(core: Game, state: bytes, best: int) -> bool:
    """Alpha-beta searches evasions and forcing moves itself, and asks the net what a position is worth without them."""
    forcing = core.forcing_of(state)
    return not core.must_evade_in(state) and (best not in forcing or len(forcing) == len(core.moves_of(state)))
