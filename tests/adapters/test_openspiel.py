"""Our games in OpenSpiel, its games in Trellis, and its search as an agent."""

import gc
import json
import pickle
import re
from importlib import import_module

import pytest

import trellis
from tests.arena.test_rotations import Relay
from tests.plugins.sample_games import TICTACTOE, start
from tests.plugins.test_players import Points, Race
from tests.support import GAMES, random_game, run
from trellis.plugins import check
from trellis.rules.sources import open_game

pyspiel = pytest.importorskip("pyspiel")
openspiel = import_module("trellis.adapters.openspiel")
openspiel_agent = import_module("trellis.agents.openspiel.bot")


@pytest.mark.parametrize("game", [*GAMES, TICTACTOE], ids=[*GAMES, "tictactoe"])
def test_openspiels_random_simulations_pass(game):
    name = f"trellis_{game}" if game in GAMES else openspiel.register(game)
    pyspiel.random_sim_test(pyspiel.load_game(name), num_sims=1, serialize=True, verbose=False)


@pytest.mark.parametrize("game", GAMES)
def test_a_game_goes_the_same_way_in_openspiel(game):
    positions = random_game(game, 3)
    state = pyspiel.load_game(f"trellis_{game}").new_initial_state()
    gc.collect()
    for position, token in zip(positions, positions[-1].history, strict=False):
        assert sorted(map(state.action_to_string, state.legal_actions())) == sorted(position.moves())
        assert {state.action_to_string(action): odds for action, odds in state.chance_outcomes()} == position.chances()
        state = state.child(state.string_to_action(token))
    first = {position.players[0]: 1, "draw": 0, position.players[1]: -1}[positions[-1].result]
    assert state.returns() == [first, -first]


@pytest.mark.parametrize(
    ("game", "seats", "returns"),
    [
        (Race, 1, [1]),
        (Race, 3, [-0.5, -0.5, 1]),
        (Race, 6, [-0.2] * 5 + [1]),
        (Relay, 4, [-1, 1, -1, 1]),
        (Points, 2, [60, 60.1]),
    ],
)
def test_openspiel_plays_our_games_for_any_table(game, seats, returns):
    native = pyspiel.load_game(openspiel.register(start(game, seats=seats)), {"seats": seats})
    pyspiel.random_sim_test(native, num_sims=3, serialize=True, verbose=False)
    state = native.new_initial_state()
    for step in range(6):
        assert state.current_player() == step % seats
        state.apply_action(state.string_to_action("one"))
    assert state.returns() == pytest.approx(returns)


def test_openspiels_games_for_more_players_have_a_winner():
    chosen = trellis.load({"game": "openspiel:pig(winscore=6)", "options": {"players": 3}, "moves": "stop stop"})
    assert (chosen.to_move, len(open_game("openspiel:maedn(players=4)").players)) == ("third", 4)
    assert chosen.play("roll").play("roll_6").play("stop").returns == {"first": 0, "second": 0, "third": 1}
    assert check(chosen, games=2).failure is None


def test_openspiels_games_for_one_are_played_for_points():
    results = trellis.tournament("openspiel:catch", ["openspiel:mcts,nodes=100", "random"], games=6, workers=1)
    assert [row.agent for row in results.standings] == ["openspiel:mcts,nodes=100", "random"]
    assert (results.for_points, results.standings[0].score) == (True, 1)
    walk = open_game("openspiel:cliff_walking").play("up")
    assert walk.scores == {"first": -1}
    assert openspiel_agent.make("mcts,nodes=3", 0)(walk) in walk.moves()


def test_options_are_parameters():
    state = pyspiel.load_game("trellis_cups(columns=5)").new_initial_state()
    assert str(state) == str(trellis.load({"game": "cups", "options": {"columns": 5}}))


def test_openspiels_minimax_solves_a_python_game():
    from open_spiel.python.algorithms.minimax import alpha_beta_search

    state = openspiel.state_for(open_game(TICTACTOE).play("b2").play("a2"))
    assert alpha_beta_search(state.get_game(), state)[0] == 1


def test_tictactoe_through_openspiel_is_a_draw():
    analysis = json.loads(run("solve", "openspiel:tic_tac_toe", "--json").stdout)
    assert (analysis["value"], analysis["exact"]) == (0.5, True)


def test_othello_has_its_published_counts():
    start = open_game("openspiel:othello")
    assert [trellis.perft(start, depth) for depth in range(1, 7)] == [4, 12, 56, 244, 1396, 8200]


@pytest.mark.parametrize("name", ["othello", "backgammon", "chess", "nim", "misere(game=hex(board_size=3))"])
def test_openspiels_games_pass_the_check(name):
    assert check(f"openspiel:{name}", games=1).failure is None


def test_playouts_in_openspiel_have_the_published_means():
    rules, state = trellis.rules.position.unwrap(open_game("openspiel:connect_four"))
    score, length = rules.core.playouts(state, 5000)
    assert (score, length) == (pytest.approx(0.5572, abs=0.025), pytest.approx(21.31, abs=0.4))


def test_parameters_are_options_or_part_of_the_name():
    named = open_game("openspiel:hex(board_size=3)").play("A1")
    chosen = trellis.load({"game": "openspiel:hex", "options": {"board_size": 3}, "moves": "a1"})
    assert named.moves() == chosen.moves()
    assert len(named.moves()) == 8
    assert pickle.loads(pickle.dumps(named)) == trellis.load(named.to_dict()) == named


def test_the_player_who_begins_is_the_first_even_where_openspiel_numbers_them_otherwise():
    assert open_game("openspiel:chess").to_move == "first"
    assert trellis.load({"game": "openspiel:chess", "moves": "f3 e5 g4 qh4"}).result == "second"


def test_moves_that_differ_only_in_case_get_different_tokens():
    position = trellis.load({"game": "openspiel:chess", "moves": "d4 e6 bd2 bb4 a4 bc3"})
    assert len([token for token in position.moves() if token.startswith("bxc3#")]) == 2


@pytest.mark.parametrize(
    ("name", "reason"),
    [
        ("kuhn_poker", "it has hidden information"),
        ("matrix_rps", "the players do not take turns"),
        ("pig(players=7)", "it is for 7 players, not 1 to 6"),
        ("othelo", "no such game; nearest: othello"),
        ("hex(size=3)", "unknown parameter 'size'"),
        ("hex(board_size=x)", "board_size: expected a value such as"),
        ("hex(board_size=3", "expected NAME or NAME("),
        ("misere(game=efg_game(filename=game.efg))", "may not make OpenSpiel read a file"),
    ],
)
def test_other_games_are_refused_with_the_reason(name, reason, capfd):
    with pytest.raises(trellis.PositionError, match=re.escape(reason)):
        trellis.load({"game": f"openspiel:{name}"})
    assert capfd.readouterr().err == ""


@pytest.mark.parametrize(("game", "native"), [("connect4", "connect_four"), ("breakthrough", "breakthrough")])
def test_the_agent_searches_openspiels_own_version_of_a_reference_game(game, native):
    for position in random_game(game, 1)[:-1]:
        state, tokens = openspiel_agent.counterpart(position)
        assert state.get_game().get_type().short_name == native
        assert sorted(tokens) == state.legal_actions()
        assert sorted(tokens.values()) == sorted(position.moves())


@pytest.mark.parametrize(
    ("document", "win"),
    [
        ({"game": "connect4", "moves": "121212"}, "1"),
        ({"game": "connect4", "setup": {"grid": ["......."] * 4 + ["ooo....", "xxx...."]}}, "4"),
        ({"game": "openspiel:tic_tac_toe", "moves": "x_0_0 o_1_0 x_0_1 o_1_1"}, "x_0_2"),
    ],
)
def test_the_agent_takes_a_win(document, win):
    assert openspiel_agent.make("mcts,nodes=200", 0)(trellis.load(document)) == win


def test_the_agent_is_seeded_and_plays_a_game_with_dice():
    positions = [position for position in random_game("cups", 2)[:-1] if position.to_move != "chance"][:8]
    one, again, other = (list(map(openspiel_agent.make("mcts,nodes=1", seed), positions)) for seed in (1, 1, 2))
    assert one == again != other
    assert all(token in position.moves() for token, position in zip(one, positions, strict=True))


@pytest.mark.timeout(60, method="thread")
def test_the_agent_stops_at_its_time():
    position = open_game("breakthrough")
    assert openspiel_agent.make("mcts,time=0.02", 0)(position) in position.moves()


@pytest.mark.parametrize("settings", ["minimax", "mcts,depth=2", "mcts,time=-1", "mcts,time=1,nodes=5", "mcts,nodes"])
def test_bad_settings_are_refused(settings):
    with pytest.raises(trellis.PositionError, match=r"^openspiel"):
        openspiel_agent.make(settings, 0)


@pytest.mark.parametrize(
    "document",
    [
        {"game": "openspiel:connect_four", "options": {"rows": 0}},
        {"game": "openspiel:hex(board_size=-3)"},
        {"game": "openspiel:misere(game=connect_four(rows=0))"},
    ],
    ids=str,
)
def test_parameters_that_crash_openspiel_are_bad_input(document):
    with pytest.raises(trellis.PositionError, match=r"OpenSpiel .*these parameters"):
        trellis.load(document)


def test_a_whole_number_serves_as_a_real_parameter():
    assert "komi=7," in str(open_game("openspiel:go(komi=7,board_size=5)"))
