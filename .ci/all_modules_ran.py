"""Fails unless the tests ran a fair part of every compiled module: python .ci/all_modules_ran.py BUILD

BUILD is the base folder of a build with --coverage.
"""

import json
import re
import subprocess
import sys
from pathlib import Path

LEAST_SHARE = 1 / 3  # Of its functions. A base class has many that its subclasses replace.
# Cython's names for what a module itself defines: `cdef` functions, and the bodies of `def` functions.
OWN = r"__pyx_(?:f|pf)_7trellis_4cext_{}_"


def functions_run(build, source):
    """For each function of a module, whether it ran."""
    parts = source.with_suffix("").parts[1:]
    own = re.compile(OWN.format("_".join(f"{len(part)}{part}" for part in parts)))
    notes = [path for path in build.rglob("*.gcno") if path.stem.replace(".avx2", "").split(".")[2:] == list(parts)]
    if not notes:
        sys.exit(f"{source} was not built in {build}")
    report = subprocess.run(["gcov", "--json-format", "--stdout", notes[0]], check=True, capture_output=True).stdout
    functions = (function for file in json.loads(report)["files"] for function in file["functions"])
    return [function["execution_count"] > 0 for function in functions if own.match(function["name"])]


def main(build):
    neglected = []
    for source in sorted(Path("cext").rglob("*.pyx")):
        ran = functions_run(build, source)
        print(f"{source!s:36}{sum(ran):4} of {len(ran):3} functions ran")
        if not any(ran) or sum(ran) < LEAST_SHARE * len(ran):
            neglected.append(str(source))
    if neglected:
        sys.exit(f"too little of these ran under the sanitizers: {', '.join(neglected)}")


if __name__ == "__main__":
    main(Path(sys.argv[1]))
