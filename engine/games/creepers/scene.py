"""Creepers' picture: the garden with its vines on two levels, and beside it the scores, hands and patches."""

from collections import Counter
from collections.abc import Collection, Iterable, Mapping

from trellis.base.errors import counted
from trellis.games.creepers import figures
from trellis.games.creepers.board import Board, Tile
from trellis.games.creepers.garden import Garden
from trellis.games.creepers.notation import (
    COLOURS,
    COMPASS,
    FIELDS,
    FILES,
    KINDS,
    LOWER,
    UPPER,
    WIDTH,
    kind_name,
    parse_placement,
)
from trellis.rules.scene import Item, Scene
from trellis.rules.shapes import ORIGIN, Shape, box, group, text

SHAPE_NAMES = {
    "l": "Left",
    "s": "Straight",
    "r": "Right",
    "ls": "Fork left",
    "lr": "Fork both",
    "sr": "Fork right",
    "lsr": "Triple fork",
    "lift": "Lift",
    "pierce": "Pierce",
}
_RIM = 0.42
_SAMPLES = {"straight": "s", "turn": "r", "lift": "lift", "pierce": "pierce", "double": "lr", "triple": "lsr"}
_BUTTONS = {"own": "Take own patch", "mixed": "Take mixed patch", "end": "End the turn"}


def scene(board: Board, legal: Collection[str]) -> Scene:
    stones = {field: colour for colour, side in enumerate(board.sides) for field in side.stones}
    picture = plant(board.garden, board.tiles.values(), stones)
    for colour, (target, level, heading), live in sorted(board.ends, key=lambda end: end.exit.level):
        picture.put(FIELDS[target], figures.bud(colour, heading, level, live))
    picture.note = _note(board)
    _add_panels(picture, board)
    for token in legal:
        _add_step(picture, board, token)
    return picture


def plant(garden: Garden, tiles: Iterable[Tile], stones: Mapping[int, int]) -> Scene:
    """The garden with some tiles, and with stones given as a colour for each field."""
    side = WIDTH + 2 * _RIM
    picture = Scene(side, side, colors=figures.VINES)
    picture.backdrop(box((side / 2, side / 2), (side, side), "#5a4632", rounding=0.16))
    for index in range(WIDTH):
        for edge in (_RIM / 2, side - _RIM / 2):
            picture.backdrop(text((_RIM + index + 0.5, edge), FILES[index], 0.26, "#f0e6d2"))
            picture.backdrop(text((edge, side - _RIM - index - 0.5), str(index + 1), 0.26, "#f0e6d2"))
    for field, (name, letter) in enumerate(zip(FIELDS, garden.letters, strict=True)):
        rank, file = divmod(field, WIDTH)
        fill = figures.FILLS.get(letter, figures.GRASS[(rank + file) % 2])
        picture.cell(name, (_RIM + file + 0.5, side - _RIM - rank - 0.5), fill, "#8aa870")
        if letter != ".":
            picture.put(name, figures.element(letter))
    for colour, start in enumerate(garden.starts):
        picture.put(FIELDS[start.target], figures.root(colour, start.heading))
    for tile in sorted(tiles, key=lambda tile: tile.level):
        picture.put(FIELDS[tile.field], figures.vine(tile.colour, tile.shape, tile.entry.heading, tile.level))
    for field, colour in stones.items():
        picture.put(FIELDS[field], figures.stone(colour))
    for field, name in enumerate(FIELDS):
        if garden.ground(field).points:
            picture.put(name, figures.worth(garden.letters[field]))
    return picture


def _note(board: Board) -> str:
    if board.draw:
        colour, extended, into = board.draw
        owner = "the" if into == "mixed patch" else f"{COLOURS[board.mover if into == 'hand' else colour]}'s"
        return f"draw {'an extended' if extended else 'a basic'} {COLOURS[colour]} tile for {owner} {into}"
    if board.phase == "act":
        left = f"{counted(board.actions, 'action')} left" if board.actions else "a bonus tile"
        return f"{left}; must fork if possible" if board.must_fork else left
    return "take a patch" if board.phase == "take" else ""


def _add_step(picture: Scene, board: Board, token: str) -> None:
    if board.draw:
        kind = token.removeprefix("draw:")
        picture.step(token, label=kind.capitalize(), icon=_sample(board.draw.colour, kind))
    elif token in _BUTTONS:
        picture.step(token, label=_BUTTONS[token])
    elif ":" in token:
        _add_placement(picture, board, token)
    elif token.startswith("o@"):
        picture.step(token, token[2:], label="Place a stone", icon=figures.stone(board.mover), minor=True)
    elif token.startswith("x"):
        picture.step(token, token[1:], label="Remove a stone", sign="×", minor=True)
    else:
        picture.step(token, *token.split("-"), label="Move the stone")


def _add_placement(picture: Scene, board: Board, token: str) -> None:
    entry, shape = parse_placement(token)
    arriving = {end.exit: end.colour for end in board.ends if end.exit.target == entry.target}
    level = UPPER if shape == "lift" else entry.level if board.has_support(entry.target) else LOWER
    label = SHAPE_NAMES[shape]
    if len(arriving) > 1:
        label += f", going {COMPASS[entry.heading]}{' from above' * entry.level}"
    icon = figures.vine(arriving[entry], shape, entry.heading, level)
    picture.step(token, FIELDS[entry.target], label=label, icon=icon)


def _add_panels(picture: Scene, board: Board) -> None:
    for colour, side in enumerate(board.sides):
        stones = Item(figures.stone(colour), f"×{2 - len(side.stones)}", "stones in hand")
        hand = [*_items(colour, side.hand), *_items(1 - colour, side.foreign), *[stones] * (len(side.stones) < 2)]
        picture.panel(f"{COLOURS[colour].capitalize()}: {side.score} of {board.limit}", *hand, player=colour)
    for colour, side in enumerate(board.sides):
        hidden = [Item(figures.face_down(colour), meaning=f"a face-down {name} tile") for name in ("basic", "extended")]
        _add_patch(picture, f"{COLOURS[colour].capitalize()}'s patch", [(colour, side.patch)], hidden)
    _add_patch(picture, "Mixed patch", [(colour, side.mixed) for colour, side in enumerate(board.sides)], [])


def _add_patch(picture: Scene, title: str, shares: list[tuple[int, Counter[str]]], hidden: list[Item]) -> None:
    shown = [_item(colour, kind) for colour, tiles in shares for kind in tiles.elements()]
    picture.panel(title, *(shown + hidden if shown else [Item(None, "empty")]))


def _items(colour: int, tiles: Counter[str]) -> list[Item]:
    return [_item(colour, kind)._replace(text=f"×{tiles[kind]}") for kind in KINDS if tiles[kind]]


def _item(colour: int, kind: str) -> Item:
    return Item(_sample(colour, kind), meaning=f"{COLOURS[colour]} {kind_name(kind)}")


def _sample(colour: int, kind: str) -> Shape:
    return group(box(ORIGIN, (1, 1), figures.GRASS[0], rounding=0.1), figures.vine(colour, _SAMPLES[kind]))
