"""Checkers, or English draughts, a traditional game. The first move and the draw are as in OpenSpiel."""

from trellis.kit import (
    DIAGONAL,
    NE,
    NW,
    SE,
    SW,
    Board,
    BoardGame,
    Cells,
    Direction,
    Move,
    Offer,
    Piece,
    SquareGrid,
    number,
    one_cell,
)

MAN, KING = Piece("man"), Piece("king")
QUIET_LIMIT = 40


class CheckersBoard(Board):
    jumping = one_cell()  # The piece that has jumped in this turn, and must jump again
    quiet_moves = number(high=QUIET_LIMIT)


class Checkers(BoardGame[CheckersBoard]):
    """Jump the other player's pieces until none is left that can move.

    White begins. A man moves one square diagonally forward, and a king forward or back. A piece captures by jumping
    the same way over an enemy piece next to it, onto the empty square behind. Whoever can jump must, and a piece that
    has jumped goes on while it can; each jump is a step. A man that reaches the far row is crowned king, which ends
    the turn. A player who cannot move loses. After 40 moves in a row without a capture, 20 by each, the game is drawn.
    """

    grid = SquareGrid(8, style="checkered")
    pieces = (MAN, KING)
    dark = grid.cells(cell for cell in grid.all if (cell.column + cell.row) % 2 == 0)
    forward = ((NW, NE), (SW, SE))
    far_row = (grid.rows(8), grid.rows(1))

    def start(self, board: CheckersBoard) -> None:
        board.put(self.dark & self.grid.rows(1, 2, 3), owner=0)
        board.put(self.dark & self.grid.rows(6, 7, 8), owner=1)

    def going(self, board: CheckersBoard, direction: Direction) -> Cells:
        """The mover's pieces that may go this way."""
        return board.mine if direction in self.forward[board.mover] else board.mine & board[KING]

    def jumpers(self, board: CheckersBoard, direction: Direction) -> Cells:
        return self.going(board, direction) & (board.empty.shift(-direction) & board.theirs).shift(-direction)

    def moves(self, board: CheckersBoard, offer: Offer) -> None:
        free = board.jumping or board.mine
        for direction in DIAGONAL:
            offer.step(free & self.jumpers(board, direction), 2 * direction, kind="jump")
        if not offer:
            for direction in DIAGONAL:
                offer.step(self.going(board, direction), direction)

    def after(self, board: CheckersBoard, move: Move) -> None:
        board.jumping = self.grid.nowhere
        if move.kind == "jump":
            board.remove(move.origin.neighbours(DIAGONAL) & move.to.neighbours(DIAGONAL))
            board.quiet_moves = 0
            if any(move.to in self.jumpers(board, direction) for direction in DIAGONAL):
                board.jumping = move.to
                board.again()
        else:
            board.quiet_moves += 1
            if board.quiet_moves == QUIET_LIMIT:
                board.draw("40 moves without a capture")
        board.put(move.to & self.far_row[board.mover], KING)

    def blocked(self, board: CheckersBoard) -> None:
        board.lose("no move left")

    def check_setup(self, board: CheckersBoard) -> None:
        for cell in board.occupied - self.dark:
            board.refuse(f"{cell.name} is a light square; the pieces stand on the dark ones")
        for cell in board[MAN] & (board.of(0) & self.far_row[0] | board.of(1) & self.far_row[1]):
            board.refuse(f"the man on {cell.name} would have been crowned")
        if board.jumping and not any(board.jumping in self.jumpers(board, direction) for direction in DIAGONAL):
            board.refuse(f"the mover has no piece on {board.jumping.name} that can jump")
        if board.quiet_moves == QUIET_LIMIT:
            board.draw("40 moves without a capture")
