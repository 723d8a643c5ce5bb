"""An agent as it plays in self-play: it notes what its search saw, and sometimes strays from the best move."""

import random
from typing import Any

from trellis.agents.agent import Agent, Limits, LiveGame
from trellis.arena.plan import Sampling
from trellis.rules.contract import Rules, is_for_points


class Explorer(Agent):
    """Serves for one game. Each note holds a step's index, its value for the first player, and visits by token.

    Unless two play for one win, it also holds each player's value.
    """

    def __init__(self, agent: Agent, sampling: Sampling, brief: bool = False) -> None:
        super().__init__(0)
        self._agent, self._sampling, self._brief = agent, sampling, brief
        self._random = random.Random()
        self.notes: list[dict[str, Any]] = []

    def new_game(self, rules: Rules, seed: int) -> None:
        self._random.seed(f"variety {seed}")
        self._agent.new_game(rules, seed)

    def pick(self, game: LiveGame, limits: Limits) -> int:
        rules, state = game.rules, game.state
        temperature, steps, noise = self._sampling
        values, visits = self._agent.appraise(game, limits, self._brief and len(self.notes) >= steps)
        step = len(game.start.history) + len(game.tokens)
        shown = {rules.token(state, move): count for move, count in visits.items()}
        self.notes.append({"step": step, "value": round(values[0], 4), "visits": shown})
        if len(rules.players) != 2 or is_for_points(rules):
            self.notes[-1]["values"] = {
                name: round(value, 4) for name, value in zip(rules.players, values, strict=True)
            }

        if self._random.random() < noise:
            return self._random.choice(rules.core.moves_of(state))
        if temperature and len(self.notes) <= steps:
            most = max(visits.values())
            weights = [(count / most) ** (1 / temperature) for count in visits.values()]
            return self._random.choices(list(visits), weights)[0]
        return next(iter(visits))
