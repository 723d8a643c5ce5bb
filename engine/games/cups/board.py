"""A position of CUPS, decoded for people and pictures."""

from typing import NamedTuple

PLAYERS = ("plants", "zombies")
CUPS = 20  # Of each side
ROW_NAMES = "abcdefgh"


class Square(NamedTuple):
    """Both count from 0: row 0 is `a`, and column 0 holds the zombies' start squares."""

    row: int
    column: int

    @classmethod
    def numbered(cls, number: int) -> "Square":
        """The square of a bit of the core's bitboards."""
        return cls(number % 8, number // 8)

    @property
    def bit(self) -> int:
        return 1 << 8 * self.column + self.row

    @property
    def behind(self) -> "Square":
        return Square(self.row, self.column - 1)

    def __str__(self) -> str:
        return f"{ROW_NAMES[self.row]}{self.column + 1}"


class Board(NamedTuple):
    grid: tuple[str, ...]  # Row `a` first, as `.`, `P` and `Z`
    stash: dict[str, int]  # By player
    graveyard: dict[str, int]
    fight: Square | None  # The plant under attack while the dice are rolled. Its attacker is on `fight.behind`.
    passes: int  # 1 after a pass that the other side must answer with one, and 2 after that

    @property
    def rows(self) -> int:
        return len(self.grid)

    @property
    def columns(self) -> int:
        return len(self.grid[0])

    def at(self, square: Square) -> str:
        return self.grid[square.row][square.column]

    def squares(self, letter: str) -> list[Square]:
        """Those that show `.`, `P` or `Z`, row by row."""
        every = (Square(row, column) for row in range(self.rows) for column in range(self.columns))
        return [square for square in every if self.at(square) == letter]

    def diagram(self) -> str:
        lines = ["  " + "".join(f"{column + 1:>3}" for column in range(self.columns))]
        for row, letters in enumerate(self.grid):
            cells = (f"{'x' if self.fight == (row, column) else ' '} {letter}" for column, letter in enumerate(letters))
            lines.append(f"{ROW_NAMES[row]} {''.join(cells)}")
        lines.append("")
        lines += (f"{side + ':':<9}stash {self.stash[side]}, graveyard {self.graveyard[side]}" for side in PLAYERS)
        if self.fight:
            lines.append(f"the zombie on {self.fight.behind} fights the plant on {self.fight}")
        return "\n".join(lines)
