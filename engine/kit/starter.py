"""A game to start from. Change it a little at a time, and try each change:

analyze starter.py            the best moves
trellis serve starter.py      a board to click
trellis check starter.py      random games that look for faults
trellis balance starter.py --out report
"""

from trellis.kit import Board, BoardGame, Move, Offer, SquareGrid, option


class Starter(BoardGame):
    """Place a stone, or capture a neighbour with a stone that touches a friend. A line of your stones wins."""

    players = ("white", "black")
    size = option(6, "squares along a side", low=3, high=19)
    line = option(4, "stones in a row that win", low=3, high=9)

    def __init__(self) -> None:
        """Runs once for each choice of options, and may be any Python."""
        self.grid = SquareGrid(self.size)

    def start(self, board: Board) -> None:
        """Put down what is there at the start, as in board.put(self.grid.cells("a1 b2"), owner=0)."""

    def moves(self, board: Board, offer: Offer) -> None:
        """Offer the legal moves, as sets of cells."""
        offer.place(board.empty)
        offer.step(board.mine & board.mine.neighbours(), onto=board.theirs)

    def after(self, board: Board, move: Move) -> None:
        """The stone has been placed or moved. Say what follows; then the turn passes."""
        if board.mine.has_line(self.line, through=move.to):
            board.win("a line")
        elif not board.empty:
            board.draw("full board")
