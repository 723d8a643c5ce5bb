"""Times rivals side by side, so that a change in the machine's load hits both."""

import time


def race(benchmark, rounds, *rivals, clock=time.process_time):
    """The best time of each rival, run in turns. One that returns a float has timed itself."""
    seconds = [[] for _ in rivals]

    def one_round():
        for rival, times in zip(rivals, seconds, strict=True):
            started = clock()
            own = rival()
            times.append(own if isinstance(own, float) else clock() - started)

    benchmark.pedantic(one_round, rounds=rounds)
    return [min(times) for times in seconds]
