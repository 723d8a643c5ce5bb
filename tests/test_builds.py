"""The tuned and the portable build."""

import json
import os
from importlib.util import find_spec
from pathlib import Path

from tests.support import ROOT, run
from trellis.cext import variant
from trellis.cext.variant.cpu import has_avx2_and_bmi2

# Of `trellis bench --quick`. Only a commit that means to change a search changes it, and that one quotes its SPRT.
SIGNATURE = "36b33d41"
PORTABLE = {**os.environ, "TRELLIS_PORTABLE": "1"}


def test_the_version_names_the_build_and_a_variable_forces_the_portable_one():
    assert f"({variant.NAME} build)" in run("--version").stdout
    assert "(portable build)" in run("--version", env=PORTABLE).stdout


def test_every_module_of_the_games_the_searches_and_the_net_comes_from_the_chosen_build():
    sources = [path for hot in ("games", "search", "net", "learn") for path in (ROOT / "cext" / hot).rglob("*.pyx")]
    names = [".".join(["trellis", *path.relative_to(ROOT).with_suffix("").parts]) for path in sources]
    assert "trellis.cext.search.mcts.simulation" in names
    tuned = [name for name in names if Path(find_spec(name).origin).parent.name == "avx2"]
    assert tuned == (names if has_avx2_and_bmi2() and os.environ.get("TRELLIS_PORTABLE", "0") in ("", "0") else [])


def test_both_builds_search_as_the_signature_says():
    usual, portable = (json.loads(run("bench", "--quick", "--json", env=env).stdout) for env in (None, PORTABLE))
    assert portable["build"] == "portable"
    assert usual["signature"] == portable["signature"] == SIGNATURE


def test_the_signature_changes_with_what_was_searched():
    signatures = {run("bench", "--quick", game).stdout.splitlines()[-1] for game in ("connect4", "breakthrough")}
    assert len(signatures) == 2
