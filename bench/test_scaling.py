"""What more threads, more simulations and more time cost and bring."""

import json
import random
import subprocess
import sys

import pytest

import trellis
from bench.timing import race, speedup, two_cores
from trellis.cext.search.mcts.tree import NODE_BYTES


def openings(game, count):
    """Positions a few sensible steps into a game, at which a player acts."""
    found = []
    for seed in range(count):
        rng, position = random.Random(seed), trellis.load({"game": game})
        while len(position.history) < 10 or position.to_move == "chance":
            position = position.play(rng.choice(trellis.analyze(position, nodes=200, top=4).moves).move)
        found.append(position)
    return found


def searches(positions, spec, threads, **limits):
    engine = trellis.Engine(spec, threads=threads)

    def run():
        seconds = 0.0
        for position in positions:
            engine.reset()
            seconds += engine.analyze(position, top=1, **limits).seconds
        return seconds

    return run


@two_cores
@pytest.mark.parametrize("game", ["centerpede", "creepers", "breakthrough"])
@pytest.mark.timing
def test_mcts_on_two_threads(benchmark, report, game):
    positions = openings(game, 2)
    rivals = (searches(positions, "mcts:proof=0", threads, nodes=100_000) for threads in (1, 2))
    report("times the simulations", speedup(benchmark, *rivals))


@two_cores
@pytest.mark.parametrize(("game", "depth"), [("centerpede", 15), ("breakthrough", 17)])
@pytest.mark.timing
def test_alphabeta_on_two_threads(benchmark, report, game, depth):
    positions = openings(game, 8)
    one, two = race(benchmark, 2, *(searches(positions, "alphabeta", threads, depth=depth) for threads in (1, 2)))
    report("times as soon at the depth", one / two)


@pytest.mark.parametrize("spec", ["mcts:plain=1", "mcts:proof=0"])
@pytest.mark.parametrize("game", ["connect4", "centerpede"])
@pytest.mark.timing
def test_cost_at_ten_times_the_simulations(benchmark, report, game, spec):
    start = [trellis.load({"game": game})]
    few, many = race(benchmark, 2, *(searches(start, spec, 1, nodes=nodes) for nodes in (30_000, 300_000)))
    report("times the time", many / few)


# A process of its own has its own peak. It prints that in MB, and the simulations done at each report.
LONG_SEARCH = """
import json, sys, trellis
seconds, memory, searches = map(float, sys.argv[1:])
position, marks, peaks = trellis.load({"game": "centerpede"}), [], []
for _ in range(int(searches)):
    trellis.analyze(position, engine="mcts:proof=0", time=seconds, memory=memory, threads=1, top=1,
                    progress=lambda so_far: marks.append((so_far.seconds, so_far.nodes)))
    with open("/proc/self/status") as status:
        peaks += [int(line.split()[1]) / 1024 for line in status if line.startswith("VmHWM")]
print(json.dumps({"peaks": peaks, "marks": marks}))
"""
on_linux = pytest.mark.skipif(sys.platform != "linux", reason="reads the peak from /proc")


def long_search(benchmark, *arguments):
    command = [sys.executable, "-c", LONG_SEARCH, *map(str, arguments)]
    return json.loads(benchmark.pedantic(subprocess.check_output, [command]))


def hold_memory(benchmark, report, hold, seconds, memory):
    run = long_search(benchmark, seconds, memory, 1)
    first = next(nodes / at for at, nodes in run["marks"] if at >= 1)
    (middle_at, middle), (end_at, end) = run["marks"][len(run["marks"]) * 3 // 4], run["marks"][-1]
    hold("bytes a node", NODE_BYTES, at_most=32)
    hold("MB beyond --memory", run["peaks"][0] - memory, at_most=60)
    report("last quarter's speed over the first second's", (end - middle) / (end_at - middle_at) / first)


@on_linux
def test_a_search_that_fills_its_memory(benchmark, report, hold):
    hold_memory(benchmark, report, hold, seconds=5, memory=32)


@on_linux
@pytest.mark.timing
def test_a_search_of_a_minute(benchmark, report, hold, long_run):
    hold_memory(benchmark, report, hold, seconds=60, memory=256)


@on_linux
def test_a_thousand_searches_in_one_process(benchmark, hold):
    peaks = long_search(benchmark, 0.001, 256, 1000)["peaks"]
    hold("MB more at the end than after 100", peaks[-1] - peaks[99], at_most=5)
