import json
from collections import Counter

import pytest
from hypothesis import given
from hypothesis import strategies as st

import trellis
from tests.arena.matches import records
from tests.cli.test_arena_commands import invoke
from trellis.arena.repeats import Repeats
from trellis.study import estimates
from trellis.study.balancing import balance

ALIKE = ["alphabeta:depth=3,memory=1", "alphabeta:depth=1,memory=1"]


def intervals(results):
    ratings = [(row.elo, row.elo_low, row.elo_high) for row in (*results.standings, *results.pairings)]
    return [bound for row in (*ratings, *(side[-3:] for side in results.sides)) for bound in row]


@given(st.lists(st.text("abc", max_size=3), min_size=1))
def test_the_effective_number_of_games_is_kishs_and_at_most_the_distinct_ones(games):
    seen = Repeats()
    assert [seen.add(game) for game in games] == [game not in games[:index] for index, game in enumerate(games)]
    assert seen.effective == pytest.approx(len(games) ** 2 / sum(n * n for n in Counter(games).values()))
    assert seen.effective - 1e-9 <= seen.distinct == len(set(games))


@pytest.mark.parametrize("agents", [["greedy", "random"], ["greedy", "random", "random"]], ids=["two", "three"])
def test_copies_of_a_runs_games_change_no_rating_no_interval_and_no_llr(agents, tmp_path):
    sprt = (0, 5) if len(agents) == 2 else None
    once = trellis.tournament("connect4", agents, games=10, sprt=sprt, workers=1, out=tmp_path)
    games = [game | {"info": game["info"] | {"number": n}} for n, game in enumerate(30 * records(tmp_path))]
    (tmp_path / "games.jsonl").write_text("".join(json.dumps(game) + "\n" for game in games))
    often = trellis.standings(tmp_path)
    assert (often.games, often.distinct_games, once.warnings) == (30 * once.games, once.games, ())
    assert len(often.warnings) == len(often.pairings)
    assert intervals(often) == pytest.approx(intervals(once), abs=1e-2)
    assert (often.sprt and often.sprt.llr) == pytest.approx(once.sprt and once.sprt.llr)


def test_the_run_and_standings_count_the_distinct_games_and_warn(tmp_path):
    flags = [*(f"--agent={spec}" for spec in ALIKE), "--opening-steps=0", "--games=20", "--workers=1"]
    for done in (invoke("tournament", "connect4", *flags, "--out", tmp_path), invoke("standings", tmp_path)):
        assert done.stdout.startswith("connect4: 20 games, 2 distinct\n")
        assert done.stderr.startswith("warning: 18 of 20 games repeat an earlier one")
    data = json.loads(invoke("standings", tmp_path, "--json").stdout)
    [warning], [pairing] = data["warnings"], data["pairings"]
    assert (data["distinct_games"], pairing["distinct_games"], "count as 2;" in warning) == (2, 2, True)
    assert pairing["elo_low"] < 0 < pairing["elo_high"]


def test_a_sequential_test_gets_no_verdict_from_repeats_and_gives_up(tmp_path, monkeypatch):
    monkeypatch.setattr("trellis.arena.tally._STALE_GAMES", 60)
    for _ in ("run", "resume"):
        results = trellis.tournament("connect4", ALIKE, opening_steps=0, sprt=(0, 50), workers=1, out=tmp_path)
        assert (results.games, results.sprt.verdict) == (62, "undecided")
        assert "gave up" in results.warnings[-1]


def test_selfplay_of_one_game_over_and_over_is_worth_one_game():
    settings = {"opening_steps": 0, "noise": 0, "workers": 1}
    once, often = (trellis.selfplay("connect4", ALIKE[1], games=games, **settings) for games in (1, 20))
    assert (often.distinct_games, len(often.warnings)) == (1, 1)
    assert intervals(often) == pytest.approx(intervals(once))


def test_a_study_of_one_game_over_and_over_is_worth_one_game():
    start = trellis.load({"game": "connect4", "moves": "121212"})
    [found] = balance(start, games=20, engine="alphabeta:memory=1", nodes=16, workers=1).variants
    assert (found.repeats, found.effective_games) == (19, pytest.approx(1))
    assert found.score == pytest.approx(estimates.share(1, 1))
    assert found.draws == pytest.approx(estimates.share(0, 1))
    assert found.turns.high > 10
    assert all(row.score.high - row.score.low > 0.5 for row in found.openings if row.games)
