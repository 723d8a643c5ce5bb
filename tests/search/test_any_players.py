"""The search for games that are not duels: one to six players, teams and points."""

import math
import random
from threading import Event

import pytest

import trellis
from tests.search.forests import Forest, Grove, Orchard, forest, induction
from tests.support import ROOT
from trellis.agents import make_agent
from trellis.cext.search.evaluator import Evaluator
from trellis.plugins import register
from trellis.rules.position import play_chance, unwrap


class Blank(Evaluator):
    """Stands for a net, and knows nothing."""


def pig(moves="", **options):
    return trellis.load({"game": "pig", "options": {"players": 3, "goal": 12, **options}, "moves": moves})


def yavalath(moves=""):
    return trellis.load({"game": "yavalath", "options": {"players": 3}, "moves": moves})


def engine_for(position, source, **keywords):
    engine = trellis.Engine("mcts", **keywords)
    engine.evaluator = Blank(unwrap(position)[0].core) if source == "net" else None
    return engine


@pytest.mark.parametrize("source", ["playouts", "net"])
@pytest.mark.parametrize(
    ("kind", "seats"), [(Forest, 1), (Forest, 3), (Forest, 6), (Grove, 4), (Orchard, 1), (Orchard, 2), (Orchard, 3)]
)
def test_a_small_game_is_proven_to_have_the_values_of_backward_induction(kind, seats, source):
    for seed in range(4):
        position = forest(kind, seats=seats, seed=seed)
        analysis = engine_for(position, source).analyze(position, nodes=2000)
        assert analysis.exact
        assert analysis.values == pytest.approx(induction(position), rel=1e-5)
        assert analysis.value == analysis.values[position.to_move] == analysis.to_dict()["values"][position.to_move]
        for move in analysis.moves:
            assert move.value == pytest.approx(induction(position.play(move.move))[position.to_move], rel=1e-5)
        assert [move.value for move in analysis.moves] == sorted((move.value for move in analysis.moves), reverse=True)


@pytest.mark.parametrize(("spec", "nodes", "tolerance"), [("mcts", 20_000, 0.01), ("mcts:plain=1", 200_000, 0.03)])
def test_values_converge_without_a_proof(spec, nodes, tolerance):
    """In Pig to 2 a roll wins five times in six. Everyone may throw ones for ever, so no search reaches the end."""
    shares = [36 / 43, 6 / 43, 1 / 43]
    errors = []
    for effort in (30, nodes):
        analysis = trellis.analyze(pig(goal=2), engine=spec, nodes=effort, top=1)
        errors.append(max(abs(found - share) for found, share in zip(analysis.values.values(), shares, strict=True)))
    assert (analysis.best, analysis.exact) == ("roll", False)
    assert errors[1] < min(tolerance, errors[0])


@pytest.mark.parametrize("source", ["playouts", "net"])
@pytest.mark.parametrize("threads", [1, 3])
def test_a_compiled_game_is_proven_on_any_number_of_threads(source, threads):
    position = pig(goal=7, rounds=1)
    analysis = engine_for(position, source, threads=threads).analyze(position, nodes=500_000, top=1)
    assert analysis.exact
    assert analysis.values == pytest.approx(induction(position), abs=1e-5)


@pytest.mark.parametrize("spec", ["mcts", "mcts:plain=1"])
def test_points_are_searched_alike_in_any_unit(spec):
    class Magnified(Orchard):
        def returns(self, state):
            return {name: points * 1024 for name, points in super().returns(state).items()}

    small, large = (trellis.analyze(forest(kind, height=7), engine=spec, nodes=150) for kind in (Orchard, Magnified))
    assert [(move.move, move.visits) for move in small.moves] == [(move.move, move.visits) for move in large.moves]
    assert large.value == pytest.approx(1024 * small.value)


def test_no_limit_hides_a_win_in_one_step():
    analysis = trellis.analyze(pig("roll roll:6", goal=2), nodes=1)
    assert (analysis.best, analysis.value, analysis.exact, analysis.ends_in) == ("hold", 1, True, 1)


def test_chance_and_finished_games_have_values():
    rolling = trellis.analyze(pig("hold roll", goal=2), nodes=3000)
    assert (rolling.player, rolling.best, len(rolling.moves)) == ("second", None, 6)
    assert rolling.value == pytest.approx(sum(move.value * move.probability for move in rolling.moves))
    assert sum(rolling.values.values()) == pytest.approx(1)
    over = trellis.analyze(pig("hold roll roll:6 hold", goal=2))
    assert (over.values, over.exact, over.moves) == ({"first": 0, "second": 1, "third": 0}, True, ())


def test_a_duel_has_values_too():
    analysis = trellis.analyze(trellis.load({"game": "connect4", "moves": "4"}), nodes=200)
    assert analysis.values == pytest.approx({"x": 1 - analysis.value, "o": analysis.value})
    assert hash(analysis) == hash(analysis._replace())


@pytest.mark.parametrize("spec", ["auto", "mcts:threads=2", "mcts:plain=1"])
def test_limits_of_nodes_depth_and_stop_are_kept(spec):
    assert trellis.analyze(yavalath(), engine=spec, nodes=3000).nodes == 3000
    assert trellis.analyze(yavalath(), engine=spec, depth=2).depth == 2
    stop = Event()
    stop.set()
    stopped = trellis.analyze(yavalath(), engine=spec, time=math.inf, stop=stop)
    assert (stopped.nodes, stopped.best in yavalath().moves()) == (0, True)


@pytest.mark.parametrize("source", ["playouts", "net"])
@pytest.mark.parametrize("threads", [1, 2])
def test_a_full_arena_makes_room_and_goes_on(source, threads):
    position = pig()
    small, large = (
        engine_for(position, source, memory=memory, threads=threads).analyze(position, nodes=40_000, top=1)
        for memory in (1, 64)
    )
    assert small.nodes == 40_000
    assert small.values == pytest.approx(large.values, abs=0.05)
    assert sum(small.values.values()) == pytest.approx(1, abs=1e-4)


def test_the_tree_is_kept_for_the_next_move_and_a_seed_repeats_the_search():
    engine = trellis.Engine("mcts", seed=5)
    first = engine.analyze(pig(), nodes=2000, top=1)
    following = engine.analyze(pig().play(first.best), nodes=10, top=6)
    assert sum(move.visits for move in following.moves) == first.moves[0].visits - 1 + 10
    engine.reset(5)
    assert engine.analyze(pig(), nodes=2000, top=1).moves == first.moves


def test_each_of_the_top_moves_gets_its_share_of_the_visits():
    analysis = trellis.analyze(yavalath(), nodes=6000, top=4)
    assert min(move.visits for move in analysis.moves) >= 6000 / 32


def test_a_search_takes_more_than_its_share_from_random_players():
    agents, rng, won = [make_agent(spec) for spec in ("mcts:nodes=300", "random", "random")], random.Random(1), 0
    for number in range(12):
        position = yavalath()
        while (position := play_chance(position, rng)).result is None:
            seat = position.players.index(position.to_move)
            position = position.play(agents[(seat + number) % 3].choose(position))
        won += position.returns[position.players[-number % 3]]
    assert won >= 10


def test_a_move_that_is_shown_beside_a_proof_is_searched():
    position = trellis.load({"game": register(ROOT / "examples/kit/partners.py"), "moves": "a1 a5 b1 b5 c1 c5"})
    win, block = trellis.analyze(position, nodes=5000, top=2).moves
    assert (win.move, win.value, win.ends_in) == ("d1", 0.5, 1)
    assert block.move == "d5"
    assert block.exact or block.visits >= 500
