"""Where the games of one variant are played. Each run has a folder of its own, so that all of them resume."""

from collections.abc import Callable, Sequence
from contextlib import closing
from dataclasses import replace
from hashlib import blake2b
from pathlib import Path
from typing import Any, NamedTuple, TypeVar

import msgspec

from trellis.arena.folder import Folder
from trellis.arena.runner import Runner
from trellis.arena.runs import tournament
from trellis.arena.settings import Run, read_selfplay
from trellis.base.errors import PositionError, printable
from trellis.rules.position import Position, unwrap
from trellis.study.sides import Sides
from trellis.study.thinker import VARIED_STEPS, Effort, Thinker
from trellis.workers.executor import Executor

Record = dict[str, Any]
Task = TypeVar("Task")

_LARGEST_BATCH = 16


class Trial(msgspec.Struct):
    """What came of a task."""

    moves: list[str]  # Since the variant's start
    scores: list[float] = []  # By side
    measure: float = 0.0  # What else the task asks for


class _Stored(msgspec.Struct):
    key: str
    trial: Trial


class Terms(NamedTuple):
    """What all runs of a study share."""

    seed: int
    opening_steps: int
    max_steps: int | None
    executor: Executor
    advance: Callable[[float], None]  # Takes the work just done, in games at the study's own effort


class _Batch(NamedTuple):
    start: Position
    effort: Effort
    max_steps: int
    work: Callable[[Thinker, Any], Trial]
    tasks: list[tuple[str, Any]]  # Each under its key


class Lab:
    def __init__(self, start: Position, effort: Effort, folder: Path, terms: Terms) -> None:
        self.start, self.sides, self.effort = start, Sides(start), effort
        self._folder, self._terms = folder, terms

    def selfplay(
        self, name: str, games: int, take: Callable[[Record], None], thinking: float = 1, **changes: int
    ) -> None:
        """As `trellis.selfplay`, but without the shards for training."""

        def on_game(record: Record) -> None:
            take(record)
            self._terms.advance(thinking)

        Runner(self._run(name, games, thinking, **changes), None, on_game).run(self._terms.executor)

    def against_weaker(self, name: str, games: int, ratios: Sequence[int], take: Callable[[Record], None]) -> None:
        """So many games against each weaker self, which takes all other sides."""

        def on_game(record: Record) -> None:
            take(record)
            terms.advance(0.6)

        terms = self._terms
        tournament(
            self.start, [self.effort.times(1 / ratio).spec for ratio in (1, *ratios)], gauntlet=True, games=games,
            out=self._folder / name, seed=terms.seed, opening_steps=max(terms.opening_steps, 2),
            max_steps=terms.max_steps, executor=terms.executor, on_game=on_game,
        )  # fmt: skip

    def apart(self) -> "Lab":
        """The same with another seed, for games that must tell nothing about those of the report."""
        terms = self._terms._replace(seed=self._terms.seed ^ 1 << 63, advance=lambda _: None)
        return Lab(self.start, self.effort, self._folder, terms)

    def trials(
        self, name: str, work: Callable[[Thinker, Task], Trial], tasks: Sequence[Task], cost: float = 1
    ) -> list[Trial]:
        """What `work` makes of each task. A task's text fixes its seed, and finds its result again in the folder."""
        plan, executor = self._run(name, 1).plan, self._terms.executor
        keys = [blake2b(ascii((plan.seed, name, task)).encode(), digest_size=8).hexdigest() for task in tasks]
        known: dict[str, Trial] = {}

        def take(line: bytes) -> None:
            try:
                stored = msgspec.json.decode(line, type=_Stored)
            except ValueError as error:
                raise PositionError(f"not the record of a trial: {printable(str(error))}") from None
            known[stored.key] = stored.trial

        settings = plan.settings() | {"kind": "trials"}
        with Folder(self._folder / name, settings, unwrap(self.start)[0].file_digest) as folder:
            folder.resume(take)
            missing = [(key, task) for key, task in zip(keys, tasks, strict=True) if key not in known]
            self._terms.advance(cost * (len(tasks) - len(missing)))
            if missing:
                folder.begin(len(known) + len(missing))
            size = max(1, min(len(missing) // (8 * max(executor.slots, 1)), _LARGEST_BATCH))
            parts = (missing[first : first + size] for first in range(0, len(missing), size))
            batches = (_Batch(self.start, self.effort, plan.max_steps, work, part) for part in parts)
            with closing(executor.map(_work_through, batches)) as results:
                for lines in results:
                    folder.append(lines)
                    for line in lines:
                        take(line)
                    self._terms.advance(cost * len(lines))
        return [known[key] for key in keys]

    def _run(self, name: str, games: int, thinking: float = 1, **changes: int) -> Run:
        terms = self._terms
        settings = {"game": self.start, "agent": self.effort.times(thinking).spec, "games": games, "seed": terms.seed}
        settings |= {"opening_steps": terms.opening_steps, "max_steps": terms.max_steps, "out": self._folder / name}
        run = read_selfplay(settings | {"temperature_steps": VARIED_STEPS, "noise": 0} | changes)
        return run._replace(plan=replace(run.plan, brief_notes=True))


def _work_through(batch: _Batch) -> list[bytes]:
    thinker, lines = Thinker(batch.start, batch.effort, batch.max_steps), []
    for key, task in batch.tasks:
        thinker.new_game(thinker.rules, int(key, 16))
        lines.append(msgspec.json.encode(_Stored(key, batch.work(thinker, task))))
    return lines
