"""Reads a board that a setup gives as rows of letters."""

from trellis.base.errors import quote
from trellis.base.fields import Field


def read_grid(grid: Field, width: int, height: int, letters: str) -> list[str]:
    """The rows, in lower case, checked for their size and letters."""
    rows = grid.items(limit=1000)
    if len(rows) != height:
        grid.fail(f"expected {height} rows, not {len(rows)}")
    for row in rows:
        squares = row.word()
        if len(squares) != width:
            row.fail(f"expected {width} squares, not {len(squares)}")
        for index, letter in enumerate(squares, start=1):
            if letter not in letters:
                row.fail(f"square {index} is {quote(letter)}; expected one of {' '.join(letters)}")
    return [row.word() for row in rows]
