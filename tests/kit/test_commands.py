"""Every command works on a kit game, wherever it runs."""

import gc
import json
import pickle
import subprocess
import sys
import time

import pytest

import trellis
from tests.support import run
from trellis import plugins
from trellis.games.othello import Othello
from trellis.kit.compiler.program import Program
from trellis.kit.declarations import instantiate

# As a notebook does: each cell is run from a text that only `linecache` knows, in `__main__`.
NOTEBOOK = '''
import linecache, sys, trellis, trellis.plugins

CELLS = ["""
def has_won(board):
    return board.mine.has_line(3)
""", """
from trellis.kit import BoardGame, SquareGrid

class Noughts(BoardGame):
    grid = SquareGrid(3)

    def moves(self, board, offer):
        offer.place(board.empty)

    def after(self, board, move):
        if has_won(board):
            board.win()

    def blocked(self, board):
        board.draw()
"""]
if __name__ == "__main__":
    for number, text in enumerate(CELLS):
        linecache.cache[f"<cell {number}>"] = (len(text), None, text.splitlines(True), f"<cell {number}>")
        exec(compile(text, f"<cell {number}>", "exec"))
    start = trellis.load({"game": trellis.plugins.register(Noughts)})
    import os; os.environ["TRELLIS_INTERPRET"] = "1"  # Makes the workers translate, whatever the cache holds.
    os.environ["TRELLIS_CACHE"] = sys.argv[1] + "/other"
    standings = trellis.tournament(start, agents=["random", "greedy"], games=4, workers=2, out=sys.argv[1] + "/run")
    print(trellis.solve(start).value, standings.games)
'''


@pytest.fixture(scope="module")
def rules(tmp_path_factory):
    file = tmp_path_factory.mktemp("kit") / "my game.py"
    assert run("new", "--rules", file).returncode == 0
    return file


def test_a_new_file_is_a_working_game(rules):
    assert plugins.check(rules, games=3).failure is None
    position = trellis.load({"game": "my_game", "moves": "a1 a6 b1 b6 c1 c6"})
    for engine in ("mcts", "alphabeta"):
        assert trellis.analyze(position, engine=engine, nodes=5000, threads=2).best == "d1"


def test_a_new_file_can_be_a_copy_of_a_library_game(tmp_path):
    assert run("new", "othello", "--rules", tmp_path / "board.py").returncode == 0
    assert '    name = "board"\n' in (tmp_path / "board.py").read_text()
    assert run("perft", tmp_path / "board.py", 5).stdout.split()[-1] == "1396"


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        (["--rules", "mine.txt"], "expected a name such as my_game.py"),
        (["--rules", "cups.py"], "'cups' is a built-in game"),
        (["--rules", "taken.py"], "exists already"),
        (["cups", "--rules", "mine.py"], "unknown library game 'cups'"),
        ([], "give a GAME, or --rules"),
    ],
)
def test_a_new_file_is_refused_with_its_cause(tmp_path, arguments, message):
    (tmp_path / "taken.py").write_text("mine")
    done = run("new", *arguments, cwd=tmp_path)
    assert (done.returncode, [file.read_text() for file in tmp_path.iterdir()]) == (2, ["mine"])
    assert message in done.stderr


@pytest.mark.slow
def test_it_trains_and_plays_in_workers(rules, tmp_path):
    assert run("train", rules, "--games", 300, "--workers", 2, "--out", tmp_path / "net").returncode == 0
    agents = ["--agent", f"mcts:nodes=50,weights={tmp_path}/net/weights.npz", "--agent", "random"]
    done = run("tournament", rules, *agents, "--games", 10, "--workers", 2, "--out", tmp_path / "run", "--json")
    assert json.loads(done.stdout)["standings"][0]["wins"] >= 9


@pytest.mark.slow
def test_it_plays_on_dask(rules, tmp_path):
    distributed = pytest.importorskip("distributed")
    with distributed.LocalCluster(
        n_workers=1, threads_per_worker=1, host="127.0.0.1", dashboard_address=None
    ) as cluster:
        standings = trellis.tournament(
            rules, agents=["random", "greedy"], games=4, out=tmp_path, cluster=cluster.scheduler_address
        )
    assert standings.games == 4


@pytest.mark.slow
def test_a_class_in_a_notebook_compiles_and_reaches_workers(tmp_path):
    (tmp_path / "notebook.py").write_text(NOTEBOOK)
    done = subprocess.run([sys.executable, tmp_path / "notebook.py", tmp_path], capture_output=True, text=True)
    assert done.stdout.split() == ["0.5", "4"], done.stderr


def test_a_users_own_game_wins_over_the_librarys(rules, tmp_path):
    (tmp_path / "own.py").write_text(rules.read_text().replace('"my_game"', '"othello"'))
    (tmp_path / "start.json").write_text('{"game": "othello"}')
    counts = [
        run("perft", "start.json", 1, *game, cwd=tmp_path).stdout.split()[-1] for game in ([], ["--game", "own.py"])
    ]
    assert counts == ["4", "36"]


def test_a_class_that_was_made_by_a_call_is_pickled_by_value():
    made = type("Made", (Othello,), {})  # Its `__module__` is that of its metaclass.
    position = trellis.load({"game": plugins.register(made), "moves": "d3"})
    assert b"abc.py" not in pickle.dumps(position)
    assert pickle.loads(pickle.dumps(position)) == position


def test_what_the_collector_calls_is_not_held_against_the_rules():
    class Wasteful(Othello):
        def rubbish(self):
            return len([[] for _ in range(20_000)])

        def prior(self, board, move):
            return self.rubbish()

    def clock(phase, details):
        time.perf_counter()

    gc.callbacks.append(clock)
    try:
        assert Program(*instantiate(Wasteful, {})).outline().families
    finally:
        gc.callbacks.remove(clock)
