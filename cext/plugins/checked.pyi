from collections.abc import Callable
from typing import Any, final

@final
class CheckedGame:
    def __init__(
        self,
        game: Any,
        shortcut: Callable[[Any, int], tuple[str | None, int]] | None = None,
        teams: dict[str, tuple[str, ...]] | None = None,
    ) -> None: ...
