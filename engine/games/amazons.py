"""The Game of the Amazons, which Walter Zamkauskas invented in 1988."""

from trellis.kit import Board, BoardGame, Cell, Cells, Move, Offer, Piece, SquareGrid, one_cell

AMAZON, ARROW = Piece("queen"), Piece("arrow", neutral=True)


class Field(Board):
    archer = one_cell()  # The amazon that has moved and has yet to shoot


class Amazons(BoardGame[Field]):
    """Move an amazon and shoot an arrow, until the other player is walled in.

    White begins. A turn is two steps. First one of your four amazons moves as a chess queen does, over empty squares
    and without capturing. Then it shoots an arrow in the same way from where it stands, and the square that the arrow
    lands on is blocked for good. A player who cannot move loses.
    """

    grid = SquareGrid(10, diagonals=True, style="checkered")
    pieces = (AMAZON, ARROW)

    def start(self, board: Field) -> None:
        board.put(self.grid.cells("a4 d1 g1 j4"), owner=0)
        board.put(self.grid.cells("a7 d10 g10 j7"), owner=1)

    def in_sight(self, board: Field, amazon: Cell) -> Cells:
        return amazon.ray(self.grid.directions, through=board.empty) & board.empty

    def moves(self, board: Field, offer: Offer) -> None:
        if board.archer:
            offer.place(self.in_sight(board, board.archer), ARROW, kind="shoot")
        else:
            for amazon in board.mine:
                offer.move(amazon, self.in_sight(board, amazon))

    def after(self, board: Field, move: Move) -> None:
        if move.kind == "move":
            board.archer = move.to
            board.again()
        else:
            board.archer = self.grid.nowhere

    def blocked(self, board: Field) -> None:
        board.lose("no move left")

    def check_setup(self, board: Field) -> None:
        if not board.archer <= board.mine:
            board.refuse(f"the archer on {board.archer.name} is not an amazon of the player to move")
