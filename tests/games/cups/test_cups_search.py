from math import exp
from statistics import fmean

import pytest

import trellis
from tests.support import vectors
from trellis.rules.position import unwrap
from trellis.search.engine import Engine

CASES = [(trellis.load(case["position"]), case) for case in vectors("cups-values")]


def plants_value(position, case):
    return case["value"] if position.to_move == "plants" else 1 - case["value"]


def evaluation(position):
    rules, state = unwrap(position)
    return 1 / (1 + exp(-sum(rules.core.terms_of(state))))


@pytest.mark.parametrize("spec", ["mcts:nodes=5000", "alphabeta:nodes=20000"])
def test_a_search_without_the_table_loses_little(spec):
    engine = Engine(f"{spec},table=0", memory=16)
    losses = [case["value"] - case["moves"][engine.analyze(position, top=1).best] for position, case in CASES]
    assert fmean(losses) < 0.005


def test_the_evaluation_is_a_fair_win_chance():
    errors = [evaluation(position) - plants_value(position, case) for position, case in CASES]
    assert abs(fmean(errors)) < 0.05
    assert fmean(map(abs, errors)) < 0.08


def test_a_guided_playout_comes_closer_to_the_value_than_a_uniform_one():
    def error(guided):
        errors = []
        for position, case in CASES:
            rules, state = unwrap(position)
            errors.append(abs(rules.core.playouts(state, 200, guided=guided)[0] - plants_value(position, case)))
        return fmean(errors)

    assert error(guided=True) < 0.7 * error(guided=False)


def test_a_fight_is_worth_the_mean_of_its_ends():
    fight = trellis.load({"game": "cups", "options": {"planting": "ahead"}, "moves": "p@a2 z@a1 earn a1xa2"})
    ends = [evaluation(fight.play(roll)) for roll in ("roll:zombie", "roll:plant")]
    assert evaluation(fight) == pytest.approx(fmean(ends), abs=1e-3)


def test_the_candidates_keep_a_best_move():
    for position, case in CASES:
        rules, state = unwrap(position)
        kept = [case["moves"][rules.token(state, move)] for move in rules.core.candidates_of(state)]
        assert max(kept) == pytest.approx(case["value"], abs=1e-9)


def test_rows_that_look_alike_are_searched_once():
    rules, state = unwrap(trellis.load({"game": "cups", "options": {"rows": 8, "columns": 12}, "moves": "p@c12"}))
    assert sorted(rules.token(state, move) for move in rules.core.candidates_of(state)) == ["z@a1", "z@c1"]
