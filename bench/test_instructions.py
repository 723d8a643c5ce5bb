"""The gate on speed: each piece of work takes the instructions that were recorded for it.

A gain fails too until it is recorded, or it would hide a later loss.
"""

import shutil

import pytest

from bench import instructions

TOLERANCE = 0.02


@pytest.mark.timeout(900)
def test_each_workload_takes_its_recorded_instructions(benchmark):
    if not shutil.which("valgrind"):
        pytest.skip("valgrind is absent")
    recorded = instructions.recorded().get(instructions.toolchain())
    if recorded is None:
        pytest.skip(f"no counts for {instructions.toolchain()}; record them with make instructions")
    counts = benchmark.extra_info["instructions"] = benchmark.pedantic(instructions.count)
    assert counts.keys() == recorded.keys()
    changes = instructions.changes(recorded, counts)
    moved = [f"{name} {change:+.1%}" for name, change in changes.items() if abs(change) > TOLERANCE]
    assert not moved, "\n".join([*moved, "If this is meant, record the counts with make instructions."])
