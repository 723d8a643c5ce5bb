"""The engine as its users see it."""

import os
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from functools import partial
from threading import Event, Lock
from typing import Any

from trellis.base.errors import OutOfMemoryError, PositionError, quote
from trellis.base.fields import Field
from trellis.base.spec import LIMITS
from trellis.cext.search.evaluator import Evaluator
from trellis.net.weights import evaluator_for, learned_tuning
from trellis.rules.contract import FIRST, Rules
from trellis.rules.position import Position, unwrap
from trellis.rules.result import SearchResult
from trellis.rules.traits import is_duel, require
from trellis.search.analysis import Analysis
from trellis.search.budget import Budget
from trellis.search.reporting import describe
from trellis.search.session import Session, lacks_hints
from trellis.search.settings import ACCEPTED, Spec, as_learned, for_game, read_limit, read_spec

DEFAULT_SECONDS = 1.0
_MAX_TOP = 10**6

OnAnalysis = Callable[[Analysis], None]
BatchEvaluator = Callable[[Any, Any], tuple[Any, Any]]  # (observations, masks) -> (values, logits)


class Engine:
    """A search that keeps its tree and its tables from one position to the next.

    `spec` is `auto`, `mcts` or `alphabeta`, with settings as in `mcts:time=0.1`. Arguments replace what it says.
    `evaluator(observations, masks)` returns `(values, logits)` for a batch of positions, and guides MCTS.
    An engine runs one search at a time.
    """

    def __init__(
        self,
        spec: str = "auto",
        *,
        threads: int | None = None,
        memory: int | None = None,
        seed: int = 0,
        weights: str | os.PathLike[str] | None = None,
        evaluator: BatchEvaluator | str | None = None,
    ) -> None:
        self._spec = read_spec(Field(spec, "engine"), threads=threads, memory=memory, weights=weights)
        if isinstance(evaluator, str):
            from trellis.search.naming import load_evaluator

            evaluator = load_evaluator(evaluator)
        self._function = evaluator
        if evaluator is not None:
            _require_guidable(self._spec, evaluator)
        self._session: Session | None = None
        self._session_for: tuple[object, ...] = ()
        self._busy = Lock()
        self.evaluator: Evaluator | None = None  # For training: replaces the one that `weights` names.
        self.reset(seed)

    @property
    def limited(self) -> bool:
        """Whether the spec holds a limit of time, nodes or depth."""
        return any(name in self._spec.settings for name in LIMITS)

    def reset(self, seed: int = 0) -> None:
        """Forget all that earlier searches found, and go on as a new engine with this seed would."""
        with self._exclusively():
            self._seed = Field(seed, "seed").integer(-(2**63), 2**64 - 1, default=0) % 2**64
            if self._session:
                self._session.clear(self._seed)

    def analyze(
        self,
        position: Position,
        *,
        time: float | None = None,
        nodes: int | None = None,
        depth: int | None = None,
        top: int = 3,
        stop: Event | None = None,
        progress: OnAnalysis | None = None,
        hurry: bool = False,
    ) -> Analysis:
        """Search until the first limit is reached, the value is proven, or `stop` (a `threading.Event`) is set.

        Without any limit it takes one second. `progress` gets the result so far a few times a second.
        `hurry` is for playing: it spends no time on a forced move, whose value is then only a guess.
        """
        rules, state = unwrap(position)
        count = _read_top(top, default=3)
        with self._exclusively():
            session = self._session_of(rules, self._spec)
            budget = self._budget(rules, stop, time=time, nodes=nodes, depth=depth)
            search = partial(session.search, state, budget, count, thorough=True, hurry=hurry)
            return _report(position, session, budget, progress, search)

    def solve(
        self,
        position: Position,
        *,
        time: float | None = None,
        top: int = 1,
        stop: Event | None = None,
        progress: OnAnalysis | None = None,
        on_build: Callable[[float], None] | None = None,
    ) -> Analysis:
        """List or search until the value is exact. If `time` or `stop` ends that first, the result is not `exact`.

        `on_build` gets the fraction done while a game's exact table is being built.
        """
        rules, state = unwrap(position)
        require(rules, "solve", ACCEPTED["solve"])
        count = _read_top(top, default=1)
        kept = {name: value for name, value in self._spec.settings.items() if name in ("threads", "memory", "weights")}
        with self._exclusively():
            session = self._session_of(rules, Spec("alphabeta" if is_duel(rules) else "mcts", kept))
            seconds = read_limit("time", time)
            budget = Budget(rules.core, seconds, None, None, _checked(stop))
            return _report(position, session, budget, progress, lambda: session.solve(state, budget, count, on_build))

    def search(
        self,
        rules: Rules,
        state: bytes,
        *,
        time: float | None = None,
        nodes: int | None = None,
        depth: int | None = None,
        top: int = 1,
        stop: Event | None = None,
        hurry: bool = True,
    ) -> SearchResult:
        """For the package's own agents: `analyze` without tokens, and with all the effort going to the best move."""
        if finished := _finished(rules, state):
            return finished
        with self._exclusively():
            session = self._session_of(rules, self._spec)
            budget = self._budget(rules, stop, time=time, nodes=nodes, depth=depth)
            return session.search(state, budget, top, thorough=False, hurry=hurry)

    def kind_for(self, rules: Rules) -> str:
        """For the package's own agents: which search runs in a game."""
        spec, _ = self._plan(rules, self._settled(rules, self._spec))
        return for_game(spec, rules.tuning, evaluates=True).kind

    @contextmanager
    def _exclusively(self) -> Iterator[None]:
        if not self._busy.acquire(blocking=False):
            raise RuntimeError("this engine is in the middle of a search; use one engine for each thread")
        try:
            yield
        except MemoryError as error:
            self._session = None
            raise OutOfMemoryError(f"memory: {str(error) or 'there is not enough'}") from None
        except BaseException:
            self._session = None  # Rules that failed may have left false results in it.
            raise
        finally:
            self._busy.release()

    def _session_of(self, rules: Rules, spec: Spec) -> Session:
        wanted = (rules.core, spec, self.evaluator)
        if self._session is None or self._session_for != wanted:
            spec = self._settled(rules, spec)
            kind = for_game(spec, rules.tuning, evaluates=True).kind
            require(rules, kind, ACCEPTED[kind])
            self._session = None  # Free its memory first.
            function = self._function if kind == "mcts" else None
            self._session = Session(rules, *self._plan(rules, spec), self._seed, function)
            self._session_for = wanted
        return self._session

    def _settled(self, rules: Rules, spec: Spec) -> Spec:
        """Only MCTS takes a user's evaluator, or a game that is no duel."""
        if spec.kind != "auto" or (self._function is None and is_duel(rules)):
            return spec
        return Spec("mcts", {"table": self._function is None} | spec.settings)

    def _plan(self, rules: Rules, spec: Spec) -> tuple[Spec, Evaluator]:
        """The spec and the evaluator to search with. In a game without hints, a survey decides what `auto` is."""
        weights = "none" if spec.settings.get("plain") or self._function is not None else spec.settings.get("weights")
        evaluator = self.evaluator or evaluator_for(rules, weights)
        if spec.kind == "auto" and "auto" not in rules.tuning and lacks_hints(evaluator):
            from trellis.search.survey import plan_for_alphabeta

            if plan := plan_for_alphabeta(rules):
                return Spec("alphabeta", {"table": True} | plan.settings | spec.settings), plan.evaluator.fork()
        return as_learned(spec, learned_tuning(evaluator)), evaluator

    def _budget(self, rules: Rules, stop: Event | None, **given: float | None) -> Budget:
        limits: dict[str, Any] = {
            name: self._spec.settings.get(name) if value is None else read_limit(name, value)
            for name, value in given.items()
        }
        if not any(limits.values()):
            limits["time"] = DEFAULT_SECONDS
        return Budget(rules.core, stop=_checked(stop), **limits)


def analyze(
    position: Position,
    *,
    engine: str = "auto",
    time: float | None = None,
    nodes: int | None = None,
    depth: int | None = None,
    top: int = 3,
    threads: int | None = None,
    memory: int | None = None,
    seed: int = 0,
    weights: str | os.PathLike[str] | None = None,
    stop: Event | None = None,
    progress: OnAnalysis | None = None,
    evaluator: BatchEvaluator | str | None = None,
) -> Analysis:
    """`Engine.analyze` with a new engine. A search that only time limits uses all cores, unless told otherwise."""
    settings = read_spec(Field(engine, "engine"), nodes=nodes, depth=depth, threads=threads).settings
    if not settings.keys() & {"nodes", "depth", "threads"}:
        threads = usable_cores()
    fresh = Engine(engine, threads=threads, memory=memory, seed=seed, weights=weights, evaluator=evaluator)
    return fresh.analyze(position, time=time, nodes=nodes, depth=depth, top=top, stop=stop, progress=progress)


def solve(
    position: Position,
    *,
    time: float | None = None,
    top: int = 1,
    threads: int | None = None,
    memory: int | None = None,
    stop: Event | None = None,
    progress: OnAnalysis | None = None,
    on_build: Callable[[float], None] | None = None,
) -> Analysis:
    """`Engine.solve` with a new engine."""
    fresh = Engine(threads=threads, memory=memory)
    return fresh.solve(position, time=time, top=top, stop=stop, progress=progress, on_build=on_build)


def _require_guidable(spec: Spec, evaluator: object) -> None:
    if not callable(evaluator):
        raise PositionError(f"evaluator: expected a function of observations and masks, not {quote(evaluator)}")
    if spec.kind == "alphabeta" or spec.settings.get("plain"):
        raise PositionError(f"evaluator: guides mcts, and not {'alphabeta' if spec.kind != 'mcts' else 'plain UCT'}")
    if "weights" in spec.settings:
        raise PositionError("evaluator: give it or weights, not both")


def usable_cores() -> int:
    return min(256, len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count() or 1)


def _read_top(top: object, default: int) -> int:
    return Field(top, "top").integer(1, _MAX_TOP, default)


def _checked(stop: Event | None) -> Event | None:
    if stop is not None and not hasattr(stop, "is_set"):
        raise PositionError("stop: expected a threading.Event")
    return stop


def _finished(rules: Rules, state: bytes) -> SearchResult | None:
    returns = rules.core.returns_of(state)
    return None if returns is None else SearchResult(returns[FIRST], True, [], 0, 0, values=tuple(returns))


def _report(
    position: Position,
    session: Session,
    budget: Budget,
    progress: OnAnalysis | None,
    search: Callable[[], SearchResult],
) -> Analysis:
    def analysis_of(found: SearchResult) -> Analysis:
        return describe(position, found, session.source, session.evaluator, budget)

    if finished := _finished(*unwrap(position)):
        return analysis_of(finished)
    with budget.reporting_to(None if progress is None else lambda found: progress(analysis_of(found))):
        return analysis_of(search())
