"""Counts the instructions of each workload of `trellis bench` under callgrind. Load on the machine cannot move them.

`python -m bench.instructions` records the counts for this toolchain, after a change that is meant to move them.
"""

import gc
import json
import os
import platform
import re
import subprocess
import sys
import tempfile
from pathlib import Path

import trellis
from trellis import games, speed
from trellis.cext import variant

RECORD = Path(__file__).with_name("instructions.json")
_SCALE = 0.1


def toolchain():
    """What the counts depend on beside our code. The compiler leaves its name in each module."""
    from trellis.cext.search import perft

    compiler = re.search(rb"GCC: \([^)]*\) \d+|clang version \d+", Path(perft.__file__).read_bytes())
    name = re.sub(r": \(.*\)", "", compiler[0].decode()) if compiler else "unknown compiler"
    return f"{platform.machine()}, {variant.NAME}, {name}"


def count():
    """Instructions for each leaf, playout, simulation or node, by `game/work`."""
    with tempfile.TemporaryDirectory() as folder:
        command = ["valgrind", "--tool=callgrind", "--dump-before=getppid", f"--callgrind-out-file={folder}/part"]
        command += [sys.executable, "-m", "bench.instructions", "--inside"]
        amounts = json.loads(subprocess.run(command, cwd=RECORD.parents[1], check=True, capture_output=True).stdout)
        counts = {}
        for index, (name, amount) in enumerate(amounts.items(), start=1):
            total = re.search(r"^(?:summary|totals): (\d+)", Path(folder, f"part.{2 * index}").read_text(), re.M)
            counts[name] = round(int(total[1]) / amount, 2)
        return counts


def _run_workloads():
    """Calls getppid, which nothing else here does, around each workload, so that callgrind cuts its count there."""
    gc.disable()  # A collection would count towards whichever workload it fell in.
    amounts = {}
    for game in games.BUILT_IN:
        for name, run in speed.workloads(trellis.load({"game": game}), _SCALE).items():
            os.getppid()
            work = run()
            os.getppid()
            amounts[f"{game}/{name}"] = work.amount
    print(json.dumps(amounts))


if __name__ == "__main__":
    if "--inside" in sys.argv:
        _run_workloads()
    else:
        recorded = json.loads(RECORD.read_text()) if RECORD.exists() else {}
        RECORD.write_text(json.dumps(recorded | {toolchain(): count()}, indent=2) + "\n")
