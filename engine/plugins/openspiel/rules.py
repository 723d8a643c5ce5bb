"""OpenSpiel's games as Trellis games: `openspiel:othello`, or `openspiel:hex(board_size=5)`."""

import json
import re
from collections import Counter
from collections.abc import Hashable, Iterable, Mapping
from functools import cache, cached_property, lru_cache
from typing import Any, ClassVar

from trellis.base.errors import PositionError, nearest, printable, quote, unknown
from trellis.base.extras import needs_package
from trellis.base.fields import plain
from trellis.cext.plugins.checked import CheckedGame
from trellis.plugins import features
from trellis.plugins.deriving import derive
from trellis.plugins.game import PythonGame
from trellis.plugins.openspiel.probe import flaw_in
from trellis.plugins.rules import MAX_FEATURES, PythonRules, attributes_for
from trellis.rules.blame import Blame
from trellis.rules.contract import MAX_PLAYERS, Rules
from trellis.rules.options import Declared, declared_in
from trellis.rules.registry import OPENSPIEL
from trellis.rules.seating import seats

with needs_package("open-spiel"):
    import pyspiel

_PLAYERS = ("first", "second", "third", "fourth", "fifth", "sixth")
_LONGEST_NAME = 200
_LONGEST_STEM = 48  # Leaves room in a token for the action's number.
_FILE_PARAMETER = re.compile(r"\w*(file|path)\w*\s*=", re.IGNORECASE)


class Moment:
    """An OpenSpiel state that nobody changes."""

    def __init__(self, native: Any) -> None:
        self.native = native

    @cached_property
    def actions(self) -> dict[str, int]:
        """The action of each token: OpenSpiel's text made plain, with the action's number if that is not enough."""
        stems = {action: _stem(self.native.action_to_string(action)) for action in self.native.legal_actions()}
        uses = Counter(stems.values())
        return {stem if stem and uses[stem] == 1 else f"{stem}#{action}": action for action, stem in stems.items()}


class SpielGame(PythonGame[Moment]):
    """Each game gets a subclass, with its parameters as options."""

    given: ClassVar[dict[str, Any]]  # OpenSpiel's name for the game, and the parameters written after it

    def __init__(self) -> None:
        declared = declared_in(type(self))
        chosen = {name: len(self.players) if name == "players" else getattr(self, name) for name in declared}
        self.native = _load(
            self.given | {name: value for name, value in chosen.items() if value != declared[name].default}
        )
        count, utilities = self.native.num_players(), pyspiel.GameType.Utility
        self.players = _PLAYERS[:count]
        self.for_points = count == 1 or self.native.get_type().utility not in (
            utilities.ZERO_SUM,
            utilities.CONSTANT_SUM,
        )
        # The name of each of OpenSpiel's players. In some games, chess among them, its player 1 begins.
        starter = max(self.native.new_initial_state().current_player(), 0)
        self._names = [self.players[(player - starter) % count] for player in range(count)]
        size = self.native.observation_tensor_size() if self.native.get_type().provides_observation_tensor else 0
        self._has_tensor = 0 < size <= MAX_FEATURES
        self.feature_count = size if self._has_tensor else features.COUNT

    def start(self) -> Moment:
        return Moment(self.native.new_initial_state())

    def result(self, state: Moment) -> str | None:
        if not state.native.is_terminal():
            return None
        returns = state.native.returns()
        best = max(returns)
        return "draw" if returns.count(best) > 1 else self._names[returns.index(best)]

    def returns(self, state: Moment) -> Mapping[str, float]:
        returns = state.native.returns()
        if not self.for_points:
            returns = [(value == max(returns)) / returns.count(max(returns)) for value in returns]
        return dict(zip(self._names, returns, strict=True))

    def scores(self, state: Moment) -> Mapping[str, int] | None:
        return {name: round(points) for name, points in self.returns(state).items()} if self.for_points else None

    def to_move(self, state: Moment) -> str:
        return "chance" if state.native.is_chance_node() else str(self._names[state.native.current_player()])

    def moves(self, state: Moment) -> list[str]:
        return list(state.actions)

    def chances(self, state: Moment) -> Mapping[str, float]:
        odds = dict(state.native.chance_outcomes())
        return {token: odds[action] for token, action in state.actions.items()}

    def play(self, state: Moment, token: str) -> Moment:
        return Moment(state.native.child(state.actions[token]))

    def key(self, state: Moment) -> Hashable:
        """The history, since nothing else that OpenSpiel offers is sure to cover repetitions and move counters."""
        return tuple(state.native.history())

    def diagram(self, state: Moment) -> str:
        return str(state.native).rstrip()

    def features(self, state: Moment) -> Iterable[int]:
        if not self._has_tensor:
            return features.hashed(str(state.native))
        return [index for index, value in enumerate(state.native.observation_tensor(0)) if value]

    def random_game(self, state: Moment, seed: int) -> tuple[str | None, int]:
        """The result and the length of a playout that stays in OpenSpiel's compiled code."""
        end = state.native.clone()
        pyspiel.evaluate_bots(end, [pyspiel.make_uniform_random_bot(side, seed ^ (side + 1)) for side in (0, 1)], seed)
        return self.result(Moment(end)), end.move_number() - state.native.move_number()


class SpielRules(PythonRules):
    feature_version = 1

    def checked(self, game: SpielGame) -> CheckedGame:
        return CheckedGame(game, game.random_game if len(game.players) == 2 and not game.for_points else None)


@cache
def rules_for(text: str) -> type[Rules]:
    """The rules for the text after `openspiel:`."""
    name = OPENSPIEL + text
    if len(text) > _LONGEST_NAME:
        raise PositionError(f"{quote(name)} is longer than the limit of {_LONGEST_NAME} characters")
    blame = Blame(name)
    with blame:
        given = _read_name(text)
        native = _load(given)
    game_type = native.get_type()
    options = {
        parameter: Declared(value, f"OpenSpiel's parameter {parameter}")
        for parameter, value in (game_type.parameter_specification | native.get_parameters()).items()
        if isinstance(value, int | float | str)
        and not (parameter == "name" or hasattr(SpielGame, parameter) or _FILE_PARAMETER.match(f"{parameter}="))
    }
    count = native.num_players()
    counts = range(min(game_type.min_num_players, count), max(min(game_type.max_num_players, MAX_PLAYERS), count) + 1)
    is_open = "players" in game_type.parameter_specification
    players = seats(*_PLAYERS, counts=counts, default=count) if is_open else _PLAYERS[:count]
    members = {"name": name, "given": given, "__doc__": game_type.long_name, "players": players, **options}
    author = type("SpielGame", (SpielGame,), members)
    has_chance = game_type.chance_mode != pyspiel.GameType.ChanceMode.DETERMINISTIC
    attributes = attributes_for(author) | {"blame": blame, "has_chance": has_chance}
    return derive(SpielRules, attributes, lambda: (rules_for, (text,)))


def _read_name(text: str) -> dict[str, Any]:
    short_name, bracket, rest = text.partition("(")
    short_name, known = plain(short_name), pyspiel.registered_names()
    if short_name not in known:
        raise PositionError(f"OpenSpiel has no such game; nearest: {', '.join(nearest(short_name, known, 3))}")
    if _FILE_PARAMETER.search(text):
        raise PositionError("a game's name may not make OpenSpiel read a file")
    if text.count("(") != text.count(")") or (bracket and not rest.endswith(")")):
        raise PositionError("expected NAME or NAME(PARAMETER=VALUE,...)")
    return dict(pyspiel.game_parameters_from_string(short_name + bracket + rest.replace(" ", "")))


def _checked(parameters: dict[str, Any]) -> dict[str, Any]:
    """A game's parameters, and those of any game among them, each of the type that OpenSpiel insists on."""
    name, checked = parameters["name"], dict(parameters)
    kinds = {kind.short_name: kind for kind in pyspiel.registered_games()}
    if name not in kinds:
        raise PositionError(f"OpenSpiel has no game {quote(name)}; nearest: {', '.join(nearest(name, kinds, 3))}")
    known = kinds[name].parameter_specification
    for key, value in parameters.items():
        if key == "name":
            continue
        if key not in known:
            raise PositionError(unknown("parameter", key, known))
        if isinstance(known[key], float) and type(value) is int:
            checked[key] = float(value)
        elif isinstance(known[key], int | float | str) and type(value) is not type(known[key]):
            raise PositionError(f"{key}: expected a value such as {quote(known[key])}, not {quote(value)}")
        elif isinstance(value, dict) and "name" in value:
            checked[key] = _checked(value)
    return checked


@lru_cache(maxsize=256)
def _flaw_in(parameters: str) -> str | None:
    return flaw_in(json.loads(parameters))


def _load(parameters: dict[str, Any]) -> Any:
    chosen = _checked(parameters)
    if len(chosen) > 1 and (flaw := _flaw_in(json.dumps(chosen))):
        raise PositionError(printable(flaw))
    name = chosen.pop("name")
    try:
        game = pyspiel.load_game(name, chosen)
    except pyspiel.SpielError as error:
        raise PositionError(printable(" ".join(str(error).split()))) from None
    if reasons := _unfit(game):
        raise PositionError(f"Trellis cannot play it, because {' and '.join(reasons)}")
    return game


def _unfit(game: Any) -> list[str]:
    found, kinds = game.get_type(), pyspiel.GameType
    tests = {
        f"it is for {game.num_players()} players, not 1 to {MAX_PLAYERS}": game.num_players() > MAX_PLAYERS,
        "the players do not take turns": found.dynamics != kinds.Dynamics.SEQUENTIAL,
        "it has hidden information": found.information == kinds.Information.IMPERFECT_INFORMATION,
        "it does not list its outcomes of chance": found.chance_mode == kinds.ChanceMode.SAMPLED_STOCHASTIC,
    }
    return [reason for reason, holds in tests.items() if holds]


def _stem(text: str) -> str:
    return re.sub(r"[^a-z0-9+*/=@-]+", "_", text.lower()).strip("_")[:_LONGEST_STEM]
