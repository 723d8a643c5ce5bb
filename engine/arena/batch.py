"""The task that workers run: some games in a row, with agents that are kept from one batch to the next."""

import atexit
import threading
import time
from collections.abc import Generator, Iterable, Iterator
from contextlib import contextmanager, nullcontext, suppress
from typing import NamedTuple

from trellis.agents import Agent, Forfeit, make_agent
from trellis.agents.agent import prepare
from trellis.agents.search import SearchAgent
from trellis.arena.openings import Opening
from trellis.arena.plan import Plan
from trellis.arena.referee import Referee
from trellis.arena.simul import play_together
from trellis.base.document import located
from trellis.base.errors import quote
from trellis.rules.position import unwrap

IDLE_SECONDS = 3.0  # A worker may outlive the run, and is not told when that ends. Agents unused this long are closed.


class Batch(NamedTuple):
    run: str  # Tells this run's agents from those of another on the same worker
    plan: Plan
    games: list[tuple[int, Opening]]


class Played(NamedTuple):
    records: list[bytes]
    seconds: float


def play_batch(batch: Batch) -> Played:
    began = time.perf_counter()
    with _borrow(batch) as agents:
        referee = Referee(batch.plan, agents)
        records = [referee.play(number, opening) for number, opening in batch.games]
    return Played(records, time.perf_counter() - began)


def stream_together(batch: Batch, games: Iterable[tuple[int, Opening]]) -> Generator[Played, None, None]:
    """Self-play under an evaluator, of games that may be too many to list in the batch."""
    with _borrow(batch) as agents:
        agent = agents[0]
        assert isinstance(agent, SearchAgent)
        yield from (Played(records, 0.0) for records in play_together(batch.plan, agent, games))


def play_batch_together(batch: Batch) -> Played:
    return Played([record for played in stream_together(batch, batch.games) for record in played.records], 0.0)


def check_agents(batch: Batch) -> None:
    """Refuse an agent that cannot be made, or cannot be told of one of the batch's openings.

    One that starts and then misbehaves will forfeit its games instead.
    """
    with _borrow(batch) as agents:
        for seat, spec in enumerate(batch.plan.agents):
            with located(f"agent {quote(spec.text)}"), suppress(Forfeit):
                prepare(agents[seat], unwrap(batch.plan.start)[0])
                for _, (position, line) in batch.games:
                    with located(f"line {line} of the book") if line else nullcontext():
                        agents[seat].check_opening(position)


class _Agents(dict[int, Agent]):
    """The agents of one run in one thread, each made when it is first needed."""

    def __init__(self, batch: Batch) -> None:
        self.run, self._plan = batch.run, batch.plan

    def __missing__(self, seat: int) -> Agent:
        self[seat] = make_agent(self._plan.agents[seat], timeout=self._plan.timeout)
        return self[seat]

    def close(self) -> None:
        while self:
            self.popitem()[1].close()


_idle: dict[threading.Timer, _Agents] = {}  # The agents that wait for a batch, under the timer that will close them
_lock = threading.Lock()


@atexit.register
def dismiss(run: str | None = None) -> None:
    """Close this process's idle agents: those of one run, or all."""
    while agents := _take(run):
        agents.close()


def _take(run: str | None) -> _Agents | None:
    with _lock:
        timer = next((timer for timer, agents in _idle.items() if run in (None, agents.run)), None)
        if timer is None:
            return None
        timer.cancel()
        return _idle.pop(timer)


@contextmanager
def _borrow(batch: Batch) -> Iterator[_Agents]:
    agents = _take(batch.run) or _Agents(batch)
    try:
        yield agents
    except BaseException:
        agents.close()
        raise

    def expire() -> None:
        with _lock:
            unclaimed = _idle.pop(timer, None)
        if unclaimed:
            unclaimed.close()

    timer = threading.Timer(IDLE_SECONDS, expire)
    timer.daemon = True
    with _lock:
        _idle[timer] = agents
    timer.start()
