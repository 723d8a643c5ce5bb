import itertools
import os
import signal
import sys
import time

import pytest

import trellis
from tests.arena.matches import is_alive
from tests.workers.tasks import die_once, hang_in_a_step, pid_of_worker
from trellis.agents.process import GuardedProcess
from trellis.base.errors import WorkerError
from trellis.workers.opening import open_executor


@pytest.fixture(scope="module", params=[1, 2])
def executor(request):
    with open_executor(request.param) as executor:
        yield executor


def test_results_come_in_order(executor):
    assert list(executor.map(abs, range(0, -100, -1))) == list(range(100))


def test_only_a_few_tasks_are_taken_ahead(executor):
    endless = itertools.count()
    assert list(itertools.islice(executor.map(abs, endless), 3)) == [0, 1, 2]
    assert next(endless) <= 3 + 8 * executor.slots


def test_a_tasks_exception_is_raised_and_the_executor_goes_on(executor):
    with pytest.raises(trellis.PositionError, match="unknown game"):
        list(executor.map(trellis.load, [{"game": "chess"}]))
    assert list(executor.map(abs, [-1])) == [1]


def test_a_task_whose_worker_dies_runs_again_and_no_worker_is_left(tmp_path):
    with open_executor(2) as executor:
        paths = [tmp_path / "a", tmp_path / "b"]
        assert list(executor.map(die_once, paths)) == paths
        pids = set(executor.map(pid_of_worker, range(20)))
    assert os.getpid() not in pids
    assert not any(map(is_alive, pids))


def test_a_task_that_kills_every_worker_ends_the_run():
    with open_executor(2) as executor, pytest.raises(WorkerError, match=r"workers in a row died.*signal 9"):
        list(executor.map(signal.raise_signal, [signal.SIGKILL]))


def test_a_worker_in_the_middle_of_a_plug_ins_step_ends_when_it_is_asked_to(tmp_path, monkeypatch):
    statuses, end = [], GuardedProcess.end
    monkeypatch.setattr(GuardedProcess, "end", lambda process, _: statuses.append(end(process, 30)))
    with open_executor(2) as executor:
        pending = executor.submit(hang_in_a_step, tmp_path / "stepping")
        while not (tmp_path / "stepping").exists():
            assert not pending.done()
            time.sleep(0.01)
    assert statuses == [0]


def test_a_cluster_without_dask_names_the_extra(monkeypatch):
    monkeypatch.setitem(sys.modules, "distributed", None)
    with pytest.raises(trellis.PositionError, match=r"pip install distributed"):
        open_executor(cluster="tcp://127.0.0.1:1")
