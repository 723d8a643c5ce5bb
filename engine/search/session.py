"""An engine at work on one game: the exact table if there is one, else the prover and the search in turn."""

import math
from collections.abc import Callable
from contextlib import suppress
from functools import cached_property, reduce
from typing import TYPE_CHECKING, Any

from trellis import exact
from trellis.base.numerics import sigmoid
from trellis.cext.search.evaluator import Evaluator
from trellis.cext.search.limits import Limits
from trellis.cext.search.proof.search import Prover
from trellis.rules.contract import CHANCE, FIRST, SECOND, Rules
from trellis.rules.result import Line, SearchResult
from trellis.rules.traits import is_duel
from trellis.search.budget import Budget
from trellis.search.proving import Proof, Verdict
from trellis.search.searcher import BESIDE_A_PROOF, Searcher, at_most, rank
from trellis.search.settings import Spec, for_game

if TYPE_CHECKING:
    from trellis.exact.listed import ListedTable
    from trellis.search.puct import PuctSearcher

_PROVERS_SHARE = 1 / 8  # Of the memory
_PROOF_NODES_A_SIMULATION = 8
_UNTIMED_SECONDS, _UNCOUNTED_NODES = 10, 2_000_000  # What `proof` is a share of, when the limits give no measure
_SMALL_PROOF, _LARGE_PROOF = 30_000, 5_000_000
_WITHOUT_THE_TABLE = 500_000  # The nodes that `solve` tries before it refuses a game whose table is too large
_SIDE_PROOFS = 10  # Under a node limit, the proofs of all other moves together get as much as this many would.
_SLOWER_IN_PYTHON = 300  # A node of the prover, against one of a compiled game
_WHOLE_LINE = 1000
_MOMENT = 0.01  # Seconds


class Session:
    def __init__(
        self, rules: Rules, spec: Spec, evaluator: Evaluator, seed: int, function: Callable[..., Any] | None = None
    ) -> None:
        """`function` is a user's evaluator."""
        self.rules, self.evaluator = rules, evaluator
        evaluates = rules.core.term_count > 0 or type(evaluator) is not Evaluator
        self.spec = for_game(spec, rules.tuning, evaluates, learns=lacks_hints(evaluator))
        self.source = self.spec.kind  # What gave the latest result
        self._memory: int = self.spec.settings["memory"]
        self._has_prover = is_duel(rules) and function is None
        self._small_proof = _SMALL_PROOF if rules.parallel else _SMALL_PROOF // _SLOWER_IN_PYTHON
        self._searcher: Searcher | PuctSearcher
        if self._has_prover:
            self._searcher = Searcher(rules, self.spec, evaluator, self._memory * (1 - _PROVERS_SHARE))
        else:
            from trellis.search import puct

            self._searcher = puct.PuctSearcher(rules, self.spec, spec.settings, evaluator, function, self._memory)
        self._searcher.clear(seed)
        self._listed: ListedTable | None = None  # The last that `solve` made

    @cached_property
    def _prover(self) -> Prover:
        return Prover(self.rules.core, int(self._memory * _PROVERS_SHARE * 2**20))

    def clear(self, seed: int) -> None:
        self._searcher.clear(seed)
        if "_prover" in vars(self):
            self._prover.clear()

    def search(self, state: bytes, budget: Budget, top: int, *, thorough: bool, hurry: bool) -> SearchResult:
        """With `thorough`, the result is for a person: all the top values are true, and proven lines are whole.

        With `hurry`, a search for one move within a time saves that time if the move is forced.
        """
        core, patient = self.rules.core, thorough and not hurry
        hurry &= top == 1 and budget.time_left < math.inf and core.turn_of(state) != CHANCE
        forced = hurry and len(core.candidates_of(state)) == 1
        if self.spec.settings["table"]:
            # An agent without a clock builds the table, so that its games do not depend on what the cache holds.
            seconds = 0.0 if thorough and budget.time is None else budget.time_left
            asks = hurry and self._has_prover
            if forced or (asks and self._prover.ask(state, core.turn_of(state), 1, budget.limits(1)) == 1):
                seconds = 0.0
            if found := self._look_up(state, budget, top, seconds):
                return found
        self.source = kind = self.spec.kind
        if core.turn_of(state) == CHANCE or not self._has_prover:
            found = self._searcher.run(state, budget, budget.nodes, top, thorough, hurry)
            return self._played_out(found, state, budget) if thorough and self._has_prover else found

        # 1. Look for a forced result.
        best, spent = None, 0
        if not forced and (share := self.spec.settings["proof"]):
            limits = self._share_of(budget, share)
            best = self._prove(state, budget, limits, thorough)
            spent = limits.nodes if kind == "alphabeta" else 0
        nodes = budget.nodes and budget.nodes - spent
        if best and top == 1:
            return SearchResult(best.value, True, [best], spent, min(len(best.moves), budget.depth or _WHOLE_LINE))

        # 2. Search.
        if best:
            nodes = min(BESIDE_A_PROOF[kind], BESIDE_A_PROOF[kind] if nodes is None else nodes)
        found = self._searcher.run(state, budget, nodes, top, thorough, hurry)
        found = found._replace(nodes=found.nodes + spent)

        # 3. A search's win may not be the shortest, nor its defence the longest.
        decided = found.exact and found.value in (0, 1) and self.spec.settings.get("selective", True)
        if decided and not best and not forced:
            effort = _LARGE_PROOF if patient else _SMALL_PROOF + 2 * found.nodes
            best = self._prove(state, budget, budget.limits(effort), thorough)
            if best and best.ends_in and best.ends_in > (found.lines[0].ends_in or math.inf):
                best = None
        if best:
            found = self._around(best, state, found, budget, top, self._small_proof * thorough)
        return self._played_out(found, state, budget) if thorough else found

    def solve(self, state: bytes, budget: Budget, top: int, on_build: Callable[[float], None] | None) -> SearchResult:
        """Work until the value is exact or the budget ends. In a duel, the session's search must be alpha-beta."""
        if budget.time_left < math.inf:
            found = self._look_up(state, budget, top, budget.time_left, on_build)
            return found or self._solve_without_an_index(state, budget, top, on_build)
        try:
            with suppress(exact.DamagedTable):
                table = exact.build_table(self.rules, state, memory=self._memory, stop=budget.stop, on_build=on_build)
                if table:
                    self.source = "table"
                    return table.look_up(state, top)
        except exact.TooLarge:
            # A search of such a game may never end, so only a position that is soon proven gets one.
            found = self._solve(state, budget, top, _WITHOUT_THE_TABLE)
            if found.exact or budget.stopped:
                return found
            raise
        return self._solve_without_an_index(state, budget, top, on_build)

    def _solve_without_an_index(
        self, state: bytes, budget: Budget, top: int, on_build: Callable[[float], None] | None
    ) -> SearchResult:
        from trellis.search.solving import Attempt

        if self._has_prover and not self.rules.has_chance and self._is_bounded(state):
            return self._solve(state, budget, top)
        if not (self._listed and self._listed.can_answer(state)):
            self._listed = None
            attempt = Attempt(self.rules, state, self._memory, budget, on_build)
            work = attempt.in_turns if self._has_prover else attempt.listing_first
            found = work(lambda nodes: self._solve(state, budget, top, nodes))
            if isinstance(found, SearchResult):
                return found
            self._listed = found
        self.source = "table"
        return self._listed.look_up(state, top)

    def _look_up(
        self, state: bytes, budget: Budget, top: int, seconds: float, on_build: Callable[[float], None] | None = None
    ) -> SearchResult | None:
        """The table's answer, if it is there or can be built or repaired in so many seconds."""
        table = exact.find_table(
            self.rules, state, memory=self._memory, seconds=seconds, stop=budget.stop, on_build=on_build
        )
        with suppress(exact.DamagedTable):
            if table:
                self.source = "table"
                return table.look_up(state, top)
        return None

    def _solve(self, state: bytes, budget: Budget, top: int, nodes: int | None = None) -> SearchResult:
        """`solve` without a table. The prover and the search each get `nodes`."""
        self.source = self.spec.kind
        if self.rules.core.turn_of(state) == CHANCE or not self._has_prover:
            return self._searcher.run(state, budget, nodes, top, True)

        # The prover is the quicker where it can decide: without chance, and best where the end is in sight.
        effort = nodes or (None if self._is_bounded(state) else _LARGE_PROOF)
        limits = budget.limits(effort, 0.9 * budget.time_left)
        best = self._prove(state, budget, limits, True)
        if best and top == 1:
            found = SearchResult(best.value, True, [best], 0, len(best.moves))
        else:
            found = self._searcher.run(state, budget, BESIDE_A_PROOF["alphabeta"] if best else nodes, top, True)
            if not best and found.exact and found.value in (0, 1):
                best = self._prove(state, budget, budget.limits(10 * _LARGE_PROOF), True)
        if best:
            self.source = "proof"
            found = self._around(best, state, found, budget, top, effort)
        return found._replace(nodes=found.nodes + limits.nodes)

    def _is_bounded(self, state: bytes) -> bool:
        return bool(self.rules.core.outlook_of(state)["latest"] < 250)

    def _share_of(self, budget: Budget, share: float) -> Limits:
        if budget.time is not None and budget.nodes is None:
            return budget.limits(None, share * (_UNTIMED_SECONDS if budget.time == math.inf else budget.time))
        scale = _PROOF_NODES_A_SIMULATION if self.spec.kind == "mcts" else 1
        nodes = share * (scale * budget.nodes if budget.nodes else _UNCOUNTED_NODES)
        return budget.limits(int(nodes), share * budget.time_left)

    def _prove(self, state: bytes, budget: Budget, limits: Limits, whole: bool, move: int | None = None) -> Line | None:
        """The proven best line of a state, or the proven line of one of its moves."""
        core = self.rules.core
        if move is not None:
            state = core.after(state, move)
        verdict: Verdict | None = Proof(self._prover, core, limits).solve(state)
        if verdict is None:
            return None
        length = _WHOLE_LINE if whole and not self._is_late(budget) else 1
        reading = self._afterwards(budget, _SMALL_PROOF + limits.nodes)
        line = reading.line(state, verdict, [] if move is None else [move], length)
        return line and line._replace(visits=limits.nodes if self.spec.kind == "alphabeta" else 0)

    def _played_out(self, found: SearchResult, state: bytes, budget: Budget) -> SearchResult:
        """Make proven wins and losses whole. A search's table or tree may no longer hold their last steps."""
        if self._is_late(budget) or all(len(line.moves) >= (line.ends_in or 0) for line in found.lines):
            return found
        proof = self._afterwards(budget, self._small_proof * min(len(found.lines), _SIDE_PROOFS))

        def whole(line: Line) -> Line:
            if (missing := (line.ends_in or 0) - len(line.moves)) <= 0:
                return line
            end = reduce(self.rules.core.after, line.moves, state)
            verdict = proof.shorten(end, Verdict(FIRST if line.value else SECOND, missing), 1)
            return line._replace(moves=(proof.line(end, verdict, line.moves, _WHOLE_LINE) or line).moves)

        return found._replace(lines=list(map(whole, found.lines)))

    def _is_late(self, budget: Budget) -> bool:
        return budget.forbids_steps or (self.rules.core.interpreted and budget.time_left < _MOMENT)

    def _afterwards(self, budget: Budget, nodes: int) -> Proof:
        """The prover, which gets a moment even if the time is up."""
        core, late = self.rules.core, self._is_late(budget)
        stop = budget.stop if core.interpreted and not late else None
        return Proof(self._prover, core, Limits(core, max(0 if late else budget.time_left, _MOMENT), nodes, stop=stop))

    def _around(
        self, best: Line, state: bytes, found: SearchResult, budget: Budget, top: int, effort: int | None
    ) -> SearchResult:
        """Put a proven best line first, and prove what can be proven of the others with `effort` nodes each."""
        core, player = self.rules.core, self.rules.core.turn_of(state)
        lines = {line.moves[0]: line for line in found.lines}
        visits = {move: line.visits for move, line in lines.items()}
        lost, bounded = _loses(best, player), self._is_bounded(state)
        if top > 1 and effort != 0:
            if effort and (lost or bounded):
                effort = max(effort, min(_LARGE_PROOF // 10, budget.nodes or _LARGE_PROOF))
            left = effort * _SIDE_PROOFS if effort and budget.nodes else math.inf
            lines[best.moves[0]] = best
            for move in dict.fromkeys([*visits, *core.moves_of(state)]):
                if budget.forbids_steps:
                    break
                # A move that turns out to be lost gives its place to one that the search did not list.
                fills_in = not lost and sum(not _loses(line, player) for line in lines.values()) < top
                if move == best.moves[0] or not (move in lines or fills_in or lost or bounded):
                    continue
                limits = budget.limits(effort)
                if left > 0 and (line := self._prove(state, budget, limits, True, move)):
                    lines[move] = line._replace(visits=visits.get(move, line.visits))
                elif fills_in and move not in lines:
                    lines[move] = self._glance(state, move)
                left -= limits.nodes
        best = best._replace(visits=visits.get(best.moves[0], best.visits))
        others = [
            at_most(line, best.value, player)._replace(exact=line.exact or lost)
            for move, line in lines.items()
            if move != best.moves[0]
        ]
        ranked = [best, *rank(others, player)] if lost else rank([best, *others], player)
        return SearchResult(best.value, True, ranked[:top], found.nodes, found.depth)

    def _glance(self, state: bytes, move: int) -> Line:
        """A move's line without a search."""
        child = self.rules.core.after(state, move)
        if (result := self.rules.core.result_of(child)) is not None:
            return Line([move], result, True, 1 if result in (0, 1) else None, 0)
        return Line([move], sigmoid(self.evaluator.logit_of(child)), False, None, 0)


def lacks_hints(evaluator: Evaluator) -> bool:
    """Whether the game has no net, terms, priors or guided playout, and has a playout that a search can steer."""
    game = evaluator.game
    return type(evaluator) is Evaluator and not game.term_count and getattr(game, "wants_policy", False)


def _loses(line: Line, player: int) -> bool:
    return line.exact and line.value == (player == SECOND)
