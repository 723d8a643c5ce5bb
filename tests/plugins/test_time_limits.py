"""However slow a game's steps are, hardly any begins after a limit of time or a stop."""

import random
import threading
import time

import pytest

import trellis
from trellis.learn.cutoff import Cutoff, Overdue
from trellis.plugins import PythonGame, register
from trellis.study.reviewing import review
from trellis.workers.opening import open_executor

ENGINES = ["auto", "mcts", "mcts:proof=0", "mcts:plain=1", "alphabeta", "alphabeta:proof=0"]


class Trap:
    """Counts steps. One of them sets `stop`, or else lasts beyond a limit of so many seconds."""

    def __init__(self, at, seconds=None):
        self.left, self.seconds, self.stop = at, seconds, threading.Event()

    def step(self):
        self.left -= 1
        if self.left == 0:
            time.sleep(self.seconds) if self.seconds else self.stop.set()

    @property
    def late_steps(self):
        return -self.left


def trapped(trap, width=3, length=900, dice=False, evaluates=False):
    class Long(PythonGame):
        terms = {"luck": "a hash"} if evaluates else {}

        def start(self):
            return 0, 0

        def result(self, state):
            return self.players[state[1] % 2] if state[0] >= length else None

        def to_move(self, state):
            return "chance" if dice and state[0] % 3 == 0 else self.players[state[0] % 2]

        def moves(self, state):
            return [f"m{index}" for index in range(width)]

        def chances(self, state):
            return dict.fromkeys(self.moves(state), 1 / width)

        def play(self, state, token):
            trap.step()
            return state[0] + 1, hash((state[1], int(token[1:]))) >> 8

    if evaluates:
        Long.evaluate = lambda self, state: {"luck": state[1] % 7 / 7 - 0.5}
    return trellis.load({"game": register(Long)})


def any_game(trap, rng):
    return trapped(trap, rng.choice([2, 9, 300]), rng.choice([30, 900]), rng.random() < 0.3, rng.random() < 0.5)


@pytest.mark.parametrize("engine", [*ENGINES, "solve"])
@pytest.mark.parametrize("limit", ["stop", "time"])
def test_a_search_ends_within_a_step(engine, limit):
    rng = random.Random(engine)
    for _ in range(25 if limit == "stop" else 5):
        trap = Trap(int(2 ** rng.uniform(0, 10)), 0.03 if limit == "time" else None)
        position, top = any_game(trap, rng), rng.choice([1, 3, 500])
        limits = {"time": trap.seconds or 100, "stop": trap.stop, "top": top, "memory": 4}
        found = (
            trellis.solve(position, **limits)
            if engine == "solve"
            else trellis.analyze(position, engine=engine, **limits)
        )
        assert trap.late_steps <= 1  # To see whether the best move ends the turn
        assert found.moves[0].move in position.moves()
        assert not found.exact


@pytest.mark.parametrize("engine", ["mcts:proof=0", "mcts:plain=1"])
@pytest.mark.parametrize(("steps", "playouts"), [(500, 0), (1500, 1), (2300, 2)])
def test_a_playout_that_is_cut_short_is_no_result(engine, steps, playouts):
    trap = Trap(steps)
    found = trellis.analyze(trapped(trap), engine=engine, time=100, stop=trap.stop)
    assert found.nodes == sum(move.visits for move in found.moves) == playouts


@pytest.mark.parametrize("seed", range(4))
def test_a_review_ends_within_a_step(seed):
    trap = Trap(10**9)
    position = trapped(trap, length=40)
    for _ in range(6):
        position = position.play("m1")
    trap.left = random.Random(seed).randrange(1, 1000)
    review(position, nodes=10, stop=trap.stop)
    assert 0 <= trap.late_steps <= 1


@pytest.mark.parametrize("seed", range(5))
def test_training_ends_within_a_step(seed, tmp_path, monkeypatch):
    monkeypatch.setattr("trellis.learn.trainer.Trainer._plot", lambda self: None)
    trap = Trap(400 + 3 ** (2 + seed))  # The signature of the features takes 400.
    trellis.train(trapped(trap, length=12), out=tmp_path, games=2, workers=1, stop=trap.stop)
    assert trap.stop.is_set()
    assert trap.late_steps <= 1


def test_training_drops_the_game_that_its_minutes_end(tmp_path, caplog):
    trap = Trap(450, seconds=0.3)
    training = trellis.train(trapped(trap), out=tmp_path, minutes=0.005, workers=1)
    assert trap.late_steps <= 0
    assert (training.finished, training.games, training.generations) == (True, 0, ())
    assert "no game of self-play ended in time" in caplog.text


def test_training_does_not_wait_for_a_worker_beyond_its_cutoff():
    stop = threading.Event()
    with open_executor(2) as executor:
        pending = Cutoff(stop=stop).watch(executor).submit(time.sleep, 1000)
        stop.set()
        with pytest.raises(Overdue):
            pending.result()
