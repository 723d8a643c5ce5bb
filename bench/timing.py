"""Times rivals side by side, so that a change in the machine's load hits both."""

import statistics
import time

import pytest

from trellis.search.engine import usable_cores

two_cores = pytest.mark.skipif(usable_cores() < 2, reason="needs two cores")


def race(benchmark, rounds, *rivals, clock=time.process_time):
    """The best time of each rival, run in turns. One that returns a float has timed itself."""
    return [min(times) for times in _in_turns(benchmark, rounds, rivals, clock)]


def speedup(benchmark, one, two, rounds=7):
    """How many times as fast the second rival is by the wall clock: the median over rounds in which each runs once."""
    seconds = _in_turns(benchmark, rounds, (one, two), time.perf_counter)
    return statistics.median(slow / fast for slow, fast in zip(*seconds, strict=True))


def _in_turns(benchmark, rounds, rivals, clock):
    seconds = [[] for _ in rivals]

    def one_round():
        for rival, times in zip(rivals, seconds, strict=True):
            started = clock()
            own = rival()
            times.append(own if isinstance(own, float) else clock() - started)

    benchmark.pedantic(one_round, rounds=rounds)
    return seconds
