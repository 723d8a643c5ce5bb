"""Short proofs: who can force a win, by which line, and which turns keep it or ward it off.

Two players have the compiled prover. With any other number, a win must hold against all the others together.
"""

import math
from collections.abc import Callable, Iterator
from threading import Event

from trellis.cext.search.limits import Limits
from trellis.cext.search.proof.search import Prover
from trellis.rules.contract import CHANCE, NOBODY, Rules, is_for_points, result_of, sides_of
from trellis.rules.narration import still_deciding
from trellis.rules.traits import is_duel

LONGEST = 250  # Steps. A proof that nobody wins within them is taken no further.
_MEMORY = 32 * 2**20
_STEPS_A_NODE = 2  # What Python may do in place of one node of the compiled prover

Decision = tuple[tuple[int, ...], bytes]  # Its moves, and the state after them


class Stopped(Exception):
    """The caller's `stop` was set."""


class Undecided(Exception):
    """The nodes ran out."""


class Tactics:
    """Players are numbers. After `allow`, the questions share its nodes, and raise `Undecided` once those are spent."""

    def __init__(self, rules: Rules, stop: Event | None = None) -> None:
        self.rules, self._core, self._stop = rules, rules.core, stop
        self._prover = Prover(rules.core, _MEMORY) if is_duel(rules) else None
        self._sides = {player: (name, side) for name, side in sides_of(rules).items() for player in side}
        self._known: dict[tuple[bytes, int, int], bool] = {}
        self.allow(0)

    def allow(self, nodes: int, *, afresh: bool = True) -> None:
        """Without `afresh`, what earlier questions proved is kept."""
        self._limits = Limits(self._core, nodes=nodes, stop=self._stop)
        self._steps_left = nodes * _STEPS_A_NODE
        if afresh:
            self._known.clear()
            if self._prover:
                self._prover.clear()

    def has_won(self, state: bytes, player: int) -> bool:
        return result_of(self.rules, state) == self._sides[player][0] and not is_for_points(self.rules)

    def rivals(self, player: int) -> list[int]:
        """Those who play against a player, in the order of their turns."""
        count = len(self.rules.players)
        return [other % count for other in range(player, player + count) if other % count not in self._sides[player][1]]

    def wins(self, state: bytes, player: int, steps: int) -> bool:
        """Whether a player can force a win within so many steps, whatever chance does."""
        return self._distance(state, player, steps) <= steps

    def shortest_win(self, state: bytes, player: int, longest: int) -> int | None:
        steps: float = 0
        while steps <= longest:
            if (distance := self._distance(state, player, int(steps))) <= steps:
                return int(steps)
            steps = distance
        return None

    def cannot_win(self, state: bytes, player: int) -> bool:
        """Whether a player is proven to have no forced win, however long."""
        steps: float = 1
        while steps <= LONGEST:
            for rival in self.rivals(player):
                if self.wins(state, rival, int(steps)):
                    return True
            if (distance := self._distance(state, player, int(steps))) <= steps:
                return False
            steps = max(distance, steps + 1 + steps // 4)
        return steps == math.inf

    def line(self, state: bytes, player: int, steps: int) -> list[int]:
        """A win whose shortest length is `steps`, against the longest defence."""
        moves = []
        while self._core.turn_of(state) != NOBODY:
            attacks = self._attacks(state, player)
            for move in self.ordered(state):
                child = self.after(state, move)
                if self.wins(child, player, steps - 1) if attacks else not self.wins(child, player, steps - 2):
                    break
            if steps == 2 and not attacks and (block := self._block(state, player, child)):
                move, child = block
            moves.append(move)
            state, steps = child, steps - 1
        return moves

    def decisions(self, state: bytes, keep: Callable[[bytes, int], bool]) -> Iterator[Decision]:
        """Every way to the end of the mover's decision on which `keep` accepts each state, given the steps to it.

        It tries all legal moves, since a game's `candidates` may leave out one that is as good as another.
        """
        unexplored: list[Decision] = [((), state)]
        while unexplored:
            made, here = unexplored.pop()
            if made and not keep(here, len(made)):
                continue
            if made and not still_deciding(self.rules, state, here):
                yield made, here
            else:
                unexplored += (((*made, move), self.after(here, move)) for move in reversed(self.ordered(here)))

    def ordered(self, state: bytes) -> list[int]:
        """All legal moves, the most promising first."""
        priors = self._core.candidates_of(state)
        return sorted(self._core.moves_of(state), key=lambda move: -priors.get(move, -math.inf))

    def after(self, state: bytes, move: int) -> bytes:
        if self._stop is not None and self._stop.is_set():
            raise Stopped
        self._steps_left -= 1
        if self._steps_left < 0:
            raise Undecided
        return self._core.after(state, move)

    def _block(self, state: bytes, player: int, idle: bytes) -> tuple[int, bytes] | None:
        """A last defence that stops the blow that follows `idle`. It loses as soon, but shows the second threat."""
        core = self._core
        if core.turn_of(state) == CHANCE or not self._attacks(idle, player):
            return None
        blow = next(move for move in self.ordered(idle) if self.has_won(core.after(idle, move), player))
        for move in self.ordered(state):
            child = core.after(state, move)
            if core.turn_of(child) != NOBODY and not (
                blow in core.moves_of(child) and self.has_won(core.after(child, blow), player)
            ):
                return move, child
        return None

    def _attacks(self, state: bytes, player: int) -> bool:
        return self._core.turn_of(state) != CHANCE and self._core.owner_of(state) in self._sides[player][1]

    def _distance(self, state: bytes, player: int, steps: int) -> float:
        """Within `steps` an upper bound on the length of the win, and beyond them a lower bound."""
        if self._core.turn_of(state) == NOBODY:
            return 0 if self.has_won(state, player) else math.inf
        if steps < 1 or is_for_points(self.rules):
            return 1 if steps < 1 else math.inf
        if self._prover is None:
            return steps if self._beats_all(state, player, steps) else steps + 1
        distance = self._prover.ask(state, player, steps, self._limits)
        if distance is None:
            raise Stopped if self._stop is not None and self._stop.is_set() else Undecided
        return distance

    def _beats_all(self, state: bytes, player: int, steps: int) -> bool:
        if (key := (state, player, steps)) not in self._known:
            outcomes = (self.wins(self.after(state, move), player, steps - 1) for move in self._core.moves_of(state))
            self._known[key] = any(outcomes) if self._attacks(state, player) else all(outcomes)
        return self._known[key]
