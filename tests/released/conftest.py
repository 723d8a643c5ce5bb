import os
import shutil
import subprocess
import sys
from pathlib import Path

import pytest

RELEASE = Path(__file__).with_name("29cb29f")


@pytest.fixture
def stored(tmp_path):
    """A copy that may be written to."""
    return shutil.copytree(RELEASE / "stored", tmp_path / "stored")


@pytest.fixture
def programs(tmp_path):
    return shutil.copytree(RELEASE / "programs", tmp_path / "programs")


@pytest.fixture(scope="session")
def command():
    """Runs an installed program, which must succeed, and returns what it prints."""

    def run(program, *arguments, cwd=None, typed="", **variables):
        line = [Path(sys.executable).with_name(program), *map(str, arguments)]
        done = subprocess.run(line, cwd=cwd, input=typed, env=os.environ | variables, capture_output=True, text=True)
        assert done.returncode == 0, done.stdout + done.stderr
        return done.stdout

    return run
