"""The picture of CUPS: upturned cups with faces, on a tiled kitchen floor."""

from collections.abc import Collection, Sequence

from trellis.games.cups.board import PLAYERS, ROW_NAMES, Board, Square
from trellis.rules.scene import Item, Scene
from trellis.rules.shapes import INK, ORIGIN, Shape, box, circle, group, line, path, place, polygon, text

_GREEN, _PURPLE = "#a5dc5c", "#5e4b8b"
_LEFT, _TOP, _EDGE = 0.36, 0.36, 0.32
_FRAME, _LETTERING = "#4a4f57", "#eef0f2"


def _cup(fill: str, outline: str, *face: Shape) -> Shape:
    shadow = group(box((0.02, 0.36), (0.72, 0.1), INK, rounding=0.05), opacity=0.18)
    body = path("M-.3 .3L-.2-.22Q0-.28 .2-.22L.3 .3Z", fill, outline, 0.025)
    return group(shadow, body, box((0, 0.32), (0.68, 0.075), fill, outline, 0.025, rounding=0.04), *face)


PLANT = _cup(
    _GREEN,
    "#2c5a14",
    path("M0-.25Q-.02-.42-.2-.41Q-.19-.26 0-.25Q.02-.46 .21-.43Q.2-.27 0-.25", "#3f9128", "#2c5a14", 0.02),
    *(circle((x, -0.03), 0.035, "#1f3d0e") for x in (-0.085, 0.085)),
    path("M-.11 .09Q0 .21 .11 .09", stroke="#1f3d0e", width=0.03),
)
ZOMBIE = _cup(
    _PURPLE,
    "#271d40",
    *(circle((x, -0.05), radius, "#ffffff") for x, radius in ((-0.08, 0.055), (0.085, 0.075))),
    *(circle((x, -0.04), 0.025, INK) for x in (-0.065, 0.105)),
    line([(-0.14, 0.17), (-0.07, 0.12), (0, 0.17), (0.07, 0.12), (0.14, 0.17)], "#ffffff", 0.03),
    path("M-.08-.25l-.04-.1M0-.26v-.12M.08-.25l.05-.09", stroke="#271d40", width=0.025),
)
_CUPS = {"P": PLANT, "Z": ZOMBIE}
GRAVE = group(
    path("M-.26 .34V-.1A.26 .26 0 0 1 .26-.1V.34Z", "#b9bec5", "#5d636b"),
    path("M0-.17V.16M-.11-.06H.11", stroke="#5d636b", width=0.06),
)
_DIE = group(
    box(ORIGIN, (0.7, 0.7), "#ffffff", INK, 0.05, rounding=0.14),
    *(circle((pip, -pip), 0.065, INK) for pip in (-0.17, 0, 0.17)),
)
_BURST = "M0-.3L.07-.13 .24-.2 .16-.04 .31 .06 .13 .1 .15 .28 0 .16-.15 .28-.13 .1-.31 .06-.16-.04-.24-.2-.07-.13Z"
_BUTTONS = {
    "earn": ("Earn a cup back", GRAVE),
    "pass": ("Pass", None),
    "roll:plant": ("Plant wins", PLANT),
    "roll:zombie": ("Zombie wins", ZOMBIE),
    "roll:tie": ("Tie", _DIE),
}


def scene(board: Board, legal: Collection[str]) -> Scene:
    picture = floor(board.grid)
    if board.fight:
        picture.note = f"the fight for {board.fight}"
        x, y = picture.cells[str(board.fight)].center
        picture.draw(place((x - 0.5, y - 0.12), path(_BURST, "#ffc933", "#9a3412", 0.025), scale=0.8))
    for player, (side, cup) in enumerate(zip(PLAYERS, _CUPS.values(), strict=True)):
        stash = Item(cup, f"{board.stash[side]} in the stash", "cups that can be placed")
        graveyard = Item(GRAVE, f"{board.graveyard[side]} in the graveyard", "cups that can be earned back")
        picture.panel(side.capitalize(), stash, graveyard, player=player)
    for token in legal:
        if token in _BUTTONS:
            picture.step(token, label=_BUTTONS[token][0], icon=_BUTTONS[token][1])
        elif token[1] == "@":
            picture.step(token, token[2:], icon=_CUPS[token[0].upper()])
        else:
            picture.step(token, *token.replace("x", "-").split("-"), sign="×" if "x" in token else "")
    return picture


def floor(grid: Sequence[Sequence[str]]) -> Scene:
    """The tiles, and the cups that stand on them."""
    rows, columns = len(grid), len(grid[0])
    width, height = _LEFT + columns + _EDGE / 2, _TOP + rows + _EDGE
    picture = Scene(width, height, colors=(_GREEN, _PURPLE))
    picture.backdrop(box((width / 2, height / 2), (width, height), _FRAME, rounding=0.1))
    for column in range(columns):
        picture.draw(text((_LEFT + column + 0.5, _TOP / 2), str(column + 1), 0.19, _LETTERING, bold=True))
    for column, word in (0, "start"), (columns - 1, "goal"):
        picture.draw(text((_LEFT + column + 0.5, height - _EDGE / 2), word, 0.16, _LETTERING))
    for row in range(rows):
        picture.draw(text((_LEFT / 2, _TOP + row + 0.5), ROW_NAMES[row], 0.19, _LETTERING, bold=True))
        for column in range(columns):
            name = str(Square(row, column))
            tiles = ("#e2dcee", "#d3cae4") if column == 0 else ("#f7f2e6", "#e6dcc6")
            picture.cell(name, (_LEFT + column + 0.5, _TOP + row + 0.5), tiles[(row + column) % 2], "#b3aa96")
            if column == 0:
                picture.put(name, polygon([(0.36, -0.09), (0.46, 0), (0.36, 0.09)], "#9d8fbd"))
            if column == columns - 1:
                picture.put(name, *(box((0.45 - n % 2 / 10, n / 10 - 0.45), (0.1, 0.1), "#8a8577") for n in range(10)))
            if grid[row][column] in _CUPS:
                picture.put(name, _CUPS[grid[row][column]])
    return picture
