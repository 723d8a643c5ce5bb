"""The loop of training: play, fit, and now and then test the net against the best so far."""

import logging
import math
import random
import threading
import time
from collections.abc import Callable, Sequence
from contextlib import suppress
from pathlib import Path
from typing import NamedTuple

import numpy as np

from trellis.arena.ratings import Results, difference
from trellis.base.storage import write_atomically
from trellis.learn import checkpoint, trials
from trellis.learn.calibration import fit_correction
from trellis.learn.checkpoint import Generation, TrainingState
from trellis.learn.cutoff import Cutoff, Overdue
from trellis.learn.model import Model
from trellis.learn.replay import Replay
from trellis.learn.selfplay import Task, play_games
from trellis.learn.trials import Outcome, Player
from trellis.learn.tuning import tune_for
from trellis.net.weights_file import ENGINES, Weights
from trellis.rules.position import Position, unwrap
from trellis.rules.traits import is_duel
from trellis.search.engine import usable_cores
from trellis.workers.executor import Executor, Pending

_GENERATIONS = (6, 24)  # In a whole budget, at least and at most
_GENERATION_SECONDS = 300
_ROUND_POSITIONS, _ROUND_BYTES = 32_000, 24 * 2**20  # At most
_FEWEST_ROUNDS = 100  # In a whole budget, since a result reaches early positions only round by round
_STORED_EPOCHS = 8
_MOST_THREADS = 8  # Of the fit. Each one's gradient is stale by the others' steps.
_SEARCH_NODES = (256, 1024, 4096)  # Self-play takes the next of these when a test shows
_PLATEAU = 25  # that the net has gained less Elo than this,
_FEWEST_SEARCHED = 10**7  # and a search has played so many positions. Until then, more samples beat truer ones.
_SAVE_SECONDS = 15.0
_LEARNING_SHARE = 0.92  # Of the minutes. The last test and the calibration take the rest,
_TUNING_SHARE, _SHORTEST_TUNED = 0.08, 60  # and in a run of so many seconds the tuning takes this from the learning.
_FITTING_SHARE = 0.04  # The fit of the last round may take this much more.
_TEST_SHARE = 0.02  # No opening of a test is waited for after this,
_PATIENCE = 4  # and one that is going on is dropped after this many times as long.
_TEST_NODES = 500
_THRIFT = 4  # A seasoned net's test is so many times shorter, where it need not tell a plateau.
_FEWEST_OPENINGS = 10  # Of a test. One that time cuts shorter drops no net.
CALIBRATION_NODES = {"mcts": 200, "alphabeta": 1500}
_FEWEST_CALIBRATED = 200  # Games. With fewer, the corrections that the net came with are the better guess.
_VARIANT_OPENINGS = 100
_HAND_WRITTEN_ODDS = 2  # It is faster than a net, so it gets this many times the nodes.

_log = logging.getLogger("trellis")


class Budget(NamedTuple):
    """For all starts of a run together. One of the two may be infinite."""

    seconds: float
    games: float


class _Regime(NamedTuple):
    epochs: int  # A sample is learned so many times,
    fresh: float  # within as many rounds, or while it is among this share of the latest. Targets grow stale.
    pace: float  # Of the fit
    games_per_test: int  # So many games of self-play pay for an opening of a test, or half a game of calibration.


_LOOKED_AHEAD = _Regime(3, 0.0, 1.0, 500)
_SEASONED = _Regime(1, 0.0, 0.3, 500)  # For a net that knows much, which the targets' noise would make forget
_SEARCHED = _Regime(8, 0.5, 0.3, 50)  # These are fewer and truer, and come to a net that knows much.


class TrainingProgress(NamedTuple):
    done: float  # From 0 to 1
    games: int
    positions: int
    generations: tuple[Generation, ...]


class Trainer:
    def __init__(
        self,
        start: Position,
        folder: Path,
        budget: Budget,
        resumed: tuple[TrainingState, Model, Weights],
        executor: Executor,
        stop: threading.Event,
        progress: Callable[[TrainingProgress], object],
        began: float,
    ) -> None:
        self._start, self._rules = start, unwrap(start)[0]
        self._folder, self._budget = folder, budget
        self.state, self._model, self.best = resumed
        self._executor, self._stop, self._progress = executor, stop, progress
        self._saved_at = self._plotted_at = began
        self._began = began - self.state.seconds
        self._tuning_share = _TUNING_SHARE if _SHORTEST_TUNED <= budget.seconds < math.inf else 0
        self._learning_share = _LEARNING_SHARE - self._tuning_share
        self._was_spent = self.state.seconds >= self._learning_share * budget.seconds
        self._round = min(_ROUND_POSITIONS, _ROUND_BYTES // self._model.sample_size)
        self.state.corrections = self.best.header.corrections or self.state.corrections
        self._replay = Replay(self._model.sample_size)
        self._losses = (0.0, 0.0)

    def run(self, variants: Sequence[Position], stored: bytes) -> None:
        """`stored` holds samples of other games, which are learned beside those of self-play."""
        self._save()
        tests = len(self.state.generations)
        by_time = self._budget.seconds / _GENERATION_SECONDS if self._budget.seconds < math.inf else 0
        generations = min(max(by_time, _GENERATIONS[0]), _GENERATIONS[1])
        while self._done() < 1 and not self._stop.is_set():
            self._learn(min(self._done() + 1 / generations, 1), stored)
            self._test()
        self._test()
        if self.state.tuned_games < self.state.games:
            self._tune(self._tuning_share)
        for place, variant in enumerate(variants):
            # A run that has had its minutes is started again only for the sake of these tests.
            self._try_variant(variant, math.inf if self._was_spent else self._left() / (len(variants) - place + 1))
        if is_duel(self._rules) and not self.best.header.corrections and not self._stop.is_set():
            self._calibrate()
        self._save()
        if len(self.state.generations) > tests:
            self._plot()
        if not self.state.games and not self._stop.is_set():
            _log.warning("no game of self-play ended in time, so the net has learned nothing; give it more minutes")

    @property
    def _regime(self) -> _Regime:
        return _SEARCHED if self.state.nodes else _SEASONED if self.state.is_seasoned else _LOOKED_AHEAD

    @property
    def _may_search(self) -> bool:
        """A small search hardly sees past chance, and a net that came trained gains too slowly for a test to tell."""
        return bool(self.state.nodes) or not (self._rules.has_chance or self.state.inherited)

    @property
    def _threads(self) -> int:
        """Of the fit. A run that no clock ends can be repeated, which takes a single one."""
        return min(self._executor.slots, usable_cores(), _MOST_THREADS) if self._budget.seconds < math.inf else 1

    def _left(self, share: float = 1) -> float:
        """The seconds until a share of the budget is spent."""
        return share * self._budget.seconds - self._seconds()

    def _seconds(self) -> float:
        return time.monotonic() - self._began

    def _done(self) -> float:
        by_time = self._seconds() / (self._learning_share * self._budget.seconds)
        return min(max(by_time, self.state.games / self._budget.games), 1)

    def _tested_games(self) -> int:
        return self.state.generations[-1].games if self.state.generations else 0

    def _play(self, start: Position, players: list[Player], purpose: str, count: int, seconds: float) -> list[Outcome]:
        """The games from `count` openings, or from as many as there is time for."""
        deadline = self._seconds() + seconds
        cutoff = Cutoff(min(_PATIENCE * seconds, self._left()) if seconds < math.inf else seconds, self._stop)
        if cutoff.passed:
            return []

        def give_up() -> bool:
            self._report()
            return self._stop.is_set() or self._seconds() > deadline

        return trials.play(self._executor, start, players, self._seeds(purpose, count), give_up, cutoff)

    def _seeds(self, purpose: str, count: int) -> list[int]:
        rng = random.Random(f"{self.state.seed} {purpose} {self.state.games}")
        return [rng.getrandbits(63) for _ in range(count)]

    def _learn(self, until: float, stored: bytes) -> None:
        """Workers play the next round while this one is fitted."""
        state, done, pending = self.state, self._done(), self._order_round()
        while pending:
            games = []
            for task in pending:
                with suppress(Overdue):
                    games += task.result()
            if not games:
                return
            samples = b"".join(games)
            positions = len(samples) // self._model.sample_size
            state.games += len(games)
            state.positions += positions
            state.searched += positions if state.nodes else 0
            pending = self._order_round() if self._done() < until and not self._stop.is_set() else []
            cutoff = Cutoff(self._left(self._learning_share + _FITTING_SHARE), self._stop)
            before, done = done, self._done()
            self._fit(samples, done, cutoff)
            self._learn_stored(stored, before, done, cutoff)
            self._report()
            if time.monotonic() - self._saved_at > _SAVE_SECONDS:
                self._save()

    def _fit(self, samples: bytes, done: float, cutoff: Cutoff) -> None:
        epochs, fresh, pace, _ = self._regime
        seeds = self._seeds("fit", 2)
        earlier = self._replay.draw(epochs - 1, seeds[1])
        self._losses = self._model.learn(samples, done, seeds[0], cutoff, earlier, pace, self.state.age, self._threads)
        self._replay.add(samples, epochs - 1, fresh)

    def _learn_stored(self, stored: bytes, before: float, done: float, cutoff: Cutoff) -> None:
        """Learn the part of the stored samples that is due between two shares of the budget, drawn at random."""
        rows = np.frombuffer(stored, np.uint8).reshape(-1, self._model.sample_size)
        pace = _SEASONED.pace if self.state.is_seasoned else 1
        due = math.ceil(_STORED_EPOCHS * len(rows) * (done - before))
        for first, seed in enumerate(self._seeds("stored", math.ceil(due / self._round))):
            count = min(self._round, due - first * self._round)
            drawn = rows[np.random.default_rng(seed).integers(len(rows), size=count)]
            progress = before + (done - before) * first * self._round / due
            self._model.learn(
                drawn.tobytes(), progress, seed, cutoff, pace=pace, age=self.state.age, threads=self._threads
            )

    def _order_round(self) -> list[Pending]:
        state, budget = self.state, self._budget
        fitting = self._round * state.games / state.positions if state.positions else 16
        count = math.ceil(min(fitting, max(budget.games / _FEWEST_ROUNDS, 16), budget.games - state.games))
        seeds = self._seeds("practice", count)
        share = math.ceil(count / max(self._executor.slots, 1))
        weights, seconds = self._model.weights(self.best.header), budget.seconds / _FEWEST_ROUNDS
        parts = (seeds[first : first + share] for first in range(0, count, share))
        cutoff = Cutoff(self._left(self._learning_share), self._stop)
        task = Task(self._start, weights, state.depth, [], seconds, cutoff, state.nodes, state.is_seasoned)
        return [cutoff.watch(self._executor).submit(play_games, task._replace(seeds=part)) for part in parts]

    def _test(self) -> None:
        """A candidate has learned more than the best has, so it takes over unless it is clearly weaker.

        That is not so of the net that the run began with, which may have had a whole run of its own. A candidate must
        match it.
        """
        state = self.state
        if self._tested_games() == state.games or self._stop.is_set():
            return
        candidate = self._model.weights(self.best.header._replace(corrections={}, also=[]))
        thrift = _THRIFT if state.is_seasoned and not self._may_search else 1
        paid_for = (state.games - self._tested_games()) // (thrift * self._regime.games_per_test)
        openings = max(_FEWEST_OPENINGS, min(paid_for, 500))
        players = [Player.of(self._rules, _TEST_NODES, weights) for weights in (candidate, self.best)]
        outcomes = self._play(self._start, players, "test", openings, _TEST_SHARE * self._budget.seconds)
        if self._stop.is_set():
            return
        results = Results(trials.pentanomial(outcomes))
        lead = difference(results)
        has_own_best = any(generation.kept for generation in state.generations)
        generation = Generation(
            number=len(state.generations) + 1,
            seconds=round(self._seconds(), 2),
            games=state.games,
            positions=state.positions,
            value_error=round(math.sqrt(self._losses[0]), 4),
            policy_loss=round(self._losses[1], 4),
            test_games=len(outcomes),
            score=round(results.points / results.games, 4) if outcomes else None,
            elo=round(state.best_elo() + lead.elo, 1),
            kept=(lead.high if has_own_best else lead.elo) >= 0 or results.games < 2 * _FEWEST_OPENINGS,
        )
        state.generations.append(generation)
        if generation.kept:
            self.best = candidate
        if has_own_best and lead.high < _PLATEAU and results.games >= 2 * _FEWEST_OPENINGS and self._done() < 1:
            self._search_harder()
        self._save()
        if time.monotonic() - self._plotted_at > _SAVE_SECONDS and self._left() > _SAVE_SECONDS:
            self._plot()
        self._report()

    def _search_harder(self) -> None:
        """The net has learned what this self-play can teach it."""
        if not self._may_search or (self.state.nodes and self.state.searched < _FEWEST_SEARCHED):
            return
        self.state.searched = 0
        if not self.best.header.tuning:
            self._tune(self._tuning_share / 4)
        if not self.state.nodes:
            self._replay = Replay(self._model.sample_size)
        self.state.nodes = next((nodes for nodes in _SEARCH_NODES if nodes > self.state.nodes), self.state.nodes)

    def _tune(self, share: float) -> None:
        if not share or self._stop.is_set():
            return
        cutoff = Cutoff(min(share * self._budget.seconds, self._left()), self._stop)
        with suppress(Overdue):
            tuning = tune_for(self.best, self._executor, self._start, self._seeds("tuning", 1)[0], cutoff)
            if not self._stop.is_set():
                self.best = self.best._replace(header=self.best.header._replace(tuning=tuning, corrections={}))
                self.state.tuned_games = self.state.games

    def _calibrate(self) -> None:
        games = min(self.state.games // (2 * self._regime.games_per_test), 2000)
        seconds = self._left() / len(ENGINES)
        corrections = {}
        for engine in ENGINES:
            players = [Player(engine, CALIBRATION_NODES[engine], self.best)]
            outcomes = self._play(self._start, players, "calibration", games, seconds)
            earlier = self.state.corrections.get(engine) if len(outcomes) < _FEWEST_CALIBRATED else None
            corrections[engine] = earlier or fit_correction(outcomes)
        if not self._stop.is_set():
            header = self.best.header._replace(corrections=corrections, calibration_nodes=CALIBRATION_NODES)
            self.best = self.best._replace(header=header)

    def _try_variant(self, variant: Position, seconds: float) -> None:
        """Let the weights cover other options, if they clearly beat the hand-written evaluation there."""
        header, rules = self.best.header, unwrap(variant)[0]
        if header.covers(rules) or self._stop.is_set():
            return
        ours = Player.of(rules, _TEST_NODES, self.best)
        players = [ours, Player(ours.engine, _HAND_WRITTEN_ODDS * ours.nodes, None)]
        outcomes = self._play(variant, players, "variant", _VARIANT_OPENINGS, seconds)
        if difference(Results(trials.pentanomial(outcomes))).low > 0 and not self._stop.is_set():
            self.best = self.best._replace(header=header._replace(also=[*header.also, rules.changed_options()]))
        elif len(outcomes) < 2 * _VARIANT_OPENINGS and not self._stop.is_set():
            _log.warning("the minutes ended a test of other options; the same command runs it in full")

    def _report(self) -> None:
        self._progress(
            TrainingProgress(self._done(), self.state.games, self.state.positions, tuple(self.state.generations))
        )

    def _save(self) -> None:
        self.state.seconds, self._saved_at = self._seconds(), time.monotonic()
        checkpoint.save(self._folder, self._rules, self.state, self._model, self.best)

    def _plot(self) -> None:
        from trellis.learn.curve import learning_curve

        write_atomically(self._folder / checkpoint.CURVE, learning_curve(self._rules.name, self.state.generations))
        self._plotted_at = time.monotonic()
