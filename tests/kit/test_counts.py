"""Counts on cells, which are compiled eight to a word where they fit."""

import pytest

import trellis
from trellis import kit, plugins
from trellis.kit import Board, BoardGame, SquareGrid


class Heaps(Board):
    small = kit.per_cell(kit.number(high=127))
    signed = kit.per_cell(kit.number(low=-300, high=300))
    seen = kit.array(3, kit.cell_set())
    turns = kit.number(high=40)
    spills = False


class Heaping(BoardGame[Heaps]):
    grid = SquareGrid(5, 4)

    def moves(self, board, offer):
        offer.pick(self.grid.all)

    def after(self, board, move):
        board.small.fill(move.to, 6 * move.to.index)
        board.small.add(move.to.neighbours() - board.small.at_least(self.grid.all, 120), 8)
        board.small.add(board.small.at_least(~move.to, 3), move.to.column - 4 - move.to.column // 5)
        board.signed.add(move.to.neighbours(), move.to.row - 3)
        board.seen[0] = board.small.at_least(self.grid.all, 9 * move.to.index - 20)
        board.seen[1] = board.signed.at_least(self.grid.all, -1)
        board.seen[2] = board.small.at_least(move.to.neighbours(), 1)
        board.turns += 1
        if board.turns == 40:
            board.draw()
        elif board.spills:
            board.small.add(move.to, 127)


def test_compiled_counts_agree_with_the_interpreter_and_keep_their_range():
    name = plugins.register(Heaping)
    report = plugins.check(name, games=2)
    assert report.failure is None
    assert report.checks["interpreter"] > 80
    with pytest.raises(trellis.PositionError, match="`small` would leave its range, which is 0 to 127"):
        trellis.load({"game": name, "setup": {"spills": True}, "moves": "e4"})
