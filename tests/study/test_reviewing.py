import json
import re
import threading

import pytest
from click.testing import CliRunner

import trellis
from tests.cli.test_commands import data
from tests.support import GAMES, ROOT, random_game, run
from trellis.cli.main import group
from trellis.rules.position import origin_of
from trellis.rules.sources import open_game
from trellis.study.review_page import review_page
from trellis.study.review_words import explanation, figures, totals
from trellis.study.reviewing import review


@pytest.mark.parametrize("options", [{"planting": "ahead"}, {"planting": "ahead", "first": "zombies"}])
def test_in_solved_cups_the_start_plus_luck_minus_errors_is_the_result(options):
    for seed in range(15):
        end = random_game("cups", seed, options=options)[-1]
        found = review(end)
        assert found.exact
        for player, other in (end.players, end.players[::-1]):
            own, score = found.total(player), {player: 1, "draw": 0.5, other: 0}[end.result]
            assert own.start + own.luck - own.errors + found.total(other).errors == pytest.approx(score, abs=1e-5)
        assert found.start == pytest.approx(0.493271 if "first" in options else 0.537250, abs=1e-6)


def test_luck_is_the_outcome_against_the_mean_and_is_no_error():
    fight = trellis.load({"game": "cups", "options": {"planting": "ahead"}, "moves": "p@a2 z@a1 p@a3 z@b1 p@b2 b1xb2"})
    last = {outcome: review(fight.play(outcome)).turns[-1] for outcome in fight.chances()}
    assert last["roll:zombie"].luck > 0 > last["roll:plant"].luck
    assert sum(odds * last[outcome].luck for outcome, odds in fight.chances().items()) == pytest.approx(0, abs=1e-6)
    assert [turn.loss for turn in last.values()] == pytest.approx([0, 0, 0], abs=1e-6)


def test_a_win_that_is_thrown_away_is_a_blunder():
    found = review(trellis.load({"game": "connect4", "moves": "1 2 1 2 1 2 7 2"}), nodes=500)
    missed_win, win = found.turns[-2:]
    assert (missed_win.mark, missed_win.better, missed_win.loss) == ("blunder", ("1",), 1)
    assert (win.mark, win.loss, win.after) == (None, 0, 1)


def test_a_turn_with_several_errors_accounts_for_its_whole_loss():
    (turn,) = review(trellis.load({"game": "pig", "moves": "roll roll:6 " * 8 + "roll roll:1"}), effort="quick").turns
    after, better, rest = map(float, re.findall(r"\d+\.\d", turn.why))
    assert better - after + rest == pytest.approx(100 * turn.loss, abs=0.2)
    assert "another choice in this turn: roll. Better there: hold and bank" in turn.why


def test_in_solved_cups_a_wasted_turn_costs_the_first_move():
    (turn,) = review(trellis.load({"game": "cups", "options": {"planting": "ahead"}, "moves": "earn"})).turns
    assert (turn.mark, turn.loss) == ("mistake", pytest.approx(0.044, abs=1e-3))
    assert turn.better[0].startswith("p@")


def test_a_proven_value_is_shown_as_certain_even_after_an_estimate():
    found = review(trellis.load({"game": "centerpede", "moves": "g4-g5 g11-g10 h15+h14"}), nodes=300)
    assert (found.turns[-1].exact, found.turns[-1].after_exact) == (False, True)
    assert figures(found)[-1][0] == "100.0%"
    assert ["at the end", "100.0%", "0.0%"] in totals(found)


def test_the_engines_own_turn_loses_nothing():
    position = trellis.load({"game": "centerpede"})
    for step in trellis.analyze(position, nodes=300, top=1, threads=1).turn:
        position = position.play(step)
    assert review(position, nodes=300).turns[0].loss == 0


@pytest.mark.parametrize("game", GAMES)
@pytest.mark.parametrize("engine", ["mcts", "alphabeta"])
def test_every_step_is_in_one_turn_and_better_turns_can_be_played(game, engine):
    positions = random_game(game, 4)[:23]  # Most of these records end within a turn.
    found = review(positions[-1], engine=engine, nodes=60, memory=8)
    assert sum((turn.steps for turn in found.turns), ()) == positions[-1].history
    assert all(bool(turn.better) == (turn.loss > 1e-5) for turn in found.turns if not 0 < turn.loss <= 1e-5)
    for turn in found.turns:
        position = positions[turn.start]
        for step in turn.better:
            assert position.to_move in (turn.player, "chance")
            position = position.play(step)
        assert turn.better[: turn.agrees_for] == turn.steps[: turn.agrees_for]
    assert json.loads(json.dumps(found.to_dict(), allow_nan=False))["complete"]


def test_stop_keeps_the_finished_turns():
    stop = threading.Event()
    end = random_game("connect4", 1)[-1]
    found = review(end, nodes=50, stop=stop, progress=lambda so_far: len(so_far.turns) == 3 and stop.set())
    assert (len(found.turns), found.to_dict()["complete"]) == (3, False)
    assert review(origin_of(end), nodes=50).turns == ()


def test_the_page_stands_alone_and_keeps_text_as_text():
    data = {"game": "connect4", "moves": "12121272", "info": {"players": {"x": "<script>alert(1)</script>"}}}
    found = review(trellis.load(data), nodes=200)
    page = review_page(found)
    assert "&lt;script&gt;" in page
    assert not any(risk in page for risk in ("<script", 'src="http', 'href="http', "<link"))
    assert page.count("<svg") == 2 * sum(turn.mark is not None for turn in found.turns) + 1


def test_the_command_prints_turns_or_json_and_writes_the_page(tmp_path):
    arguments = ["review", "connect4", "--moves", "12121272", "--nodes", 200]
    text = " ".join(run(*arguments).stdout.split())
    assert text.startswith("Turn 7: Blunder by x (-100.0) played better drop in column 7 drop in column 1 (7) (1) It")
    assert "7 x drop in column 7 0.0% -100.0 blunder drop in column 1" in text
    assert "Each search by alphabeta has 200 nodes. Every run gives the same figures." in text
    found = json.loads(run(*arguments, "--json", "--out", tmp_path / "r.html").stdout)
    assert (found["result"], len(found["turns"]), len(found["values"])) == ("o", 8, 9)
    assert (tmp_path / "r.html").read_text().startswith("<!doctype html>")
    assert "none to review" in run("review", "connect4").stderr


def test_a_review_gives_the_same_figures_on_every_run_and_in_the_command(tmp_path):
    end = random_game("creepers", 1)[18]
    (tmp_path / "game.json").write_text(json.dumps(end.to_dict()))
    found = review(end, nodes=50)
    assert found.effort.repeatable
    assert data("review", tmp_path / "game.json", "--nodes", 50) == found.to_dict()
    assert not review(origin_of(end), time=0.001).effort.repeatable


def test_the_searches_are_deeper_where_the_value_jumps_and_only_there():
    found = review(trellis.load({"game": "connect4", "moves": "4 4 4 4 1 1"}), effort="quick", weights="none")
    assert found.costliest[0].deepened
    assert not all(turn.deepened for turn in found.turns)
    assert "Where the value jumped" in explanation(found)


def test_a_marked_turn_names_its_faulty_step_and_is_refuted():
    turn = review(trellis.load({"game": "centerpede", "moves": "g4-g5 g11-g10 h15+h14"}), nodes=300).costliest[0]
    assert (turn.steps[turn.faulty], turn.refutation, turn.kind) == ("h15+h14", ("xh15",), "allowing a win")
    assert "The black Queen's own tail leaves her no move, so she can be removed." in turn.why


def test_a_small_game_is_reviewed_exactly():
    found = review(open_game(ROOT / "examples/plugins/tictactoe.py").play("b2").play("b1"))
    assert (found.exact, found.values, found.turns[1].mark) == (True, [0.5, 0.5, 1], "blunder")


@pytest.mark.parametrize(
    ("game", "options"), [("pig", {"players": 3, "goal": 10}), ("yavalath", {"players": 3, "side": 3}), ("2048", {})]
)
def test_any_number_of_players_has_a_column_each(game, options):
    end = random_game(game, 1, options=options)[6]
    found = review(end, nodes=20, memory=8)
    assert sum((turn.steps for turn in found.turns), ()) == end.history
    assert len(found.turns) > 1
    assert (totals(found)[0][1:], figures(found)[0][: len(end.players)]) == (list(end.players),) * 2
    if len(end.players) > 1:
        assert sum(found.total(player).gifts - found.total(player).errors for player in end.players) == pytest.approx(
            0, abs=1e-4
        )


def test_a_folder_gives_each_players_error_rate_and_habits(tmp_path):
    records = {"a": ("1 2 1 2 1 7 1", "Ann Bo"), "b": ("4 1 4 1 4 4 7 1 7 1", "Bo Ann")}
    for name, (moves, people) in records.items():
        info = {"players": dict(zip("xo", people.split(), strict=True))}
        (tmp_path / f"{name}.json").write_text(json.dumps({"game": "connect4", "moves": moves, "info": info}))
    (tmp_path / "c.json").write_text("{")
    arguments = [
        "review",
        tmp_path,
        "--player",
        "bo",
        "--nodes",
        300,
        "--weights",
        "none",
        "--json",
        "--out",
        tmp_path / "bo.html",
    ]
    done = CliRunner().invoke(group, list(map(str, arguments)), standalone_mode=False)
    (profile,) = json.loads(done.stdout)["players"]
    assert (done.return_value, "c.json" in done.stderr) == (2, True)
    assert (profile["name"], profile["games"], profile["decisions"]) == ("Bo", 2, 8)
    assert profile["error_rate"] == pytest.approx(profile["errors"] / 8)
    assert sum(habit["times"] for habit in profile["habits"]) == sum(profile["marks"].values())
    assert ("overlooking a threat", 2) in [(habit["kind"], habit["games"]) for habit in profile["habits"]]
    assert "Overlooking a threat" in (tmp_path / "bo.html").read_text()


def rows(moves):
    position = open_game(ROOT / "tests/search/rows.py")
    for move in moves.split():
        position = position.play(move)
    return position


@pytest.mark.parametrize("engine", ["mcts", "mcts:proof=0", "alphabeta"])
@pytest.mark.parametrize("limit", [{"nodes": 1}, {"nodes": 60}, {"depth": 1, "nodes": 100}])
def test_a_move_that_allows_a_win_in_one_is_a_blunder_however_short_the_search(engine, limit):
    found = review(rows("c20 c0 c21 c5 c23 c12 c22"), engine=engine, memory=8, **limit)
    assert (found.turns[-2].better, found.turns[-2].after, found.turns[-1].mark) == (("c22",), 0, None)
    assert found.turns[-2].mark == "blunder" or limit == {"nodes": 1}  # One playout may value c22 at 0.


def test_a_win_that_only_later_searches_prove_is_traced_back_to_its_blunder():
    record = trellis.load({"game": "connect4", "moves": "4 4 5 5 3 2 6"})
    found = review(record, engine="alphabeta", weights="none", depth=1)
    assert (found.turns[3].mark, found.turns[3].after_exact) == ("blunder", True)
    assert found.values[4:] == [1, 1, 1, 1]
    assert [turn.mark for turn in found.turns[4:]] == [None, None, None]
