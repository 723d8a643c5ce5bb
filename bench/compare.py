"""Builds two commits and runs `trellis bench` on them in turns: python -m bench.compare OLD NEW"""

import json
import os
import subprocess
import sys
from pathlib import Path

BUILDS = Path(__file__).parents[1] / "build" / "compare"
ROUNDS = 3


def build(revision):
    """The folder from which a commit's package can be imported."""
    commit = subprocess.check_output(["git", "rev-parse", "--verify", f"{revision}^{{commit}}"], text=True).strip()
    source, package = BUILDS / commit, BUILDS / commit / "package"
    if not (source / "built").exists():
        print(f"building {revision}", file=sys.stderr)
        source.mkdir(parents=True, exist_ok=True)
        subprocess.run(
            ["tar", "-x", "-C", source], input=subprocess.check_output(["git", "archive", commit]), check=True
        )
        subprocess.run([sys.executable, "setup.py", "-q", "build", "--build-lib", package], cwd=source, check=True)
        (source / "built").touch()
    return package


def bench(package):
    command = [sys.executable, "-P", "-m", "trellis.cli", "bench", "--json"]
    return json.loads(subprocess.check_output(command, env=os.environ | {"PYTHONPATH": str(package)}))


def main(old, new):
    packages = build(old), build(new)
    olds, news = zip(*([bench(package) for package in packages] for _ in range(ROUNDS)), strict=True)
    print(f"{'a second':24}{old[:12]:>14}{new[:12]:>14}   ratio")
    for game, works in news[0]["per_second"].items():
        for work in [work for work in works if work in olds[0]["per_second"].get(game, {})]:
            before, after = (max(run["per_second"][game][work] for run in runs) for runs in (olds, news))
            print(f"{f'{game} {work}':24}{before:14,}{after:14,}{after / before:8.2f}")
    print(f"{'signature':24}{olds[0]['signature']:>14}{news[0]['signature']:>14}")


if __name__ == "__main__":
    if len(sys.argv) != 3:
        sys.exit(__doc__)
    main(*sys.argv[1:])
