"""The tuned and the portable build."""

import json
import os
import zlib
from functools import reduce
from importlib.util import find_spec
from pathlib import Path

import pytest

import trellis
from tests.support import GAMES, ROOT, random_game, run
from trellis.cext import variant
from trellis.cext.variant.cpu import has_avx2_and_bmi2
from trellis.rules.sources import open_game
from trellis.search import speed

# Only a commit that means to change a search changes these, and that one quotes its SPRT.
SIGNATURE = "b275cbbe"
QUICK_SIGNATURE = "18470647"
BEYOND_THE_BENCH = "28a40506"
ROWS = ROOT / "tests/search/rows.py"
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
    assert usual["signature"] == portable["signature"] == QUICK_SIGNATURE


@pytest.mark.slow
def test_the_whole_bench_searches_as_its_signature_says():
    """A tenth of the work is too shallow to show a change in what the table keeps."""
    works = [(game, *work) for game in GAMES for work in speed.workloads(open_game(game)).items()]
    assert speed.signature([speed.Speed(game, name, 0, work().trace) for game, name, work in works]) == SIGNATURE


def test_what_the_bench_leaves_out_searches_as_it_did():
    """That is the prover, several top moves, a full memory, and a game without hints."""
    threat = reduce(trellis.Position.play, ["c20", "c0", "c23", "c5", "c17", "c10"], open_game(ROWS))
    searches = [(threat, "mcts", 300), (threat, "alphabeta", 3000)]
    for game in GAMES:
        positions = [position for position in random_game(game, 1) if position.to_move not in (None, "chance")]
        for position in (positions[len(positions) // 3], positions[-4]):
            searches += [(position, "mcts", 6000), (position, "alphabeta:proof=0.2", 60_000)]
    found = [trellis.analyze(at, engine=engine, nodes=nodes, top=3, memory=1) for at, engine, nodes in searches]
    trace = [(one.nodes, one.depth, [(move.visits, move.line) for move in one.moves]) for one in found]
    assert f"{zlib.crc32(repr(trace).encode()):08x}" == BEYOND_THE_BENCH


def test_the_signature_changes_with_what_was_searched():
    signatures = {run("bench", "--quick", game).stdout.splitlines()[-1] for game in ("connect4", "breakthrough")}
    assert len(signatures) == 2
