"""Measures the time that an agent takes, whatever limits it was given and whether or not it heeds them."""

from time import monotonic

from trellis.agents.agent import Agent, Limits, LiveGame
from trellis.rules.contract import Rules


class Stopwatch(Agent):
    """Plays as another agent does."""

    def __init__(self, agent: Agent) -> None:
        super().__init__(0)
        self._agent, self.limited = agent, agent.limited
        self.seconds, self.actions = 0.0, 0

    def new_game(self, rules: Rules, seed: int) -> None:
        self._agent.new_game(rules, seed)

    def pick(self, game: LiveGame, limits: Limits) -> int:
        began = monotonic()
        try:
            return self._agent.pick(game, limits)
        finally:
            self.seconds += monotonic() - began
            self.actions += 1
