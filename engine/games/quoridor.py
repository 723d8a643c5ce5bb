"""Quoridor, which Mirko Marchesi designed and Gigamic published in 1997."""

from trellis.kit import (
    STRAIGHT,
    Board,
    BoardGame,
    Cell,
    Cells,
    Direction,
    E,
    Move,
    N,
    Offer,
    S,
    SquareGrid,
    W,
    cell_set,
    number,
    per_player,
    seats,
)
from trellis.rules.scene import Scene
from trellis.rules.shapes import box

WALLS = 20
HOMES = {2: ("e1", "e9"), 4: ("e1", "a5", "e9", "i5")}
AIMS = {2: (N, S), 4: (N, E, S, W)}
WALL = "#5b4330"


class Maze(Board):
    # A wall is known by the square to the south-west of its middle.
    horizontal = cell_set()
    vertical = cell_set()
    walls = per_player(number(high=WALLS // 2))  # In hand

    def crossing(self, cells: Cells, way: Direction) -> Cells:
        """Where a step from these squares leads, unless a wall is in the way."""
        below_walls = self.horizontal | self.horizontal.shift(E)
        left_of_walls = self.vertical | self.vertical.shift(N)
        fenced = below_walls if way in (N, S) else left_of_walls
        return (cells - fenced).shift(way) if way in (N, E) else cells.shift(way) - fenced

    def spread(self, cells: Cells) -> Cells:
        """These squares, and those a step away."""
        return cells | self.grid.cells(self.crossing(cells, way) for way in STRAIGHT)


class Quoridor(BoardGame[Maze]):
    """Race your pawn to the far side, and put walls in the way of the others.

    The twenty walls are shared out evenly. White begins, and the turn goes clockwise. In your turn you move your pawn
    one square along a row or a column, or you put down a wall. The first pawn to reach the opposite side wins.

    A wall is two squares long and lies between the squares. It may not overlap or cross another, and every pawn must
    keep a way to its goal. Walls stay for good, and no pawn passes through one.

    You may jump straight over a pawn that stands next to yours. If a wall or the edge is behind it, you may go to a
    square beside it instead. You never jump two pawns, and may pass only if your pawn cannot move.
    """

    players = seats("white", "black", "red", "blue", counts=(2, 4))
    grid = SquareGrid(9)
    middles = grid.all - grid.edge(N) - grid.edge(E)

    def __init__(self) -> None:
        self.goals = tuple(self.grid.edge(way) for way in AIMS[len(self.players)])

    def start(self, board: Maze) -> None:
        for player, home in enumerate(HOMES[len(self.players)]):
            board.put(self.grid[home], owner=player)
            board.walls[player] = WALLS // len(self.players)

    def moves(self, board: Maze, offer: Offer) -> None:
        targets = board.spread(board.mine)
        if targets & board.theirs:
            for way in STRAIGHT:
                other = board.crossing(board.mine, way) & board.theirs
                targets |= board.crossing(other, way) or board.spread(other)
        offer.move(board.mine.first, targets & board.empty)
        if board.walls[board.mover]:
            free = self.middles - board.horizontal - board.vertical
            offer.pick(free - board.horizontal.neighbours((E, W)), kind="horizontal")
            offer.pick(free - board.vertical.neighbours((N, S)), kind="vertical")
        if not targets & board.empty:
            offer.pass_turn()

    def after(self, board: Maze, move: Move) -> None:
        if move.kind in ("horizontal", "vertical"):
            self.build(board, move)
        elif board.mine & self.goals[board.mover]:
            board.win("reached the far side")

    def build(self, board: Maze, move: Move) -> None:
        board.walls[board.mover] -= 1
        if move.kind == "horizontal":
            closes_a_ring = self.touches(board, move.to, E) > 1
            board.horizontal |= move.to
        else:
            closes_a_ring = self.touches(board, move.to, N) > 1
            board.vertical |= move.to
        if closes_a_ring:
            self.keep_the_ways_open(board)

    def touches(self, board: Maze, middle: Cell, along: Direction) -> int:
        """At how many of its two ends and its middle a new wall meets another wall or the rim."""
        built = board.horizontal | board.horizontal.neighbours((E, W))
        built |= board.vertical | board.vertical.neighbours((N, S))
        return 3 - len((middle | middle.neighbours((along, -along))) & self.middles - built)

    def keep_the_ways_open(self, board: Maze) -> None:
        for player, name in enumerate(self.players):
            reached = board.of(player)
            while not reached & self.goals[player]:
                if board.spread(reached) == reached:
                    board.refuse(f"it leaves {name} no way to the far side")
                reached = board.spread(reached)

    def check_setup(self, board: Maze) -> None:
        horizontal, vertical = board.horizontal, board.vertical
        for player, name in enumerate(self.players):
            if len(board.of(player)) != 1:
                board.refuse(f"{name} has {len(board.of(player))} pawns; expected one")
            if board.of(player) & self.goals[player]:
                board.refuse(f"{name} has won already")
        if outside := (horizontal | vertical) - self.middles:
            board.refuse(f"the wall at {outside.first.name} sticks out of the board")
        if clash := horizontal & (vertical | horizontal.shift(E)) | vertical & vertical.shift(N):
            board.refuse(f"the wall at {clash.first.name} crosses or overlaps another")
        self.keep_the_ways_open(board)

    def token(self, board: Maze, move: Move) -> str | None:
        return move.to.name + move.kind[0] if move.kind in ("horizontal", "vertical") else None

    def step_words(self, board: Maze, move: Move) -> str | None:
        return f"put a {move.kind} wall at {move.to.name}" if move.kind in ("horizontal", "vertical") else None

    def step_prompt(self, board: Maze) -> str:
        return "move your pawn" + ", or put down a wall" * bool(board.walls[board.mover])

    def diagram(self, board: Maze) -> str:
        signs = {cell: "WBRU"[player] for player in range(len(self.players)) for cell in board.of(player)}
        lines = []
        for rank in range(9, 0, -1):
            row = self.grid.rows(rank)
            above = (" " if board.crossing(cell, N) else "-" for cell in row)
            beside = (" " if board.crossing(cell, E) or cell.column == 9 else "|" for cell in row)
            lines += [" " + " ".join(sign * 3 for sign in above)] * (rank < 9)
            lines += [
                f"{rank} " + " ".join(f"{signs.get(cell, '.')} {sign}" for cell, sign in zip(row, beside, strict=True))
            ]
        hands = (f"{'WBRU'[player]} {name} {board.walls[player]}" for player, name in enumerate(self.players))
        return "\n".join([*map(str.rstrip, lines), "  " + "   ".join("abcdefghi"), f"walls: {', '.join(hands)}"])

    def scene(self, board: Maze) -> Scene:
        """A wall is put down by a click on the groove of its western or southern half."""
        scene = super().scene(board)
        scene.note = ""
        for kind, walls, (wide, high) in (("h", board.horizontal, (1, 0)), ("v", board.vertical, (0, 1))):
            icon = box((wide / 2, -high / 2), (0.18 + 1.72 * wide, 0.18 + 1.72 * high), WALL, rounding=0.05)
            x, y = 0.12 + 0.26 * wide, 0.12 + 0.26 * high
            for cell in self.middles:
                name, (left, top) = cell.name + kind, scene.cells[cell.name].center
                scene.cell(name, (left + high / 2, top - wide / 2), outline=((-x, -y), (x, -y), (x, y), (-x, y)))
                scene.step(name, name, label="wall", icon=icon)
                if cell in walls:
                    scene.put(name, icon)
        return scene
