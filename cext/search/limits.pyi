from collections.abc import Callable
from threading import Event
from typing import Self, final

from trellis.cext.game import Game

@final
class Limits:
    def __new__(
        cls,
        game: Game,
        seconds: float | None = None,
        nodes: int | None = None,
        depth: int | None = None,
        poll: Callable[[], bool] | None = None,
        stop: Event | None = None,
    ) -> Self: ...
    @property
    def depth(self) -> int: ...
    @property
    def open_ended(self) -> bool: ...
    @property
    def nodes(self) -> int: ...
    @property
    def reached(self) -> bool: ...
    def halt(self) -> None: ...
    def check(self) -> None: ...
