"""Breakthrough's picture and position editor."""

from collections.abc import Iterable, Mapping, Sequence
from functools import partial
from typing import Any

from trellis.games.breakthrough.board import PLAYERS, SQUARES
from trellis.rules.editor import ERASER, Editor, Setting, Tool, move_letter
from trellis.rules.scene import Scene
from trellis.rules.shapes import Shape, box, path, text, upright

_RIM = 0.42
_PAWN = (
    "M-.28 .36Q-.29 .17-.1 .08Q-.07-.02-.08-.06L-.16-.07Q-.15-.13-.08-.15A.135 .135 0 1 1 .08-.15"
    "Q.15-.13 .16-.07L.08-.06Q.07-.02 .1 .08Q.29 .17 .28 .36Z"
)
PAWNS: Mapping[str, Shape] = {
    "w": upright(path(_PAWN, "#fffdf7", "#26221c", 0.035)),
    "b": upright(path(_PAWN, "#35312c", "#11100e", 0.035)),
}


def scene(grid: Sequence[str], legal: Iterable[str]) -> Scene:
    picture = _board(_squares(grid))
    for token in legal:
        picture.step(token, token[:2], token[3:], sign="×" if token[2] == "x" else "")
    return picture


class BreakthroughEditor(Editor):
    def __init__(self, setup: dict[str, Any]) -> None:
        self._squares = _squares(setup["grid"])
        self._setup = setup

    def tools(self) -> list[Tool]:
        choices = [("White", PAWNS["w"], "w"), ("Black", PAWNS["b"], "b"), ("Erase", ERASER, ".")]
        return [Tool("Pieces", label, icon, partial(self._set, letter)) for label, icon, letter in choices]

    def settings(self) -> list[Setting]:
        return [Setting("Turn", "To move", self._setup, "to_move", PLAYERS)]

    def move(self, origin: str, target: str) -> None:
        move_letter(self._squares, origin, target)

    def clear(self) -> None:
        self._squares = dict.fromkeys(SQUARES, ".")

    def scene(self) -> Scene:
        return _board(self._squares)

    def document(self) -> dict[str, Any]:
        grid = ["".join(self._squares[file + rank] for file in "abcdefgh") for rank in "87654321"]
        return {"setup": self._setup | {"grid": grid}}

    def _set(self, letter: str, square: str) -> None:
        self._squares[square] = "." if self._squares[square] == letter else letter


def _squares(grid: Sequence[str]) -> dict[str, str]:
    return dict(zip(SQUARES, "".join(reversed(grid)), strict=True))


def _board(squares: Mapping[str, str]) -> Scene:
    side = 8 + 2 * _RIM
    picture = Scene(side, side, turnable=True)
    picture.backdrop(box((side / 2, side / 2), (side, side), "#5b4330", rounding=0.14))
    for index, square in enumerate(SQUARES):
        rank, file = divmod(index, 8)
        picture.cell(square, (_RIM + file + 0.5, _RIM + 7.5 - rank), "#efdcb8" if (rank + file) % 2 else "#b88d62")
        if squares[square] in PAWNS:
            picture.put(square, PAWNS[squares[square]])
    for index in range(8):
        for edge in (_RIM / 2, side - _RIM / 2):
            picture.draw(text((_RIM + index + 0.5, edge), "abcdefgh"[index], 0.22, "#efdcb8"))
            picture.draw(text((edge, _RIM + 7.5 - index), str(index + 1), 0.22, "#efdcb8"))
    return picture
