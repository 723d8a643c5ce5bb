import pytest

import trellis
from tests.kit.support import rules_from, sample
from tests.support import random_game

TILTS = """
def moves(self, board, offer):
    offer.choice("tilt", toward=N)
    offer.choice("push", 2, toward=N + E + E)
    offer.step(board.mine, (N, E))
def start(self, board): board.put(self.grid["a1"])
def after(self, board, move):
    board.spot = self.grid["a1"].shift(move.direction)
    board.again()
"""


def test_choices_and_steps_tell_their_direction(tmp_path):
    game = rules_from(sample(members=TILTS), tmp_path)
    for core in (game.core, game.interpreted):
        children = {token: core.after(game.start(), move) for token, move in game.legal(game.start()).items()}
        spots = {token: game.write_setup(child)["spot"] for token, child in children.items()}
        assert spots == {"tilt:n": "a2", "push:e-e-n:2": "c2", "a1-a2": "a2", "a1-b1": "b1"}


@pytest.mark.parametrize(
    ("prefix", "second"), [("len(board.empty)", "15b1"), ("board.mover", "1b1"), ("move.kind", "placeb1")]
)
def test_a_token_of_the_authors_follows_the_board(prefix, second, tmp_path, monkeypatch):
    monkeypatch.setenv("TRELLIS_INTERPRET", "1")
    game = rules_from(sample(members=f"def token(self, board, move): return f'{{{prefix}}}{{move.to}}'"), tmp_path)
    start = trellis.load({"game": game.name})
    assert start.play(start.moves()[0]).moves()[0] == second


@pytest.mark.parametrize("game", ["othello", "amazons", "checkers", "losalamos", "pig"])
def test_one_token_is_written_as_among_all(game):
    for position in random_game(game, 0)[:150:3]:
        rules, state = position._rules, position._state
        assert {rules.token(state, move): move for move in rules.core.moves_of(state)} == rules.legal(state)


def test_moves_that_would_be_written_alike_get_their_kind(tmp_path, monkeypatch):
    monkeypatch.setenv("TRELLIS_INTERPRET", "1")
    both = "def moves(self, board, offer): offer.place(self.grid['a1']); offer.pick(self.grid.cells('a1 b1'))"
    game = rules_from(sample(members=both), tmp_path)
    start = game.start()
    assert {game.token(start, move) for move in game.core.moves_of(start)} == {"place:a1", "pick:a1", "b1"}


def test_dice_may_be_written_in_any_order(tmp_path, monkeypatch):
    monkeypatch.setenv("TRELLIS_INTERPRET", "1")
    dice = "def start(self, board): board.chance()\ndef chances(self, board, offer): offer.dice(3)"
    game = rules_from(sample(members=dice), tmp_path)
    assert trellis.load({"game": game.name, "moves": "roll:2-6-3"}).history == ("roll:6-3-2",)
