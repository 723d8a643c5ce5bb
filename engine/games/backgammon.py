"""Backgammon, a traditional game of the tables family, first described in England in the seventeenth century."""

from typing import TYPE_CHECKING

from trellis.kit import BACKWARD, FORWARD, Board, BoardGame, Cell, Cells, Move, Offer, Track, number, per_cell

if TYPE_CHECKING:
    from trellis.rules.scene import Scene

CHECKERS = 15
COLUMNS = (6, 12, 11, 10, 9, 8, 7, 5, 4, 3, 2, 1, 0)  # In the picture: of the bar, and then of p1 to p12
TWO, FOUR = [(1, -1), (-1, 1)], [(1, -1), (-1, 1), (-1, -1), (1, 1)]
FACES = {1: [(0, 0)], 2: TWO, 3: [*TWO, (0, 0)], 4: FOUR, 5: [*FOUR, (0, 0)], 6: [*FOUR, (-1, 0), (1, 0)]}


class BackgammonBoard(Board):
    checkers = per_cell(number(high=CHECKERS))  # How many stand there; the piece says whose they are.
    high_die = number(high=6)  # The dice that are still to be played. When one is left, both show it.
    low_die = number(high=6)
    moves_left = number(high=4)
    opening = True  # The first roll, which says who begins, is still to come.


class Backgammon(BoardGame[BackgammonBoard]):
    """Race fifteen checkers round the board by the dice, and be the first to bear them all off.

    White moves from p24 down to p1, and black the other way. At first each rolls one die, again if they tie, and
    whoever has the higher plays both: `roll:3-5` is white's 3 and black's 5. Then they take turns to roll two dice.

    Each die moves one checker that many points, which is one step, and a double is played four times. A checker cannot
    land where the other player has two or more. A single one is hit and goes to the bar, and its owner must bring it
    in at the start of the track before moving any other. You must play both dice if you can, and if only either one,
    the higher. What cannot be played is lost.

    With all of your checkers on the last six points you may bear off: a die takes off a checker that is exactly so far
    from the end or, if none is that far, the farthest. There is no doubling cube, and a gammon is just a win.
    """

    grid = Track(
        ["blackbar", *(f"p{point}" for point in range(1, 25)), "whitebar"],
        centers=[*((x, 0) for x in COLUMNS), *((x, 1) for x in reversed(COLUMNS))],
    )
    forward = (BACKWARD, FORWARD)
    bars = (grid["whitebar"], grid["blackbar"])
    points = grid.all - bars[0] - bars[1]
    homes = (grid.cells("p1 p2 p3 p4 p5 p6"), grid.cells("p19 p20 p21 p22 p23 p24"))

    def start(self, board: BackgammonBoard) -> None:
        for point, count in {24: 2, 13: 5, 8: 3, 6: 5}.items():
            for player, cell in enumerate([self.grid[f"p{point}"], self.grid[f"p{25 - point}"]]):
                board.put(cell, owner=player)
                board.checkers[cell] = count
        board.chance()

    # ---- The dice

    def chances(self, board: BackgammonBoard, offer: Offer) -> None:
        if board.opening:
            for pair in range(36):
                if pair // 6 != pair % 6:
                    offer.choice("opening", pair)
        else:
            offer.dice(2)

    def dice_of(self, move: Move) -> tuple[int, int]:
        """In the opening, the mover's die comes first."""
        return (move.number // 6 + 1, move.number % 6 + 1) if move.kind == "opening" else (move.dice[0], move.dice[1])

    def roll(self, board: BackgammonBoard, one: int, other: int) -> None:
        board.high_die, board.low_die = max(one, other), min(one, other)
        board.moves_left = 4 if one == other else 2
        if board.opening and one < other:
            board.end_turn()
        board.opening = False

    # ---- The checkers

    def pips(self, board: BackgammonBoard, cell: Cell) -> int:
        """How far a checker of the mover has to go."""
        return 25 - cell.index if board.mover else cell.index

    def playable(self, board: BackgammonBoard, own: Cells, open_points: Cells, die: int) -> Cells:
        """The cells from which a die can be played, if the mover's checkers stand on `own`."""
        found = own & open_points.shift(-die * self.forward[board.mover])
        if self.bars[board.mover] in own:
            return found & self.bars[board.mover]
        if own <= self.homes[board.mover]:
            farthest = own.first if board.mover else own.last
            found |= self.grid.cells(
                cell for cell in own if self.pips(board, cell) == min(die, self.pips(board, farthest))
            )
        return found

    def leading(self, board: BackgammonBoard, open_points: Cells, origins: Cells, die: int, other: int) -> Cells:
        """Those of the origins from which a die can be played so that the other can follow."""
        found = self.grid.none
        for cell in origins:
            own = board.mine - cell if board.checkers[cell] == 1 else board.mine
            own |= cell.shift(die * self.forward[board.mover]) & self.points
            if self.playable(board, own, open_points, other):
                found |= cell
        return found

    def moves(self, board: BackgammonBoard, offer: Offer) -> None:
        high, low = board.high_die, board.low_die
        open_points = self.points - board.checkers.at_least(board.theirs, 2)
        by_high = self.playable(board, board.mine, open_points, high)
        by_low = self.grid.none if low == high else self.playable(board, board.mine, open_points, low)
        # If each die can be played from two cells, one of them is left whatever is played first.
        if low != high and min(len(by_high), len(by_low)) < 2:
            high_first = self.leading(board, open_points, by_high, high, low)
            low_first = self.leading(board, open_points, by_low, low, high)
            if high_first or low_first:
                by_high, by_low = high_first, low_first
            elif by_high:
                by_low = self.grid.none
        for die, origins in ((high, by_high), (low, by_low)):
            way = die * self.forward[board.mover]
            offer.step(origins, way, onto=self.points)
            offer.remove(origins - self.points.shift(-way), kind="off")

    def apply(self, board: BackgammonBoard, move: Move) -> None:
        if move.kind == "move":
            if move.to in board.theirs:
                board.put(self.bars[board.opponent], owner=board.opponent)
                board.checkers[self.bars[board.opponent]] += 1
            else:
                board.checkers[move.to] += 1
            board.put(move.to)
            self.lift(board, move.origin)
        elif move.kind == "off":
            self.lift(board, move.to)

    def lift(self, board: BackgammonBoard, cell: Cell) -> None:
        board.checkers[cell] -= 1
        board.remove(self.grid.none if board.checkers[cell] else cell)

    def after(self, board: BackgammonBoard, move: Move) -> None:
        if move.kind in ("opening", "dice"):
            one, other = self.dice_of(move)
            self.roll(board, one, other)
        elif not board.mine:
            self.clear_dice(board)
            board.win("all checkers borne off")
        elif board.moves_left == 1:
            self.blocked(board)
        else:
            # If both dice can bear a checker off, it makes no difference which does.
            distance = self.pips(board, move.to) if move.kind == "off" else abs(move.to.index - move.origin.index)
            board.high_die = board.low_die = board.high_die if distance <= board.low_die else board.low_die
            board.moves_left -= 1
            board.again()

    def blocked(self, board: BackgammonBoard) -> None:
        self.clear_dice(board)
        board.chance()

    def clear_dice(self, board: BackgammonBoard) -> None:
        board.high_die = board.low_die = board.moves_left = 0

    # ---- For people

    def token(self, board: BackgammonBoard, move: Move) -> str | None:
        if move.kind == "opening":
            return "roll:{}-{}".format(*self.dice_of(move)[:: -1 if board.mover else 1])
        if move.kind == "move":
            return f"{move.origin.name if move.origin in self.points else 'bar'}-{move.to.name}"
        return f"{move.to.name}-off" if move.kind == "off" else None

    def step_words(self, board: BackgammonBoard, move: Move) -> str | None:
        if move.kind == "opening":
            own, other = self.dice_of(move)
            return f"roll {own} against {self.players[board.opponent]}'s {other}"
        if move.kind == "move":
            way = f"move from {move.origin.name} to" if move.origin in self.points else "enter on"
            return f"{way} {move.to.name}" + " (hitting a blot)" * (move.to in board.theirs)
        return f"bear off from {move.to.name}" if move.kind == "off" else None

    def step_prompt(self, board: BackgammonBoard) -> str | None:
        dice = " and ".join(map(str, self.dice_left(board)))
        return (
            f"{'enter' if self.bars[board.mover] in board.mine else 'move'} a checker: {dice} to play" if dice else None
        )

    def scores(self, board: BackgammonBoard) -> list[int]:
        """The checkers that each has borne off."""
        return [CHECKERS - board.checkers.total(board.of(player)) for player in (0, 1)]

    def check_setup(self, board: BackgammonBoard) -> None:
        for cell in self.grid.all:
            if (cell in board.occupied) != (board.checkers[cell] > 0):
                board.refuse(f"{cell.name} needs both an owner in `pieces` and a count in `checkers`, or neither")
        for player, name in enumerate(self.players):
            if not 0 < (count := board.checkers.total(board.of(player))) <= CHECKERS:
                board.refuse(f"{name} has {count} checkers; expected 1 to {CHECKERS}")
            if self.bars[1 - player] in board.of(player):
                board.refuse(f"{name} cannot stand on {self.bars[1 - player].name}")
        high, low, left = board.high_die, board.low_die, board.moves_left
        if board.awaits_chance and (high or low or left):
            board.refuse("the dice are still to be rolled; to give them, set `chance` and `opening` to false")
        if not board.awaits_chance and (board.opening or not (0 < low <= high and left and (low == high or left == 2))):
            board.refuse(
                "after the roll, `opening` is false, `high_die` and `low_die` are 1 to 6, "
                "and `moves_left` is 2, or 1 to 4 if the dice are alike"
            )

    def dice_left(self, board: BackgammonBoard) -> list[int]:
        return [board.high_die, *[board.low_die] * 3][: board.moves_left]

    def diagram(self, board: BackgammonBoard) -> str:
        def row(points: range, word: str = "") -> str:
            cells = [self.grid[f"p{point}"] for point in points]
            signs = ["W" if cell in board.of(0) else "b" if cell in board.of(1) else "." for cell in cells]
            texts = [
                cell.name if word else f"{board.checkers[cell] or ''}{sign}"
                for cell, sign in zip(cells, signs, strict=True)
            ]
            return "  |".join("".join(f"{text:>4}" for text in half) for half in (texts[:6], texts[6:]))

        top, bottom = range(13, 25), range(12, 0, -1)
        lines = [row(top, "names"), row(top), "", row(bottom), row(bottom, "names")]
        for sign, name, bar, off in zip("Wb", self.players, self.bars, self.scores(board), strict=True):
            lines.append(f"{sign} {name}: {board.checkers[bar]} on the bar, {off} off")
        dice = " ".join(map(str, self.dice_left(board)))
        return "\n".join([*lines, f"dice: {dice}"] if dice else lines)

    def scene(self, board: BackgammonBoard) -> "Scene":
        from trellis.rules.scene import Item, Scene
        from trellis.rules.shapes import INK, box, circle, polygon, text

        colors, frame, felt, cream = ("#fffdf7", "#35312c"), "#5b4330", "#3f7d58", "#efdcb8"
        scene = Scene(15.1, 12.2, colors=colors)
        scene.backdrop(box((7.55, 6.1), (15.1, 12.2), frame, rounding=0.16))
        scene.backdrop(*(box((x, 6.1), (6, 11), felt) for x in (3.4, 10.4)))

        def column(name: str, x: float, up: int) -> float:
            """Add a cell that reaches `up` (1) or down (-1) from the rim, and say where that rim is."""
            scene.cell(name, (x, 6.1 + 3 * up), outline=((-0.5, -2.5), (0.5, -2.5), (0.5, 2.5), (-0.5, 2.5)))
            return 6.1 + 5.5 * up

        for cell in self.grid.all:
            x, up, count = (
                COLUMNS[min(cell.index, 25 - cell.index)] + 0.9,
                1 if cell.index <= 12 else -1,
                board.checkers[cell],
            )
            rim, player = column(cell.name, x, up), int(cell in board.of(1))
            if cell in self.points:
                corners = [(x - 0.48, rim), (x + 0.48, rim), (x, rim - 4.7 * up)]
                scene.backdrop(polygon(corners, "#b5543c" if cell.index % 2 else cream))
            scene.backdrop(text((x, rim + 0.3 * up), cell.name if cell in self.points else "bar", 0.3, cream))
            shown = min(count or int(cell in board.occupied), 5)  # The editor may have a piece without its count.
            for height in range(shown):
                scene.draw(circle((x, rim - (0.5 + 0.94 * height) * up), 0.45, colors[player], (INK, cream)[player]))
            if count != shown:
                scene.draw(text((x, rim - (0.94 * shown - 0.44) * up), str(count), 0.5, colors[1 - player], bold=True))

        for player, (name, off) in enumerate(zip(self.players, self.scores(board), strict=True)):
            up = -1 if player else 1
            rim = column(f"{name}off", 14.25, up)
            scene.backdrop(
                box((14.25, rim - 2.5 * up), (1, 5), "#46321f"), text((14.25, rim + 0.3 * up), "off", 0.3, cream)
            )
            for height in range(off):
                center = (14.25, rim - (0.2 + 0.328 * height) * up)
                scene.draw(box(center, (0.9, 0.28), colors[player], (INK, cream)[player], rounding=0.06))
            pips = sum(board.checkers[cell] * (25 - cell.index if player else cell.index) for cell in board.of(player))
            scene.panel(name.capitalize(), Item(None, f"pips {pips}", "points still to go"), player=player)
        for cell in self.homes[board.mover]:
            scene.step(f"{cell.name}-off", cell.name, f"{self.players[board.mover]}off")

        dice = self.dice_left(board)
        for index, die in enumerate(dice):
            x = 10.4 + index - (len(dice) - 1) / 2
            scene.draw(box((x, 6.1), (0.84, 0.84), colors[board.mover], INK, rounding=0.14))
            for across, down in FACES[die]:
                scene.draw(circle((x + 0.23 * across, 6.1 + 0.23 * down), 0.075, colors[board.opponent]))
        return scene
