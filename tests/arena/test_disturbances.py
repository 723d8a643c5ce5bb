"""Real processes, killed in the middle of a run. The games must end up as those of a run that nobody disturbed.

One agent stalls in mid-game while a file `gate` exists, so each blow lands at a known moment on any machine.
"""

import json
import os
import resource
import signal
import socket
from contextlib import ExitStack
from subprocess import DEVNULL, PIPE

import psutil
import pytest

import trellis
from tests.arena.matches import count_lines, is_alive, noted_pids, python_rogue, started, wait_until
from tests.support import run
from trellis.arena.runs import tournament
from trellis.base.errors import WorkerError
from trellis.workers.opening import open_executor

AGENTS = [python_rogue("waits_for_gate"), "mcts:nodes=20"]
GAMES = 30


@pytest.fixture(scope="module")
def undisturbed(tmp_path_factory):
    out = tmp_path_factory.mktemp("undisturbed")
    assert tournament("connect4", AGENTS, games=GAMES, out=out, workers=1).forfeits == 0
    return (out / "games.jsonl").read_bytes()


@pytest.fixture
def out(tmp_path, monkeypatch):
    """A folder with the first few games, and the gate shut."""
    monkeypatch.setenv("ROGUE_FOLDER", str(tmp_path))
    tournament("connect4", AGENTS, games=6, out=tmp_path / "run", workers=1, timeout=100)
    (tmp_path / "gate").touch()
    return tmp_path / "run"


def start_run(out, *flags):
    arguments = ["tournament", "connect4", "--games", GAMES, "--out", out, "--timeout", 100, "--json", *flags]
    arguments += [f"--agent={spec}" for spec in AGENTS]
    return started("trellis.cli", *arguments, stdout=PIPE, stderr=PIPE, preexec_fn=heed_ctrl_c)


def heed_ctrl_c():
    """A shell has the jobs that it starts in the background ignore it, and their children too."""
    signal.signal(signal.SIGINT, signal.SIG_DFL)


def stalled_agents(out, count):
    wait_until(lambda: len(noted_pids(out.parent)) >= count)
    return [psutil.Process(pid) for pid in noted_pids(out.parent)]


def finish(process, out):
    (out.parent / "gate").unlink()
    output, errors = process.communicate(timeout=120)
    assert (process.returncode, json.loads(output)["games"]) == (0, GAMES), errors
    return (out / "games.jsonl").read_bytes()


@pytest.mark.parametrize(("blow", "workers"), [(signal.SIGKILL, 2), (signal.SIGINT, 2), (signal.SIGINT, 1)])
def test_a_killed_run_leaves_no_process_and_resumes(blow, workers, out, undisturbed):
    with start_run(out, "--workers", workers) as process:
        stalled_agents(out, workers)
        family = [child.pid for child in psutil.Process(process.pid).children(recursive=True)]
        process.send_signal(blow)
        _, errors = process.communicate(timeout=60)
    if blow == signal.SIGINT:
        assert (process.returncode, errors.count("\n"), "resumes" in errors) == (130, 1, True)
    wait_until(lambda: not any(map(is_alive, family)))
    assert 6 <= count_lines(out) < GAMES
    (out.parent / "gate").unlink()
    tournament("connect4", AGENTS, games=GAMES, out=out, workers=1, timeout=100)
    assert (out / "games.jsonl").read_bytes() == undisturbed


def test_a_killed_agent_and_a_killed_worker_change_no_game(out, undisturbed):
    with start_run(out, "--workers", 2) as process:
        one, other = stalled_agents(out, 2)
        one.kill()
        other.parent().kill()
        wait_until(lambda: len(noted_pids(out.parent)) == 4)
        wait_until(lambda: not is_alive(other.pid))
        assert finish(process, out) == undisturbed


def test_a_full_disk_stops_the_run_with_one_message_and_it_resumes(tmp_path):
    def fill_disk():
        resource.setrlimit(resource.RLIMIT_FSIZE, (10_000, 10_000))

    arguments = ["--agent=random", "--agent=random", "--games=100", "--workers=1", f"--out={tmp_path / 'full'}"]
    stopped = run("tournament", "connect4", *arguments, preexec_fn=fill_disk)
    assert (stopped.returncode, stopped.stderr.count("\n")) == (1, 1)
    assert "games.jsonl: cannot be written" in stopped.stderr
    assert 0 < count_lines(tmp_path / "full") < 100
    for name in ("full", "roomy"):
        tournament("connect4", ["random", "random"], games=100, out=tmp_path / name, workers=1)
    assert (tmp_path / "full/games.jsonl").read_bytes() == (tmp_path / "roomy/games.jsonl").read_bytes()


def test_dask_workers_may_die_and_join_and_a_lost_scheduler_is_named(out, undisturbed, tmp_path, caplog, capfd):
    distributed = pytest.importorskip("distributed")
    quiet = {
        "stdout": DEVNULL,
        "stderr": DEVNULL,
        "cwd": tmp_path,
        "env": os.environ | {"DASK_TEMPORARY_DIRECTORY": str(tmp_path)},
    }
    loopback = ["--host", "127.0.0.1", "--no-dashboard", "--dashboard-address", "127.0.0.1:0"]
    contact = tmp_path / "scheduler.json"
    with ExitStack() as stack:
        scheduler = stack.enter_context(
            started("dask", "scheduler", *loopback, "--port", 0, "--scheduler-file", contact, **quiet)
        )
        wait_until(lambda: contact.exists() and contact.read_text().endswith("}"))
        address = json.loads(contact.read_text())["address"]

        def add_worker():
            return stack.enter_context(
                started("dask", "worker", address, *loopback, "--no-nanny", "--nthreads", 2, **quiet)
            )

        doomed = add_worker()
        with distributed.Client(address, set_as_default=False) as client:
            client.wait_for_workers(1, timeout=120)  # The run cannot name a worker that left before it was counted.
        process = stack.enter_context(start_run(out, "--cluster", address))
        stalled_agents(out, 1)
        doomed.kill()
        assert "lost worker tcp://127.0.0.1:" in process.stderr.readline()
        joined = psutil.Process(add_worker().pid)
        assert finish(process, out) == undisturbed
        wait_until(lambda: not any(map(is_alive, noted_pids(tmp_path))) and not joined.children())

        with open_executor(cluster=address) as executor:
            with pytest.raises(FileNotFoundError):
                list(executor.map(os.stat, [tmp_path / "absent"]))
            results = executor.map(abs, range(10**9))
            assert next(results) == 0
            scheduler.kill()
            with pytest.raises(WorkerError, match="lost the scheduler"):
                sum(results)
            with pytest.raises(WorkerError, match="lost the scheduler"):
                list(executor.map(abs, [1]))
        assert "Traceback" not in caplog.text + capfd.readouterr().err


def test_an_absent_scheduler_is_named(monkeypatch):
    pytest.importorskip("distributed")
    monkeypatch.setattr("trellis.workers.cluster.CONNECT_SECONDS", 0.2)
    with socket.socket() as deaf:
        deaf.bind(("127.0.0.1", 0))
        with pytest.raises(trellis.PositionError, match=r"cluster 'tcp://127\.0\.0\.1:\d+': cannot connect"):
            open_executor(cluster=f"tcp://127.0.0.1:{deaf.getsockname()[1]}")
