"""Makes a game's rules out of a few lines."""

from textwrap import dedent, indent

import trellis
from trellis.plugins import register

HEAD = """\
import collections, copy, dataclasses, enum, functools, heapq, itertools, math, random, statistics, sys, time, typing
from trellis.kit import *

KING = Piece("king")
{top}

class State(Board):
    n = 0
    small = number(high=3)
    flag = False
    spot = one_cell()
    row = array(3, 0)
    heights = per_cell(0)
{board}

class Sample(BoardGame[State]):
    grid = SquareGrid(4)
    symmetric = False

    def moves(self, board, offer):
        offer.place(board.empty)

    def blocked(self, board):
        board.draw()

{members}
"""


def rules_from(source, folder, name="sample.py"):
    (folder / name).write_text(source)
    return trellis.load({"game": register(folder / name)})._rules


def sample(after="", members="", top="", board=""):
    """The source of a small game. Later methods replace earlier ones."""
    if after:
        members = f"{dedent(members)}\ndef after(self, board, move):\n{indent(dedent(after), '    ')}"
    return HEAD.format(top=dedent(top), board=indent(dedent(board), "    "), members=indent(dedent(members), "    "))


def marked_line(source):
    """The number of the line that ends in `#!`."""
    return next(number for number, line in enumerate(source.split("\n"), 1) if line.endswith("#!"))
