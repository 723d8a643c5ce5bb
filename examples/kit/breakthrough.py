"""Breakthrough, by Dan Troyka, in the kit. It plays as the built-in `breakthrough` does."""

from trellis.kit import Board, BoardGame, E, Move, N, Offer, Piece, S, SquareGrid, W


class Breakthrough(BoardGame):
    """Pawns step forward, straight or diagonally, and capture diagonally. Reach the far rank, or take every pawn."""

    name = "kit-breakthrough"
    grid = SquareGrid(8, style="checkered")
    pieces = (Piece("pawn"),)
    forward = (N, S)

    def start(self, board: Board) -> None:
        board.put(self.grid.rows(1, 2), owner=0)
        board.put(self.grid.rows(7, 8), owner=1)

    def moves(self, board: Board, offer: Offer) -> None:
        forward = self.forward[board.mover]
        offer.step(board.mine, forward)
        offer.step(board.mine, (forward + W, forward + E), onto=~board.mine)

    def after(self, board: Board, move: Move) -> None:
        if move.to in self.grid.edge(self.forward[board.mover]):
            board.win("far rank reached")
        elif not board.theirs:
            board.win("last piece taken")
