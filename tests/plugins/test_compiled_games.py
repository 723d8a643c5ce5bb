"""Games in Cython, built against the headers of the Trellis that is installed."""

import json
import os
import shutil
import subprocess
import sys
from pathlib import Path
from typing import ClassVar

import pytest

import trellis
from tests.plugins.sample_games import Pig, start
from tests.support import QUICK_BUILD, ROOT, compiled, run
from trellis.plugins import Rules, check


@pytest.fixture(scope="module")
def with_pig(tmp_path_factory):
    """An environment in which the example package is installed."""
    folder = tmp_path_factory.mktemp("pig")
    shutil.copytree(ROOT / "examples/plugins/pig", folder / "source")
    flags = ["--quiet", "--no-build-isolation", "--no-deps", "--no-index", "--target", folder / "site"]
    subprocess.run([sys.executable, "-m", "pip", "install", *flags, folder / "source"], check=True, env=QUICK_BUILD)
    return os.environ | {"PYTHONPATH": str(folder / "site")}


@pytest.mark.slow
def test_the_example_passes_the_check(with_pig):
    done = run("check", "pig", "--games", 30, "--json", env=with_pig)
    assert done.returncode == 0, done.stdout + done.stderr
    assert all(json.loads(done.stdout)["checks"][name] for name in ("probabilities", "playouts", "evaluation"))


@pytest.mark.slow
def test_the_example_is_the_same_game_as_its_python_twin(with_pig):
    document = json.dumps({"game": "pig", "options": {"goal": 12}})
    assert int(run("perft", "-", 11, input=document, env=with_pig).stdout) == trellis.perft(start(Pig, goal=12), 11)


@pytest.mark.slow
def test_the_example_banks_a_large_stake(with_pig):
    document = json.dumps({"game": "pig", "moves": "roll 6 " * 9})
    plain = ["--engine", "alphabeta:selective=0", "--depth", 6]
    assert json.loads(run("analyze", "-", *plain, "--json", input=document, env=with_pig).stdout)["best"] == "hold"


@pytest.fixture(scope="module")
def faulty(tmp_path_factory):
    return compiled(Path(__file__).with_name("faulty.pyx"), tmp_path_factory.mktemp("faulty"))


class Pile(Rules):
    name = "pile"
    summary = "Take 1, 2 or 3 from 13"
    players = ("a", "b")
    terms: ClassVar = {"nothing": "always 0"}
    fault = "sound"

    def __init__(self, options):
        super().__init__(options)
        self.core = sys.modules["faulty"].Faulty(self.fault)

    def start(self):
        return bytes([13, 0])

    def token(self, state, move):
        return str(min(move, 2) if self.fault == "shared_token" else move)

    def write_setup(self, state):
        return {"left": state[0], "mover": state[1]}

    def read_setup(self, setup):
        fields = setup.entries(["left", "mover"])
        return bytes([fields["left"].integer(0, 13), fields["mover"].integer(0, 1) * (self.fault != "lossy_setup")])

    def diagram(self, state):
        return "o" * state[0] + " " * (1 // state[0] if self.fault == "bad_diagram" else 0)


def test_a_sound_game_passes_with_every_hint_examined(faulty):
    report = check(start(Pile), games=5)
    assert report.failure is None
    assert [name for name, count in report.checks.items() if not count] == ["probabilities", "repetition", "scenes"]


@pytest.mark.parametrize(
    ("fault", "law", "words", "steps"),
    [
        ("doubled_move", "steps", "lists a move twice", 3),
        ("shared_token", "tokens", "two moves have the same token", 0),
        ("wrong_return", "every step", "but turn() returns 3", 4),
        ("odd_result", "endings", "result() returned 0.69", 5),
        ("weak_hash", "hashes", "has the same hash but another state", 2),
        ("lossy_setup", "setups", "into another state", 1),
        ("nan_term", "evaluation", "the term 'nothing' is nan", 3),
        ("stale_features", "evaluation", "features() leaves a part of its answer unwritten", 0),
        ("drops_win", "candidates", "leaves out '2', which wins sooner", 3),
        ("illegal_forcing", "candidates", "forcing() returned a move that is not legal", 4),
        ("false_winner", "outlook", "but there is a defence", 3),
        ("late_soonest", "outlook", "sooner than outlook() allows", 0),
        ("early_latest", "outlook", "promises an end within 5 steps", 0),
        ("unswapped", "symmetries", "another player to move", 0),
        ("biased_playout", "playouts", "the mean score is", 0),
        ("short_playout", "playouts", "the mean length is", 0),
        ("bad_diagram", "diagrams", "in diagram: ZeroDivisionError", 5),
    ],
)
def test_each_fault_is_found_with_its_shortest_record(faulty, fault, law, words, steps):
    failure = check(start(type("Broken", (Pile,), {"fault": fault})), games=20).failure
    assert (failure.check, len(failure.record["moves"]), failure.shortest) == (law, steps, True)
    assert words in failure.message
