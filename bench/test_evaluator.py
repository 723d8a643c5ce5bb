"""Self-play under a small NumPy net, beside OpenSpiel's Python MCTS under the same net. Run it with one BLAS thread."""

import time

import numpy as np
import pytest

import trellis
from bench.timing import race
from bench.uct import tuned_only

INPUTS, HIDDEN, ACTIONS = 3 * 6 * 7, 64, 7  # Both programs show Connect Four as three planes.
RNG = np.random.default_rng(0)
FIRST, SECOND, LAST = (
    RNG.normal(0, shape[0] ** -0.5, shape).astype(np.float32)
    for shape in ((INPUTS, HIDDEN), (HIDDEN, HIDDEN), (HIDDEN, 1 + ACTIONS))
)


def net(observations, masks):
    hidden = np.maximum(observations.reshape(-1, INPUTS).astype(np.float32) @ FIRST, 0)
    outputs = np.maximum(hidden @ SECOND, 0) @ LAST
    return 1 / (1 + np.exp(-outputs[:, 0])), outputs[:, 1:]


def net_seconds(rows=256, calls=1000):
    observations, began = np.zeros((rows, INPUTS), np.uint8), time.process_time()
    for _ in range(calls):
        net(observations, None)
    return (time.process_time() - began) / (rows * calls)


def trellis_seconds(nodes, games, **settings):
    """For each simulation that ends in the net. One that ends in a proof is not counted, but its time is."""
    rows = []

    def counting(observations, masks):
        rows.append(len(masks))
        return net(observations, masks)

    began = time.process_time()
    trellis.selfplay("connect4", evaluator=counting, games=games, nodes=nodes, opening_steps=0, **settings)
    return (time.process_time() - began) / sum(rows)


def openspiel_seconds(nodes, games):
    """For each simulation, also those that end in a finished game. The net runs once for each position."""
    game = pytest.importorskip("pyspiel").load_game("connect_four")
    from open_spiel.python.algorithms import mcts

    class Evaluator(mcts.Evaluator):
        def __init__(self):
            self.answers = {}

        def answer(self, state):
            if (key := tuple(state.history())) not in self.answers:
                self.answers[key] = net(np.array(state.observation_tensor(), np.float32), None)
            return self.answers[key]

        def evaluate(self, state):
            value = 2 * float(self.answer(state)[0][0]) - 1
            return [value, -value] if state.current_player() == 0 else [-value, value]

        def prior(self, state):
            actions = state.legal_actions()
            weights = np.exp(self.answer(state)[1][0, actions])
            return list(zip(actions, (weights / weights.sum()).tolist(), strict=True))

    rng, simulations, began = np.random.RandomState(0), 0, time.process_time()
    for _ in range(games):
        state = game.new_initial_state()
        selection = mcts.SearchNode.puct_value
        bot = mcts.MCTSBot(game, 2, nodes, Evaluator(), solve=False, random_state=rng, child_selection_fn=selection)
        while not state.is_terminal():
            root = bot.mcts_search(state)
            visits = np.array([child.explore_count for child in root.children])
            state.apply_action(root.children[rng.choice(len(visits), p=visits / visits.sum())].action)
            simulations += root.explore_count
    return (time.process_time() - began) / simulations


@tuned_only
@pytest.mark.parametrize(("nodes", "gumbel"), [(32, True), (100, False), (800, False)])
@pytest.mark.timing
def test_self_play_against_openspiel(benchmark, report, nodes, gumbel):
    trellis_seconds(2, 2)  # For the imports
    games = 2048 if nodes < 800 else 1024  # Several for each place in a batch, as in a run of any real length
    ours, peer, alone = race(
        benchmark,
        1,
        lambda: trellis_seconds(nodes, games, gumbel=gumbel),
        lambda: openspiel_seconds(nodes, 800 // nodes),
        net_seconds,
    )
    report("simulations a second", 1 / ours)
    report("times as fast", peer / ours)
    report("times as fast if only the net took time", peer / alone)
