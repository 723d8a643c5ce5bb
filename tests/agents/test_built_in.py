import itertools
from collections import Counter

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

import trellis
from tests.arena.matches import ROGUES, python_rogue, ugi_rogue
from tests.support import GAMES, random_game
from trellis.agents import Agent, make_agent
from trellis.agents.agent import Limits, LiveGame
from trellis.arena import referee
from trellis.arena.runs import tournament

SPECS = ["random", "greedy", "mcts:nodes=20", "mcts:plain=1,nodes=5", "alphabeta:depth=1", "auto:nodes=20,table=0"]


def connect4(moves):
    return trellis.load({"game": "connect4", "moves": moves})


def games_of(*agents, **settings):
    games = []
    tournament("connect4", agents, games=4, workers=1, on_game=games.append, **settings)
    return [game["moves"] for game in games]


@pytest.mark.parametrize("game", GAMES)
def test_every_built_in_agent_gives_a_legal_token(game):
    positions = [position for position in random_game(game, 1) if position.to_move in position.players]
    for spec in SPECS:
        with make_agent(spec, 1) as agent:
            for position in (positions[0], positions[len(positions) // 2], positions[-1]):
                assert agent.choose(position) in position.moves()


def test_random_plays_all_moves_alike():
    agent, start = make_agent("random", 3), connect4("")
    counts = Counter(agent.choose(start) for _ in range(7000))
    assert all(880 < counts[column] < 1120 for column in "1234567")


@pytest.mark.parametrize(("moves", "win"), [("172737", "4"), ("4141415", "1")])
def test_greedy_takes_a_win_for_either_player(moves, win):
    assert {make_agent("greedy", seed).choose(connect4(moves)) for seed in range(10)} == {win}


def test_greedy_breaks_ties_at_random():
    position = connect4("444444")  # Symmetric, so the best move has a twin.
    chosen = {int(make_agent("greedy", seed).choose(position)) for seed in range(60)}
    assert chosen == {8 - column for column in chosen}


def test_no_agent_moves_for_chance_or_after_the_end():
    roll = next(position for position in random_game("cups", 1) if position.to_move == "chance")
    for position, cause in ((roll, "chance"), (connect4("1212121"), "the game is over")):
        with pytest.raises(trellis.PositionError, match=cause):
            make_agent("random").choose(position)


def test_a_limit_in_a_spec_beats_the_runs():
    own = games_of("mcts:nodes=60", "random", nodes=2)
    assert own == games_of("mcts", "random", nodes=60) == games_of("mcts:nodes=60", "random", clock=0.001)
    assert own != games_of("mcts", "random", nodes=2)


@pytest.mark.parametrize(("clock", "reason"), [("3+0", "x lost on time, by 1.00 s"), ("1+1", "reached the limit")])
def test_each_move_is_charged_to_the_clock_and_earns_the_increment(clock, reason, monkeypatch):
    monkeypatch.setattr(referee, "monotonic", itertools.count().__next__)  # Every move takes one second.
    games = []
    tournament("connect4", ["random"] * 2, games=1, clock=clock, max_steps=7,
               opening_steps=0, workers=1, on_game=games.append)  # fmt: skip
    assert games[0]["info"]["reason"].startswith(reason)


@pytest.mark.parametrize("increment", [0, 0.01, 5])
def test_a_search_on_the_clock_spends_only_a_share_of_what_is_left(increment, monkeypatch):
    asked, search = [], trellis.Engine.search

    def spy(engine, rules, state, time=None, **_):
        asked.append(time)
        return search(engine, rules, state, nodes=1)

    monkeypatch.setattr(trellis.Engine, "search", spy)
    make_agent("auto").pick(LiveGame(connect4("4")), Limits(clocks=(100, 2), increments=(increment, increment)))
    assert 0.05 < asked[0] <= 1


@pytest.mark.parametrize(("base", "increment", "overhead", "moves"), [(1, 0, 0.01, 70), (10, 0, 0.01, 120),
                         (60, 0, 0.005, 220), (1, 0.005, 0.005, 1000), (0.1, 0.1, 0.01, 1000)])  # fmt: skip
def test_a_clock_lasts_although_each_move_costs_more_than_its_search(base, increment, overhead, moves):
    left = base
    for _ in range(moves):
        left -= Limits(clocks=(left, base), increments=(increment, increment)).budget(0) + overhead
        assert left > 0
        left += increment


def test_openspiels_search_takes_the_runs_limit():
    pytest.importorskip("pyspiel")
    assert games_of("openspiel:mcts", "random", nodes=30) == games_of("openspiel:mcts,nodes=30", "random", nodes=2)
    assert make_agent("openspiel:mcts").choose(connect4("121212"), nodes=10**12) == "1"  # More than a C++ int holds


@pytest.mark.parametrize(
    ("spec", "cause"),
    [
        ("mtcs", "did you mean 'mcts'"),
        ("", "unknown agent"),
        ("random:nodes=3", "unknown setting 'nodes'"),
        ("random:name=", "expected NAME=VALUE"),
        ("random:name=a,name=b", "given twice"),
        ("random:name=a\x1bb", "cannot be printed"),
        ("mcts:nodse=5", "did you mean 'nodes'"),
        ("mcts:nodes=-1", "nodes"),
        ("mcts:weights=nowhere.npz", "nowhere.npz"),
        ("python:nowhere.py:f", "there is no Python file 'nowhere.py'"),
        ("python:no_such_module:f", "No module named 'no_such_module'"),
        (f"python:{ROGUES}", "expected python:FILE_OR_MODULE:NAME"),
        (python_rogue("frist"), "did you mean 'first'"),
        (python_rogue("NoMethod"), "needs a method choose"),
        (python_rogue("first") + ",time=soon", "expected a number"),
        (python_rogue("Tuned") + ",colum=2", "unknown setting 'colum'; did you mean 'column'"),
        (python_rogue("Tuned") + ",column=left", "column: expected a number, not 'left'"),
        (python_rogue("first") + ",position=1", "unknown setting 'position'"),
        (python_rogue("first") + ",c", "expected NAME=VALUE, not 'c'"),
        (python_rogue("first") + ",c=1,c=2", "'c' is given twice"),
        ("ugi:", "expected ugi:COMMAND"),
        ("ugi:./no-such-engine", "cannot run './no-such-engine'"),
        ("ugi:engine 'open", "no closing quotation"),
        (ugi_rogue("none") + ",option.Hash=3", "unknown option 'Hash'"),
        ("openspiel:minimax", "openspiel"),
    ],
    ids=lambda value: value[-16:],
)
def test_a_bad_spec_is_refused_before_any_game_and_leaves_no_folder(spec, cause, tmp_path):
    with pytest.raises(trellis.PositionError, match=cause):
        tournament("connect4", ["random", "greedy", spec], out=tmp_path / "run", workers=1)
    assert not (tmp_path / "run").exists()


KINDS = ["random", "greedy", "auto", "mcts", "alphabeta", "python:a.py:f", "ugi:engine", "openspiel:mcts", "ugi", ""]
NAMES = ["name", "time", "nodes", "depth", "weights", "threads", "plain", "c", "option.A", "option.", " Time ", ""]
VALUES = ["1", "0", "-1", "0.5", "1e999", "nan", "9" * 40, "~", "~nobody-here/x", "'", "\\", "a=b", ":", "é", "２", ""]


def makes_or_refuses(kind, settings):
    try:
        agent = make_agent(kind + ("," if ":" in kind else ":") + settings)  # This starts no process.
    except trellis.PositionError as error:
        assert str(error).isprintable()
    else:
        assert isinstance(agent, Agent)


def test_any_value_of_any_setting_gives_an_agent_or_a_message_of_one_line():
    for kind, name, value in itertools.product(KINDS, NAMES, VALUES):
        makes_or_refuses(kind, f"{name}={value}")


@settings(max_examples=200)
@given(st.sampled_from(KINDS), st.lists(st.sampled_from([*NAMES, *VALUES, *"==,,\0\ud800"]) | st.text(max_size=3)))
def test_any_text_after_a_kind_gives_an_agent_or_a_message_of_one_line(kind, pieces):
    makes_or_refuses(kind, "".join(pieces))
