"""The manual's pages for the author of a game, followed from an empty folder."""

import doctest
import os
import subprocess
import sys
from pathlib import Path

import pytest

from tests.plugins.pages import blocks, tutorial_code

QUICKLY = " --games 2 --nodes 16 --workers 1"  # Of a flag that is given twice, the last counts.


def follow(page, file, folder):
    """Add each piece of Python to the file, and run each command. `...` in the output shown stands for any text."""
    environment = os.environ | {"PATH": f"{Path(sys.executable).parent}{os.pathsep}{os.environ['PATH']}"}
    for language, text in blocks(page):
        if language == "python":
            with (folder / file).open("a") as code:
                print(text, file=code)
        for session in f"\n{text}".split("\n$ ")[1:] if language == "console" else ():
            command, _, shown = session.partition("\n")
            command += QUICKLY * command.startswith("trellis balance")
            done = subprocess.run(command, shell=True, cwd=folder, env=environment, capture_output=True, text=True)
            output = done.stdout + done.stderr
            assert done.returncode == 0, f"{command}\n{output}"
            flags = doctest.ELLIPSIS | doctest.NORMALIZE_WHITESPACE
            assert doctest.OutputChecker().check_output(shown.strip(), output.strip(), flags), f"{command}\n{output}"


@pytest.mark.slow
def test_the_tutorial_leads_to_a_balance_report_in_under_80_lines(tmp_path):
    follow("tutorial.md", "domineering.py", tmp_path)
    assert len(tutorial_code().splitlines()) < 80
    assert "height=5" in (tmp_path / "fairness/report.html").read_text(encoding="utf-8")


@pytest.mark.slow
def test_the_reference_pages_game_runs_as_shown(tmp_path):
    follow("plugins.md", "gamble.py", tmp_path)
    assert '"pile": 8' in (tmp_path / "eight.json").read_text()
