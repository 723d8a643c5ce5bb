"""Where the variable CI is set, a test that skips fails, unless it is listed here."""

import os

import pytest

_NOT_OURS = "compares with published figures, which are not ours to ship"
MAY_SKIP = {
    "tests/arena/test_statistics.py::test_the_figures_of_fastchess_are_reproduced": _NOT_OURS,
    "bench/test_peers.py::test_solve_gives_the_published_connect4_results": _NOT_OURS,
}


def _judge(report):
    if report.skipped and os.environ.get("CI") and report.nodeid.partition("[")[0] not in MAY_SKIP:
        reason = vars(report).pop("wasxfail") if hasattr(report, "wasxfail") else report.longrepr[-1]
        report.outcome, report.longrepr = "failed", f"{reason}\nIn CI only the tests in tests/skips.py may skip."
    return report


@pytest.hookimpl(wrapper=True, tryfirst=True)
def pytest_runtest_makereport():
    return _judge((yield))


@pytest.hookimpl(wrapper=True, tryfirst=True)
def pytest_make_collect_report():
    """A whole file can skip as it is imported."""
    return _judge((yield))
