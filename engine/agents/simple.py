"""The two baselines that do not search."""

import math
import random

from trellis.agents.agent import Agent, Limits, LiveGame
from trellis.cext.game import Game
from trellis.rules.contract import FIRST, Rules
from trellis.rules.traits import DUELS, OPEN_GAMES


class RandomAgent(Agent):
    """Plays each legal move with the same probability."""

    _accepted = OPEN_GAMES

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
    """Takes a win, or else the step after which the hand-written evaluation is best. Ties are broken at random."""

    _accepted = DUELS

    def pick(self, game: LiveGame, limits: Limits) -> int:
        core, sign = game.rules.core, 1 if game.turn == FIRST else -1
        worth = {move: sign * _logit(core, core.after(game.state, move)) for move in core.moves_of(game.state)}
        best = max(worth.values())
        return self._any_of([move for move, logit in worth.items() if logit == best])


def _logit(core: Game, state: bytes) -> float:
    score = core.result_of(state)
    if score is None:
        return sum(core.terms_of(state))
    return 0.0 if score == 0.5 else math.copysign(math.inf, score - 0.5)
