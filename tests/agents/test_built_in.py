from collections import Counter

import pytest

import trellis
from tests.arena.matches import ROGUES, python_rogue, ugi_rogue
from tests.support import GAMES, random_game
from trellis.agents import make_agent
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
    left, right = sorted({int(make_agent("greedy", seed).choose(position)) for seed in range(30)})
    assert left + right == 8


def test_no_agent_moves_for_chance_or_after_the_end():
    roll = next(position for position in random_game("cups", 1) if position.to_move == "chance")
    for position, cause in ((roll, "chance"), (connect4("1212121"), "the game is over")):
        with pytest.raises(trellis.PositionError, match=cause):
            make_agent("random").choose(position)


def test_a_limit_in_a_spec_beats_the_runs():
    own = games_of("mcts:nodes=60", "random", nodes=2)
    assert own == games_of("mcts", "random", nodes=60) == games_of("mcts:nodes=60", "random", clock=0.001)
    assert own != games_of("mcts", "random", nodes=2)


def test_a_search_manages_its_clock():
    standings = tournament("connect4", ["auto", "random"], games=2, clock="1+0.01", workers=1, max_steps=10)
    assert standings.forfeits == 0


def test_openspiels_search_takes_the_runs_limit():
    pytest.importorskip("pyspiel")
    assert games_of("openspiel:mcts", "random", nodes=30) == games_of("openspiel:mcts,nodes=30", "random", nodes=2)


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
