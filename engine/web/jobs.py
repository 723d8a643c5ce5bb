"""The searches that the page can ask for. Each is bounded in time, and ends early when its `stop` is set."""

import threading
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from random import Random

from trellis.rules.position import Position, unwrap
from trellis.search.analysis import Analysis
from trellis.search.engine import Engine, usable_cores
from trellis.web.levels import Level, choose
from trellis.web.records import Replay
from trellis.web.streaming import Report
from trellis.web.view import TOP, analysis_view, estimate_view

ESTIMATE_SECONDS = 0.04  # For each point of the graph
_FIRST_STAGE = 0.25  # Seconds
_ROWS = TOP + 2  # Some may be one turn in another order.
_IDLE_ENGINES = 2


class Jobs:
    """`time` bounds one analysis, and also all the searches for one graph."""

    def __init__(self, time: float, threads: int | None = None, memory: int | None = None) -> None:
        self.time = time
        self._threads = threads or usable_cores()
        self.memory = memory
        self._idle: list[tuple[tuple[str, int], Engine]] = []
        self._lock = threading.Lock()

    def analyze(self, position: Position, time: float, stop: threading.Event, report: Report) -> None:
        """Search in growing stages. A long search would first spend seconds on a proof or a table, in silence."""
        left, stage = min(time, self.time), _FIRST_STAGE
        done: Analysis | None = None

        def in_all(found: Analysis) -> Analysis:
            return (
                found._replace(nodes=found.nodes + done.nodes, seconds=found.seconds + done.seconds) if done else found
            )

        def progress(found: Analysis) -> None:
            if not (done and found.engine == "alphabeta" and found.depth < done.depth):  # It starts again from depth 1.
                report(analysis_view(position, in_all(found)))

        with self._engine("auto", self._threads) as engine:
            while left > 0 and not stop.is_set() and not (done and done.exact):
                stage = stage if left > 2 * stage else left
                done = in_all(engine.analyze(position, time=stage, top=_ROWS, stop=stop, progress=progress))
                report(analysis_view(position, done))
                left, stage = left - stage, 4 * stage

    def estimate(self, game: Position, steps: Sequence[int], stop: threading.Event, report: Report) -> None:
        """Short searches of the positions after these numbers of steps, as many as the time allows."""
        replay = Replay(game)
        with self._engine("auto", 1) as engine:
            for step in sorted(steps)[: max(1, int(self.time / ESTIMATE_SECONDS))]:
                position = replay.advance_to(step)
                analysis = engine.analyze(position, time=ESTIMATE_SECONDS, top=1, stop=stop)
                if stop.is_set():
                    return
                report(estimate_view(position, analysis) | {"step": step})

    def reply(self, position: Position, level: Level, stop: threading.Event, report: Report) -> None:
        level = level._replace(time=min(level.time, self.time))
        spec, rng = level.spec_for(unwrap(position)[0]), Random()
        with self._engine(spec, self._threads if spec == "auto" else 1) as engine:
            engine.reset(rng.getrandbits(63))  # Or every game at a level would be the same
            token = choose(level, engine, position, rng, stop)
        if not stop.is_set():
            report({"token": token})

    @contextmanager
    def _engine(self, spec: str, threads: int) -> Iterator[Engine]:
        """Lend an engine, if possible one that still holds the tree of its last search."""
        kind = spec, threads
        with self._lock:
            index = next((index for index, (idle, _) in enumerate(self._idle) if idle == kind), None)
            engine = None if index is None else self._idle.pop(index)[1]
        engine = engine or Engine(spec, threads=threads, memory=self.memory)
        yield engine
        with self._lock:
            self._idle = [(kind, engine), *self._idle][:_IDLE_ENGINES]
