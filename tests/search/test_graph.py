"""MCTS lets lines that reach one position share its node."""

import pytest

import trellis
from trellis.plugins import PythonGame, register
from trellis.rules.position import unwrap


class Picking(PythonGame):
    """Eight things are picked in any order, and it is a draw: 256 positions, on 40,320 lines."""

    def start(self):
        return ()

    def to_move(self, picked):
        return self.players[len(picked) % 2]

    def moves(self, picked):
        return [thing for thing in "abcdefgh" if thing not in picked]

    def play(self, picked, token):
        return tuple(sorted([*picked, token]))

    def result(self, picked):
        return "draw" if len(picked) == 8 else None


@pytest.mark.parametrize(("graph", "exact"), [(1, True), (0, False)])
def test_a_proof_through_one_order_of_moves_serves_the_others(graph, exact):
    start = trellis.load({"game": register(Picking)})
    assert trellis.analyze(start, engine=f"mcts:proof=0,graph={graph}", nodes=3000, top=1).exact == exact


@pytest.mark.parametrize(("game", "weights", "merges"), [("connect4", None, True), ("hex", "none", False)])
def test_lines_meet_by_default_where_there_is_an_evaluation(game, weights, merges):
    def visits(spec):
        found = trellis.analyze(trellis.load({"game": game}), engine=spec, weights=weights, nodes=20_000, memory=16)
        return [(move.move, move.visits) for move in found.moves]

    assert visits("mcts") == visits(f"mcts:graph={merges:d}") != visits(f"mcts:graph={not merges:d}")


def test_the_next_search_begins_with_what_the_last_one_found():
    rules, state = unwrap(trellis.load({"game": "connect4"}))
    engine = trellis.Engine("mcts:proof=0", memory=8)
    for move in engine.search(rules, state, nodes=5000).lines[0].moves[:2]:
        state = rules.core.after(state, move)
    assert engine.search(rules, state, nodes=10).lines[0].visits > 100


@pytest.mark.parametrize("threads", [1, 2])
def test_proofs_are_true_while_a_full_arena_frees_shared_nodes(threads):
    position = trellis.load({"game": "connect4", "moves": "444444333333525522"})
    found = trellis.analyze(
        position, engine="mcts:proof=0,graph=1", weights="none", nodes=2_000_000, memory=1, threads=threads, top=1
    )
    assert found.exact
    assert found.value == trellis.solve(position).value
