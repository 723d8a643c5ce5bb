"""How a game describes a position: its cells, what stands on them, and where each legal step is clicked."""

import math
from collections.abc import Iterable, Sequence
from typing import NamedTuple

from trellis.rules.shapes import Point, Shape, group, place, polygon

SQUARE: tuple[Point, ...] = ((-0.5, -0.5), (0.5, -0.5), (0.5, 0.5), (-0.5, 0.5))
# Flat at the top and 1 high, so that cells stack in columns whose centres are sqrt(3) / 2 apart.
HEXAGON: tuple[Point, ...] = tuple(
    (math.cos(corner * math.pi / 3) / math.sqrt(3), math.sin(corner * math.pi / 3) / math.sqrt(3))
    for corner in range(6)
)
DISC: tuple[Point, ...] = tuple((math.cos(n * math.pi / 16) / 2, math.sin(n * math.pi / 16) / 2) for n in range(32))


class Cell(NamedTuple):
    """A place that can be clicked, highlighted and pointed at."""

    center: Point
    corners: tuple[Point, ...]
    fill: str
    stroke: str


class Step(NamedTuple):
    """How a legal step is entered and shown. `Scene.step` explains the fields."""

    cells: tuple[str, ...] = ()
    label: str = ""
    icon: Shape | None = None
    sign: str = ""
    arrow: tuple[str, str] | None = None
    grips: tuple[str, ...] = ()
    also: tuple[str, ...] = ()
    minor: bool = False


class Item(NamedTuple):
    """An entry of a panel: an icon drawn around the origin within a square of side 1, and a few characters."""

    icon: Shape | None
    text: str = ""
    meaning: str = ""  # Shown on hover, and read out by screen readers


class Panel(NamedTuple):
    title: str
    items: tuple[Item, ...]
    player: int | None


class Scene:
    """A board that fills the rectangle from (0, 0) to (`width`, `height`).

    `colors` are the players' colours; make one much lighter than the other, so that everyone can tell them apart.
    A `turnable` board can be seen from the second player's side. `note` says what is to be done now, such as
    "2 actions left".

    The layers, from the bottom, are the backdrop, the cells, highlights, whatever was drawn or put, and arrows.
    """

    def __init__(
        self,
        width: float,
        height: float,
        *,
        colors: tuple[str, ...] = ("#fbf7ee", "#35312c"),
        turnable: bool = False,
        note: str = "",
    ) -> None:
        self.width = width
        self.height = height
        self.colors = colors
        self.turnable = turnable
        self.note = note
        self.cells: dict[str, Cell] = {}
        self.steps: dict[str, Step] = {}
        self.panels: list[Panel] = []
        self._backdrop: list[Shape] = []
        self._figures: list[Shape] = []

    def backdrop(self, *shapes: Shape) -> None:
        """Draw under the cells."""
        self._backdrop += shapes

    def cell(
        self, name: str, center: Point, fill: str = "none", stroke: str = "none", outline: Sequence[Point] = SQUARE
    ) -> None:
        """Add a cell. Its `outline` is given around the origin."""
        corners = tuple((round(center[0] + x, 3), round(center[1] + y, 3)) for x, y in outline)
        self.cells[name] = Cell(center, corners, fill, stroke)

    def draw(self, *shapes: Shape) -> None:
        """Draw over the cells, and over all that was drawn before."""
        self._figures += shapes

    def put(self, cell: str, *shapes: Shape) -> None:
        """Draw on a cell shapes that are given around the origin."""
        self.draw(place(self.cells[cell].center, *shapes))

    def step(
        self,
        token: str,
        *cells: str,
        label: str = "",
        icon: Shape | None = None,
        sign: str = "",
        arrow: tuple[str, str] | None = None,
        grips: Iterable[str] = (),
        also: Iterable[str] = (),
        minor: bool = False,
    ) -> None:
        """Say how a legal step is entered: by clicking `cells` in order. The last is where the step lands.

        A step without cells is a button, as is a step that the scene does not mention. Steps with the same cells
        are told apart in a menu.

        label  what the button or the menu calls the step; by default its token
        icon   what the step adds, drawn around the origin; shown beside the label, and as a preview where it lands
        sign   one character that marks the last cell, such as "+" or "×"
        arrow  the cells that its arrow joins; by default the first and the last, if they differ
        grips  other cells on which the first click counts, such as the rest of a long piece
        also   other cells on which the last click counts, such as the rest of a column
        minor  for a step that is legal almost anywhere: its first cell is not marked, and a menu confirms it
        """
        grips, also = tuple(grips), tuple(also)
        for name in (*cells, *(arrow or ()), *grips, *also):
            if name not in self.cells:
                raise ValueError(f"the step {token!r} names {name!r}, which is not a cell of the scene")
        if arrow is None and cells and cells[0] != cells[-1]:
            arrow = cells[0], cells[-1]
        self.steps[token] = Step(cells, label, icon, sign, arrow, grips, also, minor)

    def panel(self, title: str, *items: Item, player: int | None = None) -> None:
        """Show something beside the board, such as a hand or a score. `player` is its owner, 0 or 1."""
        self.panels.append(Panel(title, items, player))

    def shape(self, highlights: Iterable[Shape] = ()) -> Shape:
        """The whole board, with `highlights` between the cells and the pieces."""
        painted = (cell for cell in self.cells.values() if (cell.fill, cell.stroke) != ("none", "none"))
        cells = (polygon(cell.corners, cell.fill, cell.stroke, 0.025) for cell in painted)
        return group(*self._backdrop, *cells, *highlights, *self._figures)
