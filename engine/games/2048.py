"""2048, which Gabriele Cirulli published in 2014, after Veewo Studio's 1024 and Sirvo's Threes."""

from trellis.kit import STRAIGHT, Board, BoardGame, Cell, Cells, E, Move, N, Offer, S, SquareGrid, W, number, per_cell
from trellis.rules.scene import Item, Scene
from trellis.rules.shapes import INK, ORIGIN, box, text

LARGEST = 17  # The power of the largest tile that sixteen squares allow
NAMES = {N: "up", E: "right", S: "down", W: "left"}
TINTS = ["#cbbba5", "#f6eedd", "#efdcb8", "#f0bd7e", "#eb9c5a", "#e07b4c", "#cc5238", "#8fb866", "#5fa060", "#3a8a74"]
TINTS += ["#2f6fc4", "#8552b5", "#35312c"]


class Tray(Board):
    power = per_cell(number(high=LARGEST))  # 1 for a 2, 2 for a 4, 11 for 2048; 0 for an empty square
    points = number(low=0)


class TwentyFortyEight(BoardGame[Tray]):
    """Slide the tiles, and merge equal ones for points.

    A move slides all tiles up, down, left or right as far as they go, and must change the board. Two equal tiles that
    meet merge into one of twice the number, and you score that number. Those in front merge first, and no tile merges
    twice in one move.

    After each move, and twice at the start, a new tile appears on an empty square: a 2, or one time in ten a 4. The
    game goes on past the tile 2048, until no move is left.
    """

    name = "2048"
    players = ("player",)
    for_points = True
    grid = SquareGrid(4)

    def __init__(self) -> None:
        self.lines = {  # Each from the edge that the tiles slide to
            way: tuple(tuple(front.shift(-step * way) for step in range(4)) for front in self.grid.edge(way))
            for way in STRAIGHT
        }

    def start(self, board: Tray) -> None:
        board.chance()

    def tiles(self, board: Tray) -> Cells:
        return board.power.at_least(self.grid.all, 1)

    def chances(self, board: Tray, offer: Offer) -> None:
        offer.pick(~self.tiles(board), kind="two", weight=9)
        offer.pick(~self.tiles(board), kind="four", weight=1)

    def moves(self, board: Tray, offer: Offer) -> None:
        tiles, power = self.tiles(board), board.power
        for way in STRAIGHT:
            ahead = tiles.shift(way)
            if ahead - tiles or any(power[cell] == power[cell.shift(-way)] for cell in ahead):
                offer.choice("slide", toward=way)

    def after(self, board: Tray, move: Move) -> None:
        if move.direction:
            for line in self.lines[move.direction]:
                self.slide(board, line)
            board.chance()
        else:
            board.power[move.to] = 1 if move.kind == "two" else 2
            if len(self.tiles(board)) < 2:
                board.chance()

    def slide(self, board: Tray, line: tuple[Cell, ...]) -> None:
        power, first, second, third, fourth = board.power, *line
        a, b, c, d = power[first], power[second], power[third], power[fourth]
        # Close the gaps,
        c, d = (c, d) if c else (d, 0)
        b, c, d = (b, c, d) if b else (c, d, 0)
        a, b, c, d = (a, b, c, d) if a else (b, c, d, 0)
        # and merge from the front.
        if a == b > 0:
            a, b, c, d = self.merged(board, a), c, d, 0
        if b == c > 0:
            b, c, d = self.merged(board, b), d, 0
        if c == d > 0:
            c, d = self.merged(board, c), 0
        power[first], power[second], power[third], power[fourth] = a, b, c, d

    def merged(self, board: Tray, power: int) -> int:
        board.points += 2 << power
        return power + 1

    def blocked(self, board: Tray) -> None:
        board.end("no move left")

    def scores(self, board: Tray) -> tuple[int]:
        return (board.points,)

    def check_setup(self, board: Tray) -> None:
        if board.occupied:
            board.refuse("2048 has no pieces; give each tile's `power`, such as 11 for 2048")
        if sum(2 ** board.power[cell] for cell in self.tiles(board)) > 2 ** (LARGEST + 1) - 4:
            board.refuse("the tiles add up to more than any game can reach")
        if board.points > LARGEST * 2 ** (LARGEST + 1):
            board.refuse("the points are more than any game can reach")

    def token(self, board: Tray, move: Move) -> str:
        return NAMES[move.direction] if move.direction else f"{2 if move.kind == 'two' else 4}@{move.to.name}"

    def step_words(self, board: Tray, move: Move) -> str:
        if move.direction:
            return f"slide {NAMES[move.direction]}"
        return f"get a {2 if move.kind == 'two' else 4} on {move.to.name}"

    def diagram(self, board: Tray) -> str:
        def row(number: int) -> str:
            powers = (board.power[cell] for cell in self.grid.rows(number))
            return f"{number}" + "".join(f"{2**power if power else '.':>7}" for power in powers)

        return "\n".join([*map(row, (4, 3, 2, 1)), " " + "".join(f"{letter:>7}" for letter in "abcd")])

    def scene(self, board: Tray) -> Scene:
        scene = Scene(4.9, 4.9, colors=(TINTS[4],))
        scene.backdrop(box((2.45, 2.45), (4.9, 4.9), "#5b4330", rounding=0.12))
        for at, letter in enumerate("abcd"):
            scene.backdrop(text((at + 0.95, 4.66), letter, 0.18, TINTS[2]))
            scene.backdrop(text((0.24, 3.95 - at), str(at + 1), 0.18, TINTS[2]))
        for cell in self.grid.all:
            scene.cell(cell.name, (cell.x + 0.95, 3.95 - cell.y), TINTS[0], "#5b4330")
            if power := board.power[cell]:
                label, ink = str(2**power), INK if power < 5 else "#fffdf7"
                tile = box(ORIGIN, (0.88, 0.88), TINTS[min(power, len(TINTS) - 1)], rounding=0.08)
                scene.put(cell.name, tile, text(ORIGIN, label, min(0.42, 1.15 / len(label)), ink, bold=True))
        for way, name in NAMES.items():
            scene.step(name, label=name.capitalize(), icon=text(ORIGIN, "↑→↓←"[STRAIGHT.index(way)], 0.8))
        scene.panel("Points", Item(None, str(board.points), "points"), player=0)
        return scene
