"""Go, which comes from ancient China. The rules are those of John Tromp and Bill Taylor, but without suicide."""

from trellis.kit import Board, BoardGame, Move, Offer, Repetition, SquareGrid, one_cell, option


class Goban(Board):
    ko = one_cell()  # Where the mover may not take back at once


class Go(BoardGame[Goban]):
    """Surround stones to capture them, and end with more of the board than the other player.

    Black begins. A move puts a stone on an empty point, or passes. Stones of one colour that lines join are a group,
    and the empty points beside it are its liberties. A move captures the other player's groups that it leaves without
    a liberty. It may not then leave its own group without one, nor bring back an earlier arrangement of the stones.

    Two passes in a row end the game, and the board is counted as it stands, so capture dead stones first. You score
    your stones, and the empty points from which only your colour can be reached. White adds the komi.
    """

    players = ("black", "white")
    size = option(9, "points along a side", low=2, high=19)
    komi = option(7.5, "points that white gets for moving second", low=-361, high=361)
    repetition = Repetition("illegal", positional=True)

    def __init__(self) -> None:
        self.grid = SquareGrid(self.size, letters="abcdefghjklmnopqrst", style="lines")

    def moves(self, board: Goban, offer: Offer) -> None:
        offer.place(board.empty)
        offer.pass_turn()

    def after(self, board: Goban, move: Move) -> None:
        if move.kind == "place" and move.to == board.ko:
            board.refuse("a ko may not be taken back at once")
        board.ko = self.grid.nowhere
        if move.kind == "place":
            self.capture(board, move)
        elif board.passes >= 2:
            board.end(f"counted with a komi of {self.komi:g}")

    def capture(self, board: Goban, move: Move) -> None:
        around, breathing, dead = move.to.neighbours(), board.empty.neighbours(), self.grid.none
        for stone in around & board.theirs - breathing:
            if not stone.reaches(board.empty, through=board.theirs):
                dead |= stone.flood(board.theirs)
        if dead:
            if len(dead) == 1 and around <= board.theirs:
                board.ko = dead.first
            board.remove(dead)
        elif not (around & (board.empty | board.mine & breathing) or move.to.reaches(board.empty, through=board.mine)):
            board.refuse("it would leave its own group without a liberty")

    def area(self, board: Goban, player: int) -> int:
        return len(board.of(player).flood(board.empty) - board.of(1 - player).flood(board.empty))

    def scores(self, board: Goban) -> tuple[float, float]:
        return self.area(board, 0), self.area(board, 1) + self.komi

    def check_setup(self, board: Goban) -> None:
        for stones in (board.mine, board.theirs):
            if dead := stones - board.empty.flood(stones):
                board.refuse(f"the group on {dead.first.name} has no liberty")
