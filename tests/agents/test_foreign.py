import json

import pytest

import trellis
from tests.arena.matches import is_alive, noted_pids, python_rogue, ugi_rogue, wait_until
from tests.manual.pages import blocks
from tests.plugins.sample_games import TICTACTOE
from tests.support import ROOT
from trellis.agents import Forfeit, channel, foreign, make_agent
from trellis.arena.runs import tournament

START = trellis.load({"game": "connect4"})
FLAT = ROOT / "examples/agents/flat.py"


def play(spec, game="connect4", **settings):
    games = []
    standings = tournament(game, [spec, "random"], **{"games": 2, "workers": 1, "on_game": games.append, **settings})
    return standings, games


@pytest.mark.parametrize(
    ("spec", "reason"),
    [
        (python_rogue("raises"), "raised ZeroDivisionError: division by zero (rogues.py, line"),
        (python_rogue("segfaults"), "was ended by signal 11"),
        (python_rogue("exits"), "exited with status 1: out of ideas"),
        (python_rogue("floods"), "flooded its output"),
        (python_rogue("illegal"), "played an illegal move"),
        (python_rogue("forgets"), "it returned 'None', which is not a token"),
        (python_rogue("reads_input"), "raised EOFError"),
        (ugi_rogue("raises"), "exited with status 1: ZeroDivisionError"),
        (ugi_rogue("kills_itself"), "was ended by signal 9"),
        (ugi_rogue("floods"), "flooded its output"),
        (ugi_rogue("endless_line"), "flooded its output"),
        (ugi_rogue("illegal"), "played an illegal move"),
        (ugi_rogue("mute"), "sent bestmove without a move"),
        ("ugi:false", "exited with status 1"),
    ],
    ids=lambda value: value[-14:],
)
def test_an_agent_that_fails_under_a_node_limit_forfeits_and_the_run_goes_on(spec, reason):
    standings, games = play(spec, nodes=10)
    loser = standings.standings[-1]
    assert (loser.agent, loser.losses, loser.forfeits, standings.forfeits) == (spec, 2, 2, 2)
    for game, side in zip(games, "xo", strict=True):
        assert game["info"]["end"] == "forfeit"
        assert game["info"]["reason"].startswith(side)
        assert reason in game["info"]["reason"]
        assert game["info"]["reason"].isprintable()
        assert trellis.load(game).result is None


def test_a_program_that_closes_its_pipe_and_lives_on_forfeits(monkeypatch):
    monkeypatch.setattr(channel, "EXIT_SECONDS", 0.01)
    assert play(ugi_rogue("closes"), nodes=10, games=1)[1][0]["info"]["reason"] == "x closed its pipe"


@pytest.mark.parametrize("spec", [python_rogue("Hangs"), ugi_rogue("hangs"), ugi_rogue("babbles")], ids=range(3))
def test_a_hanging_agent_forfeits_and_leaves_no_process_not_even_its_children(spec, tmp_path, monkeypatch):
    monkeypatch.setenv("ROGUE_FOLDER", str(tmp_path))
    _, games = play(spec, nodes=10, timeout=0.2, games=1)
    assert games[0]["info"]["reason"] == "x gave no answer in 0.2 s"
    assert noted_pids(tmp_path)
    wait_until(lambda: not any(map(is_alive, noted_pids(tmp_path))))


def test_a_program_that_never_reads_or_answers_forfeits(monkeypatch):
    monkeypatch.setattr(foreign, "START_SECONDS", 0.1)
    _, games = play("ugi:sleep 600", timeout=0.1, games=1)
    assert games[0]["info"]["reason"] == "x gave no answer in 0.1 s"


@pytest.mark.parametrize("spec", [python_rogue("first"), ugi_rogue("none")], ids=["python", "ugi"])
def test_one_process_plays_all_the_games_and_ends_with_the_run(spec, tmp_path, monkeypatch):
    monkeypatch.setenv("ROGUE_FOLDER", str(tmp_path))
    standings, _ = play(spec, games=20)
    [pid] = noted_pids(tmp_path)
    assert standings.forfeits == 0
    assert not is_alive(pid)


def test_printing_does_not_disturb_a_python_agent(capfd):
    assert play(python_rogue("chatty"))[0].forfeits == 0
    assert capfd.readouterr().out == ""


def test_an_agent_that_oversteps_its_clock_loses_on_time():
    _, games = play(python_rogue("slow"), clock="0.01+0.001", games=1)
    assert games[0]["info"]["reason"].startswith("x lost on time")


def test_its_own_limit_frees_an_agent_from_the_clock():
    assert play(python_rogue("slow") + ",nodes=1", clock=0.001, games=1, max_steps=5)[0].forfeits == 0


def test_a_fault_in_the_rules_that_an_agent_meets_stops_the_run_and_is_no_forfeit(tmp_path):
    game = tmp_path / "brittle.py"
    source = TICTACTOE.read_text().replace("TicTacToe", "Brittle")
    game.write_text(source.replace('if "." in state else', 'if 1 / (state.count(".") - 6) else'))
    with pytest.raises(trellis.PositionError, match=r"brittle\.py, line \d+, in result: ZeroDivisionError.*\n +return"):
        play(f"python:{FLAT}:FlatMonteCarlo", game, games=1, opening_steps=0, max_steps=1)


@pytest.mark.parametrize("name", ["take_a_win", "FlatMonteCarlo"])
def test_python_agents_that_use_random_numbers_repeat_their_games(name):
    spec = f"python:{FLAT}:{name},nodes=1"
    standings, games = play(spec, "cups", games=2)
    assert standings.forfeits == 0
    assert play(spec, "cups", games=2, workers=2)[1] == games


def test_a_module_in_the_working_folder_gets_the_limits_that_it_has_parameters_for(tmp_path, monkeypatch):
    (tmp_path / "mine.py").write_text("def by_limit(position, nodes=3, time=None):\n    return str(nodes)\n")
    monkeypatch.chdir(tmp_path)
    with make_agent("python:mine:by_limit") as agent:
        assert [agent.choose(START, nodes=5), agent.choose(START, depth=2)] == ["5", "3"]
    with make_agent("python:mine.py:by_limit,nodes=6") as agent:
        assert agent.choose(START, nodes=5) == "6"


@pytest.mark.parametrize(
    ("name", "settings", "given"),
    [
        ("Tuned", "column=2, label=007,name=mine,Wide=true,depth=3", [2, 3, "007", True]),
        ("takes_any", "c=1.5,n=-2,on=False,url=a:b,nodes=5", {"c": 1.5, "n": -2, "on": False, "url": "a:b"}),
    ],
)
def test_settings_reach_a_python_agent_as_keywords(name, settings, given):
    with make_agent(f"{python_rogue(name)},{settings}") as agent, pytest.raises(Forfeit) as forfeit:
        agent.choose(START)
    assert f"ValueError: {given} (rogues.py" in str(forfeit.value)


def test_the_name_of_an_agents_file_may_hold_what_a_setting_does(tmp_path):
    (tmp_path / "a,c=1.py").write_text("def fixed(position, c=3):\n    return c\n")
    for settings, move in (("", "3"), (",c=5", "5")):
        with make_agent(f"python:{tmp_path}/a,c=1.py:fixed{settings}") as agent:
            assert agent.choose(START) == move


def test_an_agent_plays_again_after_a_forfeit(tmp_path, monkeypatch):
    monkeypatch.setenv("ROGUE_FOLDER", str(tmp_path))
    (tmp_path / "gate").touch()
    with make_agent(python_rogue("waits_for_gate"), timeout=0.01) as agent:
        with pytest.raises(Forfeit, match="gave no answer"):
            agent.choose(trellis.load({"game": "connect4", "moves": "2345672"}))
        (tmp_path / "gate").unlink()  # The late answer must not be taken for the next one.
        assert agent.choose(trellis.load({"game": "connect4", "moves": "111111"}), time=30) == "2"


def test_a_ugi_engine_hears_the_protocol_in_order(tmp_path):
    spec = ugi_rogue("none", tmp_path / "log") + ",option.skill level=3"
    with make_agent(spec) as agent:
        assert agent.choose(START.play("4"), time=0.25) == "1"
    assert (tmp_path / "log").read_text().splitlines() == [
        "ugi", "setoption name Skill Level value 3", "isready",
        "setoption name Game value connect4", "uginewgame", "isready",
        "position startpos moves 4", "isready", "go movetime 250", "quit",
    ]  # fmt: skip


def test_a_ugi_engine_hears_both_clocks(tmp_path):
    play(ugi_rogue("none", tmp_path / "log"), clock="60+0.5", games=1)
    assert "go p1time 60000 p2time 60000 p1inc 500 p2inc 500\n" in (tmp_path / "log").read_text()


@pytest.mark.parametrize(
    ("limits", "go"),
    [({"time": 9, "nodes": 5, "depth": 2}, "go movetime 9000"), ({"nodes": 5, "depth": 2}, "go nodes 5")],
)
def test_a_ugi_engine_hears_one_kind_of_limit_and_the_run_says_which(limits, go, tmp_path, caplog):
    play(ugi_rogue("none", tmp_path / "log"), games=1, **limits)
    assert {line for line in (tmp_path / "log").read_text().splitlines() if line.startswith("go")} == {go}
    assert f"gets only that of {next(iter(limits))}" in caplog.text


def test_options_reach_a_ugi_engine_as_a_fen_of_one_word(tmp_path):
    position = trellis.load({"game": "cups", "options": {"columns": 7}, "moves": "p@a2", "info": {"a b": 1}})
    with make_agent(ugi_rogue("none", tmp_path / "log")) as agent, pytest.raises(Forfeit):
        agent.choose(position, depth=2)
    *_, command, _, go = (tmp_path / "log").read_text().splitlines()
    _, kind, fen, *moves = command.split()
    assert (kind, moves, go) == ("fen", ["moves", "p@a2"], "go depth 2")
    assert json.loads(fen) == {"format": 1, "game": "cups", "options": {"columns": 7}}


def test_the_manuals_subclass_of_agent_plays_from_a_spec(tmp_path):
    (code,) = (text for _, text in blocks("docs/agents.md") if "(Agent)" in text)
    (tmp_path / "leftmost.py").write_text(code)
    with make_agent(f"python:{tmp_path / 'leftmost.py'}:Leftmost") as agent:
        assert agent.choose(trellis.load({"game": "connect4", "moves": "111111"}), nodes=5) == "2"
