"""How a game's file or package is found, and when it is not."""

import json
import os
import pickle
import re
import subprocess
import sys

import pytest

import trellis
from tests.plugins.sample_games import TICTACTOE, start
from tests.support import run
from trellis.plugins import register
from trellis.rules import registry
from trellis.rules.position import unwrap
from trellis.rules.sources import open_game

SOURCE = TICTACTOE.read_text()


@pytest.fixture
def file(tmp_path):
    path = tmp_path / "my game.py"
    path.write_text(SOURCE)
    return path


def test_only_python_files_and_openspiel_names_are_arguments():
    assert [registry.from_argument(text) for text in ("cups", "position.json", "-")] == [None] * 3


@pytest.mark.parametrize("name", ["trap", "trap.py", "./trap.py", "{folder}/trap.py", "trap:Game"])
def test_a_position_file_never_runs_a_path(name, tmp_path, monkeypatch):
    (tmp_path / "trap.py").write_text("open('sprung', 'w')")
    (tmp_path / "position.json").write_text(json.dumps({"game": name.format(folder=tmp_path)}))
    monkeypatch.chdir(tmp_path)
    monkeypatch.syspath_prepend(tmp_path)
    with pytest.raises(trellis.PositionError, match=r"unknown game .*--game FILE\.py or set TRELLIS_GAMES"):
        open_game("position.json")
    assert not (tmp_path / "sprung").exists()


def test_the_environment_supplies_a_saved_positions_game(file, monkeypatch):
    monkeypatch.setenv("TRELLIS_GAMES", f"{os.pathsep}{file}")
    assert "tictactoe" in registry.names()
    assert trellis.load({"game": "TicTacToe", "moves": "b2"}).to_move == "o"
    monkeypatch.setenv("TRELLIS_GAMES", "gone.py")
    assert trellis.load({"game": "connect4"}).to_move == "x"
    with pytest.raises(trellis.PositionError, match=r"TRELLIS_GAMES: gone\.py: cannot be read"):
        trellis.load({"game": "other"})


def test_a_built_in_game_starts_without_looking_for_plugins():
    code = "import sys, trellis; trellis.load({'game': 'connect4'}); print(*sys.modules)"
    assert not {"importlib.metadata", "trellis.plugins"} & set(
        subprocess.getoutput(f'{sys.executable} -c "{code}"').split()
    )


def test_a_pickled_position_loads_its_game_in_another_process(file):
    code = "import pickle, sys, trellis; print(trellis.load(pickle.load(sys.stdin.buffer).to_dict()).moves())"
    position = start(file, "a1 a2 a3 b1 b2 b3", misere=True)
    output = subprocess.check_output([sys.executable, "-c", code], input=pickle.dumps(position), cwd="/")
    assert output.decode().strip() == "['c1', 'c2', 'c3']"


def test_an_edited_file_is_run_again_and_is_another_revision(file):
    before = open_game(file)
    assert open_game(file) == before
    file.write_text(SOURCE.replace('"." * 9', '"x" + "." * 8'))
    after = open_game(file)
    assert (len(before.moves()), len(after.moves())) == (9, 8)
    assert unwrap(before)[0].revision != unwrap(after)[0].revision


@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16", "cp1252"])
def test_a_file_loads_however_it_was_saved(file, encoding):
    file.write_text(SOURCE.replace("Three in a row on", "Très bien on"), encoding, newline="\r\n")
    assert registry.from_argument(str(file)).summary == "Très bien on a board of nine cells"


def test_a_game_may_extend_one_in_a_module_beside_it(tmp_path):
    (tmp_path / "plain_noughts.py").write_text(SOURCE)
    (tmp_path / "wild.py").write_text("from plain_noughts import TicTacToe\nclass Wild(TicTacToe): pass")
    assert register(tmp_path / "wild.py") == "wild"


@pytest.mark.parametrize(
    ("source", "message"),
    [
        ("", r"my game\.py: defines no game"),
        ("x = (\n", r"my game\.py, line 1: SyntaxError: '\(' was never closed"),
        ("\nimport nothing_at_all", r"my game\.py, line 2: ModuleNotFoundError"),
        ("raise SystemExit(3)", r"my game\.py, line 1: SystemExit: 3"),
        ("\0", r"my game\.py.*null bytes"),
        (SOURCE + "class Other(PythonGame): pass", r"defines several games \(Other, TicTacToe\)"),
        (SOURCE.replace("option(False", "option([]"), r"line \d+, in TicTacToe: TypeError: an option's default"),
    ],
    ids=range(7),
)
def test_a_bad_file_is_explained(file, source, message):
    file.write_text(source)
    with pytest.raises(trellis.PositionError, match=message):
        open_game(file)


def install(folder, entries):
    (folder / "noughts-1.dist-info").mkdir()
    (folder / "noughts-1.dist-info/METADATA").write_text("Name: noughts\nVersion: 1\n")
    (folder / "noughts-1.dist-info/entry_points.txt").write_text("\n".join(["[trellis.games]", *entries]))
    (folder / "noughts.py").write_text(SOURCE)


def test_an_installed_game_is_found_by_its_entry_point(tmp_path, monkeypatch):
    install(tmp_path, ["tictactoe = noughts:TicTacToe", "lost = nowhere:Game", "alias = noughts:TicTacToe"])
    monkeypatch.syspath_prepend(tmp_path)
    position = trellis.load({"game": "tictactoe", "moves": "b2"})
    assert pickle.loads(pickle.dumps(position)) == position
    with pytest.raises(trellis.PositionError, match=r"'lost' \(nowhere:Game\): cannot be loaded: ModuleNotFoundError"):
        trellis.load({"game": "lost"})
    with pytest.raises(trellis.PositionError, match="calls itself 'tictactoe'"):
        trellis.load({"game": "alias"})


def test_a_command_shows_the_authors_line_and_no_traceback(file):
    file.write_text(SOURCE.replace("CELLS.index(token)", "CELLS.index(token) + 0 // state.count('.', 3)"))
    done = run("analyze", file.name, "--nodes", 500, cwd=file.parent)
    assert (done.returncode, done.stdout) == (2, "")
    first, second = done.stderr.splitlines()
    assert first.startswith("error: my game.py, line ")
    assert re.search(r", in play: ZeroDivisionError: (integer )?division (or modulo )?by zero$", first)
    assert second == "    cell = CELLS.index(token) + 0 // state.count('.', 3)"


def test_what_a_game_prints_stays_out_of_the_json(file):
    file.write_text(SOURCE + "print('loaded')")
    done = run("moves", file, "--json")
    assert (json.loads(done.stdout)["to_move"], done.stderr) == ("x", "loaded\n")
