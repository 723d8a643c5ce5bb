"""Centerpede, by Corey L. Clark (2024), in the kit. It plays as the built-in `centerpede` does."""

from trellis.draw import INK, ORIGIN, Scene, Shape, circle, group, line, path, upright
from trellis.kit import (
    NE,
    NW,
    SE,
    SW,
    Board,
    BoardGame,
    Cell,
    Cells,
    HexGrid,
    Move,
    N,
    Offer,
    Piece,
    S,
    cell_set,
    number,
    per_player,
)


def worker_icon(fill: str, stroke: str) -> Shape:
    return path("M0-.3L.24 0L0 .3L-.24 0Z", fill, stroke)


def body_icon(fill: str, stroke: str) -> Shape:
    return circle(ORIGIN, 0.3, fill, stroke)


def head_icon(fill: str, stroke: str) -> Shape:
    eyes = (upright(circle((x, -0.06), 0.08, "#d2452f", stroke, 0.02)) for x in (-0.14, 0.14))
    return group(circle(ORIGIN, 0.39, fill, stroke), *eyes)


def queen_icon(fill: str, stroke: str) -> Shape:
    crown = path("M-.2 .16L-.26-.14-.11-.02 0-.22 .11-.02 .26-.14 .2 .16Z", "#f5b81c", stroke, 0.025)
    return group(circle(ORIGIN, 0.42, fill, stroke), upright(crown))


WORKER, BODY = Piece("worker", icon=worker_icon), Piece("body", icon=body_icon)
HEAD, QUEEN = Piece("head", icon=head_icon), Piece("queen", icon=queen_icon)
AHEAD = (NW, N, NE), (SW, S, SE)  # For each player


class Garden(Board):
    """A side's centerpedes touch neither themselves nor each other, so the pieces alone show how the chains run."""

    reserve = per_player(number(10, high=30_000))
    actions_left = number(1, low=1, high=2)
    leading = cell_set()  # The heads that are further forward than their tails

    def chains(self, player: int) -> Cells:
        return self.of(player) - self[WORKER]

    def heads(self, player: int) -> Cells:
        return self.chains(player) - self[BODY]

    def room(self, player: int) -> Cells:
        """Where a head may go or a tail may grow: the empty cells that touch at most one cell of the side's chains."""
        return self.empty - self.chains(player).crowded(2)

    def other_end(self, end: Cell) -> Cell:
        """Of one of the mover's centerpedes."""
        rest = self.chains(self.mover) - end
        while link := end.neighbours() & rest:
            end, rest = link.first, rest - link
        return end

    def mark(self, head: Cell, tail: Cell) -> None:
        """Note whether one of the mover's heads leads."""
        leads = head.y > tail.y if self.mover == 0 else head.y < tail.y
        self.leading = self.leading | head if leads else self.leading - head


class Centerpede(BoardGame[Garden]):
    """Bring your Queen's head to the enemy's home, or trap her and take her off the board.

    A centerpede is a chain from a head to a tail, and one of yours is the Queen. White's first turn is one action,
    and every later turn is two. An action is one of these:

    Move a worker or a head to an empty cell that touches it. A worker goes forward. A head goes forward too, or any
    way if it is further forward than its tail, and its body follows. It may touch no other cell of your centerpedes.

    Grow a tail, with a stone from your reserve, onto an empty cell that touches no other cell of any centerpede.

    Remove an enemy worker or centerpede that cannot move. Its stones join your reserve.

    A player who has no action loses.
    """

    name = "kit-centerpede"
    grid = HexGrid(8, upright=True)
    pieces = (WORKER, BODY, HEAD, QUEEN)
    homes = grid["h1"], grid["h15"]
    tints = {homes[0]: "#fff6dd", homes[1]: "#8a6a45"}  # noqa: RUF012

    def start(self, board: Garden) -> None:
        workers, heads = ("c2 e3 g4 i4 k3 m2", "c9 e10 g11 i11 k10 m9"), ("d1 f2 j2 l1", "d11 f12 j12 l11")
        for player in (0, 1):
            board.put(self.grid.cells(workers[player]), WORKER, player)
            board.put(self.grid.cells(heads[player]), HEAD, player)
            board.put(self.homes[player], QUEEN, player)

    def moves(self, board: Garden, offer: Offer) -> None:
        me, enemy = board.mover, board.opponent
        heads, chains, room = board.heads(me), board.chains(me), board.room(me)
        offer.step(board.mine & board[WORKER], AHEAD[me])
        offer.step(heads, AHEAD[me], onto=room)
        offer.step(heads & board.leading, AHEAD[enemy], onto=room)
        if board.reserve[me]:
            tails = (chains & board[BODY]) - chains.crowded(2) | heads - chains.neighbours()
            offer.place(tails.neighbours() & room - board.chains(enemy).neighbours(), BODY, kind="grow")
        offer.remove(self.trapped(board, enemy))

    def trapped(self, board: Garden, player: int) -> Cells:
        """The workers and heads that have no move."""
        ahead, behind, room = AHEAD[player], AHEAD[1 - player], board.room(player)
        workers = board.of(player) & board[WORKER] - board.empty.neighbours(behind)
        return workers | board.heads(player) - room.neighbours(behind) - (board.leading & room.neighbours(ahead))

    def after(self, board: Garden, move: Move) -> None:
        if move.kind == "grow":
            board.reserve[board.mover] -= 1
            board.mark(board.other_end(move.to), move.to)
        elif move.kind == "remove":
            self.collect(board, move.to)
        elif move.to not in board[WORKER]:
            self.slide(board, move.origin, move.to)
        board.actions_left = 3 - board.actions_left
        if board.actions_left == 1:
            board.again()

    def slide(self, board: Garden, neck: Cell, head: Cell) -> None:
        """The head has moved on, and the tail's stone fills the gap."""
        board.put(neck, BODY)
        tail = board.other_end(head)
        board.remove(tail)
        board.leading -= neck
        board.mark(head, (tail.neighbours() & board.chains(board.mover)).first)
        if head == self.homes[board.opponent] and head in board[QUEEN]:
            board.win("Queen reached the far home")

    def collect(self, board: Garden, cell: Cell) -> None:
        """A worker or a head has been removed, and its body goes with it."""
        stones = cell if board.captured == WORKER else cell.flood(board.theirs & board[BODY])
        board.remove(stones)
        board.leading -= cell
        board.reserve[board.mover] += len(stones)
        if board.captured == QUEEN:
            board.win("Queen removed")

    def blocked(self, board: Garden) -> None:
        board.lose("no legal action")

    def token(self, board: Garden, move: Move) -> str | None:
        if move.kind != "grow":
            return None
        tail = (move.to.neighbours() & board.chains(board.mover)).first
        return f"{board.other_end(tail).name}+{move.to.name}"

    def check_setup(self, board: Garden) -> None:
        """Also finds the heads that lead, so that a setup need not list them."""
        if self.homes[1] in board.of(0) & board[QUEEN] and self.homes[0] in board.of(1) & board[QUEEN]:
            board.refuse("both Queens have reached the far home")
        leading = self.grid.none
        for player, name in enumerate(self.players):
            chains, queen = board.chains(player), board.of(player) & board[QUEEN]
            if len(queen) != 1:
                board.refuse(f"{name} needs one Queen")
            if queen == self.homes[1 - player]:
                board.win("Queen reached the far home", player)
            for chain in chains.groups():
                head, ends = chain - board[BODY], chain - chain.crowded(2)
                if len(head) != 1 or not head <= ends or chain & chain.crowded(3):
                    board.refuse(f"the centerpede on {chain.first.name} must be one line with a head at one end")
                if (head.first.y - (ends - head or head).first.y) * (1, -1)[player] > 0:
                    leading |= head
        board.leading = leading

    def scene(self, board: Garden) -> Scene:
        scene = super().scene(board)
        for player, color in enumerate(scene.colors):
            for cell in board.of(player) & board[BODY]:
                for link in cell.neighbours() & board.chains(player):
                    (x, y), (to_x, to_y) = scene.cells[cell.name].center, scene.cells[link.name].center
                    joint = [(x + share * (to_x - x), y + share * (to_y - y)) for share in (0.36, 0.64)]
                    scene.draw(line(joint, INK, 0.3), line(joint, color, 0.22))
        return scene
