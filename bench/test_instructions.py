"""The gate: no workload may need many more instructions than were recorded for it."""

import json
import shutil

import pytest

from bench import instructions

TOLERANCE = 1.10


def test_no_workload_needs_more_instructions_than_recorded(benchmark, hold):
    if not shutil.which("valgrind"):
        pytest.skip("valgrind is absent")
    recorded = json.loads(instructions.RECORD.read_text()).get(instructions.toolchain())
    if recorded is None:
        pytest.skip(f"no counts for {instructions.toolchain()}; record them with python -m bench.instructions")
    counts = benchmark.pedantic(instructions.count)
    benchmark.extra_info["instructions"] = counts
    assert counts.keys() == recorded.keys()
    worst = max(counts, key=lambda name: counts[name] / recorded[name])
    hold(f"{worst}, the worst, over its record", counts[worst] / recorded[worst], at_most=TOLERANCE, noise=1)
