import json
import re
import shlex
import subprocess
import sys
from pathlib import Path

import pytest

import trellis
from bench import gnubg, ladder
from bench.programs import find
from tests.support import ROOT, random_game
from trellis.agents import Forfeit, make_agent
from trellis.agents.channel import Channel
from trellis.agents.notation import UciNotation
from trellis.rules.position import unwrap

GAME_OF = {"uci": "losalamos", "gtp": "go"}
PROMOTING = {"pieces": {"white king": "a1", "black king": "f3", "white pawn": "c5"}, "quiet_moves": 7}


class Scripted:
    def __init__(self, folder):
        self.log = folder / "log"

    def __call__(self, protocol, *script):
        words = [sys.executable, "-S", str(Path(__file__).with_name("scripted.py")), protocol, str(self.log), *script]
        return f"{protocol}:{shlex.join(words)}"

    def heard(self, *commands):
        return [line for line in self.log.read_text().splitlines() if not commands or line.split()[0] in commands]


@pytest.fixture
def engine(tmp_path):
    return Scripted(tmp_path)


def play(spec, game, other="random", **settings):
    games, start = [], trellis.load(game) if isinstance(game, dict) else game
    settings = {"games": 1, "workers": 1, "opening_steps": 0, "on_game": games.append, **settings}
    return trellis.tournament(start, [spec, other], **settings), games


def choose(spec, document, **limits):
    with make_agent(spec) as agent:
        return agent.choose(trellis.load(document), **limits)


@pytest.mark.parametrize(
    ("protocol", "script", "reason"),
    [
        ("uci", "go=die", "exited with status 1: out of ideas"),
        ("uci", "go=hang", "gave no answer in 0.5 s"),
        ("uci", "go=flood", "flooded its output"),
        ("uci", "go=bestmove a2a4", "played an illegal move: 'a2a4'"),
        ("uci", "go=bestmove (none)", "played an illegal move: '(none)'"),
        ("gtp", "genmove=die", "exited with status 1: out of ideas"),
        ("gtp", "genmove=hang", "gave no answer in 0.5 s"),
        ("gtp", "genmove=flood", "flooded its output"),
        ("gtp", "genmove== i5", "played an illegal move: 'i5'"),
        ("gtp", "genmove=? no idea", "refused 'genmove b': 'no idea'"),
        ("gtp", "boardsize=die", "exited with status 1"),
    ],
)
def test_an_engine_that_fails_forfeits_with_the_cause(engine, protocol, script, reason):
    timeout = 0.5 if "hang" in script else 60
    standings, [game] = play(engine(protocol, script), GAME_OF[protocol], nodes=1, timeout=timeout)
    assert (standings.forfeits, game["info"]["end"], game["info"]["score"]) == (1, "forfeit", 0)
    assert reason in game["info"]["reason"]


@pytest.mark.parametrize(("protocol", "script"), [("uci", "go=bestmove resign"), ("gtp", "genmove== Resign")])
def test_a_resignation_loses_but_is_no_forfeit_and_keeps_the_process(engine, protocol, script, tmp_path):
    standings, games = play(engine(protocol, script), GAME_OF[protocol], games=2, out=tmp_path / "run")
    assert (standings.forfeits, standings.standings[0].agent, standings.standings[0].wins) == (0, "random", 2)
    assert [game["info"]["end"] for game in games] == ["resignation"] * 2
    assert len(engine.heard("uci", "list_commands")) == 1
    assert play(engine(protocol, script), GAME_OF[protocol], games=2, out=tmp_path / "run")[1] == games


def test_a_uci_engine_hears_the_variant_the_opening_and_every_limit(engine):
    spec = engine("uci", "go=info depth 1|bestmove b5a4 ponder b2b3") + ",option.hash=8,name=fairy"
    assert choose(spec, {"game": "losalamos", "moves": "a2-a3 f5-f4 a3-a4"}, time=0.25, nodes=9, depth=2) == "b5xa4"
    assert engine.heard() == [
        "uci", "setoption name Hash value 8", "isready",
        "setoption name UCI_Variant value losalamos", "ucinewgame", "isready",
        "position startpos moves a2a3 f5f4 a3a4", "isready", "go movetime 250 nodes 9 depth 2", "quit",
    ]  # fmt: skip


def test_a_uci_engine_hears_a_setup_as_a_fen_and_may_promote(engine):
    assert choose(engine("uci", "go=bestmove c5c6n"), {"game": "losalamos", "setup": PROMOTING}) == "c5-c6=n"
    assert engine.heard("position") == ["position fen 6/2P3/6/5k/6/K5 w - - 7 1"]


def test_a_uci_engine_hears_both_clocks(engine):
    play(engine("uci", "go=bestmove resign"), "breakthrough", clock="60+0.5")
    assert engine.heard("go") == ["go wtime 60000 btime 60000 winc 500 binc 500"]


def test_a_game_of_ones_own_needs_only_the_name_of_a_variant(engine):
    spec, game = engine("uci", "go=bestmove a2b3"), str(ROOT / "examples/kit/breakthrough.py")
    with pytest.raises(trellis.PositionError, match="UCI cannot take kit-breakthrough, which names no variant"):
        play(spec, game)
    assert play(spec + ",option.UCI_Variant=breakthrough", game, max_steps=1)[1][0]["moves"] == ["a2-b3"]


def test_a_gtp_engine_hears_the_game_its_options_and_the_opening_through_its_own_chatter(engine):
    spec = engine("gtp", "list_commands== play|set_random_seed", "genmove=====|thinking|= J9") + ",option.level=3"
    assert choose(spec, {"game": "go", "moves": "e5 pass"}, time=1.5) == "j9"
    assert engine.heard() == [
        "list_commands", "boardsize 9", "clear_board", "komi 7.5", "set_random_seed 0", "level 3",
        "play b e5", "play w pass", "time_settings 0 2 1", "time_left b 2 1", "genmove b", "quit",
    ]  # fmt: skip


def test_a_gtp_engine_hears_each_move_once_and_its_clock_and_both_times_are_recorded(engine):
    spec = engine("gtp", "genmove== a1", "genmove== resign", "time_settings=? unknown command")
    _, [game] = play(spec, "hex", clock="60+100")
    assert engine.heard("play") == [f"play w {game['moves'][1]}"]
    assert engine.heard("time_settings", "komi") == ["time_settings 60 0 0"]
    first, second = (int(line.split()[2]) for line in engine.heard("time_left"))
    assert first == 60 < second <= 160
    assert game["info"]["actions"] == {"black": 2, "white": 1}
    assert game["info"]["seconds"]["black"] > 0


def test_a_gtp_engine_with_its_own_time_settings_hears_no_others(engine, caplog):
    play(engine("gtp", "genmove== resign") + ",option.time_settings=0 1 0", "go", time=0.1)
    assert set(engine.heard("time_settings", "time_left")) == {"time_settings 0 1 0"}
    assert "GTP" not in caplog.text


@pytest.mark.parametrize(("limit", "warning"), [({"time": 0.1}, "gets 1 s for a move"), ({"nodes": 5}, "gets none")])
def test_a_run_warns_of_a_limit_that_gtp_cannot_carry(engine, caplog, limit, warning):
    play(engine("gtp", "genmove== resign"), "go", **limit)
    assert warning in caplog.text


def test_a_gtp_engine_whose_move_was_not_played_gets_the_game_anew(engine):
    games = []
    spec = engine("gtp", "genmove== pass")
    trellis.selfplay("go", spec, games=1, noise=1, opening_steps=0, max_steps=2, workers=1, on_game=games.append)
    assert engine.heard("clear_board", "play", "genmove")[-4:] == [
        "genmove b", "clear_board", f"play b {games[0]['moves'][0]}", "genmove w",
    ]  # fmt: skip


def test_a_forced_pass_is_neither_asked_for_nor_sent_where_the_game_says_so(engine):
    moves = ["d3", "c3", "b3", "b2", "f5", "a3", "a1", "c1"]
    assert choose(engine("gtp", "genmove=die"), {"game": "othello", "moves": moves}) == "pass"
    assert choose(engine("gtp", "genmove== e3"), {"game": "othello", "moves": [*moves, "pass"]}) == "e3"
    assert engine.heard("play", "genmove")[-2:] == ["play w c1", "genmove w"]


def test_a_gtp_engine_hears_a_setup_as_stones(engine):
    setup = {"to_move": "white", "pieces": {"black": "c3 g7"}}
    assert choose(engine("gtp", "genmove== e5"), {"game": "go", "setup": setup}) == "e5"
    assert sorted(engine.heard("play", "genmove")) == ["genmove w", "play b c3", "play b g7"]


@pytest.mark.parametrize(
    ("protocol", "script", "game", "cause"),
    [
        ("uci", "", "cups", "UCI cannot take cups, which has chance"),
        ("uci", "", "go", "UCI cannot take go, in which not every step moves a piece"),
        ("uci", "", "connect4", "UCI cannot take connect4"),
        ("uci", "uci=option name UCI_Variant type combo var chess|uciok", "losalamos", "UCI_Variant 'losalamos'"),
        ("gtp", "", "losalamos", "GTP cannot take losalamos, in which not every step is a pass or places"),
        ("gtp", "", "yavalath", "GTP cannot take yavalath"),
        ("gtp", "boardsize=? unacceptable size", "hex", "refused 'boardsize 11': 'unacceptable size'"),
        ("gtp", "list_commands== list_games|set_game;list_games== Othello", "go", "it plays only 'Othello'"),
        ("gtp", "", {"game": "othello", "setup": {"to_move": "white"}}, "only add stones to an empty board"),
        ("gtp", "", {"game": "go", "setup": {"ko": "a1"}}, "it has no command for ko"),
        ("gtp", "play=? no", {"game": "go", "setup": {"pieces": {"white": "a1"}}}, "the engine refused 'play w a1'"),
    ],
)
def test_what_cannot_be_expressed_is_refused_before_any_game(engine, protocol, script, game, cause, tmp_path):
    with pytest.raises(trellis.PositionError, match=re.escape(cause)):
        play(engine(protocol, *script.split(";")), game, out=tmp_path / "run")
    assert not (tmp_path / "run/run.json").exists()


@pytest.mark.parametrize(
    ("protocol", "option", "cause"),
    [("uci", "Hush=1", "did you mean 'Hash'"), ("gtp", "levl=1", "refused 'levl 1'"), ("gtp", "komi=0", "own option")],
)
def test_a_bad_option_is_refused(engine, protocol, option, cause):
    with pytest.raises(trellis.PositionError, match=cause):
        play(engine(protocol, "levl=? unknown command") + f",option.{option}", GAME_OF[protocol])


def test_a_late_line_of_the_book_is_refused_before_any_game(engine, tmp_path):
    lines = [{"game": "othello", "moves": "d3"}, {"game": "othello", "setup": {"to_move": "white"}}]
    (tmp_path / "book.jsonl").write_text("\n".join(map(json.dumps, lines)))
    with pytest.raises(trellis.PositionError, match="line 2 of the book: GTP cannot carry this setup"):
        play(engine("gtp"), "othello", book=tmp_path / "book.jsonl", games=4)
    assert not engine.heard("genmove")


@pytest.mark.parametrize("game", ["losalamos", "breakthrough"])
def test_fairy_stockfish_finds_the_same_moves_in_our_fens(game):
    positions = random_game(game, seed=3)[:-1]
    notation, channel = UciNotation(unwrap(positions[0])[0]), Channel([find("fairy-stockfish")], ".")
    try:
        for _, state in map(unwrap, positions):
            request = f"setoption name UCI_Variant value {game}\n" * (state == notation.rules.start())
            lines = channel.ask(f"{request}position fen {notation.fen(state)}\ngo perft 1", 60)
            theirs = []
            while not (line := next(lines)).startswith("Nodes"):
                theirs += re.findall(r"^(\w+): 1$", line)
            assert sorted(theirs) == sorted(notation.legal(state))
    finally:
        channel.close()


@pytest.mark.parametrize(
    ("game", "rung", "steps"),
    [("losalamos", "100 nodes", 200), ("othello", "depth 1", 200), ("go", "level 1", 6), ("backgammon", "0-ply", 60)],
)
def test_the_ladders_real_engines_play(game, rung, steps):
    standings, games = play(ladder.opponent(game, rung), game, max_steps=steps, timeout=120)
    assert standings.forfeits == 0, games[0]["info"]["reason"]
    assert len(games[0]["moves"]) == steps or standings.standings[-1].agent == "random"
    assert ladder.seconds_per_action(games)[0] > 0


def test_gnu_backgammon_must_report_the_plies_that_were_asked_for():
    rolled, driver = trellis.load({"game": "backgammon", "moves": "roll:3-1"}), gnubg.Gnubg(1)
    try:
        assert sorted(driver.turn(rolled)) == ["p6-p5", "p8-p5"]
        driver._plies = 0
        with pytest.raises(Forfeit, match="reported 1 plies, not 0"):
            driver.turn(rolled)
    finally:
        driver.close()


def test_the_ladder_starts_the_release_whatever_the_current_folder_holds(tmp_path, monkeypatch):
    for name in ("release", "current"):
        (package := tmp_path / name / "trellis").mkdir(parents=True)
        (package / "__init__.py").touch()
        (package / "cli.py").write_text(f"print({name!r})")
    monkeypatch.setattr(ladder, "build", lambda revision: tmp_path / "release")
    command = ladder.opponent("creepers", ladder.RELEASE).removeprefix("ugi:").partition(",time=")[0]
    assert subprocess.check_output(shlex.split(command), cwd=tmp_path / "current", text=True) == "release\n"
