"""Rules that go wrong in play name their line, which ends in `#!` here, whether compiled or interpreted."""

import re
import sys
import threading

import pytest

import trellis
from tests.kit.support import rules_from, sample
from trellis import PositionError
from trellis.kit import declarations, interpreter, patience
from trellis.kit.compiler.program import Program
from trellis.kit.compiler.source import c_source

ENDLESS = "this loop does not seem to end"
FAULTS = [  # Each happens where `board.n` is its number, from 1.
    ("board.row[board.n + 2] = 1 #!", "index out of range"),
    ("board.small = (1, 2)[board.n] #!", "IndexError"),
    ("board.small = 3 // board.small #!", "ZeroDivisionError"),
    ("board.small = board.n #!", "`small` would leave its range, which is 0 to 3"),
    ("board.heights[board.spot] = 1 #!", "the cell is off the board"),
    ("board.put(move.to, owner=board.n) #!", "IndexError"),
    ("board.flag = math.sqrt(-board.n) > 1 #!", "math domain error"),
    ("[cell for cell in board.mine if not cell].pop() #!", "IndexError"),
    ("assert board.flag, 'no flag' #!", "AssertionError: no flag"),
    ("while not board.flag: #!\n    board.row[0] = self.step(board.row[0])", ENDLESS),
    ("while board.n: #!\n    for cell in board.empty:\n        board.spot = cell", ENDLESS),
    ("for _ in board.empty:\n    while board.n: #!\n        board.flag = not board.flag", ENDLESS),
]
COMPILED_ONLY = [
    ("board.small = board.n**40 % 3 #!", "needs more than 64 bits"),
    ("board.small = sum(range(board.n * 10**15)) % 3 #!", ENDLESS),
    ("xs = []\nfor _ in range(board.n * 999): xs.append(1) #!", "at most 1024 items"),
]
HINTS = """
terms = {"share": "per piece"}
def step(self, number): return (number + 1) % 5
def moves(self, board, offer):
    offer.place(board.empty if 1 // (board.n - 101) < 9 else board.mine) #!
def prior(self, board, move): return 1 / (board.n - 102) #!
def evaluate(self, board): return {"share": 1 / (board.n - 103)} #!
def forcing(self, board, move): return 1 / (board.n - 104) > 9 #!
"""
BODY = "".join(
    f"if board.n == {number}:\n" + "".join(f"    {line}\n" for line in code.split("\n"))
    for number, (code, _) in enumerate(FAULTS + COMPILED_ONLY, 1)
)
LATE = "if board.n == 200 and len(board.empty) < 5:\n    board.small = 4 #!"
SOURCE = sample(BODY + LATE, HINTS)
MARKS = [number for number, line in enumerate(SOURCE.split("\n"), 1) if line.endswith("#!")]
HINT_LINES, FAULT_LINES = MARKS[:4], MARKS[4:]


@pytest.fixture(scope="module")
def faulty(tmp_path_factory):
    return rules_from(SOURCE.replace("class Sample", "class Faulty"), tmp_path_factory.mktemp("faulty"))


@pytest.fixture(autouse=True)
def little_patience(monkeypatch):
    monkeypatch.setattr(interpreter.Interpreter.running, "__defaults__", (30_000,))
    monkeypatch.setattr(patience, "_WATCHED_EVENTS", 3000)
    monkeypatch.setattr(patience, "_EVENTS_A_SECOND", 3000)
    monkeypatch.setattr(patience.patience.__wrapped__, "__defaults__", (30_000,))
    monkeypatch.setattr(declarations, "SETUP_EVENTS", 100_000)


def state_with(game, n):
    board = game.layout.blank()
    board.n = n
    return game.layout.pack(board)


def names(line, words=""):
    return pytest.raises(PositionError, match=rf"sample\.py, line {line}\b.*{re.escape(words)}")


@pytest.mark.parametrize("mode", ["core", "interpreted"])
def test_a_step_that_fails_names_its_line(faulty, mode):
    core, faults = getattr(faulty, mode), FAULTS + COMPILED_ONLY * (mode == "core")
    for number, ((_, words), line) in enumerate(zip(faults, FAULT_LINES, strict=False), 1):
        if mode == "interpreted" and words == "math domain error" and sys.version_info >= (3, 14):
            words = "expected a nonnegative input"
        with names(line, words):
            core.after(state_with(faulty, number), 0)
    assert len(core.moves_of(core.after(faulty.start(), 0))) == 15


@pytest.mark.parametrize("mode", ["core", "interpreted"])
def test_moves_hints_and_playouts_that_fail_name_their_line(faulty, mode):
    core = getattr(faulty, mode)
    for index, ask in enumerate([core.moves_of, core.candidates_of, core.terms_of, core.forcing_of]):
        with names(HINT_LINES[index], "ZeroDivisionError"):
            ask(state_with(faulty, 101 + index))
    with names(FAULT_LINES[-1], "would leave its range"):
        core.playouts(state_with(faulty, 200), 3)


@pytest.mark.parametrize("engine", ["mcts:plain=1", "alphabeta"])
def test_a_search_on_two_threads_ends_with_the_line(faulty, engine):
    position = trellis.load({"game": faulty.name, "setup": {"n": 200}})
    with names(FAULT_LINES[-1]):
        trellis.analyze(position, engine=engine, threads=2, time=60)


def test_a_search_that_is_stopped_returns_although_its_rules_are_slow(tmp_path):
    slow = "for _ in range(3_000_000): board.n = (board.n * 7 + 1) % 1009\nboard.remove(move.to)"
    game, stop = rules_from(sample(slow).replace("class Sample", "class Slow"), tmp_path), threading.Event()
    threading.Timer(0.2, stop.set).start()
    position = trellis.load({"game": game.name})
    found = trellis.analyze(position, engine="mcts:plain=1", time=1000, stop=stop)
    assert found.nodes == 0  # No playout of this game ends by itself.


LOOP = "    while self.grid: #!\n        try: int('x')\n        except Exception: pass"


@pytest.mark.parametrize(
    "members",
    [
        f"def __init__(self):\n{LOOP}",
        f"def start(self, board):\n{LOOP}",
        f"def spin(self):\n{LOOP}\ndef after(self, board, move): self.spin()",
        f"@functools.cache\ndef spin(self, cell):\n{LOOP}\ndef after(self, board, move): self.spin(move.to)",
        f"@property\ndef spin(self):\n{LOOP}\ndef after(self, board, move): board.n = self.spin",
    ],
    ids=["init", "start", "helper", "tabulated helper", "property"],
)
def test_python_that_runs_before_play_cannot_hang(members, tmp_path):
    source = sample(members=members)
    with names(source[: source.index("#!")].count("\n") + 1, ENDLESS):
        rules_from(source, tmp_path)


def test_the_interpreter_prints_and_stops_at_a_breakpoint(tmp_path, monkeypatch, capsys):
    stops = []
    monkeypatch.setenv("TRELLIS_INTERPRET", "1")
    monkeypatch.setattr("sys.breakpointhook", lambda: stops.append(True))
    game = rules_from(sample("print(f'to {move.to} with {board.n}')\nbreakpoint()"), tmp_path)
    game.core.after(game.start(), 0)
    assert (capsys.readouterr().err, stops) == ("to a1 with 0\n", [True])


def test_no_text_of_the_author_reaches_the_c(tmp_path, monkeypatch):
    monkeypatch.setenv("TRELLIS_INTERPRET", "1")
    after = "zebra = []\nzebra.append(board.zebras)\nif board.n: board.refuse('zebra')\nboard.win('*/ zebra \"')"
    members = "players = ('zebra', 'gnu')\ndef moves(self, board, offer): offer.choice('zebra')"
    game = rules_from(sample(after, members, board="zebras = 0"), tmp_path, "zebra.py")
    assert "zebra" not in c_source(Program(game.game, game.layout))
