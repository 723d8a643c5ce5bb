"""Centerpede's picture: bodies with heads and legs on a board of hexagons."""

import math
from collections.abc import Collection, Sequence
from itertools import pairwise

from trellis.games.centerpede.board import HOMES, PLAYERS, Board, Piece
from trellis.games.centerpede.cells import BITS, file_of, height
from trellis.rules.scene import HEXAGON, Item, Scene
from trellis.rules.shapes import ORIGIN, Point, Shape, circle, group, line, path, place, polygon, text, upright

_BODIES = ("#fffcf2", "#3b3540")
_OUTLINES = ("#4a3f30", "#141116")
_DETAILS = ("#4a3f30", "#e9e2ee")
_GOLD = "#f5b81c"
_TILES = ("#e6cfa0", "#d8bb86", "#c9a86f")
_RIM = 0.3
_FILE_GAP = math.sqrt(3) / 2
_WIDTH, _HEIGHT = 14 * _FILE_GAP + 1 / _FILE_GAP + 2 * _RIM, 15 + 2 * _RIM
_CROWN = "M-.19 .15L-.25-.13-.11-.02 0-.2 .11-.02 .25-.13 .19 .15Z"


def scene(board: Board, legal: Collection[str]) -> Scene:
    picture = populate(board.pieces())
    occupants = board.occupants()
    for token in legal:
        if token.startswith("x"):
            picture.step(token, token[1:], label="Remove", sign="×", also=occupants[token[1:]].cells)
            continue
        head, target = token.replace("+", "-").split("-")
        body = occupants[head].cells
        if "+" in token:
            picture.step(token, head, target, label="Grow", sign="+", arrow=(body[-1], target), grips=body)
        else:
            picture.step(token, head, target, label="Move", grips=body)
    if legal:
        picture.note = "2 actions left" if board.actions_left == 2 else "1 action left"
    for side, colony in enumerate(board.colonies):
        reserve = Item(segment(side), f"{colony.reserve} in reserve", "stones to grow with")
        picture.panel(PLAYERS[side].capitalize(), reserve, player=side)
    return picture


def populate(pieces: Sequence[Piece]) -> Scene:
    """The board with some pieces on it."""
    picture = Scene(_WIDTH, _HEIGHT, colors=_BODIES, turnable=True)
    occupied = {cell for piece in pieces for cell in piece.cells}
    picture.backdrop(*(circle(_center(cell), 0.5 + _RIM, "#5b4330") for cell in BITS))
    for cell in BITS:
        picture.cell(cell, _center(cell), _TILES[height(cell) % 3], "#a98a56", HEXAGON)
        if cell not in occupied:
            picture.put(cell, text(ORIGIN, cell, 0.25, "#76592c"))
    for side, cell in enumerate(HOMES):
        picture.put(cell, home(side))
    picture.draw(*map(_figure, pieces))
    return picture


def home(side: int) -> Shape:
    return polygon([(0.92 * x, 0.92 * y) for x, y in HEXAGON], stroke=_BODIES[side], width=0.1)


def worker(side: int) -> Shape:
    """A pointed shape, so that nobody takes it for a part of a centerpede."""
    dart = "M0-.33L.28 .2Q.3 .28 .2 .26L0 .19-.2 .26Q-.3 .28-.28 .2Z"
    return place(ORIGIN, path(dart, _BODIES[side], _OUTLINES[side], 0.05), angle=180 * side)


def segment(side: int, angle: float = 0) -> Shape:
    """One stone of a body that lies along the y axis before it is turned."""
    legs = path("M-.43-.15L-.25-.09H.25L.43-.15M-.43 .15L-.25 .09H.25L.43 .15", stroke=_OUTLINES[side], width=0.05)
    return place(ORIGIN, legs, circle(ORIGIN, 0.31, _BODIES[side], _OUTLINES[side], 0.05), angle=angle)


def head(side: int, queen: bool, angle: float = 0) -> Shape:
    """It looks up before it is turned."""
    feelers = path("M-.12-.3Q-.14-.47-.29-.48M.12-.3Q.14-.47 .29-.48", stroke=_OUTLINES[side], width=0.05)
    skull = circle(ORIGIN, 0.39 if queen else 0.35, _BODIES[side], _OUTLINES[side], 0.05)
    if queen:
        crown = upright(path(_CROWN, _GOLD, "#6b4a00" if side == 0 else _GOLD, 0.035))
        return group(place(ORIGIN, feelers, skull, angle=angle), circle(ORIGIN, 0.34, stroke=_GOLD, width=0.05), crown)
    eyes = (circle((x, -0.11), 0.065, _DETAILS[side]) for x in (-0.13, 0.13))
    return place(ORIGIN, feelers, skull, *eyes, angle=angle)


def _figure(piece: Piece) -> Shape:
    side, points = piece.side, [_center(cell) for cell in piece.cells]
    if piece.kind == "worker":
        return place(points[0], worker(side))
    shapes = [line(points, _OUTLINES[side], 0.48), line(points, _BODIES[side], 0.38)] if points[1:] else []
    for index, (ahead, point) in enumerate(pairwise(points), start=1):
        behind = points[min(index + 1, len(points) - 1)]
        shapes.append(place(point, segment(side, _bearing(behind, ahead))))
    facing = _bearing(points[1], points[0]) if points[1:] else 180 * side
    return group(*shapes, place(points[0], head(side, piece.kind == "Queen", facing)))


def _bearing(start: Point, end: Point) -> float:
    """In degrees, clockwise from straight up."""
    return math.degrees(math.atan2(end[0] - start[0], start[1] - end[1]))


def _center(cell: str) -> Point:
    return _WIDTH / 2 + (file_of(cell) - 7) * _FILE_GAP, _HEIGHT / 2 + (14 - height(cell)) / 2
