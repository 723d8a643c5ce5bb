import itertools
import random
import threading

import numpy as np
import pytest

import trellis
from tests.exact.small_games import RESULTS, graph_game, small_cups
from trellis.exact import build_table, find_table
from trellis.exact.solver import Solver
from trellis.rules.contract import CHANCE, FIRST, NOBODY
from trellis.rules.position import unwrap


def solved(graph):
    """The value of each node, and the move that the table makes there."""
    rules, states = graph_game(graph)
    table = build_table(rules, rules.start(), memory=1)
    moves = {node: rules.token(state, table.look_up(state, 1).lines[0].moves[0]) for node, state in states.items()}
    return [table.value(states[node]) for node in graph], moves


def outcome(graph, moves):
    """Each node's expected score if the players always make these moves. Endless play is a draw."""
    names = [*graph, *RESULTS]
    steps = np.eye(len(names))
    for node, (actor, successors) in graph.items():
        chosen = successors if actor == "chance" else [moves[node]]
        steps[names.index(node)] = [chosen.count(name) / len(chosen) for name in names]
    leads = [0] * len(graph) + [score - 0.5 for score in RESULTS.values()]
    return 0.5 + (np.linalg.matrix_power(steps, 4096) @ leads)[: len(graph)]


def strategies(graph, player):
    nodes = [node for node in graph if graph[node][0] == player]
    return [dict(zip(nodes, moves, strict=True)) for moves in itertools.product(*(graph[node][1] for node in nodes))]


@pytest.mark.parametrize("seed", range(150))
def test_in_any_graph_the_moves_attain_the_values_against_every_strategy(seed):
    rng = random.Random(seed)
    nodes = [f"n{number}" for number in range(9)]
    graph = {
        node: (rng.choice(["first", "second", "chance"]), rng.sample([*nodes, *RESULTS], rng.randint(1, 3)))
        for node in nodes
    }
    values, moves = solved(graph)
    worst_for_first = np.min([outcome(graph, moves | reply) for reply in strategies(graph, "second")], axis=0)
    worst_for_second = np.max([outcome(graph, moves | reply) for reply in strategies(graph, "first")], axis=0)
    assert worst_for_first == pytest.approx(values, abs=2e-6)
    assert worst_for_second == pytest.approx(values, abs=2e-6)


def test_waiting_for_ever_does_not_keep_an_early_estimate_alive():
    graph = {
        "wait": ("first", ["wait", "gamble"]),
        "gamble": ("chance", ["first", "slow", "slower"]),
        "slow": ("second", ["slower"]),
        "slower": ("second", ["slowest"]),
        "slowest": ("second", ["second"]),
    }
    values, moves = solved(graph)
    assert values == pytest.approx([0.5, 1 / 3, 0, 0, 0])
    assert moves["wait"] == "wait"


def test_a_winner_leaves_a_cycle_even_when_only_luck_ends_the_game():
    values, moves = solved({"wait": ("first", ["wait", "roll"]), "roll": ("chance", ["wait", "first"])})
    assert values == pytest.approx([1, 1], abs=1e-6)
    assert moves["wait"] == "roll"


def test_an_index_that_misses_a_position_is_reported():
    rules, _ = graph_game({"a": ("first", ["b"]), "b": ("second", ["draw"])}, listed=["a"])
    with pytest.raises(LookupError, match="no number for a successor"):
        build_table(rules, rules.start(), memory=1)


def test_a_game_without_an_index_has_no_table():
    rules, state = unwrap(trellis.load({"game": "connect4"}))
    assert build_table(rules, state, memory=256) is find_table(rules, state, memory=256, seconds=1e9) is None


@pytest.mark.parametrize("options", [{"rows": 3, "planting": "ahead", "die": 2}, {"rows": 4, "columns": 2}], ids=str)
def test_with_more_rows_every_value_follows_from_its_successors(options):
    rules, start = small_cups(**options)
    core, table, rng = rules.core, build_table(rules, start, memory=256), random.Random(0)
    for _ in range(40):
        state = core.pack(0, 0, rng.randrange(21), rng.randrange(21), rng.randrange(2))
        while (turn := core.turn_of(state)) != NOBODY:
            children = [core.after(state, move) for move in core.moves_of(state)]
            values = [table.value(child) for child in children]
            expected = np.dot(core.odds_of(state), values) if turn == CHANCE else (min, max)[turn == FIRST](values)
            assert table.value(state) == pytest.approx(expected, abs=3e-7)
            state = rng.choice(children)


@pytest.mark.parametrize("size", [(2, 5), (3, 4), (5, 2)])
def test_the_index_of_cups_numbers_its_own_positions(size):
    rules, _ = small_cups(*size)
    index, rng = rules.index(), random.Random(0)
    for number in [0, index.size - 1, *rng.sample(range(index.size), 500)]:
        state = index.state_of(number)
        if rules.core.turn_of(state) != NOBODY:
            assert index.number_of(state) == number
            assert min(rules.board(state).graveyard.values()) >= 0


def test_a_solver_without_room_for_its_graph_finds_the_same_values():
    index = small_cups(2, 2)[0].index()
    roomy, cramped = Solver(index, memory=16), Solver(index, memory=0)
    for solver in roomy, cramped:
        list(solver.work())
    assert cramped.solution.entries(0, index.size) == roomy.solution.entries(0, index.size)


def test_a_build_reports_its_progress():
    fractions = []
    build_table(*small_cups(die=11), memory=16, on_build=fractions.append)
    assert fractions == sorted(fractions)
    assert (fractions[0], fractions[-1]) == (0, 1)
    assert len(fractions) > 5


def test_stop_ends_a_build_and_leaves_no_table():
    stop, game = threading.Event(), small_cups(die=12)
    assert build_table(*game, memory=16, stop=stop, on_build=lambda done: done > 0.5 and stop.set()) is None
    assert find_table(*game, memory=16, seconds=0) is None
