"""Creepers' position editor, in which owners of the game can also enter its real garden and start points."""

from functools import partial
from typing import Any

from trellis.base.errors import PositionError
from trellis.games.creepers import figures
from trellis.games.creepers.board import Board, Tile
from trellis.games.creepers.garden import GROUNDS, Garden
from trellis.games.creepers.notation import (
    BASIC,
    COLOURS,
    FIELD_NUMBERS,
    FIELDS,
    KINDS,
    LEVEL_NAMES,
    LOWER,
    SUPPLY,
    UPPER,
    WIDTH,
    Exit,
    beyond,
    opposite,
)
from trellis.games.creepers.scene import SHAPE_NAMES, plant
from trellis.games.creepers.setups import FORKING_SCORE, TOP_SCORE
from trellis.rules.editor import ERASER, Editor, Setting, Tool
from trellis.rules.scene import Scene
from trellis.rules.shapes import ORIGIN, box, group, place

_NEW_GAME, _UNDER_WAY = "a new game", "a game under way"
_PAIRS = {
    "empty": [],
    "two straights": ["straight", "straight"],
    "straight and turn": ["straight", "turn"],
    "two turns": ["turn", "turn"],
}
_TURNING = "Click a field to put it there, and again to turn it."


class CreepersEditor(Editor):
    """A new game has only a garden and options. A game under way also has tiles, stones, hands and patches."""

    def __init__(self, board: Board) -> None:
        self._letters = list(board.garden.letters)
        self._starts = list(board.garden.starts)
        self._tiles = dict(board.tiles)
        self._stones = {field: colour for colour, side in enumerate(board.sides) for field in side.stones}
        self._sides = [_side_form(board, colour) for colour in range(2)]
        self._form: dict[str, Any] = {
            "stage": _NEW_GAME if board.phase == "opening" else _UNDER_WAY,
            "level": LEVEL_NAMES[LOWER],
            "limit": board.limit,
            "to_move": COLOURS[board.mover ^ (board.phase == "over")],
            "first_turn": board.phase == "take" and board.actions == 2,
            "eight_reached": board.eight_reached,
        }

    @property
    def _under_way(self) -> bool:
        return bool(self._form["stage"] == _UNDER_WAY)

    def tools(self) -> list[Tool]:
        tools = []
        for colour, name in enumerate(map(str.capitalize, COLOURS if self._under_way else ())):
            for shape, label in SHAPE_NAMES.items():
                icon = figures.vine(colour, shape, 0, self._level(shape))
                tools.append(Tool(f"{name} pieces", label, icon, partial(self._lay, colour, shape), _TURNING))
            tools.append(Tool(f"{name} pieces", "Stone", figures.stone(colour), partial(self._put_stone, colour)))
            tools.append(Tool(f"{name} pieces", "Erase", ERASER, self._erase))
        for letter, ground in GROUNDS.items():
            field = box(ORIGIN, (1, 1), figures.FILLS.get(letter, figures.GRASS[0]))
            icon = group(field, figures.element(letter), figures.worth(letter))
            tools.append(Tool("Garden", ground.name.capitalize(), icon, partial(self._paint, letter)))
        for colour, name in enumerate(COLOURS):
            icon = place((0, -0.9), figures.bud(colour, 0, LOWER, True), figures.root(colour, 0), scale=1.6)
            tools.append(Tool("Garden", f"{name.capitalize()}'s start", icon, partial(self._start, colour), _TURNING))
        return tools

    def settings(self) -> list[Setting]:
        form = self._form
        settings = [
            Setting("Game", "Set up", form, "stage", (_NEW_GAME, _UNDER_WAY)),
            Setting("Game", "To move", form, "to_move", COLOURS),
            Setting("Game", "Points to win", form, "limit", range(30, TOP_SCORE + 1)),
        ]
        if not self._under_way:
            return settings
        settings += [
            Setting("Game", "Lay tiles on level", form, "level", LEVEL_NAMES),
            Setting("Game", "First turn", form, "first_turn", bool),
            Setting("Game", f"Someone has reached {FORKING_SCORE} points", form, "eight_reached", bool),
        ]
        for name, side in zip(map(str.capitalize, COLOURS), self._sides, strict=True):
            settings += [
                Setting(name, "Score", side, "score", range(TOP_SCORE + 1)),
                Setting(name, "Own patch", side, "patch", list(_PAIRS)),
                Setting(name, "In the mixed patch", side, "mixed", list(_PAIRS)),
                Setting(name, "Sticks scored", side, "sticks_scored", bool),
            ]
            for key, section in ("hand", "hand"), ("foreign", "tiles of the other colour"), ("discarded", "lost tiles"):
                settings += (
                    Setting(f"{name}'s {section}", kind.capitalize(), side[key], kind, range(SUPPLY[kind] + 1))
                    for kind in side[key]
                )
        return settings

    def move(self, origin: str, target: str) -> None:
        """The topmost thing goes: a stone, a tile, a start, or a part of the garden."""
        old, new = FIELD_NUMBERS[origin], FIELD_NUMBERS[target]
        tile = self._under_way and (self._tiles.get((old, UPPER)) or self._tiles.get((old, LOWER)))
        starts = [start.target for start in self._starts]
        if self._under_way and old in self._stones:
            self._stones[new] = self._stones.pop(old)
        elif tile:
            del self._tiles[old, tile.level]
            self._tiles[new, tile.level] = tile._replace(entry=tile.entry._replace(target=new))
        elif old in starts:
            self._start(starts.index(old), target)
        elif self._letters[old] != ".":
            self._letters[old], self._letters[new] = ".", self._letters[old]
        else:
            raise PositionError(f"there is nothing on {origin} to drag")

    def clear(self) -> None:
        """In a new game there are no pieces, so this clears the garden."""
        self._tiles, self._stones = {}, {}
        if not self._under_way:
            self._letters = ["."] * len(FIELDS)

    def scene(self) -> Scene:
        garden = Garden("".join(self._letters), (self._starts[0], self._starts[1]))
        picture = plant(garden, self._tiles.values(), self._stones) if self._under_way else plant(garden, [], {})
        for colour, start in enumerate(self._starts):
            picture.put(FIELDS[start.target], figures.bud(colour, start.heading, LOWER, live=True))
        return picture

    def document(self) -> dict[str, Any]:
        form = self._form
        options = {
            "limit": form["limit"],
            "garden": ["".join(self._letters[WIDTH * rank : WIDTH * (rank + 1)]) for rank in reversed(range(WIDTH))],
            "starts": dict(zip(COLOURS, map(str, self._starts), strict=True)),
        }
        if not self._under_way:
            return {"options": options | {"first": form["to_move"]}}
        setup = {"to_move": form["to_move"], "first_turn": form["first_turn"]}
        setup["eight_reached"] = form["eight_reached"] or None
        for colour, side in enumerate(self._sides):
            own = [tile for tile in self._tiles.values() if tile.colour == colour]
            setup[COLOURS[colour]] = {
                **side,
                **{name: [str(tile) for tile in own if tile.level == level] for level, name in enumerate(LEVEL_NAMES)},
                "stones": [FIELDS[field] for field, owner in self._stones.items() if owner == colour],
                "patch": _PAIRS[side["patch"]],
                "mixed": _PAIRS[side["mixed"]],
            }
        return {"options": options, "setup": setup}

    def _level(self, shape: str) -> int:
        return UPPER if shape == "lift" else LEVEL_NAMES.index(self._form["level"])

    def _lay(self, colour: int, shape: str, cell: str) -> None:
        """A new tile continues a vine that points at its field, if there is one."""
        field, level = FIELD_NUMBERS[cell], self._level(shape)
        arriving = [
            Exit(field, tile.level, heading)
            for tile in self._tiles.values()
            for heading in tile.exits
            if tile.colour == colour and beyond(tile.field, heading) == field
        ]
        arriving += [self._starts[colour]] * (self._starts[colour].target == field)
        old = self._tiles.get((field, level))
        if old and (old.colour, old.shape) == (colour, shape):
            heading = (old.entry.heading + 1) % 4
        else:
            heading = arriving[-1].heading if arriving else 0
        comes_down = shape != "pierce" and Exit(field, UPPER, heading) in arriving
        source = UPPER if shape != "lift" and (level == UPPER or comes_down) else LOWER
        self._tiles[field, level] = Tile(colour, level, shape, Exit(field, source, heading))

    def _put_stone(self, colour: int, cell: str) -> None:
        if self._stones.pop(FIELD_NUMBERS[cell], None) != colour:
            self._stones[FIELD_NUMBERS[cell]] = colour

    def _erase(self, cell: str) -> None:
        """The topmost thing goes."""
        field = FIELD_NUMBERS[cell]
        if self._stones.pop(field, None) is None and not self._tiles.pop((field, UPPER), None):
            self._tiles.pop((field, LOWER), None)

    def _paint(self, letter: str, cell: str) -> None:
        field = FIELD_NUMBERS[cell]
        self._letters[field] = "." if self._letters[field] == letter else letter

    def _start(self, colour: int, cell: str) -> None:
        """A new start points away from the edge or a wall, if there is one beside it."""
        field, old = FIELD_NUMBERS[cell], self._starts[colour]
        behind = (beyond(field, opposite(heading)) for heading in range(4))
        fitting = (heading for heading, back in enumerate(behind) if back is None or self._letters[back] == "#")
        self._starts[colour] = Exit(field, LOWER, (old.heading + 1) % 4 if old.target == field else next(fitting, 0))


def _side_form(board: Board, colour: int) -> dict[str, Any]:
    """Before the opening draws the patches are shown full, since a game without any patch is over."""
    side = board.sides[colour]
    pairs = {tuple(tiles): name for name, tiles in _PAIRS.items()}
    patch, mixed = (pairs.get(tuple(tiles.elements()), "empty") for tiles in (side.patch, side.mixed))
    return {
        "score": side.score,
        "patch": "two turns" if board.phase == "opening" else patch,
        "mixed": "two turns" if board.phase == "opening" else mixed,
        "sticks_scored": side.sticks_scored,
        "hand": {kind: side.hand[kind] for kind in KINDS},
        "foreign": {kind: side.foreign[kind] for kind in BASIC},
        "discarded": {kind: board.discarded(colour)[kind] for kind in KINDS},
    }
