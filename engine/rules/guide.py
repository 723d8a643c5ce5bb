"""How a game explains itself to someone who has never played it."""

import inspect
import re
from collections.abc import Sequence
from typing import NamedTuple

from trellis.base.errors import printable
from trellis.rules.contract import Rules
from trellis.rules.shapes import Shape


class Meaning(NamedTuple):
    """An entry of a legend. The icon is drawn around the origin, within a square of side 1."""

    icon: Shape
    name: str
    text: str = ""


class Guide:
    """A game may give a subclass from `Rules.guide`. This one knows only the game's docstring."""

    def __init__(self, rules: Rules) -> None:
        self.rules = rules

    def goal(self) -> str:
        return self.rules.summary

    def sections(self) -> list[tuple[str, str]]:
        """The rules, as paragraphs with their titles, which may be empty."""
        written = inspect.cleandoc(getattr(self.rules, "author", type(self.rules)).__doc__ or "").partition("\n")[2]
        return [("", printable(" ".join(words))) for part in re.split(r"\n\s*\n", written) if (words := part.split())]

    def legend(self) -> list[Meaning]:
        return []

    def objection(self, state: bytes, cells: Sequence[str]) -> str | None:
        """Why a player's clicks on these cells, in this order, begin no legal step."""
        return None

    def decisive(self, state: bytes, move: int) -> Sequence[str]:
        """The cells that show how a move ends the game, such as a winning line."""
        return ()


def guide_of(rules: Rules) -> Guide:
    return own if isinstance(own := rules.guide(), Guide) else Guide(rules)


def title_of(kind: type[Rules]) -> str:
    """A game's name as a heading. That of a class `LosAlamos` is "Los Alamos"."""
    written = getattr(kind, "author", kind).__name__
    spaced = re.sub(r"(?<=[a-z])(?=[A-Z])", " ", written) if written.lower() == kind.name else kind.name
    return kind.title or spaced[:1].upper() + spaced[1:]
