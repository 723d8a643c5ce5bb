"""Stopping, memory, threads and bad settings."""

import math
import signal
import threading

import pytest

import trellis
from tests.support import GAMES, random_game

ENGINES = ["mcts", "mcts:plain=1", "alphabeta"]
START = trellis.load({"game": "breakthrough"})


@pytest.mark.parametrize("engine", ENGINES)
@pytest.mark.parametrize("threads", [1, 3])
def test_a_node_limit_is_met_exactly(engine, threads):
    nodes = trellis.analyze(START, engine=engine, nodes=20_000, threads=threads).nodes
    assert nodes == 20_000 if threads == 1 else 15_000 < nodes <= 20_000


@pytest.mark.parametrize("engine", ENGINES)
def test_a_depth_limit_alone_ends_the_search(engine):
    analysis = trellis.analyze(START, engine=engine, depth=3)
    assert analysis.depth == 3
    assert max(len(move.line) for move in analysis.moves) == 3


@pytest.mark.parametrize("engine", ENGINES)
def test_a_time_limit_alone_ends_the_search(engine):
    assert trellis.analyze(START, engine=f"{engine}{',' if ':' in engine else ':'}time=0.05").seconds >= 0.05


@pytest.mark.parametrize("engine", ENGINES)
@pytest.mark.parametrize("threads", [1, 2])
def test_stop_returns_the_best_result_so_far(engine, threads):
    stop, seen = threading.Event(), []

    def watch(analysis):
        seen.append(analysis)
        stop.set()

    analysis = trellis.analyze(START, engine=engine, time=math.inf, threads=threads, stop=stop, progress=watch)
    assert analysis.best in START.moves()
    assert analysis.nodes >= seen[0].nodes > 0


def test_a_search_that_is_stopped_beforehand_still_answers():
    stop = threading.Event()
    stop.set()
    assert trellis.analyze(START, time=math.inf, stop=stop).best in START.moves()
    assert not trellis.solve(START, stop=stop).exact


@pytest.mark.parametrize("engine", ENGINES)
def test_ctrl_c_reaches_the_caller_and_the_engine_works_afterwards(engine):
    player = trellis.Engine(engine, threads=2)
    previous = signal.signal(signal.SIGINT, signal.default_int_handler)
    try:
        threading.Timer(0.1, signal.raise_signal, [signal.SIGINT]).start()
        with pytest.raises(KeyboardInterrupt):
            player.analyze(START, time=math.inf)
    finally:
        signal.signal(signal.SIGINT, previous)
    assert player.analyze(START, nodes=100).best in START.moves()


@pytest.mark.parametrize("engine", ENGINES)
@pytest.mark.parametrize("threads", [1, 2])
def test_the_search_goes_on_when_its_memory_is_full(engine, threads):
    position = trellis.load({"game": "breakthrough", "moves": "d2-d3 e7-e6 d3-d4 a7-a6 d4-d5"})
    analysis = trellis.analyze(position, engine=engine, nodes=100_000, memory=1, threads=threads)
    assert analysis.nodes > 90_000
    assert analysis.best == "e6xd5" or "plain" in engine


@pytest.mark.parametrize("engine", ["mcts", "mcts:playout=1", "alphabeta"])
@pytest.mark.parametrize("game", GAMES)
def test_threads_agree_with_one_thread_on_what_is_proven(game, engine):
    for position in random_game(game, seed=4)[-2::-9][:5]:
        alone, together = (trellis.analyze(position, engine=engine, nodes=3000, threads=count) for count in (1, 4))
        assert trellis.load({**position.to_dict(), "moves": [*position.history, *together.moves[0].line]})
        if alone.exact and together.exact:
            assert together.value == pytest.approx(alone.value, abs=1e-6)


def test_an_engine_refuses_a_second_search_while_it_is_searching():
    engine = trellis.Engine("mcts")
    with pytest.raises(RuntimeError, match="one engine for each thread"):
        engine.analyze(START, time=math.inf, progress=lambda _: engine.analyze(START, nodes=1))


@pytest.mark.parametrize(
    ("settings", "message"),
    [
        ({"engine": "mtcs"}, "did you mean 'mcts'"),
        ({"engine": "mcts:node=5"}, "did you mean 'nodes'"),
        ({"engine": "alphabeta:plain=1"}, "unknown setting 'plain'"),
        ({"engine": 7}, "engine: expected text"),
        ({"time": 0}, "time: expected a number"),
        ({"time": math.nan}, "time: expected a number"),
        ({"nodes": -1}, "nodes: expected a whole number"),
        ({"nodes": 10**30}, "nodes: expected a whole number"),
        ({"depth": 101}, "depth: expected a whole number from 1 to 100"),
        ({"threads": 0}, "threads: expected a whole number"),
        ({"memory": 0}, "memory: expected a whole number"),
        ({"top": 0}, "top: expected a whole number"),
        ({"seed": "many"}, "seed: expected a whole number"),
        ({"stop": True}, "stop: expected a threading.Event"),
    ],
)
def test_a_bad_setting_is_named(settings, message):
    with pytest.raises(trellis.PositionError, match=message):
        trellis.analyze(START, **settings)
