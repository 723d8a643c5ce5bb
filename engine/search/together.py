"""Searches of many positions at once, whose leaves reach a user's evaluator in one batch."""

from collections.abc import Callable, Mapping, Sequence
from typing import Any

from trellis.cext.search.evaluator import Evaluator
from trellis.cext.search.limits import Limits
from trellis.cext.search.puct.root import Puct
from trellis.rules.contract import Rules
from trellis.rules.result import values_of
from trellis.search.batching import Batcher
from trellis.search.puct import lines_of, ranked, tuning_for, wins_of
from trellis.search.settings import DEFAULT_MEMORY

_NODE_BYTES, _EDGE_BYTES = 64, 48  # At most
_SPARE = 4  # A simulation may add nodes of chance too.


class Searches:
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
        self._batcher, self._tuning = Batcher(rules, function, count), tuning_for("batches", rules, settings)
        self._memory: int = settings.get("memory", DEFAULT_MEMORY) * 2**20
        if nodes:
            self._memory = min(self._memory, _SPARE * nodes * (_NODE_BYTES + _EDGE_BYTES * rules.core.max_moves))
        self._searches: list[Puct] = []

    def survey(
        self, states: Sequence[bytes], seeds: Sequence[int]
    ) -> list[tuple[tuple[float, ...], Mapping[int, float]]]:
        """For each state in which a player acts: every player's value, and the weight of each move, the best first.

        The weights are visits, or with Gumbel selection the improved policy.
        """
        while len(self._searches) < len(states):
            self._searches.append(Puct(Evaluator(self._core), self._memory, self._tuning, self._wins, 0))
        searches = self._searches[: len(states)]
        limits = [Limits(self._core, None, self._nodes, self._depth) for _ in states]
        for search, state, seed, limit in zip(searches, states, seeds, limits, strict=True):
            search.clear(seed)
            search.start(state, 1, limit, 1, False, False, self._halved)
        self._batcher.finish(searches, 1)
        for limit in limits:
            limit.check()
        return [self._result(search, state) for search, state in zip(searches, states, strict=True)]

    def _result(self, search: Puct, state: bytes) -> tuple[tuple[float, ...], Mapping[int, float]]:
        values, exact, moves, _ = search.report()
        if self._halved:
            chosen, policy = search.improvement()
            return values, {chosen: policy[chosen]} | policy
        player = self._core.owner_of(state)
        best, *others = ranked(lines_of(moves, values, player, self._wins), player, 1)
        if exact:
            return values, {best.moves[0]: 1}
        # A proven move gets no more visits, so its own say nothing of its worth.
        most = max(1, best.visits, *(line.visits for line in others if best.exact))
        return values_of(best), {best.moves[0]: most} | {line.moves[0]: line.visits for line in others if line.visits}
