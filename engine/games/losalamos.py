"""Los Alamos chess, by Paul Stein and Mark Wells, who wrote it for the MANIAC I computer in 1956."""

from trellis.kit import (
    COMPASS,
    DIAGONAL,
    STRAIGHT,
    Board,
    BoardGame,
    Cell,
    Cells,
    Dialect,
    E,
    Move,
    N,
    Offer,
    Piece,
    Repetition,
    S,
    SquareGrid,
    W,
    number,
)
from trellis.kit import KNIGHT as LEAPS

PAWN, KNIGHT, ROOK, QUEEN, KING = Piece("pawn"), Piece("knight", "n"), Piece("rook"), Piece("queen"), Piece("king")
QUIET_LIMIT = 100


class ChessBoard(Board):
    quiet_moves = number(high=QUIET_LIMIT)  # Since the last capture or move of a pawn


class LosAlamos(BoardGame[ChessBoard]):
    """Chess on six by six squares, without bishops.

    The pieces move as in chess, and checkmate wins. There is no castling, and a pawn has no double step, so no capture
    en passant either. On the far rank a pawn becomes a queen, a rook or a knight.

    The game is drawn by stalemate, when a position comes up for the third time, and after fifty moves by each player
    without a capture or a move of a pawn, unless the last of them mates. Too few pieces to mate are no draw as such.
    """

    grid = SquareGrid(6, diagonals=True, style="checkered")
    pieces = (PAWN, KNIGHT, ROOK, QUEEN, KING)
    repetition = Repetition("draw", 3, ignore=("quiet_moves",))
    dialect = Dialect("losalamos", halfmove_clock="quiet_moves")
    forward = (N, S)
    pawn_captures = ((N + W, N + E), (S + W, S + E))
    end_ranks = grid.rows(1, 6)

    def start(self, board: ChessBoard) -> None:
        for player, (back, front) in enumerate([(1, 2), (6, 5)]):
            board.put(self.grid.rows(front), PAWN, player)
            for file, piece in zip("abcdef", (ROOK, KNIGHT, QUEEN, KING, KNIGHT, ROOK), strict=True):
                board.put(self.grid[f"{file}{back}"], piece, player)

    def reach(self, board: ChessBoard, player: int, piece: Piece | None, cell: Cell) -> Cells:
        """Where a player's piece can go from a cell, whatever becomes of the king."""
        if piece == PAWN:
            captures = cell.neighbours(self.pawn_captures[player]) & board.of(1 - player)
            return captures | cell.shift(self.forward[player]) & board.empty
        if piece in (KNIGHT, KING):
            return cell.neighbours(LEAPS if piece == KNIGHT else COMPASS) - board.of(player)
        return cell.ray(STRAIGHT if piece == ROOK else COMPASS, through=board.empty) - board.of(player)

    def in_check(self, board: ChessBoard, player: int) -> bool:
        king = (board.of(player) & board[KING]).first
        attackers = (
            king.neighbours(self.pawn_captures[player]) & board[PAWN]
            | king.neighbours(LEAPS) & board[KNIGHT]
            | king.ray(STRAIGHT, through=board.empty) & (board[ROOK] | board[QUEEN])
            | king.ray(DIAGONAL, through=board.empty) & board[QUEEN]
            | king.neighbours() & board[KING]
        )
        return bool(attackers & board.of(1 - player))

    def moves(self, board: ChessBoard, offer: Offer) -> None:
        pawns, forward = board.mine & board[PAWN], self.forward[board.mover]
        offer.step(pawns, forward, onto=board.empty - self.end_ranks)
        offer.step(pawns, self.pawn_captures[board.mover], onto=board.theirs - self.end_ranks)
        for cell in pawns & self.end_ranks.shift(-forward):
            for piece in (QUEEN, ROOK, KNIGHT):
                offer.move(cell, self.reach(board, board.mover, PAWN, cell), kind="promotion", becomes=piece)
        for piece in (KNIGHT, ROOK, QUEEN, KING):
            for cell in board.mine & board[piece]:
                offer.move(cell, self.reach(board, board.mover, piece, cell))

    def after(self, board: ChessBoard, move: Move) -> None:
        if self.in_check(board, board.mover):
            board.refuse("the king would be in check")
        is_quiet = board.captured is None and move.piece is None and move.to not in board[PAWN]
        board.quiet_moves = board.quiet_moves + 1 if is_quiet else 0
        if board.quiet_moves == QUIET_LIMIT and self.can_move(board, board.opponent):
            board.draw("fifty moves")

    def can_move(self, board: ChessBoard, player: int) -> bool:
        for cell in board.of(player):
            for target in self.reach(board, player, board.piece_at(cell), cell):
                trial = board.copy()
                trial.move(cell, target)
                if not self.in_check(trial, player):
                    return True
        return False

    def blocked(self, board: ChessBoard) -> None:
        if self.in_check(board, board.mover):
            board.lose("checkmate")
        else:
            board.draw("stalemate")

    def irreversible(self, board: ChessBoard, move: Move) -> bool:
        return move.origin in board[PAWN] or move.to in board.theirs

    def check_setup(self, board: ChessBoard) -> None:
        for player, name in enumerate(self.players):
            if (kings := len(board.of(player) & board[KING])) != 1:
                board.refuse(f"{name} has {kings} kings; expected one")
        for cell in board[PAWN] & self.end_ranks:
            board.refuse(f"a pawn cannot stand on {cell.name}")
        if self.in_check(board, board.opponent):
            board.refuse(f"{self.players[board.opponent]} is in check, but is not to move")
        if board.quiet_moves == QUIET_LIMIT and self.can_move(board, board.mover):
            board.draw("fifty moves")
