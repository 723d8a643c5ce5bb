"""One game's compiled searches, with the memory that they keep between moves."""

import math
from threading import Thread
from typing import Any

from trellis.cext.search.evaluator import Evaluator
from trellis.cext.search.limits import Limits
from trellis.rules.contract import CHANCE, SECOND, Rules
from trellis.rules.repetition import REPETITIONS
from trellis.rules.result import Line, SearchResult
from trellis.search.budget import Budget
from trellis.search.settings import Spec

BESIDE_A_PROOF = {"mcts": 1000, "alphabeta": 100_000}  # Nodes for the other top moves once the result is known
_MEGABYTE = 2**20
_STORES_A_SECOND = 4e6  # A guess, for sizing alpha-beta's table


class Searcher:
    """Runs MCTS, plain UCT or alpha-beta, on as many threads as the settings say."""

    def __init__(self, rules: Rules, spec: Spec, evaluator: Evaluator, megabytes: float) -> None:
        self._core = rules.core
        self._threads: int = spec.settings["threads"] if rules.parallel else 1
        self._kind = "plain" if spec.settings.get("plain") else spec.kind
        memory = int(megabytes * _MEGABYTE)
        self._search: Any
        if self._kind == "plain":
            from trellis.cext.search.uct.search import Uct

            self._search = Uct(rules.core, memory)
        elif self._kind == "mcts":
            from trellis.cext.search.mcts.root import Mcts

            self._search = Mcts(evaluator, memory, spec.settings, BESIDE_A_PROOF["mcts"])
        else:
            from trellis.cext.search.alphabeta.root import AlphaBetaRoot

            self._search = AlphaBetaRoot(evaluator, memory, spec.settings, BESIDE_A_PROOF["alphabeta"])

    def clear(self, seed: int) -> None:
        self._search.clear(seed)

    def run(
        self, state: bytes, budget: Budget, nodes: int | None, top: int, fair: bool, hurry: bool = False
    ) -> SearchResult:
        """Search within the budget's time and depth.

        With `fair`, all the top moves get values that can be compared. With `hurry`, a forced move ends the search.
        """

        def so_far() -> SearchResult:
            lines, exact, depth = self._search.report()
            found = self._conclude(state, [Line(*line) for line in lines], exact, limits.nodes, depth, fair and top > 1)
            return found._replace(reserve=self._reserve(state, found)) if fair else found

        limits = budget.limits(nodes)
        if self._kind == "plain":
            self._search.start(state, top, limits)
        elif self._kind == "mcts":
            self._search.start(state, top, limits, self._threads, fair, hurry)
        else:
            by_time = budget.time_left * _STORES_A_SECOND * self._threads
            by_depth = 1000 * 3.0 ** (budget.depth or 100)
            self._search.start(state, top, limits, self._threads, min(nodes or math.inf, by_time, by_depth), hurry)
        with budget.reporting_from(so_far):
            work_on_threads(self._search, self._threads, limits)
        limits.check()
        return so_far()

    def _conclude(
        self, state: bytes, lines: list[Line], exact: bool, nodes: int, depth: int, fair: bool
    ) -> SearchResult:
        turn = self._core.turn_of(state)
        if REPETITIONS[self._core.repetition] == "illegal":
            lines = [line._replace(moves=self._legal_part(state, line.moves)) for line in lines]
        if turn == CHANCE:
            odds = dict(zip(self._core.moves_of(state), self._core.odds_of(state), strict=True))
            value = sum(odds[line.moves[0]] * line.value for line in lines) / sum(odds[line.moves[0]] for line in lines)
            return SearchResult(value, exact, lines, nodes, depth)
        if self._kind == "mcts":
            lines = _without_flukes(lines, turn, fair)
        if self._kind != "plain":
            lines = rank(lines, turn)
        return SearchResult(lines[0].value, exact, lines, nodes, depth)

    def _reserve(self, state: bytes, found: SearchResult) -> Line | None:
        if self._kind == "plain" or found.exact or self._core.turn_of(state) == CHANCE:
            return None
        if (fields := self._search.reserve()) is None:
            return None
        line = Line(*fields)
        return None if any(listed.moves[0] == line.moves[0] for listed in found.lines) else line

    def _legal_part(self, state: bytes, moves: list[int]) -> list[int]:
        """Below their root the searches take a move that repetition forbids for one that loses. It ends its line."""
        for move in moves[:-1]:
            state = self._core.after(state, move)
        return moves if len(moves) == 1 or moves[-1] in self._core.moves_of(state) else moves[:-1]


def work_on_threads(search: Any, threads: int, limits: Limits) -> None:
    """Run a compiled search that has started, until it no longer asks to resume."""
    while True:
        helpers = []
        try:
            for index in range(1, threads):
                helper = Thread(target=search.work, args=(index,))
                helper.start()
                helpers.append(helper)
            search.work(0)
            for helper in helpers:
                helper.join()
        except BaseException:
            limits.halt()
            for helper in helpers:
                helper.join()
            raise
        if not search.resume():
            return


def _without_flukes(lines: list[Line], player: int, fair: bool) -> list[Line]:
    """An open move that had no fair share of the visits is worth no more than the open moves that MCTS put first."""
    ceiling = float(player != SECOND)
    trusted = []
    for line in lines:
        if not line.exact:
            ceiling = at_most(line, ceiling, player).value
        trusted.append(line if line.exact or (fair and line.visits) else line._replace(value=ceiling))
    return trusted


def at_most(line: Line, value: float, player: int) -> Line:
    """A line that is no better for a player than a value."""
    return line._replace(value=(max if player == SECOND else min)(line.value, value))


def rank(lines: list[Line], player: int) -> list[Line]:
    """Lines from the best for a player down: the sooner a win the better, and the later a loss.

    A proof goes before an estimate of the same value, unless it is of a loss.
    """

    def order(line: Line) -> tuple[float, bool, float]:
        value = 1 - line.value if player == SECOND else line.value
        steps = line.ends_in or math.inf
        return (-value, not line.exact, steps) if value else (0, line.exact, -steps)

    return sorted(lines, key=order)
