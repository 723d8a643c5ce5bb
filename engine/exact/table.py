"""Answers questions about a solved game."""

from abc import ABC, abstractmethod
from collections.abc import Callable
from typing import NamedTuple

from trellis.cext.exact.index import Index
from trellis.cext.exact.solution import GAMBLE, TOLERANCE
from trellis.cext.game import Game
from trellis.exact.errors import DamagedTable
from trellis.exact.storage import TableFile
from trellis.rules.contract import CHANCE, NOBODY
from trellis.rules.result import Line, SearchResult

_LONGEST_OPEN_LINE = 40

Entry = tuple[tuple[float, ...], int]  # Each player's expected return, and the distance of cext/exact/solution.pyx


class _Option(NamedTuple):
    """A step, with the entry of the position that it leads to."""

    move: int
    state: bytes
    values: tuple[float, ...]
    distance: int


class Table(ABC):
    """The values of a game's positions. Those within `tolerance` count as equal.

    In a table of `leads`, a side that is behind holds out for as long as it can.
    """

    def __init__(self, game: Game, tolerance: float, leads: bool) -> None:
        self._game, self._tolerance, self._has_leads = game, tolerance, leads

    def value(self, state: bytes) -> float:
        """The first player's expected return."""
        return self._shown(self._entry(state)[0])[0]

    def look_up(self, state: bytes, top: int) -> SearchResult:
        """The best `top` moves, or every outcome of chance."""
        options, at_chance = self._options(state), self._game.turn_of(state) == CHANCE
        if at_chance:
            player = self._game.owner_of(state)
            options.sort(key=lambda option: option.values[player], reverse=True)
        lines = []
        for option in options if at_chance else options[:top]:
            value, values = self._shown(option.values)
            lines.append(Line(self._line(option), value, True, self._ends_in(option), 1, values))
        follows_best = options and self._has_leads and not at_chance  # Otherwise equal moves are averaged.
        value, values = self._shown(options[0].values if follows_best else self._entry(state)[0])
        depth = max((len(line.moves) for line in lines), default=0)
        return SearchResult(value, True, lines, len(options), depth, values=values)

    @abstractmethod
    def _entry(self, state: bytes) -> Entry: ...

    def _shown(self, values: tuple[float, ...]) -> tuple[float, tuple[float, ...] | None]:
        """The `value` and the `values` of a result."""
        return values[0], values

    def _ends_in(self, option: _Option) -> int | None:
        is_forced = self._has_leads and option.distance < GAMBLE and option.values[0] in (0, 1)
        return option.distance + 1 if is_forced else None

    def _options(self, state: bytes) -> list[_Option]:
        """A player's moves from the best down, or the outcomes of chance in the game's order."""
        children = {move: self._game.after(state, move) for move in self._game.moves_of(state)}
        options = [_Option(move, child, *self._entry(child)) for move, child in children.items()]
        if self._game.turn_of(state) in (CHANCE, NOBODY):
            return options
        mover = self._game.owner_of(state)
        ranked: list[_Option] = []
        while options:
            best = max(options, key=lambda option: option.values[mover]).values
            equals = [option for option in options if option.values[mover] >= best[mover] - self._tolerance]
            options = [option for option in options if option not in equals]
            behind = self._has_leads and best[mover] < 0.5 - self._tolerance
            equals.sort(key=lambda option: option.distance, reverse=behind)
            # Moves that differ only by rounding get one value, so that the values never contradict the order.
            best = equals[0].values if self._ends_in(equals[0]) else best
            for option in equals:
                values = best if self._has_leads else (*option.values[:mover], best[mover], *option.values[mover + 1 :])
                ranked.append(option if self._ends_in(option) else option._replace(values=values))
        return ranked

    def _line(self, option: _Option) -> list[int]:
        """Best play to the end of a forced result, by its longest way, or else up to a chance step."""
        moves = [option.move]
        while 0 < option.distance < GAMBLE or (option.distance and len(moves) < _LONGEST_OPEN_LINE):
            if self._game.turn_of(option.state) != CHANCE:
                option = self._options(option.state)[0]
            elif option.distance < GAMBLE:
                option = max(self._options(option.state), key=lambda outcome: outcome.distance)
            else:
                break
            moves.append(option.move)
        return moves


class StoredTable(Table):
    """The table of an index, in a file.

    If a part of it proves to be damaged, `repair` solves the game again, or raises DamagedTable if it may not.
    """

    def __init__(self, index: Index, file: TableFile, repair: Callable[[], TableFile]) -> None:
        super().__init__(index.game, TOLERANCE, leads=True)
        self._index = index
        self._file = file
        self._repair = repair

    def can_answer(self, state: bytes) -> bool:
        """Whether the values of this position and of its moves can be read without a repair."""
        try:
            for probed in state, *(self._game.after(state, move) for move in self._game.moves_of(state)):
                self._read(probed)
        except DamagedTable:
            return False
        return True

    def _entry(self, state: bytes) -> Entry:
        try:
            return self._read(state)
        except DamagedTable:
            self._file = self._repair()
            return self._read(state)

    def _read(self, state: bytes) -> Entry:
        score = self._game.result_of(state)
        lead, distance = self._file.entry(self._index.number_of(state)) if score is None else (score - 0.5, 0)
        return entry_for(self._game, lead, distance)

    def _shown(self, values: tuple[float, ...]) -> tuple[float, tuple[float, ...] | None]:
        """Without the digits that a float does not hold."""
        return round(min(max(values[0], 0.0), 1.0), 8), None


def entry_for(game: Game, lead: float, distance: int) -> Entry:
    return (0.5 + lead, 0.5 - lead)[: game.player_count], distance
