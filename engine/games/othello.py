"""Othello, as Goro Hasegawa fixed it in 1971, after the Reversi of Lewis Waterman and John Mollett."""

from trellis.kit import Board, BoardGame, Cells, Dialect, Move, Offer, SquareGrid


class Othello(BoardGame):
    """Outflank discs to turn them over, and end with more than the other player.

    Black begins. A move puts a disc on an empty square so that, in at least one straight line, an unbroken run of the
    other player's discs lies between it and a disc of your own. Every such run is turned over to your colour.
    A player who has no move passes. When neither has one, whoever has more discs wins.
    """

    players = ("black", "white")
    grid = SquareGrid(8, diagonals=True, top_down=True)
    tints = {grid.all: "#3f8f5b"}  # noqa: RUF012
    dialect = Dialect(passes=False)

    def start(self, board: Board) -> None:
        board.put(self.grid.cells("d5 e4"), owner=0)
        board.put(self.grid.cells("d4 e5"), owner=1)

    def outflanking(self, own: Cells, other: Cells) -> Cells:
        ends = self.grid.none
        for direction in self.grid.directions:
            ends |= (own.shift(direction) & other).ray(direction, through=other)
        return ends - own - other

    def moves(self, board: Board, offer: Offer) -> None:
        offer.place(self.outflanking(board.mine, board.theirs))
        if not offer and self.outflanking(board.theirs, board.mine):
            offer.pass_turn()

    def after(self, board: Board, move: Move) -> None:
        turned = self.grid.none
        for direction in self.grid.directions:
            run = move.to.ray(direction, through=board.theirs)
            turned |= run if run & board.mine else self.grid.none
        board.claim(turned)

    def blocked(self, board: Board) -> None:
        board.finish(len(board.mine) - len(board.theirs), "most discs")

    def scores(self, board: Board) -> tuple[int, int]:
        return len(board.of(0)), len(board.of(1))
