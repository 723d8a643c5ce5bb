"""The picture of a board, and the clicks that make its moves."""

import math
from itertools import product, starmap
from typing import Any

from trellis.kit import setups
from trellis.kit.board import Board
from trellis.kit.cells import Cell
from trellis.kit.diagram import counted_field, other_fields
from trellis.kit.directions import FORWARD, E, N
from trellis.kit.game import BoardGame
from trellis.kit.grid import Grid
from trellis.kit.icons import NEUTRAL, blend, colors_of, die_icon, ink_on, piece_icon
from trellis.kit.moves import Move
from trellis.rules.scene import DISC, HEXAGON, SQUARE, Item, Scene
from trellis.rules.shapes import INK, ORIGIN, Point, Shape, box, circle, group, line, place, polygon, text

_FRAME, _WOOD, _LIGHT, _DARK = "#5b4330", "#e3c08a", "#efdcb8", "#b88d62"
_ON_WOOD = ("lines", "graph")  # The styles whose cells are points
_OUTLINES = {
    "hexagons": tuple((y, x) for x, y in HEXAGON),
    "upright hexagons": HEXAGON,
    "pits": tuple((0.92 * x, 0.92 * y) for x, y in DISC),
    "graph": DISC,
    "lines": DISC,
}
_HEXAGON_RIM = 1.2  # Room for the coordinates, which stand where the next cells would
_MOST_SEEDS = 12  # More are shown as a number alone.


def picture(game: BoardGame[Any], board: Board) -> Scene:
    grid, colors = board.grid, colors_of(game.players, game.colors)
    cells, labels = grid.centers.values(), [center for _, center in grid.labels]
    rim = 0.95 if grid.style in ("plain", "checkered", "lines") else 0.75
    rim = _HEXAGON_RIM if "hexagons" in grid.style else rim
    left, top = (min([*(at[axis] - rim for at in cells), *(at[axis] - 0.3 for at in labels)]) for axis in (0, 1))
    right, bottom = (max([*(at[axis] + rim for at in cells), *(at[axis] + 0.3 for at in labels)]) for axis in (0, 1))
    scene = Scene(right - left, bottom - top, colors=colors, turnable=grid.style == "checkered")
    tints = {cell: color for tinted, color in game.tints.items() for cell in tinted}
    for cell, (x, y) in grid.centers.items():
        fill = tints.get(cell) or _fill_of(grid, cell)
        seam = "none" if grid.style in (*_ON_WOOD, "checkered") else blend(fill, INK, 0.45)
        scene.cell(cell.name, (x - left, y - top), fill, seam, _OUTLINES.get(grid.style, SQUARE))
    _draw_board(scene, grid, [(label, (x - left, y - top)) for label, (x, y) in grid.labels])
    for cell in board.empty if "hexagons" in grid.style else ():
        fill = scene.cells[cell.name].fill
        scene.put(cell.name, text(ORIGIN, cell.name, 0.26, blend(fill, ink_on(fill), 0.6)))
    _draw_pieces(scene, game, board)
    _add_panels(scene, game, board)
    return scene


def icon_of(game: BoardGame[Any], owner: int | None, piece: Any) -> Shape:
    fill = NEUTRAL if owner is None or piece.neutral else colors_of(game.players, game.colors)[owner]
    return piece_icon(piece, game.pieces, fill)


def add_step(scene: Scene, game: BoardGame[Any], mover: int, token: str, move: Move) -> None:
    cells = [cell.name for cell in (move.origin, move.to) if cell.name in scene.cells and cell]
    icon = icon_of(game, mover, move.piece) if move.piece else None
    if dice := move.dice:
        icon = group(
            *(
                place(((2 * at + 1 - len(dice)) / (2 * len(dice)), 0), die_icon(die), scale=1 / len(dice))
                for at, die in enumerate(dice)
            )
        )
    verb = move._family.verb
    takes = verb == "remove" or (verb in ("step", "move") and f"x{move.to.name}" in token)
    label = move.piece.name if move.piece and len(game.pieces) > 1 else move.kind if cells else ""
    scene.step(token, *cells, label=label, icon=icon, sign="×" if takes else "")


def _fill_of(grid: Grid, cell: Cell) -> str:
    if grid.style == "checkered":
        return _LIGHT if (cell.x + cell.y) % 2 else _DARK
    return "none" if grid.style in _ON_WOOD else _WOOD


def _draw_board(scene: Scene, grid: Grid, labels: list[tuple[str, Point]]) -> None:
    """All that lies under the cells: a frame or a slab of wood, its lines and dots, and the coordinates."""
    centers, on_wood = {cell: scene.cells[cell.name].center for cell in grid.centers}, grid.style in _ON_WOOD
    size = scene.width, scene.height
    if "hexagons" in grid.style:  # The frame follows the outline. Its stroke rounds the corners.
        corners = _hull([(round(x, 3), round(y, 3)) for x, y in centers.values()])
        scene.backdrop(polygon(corners, _FRAME, _FRAME, 2 * _HEXAGON_RIM))
        scene.backdrop(*(circle(center, 0.28, _FRAME) for _, center in labels))
    else:
        scene.backdrop(box((size[0] / 2, size[1] / 2), size, _WOOD if on_wood else _FRAME, rounding=0.16))
    stroke = (_FRAME, 0.035) if on_wood else (_DARK, 0.08)
    scene.backdrop(*(line([centers[cell] for cell in pair], *stroke) for pair in _lines(grid)))
    scene.backdrop(*(circle(centers[cell], 0.09, _FRAME) for cell in _dots(grid)))
    letters = 0.26 if max(size) < 14 else 0.36
    if grid.style == "pits":  # A line may pass behind a name.
        scene.backdrop(*(box(center, (0.5, 0.28), _FRAME) for _, center in labels))
    scene.backdrop(*(text(center, label, letters, _FRAME if on_wood else _LIGHT) for label, center in labels))


def _hull(points: list[Point]) -> list[Point]:
    """The corners of the convex hull, by Andrew's monotone chain."""
    corners: list[Point] = []
    for ordered in (sorted(points), sorted(points, reverse=True)):
        chain: list[complex] = []
        for point in starmap(complex, ordered):
            while len(chain) > 1 and ((chain[-1] - chain[-2]).conjugate() * (point - chain[-2])).imag <= 0.01:
                chain.pop()
            chain.append(point)
        corners += ((corner.real, corner.imag) for corner in chain)
    return corners


def _dots(grid: Grid) -> list[Cell]:
    """Every point of a graph, or the star points of a square of lines."""
    side = len(grid.table)
    if grid.style != "lines" or side < 9 or side % 2 == 0 or len(grid.centers) != side**2:
        return list(grid.centers) if grid.style == "graph" else []
    near, middle = 2 if side < 13 else 3, side // 2
    places = product((near, middle, side - 1 - near), repeat=2)
    return [grid.table[y][x] for x, y in places if side > 13 or (x == middle) == (y == middle)]


def _lines(grid: Grid) -> list[tuple[Cell, Cell]]:
    if grid.style == "lines":
        return [(cell, cell.shift(way)) for cell in grid.centers for way in (N, E) if cell.shift(way)]
    if grid.style == "pits":  # The way that a track runs, wherever the next cell is near
        pairs = ((cell, cell.shift(FORWARD)) for cell in grid.centers)
        return [(cell, to) for cell, to in pairs if to and math.dist(grid.centers[cell], grid.centers[to]) <= 1.5]
    return [(grid.at[one], grid.at[other]) for one, other in getattr(grid, "edges", ())]


def _draw_pieces(scene: Scene, game: BoardGame[Any], board: Board) -> None:
    sorts, inks = board._layout.sorts(), dict[Cell, str]()
    for name, cells in setups.pieces_on(board).items():
        owner, icon = sorts[name][0], icon_of(game, *sorts[name])
        inks |= dict.fromkeys(cells, ink_on(NEUTRAL if owner is None else scene.colors[owner]))
        for cell in cells:
            scene.put(cell.name, icon)
    if field := counted_field(board._layout):
        for cell in board.grid.centers:
            count = getattr(board, field.name)[cell]
            if cell in inks and count not in (0, 1):
                scene.put(cell.name, text(ORIGIN, str(count), 0.42, inks[cell], bold=True))
            elif cell not in inks and count:
                scene.put(cell.name, *_seeds(count))


def _seeds(count: int) -> list[Shape]:
    """A ring of seeds round their number."""
    shown = count if 0 < count <= _MOST_SEEDS else 0
    angles = (2 * math.pi * seed / max(shown, 6) for seed in range(shown))
    ring = [
        circle((0.31 * math.sin(angle), -0.31 * math.cos(angle)), 0.075, "#4f7a3a", "#2c4620", 0.015)
        for angle in angles
    ]
    return [*ring, text(ORIGIN, str(count), 0.3 if shown else 0.44, bold=True)]


def _add_panels(scene: Scene, game: BoardGame[Any], board: Board) -> None:
    scores, others = game.scores(board), other_fields(board)
    counted = [one for one in board._layout.own_fields if one.shape == "players" and one.slot.kind == "number"]
    for player, name in enumerate(game.players):
        items = {field.name.replace("_", " "): getattr(board, field.name)[player] for field in counted}
        if scores and not any(list(getattr(board, field.name)) == list(scores) for field in counted):
            items["points"] = f"{scores[player]:.15g}"
        if items:
            scene.panel(
                name.capitalize(),
                *(Item(None, f"{label} {value}", label) for label, value in items.items()),
                player=player,
            )
    for field in counted:
        others.pop(field.name.replace("_", " "), None)
    scene.note = "; ".join(f"{name}: {words}" for name, words in others.items() if len(words) <= 24)
