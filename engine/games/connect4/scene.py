"""Connect Four's picture and position editor."""

from collections.abc import Iterable, Sequence
from functools import partial
from typing import Any

from trellis.games.connect4.board import COLUMNS, ROWS
from trellis.rules.editor import ERASER, Editor, Tool, move_letter
from trellis.rules.scene import DISC, Scene
from trellis.rules.shapes import ORIGIN, box, circle, group, line, text

_RED, _YELLOW = "#cf3b2e", "#ffd23f"
_RIM = 0.2
_CROSS = [line([(-0.15, -y), (0.15, y)], "#ffe3dd", 0.07) for y in (-0.15, 0.15)]
DISCS = {
    "x": group(circle(ORIGIN, 0.39, _RED, "#7d1d15"), *_CROSS),
    "o": group(circle(ORIGIN, 0.39, _YELLOW, "#a67c00"), circle(ORIGIN, 0.18, stroke="#8a6500", width=0.07)),
}


def scene(grid: Sequence[str], legal: Iterable[str], mover: str) -> Scene:
    picture = _board(grid)
    for column in legal:
        free = sum(row[int(column) - 1] == "." for row in grid)
        cells = [cell_name(int(column) - 1, row) for row in range(ROWS)]
        picture.step(column, cells[free - 1], label=f"Column {column}", icon=DISCS[mover], also=cells)
    return picture


class Connect4Editor(Editor):
    def __init__(self, grid: Sequence[str]) -> None:
        self._cells = {cell_name(column, row): grid[row][column] for row in range(ROWS) for column in range(COLUMNS)}

    def tools(self) -> list[Tool]:
        discs = [Tool("Stones", letter, disc, partial(self._set, letter)) for letter, disc in DISCS.items()]
        return [*discs, Tool("Stones", "Erase", ERASER, partial(self._set, "."))]

    def move(self, origin: str, target: str) -> None:
        move_letter(self._cells, origin, target)

    def clear(self) -> None:
        self._cells = dict.fromkeys(self._cells, ".")

    def scene(self) -> Scene:
        return _board(self._grid())

    def document(self) -> dict[str, Any]:
        return {"setup": {"grid": self._grid()}}

    def _set(self, letter: str, cell: str) -> None:
        self._cells[cell] = "." if self._cells[cell] == letter else letter

    def _grid(self) -> list[str]:
        return ["".join(self._cells[cell_name(column, row)] for column in range(COLUMNS)) for row in range(ROWS)]


def _board(grid: Sequence[str]) -> Scene:
    width, height = COLUMNS + 2 * _RIM, ROWS + _RIM + 0.5
    picture = Scene(width, height, colors=(_RED, _YELLOW))
    picture.backdrop(box((width / 2, height / 2), (width, height), "#27498c", rounding=0.2))
    for column in range(COLUMNS):
        x = _RIM + column + 0.5
        picture.draw(text((x, height - 0.27), str(column + 1), 0.26, "#dbe6fb", bold=True))
        for row in range(ROWS):
            center = (x, _RIM + row + 0.5)
            picture.backdrop(circle(center, 0.42, "#eef2f8", "#1a3363"))
            picture.cell(cell_name(column, row), center, outline=DISC)
            if grid[row][column] in DISCS:
                picture.put(cell_name(column, row), DISCS[grid[row][column]])
    return picture


def cell_name(column: int, row: int) -> str:
    """Rows are counted from the top here, and from the bottom in the name."""
    return f"{'abcdefg'[column]}{ROWS - row}"
