"""Hex, which Piet Hein invented in 1942, and John Nash again in 1948."""

from trellis.kit import NE, SE, SW, Board, BoardGame, E, HexGrid, Move, Offer, option

ACROSS = (SW, SE), (NE, E)  # From each of a player's lines to the next


class Hex(BoardGame):
    """Join your two sides of the board with a chain of stones.

    Black begins, and has the top and the bottom. White has the left and the right, and a corner belongs to both.
    A move puts a stone on an empty cell, and there is no swap. A full board always holds a chain, so nobody draws.
    """

    players = ("black", "white")
    size = option(11, "cells along a side", low=2, high=19)

    def __init__(self) -> None:
        grid = self.grid = HexGrid(columns=self.size)
        rows = [grid.rows(number + 1) for number in range(self.size)]
        columns = [grid.columns(cell.name[0]) for cell in rows[0]]
        self.lines = tuple(rows), tuple(columns)
        black, white = rows[0] | rows[-1], columns[0] | columns[-1]
        self.tints = {black - white: "#8d7a62", white - black: "#f7eedb", black & white: "#c2b49e"}

    def moves(self, board: Board, offer: Offer) -> None:
        offer.place(board.empty)

    def after(self, board: Board, move: Move) -> None:
        lines = self.lines[board.mover]
        entries = board.mine & board.mine.neighbours(ACROSS[board.mover])
        if all(entries & line for line in lines[1:]):  # A quick test, which spares most searches for a chain
            chain = move.to.flood(board.mine)
            if chain & lines[0] and chain & lines[-1]:
                board.win("sides joined")

    def check_setup(self, board: Board) -> None:
        for player, lines in enumerate(self.lines):
            if board.of(player).connects(lines[0], lines[-1]):
                board.refuse(f"{self.players[player]} has won already")
