"""A game reaches another process as it was when it was loaded."""

import json
import pickle
import shutil
import subprocess
import sys

import pytest

import trellis
from tests.arena.matches import python_rogue
from tests.plugins.sample_games import TICTACTOE, Race
from trellis.plugins import register
from trellis.rules.sources import open_game

NIM = """
from trellis.plugins import PythonGame
from nim_parts.heap import HEAP

class Nim(PythonGame):
    def start(self): return HEAP, 0
    def result(self, state): return None if state[0] else self.players[1 - state[1]]
    def to_move(self, state): return self.players[state[1]]
    def play(self, state, token): return state[0] - int(token), 1 - state[1]
    def moves(self, state):
        import nim_takes
        return [str(count) for count in nim_takes.TAKES if count <= state[0]]
"""
FILES = {
    "nim_game.py": NIM,
    "nim_takes.py": "TAKES = [1]",
    "nim_parts/heap.py": "from .sizes import HEAP",
    "nim_parts/sizes.py": "HEAP = 3",
}


@pytest.fixture
def folder(tmp_path, monkeypatch):
    monkeypatch.setattr(sys, "path", list(sys.path))
    (tmp_path / "game/nim_parts").mkdir(parents=True)
    for name, text in FILES.items():
        (tmp_path / "game" / name).write_text(text)
    return tmp_path / "game"


def elsewhere(position):
    code = "import pickle, sys; position = pickle.load(sys.stdin.buffer); print(position.moves(), position.play('1'))"
    return subprocess.check_output([sys.executable, "-c", code], input=pickle.dumps(position), cwd="/").decode()


@pytest.mark.parametrize("way", ["file", "class"])
def test_a_game_reaches_a_process_that_lacks_its_files(folder, way):
    sys.path.insert(0, str(folder))
    position = open_game(folder / "nim_game.py")
    if way == "class":
        position = open_game(register(__import__("nim_game").Nim))
    shutil.rmtree(folder)
    assert elsewhere(position).startswith("['1'] (2, 1)")
    assert pickle.loads(pickle.dumps(position)) == position


def test_workers_play_by_the_rules_that_the_run_began_with(folder):
    start = open_game(folder / "nim_game.py")
    (folder / "nim_game.py").write_text(NIM.replace("self.players[1 - state[1]]", "'draw'"))
    (folder / "nim_parts/sizes.py").write_text("HEAP = 4")
    (folder / "nim_takes.py").write_text("raise SystemExit")
    trellis.tournament(start, ["random", "random"], games=4, workers=2, opening_steps=0, out=folder / "run")
    records = (folder / "run/games.jsonl").read_text().splitlines()
    games = [trellis.load(json.loads(record)) for record in records]
    assert [(len(game.history), game.result) for game in games] == [(3, "first")] * 4


def test_a_module_beside_the_game_is_read_again_with_it(folder):
    assert open_game(folder / "nim_game.py").moves() == ["1"]
    (folder / "nim_takes.py").write_text("TAKES = [1, 2]")
    assert open_game(folder / "nim_game.py").moves() == ["1", "2"]


def test_a_file_beside_the_game_does_not_replace_a_library(folder):
    register(type("Made", (Race,), {}))  # Its module seems to be `abc`, which must not make that folder a game's.
    (folder / "colorsys.py").write_text("raise SystemExit")
    (folder / "nim_takes.py").write_text("import colorsys\nTAKES = [int(3 * colorsys.ONE_THIRD)]")
    assert open_game(folder / "nim_game.py").moves() == ["1"]


def test_a_pickle_that_names_the_file_still_loads():
    rules = b"ctrellis.plugins.loading\nfrom_file\n(V%s\ntR" % str(TICTACTOE).encode()
    position = pickle.loads(b"ctrellis.position\nfrom_document\n((Vmoves\nVb2\nd%stR." % rules)
    assert (position.game, position.history) == ("tictactoe", ("b2",))


def from_script(extra):
    script = {"__name__": "__main__"}
    exec(TICTACTOE.read_text() + extra, script)
    return register(script["Mine"])


@pytest.mark.parametrize(("agent", "workers"), [("random", 2), (python_rogue("first"), 1)], ids=["worker", "agent"])
def test_a_game_from_a_script_reaches_other_processes(agent, workers):
    name = from_script("""
import functools

@functools.cache
def count(number): return number and 1 + count(number - 1)

class Mine(TicTacToe):
    name = "mine"
    width = functools.cached_property(lambda self: count(2))
    def moves(self, state): return list(super().moves(state))[:self.width]
""")
    assert pickle.loads(pickle.dumps(open_game(name))) == open_game(name)
    assert trellis.tournament(name, [agent, "random"], games=2, workers=workers).games == 2


def test_a_game_that_cannot_travel_says_why():
    name = from_script("import threading\nclass Mine(TicTacToe): lock = threading.Lock()")
    with pytest.raises(trellis.PositionError, match=r"Mine cannot be sent .*lock.*move it to a file of its own"):
        trellis.tournament(name, ["random", "random"], games=2, workers=2)
