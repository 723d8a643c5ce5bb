"""The class that a game written in Python derives from."""

from abc import ABC, abstractmethod
from collections.abc import Hashable, Iterable, Mapping, Sequence
from typing import TYPE_CHECKING, ClassVar, Generic, TypeVar

from trellis.plugins import features
from trellis.rules.repetition import Repetition

if TYPE_CHECKING:
    from trellis.rules.scene import Scene

State = TypeVar("State")


class PythonGame(ABC, Generic[State]):
    """The rules of a game for one to six players, with or without chance, in which nothing is hidden.

    A state is any value that never changes: numbers, text, tuples (named ones too), frozensets, enums and frozen
    dataclasses. It holds all that matters for the rest of the game, and every method depends on it alone.

    A step is one action of a player or one outcome of chance, and is named by a token: text in lower case without
    spaces, commas or semicolons. Players need not alternate.

    Options are declared with `option`, and have their values by the time that `__init__` runs.
    """

    name: ClassVar[str]  # For position files. Default: the name of the class in lower case
    players: tuple[str, ...] = ("first", "second")  # `__init__` may set others. With `seats`, users say how many.
    teams: Mapping[str, Sequence[str]] = {}  # The players of each. `result` then names a team, or one of its players.
    for_points: bool = False  # Whether the players want high `returns`, of any size, and not just the win
    repetition: Repetition | None = None
    terms: ClassVar[Mapping[str, str]] = {}  # The name and the meaning of each term of `evaluate`
    move_kinds: Sequence[str] = ()  # Those that `kind_of` gives, so that a report can name one that is never legal
    feature_count: int = features.COUNT  # Set it along with `features`.
    _feature_version: int = features.VERSION

    @abstractmethod
    def start(self) -> State:
        """The state before the first step."""

    @abstractmethod
    def result(self, state: State) -> str | None:
        """The winner's name, "draw", or None while the game goes on. One player alone may also have a "loss"."""

    @abstractmethod
    def to_move(self, state: State) -> str:
        """A player's name or "chance", in a game that goes on."""

    @abstractmethod
    def moves(self, state: State) -> Iterable[str]:
        """The tokens that the player to move may choose from: at least one, in any order."""

    def chances(self, state: State) -> Mapping[str, float]:
        """The probability of each outcome's token, when chance acts."""
        raise NotImplementedError("to_move() returned 'chance', so the game needs the method chances()")

    @abstractmethod
    def play(self, state: State, token: str) -> State:
        """A new state: the one after a legal move or outcome."""

    # The rest is optional.

    def returns(self, state: State) -> Mapping[str, float]:
        """What each player gets at the end. Without it a winner gets 1, and a draw is shared.

        A game for points needs it, and so does a repetition that is "scored". With more players than two it may share
        the win in any way.
        """
        raise NotImplementedError("a game for points, or whose repetitions are scored, needs the method returns()")

    def repetition_key(self, state: State) -> Hashable | None:
        """A value that positions share if they count as the same for `repetition`; None for one that never counts."""
        return (self.key(state),)

    def irreversible(self, state: State, token: str) -> bool:
        """Whether no position from before this step can come again. Saying so lets the searches merge more lines."""
        return False

    def diagram(self, state: State) -> str:
        """The board as plain text."""
        return str(state)

    def scene(self, state: State) -> "Scene | None":
        """What pictures and the web board draw."""
        return None

    def evaluate(self, state: State) -> Mapping[str, float]:
        """A logit for each of `terms`. Their sum says how well the first player stands: 0 is even, 1 is 73%."""
        return {}

    def features(self, state: State) -> Iterable[int]:
        """The facts that hold, as numbers below `feature_count`, for learning. Default: hashed parts of the state."""
        return features.hashed(self.key(state), version=self._feature_version)

    def scores(self, state: State) -> Mapping[str, int] | None:
        """Each player's points, in a game that has points."""
        return None

    def kind_of(self, state: State, token: str) -> str:
        """The kind of a player's move, in a word or two, for reports."""
        return "move"

    def ending(self, state: State) -> str:
        """How a finished game ended, in a few words that name no winner, for reports."""
        return "draw" if self.result(state) == "draw" else "win"

    def step_words(self, state: State, token: str) -> str:
        """A legal step as a player would say it, such as "take two coins". If empty, the words come from the scene."""
        return ""

    def step_prompt(self, state: State) -> str:
        """What is to be done now, such as "take one or two coins"."""
        return ""

    def tokens(self) -> Iterable[str] | None:
        """Every token that can ever occur. With it, the adapters' action numbers are few and have fixed meanings."""
        return None

    def key(self, state: State) -> Hashable:
        """The value that identifies a position, if the state is some other kind of object or holds more."""
        return state
