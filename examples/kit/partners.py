"""A game of two teams."""

from trellis.kit import Board, BoardGame, Move, Offer, SquareGrid


class Partners(BoardGame):
    """Make a line of four with your partner, who sits opposite.

    A move puts a stone on an empty cell. The stones of a team count alike. A full board is a draw.
    """

    grid = SquareGrid(5)
    players = ("north", "east", "south", "west")
    teams = {"north-south": ("north", "south"), "east-west": ("east", "west")}  # noqa: RUF012

    def moves(self, board: Board, offer: Offer) -> None:
        offer.place(board.empty)

    def after(self, board: Board, move: Move) -> None:
        if (board.mine | board.of((board.mover + 2) % 4)).has_line(4):
            board.win("four in a row")
        elif not board.empty:
            board.draw("full board")
