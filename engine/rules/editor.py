"""How a game describes its position editor: tools that change a cell, and settings for all else."""

from abc import ABC, abstractmethod
from collections.abc import Callable, MutableMapping, Sequence
from typing import Any, NamedTuple

from trellis.base.errors import PositionError
from trellis.rules.scene import Scene
from trellis.rules.shapes import Shape, group, line

ERASER = group(*(line([(-0.25, -y), (0.25, y)], "#c2410c", 0.12) for y in (-0.25, 0.25)))


class Tool(NamedTuple):
    """`use` is given the name of a clicked cell. It may raise PositionError, and must then change nothing."""

    section: str
    label: str
    icon: Shape
    use: Callable[[str], None]
    advice: str = ""  # Shown while the tool is chosen


class Setting(NamedTuple):
    """A form field for `holder[key]`. Its `values` are names to choose from, a range of numbers, or `bool`."""

    section: str
    label: str
    holder: MutableMapping[str, Any]
    key: str
    values: Sequence[str] | range | type[bool]


class Editor(ABC):
    """A board that is being changed. It need not be legal: the web board loads `document` and shows why it fails.

    It starts from a state that the game can write as a setup, or from the game's start. A tool or a setting is
    known by its section and label together.
    """

    @abstractmethod
    def tools(self) -> list[Tool]: ...

    def settings(self) -> list[Setting]:
        """The first section is shown above the tools, and the others below them."""
        return []

    def move(self, origin: str, target: str) -> None:
        """Drag what is on one cell to another. Like a tool, it may raise PositionError."""
        raise PositionError("nothing can be dragged in this game; erase it, and put it down again")

    @abstractmethod
    def clear(self) -> None:
        """Take every piece off the board."""

    @abstractmethod
    def scene(self) -> Scene:
        """The board as it stands. Only a change of a setting may change which cells it has."""

    @abstractmethod
    def document(self) -> dict[str, Any]:
        """The `options` and the `setup` of a position file; either may be left out."""


def move_letter(letters: MutableMapping[str, str], origin: str, target: str) -> None:
    """`Editor.move` for a board that holds a letter for each cell, and "." or none for an empty one."""
    if letters.get(origin, ".") == ".":
        raise PositionError(f"there is nothing on {origin} to drag")
    letters[origin], letters[target] = ".", letters[origin]
