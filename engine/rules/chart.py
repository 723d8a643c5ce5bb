"""A game as other people's engines and boards know it: pieces on a rectangle of cells, and moves between those."""

from abc import ABC, abstractmethod
from collections.abc import Sequence, Set
from typing import NamedTuple


class Dialect(NamedTuple):
    """What UCI and GTP must know of a game beyond its rules."""

    name: str = ""  # Its `UCI_Variant`, or its name in GTP's `list_games`
    passes: bool = True  # Whether a GTP engine is told of a pass that was forced
    halfmove_clock: str = ""  # The field of the board that a FEN gives as such


class Parts(NamedTuple):
    """The names of a move's cells, and the letter of the piece that it promotes to. A pass has none of them."""

    origin: str = ""
    to: str = ""
    promotion: str = ""


class Occupant(NamedTuple):
    player: int
    letter: str


class Chart(ABC):
    dialect: Dialect
    rows: Sequence[Sequence[str]]  # The names of the cells, from the top left
    verbs: Set[str]  # What its moves do, such as "place", "move" and "pass"
    letters: Sequence[str]  # Of its kinds of piece

    @abstractmethod
    def parts(self, state: bytes, move: int) -> Parts: ...

    @abstractmethod
    def pieces(self, state: bytes) -> dict[str, Occupant]:
        """What stands on each cell that is not empty."""

    def fields(self, state: bytes) -> dict[str, object]:
        """All that a setup says besides the pieces and who is to move."""
        return {}
