"""The two baselines that do not search."""

import math
import random

from trellis.agents.agent import Agent, Limits, LiveGame
from trellis.rules.contract import FIRST, Rules, by_side, is_for_points


class RandomAgent(Agent):
    """Plays each legal move with the same probability."""

    def __init__(self, seed: int) -> None:
        super().__init__(seed)
        self._random = random.Random(seed)

    def new_game(self, rules: Rules, seed: int) -> None:
        self._random.seed(seed)

    def pick(self, game: LiveGame, limits: Limits) -> int:
        return self._any_of(game.rules.core.moves_of(game.state))

    def _any_of(self, moves: list[int]) -> int:
        # Of `random`'s methods only this one is promised to give the same numbers in every Python.
        return moves[int(self._random.random() * len(moves))]


class GreedyAgent(RandomAgent):
    """Takes a win, or else the step after which it stands best. Ties are broken at random.

    It goes by its points in a game for points, and otherwise by the hand-written evaluation, if two play.
    """

    def pick(self, game: LiveGame, limits: Limits) -> int:
        rules, state, player = game.rules, game.state, game.player
        core, judge = rules.core, _points if is_for_points(rules) else _logit
        worth = {move: judge(rules, core.after(state, move), player) for move in core.moves_of(state)}
        best = max(worth.values())
        return self._any_of([move for move, value in worth.items() if value == best])


def _points(rules: Rules, state: bytes, player: int) -> float:
    returns = rules.core.returns_of(state)
    return returns[player] if returns else (rules.scores(state) or {}).get(rules.players[player], 0)


def _logit(rules: Rules, state: bytes, player: int) -> float:
    core = rules.core
    returns = core.returns_of(state)
    if returns is None:
        logit = sum(core.terms_of(state)) if core.player_count == 2 else 0.0
        return logit if player == FIRST else -logit
    if not returns[player]:
        return -math.inf
    return math.inf if max(by_side(rules, returns)) == 1 else 0.0
