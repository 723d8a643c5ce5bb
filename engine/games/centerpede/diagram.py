"""The board as text. Each file is a column, between the names of its first and last cells."""

from itertools import pairwise

from trellis.games.centerpede.board import PLAYERS, Board, Piece
from trellis.games.centerpede.cells import BITS, FILE_LENGTHS, file_of, height

_COLUMN_WIDTH = 4
_TOP = 28  # The greatest height
_HEADS = {"Queen": "Q", "centerpede": "C", "worker": "W"}
_STONES = "O*"
_KEY = "white: Q Queen, C centerpede, O body, W worker; black: q, c, *, w"


def draw(board: Board) -> str:
    marks = {_place(cell): "." for cell in BITS}
    for letter, length in FILE_LENGTHS.items():
        for cell, outward in ((f"{letter}1", 1), (f"{letter}{length}", -1)):
            row, column = _place(cell)
            marks |= {(row + outward, column - 1 + index): char for index, char in enumerate(cell)}
    for piece in board.pieces():
        marks |= _marks_of(piece)
    width = max(column for _, column in marks) + 1
    rows = ["".join(marks.get((row, column), " ") for column in range(width)).rstrip() for row in range(_TOP + 3)]
    return "\n".join([*rows, _KEY, _status(board)])


def _place(cell: str) -> tuple[int, int]:
    """A cell's row and column in the text."""
    return _TOP + 1 - height(cell), 1 + _COLUMN_WIDTH * file_of(cell)


def _marks_of(piece: Piece) -> dict[tuple[int, int], str]:
    """A piece's cells, with a stroke for each link of a chain."""
    places = [_place(cell) for cell in piece.cells]
    marks = dict.fromkeys(places, _STONES[piece.side])
    marks[places[0]] = _HEADS[piece.kind].lower() if piece.side else _HEADS[piece.kind]
    for (top, top_column), (bottom, bottom_column) in map(sorted, pairwise(places)):
        middle = (top_column + bottom_column) // 2
        if top_column == bottom_column:
            marks[top + 1, middle] = "│"
        else:  # Half of the stroke on each of the two rows
            lean = 1 if bottom_column > top_column else -1
            marks[top, top_column + lean] = marks[bottom, bottom_column - lean] = "─"
            marks[top, middle], marks[bottom, middle] = "╮╰" if lean > 0 else "╭╯"
    return marks


def _status(board: Board) -> str:
    reserves = ", ".join(f"{player} {colony.reserve}" for player, colony in zip(PLAYERS, board.colonies, strict=True))
    return f"reserves: {reserves}; actions left in the turn: {board.actions_left}"
