"""What the kit works out from the rules alone."""

from enum import Enum

import pytest

import trellis
from tests.support import ROOT, random_game
from trellis import kit, plugins
from trellis.kit import Board, BoardGame, N, Piece, SquareGrid
from trellis.kit.layout import Layout
from trellis.rules.position import unwrap

PAWN, KING, ROCK = Piece("pawn"), Piece("king"), Piece("rock", neutral=True)


class Mood(Enum):
    CALM = 1
    WILD = 2


class Table(Board):
    mood = Mood.CALM
    marked = kit.cell_set()
    latest = kit.per_player(kit.one_cell())
    grain = kit.per_cell(kit.number(1, high=3))
    bag = kit.array(2, 1)
    turns = kit.number(0, high=12)


class Medley(BoardGame[Table]):
    """A little of everything."""

    grid = SquareGrid(3)
    pieces = (PAWN, KING, ROCK)

    def start(self, board):
        board.put(self.grid["a1"], PAWN, 0)
        board.put(self.grid["a2"], PAWN, 1)

    def moves(self, board, offer):
        corner = board.empty & self.grid["c3"]
        offer.place(corner, ROCK)
        offer.place(corner, KING)
        offer.step(board.mine, N, onto=~board.mine, becomes=KING)
        offer.pick(self.grid["b2"], kind="mark")
        offer.pick(self.grid["b2"] | self.grid["c1"], kind="sow")
        offer.remove(board[ROCK])
        offer.choice("bid", 7)
        offer.choice("gamble")
        offer.pass_turn()

    def chances(self, board, offer):
        offer.dice(2, sides=2)
        offer.draw(board.bag, ("red", "blue"))

    def after(self, board, move):
        if move.kind == "mark":
            board.marked ^= move.to
            board.mood = Mood.WILD
        elif move.kind == "sow":
            board.grain[move.to] = (board.grain[move.to] + 1) % 4
        elif move.kind == "gamble":
            board.chance()
        elif move.kind == "draw":
            board.bag[move.number] -= 1
        elif move.kind == "pass" and board.passes == 2:
            board.refuse("the other player has just passed")
        board.latest[board.mover] = move.to
        board.turns += 1
        if board.turns == 12:
            board.finish(len(board.mine) - len(board.theirs), "most pieces")

    def check_setup(self, board):
        if len(board[ROCK]) > 1:
            board.refuse("there is one rock")


@pytest.fixture
def start():
    return trellis.load({"game": plugins.register(Medley)})


def test_each_kind_of_move_has_its_token(start):
    assert set(start.moves()) == {"r@c3", "k@c3", "a1xa2=k", "mark:b2", "sow:b2", "c1", "bid:7", "gamble", "pass"}
    assert {"a2-a3=k", "xc3"} <= set(start.play("r@c3").moves())
    sixths = {"roll:1-1": 1, "roll:2-1": 2, "roll:2-2": 1, "draw:red": 1, "draw:blue": 1}
    assert start.play("gamble").chances() == pytest.approx({token: part / 6 for token, part in sixths.items()})


def test_a_movement_may_be_typed_without_its_signs(start):
    assert start.play("A1A2K") == start.play("a1-a2=k") == start.play("a1xa2=k")


def test_a_refused_move_gives_the_rules_reason(start):
    with pytest.raises(trellis.PositionError, match="'pass' is illegal: the other player has just passed"):
        start.play("pass").play("pass")


def test_a_setup_holds_the_whole_board(start):
    for seed in range(20):
        for position in random_game(start.game, seed):
            rules, state = unwrap(position)
            again = trellis.load({"game": start.game, "setup": rules.write_setup(state)})
            assert (again, again.result) == (position, position.result)
            assert trellis.load(again.to_dict()) == position


def test_a_setup_may_be_short_and_loosely_typed(start):
    setup = {"To Move": "Black", "pieces": {"black king": "B1, c2"}, "mood": "wild", "grain": {"a1": "3"}}
    rules, state = unwrap(trellis.load({"game": start.game, "setup": setup}))
    assert rules.write_setup(state) == {
        "to_move": "black",
        "chance": False,
        "pieces": {"black king": ["b1", "c2"]},
        "mood": "wild",
        "marked": [],
        "latest": {"white": "nowhere", "black": "nowhere"},
        "grain": {"a1": 3},
        "bag": [1, 1],
        "turns": 0,
    }


@pytest.mark.parametrize(
    ("setup", "message"),
    [
        ({"pieces": {"rock": ["d1"]}}, r"setup.pieces.rock\[0\]: the board has no cell 'd1'"),
        ({"pieces": {"white king": ["a1"], "rock": ["a1"]}}, "setup.pieces.rock: a1 holds another piece already"),
        ({"pieces": {"rock": ["a1", "a2"]}}, "setup: there is one rock"),
        ({"grain": {"a1": 4}}, "setup.grain.a1: expected a whole number from 0 to 3"),
        ({"bag": [1]}, "setup.bag: expected 2 items"),
        ({"moood": "calm"}, "did you mean 'mood'"),
    ],
)
def test_a_bad_setup_names_its_place(start, setup, message):
    with pytest.raises(trellis.PositionError, match=message):
        trellis.load({"game": start.game, "setup": setup})


def test_planes_lie_as_the_picture_does(start):
    planes = kit.planes(start.play("sow:b2").play("r@c3"))
    marked = {
        name: [(int(row), int(column)) for row, column in zip(*plane.nonzero(), strict=True)]
        for name, plane in planes.items()
    }
    assert len(marked.pop("grain 1")) == 8
    assert {name: cells for name, cells in marked.items() if cells} == {
        "latest 0": [(1, 1)],
        "latest 1": [(0, 2)],
        "grain 2": [(1, 1)],
        "white pawn": [(2, 0)],
        "black pawn": [(1, 0)],
        "rock": [(0, 2)],
    }


def test_the_derived_parts_pass_the_check(start):
    report = plugins.check(start, games=10)
    assert report.failure is None
    assert all(report.checks[law] for law in ("setups", "scenes", "interpreter", "interpreted moves", "probabilities"))


@pytest.mark.parametrize(
    ("game", "count"),
    [
        ("checkers", 1),  # Half a turn, with the colours exchanged. Mirrors would leave the dark squares.
        ("othello", 15),  # Eight of the square, each with the colours kept or exchanged
        (ROOT / "examples/kit/connect_four.py", 3),  # Stones fall, so only the mirror is left.
        (ROOT / "examples/kit/breakthrough.py", 3),  # Turning the ranks over needs the colours exchanged.
    ],
)
def test_only_symmetries_that_hold_are_kept(game, count):
    name = game if isinstance(game, str) else plugins.register(game)
    assert unwrap(trellis.load({"game": name}))[0].core.symmetry_count == count


def test_the_check_finds_rules_that_read_more_than_the_board():
    class Fickle(BoardGame):
        grid = SquareGrid(3)
        row = 1

        def moves(self, board, offer):
            offer.place(board.empty & self.grid.rows(self.row))

        def blocked(self, board):
            board.draw()

    start = trellis.load({"game": plugins.register(Fickle)})
    Fickle.row = 2
    failure = plugins.check(start, games=1).failure
    assert failure.check.startswith("interpret")
    assert "must depend on the board alone" in failure.message


QUEEN, ROCK = Piece("queen"), Piece("rock", neutral=True)


def in_sight(board, cell):
    return cell.ray(None, board.empty) & board.empty


class Rocks(BoardGame):
    grid = SquareGrid(4)
    pieces = (QUEEN, ROCK)

    def start(self, board):
        board.put(self.grid.cells("a1"), owner=0)
        board.put(self.grid.cells("d3"), owner=1)

    def moves(self, board, offer):
        offer.place(board.empty, ROCK)

    def blocked(self, board):
        board.lose()


class SlidesByAHelper(Rocks):
    def moves(self, board, offer):
        for queen in board.mine:
            offer.move(queen, in_sight(board, queen))


class StepsWithRaysInAHint(Rocks):
    def moves(self, board, offer):
        for queen in board.mine:
            offer.move(queen, queen.neighbours() & board.empty)

    def prior(self, board, move):
        return float(len(move.to.ray(None, board.empty)))


@pytest.mark.parametrize(("game", "cells"), [(Rocks, None), (SlidesByAHelper, 4), (StepsWithRaysInAHint, 6)])
def test_territory_follows_how_the_pieces_move(game, cells):
    planes = kit.planes(trellis.load({"game": plugins.register(game)}))
    assert [int(plane.sum()) for name, plane in planes.items() if "territory" in name][:1] == ([cells] if cells else [])


def test_a_helper_of_no_module_is_followed_too(monkeypatch):
    monkeypatch.setattr(in_sight, "__module__", None)  # As after `exec`
    assert Layout(SlidesByAHelper(), Board).has_rays


class Corridor(BoardGame):
    """The last move on offer is always refused, and the next is often a repetition."""

    grid = SquareGrid(4, 1)
    repetition = kit.Repetition("illegal", positional=True)

    def start(self, board):
        board.put(self.grid["b1"], owner=0)

    def moves(self, board, offer):
        offer.place(board.empty)

    def apply(self, board, move):
        board.remove(board.occupied)
        board.put(move.to, owner=0)
        if move.to == self.grid["d1"]:
            board.refuse("the door is shut")


def test_a_player_is_stuck_only_if_every_move_is_refused_or_repeats():
    start = trellis.load({"game": plugins.register(Corridor)})
    assert not unwrap(start)[0].core.interpreted
    assert start.play("c1").moves() == ["a1"]
    assert start.play("c1").play("a1").result == "black"
