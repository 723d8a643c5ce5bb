"""The runner must never be what limits a tournament: its own speed, its gain from a second core, and its memory."""

import os
import subprocess
import sys
import time
from itertools import count

import pytest

from bench.timing import race, speedup, two_cores
from trellis.arena.runs import tournament
from trellis.workers.opening import open_executor

# VmHWM, since ru_maxrss starts from the size of the process that started this one.
PEAK_MEMORY = """
import sys
from trellis.arena.runs import tournament
tournament("connect4", ["random", "random"], games=int(sys.argv[1]), out=sys.argv[2], workers=1)
print(next(line.split()[1] for line in open("/proc/self/status") if line.startswith("VmHWM")))
"""


@pytest.fixture
def play(tmp_path):
    """Plays Connect Four into a new folder, and returns the wall-clock seconds, as waiting for the disk counts."""
    folders = (tmp_path / str(number) for number in count())

    def seconds(agent, games, **where):
        began = time.perf_counter()
        tournament("connect4", [agent, agent], games=games, out=next(folders), **where)
        return time.perf_counter() - began

    return seconds


@pytest.mark.timing
def test_random_games_on_one_worker(benchmark, report, play):
    [seconds] = race(benchmark, 3, lambda: play("random", 8000, workers=1))
    report("games a second", 8000 / seconds)


@two_cores
@pytest.mark.timing
def test_two_workers_against_one(benchmark, report, play):
    """The workers are started beforehand, as their start does not count in a run of any real length."""
    agent = "mcts:plain=1,nodes=1000"
    with open_executor(2) as two:
        play(agent, 8, executor=two)
        games = round(2.5 * 40 / play(agent, 40, workers=1))  # About 2.5 s for one worker
        gain = speedup(benchmark, lambda: play(agent, games, workers=1), lambda: play(agent, games, executor=two))
    report("games a second over one worker's", gain)


@pytest.mark.skipif(not os.access("/proc/self/status", os.R_OK), reason="needs Linux")
def test_memory_at_ten_times_the_games(benchmark, hold, tmp_path):
    def peak(games):
        return int(subprocess.check_output([sys.executable, "-c", PEAK_MEMORY, str(games), tmp_path / str(games)]))

    growth = benchmark.pedantic(peak, (100_000,), rounds=1) / peak(10_000)
    hold("peak memory of 100,000 games over 10,000", growth, at_most=1.5)
