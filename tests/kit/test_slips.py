"""Slips that would silently make another game name their line, which ends in `#!` here."""

import re

import pytest

import trellis
from tests.kit.support import marked_line, rules_from, sample
from trellis import PositionError

ANOTHER = "gives another game each time"
WALLS = "def __init__(self):\n    self.walls = self.grid.cells({}.sample(list(self.grid.all), 8)) #!"


@pytest.fixture(autouse=True)
def interpreted(monkeypatch):
    monkeypatch.setenv("TRELLIS_INTERPRET", "1")


@pytest.mark.parametrize(
    ("members", "words"),
    [
        ("def afer(self, board, move): pass #!", "nothing uses `afer`; did you mean `after`?"),
        ("def setup(self, board): pass #!", "did you mean `start`?"),
        ("def after(self, board, move): board.flag = move.kind == 'capture' #!", "ask for `board.captured`"),
        ("def prior(self, board, move): return move.kind in ('place', 'hop') #!", "'hop'; the offers have 'place'"),
        (WALLS.format("random"), ANOTHER),
        (WALLS.format("random.Random()"), ANOTHER),
        ("def start(self, board): board.n = random.randrange(10**9) #!", ANOTHER),
        ("walls = grid.cells(random.sample(list(grid.all), 8)) #!", ANOTHER),
        ("def start(self, board): board.put('a1') #!", 'not str; grid["a1"] is a cell'),
        ("def start(self, board): board.put(self.grid.all, owner='black') #!", "players are numbers, from 0"),
        ("def start(self, board): board.put(self.grid.all, 1) #!", "as in owner=1"),
    ],
)
def test_a_slip_names_its_line(members, words, tmp_path):
    source = sample(members=members)
    with pytest.raises(PositionError, match=rf"line {marked_line(source)}\b.*{re.escape(words)}"):
        rules_from(source, tmp_path)


def test_a_misspelt_attribute_is_named(tmp_path):
    with pytest.raises(PositionError, match="nothing uses `player`; did you mean `players`"):
        rules_from(sample(members="player = ('red', 'blue')"), tmp_path)


@pytest.mark.parametrize(
    "members",
    [
        WALLS.format("random.Random(7)"),
        "walls = grid.cells(random.Random(7).sample(list(grid.all), 8))",
        "def score(self, board): return 1\ndef after(self, board, move): board.n = self.score(board)",
        "pie = option(False, 'the pie rule')\n"
        "def moves(self, board, offer): offer.choice('swap') if self.pie else offer.place(board.empty)\n"
        "def after(self, board, move): board.flag = move.kind == 'swap'",
    ],
    ids=["seeded", "seeded in the class", "a helper in use", "a kind of other options"],
)
def test_what_only_looks_like_a_slip_is_let_through(members, tmp_path):
    game = rules_from(sample(members=members), tmp_path)
    assert len(game.legal(game.start())) == 16


def test_rules_without_a_source_say_so():
    exec(sample(), names := {"__name__": "typed"})
    with pytest.raises(PositionError, match=r"the source of moves\(\) cannot be found"):
        trellis.load({"game": trellis.plugins.register(names["Sample"])})


def test_rules_given_to_load_are_sent_to_register():
    for source in ("mine.py", trellis.kit.BoardGame, {"game": trellis.kit.BoardGame}):
        with pytest.raises(PositionError, match=r"trellis\.plugins\.register"):
            trellis.load(source)
