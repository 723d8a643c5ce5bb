"""Hex, which Piet Hein invented in 1942, and John Nash again in 1948."""

from trellis.kit import NE, NW, SE, SW, Board, BoardGame, E, HexGrid, Move, Offer, W, option


class Hex(BoardGame):
    """Join your two sides of the board with a chain of stones.

    Black begins, and has the top and the bottom. White has the left and the right, and a corner belongs to both.
    A move puts a stone on an empty cell, and there is no swap. A full board always holds a chain, so nobody draws.
    """

    players = ("black", "white")
    size = option(11, "cells along a side", low=2, high=19)

    def __init__(self) -> None:
        grid = self.grid = HexGrid(columns=self.size)
        self.sides = (grid.edge(NW, NE), grid.edge(SW, SE)), (grid.edge(W), grid.edge(E))

    def moves(self, board: Board, offer: Offer) -> None:
        offer.place(board.empty)

    def after(self, board: Board, move: Move) -> None:
        one, other = self.sides[board.mover]
        chain = move.to.flood(board.mine)
        if chain & one and chain & other:
            board.win("sides joined")
