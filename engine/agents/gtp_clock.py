"""One player's time under GTP: main time, and then Canadian byo-yomi."""

from trellis.agents.agent import Limits

_USABLE = 0.9  # Of a stone's share of a period
_LAG = 0.1  # Seconds of a period that are left to the board and the pipes
_LEAST = 0.01


class GtpClock:
    """It runs by itself, since a controller need not send `time_left`."""

    def __init__(self, main: float = 0, period: float = 1, stones: int = 0) -> None:
        self._main, self._period, self._stones = main, period, stones
        self._unlimited = not stones and (period > 0 or not main)
        self.restart()

    def restart(self) -> None:
        self._left, self._to_play = (self._main, 0) if self._main else (self._period, self._stones)
        self._running = not self._unlimited

    def set(self, left: float, stones: int) -> None:
        """As `time_left` says: no stones stand for the main time. Without a limit, a board may say 0."""
        self._left, self._to_play, self._running = left, stones, bool(left) or not self._unlimited

    def budget(self) -> float | None:
        """The seconds to spend on this move, if there is a limit."""
        if not self._running:
            return None
        if self._to_play:
            return _share(self._left, self._to_play)
        main = Limits(clocks=(self._left, self._left)).budget(0) or _LEAST
        return max(main, _share(self._period, self._stones)) if self._stones else main

    def spend(self, seconds: float) -> None:
        self._left -= seconds
        if self._stones and not self._to_play and self._left <= 0:
            self._left, self._to_play = self._left + self._period, self._stones
        if self._to_play == 1:
            self._left, self._to_play = self._period, self._stones
        elif self._to_play:
            self._to_play -= 1


def _share(seconds: float, stones: int) -> float:
    return max(_USABLE * (seconds - _LAG) / stones, _LEAST)
