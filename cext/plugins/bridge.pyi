from collections.abc import Callable, Mapping
from typing import Any, final

from trellis.cext.game import Game
from trellis.cext.plugins.checked import CheckedGame

class Overdue(Exception): ...

@final
class Node: ...

@final
class Bridge(Game):
    def __init__(
        self,
        checked: CheckedGame,
        start: object,
        numbers: Mapping[str, int],
        action_count: int,
        blame: Callable[[BaseException], BaseException],
        for_points: bool = False,
        scored: bool = False,
        repetition: int = 0,
        repetition_count: int = 2,
    ) -> None: ...
    def share(self, original: Bridge) -> None: ...
    def start(self) -> bytes: ...
    def object_of(self, state: bytes) -> Any: ...
    def tokens_of(self, state: bytes) -> Mapping[int, str]: ...
