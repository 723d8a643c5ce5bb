"""The fixed workloads behind `trellis bench`: how fast they run, and a signature of what the searches did."""

import random
import time
import zlib
from collections.abc import Callable, Iterator
from typing import NamedTuple

from trellis.rules.contract import CHANCE, NOBODY
from trellis.rules.position import Position, perft, unwrap
from trellis.search.engine import Engine

_OPENING_STEPS = (0, 10, 16)
_SEARCHES = {"uct": ("mcts:plain=1", 10_000), "mcts": ("mcts:proof=0", 10_000), "alphabeta": ("alphabeta", 100_000)}
_PLAYOUTS, _PERFT_LEAVES = 10_000, 300_000


class Work(NamedTuple):
    amount: int  # Of leaves, playouts, simulations or nodes
    trace: str  # What came of it, which only a change of behaviour changes


class Speed(NamedTuple):
    game: str
    work: str
    per_second: float
    trace: str


def workloads(start: Position, scale: float = 1.0) -> dict[str, Callable[[], Work]]:
    """Each kind of work in one game, ready to run. All are seeded and use one thread."""
    rules, state = unwrap(start)
    depth = next(depth for depth in range(1, 13) if depth == 12 or perft(start, depth) >= _PERFT_LEAVES * scale)
    states = list(_openings(start))

    def count_leaves() -> Work:
        leaves = perft(start, depth)
        return Work(leaves, str(leaves))

    def play_out() -> Work:
        count = int(_PLAYOUTS * scale)
        return Work(count, repr(rules.core.playouts(state, count)))

    def searcher(spec: str, nodes: int) -> Callable[[], Work]:
        engine = Engine(spec)
        engine.search(rules, state, nodes=1)

        def search() -> Work:
            engine.reset()
            found = [engine.search(rules, each, nodes=int(nodes * scale)) for each in states]
            trace = [(one.depth, one.nodes, one.lines[0].visits, one.lines[0].moves) for one in found]
            return Work(sum(one.nodes for one in found), repr(trace))

        return search

    searches = {name: searcher(*settings) for name, settings in _SEARCHES.items()}
    return {"perft": count_leaves, "playouts": play_out, **searches}


def measure(start: Position, scale: float = 1.0) -> Iterator[Speed]:
    """The better of two runs of each workload, in processor time."""
    for name, run in workloads(start, scale).items():
        seconds = []
        for _ in range(2):
            started = time.process_time()
            work = run()
            seconds.append(time.process_time() - started)
        yield Speed(start.game, name, work.amount / max(min(seconds), 1e-9), work.trace)


def signature(speeds: list[Speed]) -> str:
    """A checksum of the node counts and lines. It is the same on every run and in both builds."""
    return f"{zlib.crc32(' '.join(speed.trace for speed in speeds).encode()):08x}"


def _openings(start: Position) -> Iterator[bytes]:
    """Unfinished states a few random steps into the game, at which a player acts."""
    rules, state = unwrap(start)
    core, rng = rules.core, random.Random(1)
    wanted = list(_OPENING_STEPS)
    for step in range(1000):
        turn = core.turn_of(state)
        if turn == NOBODY or not wanted:
            return
        if turn != CHANCE and step >= wanted[0]:
            wanted.pop(0)
            yield state
        priors = core.candidates_of(state)
        moves = sorted(priors, key=priors.__getitem__)[-8:] or core.moves_of(state)
        state = core.after(state, moves[int(rng.random() * len(moves))])
