import json
import os
import queue
import re
import shlex
import sys
import time

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

import trellis
from tests.support import random_game, run
from trellis.agents.ugi_server import UgiServer
from trellis.arena.runs import tournament
from trellis.exact.cache import Shelf
from trellis.search import engine


def converse(*lines, game="connect4"):
    answers = []
    UgiServer(trellis.load({"game": game}), "auto", answers.append).serve(lines)
    return answers


def test_the_handshake():
    name, author, *options, done, ready = converse("ugi", "", "isready")
    assert (name.split()[:3], author.split()[:2]) == (["id", "name", "Trellis"], ["id", "author"])
    assert [option.split()[2] for option in options] == ["Game", "Engine", "Threads", "Hash", "Seed"]
    assert (done, ready) == ("ugiok", "readyok")


@pytest.mark.parametrize(
    "limit", ["nodes 1", "depth 2", "depth 0", "movetime 20", "p1time 500 p2time 500 p1inc 10 p2inc 10", "infinite"]
)
def test_every_kind_of_go_gives_info_and_one_move(limit):
    *_, info, best = converse("position startpos moves 4 4", f"go {limit}")
    assert {"info", "nodes", "time", "nps", "score"} <= set(info.split())
    assert best in [f"bestmove {column}" for column in "1234567"]


def test_a_forced_win_is_reported_as_mate():
    *_, info, best = converse("position startpos moves 1 7 2 7 3 6", "go nodes 1000")
    assert (info.partition(" score ")[2], best) == ("mate 1 pv 4", "bestmove 4")


def test_isready_is_answered_during_a_search_and_stop_ends_it():
    answers = queue.Queue()

    def runner():
        yield "go infinite"
        yield "isready"
        while (line := answers.get(timeout=60)) != "readyok":
            assert line.startswith("info")
        yield "stop"
        assert answers.queue[-1].startswith("bestmove")
        yield "quit"
        pytest.fail("read on after quit")

    UgiServer(trellis.load({"game": "centerpede"}), "mcts", answers.put).serve(runner())


def test_an_endless_search_keeps_its_move_until_stop_even_with_a_proof():
    answers = queue.Queue()

    def runner():
        yield "position startpos moves 1 7 2 7 3 6"
        yield "go infinite"
        while "mate" not in answers.get(timeout=60):
            pass
        for _ in range(100):
            yield "isready"
            assert not answers.get(timeout=60).startswith("bestmove")
            time.sleep(0)
        yield "stop"

    UgiServer(trellis.load({"game": "connect4"}), "mcts", answers.put).serve(runner())
    assert answers.queue[-1] == "bestmove 4"


@pytest.mark.filterwarnings("error::pytest.PytestUnhandledThreadExceptionWarning")
def test_a_runner_that_stops_reading_ends_the_server_and_not_just_its_thread():
    def write(line):
        raise BrokenPipeError

    with pytest.raises(BrokenPipeError):
        UgiServer(trellis.load({"game": "connect4"}), "mcts", write).serve(["go nodes 5"])


@pytest.mark.parametrize(
    ("moves", "responses"),
    [("4", "false false none"), ("4 4", "true false none"), ("1 2 1 2 1 2 1", "true true p1win"),
     (" ".join("211131416572345677654327654322345677654321"), "false true p2win")],
)  # fmt: skip
def test_queries(moves, responses):
    queries = ["query p1turn", "query gameover", "query result"]
    answers = converse("position startpos moves 4 4 4", f"position startpos moves {moves}", *queries)
    assert answers == [f"response {word}" for word in responses.split()]


def test_a_player_with_two_actions_is_asked_twice():
    positions = random_game("centerpede", 1)[:6]
    lines = [line for p in positions for line in (f"position startpos moves {' '.join(p.history)}", "query p1turn")]
    expected = [f"response {str(p.to_move == p.players[0]).lower()}" for p in positions]
    assert converse(*lines, game="centerpede") == expected


def test_a_fen_is_a_document_and_go_at_a_chance_step_draws_an_outcome():
    roll = next(position for position in random_game("cups", 1, options={"columns": 7}) if position.chances())
    fen = json.dumps({"game": "cups", "options": {"columns": 7}, "info": " moves "})
    [answer] = converse(f"position fen {fen} moves {' '.join(roll.history)}", "go nodes 5")
    assert answer.split()[1] in roll.chances()


def draws(*setup, games=6):
    """What a server draws at the first chance step of each game."""
    roll = next(position for position in random_game("creepers", 1) if position.chances())
    game = ["isready", "uginewgame", f"position startpos moves {' '.join(roll.history)}", *["go nodes 1"] * 20]
    answers = [answer for answer in converse(*setup, *game * games, game="creepers") if answer != "readyok"]
    return [tuple(answers[first : first + 20]) for first in range(0, len(answers), 20)]


def test_each_game_has_other_draws_and_only_a_seed_repeats_them():
    seed = "setoption name Seed value 7"
    assert len(set(draws(seed))) == 6
    assert draws(seed) == draws(seed) != draws("setoption name Seed value 8")
    assert len({*draws(), *draws()}) == 12


def test_weights_are_refused_before_readyok_and_only_once():
    error, *answers = converse("setoption name Engine value auto:weights=missing.npz", "isready", "isready")
    assert error.startswith("info string error: ")
    assert ("missing.npz" in error, answers) == (True, ["readyok", "readyok"])


@pytest.mark.parametrize("origin", ["startpos", 'fen {"game":"cups","options":{"columns":6}}'])
def test_after_readyok_nothing_is_left_to_load_and_a_search_is_as_without_it(origin, monkeypatch):
    def untimed(answers):
        return [re.sub(r"time \d+ nps \d+", "", answer) for answer in answers[-2:]]

    answers, load = [], engine.evaluator_for
    monkeypatch.setattr(engine, "evaluator_for", lambda *given: answers.append("loading") or load(*given))
    game = ["uginewgame", "isready", f"position {origin}", "isready", "go nodes 300"]
    UgiServer(trellis.load({"game": "connect4"}), "mcts:table=0", answers.append).serve(game * 2)
    assert "loading" not in answers[[index for index, line in enumerate(answers) if line == "readyok"][1] :]
    ready = untimed(answers)
    assert ready == untimed(converse("setoption name Engine value mcts:table=0", f"position {origin}", "go nodes 300"))


def test_a_table_is_built_before_readyok(tmp_path, monkeypatch):
    monkeypatch.setenv("TRELLIS_CACHE", str(tmp_path))
    events = []
    monkeypatch.setattr(Shelf, "build", lambda *_: events.append("build"))
    UgiServer(trellis.load({"game": "cups"}), "auto", events.append).serve(["isready", "uginewgame", "isready"])
    assert events == ["build", "readyok", "readyok"]


@pytest.mark.parametrize(
    ("position", "result"),
    [("startpos moves 9", "p2win"), ("startpos moves 4 none none", "p1win"), ("startpos moves 4 4 4 4 4 4 4", "p2win"),
     ("startpos moves 1 2 1 2 1 2 1 2", "p1win"), ("fen {", "none")],
)  # fmt: skip
def test_a_bad_position_ends_the_game_against_whoever_made_the_illegal_step(position, result):
    queries = ["query gameover", "query result"]
    error, *answers = converse("position startpos moves 4", f"position {position}", *queries, "uginewgame", *queries)
    assert error.startswith("info string error: ")
    assert answers == ["response true", f"response {result}", "response false", "response none"]


def test_options_choose_the_game_and_the_search():
    lines = ["setoption name game value breakthrough", "setoption name Engine value alphabeta:depth=1"]
    *_, best = converse(*lines, "setoption name Hash value 8", "uginewgame", "position startpos", "go")
    assert best.split()[1] in trellis.load({"game": "breakthrough"}).moves()


@pytest.mark.parametrize(
    "line",
    ["position startpos moves 9", "position fen {", "position fen", "position", "position startpos 4",
     'position fen {"game": "chess"}', "position startpos moves 1 2 1 2 1 2 1"],
)  # fmt: skip
def test_a_bad_or_finished_position_is_never_searched(line):
    *errors, best, ready = converse("position startpos moves 4", line, "go nodes 5", "isready")
    assert errors
    assert all(error.startswith("info string error: ") for error in errors)
    assert (best, ready) == ("bestmove none", "readyok")


@pytest.mark.parametrize("line", ["uci\x1b", "setoption name Threads value many", "setoption name Engine value x",
                                  "setoption", "go nodes", "go nodes -1", "query weather"])  # fmt: skip
def test_a_bad_command_is_explained_and_the_server_goes_on(line):
    answers = converse(line, "go nodes 5")
    assert any(answer.startswith("info string error: ") and answer.isprintable() for answer in answers)
    assert answers[-1][-1] in "1234567"


BEGINNINGS = [
    "position", "position startpos moves", "position fen", 'position fen {"game":"cups"} moves', "go", "query",
    "setoption name Game value", "setoption name Engine value", "setoption name Seed value", "setoption name",
    "ugi", "uginewgame", "isready", "stop", "?",
]  # fmt: skip
WORDS = [
    "moves", "value", "infinite", "movetime", "nodes", "depth", "p1time", "p2inc", "p1turn", "result", "4", "0", "-1",
    "1e999", "nan", "p@a2", "roll:tie", "cups", "mcts:weights=", "{}", "[]", "null", '""', "{", "\0", "\x1b",
]  # fmt: skip
LINES = st.builds(
    lambda beginning, words: " ".join([beginning, *words]),
    st.sampled_from(BEGINNINGS),
    st.lists(st.sampled_from(WORDS) | st.text(max_size=3), max_size=4),
)


@pytest.mark.filterwarnings("error::pytest.PytestUnhandledThreadExceptionWarning")
@settings(max_examples=200)
@given(st.lists(LINES, min_size=1, max_size=5))
def test_whatever_is_sent_each_go_and_query_gets_one_answer_of_two_words(lines):
    answers = converse(*(sent for line in lines for sent in (line, "stop")), "isready")
    assert answers[-1] == "readyok"
    assert all(answer.isprintable() for answer in answers)
    for command, reply in (("go", "bestmove"), ("query", "response")):
        lengths = [len(answer.split()) for answer in answers if answer.startswith(reply)]
        assert lengths == [2] * sum(line.startswith(command) for line in lines)


def test_a_closed_input_ends_the_command():
    done = run("ugi", "connect4", preexec_fn=lambda: os.close(0))
    assert (done.returncode, done.stdout) == (2, "")
    assert done.stderr == "error: standard input: cannot be read: it is closed\n"


def test_the_command_reads_windows_lines_and_ends_with_its_input():
    done = run("ugi", "connect4", input="\ufeffugi\r\nposition startpos moves 1 7 2 7 3 6\r\ngo nodes 500\r\n")
    assert (done.returncode, done.stderr, done.stdout.splitlines()[-1]) == (0, "", "bestmove 4")


def test_our_runner_and_our_server_play_a_dice_game_with_options():
    server = "ugi:" + shlex.join([sys.executable, "-m", "trellis.cli", "ugi", "connect4"]) + ",option.Engine=mcts"
    start = trellis.load({"game": "cups", "options": {"columns": 7}})
    results = tournament(start, [server, "random"], games=4, nodes=30, workers=1)
    assert (results.games, results.forfeits) == (4, 0)
