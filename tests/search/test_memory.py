"""A finished search frees its memory at once, without the cycle collector."""

import gc
import math
import threading
from contextlib import suppress

import pytest

import trellis
from trellis.cext.search.alphabeta.root import AlphaBetaRoot
from trellis.cext.search.mcts.root import Mcts
from trellis.cext.search.proof.search import Prover
from trellis.cext.search.uct.search import Uct
from trellis.plugins import PythonGame
from trellis.plugins.loading import from_class
from trellis.search import budget
from trellis.search.session import Session
from trellis.study.balancing import balance
from trellis.study.reviewing import review

ENGINES = ["mcts", "mcts:plain=1", "alphabeta"]
POSITION = trellis.load({"game": "connect4", "moves": "4453"})


class Failing(PythonGame):
    def start(self):
        return 0

    def result(self, steps):
        return None

    def to_move(self, steps):
        return self.players[steps % 2]

    def moves(self, steps):
        return ["a", "b"]

    def play(self, steps, token):
        return steps + 1 + 0 // (3 - steps)


def searches():
    return {id(each) for each in gc.get_objects() if type(each) in (AlphaBetaRoot, Mcts, Uct, Prover, Session)}


@pytest.fixture(autouse=True)
def nothing_outlives_the_test(monkeypatch):
    monkeypatch.setattr(budget, "_REPORT_SECONDS", 0)
    gc.disable()
    try:
        before = searches()
        yield
        assert searches() <= before
    finally:
        gc.enable()


@pytest.mark.parametrize("engine", ENGINES)
def test_after_an_analysis(engine):
    stop = threading.Event()
    trellis.analyze(POSITION, engine=engine, nodes=100)
    trellis.analyze(POSITION, engine=engine, time=math.inf, threads=2, stop=stop, progress=lambda _: stop.set())


@pytest.mark.parametrize("engine", ENGINES)
@pytest.mark.parametrize("error", [KeyboardInterrupt, MemoryError])
def test_after_an_exception_from_progress(engine, error):
    def fail(_):
        raise error

    with suppress(KeyboardInterrupt, trellis.PositionError):
        trellis.analyze(POSITION, engine=engine, time=math.inf, progress=fail)


@pytest.mark.parametrize("engine", ENGINES)
def test_after_the_rules_have_failed(engine):
    rules = from_class(Failing).with_options({})
    with suppress(trellis.PositionError):
        trellis.Engine(engine).search(rules, rules.start(), nodes=1000)
        pytest.fail("the rules did not fail")


def test_when_an_engine_turns_to_another_game():
    engine, before = trellis.Engine("alphabeta"), searches()
    for game in ("connect4", "breakthrough", "creepers"):
        engine.analyze(trellis.load({"game": game}), nodes=10, progress=print)
        assert len(searches() - before) == 2


def test_after_a_proof():
    assert trellis.solve(trellis.load({"game": "connect4", "moves": "4455"}), progress=lambda _: None).exact


def test_after_a_review():
    review(POSITION, nodes=50, progress=lambda _: None)


def test_after_a_study_of_balance():
    balance("connect4", games=2, nodes=16, workers=1)
