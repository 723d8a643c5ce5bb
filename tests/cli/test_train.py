import json
import signal
import subprocess
import sys
import time

import pytest

from tests.support import run
from trellis.base.locks import claimed
from trellis.net.weights_file import read_header


def test_a_run_reports_its_generations_and_leaves_weights_that_commands_take(tmp_path):
    flags = ["--option", "rows=3", "--option", "columns=6", "--games", 60]
    done = run("train", "cups", *flags, "--workers", 1, "--out", tmp_path / "run", "--json")
    report = json.loads(done.stdout)
    assert (report["games"], report["finished"]) == (60, True)
    assert done.stderr.count("against the best") == len(report["generations"]) > 1
    assert (tmp_path / "run/curve.png").read_bytes().startswith(b"\x89PNG")
    assert len((tmp_path / "run/generations.jsonl").read_text().splitlines()) == len(report["generations"])
    assert read_header(report["weights"]).command == f"trellis train cups {' '.join(map(str, flags))} --out DIR"
    (tmp_path / "board.json").write_text('{"game": "cups", "options": {"rows": 3, "columns": 6}}')
    assert "patterns" in run("evaluate", tmp_path / "board.json", "--weights", report["weights"]).stdout


@pytest.mark.parametrize(("sent", "status"), [(signal.SIGKILL, -signal.SIGKILL), (signal.SIGINT, 130)])
def test_a_run_resumes_after_a_signal(tmp_path, sent, status):
    arguments = ["train", "connect4", "--games", "1500", "--workers", "1", "--out", str(tmp_path), "--json"]
    log = tmp_path / "generations.jsonl"
    with subprocess.Popen([sys.executable, "-m", "trellis.cli", *arguments], stderr=subprocess.DEVNULL) as process:
        while process.poll() is None and not (log.exists() and log.read_text()):
            time.sleep(0.01)
        process.send_signal(sent)
    assert process.returncode == status
    before = log.read_text()
    assert json.loads(run(*arguments).stdout)["games"] == 1500
    assert log.read_text().startswith(before)
    assert log.read_text() != before


def test_a_folder_in_use_is_no_bad_input(tmp_path):
    with claimed(tmp_path):
        done = run("train", "connect4", "--games", 1, "--workers", 1, "--out", tmp_path)
    assert (done.returncode, done.stderr) == (1, f"error: {tmp_path}: in use by another run\n")


def test_bad_input_gives_one_message_and_no_folder(tmp_path):
    done = run("train", "connect4", "--minutes", "-1", "--out", tmp_path / "run")
    assert (done.returncode, done.stderr.count("\n")) == (2, 1)
    assert "minutes: expected a number" in done.stderr
    assert not (tmp_path / "run").exists()
