import copy
import itertools
import json
import pickle
import random
import subprocess
import sys

import pytest

import trellis
from tests.support import GAMES, random_game
from trellis.rules.position import full_document, play_chance, unwrap
from trellis.rules.record import turns
from trellis.rules.sources import open_game, with_options


@pytest.mark.parametrize("game", GAMES)
def test_a_position_survives_json_pickle_and_copy(game):
    positions = random_game(game, 3, info={"by": ["A", "B"]})
    for position in [*positions[:: len(positions) // 4], positions[-1]]:
        twins = [pickle.loads(pickle.dumps(position)), copy.deepcopy(position)]
        twins += [trellis.load(json.loads(json.dumps(data))) for data in (position.to_dict(), full_document(position))]
        for twin in twins:
            assert (twin, hash(twin), twin.to_dict()) == (position, hash(position), position.to_dict())


def test_the_board_decides_equality_and_not_the_path():
    first, second, other = (trellis.load({"game": "connect4", "moves": moves}) for moves in ("1234", "3214", "2143"))
    assert len({first, second, other}) == 2
    assert first == second != other
    assert open_game("cups") != with_options(open_game("cups"), {"die": 4})


def test_a_position_cannot_be_changed_from_outside():
    data = {"game": "connect4", "info": {"names": ["A"]}}
    position = trellis.load(data)
    data["info"]["names"].append("B")
    position.to_dict()["info"]["names"].append("C")
    position.moves().clear()
    assert position.play("4").to_dict()["info"] == {"names": ["A"]}
    with pytest.raises(AttributeError):
        position._state = b""
    with pytest.raises(TypeError):
        trellis.Position()


def test_perft_of_a_finished_game():
    finished = trellis.load({"game": "connect4", "moves": "1212121"})
    assert [trellis.perft(finished, depth) for depth in range(3)] == [1, 0, 0]


def test_chance_is_played_by_its_odds():
    firsts = [play_chance(open_game("creepers"), random.Random(seed)).history[0] for seed in range(300)]
    assert firsts.count("draw:turn") / 300 == pytest.approx(0.72, abs=0.07)


def test_chance_belongs_to_the_turn_that_it_happens_in():
    steps = ["p@a2", "z@a1", "p@b2", "a1xa2", "roll:zombie", "p@a3"]
    assert turns(*unwrap(open_game("cups")), steps)[3:] == [("zombies", steps[3:5]), ("plants", ["p@a3"])]


def test_a_game_argument_is_a_file_if_there_is_one(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    (tmp_path / "connect4").mkdir()
    (tmp_path / "mine").write_text('{"game": "connect4", "moves": "4"}')
    assert open_game("connect4").history == open_game(" Connect4").history == ()
    assert open_game("mine").history == ("4",)
    with pytest.raises(trellis.PositionError, match=r"no file 'conect4'.*did you mean 'connect4'"):
        open_game("conect4")


def test_a_deep_perft_fits_a_small_stack():
    """The game never branches, so the count goes to the full depth and ends. An overflow would kill the process."""
    script = """if True:
        import threading, trellis
        from concurrent.futures import ThreadPoolExecutor
        from trellis.plugins import PythonGame, register

        class Corridor(PythonGame):
            players = ("a", "b")
            def start(self): return 0
            def result(self, state): return "draw" if state == 100 else None
            def to_move(self, state): return self.players[state % 2]
            def moves(self, state): return ["on"]
            def play(self, state, token): return state + 1

        start = trellis.load({"game": register(Corridor)})
        assert trellis.perft(start, 1) == 1
        threading.stack_size(128 * 1024)
        print(ThreadPoolExecutor(1).submit(trellis.perft, start, 64).result())
    """
    assert subprocess.check_output([sys.executable, "-c", script], text=True) == "1\n"


def test_a_game_in_use_keeps_its_one_core_however_many_others_are_loaded():
    first = trellis.load({"game": "connect4"})
    for rows, columns, die in itertools.product(range(2, 6), range(5, 11), (3, 4, 6)):
        trellis.load({"game": "cups", "options": {"rows": rows, "columns": columns, "die": die}})
    assert unwrap(trellis.load({"game": "connect4"}))[0].core is unwrap(first)[0].core
