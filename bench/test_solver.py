"""What solving CUPS and Pig whole costs, and what a solved table then saves."""

import subprocess
import sys

import pytest

import trellis
from trellis.search.engine import Engine

# Two-sided dice tie most often, so positions recur most and the values take the most sweeps.
DOCUMENT = {"game": "cups", "options": {"planting": "ahead", "die": 2}}
SOLVE = f"""
import resource, sys, trellis
assert trellis.solve(trellis.load({DOCUMENT})).exact
usage = resource.getrusage(resource.RUSAGE_SELF)
print(usage.ru_utime + usage.ru_stime, usage.ru_maxrss / (2**20 if sys.platform == "darwin" else 2**10))
"""

SOLVE_PIG = """
import resource, time, trellis
resource.setrlimit(resource.RLIMIT_AS, (2**30, 2**30))
found = trellis.solve(trellis.load({"game": "pig"}))
assert found.exact
peak = next(int(line.split()[1]) for line in open("/proc/self/status") if line.startswith("VmHWM"))
print(found.value, time.process_time(), peak / 2**10)
"""

pytestmark = pytest.mark.benchmark(group="exact tables")


@pytest.fixture(scope="module", autouse=True)
def empty_cache(tmp_path_factory):
    with pytest.MonkeyPatch.context() as patch:
        patch.setenv("TRELLIS_CACHE", str(tmp_path_factory.mktemp("tables")))
        yield


@pytest.mark.parametrize("table", ["built", "cached"])
def test_solve_in_a_new_process(benchmark, report, hold, table):
    output = benchmark.pedantic(subprocess.check_output, ([sys.executable, "-c", SOLVE],), rounds=1)
    seconds, megabytes = map(float, output.split())
    report("CPU seconds", seconds)
    hold("peak MB", megabytes, at_most=256)


@pytest.mark.timing
def test_analyze_from_the_table(benchmark):
    position, engine = trellis.load(DOCUMENT), Engine()
    engine.solve(position)
    assert benchmark.pedantic(engine.analyze, (position,), rounds=200).engine == "table"


@pytest.mark.skipif(sys.platform != "linux", reason="reads the peak from /proc")
def test_pig_to_100_under_a_cap_of_1_gb(benchmark, report, hold):
    output = benchmark.pedantic(subprocess.check_output, ([sys.executable, "-c", SOLVE_PIG],), rounds=1)
    value, seconds, megabytes = map(float, output.split())
    assert round(value, 4) == 0.5306  # Neller and Presser, Optimal Play of the Dice Game Pig, 2004
    report("CPU seconds", seconds)
    hold("peak MB", megabytes, at_most=256)
