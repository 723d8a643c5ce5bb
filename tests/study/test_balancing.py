import json
import random
from collections import Counter

import pytest

import trellis
from tests.support import ROOT, run
from trellis.rules.sources import open_game, read_positions
from trellis.study import estimates
from trellis.study.balance_words import verdict, warnings
from trellis.study.balancing import balance
from trellis.study.census import Census
from trellis.study.variants import read_vary, variants_of

QUICK = {"nodes": 32, "workers": 1}
NIM = """
from trellis.plugins import PythonGame

class Nim(PythonGame):
    players = ("left", "right")

    def start(self): return 7, 0
    def result(self, state): return None if state[0] else self.players[1 - state[1]]
    def to_move(self, state): return self.players[state[1]]
    def moves(self, state): return ["<b>", "$x_$"][: state[0]]
    def play(self, state, token): return state[0] - (1 if token == "<b>" else 2), 1 - state[1]
    def kind_of(self, state, token): return f"<i>{token}"
"""


def record(moves, score, values=()):
    result = {1: "x", 0: "o"}[score]
    info = {"result": result, "score": score, "end": "rules", "search": [{"value": value} for value in values]}
    return {"moves": list(moves), "info": info}


def test_the_census_of_two_known_games():
    census = Census(open_game("connect4"))
    census.add(record("1212121", 1, [0.5, 0.7, 0.45, 0.8, 0.3]))  # x leads, then o, and x wins.
    census.add(record("12121272", 0, [0.5, 0.55, 0.2]))
    assert (census.turns.over(2).mean, census.branching.over(2).mean) == (7.5, 7)
    assert (census.lead_changes.total, census.comebacks) == (2, 1)
    assert census.endings == {("four in a row", "x"): 1, ("four in a row", "o"): 1}
    assert sorted(landings.total for landings in census.cells[0].values()) == [1, 1, 2, 2, 2]


def test_the_figures_recount_from_the_games_and_a_study_resumes(tmp_path):
    balance("connect4", games=6, out=tmp_path, **QUICK)
    resumed = balance("connect4", games=12, out=tmp_path, **QUICK)
    assert resumed.to_dict() == balance("connect4", games=12, **QUICK).to_dict()
    assert resumed.to_dict() == json.loads((tmp_path / "balance.json").read_text())

    (found,) = resumed.variants
    games = list(read_positions(tmp_path / "default/even/games.jsonl"))
    results = Counter(game.result for game in games)
    assert found.score.mean == (results["x"] + results["draw"] / 2) / 12
    assert found.games_by_turns == Counter(len(game.history) for game in games)
    assert sum(cell.mean for cells in found.heat.values() for cell in cells.values()) == pytest.approx(found.steps.mean)
    openings = Counter(game.history[0] for game in read_positions(tmp_path / "default/openings/games.jsonl"))
    assert {row.move: row.games for row in found.openings if row.games} == openings
    assert [(duel.ratio, duel.games) for duel in found.skill] == [(4, 6), (16, 6)]
    with pytest.raises(trellis.PositionError, match="other settings"):
        balance("connect4", games=12, out=tmp_path, seed=1, **QUICK)


def test_a_solved_game_gets_exact_figures_for_whoever_starts():
    found = balance("cups", vary={"planting": ["ahead"], "first": ["plants", "zombies"]}, games=2, **QUICK).variants
    assert [variant.starter for variant in found] == ["plants", "zombies"]
    assert [variant.exact for variant in found] == pytest.approx([0.537250, 1 - 0.493271], abs=1e-6)
    assert all(variant.openings[0].exact == pytest.approx(variant.exact) for variant in found)
    assert verdict(found[0]) == "fair with perfect play"


def test_a_game_in_python_without_a_scene_is_proven_and_its_text_stays_text(tmp_path):
    (tmp_path / "nim.py").write_text(NIM)
    (found,) = balance(tmp_path / "nim.py", games=20, out=tmp_path / "out", **QUICK).variants
    assert (found.exact, found.heat) == (1, {})
    assert {row.move: row.exact for row in found.openings} == {"<b>": 1, "$x_$": 0}
    assert "repeat an earlier one" in warnings(found)[0]
    page = (tmp_path / "out/report.html").read_text()
    assert all(text in page for text in ("a sure win for left", "<td>&lt;b&gt;</td>", "&lt;i&gt;$x_$"))
    assert not any(risk in page for risk in ("<b>", "<i>", "<script", 'src="http', 'href="http'))


def test_games_that_are_cut_short_are_named():
    (found,) = balance("breakthrough", games=2, max_steps=6, **QUICK).variants
    assert found.draws.mean == 1
    assert "2 of 2 games were stopped at the step limit" in warnings(found)[-1]


def test_variants_are_every_combination_and_keep_their_folders():
    variants = variants_of(open_game("cups"), read_vary(["Die=6, 4.0", "planting=anywhere,AHEAD"]))
    assert [variant.folder for variant in variants] == ["default", "planting=ahead", "die=4", "die=4,planting=ahead"]
    assert variants[0].label == "die=6, planting=anywhere"


@pytest.mark.parametrize(
    ("settings", "message"),
    [
        ({"vary": {"dye": [4]}}, "did you mean 'die'"),
        ({"vary": {"die": [6, 1]}}, "options.die: expected a whole number from 2"),
        ({"vary": {"die": [6, "6"]}}, "'die=6' is given twice"),
        ({"vary": {"die": []}}, "expected a value or more"),
        ({"vary": {"die": list(range(2, 40)), "rows": [2, 3]}}, "76 variants are too many"),
        ({"engine": "mcts:nodes=5"}, "the study varies it"),
        ({"nodes": 100, "time": 1}, "not both"),
    ],
)
def test_bad_settings_are_refused_before_any_game(tmp_path, settings, message):
    with pytest.raises(trellis.PositionError, match=message):
        balance("cups", out=tmp_path / "out", **settings)
    assert not (tmp_path / "out").exists()


@pytest.mark.parametrize("odds", [(0.5, 0, 0.5), (0.3, 0.6, 0.1), (0.9, 0.02, 0.08)])
def test_intervals_cover_the_truth(odds):
    rng, truth, covered = random.Random(1), odds[0] + odds[1] / 2, Counter()
    for _ in range(600):
        games = rng.choices([1, 0.5, 0], odds, k=100)
        average = estimates.Average()
        for game in games:
            average.add(10 * game)
        score, mean = estimates.score(*map(games.count, (1, 0.5, 0))), average.over(100)
        covered.update(score=score.low <= truth <= score.high, mean=mean.low <= 10 * truth <= mean.high)
    assert all(0.91 < count / 600 < 0.985 for count in covered.values())


@pytest.mark.parametrize("games", [1, 2, 1000])
def test_intervals_have_a_width_when_all_games_agree(games):
    found = [estimates.score(*counts) for counts in ((games, 0, 0), (0, games, 0), (0, 0, games))]
    for mean, low, high in [*found, estimates.share(0, games), estimates.Average().over(games)]:
        assert 0 <= low <= mean <= high < 20
        assert low < high


def test_the_command_prints_a_summary_or_json(tmp_path):
    arguments = ["balance", ROOT / "examples/plugins/tictactoe.py", "--games", 4, "--nodes", 32, "--out", tmp_path]
    assert "fair with perfect play" in run(*arguments, "--workers", 2).stdout
    assert json.loads(run(*arguments, "--json").stdout)["variants"][0]["exact"] == 0.5


def test_the_summary_does_not_rank_openings_that_no_game_began_with(tmp_path):
    text = run("balance", "connect4", "--games", 1, "--nodes", 16, "--workers", 1, "--out", tmp_path).stdout
    (game,) = read_positions(tmp_path / "default/openings/games.jsonl")
    rows = text.rstrip().rpartition("opening")[2].splitlines()[1:]
    assert [row.split()[:2] for row in rows] == [[game.history[0], "1"]]
