"""An agent as it plays in self-play: it notes what its search saw, and sometimes strays from the best move."""

import random
from typing import Any

from trellis.agents.agent import Agent, Limits, LiveGame
from trellis.arena.plan import Sampling
from trellis.rules.contract import Rules


class Explorer(Agent):
    """Serves for one game. Each note holds a step's index, its value for the first player, and visits by token."""

    def __init__(self, agent: Agent, sampling: Sampling) -> None:
        super().__init__(0)
        self._agent, self._sampling = agent, sampling
        self._random = random.Random()
        self.notes: list[dict[str, Any]] = []

    def new_game(self, rules: Rules, seed: int) -> None:
        self._random.seed(f"variety {seed}")
        self._agent.new_game(rules, seed)

    def pick(self, game: LiveGame, limits: Limits) -> int:
        rules, state = game.rules, game.state
        value, visits = self._agent.survey(game, limits)
        step = len(game.start.history) + len(game.tokens)
        shown = {rules.token(state, move): count for move, count in visits.items()}
        self.notes.append({"step": step, "value": round(value, 4), "visits": shown})

        temperature, steps, noise = self._sampling
        if self._random.random() < noise:
            return self._random.choice(rules.core.moves_of(state))
        if temperature and len(self.notes) <= steps:
            most = max(visits.values())
            weights = [(count / most) ** (1 / temperature) for count in visits.values()]
            return self._random.choices(list(visits), weights)[0]
        return next(iter(visits))
