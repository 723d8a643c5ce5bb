"""Games without an index, against brute force."""

import itertools
import json
import random
import threading
from fractions import Fraction

import numpy as np
import pytest

import trellis
from tests.exact.small_games import small_cups
from tests.plugins.sample_games import TICTACTOE, Pig, start
from tests.plugins.test_players import Race
from tests.search.test_repetition import RULES, mazes, wander
from tests.support import run
from trellis.exact import Unsettled, build_table
from trellis.exact.listed import Lister
from trellis.plugins import PythonGame, Repetition
from trellis.plugins.loading import from_class
from trellis.rules.position import from_document, unwrap

NAMES = ("a", "b", "c", "d", "e", "f")


pytestmark = pytest.mark.usefixtures("own_registry")


def listed(position):
    lister = Lister(*unwrap(position), memory=16)
    list(lister.work())
    return lister.table


def graph_start(graph, endings, for_points=False):
    """The start of a game given as {node: (who acts, {successor: weight})} and {ending: returns}.

    Its first step goes to any node.
    """

    class Graph(PythonGame):
        players = NAMES[: len(next(iter(endings.values())))]

        def start(self):
            return "start"

        def result(self, node):
            if node not in endings:
                return None
            return self.players[endings[node].index(1)] if 1 in endings[node] else "draw"

        def returns(self, node):
            return dict(zip(self.players, map(float, endings[node]), strict=True))

        def to_move(self, node):
            return "chance" if node == "start" else graph[node][0]

        def moves(self, node):
            return graph[node][1]

        def chances(self, node):
            weights = dict.fromkeys(graph, 1) if node == "start" else graph[node][1]
            return {token: weight / sum(weights.values()) for token, weight in weights.items()}

        def play(self, node, token):
            return token

    Graph.for_points = for_points
    return from_document({"game": "graph"}, from_class(Graph))


def random_graph(rng, players, for_points, size, cycles):
    if for_points:
        returns = [[Fraction(rng.randint(-30, 90), 10) for _ in range(players)] for _ in range(5)]
    else:
        seats = max(players, 2)
        returns = [*np.eye(seats, dtype=int)[:, :players].tolist(), [Fraction(1, seats)] * players]
    endings = {f"end{number}": shares for number, shares in enumerate(returns)}
    nodes, graph = [f"n{number}" for number in range(size)], {}
    for number, node in enumerate(nodes):
        reach = [*(nodes if cycles else nodes[number + 1 :]), *endings]
        successors = {successor: rng.randint(1, 3) for successor in rng.sample(reach, rng.randint(1, 3))}
        graph[node] = rng.choice([*NAMES[:players], "chance"]), successors
    return graph, endings


def backward_induction(graph, endings):
    """In fractions. Equal moves are equally likely."""
    values = {name: np.array(returns, object) for name, returns in endings.items()}
    for node, (actor, weights) in reversed(graph.items()):
        if actor != "chance":
            gains = {successor: values[successor][NAMES.index(actor)] for successor in weights}
            weights = {successor: 1 for successor in weights if gains[successor] == max(gains.values())}
        values[node] = sum(values[name] * Fraction(weight, sum(weights.values())) for name, weight in weights.items())
    return values


@pytest.mark.parametrize("for_points", [False, True])
@pytest.mark.parametrize("players", [1, 2, 3, 4, 6])
def test_without_cycles_the_values_are_those_of_backward_induction(players, for_points):
    for seed in range(10):
        graph, endings = random_graph(random.Random(seed), players, for_points, 25, cycles=False)

        values = backward_induction(graph, endings)
        first = graph_start(graph, endings, for_points)
        table = listed(first)
        for node in graph:
            found = table.look_up(unwrap(first.play(node))[1], 3)
            assert found.values == pytest.approx(values[node].astype(float), abs=1e-12)


def returns_under(graph, endings, choices, endless):
    """Each node's returns if the players pick at random among these moves."""
    names = [*graph, *endings]
    steps = np.eye(len(names))
    for node, (actor, weights) in graph.items():
        weights = weights if actor == "chance" else dict.fromkeys(choices[node], 1)
        steps[names.index(node)] = [weights.get(name, 0) / sum(weights.values()) for name in names]
    gains = np.array(list(endings.values()), float) - endless
    return endless + np.linalg.matrix_power(steps, 2**14)[: len(graph), len(graph) :] @ gains


@pytest.mark.parametrize(("players", "for_points"), [(1, False), (2, False), (3, False), (1, True), (2, True)])
def test_with_cycles_the_best_moves_attain_the_values_and_no_player_gains_by_any_other_strategy(players, for_points):
    endless, solved = 0 if for_points else 1 / max(players, 2), 0
    for seed in range(60):
        graph, endings = random_graph(random.Random(seed), players, for_points, 8, cycles=True)
        first = graph_start(graph, endings, for_points)
        try:
            table = listed(first)
        except Unsettled:
            assert for_points or players > 2
            continue
        solved += 1
        rules, choices, values = unwrap(first)[0], {}, []
        for node, (actor, _) in graph.items():
            state = unwrap(first.play(node))[1]
            found = table.look_up(state, 3)
            values.append(found.values)
            if actor != "chance":
                lines, mover = found.lines, NAMES.index(actor)
                equals = [line for line in lines if line.values[mover] == lines[0].values[mover]]
                chosen = equals if for_points or players > 2 else equals[:1]
                choices[node] = [rules.token(state, line.moves[0]) for line in chosen]
        values = np.array(values)
        assert returns_under(graph, endings, choices, endless) == pytest.approx(values, abs=1e-6)
        for player in range(players):
            own = [node for node in graph if graph[node][0] == NAMES[player]]
            for moves in itertools.product(*(graph[node][1] for node in own)):
                changed = choices | {node: [move] for node, move in zip(own, moves, strict=True)}
                assert (returns_under(graph, endings, changed, endless)[:, player] <= values[:, player] + 1e-6).all()
    assert solved >= (30 if for_points else 55)


@pytest.mark.parametrize(("means", "times"), RULES)
def test_every_rule_of_repetition_is_obeyed_from_any_history(means, times):
    for first, oracle in mazes(means, times):
        for position, path in itertools.islice(wander(first, oracle, 1), 0, 8, 2):
            if position.result is None:
                rules, state = unwrap(position)
                found = listed(position).look_up(state, 9)
                assert found.value == pytest.approx(oracle.value(path), abs=1e-6)
                values = {rules.token(state, line.moves[0]): line.value for line in found.lines}
                assert values == pytest.approx({door: oracle.value(on) for door, on in oracle.children(path).items()})


def test_a_drawn_game_with_too_many_paths_for_a_search_is_solved_by_its_positions():
    class Wandering(PythonGame):
        repetition = Repetition("draw", count=3)

        def start(self):
            return 0, 0

        def result(self, state):
            return None

        def to_move(self, state):
            return self.players[state[1]]

        def moves(self, state):
            return "123"

        def play(self, state, token):
            return (state[0] + int(token)) % 50, 1 - state[1]

    position = start(Wandering, "1 2 3")
    assert listed(position).look_up(unwrap(position)[1], 1).value == 0.5


def test_a_listing_agrees_with_the_table_of_an_index():
    rules, state = small_cups(2, 2)
    lister = Lister(rules, state, memory=64)
    list(lister.work())
    table, rng = build_table(rules, state, memory=16), random.Random(0)
    while moves := rules.core.moves_of(state):
        assert lister.table.value(state) == pytest.approx(table.value(state), abs=1e-6)
        state = rules.core.after(state, rng.choice(moves))


def test_a_listing_gives_the_shortest_win_and_the_longest_defence():
    for moves in ("b2", "b2 b1", "b2 b1 a1"):
        position = start(TICTACTOE, moves)
        line, proven = listed(position).look_up(unwrap(position)[1], 1).lines[0], trellis.solve(position)
        assert proven.engine == "proof"
        assert (line.values[position.players.index(proven.player)], line.ends_in) == (proven.value, proven.ends_in)


def pig(**options):
    return trellis.load({"game": "pig", "options": options})


@pytest.mark.parametrize("players", [2, 3])
def test_in_pig_to_two_the_first_to_roll_no_one_wins(players):
    found = trellis.solve(pig(goal=2, players=players))
    chances = [5 / 6 / 6**seat / (1 - 6.0**-players) for seat in range(players)]  # 6/7 and 1/7 for two
    assert (found.exact, found.engine, found.best) == (True, "table", "roll")
    assert list(found.values.values()) == pytest.approx(chances, abs=1e-15)


def test_the_command_solves_pig_and_a_game_in_python_gets_the_same_value():
    found = json.loads(run("solve", "pig", "--option", "goal=2", "--json").stdout)
    position = start(Pig, goal=2)
    assert (found["exact"], found["value"]) == (True, pytest.approx(6 / 7, abs=1e-15))
    assert listed(position).value(unwrap(position)[1]) == pytest.approx(6 / 7, abs=1e-15)


def test_an_engine_keeps_its_table_for_the_rest_of_the_game():
    engine, fractions, first = trellis.Engine(), [], pig(goal=2, players=3)
    engine.solve(first, on_build=fractions.append)
    assert fractions == sorted(fractions)
    assert (len(fractions) > 2, fractions[-1]) == (True, 1)
    found = engine.solve(first.play("roll"), on_build=lambda _: pytest.fail("built again"))
    assert found.value == pytest.approx(sum(move.value for move in found.moves) / 6)


def test_a_game_that_is_too_large_is_refused_unless_a_search_proves_it():
    class Wide(Race):
        """Whoever reaches six wins. Past it no two games are alike, and the next few moves decide."""

        def result(self, state):
            return (
                self.players[state[0] // 41 % 3]
                if state[0] > 10**13
                else super().result(state)
                if state[0] == 6
                else None
            )

        def moves(self, state):
            return ["one", "two"] if state[0] < 6 else map(str, range(40))

        def play(self, state, token):
            return super().play(state, token) if state[0] < 6 else (41 * state[0] + int(token), (state[1] + 1) % 3)

    with pytest.raises(trellis.PositionError, match=r"memory: wide is too large .* more than [\d,]+ positions .* 1 MB"):
        trellis.solve(start(Wide, "one two two two"), memory=1)
    found = trellis.solve(start(Wide, "one two two"), memory=1)
    assert (found.exact, found.engine, found.best, found.value) == (True, "mcts", "one", 1)


def test_a_duel_that_is_too_large_says_so_and_is_searched(caplog):
    stop = threading.Event()
    caplog.handler.addFilter(lambda record: stop.set() or True)
    assert not trellis.solve(pig(), memory=2, stop=stop).exact
    assert "pig is too large to solve whole" in caplog.text


def test_a_stop_leaves_an_estimate():
    stop = threading.Event()
    found = trellis.solve(pig(goal=2, players=3), stop=stop, on_build=lambda _: stop.set())
    assert not found.exact
    assert found.best in ("roll", "hold")


def test_points_for_endless_play_are_refused():
    graph = {"wait": ("a", {"wait": 1, "end": 1})}
    assert trellis.solve(graph_start(graph, {"end": [3]}, for_points=True)).value == 3
    with pytest.raises(Unsettled, match="its best play can go on for ever"):
        listed(graph_start(graph, {"end": [-3]}, for_points=True))


def test_a_cycle_without_an_equilibrium_is_refused():
    """Each would rather have the next player quit than quit, and rather quit than have the last one do so."""
    graph = {name: (name, {f"{name}-quits": 1, f"{name}-waits": 1}) for name in "abc"}
    graph |= {f"{name}-waits": ("chance", {following: 9, "end": 1}) for name, following in ("ab", "bc", "ca")}
    endings = {"a-quits": [1, 0, 3], "b-quits": [3, 1, 0], "c-quits": [0, 3, 1], "end": [0, 0, 0]}
    with pytest.raises(Unsettled, match="the values do not settle"):
        listed(graph_start(graph, endings, for_points=True))
