import signal

import pytest
from hypothesis import settings

from tests.skips import pytest_make_collect_report, pytest_runtest_makereport  # noqa: F401
from trellis.rules import registry

# A shell starts a job in the background with Ctrl-C ignored, which the commands under test would inherit.
signal.signal(signal.SIGINT, signal.default_int_handler)

settings.register_profile("trellis", derandomize=True, deadline=None, database=None, max_examples=50)
settings.load_profile("trellis")


@pytest.fixture(scope="session", autouse=True)
def private_cache(tmp_path_factory, worker_id):
    """Keep solved tables and compiled rules out of the user's own cache folder. The workers of a run share theirs."""
    folder = tmp_path_factory.getbasetemp()
    with pytest.MonkeyPatch.context() as patch:
        patch.setenv("TRELLIS_CACHE", str((folder if worker_id == "master" else folder.parent) / "cache"))
        yield


@pytest.fixture
def own_registry(monkeypatch):
    """Keep the games that one test loads, some of them faulty, from the others."""
    monkeypatch.setattr(registry, "_loaded", {})
    monkeypatch.delenv(registry.FILES_VARIABLE, raising=False)
