"""Kinds of piece."""

import re
from typing import TYPE_CHECKING

from trellis.base.errors import quote

if TYPE_CHECKING:
    from collections.abc import Callable

    from trellis.rules.shapes import Shape


class Piece:
    """A kind of piece. A `neutral` one belongs to no player.

    `letter` stands for it in tokens and diagrams; the default is its first. `icon(fill, stroke)` draws it round the
    origin. Without one, the chess pieces look as usual, the first kind is a disc, and others are a disc with a letter.
    """

    def __init__(
        self,
        name: str,
        letter: str | None = None,
        *,
        neutral: bool = False,
        icon: "Callable[[str, str], Shape] | None" = None,
    ) -> None:
        if not isinstance(name, str) or not re.fullmatch(r"[a-z][a-z0-9]{0,19}", name):
            raise ValueError(f"a piece is called {quote(name)}; expected a word in lower case")
        if letter is not None and not re.fullmatch(r"[a-z]", letter):
            raise ValueError(f"the letter of {name} is {quote(letter)}; expected one of a-z")
        self.name, self.letter, self.neutral, self.icon = name, letter or name[0], neutral, icon

    def __repr__(self) -> str:
        return self.name

    def __eq__(self, other: object) -> bool:
        return isinstance(other, Piece) and self.name == other.name

    def __hash__(self) -> int:
        return hash(self.name)


STONE = Piece("stone")
