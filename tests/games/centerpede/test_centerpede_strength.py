from itertools import pairwise

import pytest

import trellis
from tests.support import ROOT, random_game, vectors
from trellis.rules.contract import NOBODY
from trellis.rules.position import unwrap

RULES, START = unwrap(trellis.load({"game": "centerpede"}))
CORE = RULES.core
ENGINES = ["mcts", "alphabeta"]


def setup(white, black, **rest):
    return trellis.load({"game": "centerpede", "setup": {"white": white, "black": black, **rest}})


def terms(white, black, **rest):
    return dict(zip(RULES.terms, CORE.terms_of(unwrap(setup(white, black, **rest))[1]), strict=True))


def can_force_win(state, player, steps):
    if CORE.turn_of(state) == NOBODY:
        return CORE.result_of(state) == 1 - player
    if not steps:
        return False
    outcomes = (can_force_win(CORE.after(state, move), player, steps - 1) for move in CORE.moves_of(state))
    return any(outcomes) if CORE.turn_of(state) == player else all(outcomes)


@pytest.fixture(scope="module")
def games():
    """The unfinished states of some random games."""
    return [[unwrap(position)[1] for position in random_game("centerpede", seed)[:-1]] for seed in range(30)]


@pytest.mark.parametrize("engine", ENGINES)
@pytest.mark.parametrize("case", vectors("centerpede-wins"), ids=lambda case: f"in {case['actions']}")
def test_a_forced_win_is_proven_at_its_length(case, engine):
    analysis = trellis.analyze(trellis.load(case["position"]), engine=engine, nodes=20_000_000, top=1)
    assert (analysis.value, analysis.exact, analysis.ends_in) == (1, True, case["actions"])
    assert analysis.best in case["winning"]


@pytest.mark.parametrize("engine", ENGINES)
def test_a_win_that_needs_both_actions_is_exact_before_and_after_the_first(engine):
    position = setup({"queen": ["h13"]}, {"queen": ["h2"]})
    for best in ("h13-h14", "h14-h15"):
        analysis = trellis.analyze(position, engine=engine, nodes=5000)
        assert (analysis.to_move, analysis.value, analysis.exact, analysis.best) == ("white", 1, True, best)
        position = position.play(best)
    assert position.result == "white"


def test_the_example_with_a_forced_win_has_one():
    analysis = trellis.solve(trellis.load(ROOT / "examples/centerpede-win.json"), time=20)
    assert (analysis.value, analysis.exact, analysis.ends_in) == (1, True, 9)


def test_the_outlook_and_the_candidates_agree_with_a_full_search(games):
    wins = 0
    for state in (state for game in games for state in game[-8:]):
        outlook, mover = CORE.outlook_of(state), CORE.turn_of(state)
        for player, soonest in enumerate(outlook["soonest"]):
            assert not can_force_win(state, player, min(soonest - 1, 2))
        if outlook["winner"] == NOBODY:
            assert list(CORE.candidates_of(state)) == CORE.moves_of(state)
            continue
        wins += 1
        assert outlook["winner"] == mover
        for move in CORE.candidates_of(state):
            assert can_force_win(CORE.after(state, move), mover, outlook["soonest"][mover] - 1)
    assert wins > 50


def test_the_outlook_allows_for_a_player_who_runs_out_of_actions():
    state = unwrap(setup({"queen": ["a7"], "reserve": 0}, {"queen": ["h15"], "workers": ["b8", "b9"]}))[1]
    assert can_force_win(state, 1, 1)
    assert CORE.outlook_of(state)["soonest"][1] == 1


@pytest.mark.parametrize("symmetry", range(3))
def test_the_evaluation_and_the_priors_are_symmetric(games, symmetry):
    for state in (state for game in games for state in game[::12]):
        image, swapped = CORE.reflected(state, symmetry)
        assert CORE.terms_of(image) == [-term if swapped else term for term in CORE.terms_of(state)]
        priors = CORE.candidates_of(state)
        if len(priors) > 1:
            moved = {CORE.reflected_move(state, symmetry, move): prior for move, prior in priors.items()}
            assert CORE.candidates_of(image) == moved


def test_the_forcing_moves_are_the_removals(games):
    removals = 0
    for state in (state for game in games[:10] for state in game[::5]):
        expected = [move for token, move in RULES.legal(state).items() if token.startswith("x")]
        assert CORE.forcing_of(state) == expected
        removals += len(expected)
    assert removals


@pytest.mark.parametrize(
    ("white", "black", "actions"),
    [
        ({}, {}, 5),
        ({}, {"workers": ["h12"]}, 6),  # Round it
        ({}, {"workers": ["g12", "h13", "i12"]}, 7),
        ({}, {"workers": ["h15"]}, 8),  # Through it
        ({"centerpedes": [["h15"]]}, {}, 7),  # It must move, and so must give up the cells beside it.
    ],
)
def test_the_race_goes_round_obstacles(white, black, actions):
    state = unwrap(setup({"queen": ["h10"]} | white, {"queen": ["a4"]} | black))[1]
    assert CORE.race(state) == (actions, 10)


def test_an_even_race_belongs_to_the_side_that_arrives_first():
    white, black = {"queen": ["g11"]}, {"queen": ["i4"]}
    assert terms(white, black)["queen race"] > 1
    assert terms(white, black, to_move="black")["queen race"] < -1
    assert terms(white, black, actions_left=1)["queen race"] < -1


def test_each_term_favours_the_side_that_has_more_of_it():
    white, black = {"queen": ["h1"], "workers": ["c2"]}, {"queen": ["h15"], "workers": ["c9"]}
    assert list(RULES.terms) == ["queen race", "mobility", "trapped pieces", "material", "reserve"]
    assert terms(white | {"centerpedes": [["k3"]]}, black)["material"] > 0
    assert terms(white | {"centerpedes": [["k3", "k2"]]}, black)["mobility"] > 0
    assert terms(white, black | {"reserve": 2})["reserve"] > 0
    assert terms(white, black | {"workers": ["h2"]}, to_move="black")["trapped pieces"] < 0
    assert terms(white | {"workers": ["g14", "h14"]}, black)["trapped pieces"] > 0


def test_features_tell_positions_apart_and_change_little_in_a_step(games):
    states = {state for game in games for state in game}
    assert len({(CORE.features_of(state), CORE.stage_of(state)) for state in states}) == len(states)
    words = [int.from_bytes(CORE.features_of(state), "little") for state in games[0]]
    assert sum((before ^ after).bit_count() for before, after in pairwise(words)) < 6 * len(words)


def test_a_guided_playout_takes_a_win():
    state = unwrap(setup({"queen": ["h13"], "workers": ["c2", "m2"]}, {"queen": ["h2"]}))[1]
    assert CORE.playouts(state, 100, guided=True) == (1, 2)


@pytest.mark.slow
@pytest.mark.parametrize("side", ["white", "black"])
def test_alpha_beta_with_the_evaluation_beats_plain_uct(side):
    position = trellis.load({"game": "centerpede"})
    while position.to_move:
        engine = "alphabeta:weights=none,nodes=3000" if position.to_move == side else "mcts:plain=1,nodes=1000"
        position = position.play(trellis.analyze(position, engine=engine, top=1, memory=8).best)
    assert position.result == side
