import pytest

from tests.skips import MAY_SKIP
from tests.support import ROOT

LISTED = next(iter(MAY_SKIP)).split("::")


@pytest.mark.parametrize(
    ("ci", "outcomes"), [("", {"skipped": 4, "xfailed": 1}), ("true", {"skipped": 1, "failed": 2, "errors": 2})]
)
def test_in_ci_only_a_listed_test_may_skip(pytester, monkeypatch, ci, outcomes):
    monkeypatch.setenv("CI", ci)
    monkeypatch.setenv("PYTEST_DISABLE_PLUGIN_AUTOLOAD", "1")
    pytester.makeconftest((ROOT / "tests/skips.py").read_text())
    pytester.makepyfile(
        **{LISTED[0]: f"import pytest\ndef {LISTED[1]}(): pytest.skip()"},
        test_whole="import pytest; pytest.importorskip('no_such_module')",
        test_each="""
            import pytest
            def test_called(): pytest.skip()
            @pytest.mark.skip
            def test_marked(): pass
            @pytest.mark.xfail
            def test_expected_to_fail(): assert False
        """,
    )
    pytester.runpytest_subprocess("--continue-on-collection-errors").assert_outcomes(**outcomes)


@pytest.mark.parametrize("test", MAY_SKIP)
def test_each_listed_test_exists(test):
    file, name = test.split("::")
    assert f"def {name}(" in (ROOT / file).read_text()
