"""The searches keep what they have learned: in the table, the history, and the tree."""

import random
from itertools import pairwise
from pathlib import Path

import pytest

import trellis
from tests.support import compiled
from trellis.cext.search.alphabeta.search import AlphaBeta
from trellis.cext.search.alphabeta.table import Table
from trellis.cext.search.evaluator import Evaluator
from trellis.cext.search.limits import Limits
from trellis.cext.search.mcts.root import Mcts
from trellis.cext.search.mcts.simulation import Simulator
from trellis.cext.search.mcts.tree import Tree
from trellis.plugins import PythonGame, register
from trellis.rules.position import unwrap
from trellis.search.settings import Spec, for_game

MEGABYTE = 2**20


@pytest.fixture(scope="module")
def internals(tmp_path_factory):
    return compiled(Path(__file__).with_name("internals.pyx"), tmp_path_factory.mktemp("internals"), cdivision=True)


def settings(kind, **chosen):
    return for_game(Spec(kind, chosen), {}, evaluates=True).settings


def tree_game(width, result):
    """A game whose state is its steps. `result` gets them."""

    class Branching(PythonGame):
        def start(self):
            return ()

        def to_move(self, state):
            return self.players[len(state) % 2]

        def moves(self, state):
            return [f"m{index}" for index in range(width)]

        def play(self, state, token):
            return (*state, int(token[1:]))

        def result(self, state):
            return result(state) if state else None

    return unwrap(trellis.load({"game": register(Branching)}))


@pytest.mark.slow
def test_a_shallow_bound_erases_no_deep_entry_of_the_same_search(internals):
    table = Table(MEGABYTE)
    internals.offer(table, 1, 10, "at most")
    internals.offer(table, 1, 3, "at least")
    assert internals.depth_held(table, 1) == 10
    internals.begin_search(table)
    internals.offer(table, 1, 3, "at least")
    assert internals.depth_held(table, 1) == 3


@pytest.mark.slow
@pytest.mark.parametrize(("bound", "wins"), [("exact", False), ("at least", True)])
def test_only_a_proof_erases_a_proven_result(internals, bound, wins):
    table = Table(MEGABYTE)
    internals.offer(table, 1, 2, bound, internals.WIN * wins, proven=True)
    internals.begin_search(table)
    internals.offer(table, 1, 20, "exact")
    assert internals.depth_held(table, 1) == 2
    internals.offer(table, 1, 1, bound, internals.WIN * wins, proven=True)
    assert internals.depth_held(table, 1) == 1


@pytest.mark.slow
def test_a_full_bucket_gives_up_a_guess_before_a_slightly_shallower_proof(internals):
    table, keys = Table(MEGABYTE), [number << 32 for number in range(1, 6)]
    for key, depth in zip(keys, [3, 9, 5, 9, 1], strict=True):
        internals.offer(table, key, depth, "exact", proven=depth == 3)
    assert [internals.depth_held(table, key) for key in keys] == [3, 9, None, 9, 1]


@pytest.mark.slow
def test_history_punishes_a_move_that_failed_but_not_one_that_was_left_out(internals):
    rules, state = tree_game(3, lambda steps: "first" if steps == (2,) else "draw")
    fails, left_out, wins = rules.legal(state).values()
    evaluator = internals.Prejudice(rules.core)
    evaluator.given = {fails: 0, left_out: -6, wins: 0}
    search = AlphaBeta(evaluator, Table(MEGABYTE), settings("alphabeta", history=20, prior_reduction=1, width=9))
    after = internals.history_after_cutoff(search, Limits(rules.core), state, {fails: 1, left_out: 0.5, wins: 0})
    assert after[fails] < 1
    assert after[left_out] == 0.5
    assert after[wins] > 0


@pytest.mark.slow
@pytest.mark.parametrize("playout", [0, 0.5, 1])
def test_a_child_that_loses_its_branch_keeps_its_mean(internals, playout):
    rules, state = unwrap(trellis.load({"game": "connect4"}))
    thread = Simulator(Evaluator(rules.core), Tree(MEGABYTE), settings("mcts", playout=playout), None)
    visits, means = internals.means_after_pruning(thread, Limits(rules.core), state, 1000)
    assert all(abs(after - before) <= 1 / min(visits, 255) for before, after in pairwise(means))


def test_mcts_has_one_order_of_open_and_proven_moves_however_many_are_asked_for():
    def result(steps):
        luck = random.Random(str(steps))
        return "draw" if steps in [(0,), (5,)] else luck.choice(["first", "second"]) if len(steps) == 9 else None

    rules, state = tree_game(8, result)
    search = Mcts(Evaluator(rules.core), MEGABYTE, settings("mcts", playout=1, minimax=0), 0)

    def ranking(top, nodes=0):
        search.start(state, top, Limits(rules.core, nodes=nodes), 1, False, False)
        search.work(0)
        return [(line[0], exact, visits) for line, _, exact, _, visits in search.report()[0]]

    for seed in range(60):
        search.clear(seed)
        whole = ranking(8, nodes=10 + seed)
        visits = [visits for _, exact, visits in whole if not exact]
        assert visits == sorted(visits, reverse=True)
        assert [ranking(top) for top in range(1, 8)] == [whole[:top] for top in range(1, 8)]
