"""Write a board game in Python, and it runs at the speed of C. docs/kit.md is the reference."""

from trellis.kit.board import Board
from trellis.kit.cells import Cell, Cells
from trellis.kit.directions import (
    BACKWARD,
    COMPASS,
    DIAGONAL,
    FORWARD,
    KNIGHT,
    NE,
    NW,
    SE,
    STRAIGHT,
    SW,
    Direction,
    E,
    N,
    S,
    W,
)
from trellis.kit.fields import array, cell_set, number, one_cell, one_of, per_cell, per_player
from trellis.kit.game import BoardGame
from trellis.kit.grids import Graph, HexGrid, SquareGrid, Track
from trellis.kit.moves import Move, Offer
from trellis.kit.observation import planes
from trellis.kit.pieces import Piece
from trellis.rules.chart import Dialect
from trellis.rules.options import option
from trellis.rules.repetition import Repetition
from trellis.rules.seating import seats

__all__ = [
    "BACKWARD",
    "COMPASS",
    "DIAGONAL",
    "FORWARD",
    "KNIGHT",
    "NE",
    "NW",
    "SE",
    "STRAIGHT",
    "SW",
    "Board",
    "BoardGame",
    "Cell",
    "Cells",
    "Dialect",
    "Direction",
    "E",
    "Graph",
    "HexGrid",
    "Move",
    "N",
    "Offer",
    "Piece",
    "Repetition",
    "S",
    "SquareGrid",
    "Track",
    "W",
    "array",
    "cell_set",
    "number",
    "one_cell",
    "one_of",
    "option",
    "per_cell",
    "per_player",
    "planes",
    "seats",
]
