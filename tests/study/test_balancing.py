import json
from collections import Counter

import pytest

import trellis
from tests.plugins.sample_games import start
from tests.study.planted import Raffle
from tests.support import ROOT, run
from trellis.rules.sources import open_game, read_positions
from trellis.study import pilot
from trellis.study.balance_findings import warnings
from trellis.study.balance_words import verdict
from trellis.study.balancing import balance
from trellis.study.census import Census
from trellis.study.openings import Openings
from trellis.study.thinker import Effort
from trellis.study.variants import read_vary, variants_of

QUICK = {"nodes": 32, "workers": 1}
EVEN_ONLY = ("openings", "skill", "bans", "checks")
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


def record(moves, score, values):
    notes = [{"value": value} for value in [*values, *values[-1:] * len(moves)][: len(moves)]]
    info = {"number": 0, "opening_steps": 0, "result": "ox"[score], "score": score, "end": "rules", "search": notes}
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
    settings = {"engine": "mcts:plain=1", **QUICK}
    balance("connect4", games=6, out=tmp_path, **settings)
    resumed = balance("connect4", games=12, out=tmp_path, **settings)
    assert resumed.to_dict() == balance("connect4", games=12, **settings).to_dict()
    assert resumed.to_dict() == json.loads((tmp_path / "balance.json").read_text())

    (found,) = resumed.variants
    games = list(read_positions(tmp_path / "default/even/games.jsonl"))
    results = Counter(game.result for game in games)
    assert found.score.mean == (results["x"] + results["draw"] / 2) / 12
    assert found.games_by_turns == Counter(len(game.history) for game in games)
    assert sum(cell.mean for cells in found.heat.values() for cell in cells.values()) == pytest.approx(found.steps.mean)
    columns = (int(game.history[0]) for game in read_positions(tmp_path / "default/openings/games.jsonl"))
    openings = Counter(str(min(column, 8 - column)) for column in columns)
    assert {row.move: row.games for row in found.openings if row.games} == openings
    assert [(duel.ratio, duel.games) for duel in found.skill] == [(4, 6), (16, 6)]
    with pytest.raises(trellis.PositionError, match="other settings"):
        balance("connect4", games=12, out=tmp_path, seed=1, **settings)


def test_a_solved_game_gets_exact_figures_for_whoever_starts():
    found = balance(
        "cups", vary={"planting": ["ahead"], "first": ["plants", "zombies"]}, games=2, skip=EVEN_ONLY[1:], **QUICK
    ).variants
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


def test_a_range_stands_for_its_values():
    found = read_vary(["komi=-1.5..0.5, 7", "limit= 30 .. 50:10", "rate=0.1..0.3:.1"])
    assert found == {"komi": ["-1.5", "-0.5", "0.5", " 7"], "limit": ["30", "40", "50"], "rate": ["0.1", "0.2", "0.3"]}
    for text, message in [("5..1", "LOW..HIGH"), ("1..5:0", "above 0"), ("1..999999999999", "too many")]:
        with pytest.raises(trellis.PositionError, match=f"--vary die: .*{message}"):
            read_vary([f"die={text}"])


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
        ({"nodes": 100, "games": 10, "minutes": 1}, "nothing left to fit"),
        ({"skip": ["ban"]}, "did you mean 'bans'"),
        ({"fairest": True}, "give the values to search"),
        ({"train": -1}, "train: expected a number"),
    ],
)
def test_bad_settings_are_refused_before_any_game(tmp_path, settings, message):
    with pytest.raises(trellis.PositionError, match=message):
        balance("cups", out=tmp_path / "out", **settings)
    assert not (tmp_path / "out").exists()


def test_the_command_prints_a_summary_or_json(tmp_path):
    arguments = ["balance", ROOT / "examples/plugins/tictactoe.py", "--games", 4, "--nodes", 32, "--out", tmp_path]
    assert "fair with perfect play" in run(*arguments, "--workers", 2).stdout
    assert json.loads(run(*arguments, "--json").stdout)["variants"][0]["exact"] == 0.5


def test_the_findings_come_first_and_two_games_rank_no_opening(tmp_path):
    flags = "--games", 2, "--nodes", 16, "--workers", 1, "--skip", "skill, checks"
    text = run("balance", "connect4", *flags, cwd=tmp_path).stdout
    assert text.startswith("- No side has a clear edge in 2 games")
    assert not any(claim in text for claim in ("best", "worst", "good", "bad"))
    assert (tmp_path / "balance-connect4/report.html").exists()


def test_openings_are_merged_by_the_symmetries_that_keep_the_position():
    def merged(**document):
        return sorted([row.move, *row.alike] for row in Openings(trellis.load(document)).ranked())

    assert merged(game="connect4") == [["1", "7"], ["2", "6"], ["3", "5"], ["4"]]
    assert len(merged(game="connect4", moves="1")) == 7
    assert merged(game="hex", options={"size": 2}) == [["a1", "b2"], ["a2", "b1"]]


def test_a_budget_is_fitted_to_the_time_and_kept_when_the_study_resumes(tmp_path, monkeypatch):
    monkeypatch.setattr(pilot, "_price", lambda thinker, parts, seconds: (thinker.effort.nodes / 4, 1))
    monkeypatch.setattr("trellis.study.balancing.balance_page", lambda found: "")
    settings = {"game": start(Raffle), "out": tmp_path, "skip": EVEN_ONLY, "workers": 1}
    first = balance(**settings)
    assert (first.engine, first.variants[0].games) == ("mcts:nodes=16", 20)  # 120 s at 5 s a game
    monkeypatch.delattr(pilot, "_price")
    assert balance(**settings) == first
    assert balance(**settings, games=22).engine == first.engine


def test_more_time_goes_to_more_thinking_and_then_to_more_games(monkeypatch):
    def fitted(seconds):
        effort, games = pilot.fitted(open_game("connect4"), Effort("mcts", (), None), None, ["even"], seconds, 100)
        return effort.nodes, games

    assert fitted(1e-6) == (16, 10)
    monkeypatch.setattr(pilot, "_price", lambda thinker, parts, seconds: (thinker.effort.nodes / 1000, 0))
    assert [fitted(seconds) for seconds in (6, 110, 2100)] == [(100, 50), (500, 210), (2000, 1020)]


def test_a_study_can_train_first_and_resumes_with_the_same_net(tmp_path):
    settings = {"train": 0.002, "games": 2, "skip": EVEN_ONLY, "out": tmp_path, **QUICK}
    small = trellis.load({"game": "hex", "options": {"size": 3}})
    found = balance(small, **settings)
    assert (found.variants[0].evaluation, found.engine) == ("a net", "mcts:nodes=32")
    assert balance(small, **settings) == found
    (run_file,) = tmp_path.glob("size=3/trained-*/even/run.json")
    assert "training/size=3/weights.npz" in json.loads(run_file.read_text())["agents"][0]
