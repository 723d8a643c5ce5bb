"""Asks the compiled prover the questions that give a position's result, its shortest win and its line."""

import math
from typing import NamedTuple

from trellis.cext.game import Game
from trellis.cext.search.limits import Limits
from trellis.cext.search.proof.search import Prover
from trellis.rules.contract import CHANCE, FIRST, NOBODY, SECOND
from trellis.rules.result import Line

_LONGEST_PROOF = 250


class Verdict(NamedTuple):
    winner: int | None  # None for a draw
    steps: int  # That the winner needs against the longest defence


class Proof:
    """One use of a prover, within one set of limits. Whatever the limits cut short is None."""

    def __init__(self, prover: Prover, core: Game, limits: Limits) -> None:
        self._prover, self._core, self.limits = prover, core, limits

    def solve(self, state: bytes) -> Verdict | None:
        """The result with best play. Its steps are too many only if the limits ended the search for fewer."""
        if (result := self._core.result_of(state)) is not None:
            return {1.0: Verdict(FIRST, 0), 0.0: Verdict(SECOND, 0), 0.5: Verdict(None, 0)}.get(result)
        horizon = self._horizon(state)
        longest = min(horizon, self.limits.depth)
        at_least: dict[int, float] = {FIRST: 1, SECOND: 1}
        while min(at_least.values()) <= longest:
            attacker = min(at_least, key=at_least.__getitem__)
            # Where the end is in sight, a longer budget costs little more, so most of the short ones are skipped.
            budget = int(at_least[attacker] if horizon == _LONGEST_PROOF else min(longest, 2 * at_least[attacker]))
            steps = self._prover.ask(state, attacker, budget, self.limits)
            if steps is None:
                return None
            if steps <= budget:
                return self.shorten(state, Verdict(attacker, int(steps)), int(at_least[attacker]))
            at_least[attacker] = steps
        return Verdict(None, 0) if min(at_least.values()) == math.inf and not self._prover.inconclusive else None

    def shorten(self, state: bytes, verdict: Verdict, at_least: float) -> Verdict:
        winner, at_most = verdict
        while winner is not None and at_least < at_most:
            budget = int(at_least + at_most - 1) // 2
            steps = self._prover.ask(state, winner, budget, self.limits)
            if steps is None:
                break
            at_least, at_most = (at_least, int(steps)) if steps <= budget else (steps, at_most)
        return Verdict(winner, at_most)

    def line(self, state: bytes, verdict: Verdict, moves: list[int], length: int) -> Line | None:
        """The line of `moves` that have led to a state with this verdict, extended by best play up to `length`."""
        winner, steps = verdict
        ends_in = None if winner is None else len(moves) + steps
        moves = list(moves)
        while len(moves) < length and self._core.turn_of(state) != NOBODY:
            move = self._best_move(state, Verdict(winner, steps))
            if move is None:
                break
            moves.append(move)
            state, steps = self._core.after(state, move), steps - 1
        return Line(moves, 0.5 if winner is None else 1.0 - winner, True, ends_in, self.limits.nodes) if moves else None

    def _best_move(self, state: bytes, verdict: Verdict) -> int | None:
        """The move that wins soonest, resists longest, or holds the draw."""
        winner, steps = verdict
        turn = self._core.turn_of(state)
        if winner is None and turn == CHANCE:
            return None
        priors = self._core.candidates_of(state)
        moves = self._core.moves_of(state) if turn == CHANCE else sorted(priors, key=priors.__getitem__, reverse=True)
        if winner is None:
            attacker, budget = 1 - turn, self._horizon(state)
        else:
            attacker, budget = winner, steps - (1 if turn == winner else 2)
        for move in moves if len(moves) > 1 and budget >= 0 else ():
            distance = self._prover.ask(self._core.after(state, move), attacker, budget, self.limits)
            # Where chance has a say, a move that is not lost by force may still be worse than a draw.
            if distance is None or (winner is None and self._prover.inconclusive):
                return None
            if (distance <= budget) == (turn == attacker):
                return move
        return moves[0] if len(moves) == 1 or turn != attacker else None

    def _horizon(self, state: bytes) -> int:
        latest: int = self._core.outlook_of(state)["latest"]
        return min(latest, _LONGEST_PROOF)
