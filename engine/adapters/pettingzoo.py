"""Any Trellis game as a PettingZoo AEC environment."""

import os
from typing import Any

import numpy as np

from trellis.base.errors import PositionError
from trellis.base.extras import needs_package
from trellis.base.fields import Field
from trellis.rules.contract import CHANCE, NOBODY
from trellis.rules.observation import observation_size, observe
from trellis.rules.position import Position, play_move, unwrap
from trellis.rules.record import MAX_STEPS
from trellis.rules.sources import open_game
from trellis.rules.traits import require

with needs_package("pettingzoo"):
    from gymnasium import spaces
    from pettingzoo import AECEnv
    from pettingzoo.utils.wrappers import OrderEnforcingWrapper

__all__ = ["env"]


def env(game: str | os.PathLike[str] | Position, *, render_mode: str | None = None, max_steps: int = 10_000) -> Any:
    """An environment that starts from a game's name, a file or a position, and is truncated after `max_steps`."""
    return OrderEnforcingWrapper(Environment(open_game(game), render_mode, max_steps))


class Environment(AECEnv):  # type: ignore[misc]
    """The environment draws the outcomes of chance itself. A player with several actions is selected several times."""

    def __init__(self, start: Position, render_mode: str | None, max_steps: int) -> None:
        super().__init__()
        if start.result is not None:
            raise PositionError("the game is over in this position")
        modes = ["ansi", "human"]
        self.metadata = {"name": f"trellis_{start.game}_v0", "render_modes": modes, "is_parallelizable": False}
        self.render_mode = render_mode and Field(render_mode, "render_mode").choice(modes)
        self.possible_agents = ["player_0", "player_1"]
        self.position = self._start = start
        self._rules = unwrap(start)[0]
        require(self._rules, "the PettingZoo adapter")
        self._last_step = min(len(start.history) + Field(max_steps, "max_steps").integer(1, MAX_STEPS), MAX_STEPS)
        self._rng = np.random.default_rng()
        actions = self._rules.core.action_count
        sizes = {"observation": observation_size(self._rules), "action_mask": actions}
        self.action_spaces = {agent: spaces.Discrete(actions) for agent in self.possible_agents}
        self.observation_spaces = {
            agent: spaces.Dict({name: spaces.Box(0, 1, (size,), np.int8) for name, size in sizes.items()})
            for agent in self.possible_agents
        }

    def observation_space(self, agent: str) -> Any:
        return self.observation_spaces[agent]

    def action_space(self, agent: str) -> Any:
        return self.action_spaces[agent]

    def actions(self) -> dict[str, int]:
        """The action of each legal token."""
        return self._rules.legal(self._state)

    def reset(self, seed: int | None = None, options: dict[str, Any] | None = None) -> None:
        if seed is not None:
            self._rng = np.random.default_rng(seed)
        self.agents = list(self.possible_agents)
        self._cumulative_rewards = dict.fromkeys(self.agents, 0.0)
        self.infos: dict[str, dict[str, Any]] = {agent: {} for agent in self.agents}
        self._arrive_at(self._start)

    def observe(self, agent: str) -> dict[str, Any]:
        core, player = self._rules.core, self.possible_agents.index(agent)
        mask = np.zeros(core.action_count, np.int8)
        if core.turn_of(self._state) == player:
            mask[core.moves_of(self._state)] = 1
        return {"observation": observe(self._rules, self._state, player), "action_mask": mask}

    def step(self, action: int | None) -> None:
        if self.terminations[self.agent_selection] or self.truncations[self.agent_selection]:
            self._was_dead_step(action)
            return
        if action is None or action not in self._rules.core.moves_of(self._state):
            raise PositionError(f"action {action} is illegal here; the observation's action_mask has the legal ones")
        self._arrive_at(play_move(self.position, int(action)))
        if self.render_mode == "human":
            self.render()

    def render(self) -> str | None:
        if self.render_mode == "human":
            print(self.position, end="\n\n")
        return str(self.position) if self.render_mode == "ansi" else None

    def close(self) -> None:
        """There is nothing to release."""

    @property
    def _state(self) -> bytes:
        return unwrap(self.position)[1]

    def _arrive_at(self, position: Position) -> None:
        core = self._rules.core
        self.position = position
        while core.turn_of(self._state) == CHANCE and len(self.position.history) < self._last_step:
            outcome = self._rng.choice(core.moves_of(self._state), p=core.odds_of(self._state))
            self.position = play_move(self.position, int(outcome))
        over = core.turn_of(self._state) == NOBODY
        score = core.result_of(self._state)
        reward = 0.0 if score is None else 2 * score - 1
        self.agent_selection: str = self.possible_agents[core.owner_of(self._state)]
        self.rewards = dict(zip(self.agents, (reward, 0.0 - reward), strict=True))
        self.terminations = dict.fromkeys(self.agents, over)
        self.truncations = dict.fromkeys(self.agents, not over and len(self.position.history) >= self._last_step)
        self._accumulate_rewards()
