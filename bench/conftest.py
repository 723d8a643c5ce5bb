"""What the benchmarks share: figures, limits, and the reference files that may lie beside the checkout."""

import os
from pathlib import Path

import pytest

from tests.skips import pytest_make_collect_report, pytest_runtest_makereport  # noqa: F401

FIGURES = pytest.StashKey[list[str]]()


def pytest_configure(config):
    config.addinivalue_line("markers", "timing: reports how long something takes, and is left out of CI")


def pytest_addoption(parser):
    parser.addoption("--long", action="store_true", help="also run the benchmarks that take minutes")


@pytest.fixture
def long_run(request):
    if not request.config.getoption("--long"):
        pytest.skip("takes minutes; run with --long")


@pytest.fixture
def reference_file():
    """Finds a file that is not ours to ship, in $TRELLIS_REFERENCES or in a folder `shared` beside the checkout."""

    def find(name):
        path = Path(os.environ.get("TRELLIS_REFERENCES", Path(__file__).parents[2] / "shared"), name)
        if not path.exists():
            pytest.skip(f"{path} is absent")
        return path

    return find


@pytest.fixture
def report(request, benchmark):
    """Records a figure in the benchmark's JSON and in the summary."""

    def record(what, figure):
        benchmark.extra_info[what] = figure
        request.config.stash.setdefault(FIGURES, []).append(f"{request.node.name}: {what} {figure:.3g}")

    return record


@pytest.fixture
def hold(report):
    """Reports a figure that the machine's load cannot move, and fails if it is over its limit. Never for a timing."""

    def check(what, figure, *, at_most):
        report(what, figure)
        assert figure <= at_most, what

    return check


def pytest_terminal_summary(terminalreporter, config):
    terminalreporter.section("figures")
    for line in config.stash.get(FIGURES, []):
        terminalreporter.line(line)
