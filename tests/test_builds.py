"""The tuned and the portable build."""

import json
import os

from tests.support import run
from trellis.cext import variant

# Of `trellis bench --quick`. Only a commit that means to change a search changes it, and that one quotes its SPRT.
SIGNATURE = "36b33d41"
PORTABLE = {**os.environ, "TRELLIS_PORTABLE": "1"}


def test_the_version_names_the_build_and_a_variable_forces_the_portable_one():
    assert f"({variant.NAME} build)" in run("--version").stdout
    assert "(portable build)" in run("--version", env=PORTABLE).stdout


def test_both_builds_search_as_the_signature_says():
    usual, portable = (json.loads(run("bench", "--quick", "--json", env=env).stdout) for env in (None, PORTABLE))
    assert portable["build"] == "portable"
    assert usual["signature"] == portable["signature"] == SIGNATURE


def test_the_signature_changes_with_what_was_searched():
    signatures = {run("bench", "--quick", game).stdout.splitlines()[-1] for game in ("connect4", "breakthrough")}
    assert len(signatures) == 2
