"""An agent as it plays in self-play: it notes what its search saw, and sometimes strays from the best move."""

import random
from collections.abc import Mapping, Sequence
from typing import Any

from trellis.agents.agent import Agent, Limits, LiveGame
from trellis.arena.plan import Sampling
from trellis.rules.contract import FIRST, Rules
from trellis.rules.traits import is_duel


class Exploration:
    """Serves for one game. A note holds a step's index, its value, and by token the visits or else the policy."""

    def __init__(self, sampling: Sampling, seed: int) -> None:
        self._sampling, self._random = sampling, random.Random(f"variety {seed}")
        self.notes: list[dict[str, Any]] = []

    @property
    def is_settled(self) -> bool:
        """Whether the temperature has ended."""
        return len(self.notes) >= self._sampling.temperature_steps

    def choose(self, game: LiveGame, values: Sequence[float], weights: Mapping[int, float]) -> int:
        """The move to play, given what `Agent.appraise` answers."""
        rules, state = game.rules, game.state
        note: dict[str, Any] = {"step": len(game.start.history) + len(game.tokens), "value": round(values[FIRST], 4)}
        if not is_duel(rules):
            note["values"] = {player: round(each, 4) for player, each in zip(rules.players, values, strict=True)}
        best = next(iter(weights))
        if isinstance(weights[best], int):
            note["visits"] = {rules.token(state, move): count for move, count in weights.items()}
        else:
            shares = {move: round(share, 5) for move, share in weights.items()}
            note["policy"] = {rules.token(state, move): share for move, share in shares.items() if share}
        self.notes.append(note)

        temperature, steps, noise = self._sampling
        if self._random.random() < noise:
            return self._random.choice(rules.core.moves_of(state))
        if temperature and len(self.notes) <= steps:
            most = max(weights.values())
            odds = [(weight / most) ** (1 / temperature) for weight in weights.values()]
            return self._random.choices(list(weights), odds)[0]
        return best


class Explorer(Agent):
    def __init__(self, agent: Agent, exploration: Exploration, brief: bool) -> None:
        super().__init__(0)
        self._agent, self._exploration, self._brief = agent, exploration, brief

    def new_game(self, rules: Rules, seed: int) -> None:
        self._agent.new_game(rules, seed)

    def pick(self, game: LiveGame, limits: Limits) -> int:
        brief = self._brief and self._exploration.is_settled
        return self._exploration.choose(game, *self._agent.appraise(game, limits, brief))
