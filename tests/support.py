"""Random games, test vectors and the installed commands, for any test."""

import json
import os
import random
import shutil
import subprocess
import sys
from importlib import import_module
from pathlib import Path

import pytest

import trellis
from trellis.plugins import get_include

GAMES = ["centerpede", "creepers", "cups", "connect4", "breakthrough"]
ROOT = Path(__file__).parent.parent
QUICK_BUILD = os.environ | {"CFLAGS": "-O0 -g0"}


def vectors(name):
    return [json.loads(line) for line in (ROOT / "tests/vectors" / f"{name}.jsonl").read_text().splitlines()]


def check_vector(case):
    """Assert all that a line of a game's conformance file says."""
    if case.get("refused"):
        with pytest.raises(trellis.PositionError):
            trellis.load(case["position"])
        return
    position = trellis.load(case["position"])
    assert (position.to_move, position.result) == (case["to_move"], case["result"])
    assert sorted(position.moves()) == case["moves"].split()
    assert position.chances() == pytest.approx(case.get("chances", {}))
    assert position.scores == case.get("scores")
    assert [trellis.perft(position, depth + 1) for depth in range(len(case["perft"]))] == case["perft"]
    assert trellis.load(position.to_dict()) == position


def random_game(game, seed, **document):
    """Every position of one uniformly random game, the finished one included."""
    rng = random.Random(seed)
    positions = [trellis.load({"game": game, **document})]
    while moves := positions[-1].moves():
        odds = list(positions[-1].chances().values()) or None
        positions.append(positions[-1].play(rng.choices(moves, odds)[0]))
    return positions


def run(*arguments, **keywords):
    """Run `trellis` in a process of its own."""
    command = [sys.executable, "-m", "trellis.cli", *map(str, arguments)]
    return subprocess.run(command, **{"capture_output": True, "text": True, "timeout": 120, **keywords})


def compiled(source, folder, **directives):
    """A Cython module, built in a folder against the headers of the Trellis that is installed."""
    shutil.copy(source, folder)
    (folder / "setup.py").write_text(
        "from Cython.Build import cythonize\nfrom setuptools import Extension, setup\n"
        f"paths = {[get_include()]!r}\n"
        f"module = Extension({source.stem!r}, [{source.name!r}], include_dirs=paths)\n"
        f"setup(ext_modules=cythonize(module, include_path=paths, compiler_directives={directives}))"
    )
    subprocess.run([sys.executable, "setup.py", "-q", "build_ext", "-i"], cwd=folder, check=True, env=QUICK_BUILD)
    with pytest.MonkeyPatch.context() as patch:
        patch.syspath_prepend(folder)
        return import_module(source.stem)
