"""The names of Creepers' fields, headings and tiles, and how a placement is written."""

import re
from collections import Counter
from typing import NamedTuple

from trellis.base.errors import counted

COLOURS = ("bright", "dark")
WIDTH = 12
FILES = "abcdefghijkl"
# A field is a number: 12 * rank + file, both counted from 0.
FIELDS = tuple(f"{file}{rank}" for rank in range(1, WIDTH + 1) for file in FILES)
FIELD_NUMBERS = {name: field for field, name in enumerate(FIELDS)}
HEADINGS = "nesw"  # A heading is an index into this.
COMPASS = ("north", "east", "south", "west")
OFFSETS = ((0, 1), (1, 0), (0, -1), (-1, 0))  # In files and ranks, for each heading
LOWER, UPPER = LEVELS = range(2)
LEVEL_NAMES = ("lower", "upper")

SUPPLY = {"straight": 14, "turn": 36, "lift": 4, "pierce": 8, "double": 4, "triple": 4}  # Of each colour
KINDS = tuple(SUPPLY)
BASIC, EXTENDED = KINDS[:2], KINDS[2:]
FORKS = ("double", "triple")
# How a tile can be laid, with its kind. The compiled rules number these from 1.
SHAPE_KINDS = {
    "l": "turn",
    "s": "straight",
    "ls": "double",
    "r": "turn",
    "lr": "double",
    "sr": "double",
    "lsr": "triple",
    "lift": "lift",
    "pierce": "pierce",
}
SHAPES = ("", *SHAPE_KINDS)

FIELD_PATTERN = r"[a-z][0-9]{1,3}"  # Also matches near misses, so that a message can say what is wrong with them
PLACEMENT = re.compile(rf"({FIELD_PATTERN})([nesw])(2?):([a-z]+)")


class Exit(NamedTuple):
    """A way into the field `target`, with a heading, from a level."""

    target: int
    level: int
    heading: int

    def __str__(self) -> str:
        return f"{FIELDS[self.target]}{HEADINGS[self.heading]}{'2' * self.level}"


def beyond(field: int, heading: int) -> int | None:
    """The next field in a heading, or None off the board."""
    file, rank = field % WIDTH + OFFSETS[heading][0], field // WIDTH + OFFSETS[heading][1]
    return WIDTH * rank + file if 0 <= file < WIDTH and 0 <= rank < WIDTH else None


def opposite(heading: int) -> int:
    return heading ^ 2


def kind_name(kind: str) -> str:
    return f"{kind} fork" if kind in FORKS else kind


def listed(tiles: Counter[str]) -> str:
    return ", ".join(counted(count, kind_name(kind)) for kind, count in tiles.items() if count) or "nothing"


class NotationError(ValueError):
    """Text that names no field or placement. The message is the cause."""


def parse_field(text: str) -> int:
    if text not in FIELD_NUMBERS:
        raise NotationError("fields run from a1 to l12")
    return FIELD_NUMBERS[text]


def parse_placement(text: str) -> tuple[Exit, str]:
    """The end and the shape in a token such as `a5w2:r`."""
    match = PLACEMENT.fullmatch(text)
    if not match:
        raise NotationError("a placement is a field, a heading (n, e, s or w), a colon and a tile, as in f1n:s")
    end = Exit(parse_field(match[1]), UPPER if match[3] else LOWER, HEADINGS.index(match[2]))
    if match[4] not in SHAPE_KINDS:
        raise NotationError(f"a tile is written {', '.join(SHAPE_KINDS)}")
    return end, match[4]
