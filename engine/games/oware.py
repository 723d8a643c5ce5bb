"""Oware, the traditional sowing game of the Akan of Ghana, by the Abapa rules as OpenSpiel plays them."""

from trellis.kit import (
    BACKWARD,
    FORWARD,
    Board,
    BoardGame,
    Cell,
    Cells,
    Move,
    Offer,
    Repetition,
    Track,
    number,
    per_cell,
    per_player,
)

SEEDS = 48
LAP = 11  # The houses that get a seed on the way round


class OwareBoard(Board):
    seeds = per_cell(number(high=SEEDS))
    store = per_player(number(high=SEEDS))


class Oware(BoardGame[OwareBoard]):
    """Sow seeds round the board, and capture more than half of them.

    Each player has a row of six houses, with four seeds in each. South begins. A move takes all seeds from a house of
    your own and sows them anticlockwise, one to a house, leaving out the house that they came from. If the last seed
    makes two or three in a house of the other player, you capture those, and so on backwards along that row while the
    houses hold two or three. A move that would capture all of the other player's seeds captures none.

    If the other player has no seeds, you must sow some into that row. The game ends when a player has captured 25, when
    the mover has no move, or when a position comes up a second time. Both then take the seeds in their own rows, and
    whoever has more wins.
    """

    players = ("south", "north")
    grid = Track("a1 b1 c1 d1 e1 f1 f2 e2 d2 c2 b2 a2", loop=True)
    rows = (grid.cells("a1 b1 c1 d1 e1 f1"), grid.cells("a2 b2 c2 d2 e2 f2"))
    repetition = Repetition("scored")

    def __init__(self) -> None:
        self.sowings = {house: [self.sowing(house, count) for count in range(LAP + 1)] for house in self.grid.all}

    def sowing(self, origin: Cell, count: int) -> tuple[Cells, Cell]:
        """The houses that so many seeds fall into, within one lap, and the last of them."""
        houses = (origin.shift(step * FORWARD) for step in range(1, count + 1))
        return self.grid.cells(houses), origin.shift(count * FORWARD)

    def start(self, board: OwareBoard) -> None:
        board.seeds.fill(self.grid.all, 4)

    def moves(self, board: OwareBoard, offer: Offer) -> None:
        if board.seeds.at_least(self.rows[board.opponent], 1):
            offer.pick(board.seeds.at_least(self.rows[board.mover], 1), kind="sow")
        else:
            for place, house in enumerate(self.rows[board.mover]):
                offer.pick(board.seeds.at_least(house, 6 - place), kind="sow")

    def after(self, board: OwareBoard, move: Move) -> None:
        seeds, row, hand = board.seeds, self.rows[board.opponent], board.seeds[move.to]
        seeds.fill(move.to, 0)
        while hand > LAP:
            seeds.add(~move.to)
            hand -= LAP
        sown, last = self.sowings[move.to][hand]
        seeds.add(sown)

        ripe = seeds.at_least(row, 2) - seeds.at_least(row, 4)
        if last in ripe:
            taken = last.flood(ripe, BACKWARD)
            if seeds.at_least(row - taken, 1):
                board.store[board.mover] += seeds.total(taken)
                seeds.fill(taken, 0)
            if board.store[board.mover] > SEEDS // 2:
                self.share_out(board, "more than half of the seeds")

    def share_out(self, board: OwareBoard, ending: str) -> None:
        for player, row in enumerate(self.rows):
            board.store[player] += board.seeds.total(row)
            board.seeds.fill(row, 0)
        board.finish(board.store[board.mover] - board.store[board.opponent], ending)

    def blocked(self, board: OwareBoard) -> None:
        self.share_out(board, "no move left")

    def repeated(self, board: OwareBoard) -> None:
        self.share_out(board, "repetition")

    def irreversible(self, board: OwareBoard, move: Move) -> bool:
        trial = board.copy()
        self.after(trial, move)
        return trial.store[board.mover] > board.store[board.mover]

    def scores(self, board: OwareBoard) -> list[int]:
        return list(board.store)

    def check_setup(self, board: OwareBoard) -> None:
        if (total := board.seeds.total(self.grid.all) + sum(board.store)) != SEEDS:
            board.refuse(f"the houses and stores hold {total} seeds; expected {SEEDS}")
        if board.occupied:
            board.refuse("Oware has no pieces; give the `seeds` of each house")
        if max(board.store) > SEEDS // 2:
            self.share_out(board, "more than half of the seeds")
