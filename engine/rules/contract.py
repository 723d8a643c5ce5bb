"""What a game gives Python beside its compiled core: names, options, setups, tokens and pictures."""

import json
import threading
from abc import ABC, abstractmethod
from collections.abc import Hashable, Mapping, Sequence
from functools import lru_cache
from typing import TYPE_CHECKING, Any, ClassVar, NamedTuple
from weakref import WeakValueDictionary

from trellis.base.fields import Field
from trellis.base.options import Option, read_options
from trellis.cext.game import Game
from trellis.rules.tuples import Tuples

if TYPE_CHECKING:
    from trellis.cext.exact.index import Index
    from trellis.rules.chart import Chart
    from trellis.rules.editor import Editor
    from trellis.rules.planes import Planes
    from trellis.rules.scene import Scene

# As in game.pxd. Who acts, as `Game.turn_of` numbers them; later players follow, and `owner_of` numbers all from 0.
FIRST, SECOND, CHANCE, NOBODY = range(4)
HAS_CHANCE, FOR_POINTS, HIDDEN = 1, 2, 4
MAX_PLAYERS = 6


class Pattern(NamedTuple):
    """Some of the words of features, which `trellis evaluate` names when it explains a net."""

    words: tuple[int, ...]
    meaning: str


class Rules(ABC):
    """One game with one choice of options. A state is the bytes of the compiled core's state.

    In a game with repetition the history follows those bytes, and `board_of` leaves it out.
    """

    name: ClassVar[str]
    title: ClassVar[str] = ""  # For headings, where the name with a capital will not do
    summary: ClassVar[str]  # One line, for `trellis games`
    players: tuple[str, ...]  # An instance may set its own, if they depend on the options.
    teams: Mapping[str, tuple[str, ...]] = {}  # The players of each, in a game that has teams
    known_options: ClassVar[Mapping[str, Option]] = {}
    terms: ClassVar[Mapping[str, str]] = {}  # Each term of the evaluation, in the core's order, with its meaning
    move_kinds: tuple[str, ...] = ()  # Some or all that `kind_of` gives, so that a report can miss one
    patterns: ClassVar[Mapping[str, Pattern]] = {}
    # Settings that beat the defaults in this game: `auto` holds an engine's spec, `mcts` and `alphabeta` settings.
    tuning: ClassVar[Mapping[str, str]] = {}
    has_chance: ClassVar[bool] = True  # Whether chance may act, with any options
    parallel: ClassVar[bool] = True  # Whether more threads search faster. Not so if the core takes the GIL.
    revision: ClassVar[str] = ""  # Changes when the rules may have, so that old results are not taken for new ones.
    file_digest: ClassVar[str] = ""  # Of a plug-in's whole file. A folder may hold it in place of the revision.
    feature_version: ClassVar[int] = 1  # Of the features that `core` gives
    in_library: ClassVar[bool] = False  # Whether it is one of the games written with the kit that Trellis ships
    keeps_score: ClassVar[bool] = False  # Whether the core's `returns` tells the points so far in an unfinished game

    core: Game

    def __init__(self, options: Mapping[str, Any]) -> None:
        """Subclasses make their `core` here, from what `read_options` returned."""
        self.options = options

    @classmethod
    def read_options(cls, options: Field, setup: Field) -> dict[str, Any]:
        """Every option as JSON data, checked. Override it for lists, or if the setup implies options."""
        return read_options(cls.known_options, options)

    @abstractmethod
    def start(self) -> bytes:
        """The state before the first step."""

    def read_setup(self, setup: Field) -> bytes:
        setup.fail(f"{self.name} has no setup; give the moves from the start")

    def write_setup(self, state: bytes) -> dict[str, Any] | None:
        """The setup that `read_setup` turns into this state, or None if no setup describes it."""
        return None

    @abstractmethod
    def token(self, state: bytes, move: int) -> str:
        """How a legal move is written: in lower case, without spaces, commas or semicolons."""

    def legal(self, state: bytes) -> dict[str, int]:
        """The move of each legal token, in the core's order."""
        return {self.token(state, move): move for move in self.core.moves_of(state)}

    def split(self, word: str) -> list[str]:
        """The tokens in one word of a record, for games whose tokens may be run together."""
        return [word]

    def interpret(self, state: bytes, phrase: str) -> str | None:
        """The token, legal or not, that plain words or another spelling stand for here."""
        return None

    def ignores(self, state: bytes, token: str) -> bool:
        """Whether a record may hold this token here although it is no step and changes nothing."""
        return False

    def why_illegal(self, state: bytes, token: str) -> str:
        """The rule that a token breaks in an unfinished game. The token may be any text."""
        return "it is not among the legal steps"

    def identity(self, state: bytes) -> Hashable:
        """A value that equal boards, and only they, share."""
        return board_of(self, state)

    def scores(self, state: bytes) -> Mapping[str, float] | None:
        return None

    @abstractmethod
    def diagram(self, state: bytes) -> str:
        """The board as plain text for a terminal, with coordinates, but without who is to move."""

    def scene(self, state: bytes) -> "Scene | None":
        """What pictures and the web board draw."""
        return None

    def guide(self) -> object:
        """A `Guide` of the game's own, which the web board shows a newcomer. Without one it shows the docstring."""
        return None

    def editor(self, state: bytes) -> "Editor | None":
        """What the web board's position editor changes, starting from this state."""
        return None

    def narrator(self) -> object:
        """A `Narrator` of the game's own, which puts steps and endings into words. Without one they are derived."""
        return None

    def chart(self) -> "Chart | None":
        """The board and the moves as UCI and GTP see them."""
        return None

    def observation_planes(self) -> "Planes | None":
        """What a net of the user's sees on the game's grid. Without them it sees the core's features."""
        return None

    def index(self) -> "Index | None":
        """A numbering of all positions, for a game that is small enough to be solved whole."""
        return None

    def lens(self, version: int) -> Game:
        """A core for the same states that gives the features of a version up to `feature_version`."""
        return self.core

    def tuples(self) -> Tuples:
        """Groups of cells that a new net gets tables for. The parts of a move must then depend on the stage alone."""
        return Tuples()

    def kind_of(self, state: bytes, move: int) -> str:
        """The kind of a player's move, in a word or two, for reports."""
        return "move"

    def ending(self, state: bytes) -> str:
        """How a finished game ended, in a few words that name no winner, for reports."""
        return "draw" if result_of(self, state) == "draw" else "win"

    # Subclasses leave the rest as it is.

    @classmethod
    def with_options(cls, options: Mapping[str, Any]) -> "Rules":
        """The shared instance for options that `read_options` returned."""
        return _instance(cls, json.dumps(options))

    def changed_options(self) -> dict[str, Any]:
        return {name: value for name, value in self.options.items() if value != self.known_options[name].default}

    def __eq__(self, other: object) -> bool:
        return self is other or (type(other) is type(self) and other.options == self.options)

    def __hash__(self) -> int:
        return hash(self.name)

    def __reduce__(self) -> tuple[Any, ...]:
        return _instance, (type(self), json.dumps(self.options))


def board_of(rules: Rules, state: bytes) -> bytes:
    """A state without its history."""
    return state[: rules.core.state_size]


def player_for(turn: int) -> int:
    """The number, from 0, of the player who acts."""
    return turn if turn <= SECOND else turn - 2


def is_for_points(rules: Rules) -> bool:
    return bool(rules.core.traits & FOR_POINTS)


def returns_of(rules: Rules, state: bytes) -> list[float] | None:
    returns = rules.core.returns_of(state)
    return None if returns is None else list(map(widened, returns))


def widened(single: float) -> float:
    """The core's returns have single precision. Give thirds, fifths and hundredths back their full one."""
    fraction = round(single * 1800, 0) / 1800
    return fraction if abs(fraction - single) <= 1e-7 * abs(single) else single


def sides_of(rules: Rules) -> dict[str, tuple[int, ...]]:
    """The numbers of the players of each team or, without teams, of each player alone."""
    teams = rules.teams or {name: (name,) for name in rules.players}
    return {name: tuple(map(rules.players.index, members)) for name, members in teams.items()}


def by_side(rules: Rules, returns: Sequence[float]) -> list[float]:
    """What each side gets: its members' shares of the win together, or the points that each of them has."""
    if not rules.teams:
        return list(returns)
    for_points, sides = is_for_points(rules), sides_of(rules).values()
    return [round(sum(returns[player] for player in side) / (len(side) if for_points else 1), 6) for side in sides]


def centred_returns(rules: Rules, returns: Sequence[float]) -> list[float]:
    """Points, or 1 for each player who wins and for a loss as much below 0 as makes the sum over the sides 0."""
    if is_for_points(rules):
        return list(returns)
    sides = sides_of(rules).values()
    count, sizes = max(len(sides), 2), {player: len(side) for side in sides for player in side}
    return [(count * sizes[player] * share - 1) / (count - 1) for player, share in enumerate(returns)]


def result_of(rules: Rules, state: bytes) -> str | None:
    returns = rules.core.returns_of(state)
    return None if returns is None else result_for(rules, by_side(rules, returns))


def result_for(rules: Rules, scores: list[float]) -> str:
    """The name of the side with the highest score, or "draw" if several have it. One alone may have a "loss"."""
    best = max(scores)
    if len(scores) == 1 and not is_for_points(rules) and best <= 0.5:
        return "draw" if best == 0.5 else "loss"
    return "draw" if scores.count(best) > 1 else list(rules.teams or rules.players)[scores.index(best)]


def how_ended(rules: Rules, state: bytes) -> str:
    return "repetition" if rules.core.ended_by_repetition(state) else rules.ending(state)


_living: WeakValueDictionary[tuple[type[Rules], str], Rules] = WeakValueDictionary()
_building = threading.RLock()


@lru_cache(maxsize=64)
def _instance(kind: type[Rules], options: str) -> Rules:
    """Never a second one while the first is in use: what is cached for a game, such as its net, holds its core."""
    with _building:
        if (rules := _living.get((kind, options))) is None:
            rules = _living[kind, options] = kind(json.loads(options))
        return rules
