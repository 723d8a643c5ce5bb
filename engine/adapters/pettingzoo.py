"""Any Trellis game as a PettingZoo AEC environment, over a VectorEnv of one game."""

import os
from typing import Any

import numpy as np

from trellis.adapters.vector import Batch, VectorEnv, games_of
from trellis.base.errors import PositionError
from trellis.base.extras import needs_package
from trellis.base.fields import Field
from trellis.rules.contract import centred_returns
from trellis.rules.encoding import encoder_for
from trellis.rules.observation import observation_size, observe, planes_seen
from trellis.rules.position import Position, play_move, unwrap
from trellis.rules.record import MAX_STEPS
from trellis.rules.sources import open_game
from trellis.rules.traits import OPEN_GAMES, require

with needs_package("pettingzoo"):
    from gymnasium import spaces
    from pettingzoo import AECEnv
    from pettingzoo.utils.wrappers import OrderEnforcingWrapper

__all__ = ["env"]


def env(
    game: str | os.PathLike[str] | Position,
    *,
    render_mode: str | None = None,
    max_steps: int = 10_000,
    planes: bool = False,
) -> Any:
    """An environment that starts from a game's name, a file or a position, and is truncated after `max_steps`.

    With `planes`, observations are those of `VectorEnv`.
    """
    return OrderEnforcingWrapper(Environment(open_game(game), render_mode, max_steps, planes))


class Environment(AECEnv):  # type: ignore[misc]
    """The environment draws the outcomes of chance itself. A player with several actions is selected several times."""

    def __init__(self, start: Position, render_mode: str | None, max_steps: int, planes: bool = False) -> None:
        super().__init__()
        if start.result is not None:
            raise PositionError("the game is over in this position")
        modes = ["ansi", "human"]
        self.metadata = {"name": f"trellis_{start.game}_v0", "render_modes": modes, "is_parallelizable": False}
        self.render_mode = render_mode and Field(render_mode, "render_mode").choice(modes)
        self.possible_agents = [f"player_{seat}" for seat in range(len(start.players))]
        self._rules = unwrap(start)[0]
        require(self._rules, "the PettingZoo adapter", OPEN_GAMES)
        self._last_step = min(len(start.history) + Field(max_steps, "max_steps").integer(1, MAX_STEPS), MAX_STEPS)
        self._planes = Field(planes, "planes").flag(False)
        self._rng = np.random.default_rng()
        self._position = self._start = start  # It falls behind the game until somebody asks for it.
        self._origin = start  # Of `_vector`, which a copy makes anew, from where the game stands
        self._vector: VectorEnv | None = None
        self.action_spaces = {agent: spaces.Discrete(self._rules.core.action_count) for agent in self.possible_agents}
        self.observation_spaces = {agent: self._observation_space() for agent in self.possible_agents}

    @property
    def position(self) -> Position:
        if self._vector:
            known = len(self._position.history) - len(self._origin.history)
            for move in games_of(self._vector).steps_of(0, known):
                self._position = play_move(self._position, move)
        return self._position

    @position.setter
    def position(self, position: Position) -> None:
        self._position, self._vector = position, None

    def observation_space(self, agent: str) -> Any:
        return self.observation_spaces[agent]

    def action_space(self, agent: str) -> Any:
        return self.action_spaces[agent]

    def actions(self) -> dict[str, int]:
        """The action of each legal token."""
        return self._rules.legal(unwrap(self.position)[1])

    def reset(self, seed: int | None = None, options: dict[str, Any] | None = None) -> None:
        if seed is not None:
            self._rng = np.random.default_rng(seed)
        self.agents = list(self.possible_agents)
        self._cumulative_rewards = dict.fromkeys(self.agents, 0.0)
        self.infos: dict[str, dict[str, Any]] = {agent: {} for agent in self.agents}
        self._arrive(self._begin_at(self._start))

    def observe(self, agent: str) -> dict[str, Any]:
        player = self.possible_agents.index(agent)
        if self._vector and not self._batch.done[0]:
            state, mask, mover = games_of(self._vector).state_of(0), self._batch.masks[0], self._batch.players[0]
        else:
            state, mask = unwrap(self.position)[1], self.position.mask()
            mover = self._rules.core.owner_of(state)
        return {
            "observation": (planes_seen if self._planes else observe)(self._rules, state, player),
            "action_mask": mask.astype(np.int8) if player == mover else np.zeros(len(mask), np.int8),
        }

    def step(self, action: int | None) -> None:
        if self.terminations[self.agent_selection] or self.truncations[self.agent_selection]:
            self._was_dead_step(action)
            return
        vector = self._vector or self._begin_at(self._position)
        if action is None or action not in self._batch.masks[0].nonzero()[0].tolist():
            raise PositionError(f"action {action} is illegal here; the observation's action_mask has the legal ones")
        vector.step([int(action)])
        self._arrive(vector)
        if self.render_mode == "human":
            self.render()

    def render(self) -> str | None:
        if self.render_mode == "human":
            print(self.position, end="\n\n")
        return str(self.position) if self.render_mode == "ansi" else None

    def close(self) -> None:
        """There is nothing to release."""

    def __getstate__(self) -> dict[str, Any]:
        return vars(self) | {"_position": self.position, "_vector": None}

    def _observation_space(self) -> Any:
        observation: Any
        if self._planes:
            observation = spaces.Box(0, 255, encoder_for(self._rules).shape, np.uint8)
        else:
            observation = spaces.Box(0, 1, (observation_size(self._rules),), np.int8)
        mask = spaces.Box(0, 1, (self._rules.core.action_count,), np.int8)
        return spaces.Dict({"observation": observation, "action_mask": mask})

    def _begin_at(self, position: Position) -> VectorEnv:
        vector = self._vector
        if not vector or position is not self._origin:
            left = max(self._last_step - len(position.history), 1)
            vector = VectorEnv(position, 1, max_steps=left, restart=False, history=True)
        games_of(vector).dice = self._rng.random
        self._vector, self._position, self._origin = vector, position, position
        self._batch: Batch = vector.reset()
        return vector

    def _arrive(self, vector: VectorEnv) -> None:
        truncated = bool(vector.truncated[0])
        over = bool(self._batch.done[0]) and not truncated
        self.agent_selection: str = self.possible_agents[self._batch.players[0]]
        self.rewards = self._final_rewards() if over else dict.fromkeys(self.agents, 0.0)
        self.terminations = dict.fromkeys(self.agents, over)
        self.truncations = dict.fromkeys(self.agents, truncated)
        self._accumulate_rewards()

    def _final_rewards(self) -> dict[str, float]:
        returns = centred_returns(self._rules, list((self.position.returns or {}).values()))
        return dict(zip(self.agents, returns, strict=True))
