"""What the benchmarks share: ratios against targets, and the reference files that may lie beside the checkout."""

import os
from pathlib import Path

import pytest

# A ratio of two timings still moves with the machine's load, so it fails only this far short of its target.
# The gate that notices small losses counts instructions: see test_instructions.py.
NOISE = 0.6
FIGURES = pytest.StashKey[list[str]]()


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
def hold(request, benchmark):
    """Records a figure in the benchmark's JSON and in the summary, and checks it against its target."""

    def check(what, figure, *, at_least=None, at_most=None, noise=NOISE):
        benchmark.extra_info[what] = figure
        target = f"at least {at_least:g}" if at_most is None else f"at most {at_most:g}"
        request.config.stash.setdefault(FIGURES, []).append(f"{request.node.name}: {what} {figure:.3g} ({target})")
        assert figure >= at_least * noise if at_most is None else figure <= at_most / noise

    return check


def pytest_terminal_summary(terminalreporter, config):
    terminalreporter.section("figures and their targets")
    for line in config.stash.get(FIGURES, []):
        terminalreporter.line(line)
