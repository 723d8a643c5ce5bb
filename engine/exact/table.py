"""Answers questions about a solved game."""

from collections.abc import Callable
from typing import NamedTuple

from trellis.cext.exact.index import Index
from trellis.cext.exact.solution import GAMBLE, TOLERANCE
from trellis.exact.errors import DamagedTable
from trellis.exact.storage import TableFile
from trellis.rules.contract import CHANCE, FIRST, NOBODY
from trellis.rules.result import Line, SearchResult

_LONGEST_OPEN_LINE = 40


class _Option(NamedTuple):
    """A step, with the lead and the distance (see cext/exact/solution.pyx) of the position that it leads to."""

    move: int
    state: bytes
    lead: float
    distance: int


class Table:
    """The value of every position of one game.

    If a part of it proves to be damaged, `repair` solves the game again, or raises DamagedTable if it may not.
    """

    def __init__(self, index: Index, file: TableFile, repair: Callable[[], TableFile]) -> None:
        self._index = index
        self._game = index.game
        self._file = file
        self._repair = repair

    def value(self, state: bytes) -> float:
        """The first player's expected score."""
        return _score(self._entry(state)[0])

    def look_up(self, state: bytes, top: int) -> SearchResult:
        """The best `top` moves, or every outcome of chance."""
        options = self._options(state)
        shown = options if self._game.turn_of(state) == CHANCE else options[:top]
        lines = [Line(self._line(option), _score(option.lead), True, _ends_in(option), 1) for option in shown]
        value = lines[0].value if lines and self._game.turn_of(state) != CHANCE else self.value(state)
        return SearchResult(value, True, lines, len(options), max((len(line.moves) for line in lines), default=0))

    def can_answer(self, state: bytes) -> bool:
        """Whether the values of this position and of its moves can be read without a repair."""
        try:
            for probed in state, *(self._game.after(state, move) for move in self._game.moves_of(state)):
                self._read(probed)
        except DamagedTable:
            return False
        return True

    def _entry(self, state: bytes) -> tuple[float, int]:
        try:
            return self._read(state)
        except DamagedTable:
            self._file = self._repair()
            return self._read(state)

    def _read(self, state: bytes) -> tuple[float, int]:
        score = self._game.result_of(state)
        return self._file.entry(self._index.number_of(state)) if score is None else (score - 0.5, 0)

    def _options(self, state: bytes) -> list[_Option]:
        """A player's moves from the best down, or the outcomes of chance in the game's order."""
        children = {move: self._game.after(state, move) for move in self._game.moves_of(state)}
        options = [_Option(move, child, *self._entry(child)) for move, child in children.items()]
        turn = self._game.turn_of(state)
        if turn in (CHANCE, NOBODY):
            return options
        sign = 1 if turn == FIRST else -1
        ranked: list[_Option] = []
        while options:
            best = max(sign * option.lead for option in options)
            equals = [option for option in options if sign * option.lead >= best - TOLERANCE]
            equals.sort(key=lambda option: option.distance, reverse=best < -TOLERANCE)
            # Moves that differ only by rounding get one value, so that the values never contradict the order.
            lead = equals[0].lead if _ends_in(equals[0]) else sign * best
            ranked += (option if _ends_in(option) else option._replace(lead=lead) for option in equals)
            options = [option for option in options if option not in equals]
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


def _score(lead: float) -> float:
    """Without the digits that a float does not hold."""
    return round(min(max(0.5 + lead, 0.0), 1.0), 8)


def _ends_in(option: _Option) -> int | None:
    return option.distance + 1 if option.distance < GAMBLE and abs(option.lead) == 0.5 else None
