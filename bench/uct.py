"""Plain UCT in Trellis and in OpenSpiel, set alike, as rivals for `race`. Each times itself in CPU seconds."""

import time

import pytest

import trellis
from trellis.cext import variant

tuned_only = pytest.mark.skipif(variant.NAME == "portable", reason="the comparison is of the tuned build")


def plain_uct(game, simulations):
    """The best of three searches, each with a new tree."""
    position = trellis.load({"game": game})
    while position.chances():
        position = position.play(position.moves()[0])

    def search(seed):
        started = time.process_time()
        assert trellis.analyze(position, engine="mcts:plain=1", nodes=simulations, seed=seed).nodes == simulations
        return time.process_time() - started

    return lambda: min(map(search, range(3)))


def openspiel_uct(game, simulations):
    pyspiel = pytest.importorskip("pyspiel")
    native = pyspiel.load_game(game)
    start = native.new_initial_state()
    while start.is_chance_node():  # Its search cannot begin with a roll.
        start.apply_action(start.legal_actions()[0])

    def search():
        # Its returns span 2 where ours span 1, hence twice our 0.705. No solver, and no limit on memory.
        bot = pyspiel.MCTSBot(native, pyspiel.RandomRolloutEvaluator(1, 0), 1.41, simulations, 100_000, False, 0, False)
        started = time.process_time()
        root = bot.mcts_search(start)
        assert root.explore_count == simulations
        return time.process_time() - started

    return search
