"""The observation of Creepers."""

from functools import partial

from trellis.cext.game import Game
from trellis.games.creepers.garden import Garden
from trellis.games.creepers.notation import KINDS, WIDTH
from trellis.rules.planes import Planes, Probe, Reading, bit, byte, constant, equals

# In the Board of cext/games/creepers/state.pxd, and in each Side of it
_SIDES, _TILES, _LAID = (8, 31), 64, 720
_TURN = {"phase": 55, "actions": 56, "bonus": 57, "foreign placed": 58, "must fork": 59, "eight reached": 61}
_STONES = 1
_SUPPLIES = {"pool": (3, 6), "hand": (9, 6), "foreign": (15, 2), "patch": (17, 2), "mixed patch": (19, 2)}
_COUNTS = {"score": 0, "forked": 21, "sticks scored": 22}
_TILE_BITS = {  # A mask, and what the tile has under it
    "entered eastwards": (0x30, 0x10),
    "entered southwards": (0x30, 0x20),
    "entered westwards": (0x30, 0x30),
    "entered from above": (0x40, 0x40),
    "left exit": (9, 1),
    "exit ahead": (10, 2),
    "right exit": (12, 4),
    "lift": (15, 8),
    "pierce": (15, 9),
}
_SIDE_WORDS, _END_WORDS = 22, {"end for a straight": 9, "other live end": 12}  # In features.pxd


def planes_of(core: Game, garden: Garden) -> Planes:
    rows = [range(WIDTH * rank, WIDTH * rank + WIDTH) for rank in reversed(range(WIDTH))]
    planes = Planes(core, rows, features=True)

    def is_target(word: int, colour: int, field: int) -> Reading:
        return bit(planes.features_at + 8 * (_SIDE_WORDS * colour + word), field)

    for level, height in enumerate(("lower", "upper")):
        planes.add_each(f"{height} tile", partial(_is_laid, level))
        for name, (mask, wanted) in _TILE_BITS.items():
            planes.add(f"{height} tile: {name}", partial(_tile_has, level, mask, wanted))
    for name, word in _END_WORDS.items():
        planes.add_each(name, partial(is_target, word))
    for stone in range(2):
        planes.add_each(f"stone {stone + 1}", partial(_has_stone, stone))
    planes.add_each("stick", lambda colour, field: constant(field in garden.sticks(colour)))
    planes.add("solid", lambda field: constant(garden.ground(field).solid))
    planes.add("points + 1", lambda field: constant(garden.ground(field).points + 1))
    supplies = {
        f"{name}: {KINDS[kind]}": offset + kind for name, (offset, kinds) in _SUPPLIES.items() for kind in range(kinds)
    }
    for name, offset in (_COUNTS | supplies).items():
        planes.add_numbers(name, [byte(side + offset) for side in _SIDES])
    for name, offset in _TURN.items():
        planes.add_number(name, byte(offset))
    return planes


def _is_laid(level: int, colour: int, field: int) -> Reading:
    return bit(_LAID + 32 * (2 * colour + level), field)


def _tile_has(level: int, mask: int, wanted: int, field: int) -> Reading:
    return (Probe(_TILES + 2 * field + level, mask, wanted),)


def _has_stone(stone: int, colour: int, field: int) -> Reading:
    return equals(_SIDES[colour] + _STONES + stone, field)
