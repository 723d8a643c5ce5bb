"""Alpha-beta in games whose rules refuse moves: checks, and legality that is tested late."""

import pytest

import trellis
from tests.support import random_game
from trellis.kit import COMPASS, BoardGame, S, SquareGrid
from trellis.plugins import register
from trellis.rules.position import unwrap

pytestmark = pytest.mark.usefixtures("own_registry")


def chess(**pieces):
    setup = {"pieces": {name.replace("_", " "): cells for name, cells in pieces.items()}}
    return trellis.load({"game": "losalamos", "setup": setup})


def is_check(position):
    rules, state = unwrap(position)
    return rules.core.must_evade_in(state)


class Restless(BoardGame):
    grid = SquareGrid(4)

    def start(self, board):
        board.put(self.grid["a1"], owner=0)
        board.put(self.grid["d4"], owner=1)

    def moves(self, board, offer):
        offer.move(board.mine.first, board.mine.first.ray(COMPASS, through=board.empty) & board.empty)

    def after(self, board, move):
        if move.to in move.origin.neighbours() | move.origin:
            board.refuse("that is too short")
        if move.to in board.theirs.neighbours(COMPASS):
            board.win()

    def blocked(self, board):
        board.lose()


class Shy(Restless):
    def after(self, board, move):
        if move.to in board.theirs.neighbours():
            board.refuse("that is too near")
        if move.to in board.theirs.neighbours(COMPASS):
            board.win()


class Circling(Restless):
    """An idle move is a check for the first player, and an endless loop for the second."""

    def after(self, board, move):
        if move.to == move.origin and board.theirs:
            cell = move.to
            while board.mover and cell != board.theirs.first:
                cell = cell.shift(S)
            board.refuse("that goes nowhere")


def test_the_kit_finds_just_the_checks_that_the_rules_know():
    checks = 0
    for position in random_game("losalamos", 3)[:-1]:
        rules, state = unwrap(position)
        board = rules.layout.unpack(state)
        assert is_check(position) == rules.game.in_check(board, board.mover)
        checks += is_check(position)
    assert checks > 2


@pytest.mark.parametrize("game", [Restless, Shy])
def test_a_rule_about_the_move_itself_is_no_check(game):
    assert not any(is_check(position) for seed in range(5) for position in random_game(register(game), seed))


def test_rules_that_never_end_at_an_idle_move_are_not_asked_again():
    start = trellis.load({"game": register(Circling)})
    assert [is_check(start), is_check(start.play("a1-b1")), is_check(start)] == [True, False, False]


def test_a_fork_with_check_is_seen_at_the_horizon():
    position = chess(white_king="f1", white_knight="b3", white_pawn="f2", black_king="a6", black_queen="e6")
    blind, seeing = (trellis.analyze(position, engine=f"alphabeta:checks={on}", depth=1, top=1) for on in (0, 1))
    assert seeing.best == "b3-c5"
    assert blind.value < 0.3 < 0.7 < seeing.value


def test_a_mate_is_proven_through_a_check_beyond_the_horizon():
    """After the queen's check black can only interpose, and taking that piece mates."""
    position = chess(white_king="f1", white_queen="a1", black_king="f6", black_pawn="e5 f5", black_rook="d4")
    blind, seeing = (trellis.analyze(position, engine=f"alphabeta:checks={on}", depth=1, top=1) for on in (0, 1))
    assert (blind.exact, seeing.exact, seeing.value, seeing.best) == (False, True, 1, "a1-a6")


@pytest.mark.parametrize("spec", ["alphabeta", "alphabeta:threats=1", "alphabeta:threads=2"])
@pytest.mark.parametrize("game", ["losalamos", "quoridor"])
def test_a_refused_move_is_never_searched(game, spec):
    """The rules raise an error at one."""
    engine, refusals = trellis.Engine(spec, memory=4), 0
    for position in random_game(game, 1)[10:60:3]:
        rules, state = unwrap(position)
        if position.result is None:
            refusals += not all(is_legal for _, is_legal in rules.core.pseudo_moves_of(state))
            assert engine.analyze(position, nodes=2000, top=1).best in position.moves()
    assert refusals
