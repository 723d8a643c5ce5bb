"""What only a real process shows: statuses, signals, pipes, terminals and start-up."""

import json
import os
import pty
import signal
import subprocess
import sys
from pathlib import Path

import pytest

from tests.support import GAMES, ROOT, run

TRELLIS = [sys.executable, "-m", "trellis.cli"]


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        ("analyze none.json", "none.json: cannot be read: No such file"),
        ("analyse connect4", "did you mean 'analyze'?"),
        ("analyze", "Missing argument"),
        ("analyze connect4 --tiem 1", "--time"),
        ("analyze connect4 --time nan", "--time: expected a number from 1e-06 to 1e+09, not 'nan'"),
        ("analyze connect4 --depth 101", "--depth: expected a whole number from 1 to 100,"),
        ("analyze connect4 --time inf --out best.txt", "best.txt: a picture's name must end in .svg or .png"),
        ("analyze connect4 --time inf --out no/such/folder.svg", "no/such/folder.svg: cannot be written"),
        ("analyze connect4 --nodes 0", "--nodes: expected a whole number from 1"),
        ("analyze connect4 --engine mtcs", "did you mean 'mcts'?"),
        ("analyze connect4 --moves 48", "connect4: --moves: step 2: '8' is illegal"),
        ("analyze connect4 cups --out x.svg", "--out draws one position"),
        ("moves examples/positions.jsonl", "holds several positions"),
        ("new examples/positions.jsonl", "holds several positions"),
        ("moves -", "standard input: empty"),
        ("perft connect4 65 --divide", "DEPTH: expected a whole number from 0 to 64"),
        ("review connect4 --moves 44 --time inf --out no/page.html", "no/page.html: cannot be written"),
        ("new connect4 --out no/such/folder.json", "no/such/folder.json: cannot be written"),
    ],
)
def test_bad_input_is_one_message_and_status_2(arguments, message):
    result = run(*arguments.split(), cwd=ROOT, input="")
    assert (result.returncode, result.stdout, result.stderr.count("\n")) == (2, "", 1)
    assert message in result.stderr


def test_a_bad_line_does_not_end_a_batch():
    result = run("analyze", "-", "--nodes", 10, "--json", input='{"game": "connect4"}\n{}\n{"game": "connect4"}\n')
    assert result.returncode == 2
    assert ["error" in json.loads(line) for line in result.stdout.splitlines()] == [False, True, False]
    assert result.stderr.startswith("error: standard input: line 2: game: missing")


@pytest.mark.parametrize(
    ("command", "progress", "status"),
    [
        (["analyze", "--time", "inf"], b"best turn", 0),
        (["analyze", "--time", "1000"], b"best turn", 130),
        (["solve"], b"proving", 130),
    ],
)
def test_a_terminal_shows_progress_and_ctrl_c_prints_the_best_so_far(command, progress, status):
    screen, terminal = pty.openpty()
    arguments = [*TRELLIS, *command, "breakthrough", "--threads", "1", "--json"]
    with subprocess.Popen(arguments, stdout=subprocess.PIPE, stderr=terminal) as process:
        os.close(terminal)
        try:
            assert progress in os.read(screen, 4096)
            process.send_signal(signal.SIGINT)
            found = json.loads(process.communicate(timeout=60)[0])
        finally:
            process.kill()
            os.close(screen)
    assert (process.returncode, found["exact"]) == (status, False)
    assert found["best"]


def test_a_broken_pipe_is_silent():
    reader, writer = os.pipe()
    os.close(reader)
    result = run("show", "connect4", capture_output=False, stdout=writer, stderr=subprocess.PIPE)
    os.close(writer)
    assert (result.returncode, result.stderr) == (1, "")


@pytest.mark.skipif(not Path("/dev/full").exists(), reason="needs /dev/full")
def test_a_full_disk_is_one_message():
    with Path("/dev/full").open("w") as full:
        result = run("new", "connect4", capture_output=False, stdout=full, stderr=subprocess.PIPE)
    assert (result.returncode, result.stderr) == (1, "error: No space left on device\n")


def test_a_board_keeps_its_shape_on_a_latin_1_terminal():
    arguments = ["show", "-"]
    position = '{"game": "creepers", "setup": {"bright": {"lower": ["f1n:s", "f2n:lsr", "e2w:r"]}}}'
    narrow, wide = (
        run(*arguments, input=position, encoding=name, env=os.environ | {"PYTHONIOENCODING": name})
        for name in ("latin-1", "utf-8")
    )
    assert narrow.returncode == 0
    assert list(map(len, narrow.stdout.splitlines())) == list(map(len, wide.stdout.splitlines()))
    assert "?" not in narrow.stdout


@pytest.mark.parametrize("game", GAMES)
def test_analyze_imports_nothing_heavy(game):
    result = run("analyze", game, "--nodes", 1, env=os.environ | {"PYTHONPROFILEIMPORTTIME": "1"})
    imported = {line.rpartition("|")[2].strip() for line in result.stderr.splitlines()}
    assert result.returncode == 0
    assert "click" in imported
    assert not imported & {"numpy", "scipy", "rich", "tqdm", "matplotlib", "importlib.metadata", "asyncio"}
