"""`solve` in a game without an index. Nobody knows beforehand whether a listing or a search will end, so both try."""

import logging
import math
from collections.abc import Callable

from trellis.base.errors import PositionError
from trellis.exact import TooLarge, Unsettled
from trellis.exact.listed import ListedTable, Lister
from trellis.rules.contract import Rules
from trellis.rules.result import SearchResult
from trellis.search.budget import Budget

Search = Callable[[int | None], SearchResult]  # Gets its nodes, or None for all that it wants.

_FIRST_NODES, _GROWTH = 2**15, 4
_FIRST_NODES_WITHOUT_CHANCE = 2**20  # In a compiled game, where the prover is at its best
_STEPS_A_NODE, _STEPS_A_NODE_IN_PYTHON = 16, 4  # A compiled listing soon ends or fills the memory.
_NODES_FOR_ALL_LINES = 5_000_000
_SIMULATIONS, _SIMULATIONS_IN_PYTHON = 5000, 200  # That may still prove a position which cannot be listed
_LISTINGS_SHARE = 0.8  # Of a time limit, where the search comes after it


class Attempt:
    """One call's work on one position."""

    def __init__(
        self, rules: Rules, state: bytes, memory: int, budget: Budget, on_build: Callable[[float], None] | None
    ) -> None:
        self._name, self._slow, self._budget, self._on_build = rules.name, rules.core.interpreted, budget, on_build
        self._first_nodes = _FIRST_NODES if self._slow or rules.has_chance else _FIRST_NODES_WITHOUT_CHANCE
        self._lister = Lister(rules, state, memory)
        self._work = self._lister.work()
        self._refusal: PositionError | None = None
        self._reported = -1.0

    def in_turns(self, search: Search) -> ListedTable | SearchResult:
        """For a duel, whose search can prove what is far too large to list. Each gets more work than the last time."""
        nodes = self._first_nodes
        best = found = search(nodes)
        while not (_is_final(found, nodes) or self._is_over(0)):
            if table := self._list(nodes * (_STEPS_A_NODE_IN_PYTHON if self._slow else _STEPS_A_NODE), 0):
                return table
            if self._is_over(0):
                break
            if self._refusal:
                if not best.exact:
                    self._warn()
                return _better(search(None), best)
            nodes *= _GROWTH
            best = _better(found := search(nodes), best)
        return best

    def listing_first(self, search: Search) -> ListedTable | SearchResult:
        """For any other game, whose search proves only what is near its end."""
        is_timed = self._budget.time_left < math.inf
        if table := self._list(math.inf, (1 - _LISTINGS_SHARE) * self._budget.time_left if is_timed else 0):
            return table
        if self._refusal and not is_timed:
            found = search(_SIMULATIONS_IN_PYTHON if self._slow else _SIMULATIONS)
            if found.exact or self._budget.stopped:
                return found
            advice = "raise it, or analyze instead" if isinstance(self._refusal, TooLarge) else "analyze it instead"
            raise type(self._refusal)(f"{self._refusal}; {advice}")
        if self._refusal:
            self._warn()
        return search(None)

    def _list(self, steps: float, seconds_to_spare: float) -> ListedTable | None:
        """Go on for so many steps. A listing that is complete is solved without a pause."""
        goal = self._lister.steps + steps
        try:
            for fraction in self._work:
                if self._is_over(seconds_to_spare) or (fraction is None and self._lister.steps >= goal):
                    return None
                if fraction is not None and fraction >= self._reported + 0.005:
                    self._report(fraction)
        except TooLarge as error:  # A new error, since this one's traceback holds the listing.
            self._refusal = TooLarge(f"memory: {self._name} is too large to solve whole: {error}")
        except Unsettled as error:
            self._refusal = Unsettled(f"{self._name} has no exact value that solve can find: {error}")
        else:
            self._report(1.0)
        return self._lister.table

    def _report(self, fraction: float) -> None:
        self._reported = fraction
        if self._on_build:
            self._on_build(fraction)

    def _is_over(self, seconds_to_spare: float) -> bool:
        return self._budget.stopped or self._budget.time_left <= seconds_to_spare

    def _warn(self) -> None:
        logging.getLogger("trellis").warning("%s; searching instead, which may never prove the value", self._refusal)


def _is_final(found: SearchResult, nodes: int) -> bool:
    """A prover that ran out of nodes may have missed a shorter win, or the proofs of the other moves."""
    is_whole = found.nodes < nodes and all(line.exact for line in found.lines)
    return found.exact and (is_whole or nodes >= _NODES_FOR_ALL_LINES)


def _better(later: SearchResult, earlier: SearchResult) -> SearchResult:
    """The later one, unless the time ran out before it had come as far."""
    kept = later if later.exact or (not earlier.exact and later.depth >= earlier.depth) else earlier
    return kept._replace(nodes=later.nodes + earlier.nodes)
