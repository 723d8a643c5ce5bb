"""Solves a game without an index, by listing the positions that can follow from one."""

from collections.abc import Generator, Iterator
from contextlib import suppress

from trellis.cext.exact.listing import LISTING, NEEDS_PATHS, TOO_LARGE, Listing
from trellis.cext.exact.returns import Returns
from trellis.cext.exact.solution import GAMBLE, TOLERANCE, Solution
from trellis.exact.errors import TooLarge, Unsettled
from trellis.exact.solver import MB, converge, find_leads, find_returns, tolerance_of
from trellis.exact.table import Entry, Table, entry_for
from trellis.rules.contract import Rules, is_for_points
from trellis.rules.repetition import REPETITIONS

_LISTINGS_SHARE = 3 / 4  # Of the memory. The searches have the rest.
_STEPS_AT_ONCE = 2**14
_LEADS_AT_ONCE = 2**16


class ListedTable(Table):
    """A game of one or two for a win has a `solution`, which `returns` make more precise if chance acts."""

    def __init__(self, listing: Listing, solution: Solution | None, returns: Returns | None) -> None:
        super().__init__(listing.game, returns.tie if returns and not solution else TOLERANCE, solution is not None)
        self._listing, self._solution, self._returns = listing, solution, returns

    def can_answer(self, state: bytes) -> bool:
        """Whether it also serves for another position than the one that it was made for."""
        return not self._game.repetition and self._listing.number_of(state) is not None

    def _entry(self, state: bytes) -> Entry:
        number = self._listing.number_of(state)
        if number is None:
            raise LookupError("the rules gave different answers for the same steps")
        if self._solution is None:
            assert self._returns
            values, distance = self._returns.entry(number)
            return values, distance and GAMBLE + min(distance, GAMBLE - 1)
        if (score := self._game.result_of(state)) is not None:
            return entry_for(self._game, score - 0.5, 0)
        packed = memoryview(self._solution.entries(number, 1))
        values, distance = entry_for(self._game, packed[:4].cast("f")[0], packed[4:].cast("H")[0])
        return self._returns.entry(number)[0] if self._returns and distance >= GAMBLE else values, distance


class Lister:
    """Lists and solves in small pieces, so that the caller can watch it, interrupt it, and go on later."""

    def __init__(self, rules: Rules, state: bytes, memory: int) -> None:
        self.steps = 0  # That the listing has made
        self.table: ListedTable | None = None
        self._rules, self._state, self._memory = rules, state, memory

    def work(self) -> Iterator[float | None]:
        """Yield None while listing, and then the fraction done. Raises TooLarge or Unsettled, or sets `table`."""
        listing = yield from self._list()
        parts = [[part] for part in listing.parts]
        if not listing.has_plain_results:
            returns = Returns(listing)
            yield from find_returns(returns, parts)
            if is_for_points(self._rules) and returns.has_endless_play():
                raise Unsettled("its best play can go on for ever, and the rules give no points for that")
            self.table = ListedTable(listing, None, returns)
            return
        solution, precise = Solution(listing.size), None
        yield from find_leads(solution, parts, 0, 0.4 if listing.has_chance else 1)
        if listing.has_chance:
            precise = Returns(listing)
            for first in range(0, listing.size, _LEADS_AT_ONCE):
                entries = memoryview(solution.entries(first, _LEADS_AT_ONCE))
                precise.start_from(entries[: 4 * _LEADS_AT_ONCE].cast("f"), first)
            with suppress(Unsettled):  # No sweep makes the values less precise than the leads were.
                yield from converge(precise.improve_returns, parts, tolerance_of(precise), 0.4, 1, patient=False)
        self.table = ListedTable(listing, solution, precise)

    def _list(self) -> Generator[None, None, Listing]:
        core, room = self._rules.core, int(self._memory * _LISTINGS_SHARE * MB)
        draws = REPETITIONS[core.repetition] == "draw" and core.player_count <= 2 and not is_for_points(self._rules)
        steps = 1 if core.interpreted else _STEPS_AT_ONCE
        yield None
        listing = Listing(core, self._state, room, by_path := not draws)
        while listing.stage in (LISTING, NEEDS_PATHS):
            yield None
            if listing.stage == NEEDS_PATHS:
                listing = Listing(core, self._state, room, by_path := True)
            listing.explore(steps)
            self.steps += steps
        if listing.stage == TOO_LARGE:
            counting = ", counting their histories for the rule of repetition" if core.repetition and by_path else ""
            raise TooLarge(
                f"more than {listing.size:,} positions can follow from here{counting}, "
                f"and the limit of {self._memory} MB holds no more"
            )
        return listing
