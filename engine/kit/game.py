"""The class that a game written with the kit derives from."""

import linecache
from abc import ABC, abstractmethod
from collections.abc import Mapping, Sequence
from typing import TYPE_CHECKING, Any, ClassVar, Generic

from trellis.kit.board import Board
from trellis.kit.cells import Cells
from trellis.kit.grid import Grid
from trellis.kit.moves import Move, Offer
from trellis.kit.pieces import STONE, Piece
from trellis.rules.chart import Dialect
from trellis.rules.repetition import Repetition

if TYPE_CHECKING:
    from typing_extensions import TypeVar

    from trellis.rules.scene import Scene

    State = TypeVar("State", bound=Board, default=Board)
else:
    from typing import TypeVar

    State = TypeVar("State", bound=Board)


class BoardGame(ABC, Generic[State]):
    """The rules of a board game. `BoardGame[MyBoard]` plays on a subclass of `Board`.

    `__init__` and `start` run once, as any Python. Options, declared with `option`, have their values by then.
    The rules and the hints are compiled: docs/kit.md says what they may use.
    """

    name: ClassVar[str]  # For position files. Default: the name of the class in lower case
    grid: Grid
    players: Sequence[str] = ("white", "black")  # In the order of their turns. With `seats`, users say how many.
    teams: Mapping[str, Sequence[str]] = {}  # The players of each. They win and lose together.
    for_points = False  # Whether the players want high `scores`, and not just the win
    pieces: Sequence[Piece] = (STONE,)
    repetition: Repetition | None = None
    terms: ClassVar[Mapping[str, str]] = {}  # The name and the meaning of each term of `evaluate`
    symmetric = True  # Whether to look for rotations, reflections and exchanges of the players that keep the rules
    colors: Sequence[str] = ()  # Of the players. By default their names say, or else they are light, dark, red...
    tints: Mapping[Cells, str] = {}  # Cells with a colour of their own, such as goals
    dialect = Dialect()  # What UCI and GTP must know beyond the rules

    # The text of each file that the rules come from. It goes with the class to a worker, which may lack the files.
    _sources: ClassVar[dict[str, str]]

    def __init_subclass__(cls, **keywords: Any) -> None:
        super().__init_subclass__(**keywords)
        cls._sources = dict(getattr(cls, "_sources", {}))
        for file in {method.__code__.co_filename for method in vars(cls).values() if hasattr(method, "__code__")}:
            linecache.checkcache(file)
            if lines := linecache.getlines(file):
                cls._sources[file] = "".join(lines)

    def start(self, board: State) -> None:
        """Set up the empty board."""

    # ---- The rules

    @abstractmethod
    def moves(self, board: State, offer: Offer) -> None:
        """Offer the mover's moves."""

    def chances(self, board: State, offer: Offer) -> None:
        """Offer the outcomes of a step of chance."""

    def apply(self, board: State, move: Move) -> None:
        """Place, move or remove the piece, as the offer said."""
        verb = move._family.verb
        if verb == "place":
            board._captured = board.piece_at(move.to)
            board.put(move.to, move.piece)
        elif verb in ("step", "move"):
            board._captured = board.piece_at(move.to)
            board.move(move.origin, move.to, move.piece)
        elif verb == "remove":
            board._captured = board.piece_at(move.to)
            board.remove(move.to)

    def after(self, board: State, move: Move) -> None:
        """All that follows from a move or an outcome: captures, the end of the game, who is next."""

    def blocked(self, board: State) -> None:
        """The mover has no legal move. If this does not end the game, the turn passes without a step."""

    def repeated(self, board: State) -> None:
        """A position has come up again under `Repetition("scored")`. End the game; otherwise it is drawn."""

    def step_words(self, board: State, move: Move) -> str | None:
        """A legal move as a player would say it, such as "castle on the left", or None for the usual words."""
        return None

    def step_prompt(self, board: State) -> str | None:
        """What is to be done now, or None for the usual words."""
        return None

    def scores(self, board: State) -> Sequence[float] | None:
        """Each player's points. This is compiled only if they decide: with `board.end` or `for_points`."""
        return None

    # ---- Hints, all optional

    def evaluate(self, board: State) -> Mapping[str, float]:
        """A logit for each of `terms`. Their sum says how well the mover stands: 0 is even, 1 is 73%."""
        return {}

    def prior(self, board: State, move: Move) -> float:
        """How promising a move is, as a logit."""
        return 0

    def forcing(self, board: State, move: Move) -> bool:
        """Whether a move changes the evaluation so much that a search must not stop before it. Default: captures."""
        return False

    def irreversible(self, board: State, move: Move) -> bool:
        """Whether no earlier position can come again after a move."""
        return False

    def planes(self, board: State) -> tuple[Cells, ...]:
        """The sets of cells that a net sees beside the fields. Default: those of each sort of piece."""
        return tuple(
            board[piece] if owner is None else board.of(owner) & board[piece]
            for owner, piece in board._layout.sorts().values()
        )

    # ---- For people. These are not compiled, and may be any Python.

    def token(self, board: State, move: Move) -> str | None:
        """How a legal move is written, or None for the usual way."""
        return None

    def check_setup(self, board: State) -> None:
        """Call `board.refuse` if a position from a file or from the editor cannot be played."""

    def diagram(self, board: State) -> str:
        return repr(board)

    def scene(self, board: State) -> "Scene":
        """The picture. The kit adds a way to click each move that it does not mention."""
        from trellis.kit.scene import picture

        return picture(self, board)

    @classmethod
    def overrides(cls, method: str) -> bool:
        return getattr(cls, method) is not getattr(BoardGame, method)
