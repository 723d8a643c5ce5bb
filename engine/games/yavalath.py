"""Yavalath, which Cameron Browne's program Ludi invented in 2007."""

from trellis.kit import Board, BoardGame, HexGrid, Move, Offer, option, seats


class Yavalath(BoardGame):
    """Four in a row wins, but three in a row loses.

    White begins. A move puts a stone on an empty cell. You win with a straight line of four or more of your stones,
    even if the move also makes a line of three. Otherwise a line of three loses. A full board is a draw.

    With three players, you must block a four that the next player could make. Whoever loses is out, but their stones
    stay, and the last player left wins.
    """

    side = option(5, "cells along an edge", low=3, high=10)
    players = seats("white", "black", "red")

    def __init__(self) -> None:
        self.grid = HexGrid(self.side)

    def moves(self, board: Board, offer: Offer) -> None:
        fours, stones = self.grid.none, board.of(board.opponent)
        for way in self.grid.directions if len(self.players) == 3 else ():
            fours |= board.empty & stones.shift(-way) & stones.shift(way) & stones.shift(way).shift(way)
        offer.place(fours or board.empty)

    def after(self, board: Board, move: Move) -> None:
        if board.mine.has_line(3):
            if board.mine.has_line(4):
                board.win("four in a row")
            else:
                board.eliminate("three in a row")
        if not board.empty:
            board.draw("full board")

    def check_setup(self, board: Board) -> None:
        for player, name in enumerate(self.players):
            if board.of(player).has_line(3) and not board.is_eliminated(player):
                board.refuse(f"{name} has three in a row, and so has won or is out")
