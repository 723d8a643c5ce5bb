"""The runner must never be what limits a tournament: its own speed, its gain from a second core, and its memory."""

import os
import subprocess
import sys
import time
from itertools import count

import pytest

from trellis.arena.executor import open_executor
from trellis.arena.runs import tournament
from trellis.search.engine import usable_cores

RANDOM = ["random", "random"]
# VmHWM, since ru_maxrss starts from the size of the process that started this one.
PEAK_MEMORY = """
import sys
from trellis.arena.runs import tournament
tournament("connect4", ["random", "random"], games=int(sys.argv[1]), out=sys.argv[2], workers=1)
print(next(line.split()[1] for line in open("/proc/self/status") if line.startswith("VmHWM")))
"""


def test_random_games_run_at_5000_a_second_on_one_worker(benchmark, tmp_path):
    games, folders = 8000, (tmp_path / str(number) for number in count())
    tournament("connect4", RANDOM, games=2, workers=1)
    benchmark.pedantic(lambda: tournament("connect4", RANDOM, games=games, out=next(folders), workers=1), rounds=3)
    speed = benchmark.extra_info["games_per_second"] = games / benchmark.stats.stats.min
    assert speed >= 5000


@pytest.mark.skipif(usable_cores() < 2, reason="needs two cores")
def test_two_workers_play_nearly_twice_as_many_games(benchmark, tmp_path):
    """The workers are started beforehand, as their start does not count in a run of any real length."""
    agents, folders = ["mcts:plain=1,nodes=1000"] * 2, (tmp_path / str(number) for number in count())

    def seconds(executor, games):
        began = time.perf_counter()
        tournament("connect4", agents, games=games, out=next(folders), executor=executor)
        return time.perf_counter() - began

    with open_executor(1) as one, open_executor(2) as two:
        seconds(two, 8)
        games = round(2.5 * 40 / seconds(one, 40))  # About 2.5 s for one worker
        times = []
        benchmark.pedantic(lambda: times.append((seconds(one, games), seconds(two, games))), rounds=2)
    alone, together = map(min, zip(*times, strict=True))
    gain = benchmark.extra_info["two_workers_over_one"] = alone / together
    assert gain >= 1.8


@pytest.mark.skipif(not os.access("/proc/self/status", os.R_OK), reason="needs Linux")
def test_ten_times_the_games_take_little_more_memory(benchmark, tmp_path):
    def peak(games):
        return int(subprocess.check_output([sys.executable, "-c", PEAK_MEMORY, str(games), tmp_path / str(games)]))

    growth = benchmark.pedantic(peak, (100_000,), rounds=1) / peak(10_000)
    benchmark.extra_info["memory_of_100000_over_10000"] = growth
    assert growth <= 1.5
