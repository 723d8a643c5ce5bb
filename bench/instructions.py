"""Counts the instructions of each piece of work in workloads.py under callgrind. Load on the machine cannot move them.

`python -m bench.instructions` records the counts for this toolchain, after a change that is meant to move them.
"""

import ctypes
import gc
import json
import os
import platform
import re
import shutil
import subprocess
import sys
import tempfile
from pathlib import Path

from trellis.cext import variant

RECORD = Path(__file__).with_name("instructions.json")


def toolchain():
    """What the counts depend on beside our code. The compiler leaves its name in each module."""
    from trellis.cext.search import perft

    compiler = re.search(rb"GCC: \([^)]*\) \d+|clang version \d+", Path(perft.__file__).read_bytes())
    name = re.sub(r": \(.*\)", "", compiler[0].decode()) if compiler else "unknown compiler"
    return f"{platform.machine()}, {variant.NAME}, {name}"


def recorded():
    """The counts of each toolchain."""
    return json.loads(RECORD.read_text())


def count():
    """The instructions of each piece of work, in a process with a made-up clock and nothing of our environment."""
    with tempfile.TemporaryDirectory() as folder:
        library = f"{folder}/counted.so"
        subprocess.run(["cc", "-O2", "-shared", "-fPIC", "-o", library, RECORD.with_name("counted.c")], check=True)
        environment = {name: os.environ[name] for name in ("PYTHONPATH", "TRELLIS_PORTABLE") if name in os.environ}
        environment["PATH"] = os.defpath  # For the compiler of the kit's games
        environment |= {"LD_PRELOAD": library, "PYTHONHASHSEED": "0", "TRELLIS_CACHE": folder, "OMP_NUM_THREADS": "1"}
        command = [shutil.which("valgrind") or "valgrind", "--quiet", "--tool=callgrind", "--instr-atstart=no"]
        command += [f"--callgrind-out-file={folder}/part", sys.executable, "-m", "bench.instructions", "--inside"]
        subprocess.run(command, cwd=RECORD.parents[1], env=environment, check=True)
        parts = (path.read_text() for path in Path(folder).glob("part.*"))
        found = (re.search(r"Client Request: (.*?)$.*^totals: (\d+)", part, re.M | re.S) for part in parts)
        return dict(sorted((part[1], int(part[2])) for part in found))


def changes(old, new):
    """How far each count has moved, as a share of the old one."""
    return {name: new[name] / old[name] - 1 for name in new if name in old}


def _run_workloads():
    from bench.workloads import workloads

    gc.disable()  # A collection would count towards whichever workload it fell in.
    counter = ctypes.CDLL(None)
    for name, run in workloads().items():
        counter.begin_count()
        run()
        counter.end_count(name.encode())


def _record():
    counts = count()
    moved = changes(recorded().get(toolchain(), {}), counts)
    for name, instructions in counts.items():
        print(f"{name:36}{instructions:14,}", f"{moved[name]:+9.2%}" if name in moved else "      new")
    RECORD.write_text(json.dumps(recorded() | {toolchain(): counts}, indent=2) + "\n")


if __name__ == "__main__":
    if "--inside" in sys.argv:
        _run_workloads()
    else:
        _record()
