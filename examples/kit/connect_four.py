"""Connect Four in the kit. It plays as the built-in `connect4` does."""

from trellis.kit import Board, BoardGame, Move, N, Offer, SquareGrid


class ConnectFour(BoardGame):
    """Drop a stone into a column. Four in a row win."""

    name = "kit-connect4"
    players = ("x", "o")
    colors = ("#f2c230", "#d2452f")
    grid = SquareGrid(7, 6)

    def moves(self, board: Board, offer: Offer) -> None:
        offer.place(board.empty - board.empty.shift(N))

    def after(self, board: Board, move: Move) -> None:
        if board.mine.has_line(4):
            board.win("four in a row")
        elif not board.empty:
            board.draw("full board")

    def token(self, board: Board, move: Move) -> str:
        return str(move.to.column)
