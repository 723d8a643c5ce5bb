"""Rogue agents, records and processes, for the tests of agents and runs."""

import json
import shlex
import subprocess
import sys
import time
from contextlib import contextmanager
from pathlib import Path

import psutil

from tests.support import ROOT

ROGUES = ROOT / "tests/agents/rogues.py"


def python_rogue(name):
    return f"python:{ROGUES}:{name}"


def ugi_rogue(*arguments):
    return "ugi:" + shlex.join([sys.executable, "-S", str(ROGUES), *map(str, arguments)])


def records(folder):
    return [json.loads(line) for line in Path(folder, "games.jsonl").read_text().splitlines()]


def count_lines(folder):
    path = Path(folder, "games.jsonl")
    return path.read_bytes().count(b"\n") if path.exists() else 0


def noted_pids(folder):
    return [int(path.stem) for path in folder.glob("*.pid")]


def is_alive(pid):
    try:
        return psutil.Process(pid).status() != psutil.STATUS_ZOMBIE
    except psutil.NoSuchProcess:
        return False


def wait_until(condition, seconds=90):
    deadline = time.monotonic() + seconds
    while not (value := condition()):
        assert time.monotonic() < deadline, "waited in vain"
        time.sleep(0.005)
    return value


@contextmanager
def started(module, *arguments, **keywords):
    """A Python program in the background, which is ended with the block."""
    command = [sys.executable, "-m", module, *map(str, arguments)]
    with subprocess.Popen(command, text=True, **keywords) as process:
        try:
            yield process
        finally:
            process.kill()
