"""Exact values, shortest wins and longest defences."""

import random
from functools import cache

import pytest

import trellis
from tests.support import ROOT, random_game
from trellis.rules.sources import open_game

PROVING = ["mcts", "mcts:proof=0", "mcts:proof=0,playout=1", "alphabeta", "alphabeta:proof=0.5"]


@cache
def truth(position):
    """The mover's score and the steps to a win or loss, by a search of the whole game."""
    outcomes = [outcome(position, move) for move in position.moves()]
    return max(outcomes, key=lambda pair: (pair[0], (pair[1] or 0) * (-1 if pair[0] else 1)))


def outcome(position, move):
    child = position.play(move)
    if child.result:
        return (0.5, None) if child.result == "draw" else (1, 1)
    value, steps = truth(child)
    return 1 - value, steps and steps + 1


@cache
def endgames():
    """Connect Four positions with ten empty cells and no win in one."""
    rng, found = random.Random(1), []
    while len(found) < 25:
        position = trellis.load({"game": "connect4"})
        while quiet := [child for child in map(position.play, position.moves()) if not child.result]:
            position = rng.choice(quiet)
            if len(position.history) == 32:
                found += [position] * (truth(position)[1] != 1)
                break
    return found


def test_the_endgames_hold_every_result():
    assert {truth(position)[0] for position in endgames()} == {0, 0.5, 1}


@pytest.mark.parametrize("engine", PROVING)
def test_a_proven_result_is_the_shortest_win_or_the_longest_defence(engine):
    for position in endgames():
        analysis = trellis.analyze(position, engine=engine, nodes=200_000, top=1)
        assert analysis.exact
        assert (analysis.value, analysis.ends_in) == truth(position) == outcome(position, analysis.best)
        assert analysis.nodes < 20_000  # A proven root returns early.


def test_solve_gives_every_move_its_true_value_and_a_line_to_the_end():
    for position in endgames():
        analysis = trellis.solve(position, top=7)
        assert (analysis.value, analysis.ends_in) == truth(position)
        assert len(analysis.moves) == len(position.moves())
        for move in analysis.moves:
            assert move.exact
            assert (move.value, move.ends_in) == outcome(position, move.move)
            end = trellis.load({"game": "connect4", "moves": [*position.history, *move.line]})
            assert {position.to_move: 1, "draw": 0.5}.get(end.result, 0) == move.value
            assert end.result == "draw" or len(move.line) == move.ends_in


@pytest.mark.parametrize("game", ["connect4", "breakthrough", "centerpede"])
def test_the_searches_proofs_agree_with_the_provers(game):
    agreed = 0
    for seed in range(8):
        for position in random_game(game, seed)[-12:-1:2]:
            for engine in ("mcts:proof=0", "alphabeta"):
                found = trellis.Engine(engine).search(*trellis.rules.position.unwrap(position), nodes=1500)
                if found.exact and found.lines[0].ends_in <= 6:
                    solved = trellis.solve(position)
                    assert solved.value == (found.value if solved.player == position.players[0] else 1 - found.value)
                    agreed += 1
    assert agreed > 20


def test_a_proven_loss_gains_no_more_visits():
    position = trellis.load({"game": "connect4", "moves": "445"})  # All but two replies lose by force.
    engine = "mcts:proof=0,weights=none"
    few, many = (
        {move.move: move for move in trellis.analyze(position, engine=engine, nodes=nodes, top=7).moves}
        for nodes in (3000, 30_000)
    )
    lost = [name for name, move in few.items() if move.exact]
    assert set(lost) >= {"1", "7"}
    assert [(many[name].value, many[name].visits) for name in lost] == [(0, few[name].visits) for name in lost]


@pytest.mark.slow
@pytest.mark.parametrize("engine", ["mcts", "alphabeta"])
def test_a_value_that_is_called_exact_through_dice_is_exact(engine):
    proven = 0
    for seed in range(20):
        for position in random_game("cups", seed, options={"planting": "ahead"})[-12:-1]:
            analysis, table = trellis.analyze(position, engine=engine, nodes=500), trellis.solve(position, top=20)
            values = {move.move: move.value for move in table.moves}
            for move in analysis.moves:
                assert not move.exact or move.value == pytest.approx(values[move.move], abs=1e-5)
            assert not analysis.exact or analysis.value == pytest.approx(table.value, abs=1e-5)
            proven += analysis.exact
    assert proven > 20


@pytest.mark.parametrize("engine", ["mcts", "alphabeta"])
def test_a_value_between_win_and_loss_can_be_proven_through_dice(engine):
    position = open_game(ROOT / "tests/search/gamble.py")
    for analysis in trellis.analyze(position, engine=engine, nodes=1000), trellis.solve(position, top=2):
        assert analysis.exact
        assert [(move.move, move.exact, move.ends_in) for move in analysis.moves] == [
            ("roll", True, None),
            ("share", True, None),
        ]
        assert [move.value for move in analysis.moves] == pytest.approx([3 / 6 + 1 / 12, 0.5])
        assert analysis.nodes < 100
