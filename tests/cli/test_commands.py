"""The basic commands, run in this process."""

import json
from functools import cache

import pytest
from click.testing import CliRunner

import trellis
from tests.support import GAMES, ROOT, random_game
from trellis.cli.answers import by_turns, proof
from trellis.cli.main import group
from trellis.rules.saving import save
from trellis.rules.wording import percent
from trellis.search.analysis import RankedMove

KEYS = {"game", "to_move", "result", "engine", "for", "value", "exact", "best", "turn", "moves", "nodes", "depth"}
MOMENTS = [(game, moment) for game in GAMES for moment in ("player", "finished")]
MOMENTS += [("creepers", "chance"), ("cups", "chance")]


def call(*arguments, stdin=None):
    result = CliRunner().invoke(group, list(map(str, arguments)), input=stdin, catch_exceptions=False)
    assert result.exit_code == 0, result.output
    return result.stdout


def data(*arguments, stdin=None):
    return json.loads(call(*arguments, "--json", stdin=stdin))


@cache
def moment_of(game, moment):
    positions = random_game(game, 2)
    if moment == "finished":
        return positions[-1]
    return next(position for position in positions[5:] if bool(position.chances()) == (moment == "chance"))


@pytest.mark.parametrize(("game", "moment"), MOMENTS)
class TestEveryMomentOfEveryGame:
    @pytest.fixture
    def position(self, game, moment):
        return moment_of(game, moment)

    @pytest.fixture
    def file(self, position, tmp_path):
        save(position, tmp_path / "p.json")
        return tmp_path / "p.json"

    @pytest.mark.parametrize("engine", ["auto", "mcts", "alphabeta"])
    def test_analyze(self, position, file, engine):
        found = data("analyze", file, "--engine", engine, "--nodes", 200)
        assert found.keys() >= KEYS | {"seconds"}
        assert (found["to_move"], found["result"]) == (position.to_move, position.result)
        assert found["for"] in position.players
        if position.to_move in position.players:
            assert found["best"] == found["turn"][0] == found["moves"][0]["move"]
        else:
            assert found["best"] is None
            assert {row["move"]: row["probability"] for row in found["moves"]} == pytest.approx(position.chances())
        text = call("analyze", file, "--engine", engine, "--nodes", 200)
        assert text.startswith(str(position))
        assert all(row["move"] in text for row in found["moves"])

    def test_evaluate(self, position, file):
        found = data("evaluate", file)
        assert found == trellis.evaluate(position).to_dict()
        assert bool(found["terms"]) == (position.result is None)
        assert all(meaning in call("evaluate", file) for meaning in found["meanings"].values())

    def test_moves_and_perft(self, position, file):
        expected = {"moves": position.moves(), "chances": position.chances()}
        assert data("moves", file) == {"to_move": position.to_move, "result": position.result} | expected
        assert [line.split()[0] for line in call("moves", file).splitlines()] == position.moves()
        for flags in ([], ["--divide"]):
            assert call("perft", file, 2, *flags).splitlines()[-1] == str(trellis.perft(position, 2))

    def test_show(self, position, file, tmp_path):
        assert call("show", file).startswith(str(position))
        call("show", file, "--out", tmp_path / "p.svg")
        assert "<svg" in (tmp_path / "p.svg").read_text()

    def test_solve(self, position, file):
        found = data("solve", file, "--time", 0.02, "--threads", 1)
        assert found.keys() >= KEYS
        assert found["exact"] or position.result is None


def test_a_proven_win_says_how_soon():
    assert "x 100.0%, wins in 3 steps, best turn: drop in column " in call("solve", "connect4", "--moves", "4455")
    assert "o 0.0%, loses in 2 steps" in call("analyze", "connect4", "--moves", "44553", "--nodes", 5000)


def test_only_a_certain_value_is_shown_as_certain():
    assert [percent(1.0), percent(1.0, True), percent(0.99996, True), percent(0.0)] == [
        ">99.9%",
        "100.0%",
        ">99.9%",
        "<0.1%",
    ]
    assert proof(trellis.load({"game": "connect4"}), "x", RankedMove("4", 1.0, False, 1, ("4",))) == ""


def test_a_line_is_grouped_into_whole_turns():
    line = ("g4-g5", "h15+h14", "d11-c10", "h1+h2")
    assert by_turns(trellis.load({"game": "centerpede"}), line) == "g4-g5 | h15+h14 d11-c10 | h1+h2"


def test_a_printed_line_can_be_played_and_moves_add_up():
    line = by_turns(trellis.load({"game": "connect4"}), ("4", "4", "5"))
    assert json.loads(call("new", "connect4", "--moves", line, "--moves", "1"))["moves"] == list("4451")


def test_a_full_file_keeps_the_cells_of_a_list_on_one_line_and_the_rows_of_a_grid_apart():
    assert '      "workers": ["c2", "e3", "g4", "i4", "k3", "m2"],' in call("new", "centerpede", "--full").splitlines()
    assert call("new", "breakthrough", "--full").splitlines().count('      "........",') == 4


def test_the_evaluation_is_for_the_player_to_move():
    position = trellis.load({"game": "breakthrough", "moves": "d2-d3 e7-e6 d3-d4 e6-e5 d4xe5"})
    evaluation = trellis.evaluate(position, weights="none")
    assert evaluation.player == "black"
    assert evaluation.to_dict()["terms"]["material"] < 0
    assert evaluation.value < 0.5


def test_analyze_draws_the_best_turn(tmp_path):
    call("analyze", "breakthrough", "--nodes", 50, "--out", tmp_path / "best.svg")
    call("show", "breakthrough", "--out", tmp_path / "plain.svg")
    assert (tmp_path / "best.svg").stat().st_size > (tmp_path / "plain.svg").stat().st_size


def test_many_positions_get_a_line_each():
    book = ROOT / "examples/positions.jsonl"
    lines = call("analyze", book, ROOT / "examples/connect4.json", "--nodes", 100).splitlines()
    assert len(lines) == 5
    assert lines[1] == f"{book}: line 2: game over: won by x"
    piped = call("analyze", "-", "--nodes", 100, "--json", stdin=book.read_bytes()).splitlines()
    assert [json.loads(line)["game"] for line in piped] == ["connect4", "connect4", "breakthrough", "cups"]


def test_new_plays_out_the_opening_draws_by_its_seed():
    first, again, *others = (call("new", "creepers", "--seed", seed) for seed in (0, 0, 1, 2))
    position = trellis.load(json.loads(first))
    assert (position.to_move, len(position.history)) == ("bright", 8)
    assert first == again
    assert set(others) != {first}
    assert json.loads(call("new", "creepers"))["moves"] == []


def test_new_sets_options_and_keeps_an_existing_file(tmp_path):
    file = tmp_path / "cups.json"
    call("new", "cups", "--option", "Columns=6", "--option", "planting=ahead", "--out", file)
    with pytest.raises(trellis.PositionError, match="exists already"):
        call("new", "cups", "--out", file)
    assert json.loads(file.read_text())["options"] == {"columns": 6, "planting": "ahead"}
    call("new", "cups", "--out", file, "--force", "--full")
    assert json.loads(file.read_text())["options"]["columns"] == 5
    with pytest.raises(trellis.PositionError, match="unknown option 'colums'; did you mean 'columns'"):
        call("new", "cups", "--option", "colums=6")


def test_games_lists_every_game_with_its_options():
    listed = {game["name"]: game for game in data("games")["games"]}
    assert listed.keys() >= set(GAMES)
    assert listed["cups"]["options"]["die"]["default"] == 6
    assert listed["cups"]["options"]["die"]["meaning"] in call("games", "cups")
