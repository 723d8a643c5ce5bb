"""The garden: what each field is, where the vines start, and the checks on a garden that a user typed in."""

import re
from collections.abc import Mapping, Sequence
from typing import NamedTuple

from trellis.base.errors import counted, quote
from trellis.base.fields import Field
from trellis.games.creepers.notation import (
    COLOURS,
    FIELD_NUMBERS,
    FIELDS,
    HEADINGS,
    LOWER,
    WIDTH,
    Exit,
    beyond,
    opposite,
)


class Ground(NamedTuple):
    name: str
    points: int = 0
    solid: bool = False


GROUNDS = {
    ".": Ground("grass"),
    "#": Ground("wall", solid=True),
    "G": Ground("greenhouse", 2, solid=True),
    "1": Ground("bright's stick"),
    "2": Ground("dark's stick"),
    "L": Ground("ladder", 5),
    "~": Ground("pool", -1),
    "=": Ground("bench middle", 1),
    "E": Ground("bench edge", 2),
    "R": Ground("red flower", 1),
    "W": Ground("white flower", 2),
    "B": Ground("blue flower", 3),
}
DEFAULT_ROWS = [
    "GG.R....E=E.",
    "GG.....R...B",
    "##.W....2...",
    ".....R....#.",
    "...2....W.#.",
    ".B...~~...#L",
    "L#...~~...B.",
    ".#.W....1...",
    ".#....R.....",
    "...1....W.##",
    "B...R.....GG",
    ".E=E....R.GG",
]
DEFAULT_STARTS = {"bright": "f1n", "dark": "g12s"}
_STICKS = "12"


class Garden(NamedTuple):
    letters: str  # A key of GROUNDS for each field
    starts: tuple[Exit, Exit]  # By colour

    @classmethod
    def of(cls, rows: Sequence[str], starts: Mapping[str, str]) -> "Garden":
        """The garden for checked options."""
        return cls(_letters(rows), (_start(starts["bright"]), _start(starts["dark"])))

    def ground(self, field: int) -> Ground:
        return GROUNDS[self.letters[field]]

    def sticks(self, colour: int) -> list[int]:
        return _fields_with(self.letters, _STICKS[colour])


def read_rows(garden: Field) -> list[str]:
    """The `garden` option, in capitals."""
    if garden.missing:
        return list(DEFAULT_ROWS)
    given = garden.items(limit=1000)
    if len(given) != WIDTH:
        garden.fail(f"expected {WIDTH} rows, rank {WIDTH} first, not {len(given)}")
    rows = [row.word().upper() for row in given]
    for rank, row, letters in zip(range(WIDTH, 0, -1), given, rows, strict=True):
        if len(letters) != WIDTH:
            row.fail(f"rank {rank} has {counted(len(letters), 'field')}; expected {WIDTH}")
        for field, letter in enumerate(letters, start=WIDTH * (rank - 1)):
            if letter not in GROUNDS:
                row.fail(f"{FIELDS[field]} is {quote(letter)}; expected one of {' '.join(GROUNDS)}")
    sticks = [_fields_with(_letters(rows), letter) for letter in _STICKS]
    for colour, fields in zip(COLOURS, sticks, strict=True):
        if any(sticks) and len(fields) != 2:
            where = f" ({', '.join(FIELDS[field] for field in fields[:8])})" if fields else ""
            garden.fail(f"{colour} has {counted(len(fields), 'stick')}{where}; a garden has two of each colour or none")
    return rows


def read_starts(starts: Field, rows: Sequence[str]) -> dict[str, str]:
    """The `starts` option, checked against the garden."""
    letters = _letters(rows)
    given = Field(DEFAULT_STARTS, starts.path) if starts.missing else starts
    hint = "; give `starts` that suit this garden" if starts.missing else ""
    found = {}
    for colour, start in given.entries(COLOURS, kind="colour").items():
        if start.missing:
            start.fail("missing; `starts` names both colours")
        text = start.word()
        if not re.fullmatch(r"[a-l]([1-9]|1[0-2])[nesw]", text):
            start.fail(f"expected a field from a1 to l12 and a heading (n, e, s or w), as in f1n, not {quote(text)}")
        field, _, heading = _start(text)
        ground, behind = GROUNDS[letters[field]], beyond(field, opposite(heading))
        if ground.solid:
            start.fail(f"{FIELDS[field]} is a {ground.name}, where no vine can start{hint}")
        if behind is not None and letters[behind] != "#":
            start.fail(f"behind {FIELDS[field]} lies {FIELDS[behind]}; a vine starts from the edge or a wall{hint}")
        found[colour] = text
    if found["bright"][:-1] == found["dark"][:-1]:
        starts.fail(f"both colours start on {found['bright'][:-1]}")
    return found


def _letters(rows: Sequence[str]) -> str:
    return "".join(reversed(rows))


def _fields_with(letters: str, wanted: str) -> list[int]:
    return [field for field, letter in enumerate(letters) if letter == wanted]


def _start(text: str) -> Exit:
    return Exit(FIELD_NUMBERS[text[:-1]], LOWER, HEADINGS.index(text[-1]))
