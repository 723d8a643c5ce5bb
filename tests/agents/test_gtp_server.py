import shlex
import sys

import pytest

import trellis
from tests.support import run
from trellis.agents.gtp_board import GtpBoard
from trellis.agents.gtp_clock import GtpClock
from trellis.agents.gtp_server import GtpServer
from trellis.search.engine import Engine

BLACK_MUST_PASS = [f"play {'bw'[n % 2]} {cell}" for n, cell in enumerate("d3 c3 b3 b2 f5 a3 a1 c1".split())]  # noqa: SIM905
HEX_WON = [f"play b a{row}" for row in range(1, 12)]


def answers(game, *commands, engine="mcts:nodes=20,memory=4"):
    said = []
    GtpServer(trellis.load({"game": game}), engine, 0, said.append).serve(commands)
    assert all(text.endswith("\n") and "\n\n" not in text for text in said)
    return [text.strip() for text in said]


def test_ids_comments_and_control_characters_are_read_as_the_protocol_says():
    lines = ["# only this", "", " \t", "7 protocol_version # why\r\n", "na\x01me", "8\tfrobnicate", "9", "quit", "name"]
    assert answers("go", *lines) == ["=7 2", "= Trellis", "?8 unknown command", "?9 unknown command", "="]


def test_the_required_commands_are_listed_and_known():
    required = "protocol_version name version known_command list_commands quit boardsize clear_board komi play genmove"
    listed, *known = answers("othello", "list_commands", "known_command undo", "known_command fixed_handicap")
    assert set(required.split()) < set(listed[2:].split("\n"))
    assert known == ["= true", "= false"]


@pytest.mark.parametrize(
    ("game", "commands", "last"),
    [
        *(("go", [bad], "? syntax error") for bad in ("play b", "play red a1", "play b 11", "komi nan", "boardsize x")),
        *(("go", [bad], "? syntax error") for bad in ("genmove", "undo 2", "time_left b x 0", "final_status_list x")),
        *(("go", [f"boardsize {size}"], "? unacceptable size") for size in ("1", "25", "9 7")),
        ("othello", ["boardsize 6"], "? unacceptable size"),
        ("hex", ["boardsize 11 11"], "="),
        ("go", ["play B E5", "play white e5"], "? illegal move"),
        ("go", ["play b i5"], "? illegal move"),
        ("go", ["play b a2", "play b b1", "play w a1"], "? illegal move"),
        ("go", ["play b a2", "play w a1", "play b b1", "final_status_list alive"], "= A2 B1"),
        ("hex", ["play b pass"], "? illegal move"),
        ("othello", ["play b a1"], "? illegal move"),
        ("go", ["undo"], "? cannot undo"),
        ("go", ["fixed_handicap 2", "undo"], "? cannot undo"),
        ("go", ["play b e5", "play b d4", "reg_genmove w", "undo", "final_status_list alive"], "= E5"),
        ("go", ["play b e5", "clear_board", "final_score"], "= W+7.5"),
        ("go", ["play b e5", "play w pass", "play b pass", "final_score"], "= B+73.5"),
        ("go", ["play b pass", "play w pass", "genmove b"], "= pass"),
        ("go", ["play b pass", "play w pass", "play b e5", "final_score"], "= B+73.5"),
        ("go", ["fixed_handicap 5"], "= C3 G7 C7 G3 E5"),
        ("go", ["fixed_handicap 8"], "= C3 G7 C7 G3 C5 G5 E3 E7"),
        *(("go", [f"fixed_handicap {count}"], "? invalid number of stones") for count in (1, 10)),
        ("go", ["play b e5", "fixed_handicap 2"], "? board not empty"),
        *(("go", [f"set_free_handicap {bad}"], "? bad vertex list") for bad in ("a1", "a1 a1", "a1 pass", "a1 z9")),
        ("go", ["set_free_handicap a1 B2", "final_score"], "= B+73.5"),
        ("othello", ["komi 6.5", "final_score"], "? cannot score"),
        ("othello", [*BLACK_MUST_PASS, "genmove b"], "= pass"),
        ("othello", [*BLACK_MUST_PASS, "play w e3", "undo", "play b pass", "play w e3"], "="),
        ("othello", ["set_game Go"], "? unsupported game"),
        ("hex", [*HEX_WON, "final_score"], "= B+"),
        ("hex", [*HEX_WON, "genmove w"], "= resign"),
        ("hex", [*HEX_WON, "play w c3"], "? illegal move"),
    ],
)
def test_the_last_command_is_answered(game, commands, last):
    *earlier, answer = answers(game, *commands)
    assert all(text.startswith("=") for text in earlier)
    assert answer == last


def test_size_and_komi_become_the_games_options_also_for_moves_that_are_undone(monkeypatch):
    monkeypatch.setenv("TRELLIS_INTERPRET", "1")  # Which spares compiling each variant
    board = GtpBoard(trellis.load({"game": "go", "options": {"komi": 1.25}}))
    board.resize(3)
    board.play(0, "b2")
    board.play(1, "a1")
    board.set_komi(1000)
    board.undo()
    assert board.position == trellis.load({"game": "go", "options": {"size": 3, "komi": 361}, "moves": "b2"})
    assert board.score() == "W+991"


@pytest.mark.parametrize(("size", "points"), [(19, "d4 q16 d16 q4 d10 q10 k4 k16 k10"), (8, "c3 f6 c6 f3"), (6, "")])
def test_the_fixed_handicap_points_are_those_of_the_protocol(size, points, monkeypatch):
    monkeypatch.setenv("TRELLIS_INTERPRET", "1")
    board = GtpBoard(trellis.load({"game": "go", "options": {"size": size, "komi": 1.25}}))
    assert board.fixed_handicap(9) == points.split()


def test_free_handicap_goes_beyond_the_fixed_points():
    placed, alive = answers("go", "place_free_handicap 10", "final_status_list alive")
    assert len(set(placed[2:].split())) == 10
    assert sorted(placed.split()) == sorted(alive.split())


def test_showboard_draws_the_board():
    assert "5 . . . . B . . . ." in answers("go", "play b e5", "showboard")[1].split("\n")


def test_the_search_gets_a_share_of_its_own_colours_time(monkeypatch):
    given, analyze = [], Engine.analyze

    def noting(self, position, *, time, nodes, **keywords):
        given.append(time)
        return analyze(self, position, nodes=5, **keywords)

    monkeypatch.setattr(Engine, "analyze", noting)
    commands = ["genmove b", "time_settings 100 0 0", "time_left b 10 5", "genmove w", "genmove b"]
    answers("go", *commands, "time_settings 0 1 0", "time_left w 0 0", "genmove w", engine="mcts:memory=4")
    assert given == [None, pytest.approx(4, rel=0.05), pytest.approx(1.8, rel=0.05), None]


@pytest.mark.parametrize(("main", "period", "stones"), [(60, 0, 0), (0, 1, 1), (0, 30, 5), (10, 30, 5)])
def test_a_clock_that_runs_by_itself_is_used_but_never_overstepped(main, period, stones):
    clock, spent = GtpClock(main, period, stones), []
    for _ in range(100):
        spent.append(clock.budget())
        clock.spend(spent[-1])
    if stones:
        assert 0.7 * period < sum(spent[-stones:]) < period
    else:
        assert 0.9 * main < sum(spent) < main


def test_a_game_that_gtp_cannot_express_is_refused_by_name():
    done = run("gtp", "cups", input="")
    assert (done.returncode, done.stdout, done.stderr) == (2, "", "error: GTP cannot take cups, which has chance\n")


def test_our_own_agent_plays_the_command_to_the_end():
    command = shlex.join([sys.executable, "-m", "trellis.cli", "gtp", "othello", "--engine", "mcts:nodes=20"])
    games = []
    trellis.tournament("othello", [f"gtp:{command}", "random"], games=2, workers=1, timeout=120, on_game=games.append)
    assert [game["info"]["end"] for game in games] == ["rules", "rules"]
