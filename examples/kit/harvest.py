"""A game for points, alone or in company."""

from trellis.kit import Board, BoardGame, Move, Offer, SquareGrid, number, per_player, seats


class Field(Board):
    die = number(high=4)
    points = per_player(number(high=200))


class Harvest(BoardGame[Field]):
    """Roll for a row and plant in it, beside your own plants if you can.

    A die of four sides names the row. A plant scores 1, and 2 more for each plant of yours that it touches.
    The game ends when the row that is rolled is full.
    """

    grid = SquareGrid(4)
    players = seats("green", "red", "blue", counts=(1, 2, 3), default=1)
    for_points = True

    def start(self, board: Field) -> None:
        board.chance()

    def chances(self, board: Field, offer: Offer) -> None:
        offer.dice(1, sides=4)

    def moves(self, board: Field, offer: Offer) -> None:
        offer.place(self.grid.rows(board.die) & board.empty)

    def after(self, board: Field, move: Move) -> None:
        if move.kind == "dice":
            board.die = move.number
        else:
            board.points[board.mover] += 1 + 2 * len(move.to.neighbours() & board.mine)
            board.die = 0
            board.chance()

    def blocked(self, board: Field) -> None:
        board.end("a full row")

    def scores(self, board: Field) -> list[int]:
        return list(board.points)
