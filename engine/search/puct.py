"""The search with a value for each player. It serves every game but a duel, and any game under a user's evaluator."""

import math
from collections.abc import Callable, Mapping
from typing import TYPE_CHECKING, Any

from trellis.base.fields import Field
from trellis.cext.search.evaluator import Evaluator
from trellis.cext.search.puct.plain import PlainUct
from trellis.cext.search.puct.root import SOURCES, Puct
from trellis.cext.search.puct.tree import arenas
from trellis.rules.contract import CHANCE, FIRST, FOR_POINTS, Rules, sides_of
from trellis.rules.result import Line, SearchResult, values_of
from trellis.search.budget import Budget
from trellis.search.searcher import BESIDE_A_PROOF, work_on_threads
from trellis.search.settings import Spec, read_spec

if TYPE_CHECKING:
    from trellis.search.batching import Batcher

_DEFAULTS = {  # By the source of values. A player who is alone has nobody's reply to fear, and may trust the best move.
    "playouts": {"exploration": 0.5, "widening": 0.0, "temperature": 1.2, "minimax": 0.0, "rave": 8.0, "draws": 2},
    "evaluator": {"exploration": 0.7, "widening": 0.05, "temperature": 1.2, "minimax": 0.5},
    "evaluator alone": {"exploration": 1.0, "widening": 0.05, "temperature": 1.2, "minimax": 0.9},
    "batches": {"exploration": 1.0, "widening": 0.1, "temperature": 1.0, "minimax": 0.0},
}


def wins_of(rules: Rules) -> list[float]:
    """The most that each player can get."""
    share = {player: 1 / len(side) for side in sides_of(rules).values() for player in side}
    return [math.inf if rules.core.traits & FOR_POINTS else share[player] for player in range(len(rules.players))]


def tuning_for(source: str, rules: Rules, given: Mapping[str, Any]) -> dict[str, float]:
    defaults = _DEFAULTS["evaluator alone" if source == "evaluator" and len(rules.players) == 1 else source]
    chosen = {name: given.get(name, default) for name, default in defaults.items()}
    return {"rave": 0, "draws": 1, "source": SOURCES[source]} | chosen


class PuctSearcher:
    """As `Searcher`. `given` has the settings that the user named, and `spec` has them all."""

    def __init__(
        self,
        rules: Rules,
        spec: Spec,
        given: Mapping[str, Any],
        evaluator: Evaluator,
        function: Callable[..., Any] | None,
        megabytes: float,
    ) -> None:
        self._core, self._wins = rules.core, wins_of(rules)
        self._threads: int = spec.settings["threads"] if rules.parallel and function is None else 1
        self._batcher: Batcher | None = None
        self._search: Puct | PlainUct
        (arena,) = arenas(int(megabytes * 2**20), 1)
        if spec.settings["plain"]:
            self._search = PlainUct(rules.core, arena, self._wins)
            return
        if function is None:
            given = {**read_spec(Field(f"mcts:{rules.tuning.get('mcts', '')}")).settings, **given}
            source = "playouts" if type(evaluator) is Evaluator or given.get("playout") == 1 else "evaluator"
        else:
            from trellis.search import batching

            source, self._batcher = "batches", batching.Batcher(rules, function, 1, spec.settings["batch"])
        self._search = Puct(evaluator, arena, tuning_for(source, rules, given), self._wins, BESIDE_A_PROOF["mcts"])

    def clear(self, seed: int) -> None:
        self._search.clear(seed)

    def run(
        self, state: bytes, budget: Budget, nodes: int | None, top: int, fair: bool, hurry: bool = False
    ) -> SearchResult:
        def so_far() -> SearchResult:
            return self._result(state, limits.nodes, top, fair and top > 1)

        search, limits = self._search, budget.limits(nodes)
        if isinstance(search, PlainUct):
            search.start(state, limits)
        else:
            search.start(state, top, limits, self._threads, fair, hurry)
        with budget.reporting_from(so_far):
            if self._batcher and isinstance(search, Puct):
                self._batcher.finish(search)
            else:
                work_on_threads(search, self._threads, limits)
        limits.check()
        return so_far()

    def _result(self, state: bytes, nodes: int, top: int, fair: bool) -> SearchResult:
        values, exact, moves, depth = self._search.report()
        player = self._core.owner_of(state)
        lines = _lines_of(moves, values, player, self._wins)
        slots = {line.moves[0]: slot for slot, line in enumerate(lines)}
        if self._core.turn_of(state) == CHANCE:
            odds = dict(zip(self._core.moves_of(state), self._core.odds_of(state), strict=True))
            lines.sort(key=lambda line: -values_of(line)[player])
            if not exact:
                weights = [odds[line.moves[0]] for line in lines]
                columns = zip(*map(values_of, lines), strict=True)
                values = tuple(math.fsum(map(float.__mul__, weights, column)) for column in columns)
        else:
            if isinstance(self._search, PlainUct):
                lines.sort(key=lambda line: (-line.visits, -values_of(line)[player]))
            else:
                lines = _ranked(lines, player, min(top, len(lines)) if fair else 1)
            lines = lines[:top]
            # Where equal moves leave the others differently off, a proof has averaged them.
            values = values if exact else values_of(lines[0])
        lines = [line._replace(moves=self._search.line(slots[line.moves[0]])) for line in lines]
        return SearchResult(values[FIRST], exact, lines, nodes, depth, values=values)


def _lines_of(moves: list[tuple[Any, ...]], values: tuple[float, ...], player: int, wins: list[float]) -> list[Line]:
    """Lines of one step, from a search's report. A move that it has not seen is worth what the position is."""
    lines = []
    for move, seen, proven, steps, visits in moves:
        each = seen or values
        is_decisive = proven and wins[player] < math.inf and not 0 < each[player] < wins[player] - 1e-7
        lines.append(Line([move], each[FIRST], proven, steps if is_decisive else None, visits, each))
    return lines


def _ranked(lines: list[Line], player: int, shared_by: int) -> list[Line]:
    """Lines from the best for a player down. So many of them were given a fair share of the visits.

    An open move that had few visits is worth no more than those that had enough. A proof goes before an estimate of
    the same value, and the sooner a win the better, but a proven loss goes last, and the later the better. Of estimates
    that are equal, the most visited goes first.
    """
    visits = [line.visits for line in lines if not line.exact]
    enough = max(visits, default=0) / 2
    if shared_by > 1:
        enough = min(enough, sum(visits) / (8 * shared_by))
    trusted = [line for line in lines if line.exact or line.visits >= enough]
    ceiling = min((values_of(line) for line in trusted if not line.exact), key=lambda each: each[player], default=())
    for line in sorted(lines, key=lambda line: -line.visits):
        if not line.exact and line.visits < enough:
            is_fluke = values_of(line)[player] > ceiling[player]
            trusted.append(line._replace(value=ceiling[FIRST], values=ceiling) if is_fluke else line)

    def order(line: Line) -> tuple[bool, float, bool, float, int]:
        value, steps = values_of(line)[player], line.ends_in or math.inf
        is_lost = line.ends_in is not None and not value
        return is_lost, -value, not line.exact, -steps if is_lost else steps, 0 if line.exact else -line.visits

    return sorted(trusted, key=order)
