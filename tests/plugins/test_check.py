"""The conformance kit, on the built-in games and on Python games. Faulty hints are in test_compiled_games.py."""

import itertools
import json
import random

import pytest

import trellis
from tests.plugins.sample_games import TICTACTOE, Pig, Race, race_with, start
from tests.support import GAMES, run
from trellis.draw import Scene
from trellis.plugins import check


@pytest.mark.parametrize("game", GAMES)
def test_the_built_in_games_pass(game):
    report = check(game, games=5)
    assert report.failure is None
    assert all(report.checks[name] for name in ("every step", "setups", "round trips", "playouts", "scenes"))


def test_a_python_game_with_dice_passes():
    report = check(start(Pig, goal=15), games=10)
    assert (report.failure, report.checks["endings"]) == (None, 10)
    assert report.checks["probabilities"] > 10


def scene_with(tokens, center=(0.5, 0.5)):
    def scene(self, state):
        picture = Scene(1, 1)
        picture.cell("pile", center)
        for token in tokens if self.result(state) is None else ():
            picture.step(token, "pile")
        return picture

    return scene


def rolls_its_own_dice(self, state, token, rng=random.Random(0)):  # noqa: B008
    return state[0] + rng.randint(1, 3), 1 - state[1]


def counts_its_calls(self, state, token):
    vars(self).setdefault("calls", itertools.count())
    return state[0] + int(token), 1 - state[1], next(self.calls)


@pytest.mark.parametrize(
    ("parts", "law", "words"),
    [
        ({"play": rolls_its_own_dice}, "round trips", "must keep nothing outside the state"),
        ({"play": counts_its_calls}, "round trips", "must keep nothing outside the state"),
        ({"key": lambda self, state: state[0]}, "hashes", "counts as equal, but has other steps"),
        ({"result": lambda self, state: None}, "endings", "not over after 10,000 steps"),
        ({"scene": scene_with("1234")}, "scenes", "the scene offers '4', which is not legal"),
        ({"scene": scene_with("12")}, "scenes", "offers other moves but not '3'"),
        ({"scene": scene_with("123", (2, 0))}, "scenes", "the cell 'pile' lies outside"),
        ({"ending": lambda self, state: ""}, "endings", "ending() returned no text"),
        ({"kind_of": lambda self, state, token: {}[token]}, "every step", "KeyError: '1'"),
    ],
)
def test_a_faulty_python_game_fails(parts, law, words):
    failure = check(start(race_with(**parts))).failure
    assert failure.check == law
    assert words in failure.message


def test_an_exception_in_play_comes_with_the_position_before_it():
    def play(self, state, token):
        assert (state[0], token) != (7, "2"), "unlucky"
        return Race.play(self, state, token)

    failure = check(start(race_with(play=play), "1", goal=30)).failure
    assert (failure.record["moves"], failure.record["options"], failure.shortest) == (list("133"), {"goal": 30}, True)
    assert failure.message.startswith("playing '2': ")
    with pytest.raises(trellis.PositionError, match="unlucky"):
        trellis.load(failure.record).play("2")


def test_a_fault_too_deep_to_search_for_is_shortened_by_leaving_steps_out():
    game = race_with(
        start=lambda self: "",
        result=lambda self, state: None,
        to_move=lambda self, state: "first",
        moves=lambda self, state: [] if state.count("7") == 6 else list("0123456789"),
        play=lambda self, state, token: state + token,
    )
    failure = check(start(game)).failure
    assert (failure.record["moves"], failure.shortest) == (["7"] * 6, False)


def test_the_command_passes_a_sound_game_and_prints_a_failing_record(tmp_path):
    done = run("check", TICTACTOE, "--games", 5)
    assert (done.returncode, done.stdout.splitlines()[-1]) == (0, "tictactoe passes, on 5 random games")
    (tmp_path / "endless.py").write_text(TICTACTOE.read_text().replace('None if "." in state else "draw"', "None"))
    done = run("check", tmp_path / "endless.py")
    assert done.returncode == 1
    assert "moves() returned no moves" in done.stdout
    assert len(json.loads(done.stdout.splitlines()[-1])["moves"]) == 9
