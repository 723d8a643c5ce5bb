"""Standard output holds only results, and closed streams, failed writes and Ctrl-C have their statuses."""

import ast
import json
import os
import resource
import signal

import pytest

from tests.support import ROOT, run

GAME = """
import ctypes, os, signal, sys
from trellis.plugins import PythonGame

def disturb():
    {}

disturb()

class Count(PythonGame):
    def result(self, steps): return "draw" if steps > 3 else None
    def to_move(self, steps): return self.players[steps % 2]
    def moves(self, steps): return ["a", "b"]
    def play(self, steps, token): return steps + 1

    def start(self):
        disturb()
        return 0
"""
NOISE = 'os.write(1, b"raw\\n"); sys.stdout.write("python\\n"); ctypes.CDLL(None).puts(b"libc")'
CTRL_C = "signal.raise_signal(signal.SIGINT)"


def run_game(folder, disturbance, arguments, **keywords):
    (folder / "count.py").write_text(GAME.format(disturbance))
    return run(*arguments.split(), cwd=folder, **keywords)


def heed_ctrl_c():
    signal.signal(signal.SIGINT, signal.SIG_DFL)


@pytest.mark.parametrize(
    "arguments",
    [
        "analyze count.py --nodes 5 --json",
        "new connect4 --game count.py --out /dev/stdout",
        "selfplay count.py --agent random --games 2 --workers 2 --out run --json",
    ],
)
def test_what_a_game_writes_goes_to_standard_error(tmp_path, arguments):
    done = run_game(tmp_path, NOISE, arguments)
    assert (done.returncode, "game" in json.loads(done.stdout)) == (0, True)
    assert {"raw", "python", "libc"} <= set(done.stderr.split())


def test_a_noisy_game_speaks_clean_ugi(tmp_path):
    done = run_game(tmp_path, NOISE, "ugi count.py", input="isready\nposition startpos\ngo nodes 5\n")
    assert {line.split()[0] for line in done.stdout.splitlines()} - {"info"} == {"readyok", "bestmove"}


def test_no_command_prints_a_result_past_the_reserved_stream():
    printers = {
        path.name
        for path in (ROOT / "cli").rglob("*.py")
        for node in ast.walk(ast.parse(path.read_text()))
        if isinstance(node, ast.Call)
        and ast.unparse(node.func) in ("print", "input", "click.echo", "click.secho")
        and not {"err", "file"} & {keyword.arg for keyword in node.keywords}
    }
    assert printers == {"streams.py", "main.py"}  # The latter prints the version, and runs no command then.


@pytest.mark.parametrize(
    ("closed", "arguments", "status", "message"),
    [
        (0, "play connect4", 2, "error: standard input: cannot be read: it is closed\n"),
        (1, "show connect4", 1, "error: standard output: cannot be written: it is closed\n"),
        (2, "show none.json", 2, ""),
    ],
)
def test_a_closed_stream_is_one_message(tmp_path, closed, arguments, status, message):
    done = run(*arguments.split(), cwd=tmp_path, preexec_fn=lambda: os.close(closed))
    assert (done.returncode, done.stdout, done.stderr, list(tmp_path.iterdir())) == (status, "", message, [])


def test_noise_has_somewhere_to_go_when_standard_error_is_closed(tmp_path):
    done = run_game(tmp_path, NOISE, "moves count.py", preexec_fn=lambda: os.close(2))
    assert (done.returncode, done.stdout) == (0, "a\nb\n")


def test_a_failed_write_has_status_1(tmp_path):
    def fill_disk():
        resource.setrlimit(resource.RLIMIT_FSIZE, (10, 10))

    done = run("new", "connect4", "--out", "p.json", cwd=tmp_path, preexec_fn=fill_disk)
    assert (done.returncode, done.stderr) == (1, "error: p.json: cannot be written: File too large\n")
    assert list(tmp_path.iterdir()) == []


@pytest.mark.parametrize(
    "disturbance",
    [
        CTRL_C,
        f"try: {CTRL_C}\n    except KeyboardInterrupt: raise ImportError('cut short')",
        f"type('Doomed', (), dict(__del__=lambda self: {CTRL_C}))()",
    ],
    ids=["plain", "turned into another error", "in a finalizer"],
)
def test_ctrl_c_has_status_130_whatever_it_hits(tmp_path, disturbance):
    done = run_game(tmp_path, disturbance, "show count.py", preexec_fn=heed_ctrl_c)
    assert (done.returncode, done.stdout, done.stderr.strip()) == (130, "", "interrupted")


def test_ctrl_c_during_the_first_imports_has_status_130(tmp_path):
    (tmp_path / "click.py").write_text(f"import signal; {CTRL_C}")
    done = run("games", cwd=tmp_path, preexec_fn=heed_ctrl_c)
    assert (done.returncode, done.stderr) == (130, "interrupted\n")
