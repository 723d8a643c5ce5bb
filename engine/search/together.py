"""Searches of many positions at once, whose leaves reach a user's evaluator in one batch."""

from collections.abc import Callable, Iterator, Mapping
from typing import Any, Generic, TypeVar

from trellis.cext.search.evaluator import Evaluator
from trellis.cext.search.limits import Limits
from trellis.cext.search.puct.root import Puct
from trellis.cext.search.puct.tree import arenas
from trellis.rules.contract import Rules
from trellis.search.batching import Batcher
from trellis.search.puct import tuning_for, wins_of
from trellis.search.settings import DEFAULT_MEMORY

_NODE_BYTES, _EDGE_BYTES = 64, 48  # At most
_SPARE = 4  # Where a simulation may add nodes of chance too

Game = TypeVar("Game")


class Searches(Generic[Game]):
    """Each search gives one leaf to a call and keeps no tree, so its result does not depend on the others."""

    def __init__(
        self,
        rules: Rules,
        function: Callable[..., Any],
        settings: Mapping[str, Any],
        count: int,
        nodes: int | None,
        depth: int | None,
        gumbel: bool,
    ) -> None:
        self._core, self._wins, self._nodes, self._depth = rules.core, wins_of(rules), nodes, depth
        self._halved = min(nodes, 2**30) if gumbel and nodes else 0
        self._batcher, self._tuning = Batcher(rules, function, count, 1), tuning_for("batches", rules, settings)
        memory: int = settings.get("memory", DEFAULT_MEMORY) * 2**20
        if nodes:
            most = (_SPARE if rules.has_chance else 1) * (nodes + 1)
            memory = min(memory, most * (_NODE_BYTES + _EDGE_BYTES * rules.core.max_moves))
        self._arenas = arenas(memory, count)
        self._idle: list[Puct] = []
        self._running: dict[Puct, tuple[Game, Limits]] = {}

    def __len__(self) -> int:
        return len(self._running)

    def begin(self, game: Game, state: bytes, seed: int) -> None:
        """Start a search of a state in which a player acts. At most `count` run at once."""
        search = self._idle.pop() if self._idle else self._new_search()
        limits = Limits(self._core, None, self._nodes, self._depth)
        search.clear(seed)
        search.start(state, 1, limits, 1, False, False, self._halved)
        self._running[search] = game, limits
        self._batcher.add(search)

    def advance(self) -> Iterator[tuple[Game, list[float], dict[int, float]]]:
        """Go on until some have ended. For each: its game, and what `Puct.appraisal` says."""
        for search in self._batcher.advance():
            game, limits = self._running.pop(search)
            limits.check()
            values, weights = search.appraisal()
            self._idle.append(search)
            yield game, values, weights

    def _new_search(self) -> Puct:
        return Puct(Evaluator(self._core), next(self._arenas), self._tuning, self._wins, 0)
