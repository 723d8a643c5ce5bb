"""A Dask cluster in this process, on the loopback interface. test_disturbances.py kills real workers."""

import pickle
import subprocess
import sys

import pytest

import trellis
from tests.arena.matches import is_alive, noted_pids, python_rogue, wait_until
from tests.arena.test_edited_files import own_search_path, play_while_editing  # noqa: F401
from trellis.workers import cluster
from trellis.workers.cluster_task import entry_point
from trellis.workers.opening import open_executor

distributed = pytest.importorskip("distributed")


@pytest.fixture
def local(tmp_path, monkeypatch):
    monkeypatch.setattr(cluster, "_RECOUNT_SECONDS", 0.05)
    loopback = {"host": "127.0.0.1", "protocol": "tcp://", "dashboard_address": "127.0.0.1:0"}
    with distributed.LocalCluster(
        n_workers=1, threads_per_worker=2, processes=False, local_directory=tmp_path / "dask", **loopback
    ) as local:
        yield local


@pytest.fixture
def executor(local):
    with open_executor(cluster=local.scheduler_address) as executor:
        yield executor


class Unloadable:
    def __init__(self, *call):
        self.call = call

    def __reduce__(self):
        return self.call


def test_the_game_and_the_agent_travel_as_the_run_read_them(executor, tmp_path):
    edited, alone = play_while_editing(tmp_path, executor)
    assert edited == alone


def test_a_worker_that_cannot_load_a_task_is_named_and_lives_on(local, executor, monkeypatch):
    def refusal(task):
        with pytest.raises(trellis.PositionError) as error:
            list(executor.map(abs, [task]))
        return str(error.value).removeprefix(f"worker {local.workers[0].address}")

    absent = Unloadable(__import__, ("absent_game",))
    assert refusal(absent) == ": cannot load its task: ModuleNotFoundError: No module named 'absent_game'"
    assert refusal(Unloadable(sys.exit, (3,))) == ": cannot load its task: SystemExit: 3"
    assert list(executor.map(abs, [-1])) == [1]
    monkeypatch.setattr(cluster, "__version__", "0.0")
    assert refusal(1) == f" has Trellis {trellis.__version__}, but the run uses 0.0"


def test_dask_can_load_a_task_without_trellis_and_the_worker_then_says_what_it_lacks():
    program = """if True:
        import pickle, sys, types
        sys.modules["trellis"] = None
        sys.modules["distributed"] = types.SimpleNamespace(get_worker=lambda: types.SimpleNamespace(address="far"))
        print(*pickle.load(sys.stdin.buffer)(b"", "1.0"))"""
    task = distributed.protocol.pickle.dumps(entry_point(), protocol=pickle.HIGHEST_PROTOCOL)
    done = subprocess.run([sys.executable, "-c", program], input=task, capture_output=True, check=True)
    assert done.stdout.startswith(b"far cannot load Trellis 1.0: ")


def test_the_wait_for_a_worker_ends_and_names_the_one_that_was_lost(local, executor, monkeypatch, caplog):
    monkeypatch.setattr(cluster, "REJOIN_SECONDS", 0.1)
    monkeypatch.setattr(cluster, "JOIN_SECONDS", 0.1)
    address = local.workers[0].address
    assert executor.slots == 2
    local.scale(0)
    wait_until(lambda: not local.scheduler.workers)
    with pytest.raises(trellis.PositionError, match=f"lost worker {address}, and no other joined"):
        list(executor.map(abs, [1]))
    assert caplog.text.count(f"lost worker {address}") == 1
    with pytest.raises(trellis.PositionError, match="no worker joined"):
        trellis.tournament("connect4", ["random", "random"], cluster=local.scheduler_address)


@pytest.mark.parametrize("agent", ["mcts:time=1000,memory=8", python_rogue("Hangs")], ids=["search", "process"])
def test_workers_drop_the_games_of_a_run_that_is_interrupted(agent, local, tmp_path, monkeypatch):
    monkeypatch.setenv("ROGUE_FOLDER", str(tmp_path))
    worker, wait, reports = local.workers[0], cluster.ClusterExecutor._result_of, []

    def interrupt(executor, future):
        if not reports:  # The agents are still being checked.
            return wait(executor, future)
        wait_until(lambda: len(worker.active_threads) == 2)
        raise KeyboardInterrupt

    monkeypatch.setattr(cluster.ClusterExecutor, "_result_of", interrupt)
    with pytest.raises(KeyboardInterrupt):
        trellis.tournament(
            "breakthrough", [agent, agent], timeout=1000, cluster=local.scheduler_address, progress=reports.append
        )
    wait_until(lambda: not worker.state.tasks and not any(map(is_alive, noted_pids(tmp_path))))
