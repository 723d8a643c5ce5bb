"""What the board kit costs: its games beside OpenSpiel's and the hand-written ones, and the time to the first move."""

import os
import resource
import subprocess
import sys
import tempfile
from pathlib import Path
from statistics import geometric_mean

import pytest

from bench.timing import race
from bench.uct import openspiel_uct, plain_uct, tuned_only
from trellis.plugins import register

ROOT = Path(__file__).parents[1]
BYTECODE = ROOT / "build/bytecode"
# Each game's name in OpenSpiel, and about as many simulations as that runs in a few seconds
IN_OPENSPIEL = {
    "othello": ("othello", 5_000),
    "go": ("go(board_size=9)", 20_000),
    "hex": ("hex", 20_000),
    "amazons": ("amazons", 20_000),
    "checkers": ("checkers", 10_000),
    "oware": ("oware", 20_000),
    "backgammon": ("backgammon", 1_000),
}
pytestmark = pytest.mark.timing


@tuned_only
def test_the_library_against_openspiel(benchmark, report):
    rivals = []
    for game, (theirs, simulations) in IN_OPENSPIEL.items():
        rivals += plain_uct(game, simulations), openspiel_uct(theirs, simulations)
    seconds = race(benchmark, 2, *rivals)
    ratios = [peer / ours for ours, peer in zip(seconds[::2], seconds[1::2], strict=True)]
    for game, ratio in zip(IN_OPENSPIEL, ratios, strict=True):
        report(f"{game}, times as fast (target 10)", ratio)
    report("geometric mean (target 30)", geometric_mean(ratios))


@tuned_only
@pytest.mark.parametrize(("game", "simulations"), [("quoridor", 1_000), ("pig", 20_000)])
def test_the_games_for_any_table_against_openspiel(benchmark, report, game, simulations):
    """With two players. OpenSpiel's MCTS refuses 2048."""
    ours, peer = race(benchmark, 2, plain_uct(game, simulations), openspiel_uct(game, simulations))
    report("times as fast", peer / ours)


@tuned_only
@pytest.mark.parametrize(
    ("game", "file", "target"),
    [
        ("connect4", "connect_four.py", 0.6),
        ("breakthrough", "breakthrough.py", 0.6),
        ("centerpede", "centerpede.py", 0.3),
    ],
)
def test_the_examples_against_the_hand_written_games(benchmark, report, game, file, target):
    simulations = 20_000 if game == "centerpede" else 100_000
    twin = register(ROOT / "examples/kit" / file)
    kit, by_hand = race(benchmark, 2, plain_uct(twin, simulations), plain_uct(game, simulations))
    report(f"share of its speed (target {target})", by_hand / kit)


def analyze(game, cache):
    """The CPU seconds of `analyze GAME --nodes 1`, with those of the C compiler.

    Python keeps its bytecode, as it does for an installed package.
    """
    command = [Path(sys.executable).with_name("analyze"), game, "--nodes", "1"]
    settings = {"TRELLIS_CACHE": str(cache), "PYTHONDONTWRITEBYTECODE": "", "PYTHONPYCACHEPREFIX": str(BYTECODE)}
    before = resource.getrusage(resource.RUSAGE_CHILDREN)
    subprocess.run(command, check=True, capture_output=True, env=os.environ | settings)
    after = resource.getrusage(resource.RUSAGE_CHILDREN)
    return after.ru_utime + after.ru_stime - before.ru_utime - before.ru_stime


@pytest.fixture
def othello(tmp_path):
    """A user's own copy, under a name for which no library ships."""
    file = tmp_path / "reversi.py"
    file.write_text((ROOT / "engine/games/othello.py").read_text().replace("class Othello", "class Reversi"))
    return file


def test_the_first_compile_of_othello(benchmark, report, othello):
    def first_run():
        with tempfile.TemporaryDirectory() as cache:
            return analyze(othello, cache)

    report("seconds (target about 3)", *race(benchmark, 2, first_run))


def test_a_cached_start_against_a_built_in_game(benchmark, report, othello, tmp_path):
    analyze(othello, tmp_path)
    kit, built_in = race(benchmark, 6, lambda: analyze(othello, tmp_path), lambda: analyze("connect4", tmp_path))
    report("times its time (target 1.5)", kit / built_in)
