"""The coordinator: hands out the games that a run lacks, and is the only one to write them down."""

import logging
import uuid
from collections.abc import Callable, Generator, Iterator
from contextlib import ExitStack, closing
from itertools import islice
from typing import TYPE_CHECKING, Any, NamedTuple

import msgspec

from trellis.agents.specs import PROTOCOLS
from trellis.arena.batch import Batch, Played, check_agents, dismiss, play_batch, play_batch_together, stream_together
from trellis.arena.folder import Folder
from trellis.arena.openings import Opening
from trellis.arena.settings import Run
from trellis.arena.tally import Tally
from trellis.base.errors import PositionError
from trellis.rules.position import unwrap
from trellis.workers.executor import Executor, InlineExecutor
from trellis.workers.opening import open_executor

if TYPE_CHECKING:
    from trellis.arena.shards import ShardWriter
    from trellis.arena.standings import Standings

_BATCH_SECONDS = 0.1  # Long enough to hide a round trip and an fsync, and short enough to lose little
_LARGEST_BATCH = 500
_BATCHES_A_TASK = 4  # An evaluator's batches thin out at the end of each task of a worker.


class RunProgress(NamedTuple):
    games: int  # On the disk, those of earlier starts included
    total: int
    scores: dict[str, float]  # Each agent's mean share of the win, or its mean points; in self-play, each side's
    forfeits: int
    llr: float | None
    for_points: bool = False


class Runner:
    """Results are taken in the order of their numbers. So a folder's content does not depend on the workers, and a
    sequential test is not misled by short games, which finish first."""

    def __init__(
        self,
        run: Run,
        progress: Callable[[RunProgress], object] | None,
        on_game: Callable[[dict[str, Any]], object] | None,
        shards: "ShardWriter | None" = None,
    ) -> None:
        self._run, self._plan = run, run.plan
        self._progress, self._on_game, self._shards = progress, on_game, shards
        self._id = uuid.uuid4().hex
        self._tally = Tally(run.plan.settings())
        self._total = run.games * len(run.plan.tables)
        self._batch_size = 1

    def run(self, executor: Executor | None) -> "Standings":
        with ExitStack() as stack:
            folder = None
            if self._run.out:
                rules, _ = unwrap(self._plan.start)
                folder = stack.enter_context(Folder(self._run.out, self._plan.settings(), rules.file_digest))
                folder.resume(self._resume, self._run.book.answers_to if self._run.book else None)
            if next(self._missing(), None) is not None and not self._tally.test():
                stack.callback(dismiss, self._id)
                executor = executor or stack.enter_context(open_executor(self._run.workers, self._run.cluster))
                self._play(executor, folder)
            if self._shards:
                self._shards.finish()
        from trellis.arena.standings import summarize

        return summarize(self._tally)

    def _resume(self, record: bytes) -> None:
        number = self._tally.add(record).number
        if self._run.book:
            self._run.book.confirm(self._plan.round_of(number), record)
        self._pass_on(number, record)

    def _play(self, executor: Executor, folder: Folder | None) -> None:
        # The check runs where the games will, since an agent's files may exist only there. Every worker starts now.
        check = Batch(self._id, self._plan, list(enumerate(self._openings_to_check())))
        list(executor.map(check_agents, [check] * max(1, min(executor.slots, self._total))))
        if folder:
            folder.begin(self._run.games)
        self._warn_of_repeats()
        self._warn_of_unsent_limits()
        self._report()
        with closing(self._results(executor)) as results:
            for records, seconds in results:
                fitting = int(_BATCH_SECONDS * len(records) / max(seconds, 1e-9))
                self._batch_size = max(1, min(fitting, 8 * len(records), _LARGEST_BATCH))
                numbers, over = self._count(records)
                if folder:
                    folder.append(records[: len(numbers)])
                for number, record in zip(numbers, records, strict=False):
                    self._pass_on(number, record)
                self._report()
                if over:
                    return

    def _results(self, executor: Executor) -> Generator[Played, None, None]:
        plan = self._plan
        if not plan.batch:
            return executor.map(play_batch, self._batches(executor))
        games = ((number, self._opening(number)) for number in self._missing())
        if isinstance(executor, InlineExecutor):
            return stream_together(Batch(self._id, plan, []), games)
        size = min(_BATCHES_A_TASK * plan.batch, -(-(self._total - self._tally.games) // max(executor.slots, 1)))
        tasks = iter(lambda: list(islice(games, max(size, 1))), [])
        return executor.map(play_batch_together, (Batch(self._id, plan, task) for task in tasks))

    def _openings_to_check(self) -> list[Opening]:
        """Those with a setup, which a protocol may be unable to carry."""
        if not any(agent.kind in PROTOCOLS for agent in self._plan.agents):
            return []
        openings = self._run.book.checked() if self._run.book else [Opening(self._plan.start)]
        return [opening for opening in openings if "setup" in opening.position.to_dict()]

    def _missing(self) -> Iterator[int]:
        plan, games = self._plan, self._run.games
        for number in range(plan.rounds(games) * len(plan.tables) * plan.rotations):
            if plan.index_at_table(number) < games and number not in self._tally:
                yield number

    def _batches(self, executor: Executor) -> Iterator[Batch]:
        missing = self._missing()
        left = self._total - self._tally.games
        # Batches shrink towards the end, so that all workers finish together.
        while numbers := list(islice(missing, max(1, min(self._batch_size, left // (2 * executor.slots or 1))))):
            left -= len(numbers)
            yield Batch(self._id, self._plan, [(number, self._opening(number)) for number in numbers])

    def _opening(self, number: int) -> Opening:
        if not self._run.book:
            return Opening(self._plan.start)
        try:
            return self._run.book[self._plan.round_of(number)]
        except PositionError as error:
            raise PositionError(f"{error}. Mend that line, and the same command resumes the run") from None

    def _count(self, records: list[bytes]) -> tuple[list[int], bool]:
        """Tally records up to one that ends the sequential test. Returns their numbers, and whether one did."""
        numbers = []
        for record in records:
            numbers.append(self._tally.add(record).number)
            if self._plan.sprt and numbers[-1] ^ 1 in self._tally and self._tally.test():
                return numbers, True
        return numbers, False

    def _pass_on(self, number: int, record: bytes) -> None:
        if self._shards:
            self._shards.add(number, record)
        if self._on_game:
            self._on_game(msgspec.json.decode(record))

    def _report(self) -> None:
        if not self._progress:
            return
        tally = self._tally
        if tally.paired:
            scores = {name: tally.score_of(agent) for agent, name in enumerate(tally.names)}
        else:
            scores = {name: tally.score_of_side(side) for side, name in enumerate(tally.sides)}
        known = {name: score for name, score in scores.items() if score is not None}
        total, llr = max(self._total, tally.games), tally.sprt and tally.llr
        self._progress(RunProgress(tally.games, total, known, tally.forfeits.total(), llr, tally.for_points))

    def _warn_of_repeats(self) -> None:
        openings, rounds = len(self._run.book or ()), self._plan.rounds(self._run.games)
        if self._tally.paired and not self._plan.opening_steps and 0 < openings < rounds:
            logging.getLogger("trellis").warning(
                "the book has %d openings for %d %s: agents that always play alike will repeat games, which "
                "adds no evidence; add opening steps", openings, rounds, "sets" if self._tally.rotations else "pairs",
            )  # fmt: skip

    def _warn_of_unsent_limits(self) -> None:
        for agent in self._plan.agents:
            if caveat := agent.caveat(self._plan.limits):
                logging.getLogger("trellis").warning("%s", caveat)
