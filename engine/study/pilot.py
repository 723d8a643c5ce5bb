"""Fits a study to its time, by timing a few games that count for nothing else."""

from collections.abc import Collection
from time import process_time
from typing import NamedTuple

from trellis.arena.openings import draw_outcome
from trellis.rules.contract import CHANCE, NOBODY
from trellis.rules.position import Position
from trellis.study.measuring import COSTS
from trellis.study.thinker import Effort, Thinker

_NODES = (16, 30, 50, 100, 200, 300, 500, 1000, 2000, 3000, 5000, 10_000, 20_000)
# With time to spare: so many games, with as many nodes in this range as fit. 1,000 games can show that a game is fair.
_TIERS = ((1000, 1000, 20_000), (200, 200, 1000), (50, 16, 200))
_FEWEST_GAMES, _MOST_GAMES = 10, 2000
_PILOT = 0.01  # Of the time, for each of the two measurements
_PILOT_GAMES = 50
_PASSES = 2  # A game's moves are named for its record, and again when it is counted.
_STEP_SECONDS, _GAME_SECONDS = 4e-5, 3e-4  # What else a run spends


class _Price(NamedTuple):
    """The seconds that all parts take for each game of the study."""

    searching: float
    rest: float


def fitted(
    start: Position, effort: Effort, games: int | None, parts: Collection[str], seconds: float, max_steps: int
) -> tuple[Effort, int]:
    """The effort and the games for so many seconds of one core. What is given, a limit or the games, stays."""
    is_open = not (effort.nodes or effort.time)
    effort = effort._replace(nodes=_NODES[2]) if is_open else effort
    for _ in range(1 + is_open):
        searching, rest = _price(Thinker(start, effort, max_steps), parts, _PILOT * seconds)
        if is_open and effort.nodes:
            per_node = searching / effort.nodes
            nodes = _nodes(seconds, per_node, rest, games)
            effort, searching = effort._replace(nodes=nodes), per_node * nodes
    fitting = int(seconds * (1 - 2 * _PILOT) / (searching + rest)) // 10 * 10
    return effort, games or min(max(fitting, _FEWEST_GAMES), _MOST_GAMES)


def _nodes(seconds: float, per_node: float, rest: float, games: int | None) -> int:
    for count, least, most in [(games, _NODES[0], _NODES[-1])] if games else _TIERS:
        if fit := [nodes for nodes in _NODES if least <= nodes <= most and count * (rest + nodes * per_node) < seconds]:
            return fit[-1]
    return _NODES[0]


def _price(thinker: Thinker, parts: Collection[str], seconds: float) -> _Price:
    rules, core = thinker.rules, thinker.rules.core
    thinker.search(thinker.replayed(()).state, 0)  # The first search reserves memory and loads the weights.
    began, searching, games, steps, has_rivals = process_time(), 0.0, 0, 0, False
    while not games or (process_time() - began < seconds and games < _PILOT_GAMES):
        thinker.new_game(rules, games)
        game = thinker.replayed(())
        while game.turn != NOBODY and len(game.tokens) < thinker.max_steps:
            if game.turn == CHANCE:
                game.play(draw_outcome(core, game.state, thinker.random))
                continue
            has_rivals |= len({rules.kind_of(game.state, move) for move in rules.legal(game.state).values()}) > 1
            before = process_time()
            move = thinker.search(game.state).lines[0]
            searching += process_time() - before
            game.play(move.moves[0])
        games, steps = games + 1, steps + len(game.tokens)
    rest = (_PASSES * (process_time() - began - searching) + _STEP_SECONDS * steps) / games + _GAME_SECONDS
    costs = [COSTS[part] for part in parts if part != "bans" or has_rivals]
    return _Price(searching / games * sum(cost.thinking for cost in costs), rest * sum(cost.games for cost in costs))
