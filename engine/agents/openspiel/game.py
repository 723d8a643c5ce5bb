"""Any Trellis game as an OpenSpiel game."""

import json
from functools import cache
from typing import Any

import numpy as np

from trellis.base.extras import needs_package
from trellis.rules.contract import (
    CHANCE,
    NOBODY,
    Rules,
    centred_returns,
    is_for_points,
    player_for,
    returns_of,
    sides_of,
)
from trellis.rules.observation import observation_size, observe
from trellis.rules.position import Position, from_document, unwrap
from trellis.rules.record import MAX_STEPS
from trellis.rules.seating import Seats
from trellis.rules.traits import OPEN_GAMES, require

with needs_package("open-spiel"):
    import pyspiel

_MOST_POINTS = 1e30  # A game for points does not declare its range.


def state_for(position: Position) -> Any:
    """An OpenSpiel state that stands at this position, with an empty history."""
    rules, state = unwrap(position)
    return _State(_game_for(rules), state)


def register_kind(kind: type[Rules]) -> str:
    def make(parameters: dict[str, Any] | None = None) -> _Game:
        changed = {name: value for name, value in (parameters or {}).items() if value != _defaults(kind).get(name)}
        options = {name: _as_option(kind, name, value) for name, value in changed.items()}
        return _game_for(unwrap(from_document({"game": kind.name, "options": options}, kind))[0])

    game_type = _game_type(unwrap(from_document({}, kind))[0])
    # A class, because OpenSpiel's registry outlives the interpreter, and releasing a function then would crash.
    pyspiel.register_game(game_type, type("Maker", (), {"__new__": lambda _, parameters=None: make(parameters)}))
    return str(game_type.short_name)


@cache
def _game_for(rules: Rules) -> "_Game":
    """Kept for good: a state holds only the C++ half of its game, which crashes once the Python half is gone."""
    return _Game(rules)


def _defaults(kind: type[Rules]) -> dict[str, Any]:
    return {name: _as_parameter(kind, name, option.default) for name, option in kind.known_options.items()}


def _is_scalar(kind: type[Rules], name: str) -> bool:
    return name not in kind.known_options or isinstance(kind.known_options[name].default, int | float | str)


def _as_parameter(kind: type[Rules], name: str, value: object) -> object:
    """OpenSpiel's parameters are numbers, flags and text, so other options go as JSON."""
    return value if _is_scalar(kind, name) else json.dumps(value, separators=(",", ":"))


def _as_option(kind: type[Rules], name: str, value: Any) -> object:
    return value if _is_scalar(kind, name) else json.loads(value)


def _is_zero_sum(rules: Rules) -> bool:
    sizes = [len(side) for side in sides_of(rules).values()]
    return len(sizes) > 1 and len(set(sizes)) == 1 and not is_for_points(rules)


def _game_type(rules: Rules) -> Any:
    kind, modes, utilities = type(rules), pyspiel.GameType.ChanceMode, pyspiel.GameType.Utility
    option = kind.known_options.get("players")
    counts = option.counts if isinstance(option, Seats) else [len(rules.players)]
    return pyspiel.GameType(
        short_name=f"trellis_{kind.name}",
        long_name=kind.summary,
        dynamics=pyspiel.GameType.Dynamics.SEQUENTIAL,
        chance_mode=modes.EXPLICIT_STOCHASTIC if kind.has_chance else modes.DETERMINISTIC,
        information=pyspiel.GameType.Information.PERFECT_INFORMATION,
        utility=utilities.ZERO_SUM if _is_zero_sum(rules) else utilities.GENERAL_SUM,
        reward_model=pyspiel.GameType.RewardModel.TERMINAL,
        max_num_players=max(counts),
        min_num_players=min(counts),
        provides_information_state_string=True,
        provides_information_state_tensor=False,
        provides_observation_string=True,
        provides_observation_tensor=True,
        parameter_specification=_defaults(kind),
    )


class _Game(pyspiel.Game):  # type: ignore[misc]
    def __init__(self, rules: Rules) -> None:
        require(rules, "the OpenSpiel adapter", OPEN_GAMES)
        kind, actions = type(rules), rules.core.action_count
        for_points, others = is_for_points(rules), max(len(sides_of(rules)) - 1, 1)
        info = pyspiel.GameInfo(
            num_distinct_actions=actions,
            max_chance_outcomes=actions if rules.has_chance else 0,
            num_players=len(rules.players),
            min_utility=-_MOST_POINTS if for_points else -1 / others,
            max_utility=_MOST_POINTS if for_points else 1.0,
            utility_sum=0.0 if _is_zero_sum(rules) else None,
            max_game_length=MAX_STEPS,
        )
        parameters = {name: _as_parameter(kind, name, value) for name, value in rules.changed_options().items()}
        super().__init__(_game_type(rules), info, parameters)
        self.rules = rules

    def new_initial_state(self) -> "_State":
        return _State(self, self.rules.start())

    def max_chance_nodes_in_history(self) -> int:
        return MAX_STEPS if self.rules.has_chance else 0

    def make_py_observer(self, iig_obs_type: Any = None, params: Any = None) -> "_Observer":
        return _Observer(self.rules, recalls=bool(iig_obs_type and iig_obs_type.perfect_recall))


class _State(pyspiel.State):  # type: ignore[misc]
    """An action is the core's move. A game that reaches the limit of steps is a draw."""

    def __init__(self, game: _Game, state: bytes) -> None:
        super().__init__(game)
        self.rules, self.state, self.steps = game.rules, state, 0

    def _turn(self) -> int:
        return NOBODY if self.steps >= MAX_STEPS else self.rules.core.turn_of(self.state)

    def current_player(self) -> int:
        turn, others = self._turn(), {CHANCE: pyspiel.PlayerId.CHANCE, NOBODY: pyspiel.PlayerId.TERMINAL}
        return int(others[turn]) if turn in others else player_for(turn)

    def is_terminal(self) -> bool:
        return self._turn() == NOBODY

    def returns(self) -> list[float]:
        returns = returns_of(self.rules, self.state)
        return [0.0] * len(self.rules.players) if returns is None else centred_returns(self.rules, returns)

    def chance_outcomes(self) -> list[tuple[int, float]]:
        core = self.rules.core
        if self._turn() != CHANCE:
            return []
        return sorted(zip(core.moves_of(self.state), core.odds_of(self.state), strict=True))

    def _legal_actions(self, player: int) -> list[int]:
        return sorted(self.rules.core.moves_of(self.state))

    def _apply_action(self, action: int) -> None:
        self.state = self.rules.core.after(self.state, action)
        self.steps += 1

    def _action_to_string(self, player: int, action: int) -> str:
        """A token depends on the position, so an action that is not legal here has only its number."""
        return self.rules.token(self.state, action) if action in self.rules.core.moves_of(self.state) else f"#{action}"

    def __str__(self) -> str:
        return self.rules.diagram(self.state)


class _Observer:
    def __init__(self, rules: Rules, recalls: bool) -> None:
        self._recalls = recalls
        self.tensor = None if recalls else np.zeros(observation_size(rules), np.float32)
        self.dict = {} if recalls else {"observation": self.tensor}

    def set_from(self, state: _State, player: int) -> None:
        if self.tensor is not None:
            self.tensor[:] = observe(state.rules, state.state, player)

    def string_from(self, state: _State, player: int) -> str:
        return str(state.history_str() if self._recalls else state)
