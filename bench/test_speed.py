"""Perft, playouts and the searches in each game, for the saved JSON."""

from functools import cache

import pytest

import trellis
from trellis.rules import registry
from trellis.search import speed


@cache
def workloads(game):
    return speed.workloads(trellis.load({"game": game}))


@pytest.mark.parametrize("work", ["perft", "playouts", "uct", "mcts", "alphabeta"])
@pytest.mark.parametrize("game", registry.BUILT_IN)
@pytest.mark.timing
def test_speed(benchmark, game, work):
    run = workloads(game)[work]
    first = run()
    assert benchmark.pedantic(run, rounds=2) == first
    benchmark.extra_info["per_second"] = first.amount / benchmark.stats["min"]
