"""Trellis beside other programs on the same work. A peer that is absent makes its benchmark skip."""

import json
import shutil
import subprocess
import sys
import time
from pathlib import Path

import pytest

import trellis
from bench.timing import race
from bench.uct import openspiel_uct, plain_uct, tuned_only

SIMULATIONS = 100_000


@tuned_only
@pytest.mark.parametrize(("game", "theirs"), [("connect4", "connect_four"), ("breakthrough", "breakthrough")])
@pytest.mark.timing
def test_plain_uct_against_openspiel(benchmark, report, game, theirs):
    ours, peer = race(benchmark, 2, plain_uct(game, SIMULATIONS), openspiel_uct(theirs, SIMULATIONS))
    report("times as fast", peer / ours)


@tuned_only
@pytest.mark.parametrize("game", ["connect4", "breakthrough", "centerpede"])
@pytest.mark.timing
def test_plain_uct_against_scalar_cpp(benchmark, report, reference_file, tmp_path_factory, game):
    source, program = reference_file("baselines/limit.cpp"), tmp_path_factory.getbasetemp() / "limit"
    if not shutil.which("g++"):
        pytest.skip("g++ is absent")
    if not program.exists():
        subprocess.run(["g++", "-O3", "-march=x86-64-v3", "-std=c++17", "-o", program, source], check=True)
    large = game == "centerpede"

    def yardstick():
        output = subprocess.check_output([program, game, str(SIMULATIONS), "1" if large else "3"])
        return SIMULATIONS / json.loads(output)["simulations_per_second"]

    ours, peer = race(benchmark, 2 if large else 10, plain_uct(game, SIMULATIONS), yardstick)
    report("times as fast", peer / ours)


def published(path):
    return [(moves, int(score)) for moves, score in map(str.split, path.read_text().splitlines())]


def pons_score(engine, moves):
    """22 less the winner's stones, signed for the player to move."""
    analysis = engine.solve(trellis.load({"game": "connect4", "moves": moves}))
    assert analysis.exact
    if analysis.value == 0.5:
        return 0
    return (22 - (len(moves) + analysis.ends_in + 1) // 2) * (1 if analysis.value else -1)


@pytest.mark.parametrize("name", ["Test_L3_R1", "Test_L2_R1", "Test_L1_R1"])
def test_solve_gives_the_published_connect4_results(benchmark, reference_file, name):
    cases, engine = published(reference_file(f"public/connect4/{name}")), trellis.Engine()
    assert benchmark.pedantic(lambda: [(moves, pons_score(engine, moves)) for moves, _ in cases]) == cases


@tuned_only
@pytest.mark.timing
def test_solving_connect4_against_bitbully(benchmark, report, reference_file):
    bitbully = pytest.importorskip("bitbully")
    cases = published(reference_file("public/connect4/Test_L2_R2"))

    def ours():
        engine = trellis.Engine()
        assert [(moves, pons_score(engine, moves)) for moves, _ in cases] == cases

    def theirs():
        solver = bitbully.BitBully(opening_book=None)
        assert [(moves, solver.mtdf(bitbully.Board([int(c) - 1 for c in moves]))) for moves, _ in cases] == cases

    our_time, their_time = race(benchmark, 1, ours, theirs)
    report("times its time", our_time / their_time)


@pytest.mark.parametrize("example", ["centerpede", "creepers"])
@pytest.mark.timing
def test_start_up_against_importing_numpy_and_click(benchmark, report, example):
    file = Path(__file__).parents[1] / "examples" / f"{example}.json"
    analyze = [Path(sys.executable).with_name("analyze"), file, "--nodes", "1"]

    def process(command):
        return lambda: subprocess.run(command, check=True, capture_output=True)

    rivals = process(analyze), process([sys.executable, "-c", "import numpy, click"])
    ours, peer = race(benchmark, 10, *rivals, clock=time.perf_counter)
    report("times its time", ours / peer)
