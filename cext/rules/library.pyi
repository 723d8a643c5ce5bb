import os
from collections.abc import Callable, Iterable
from typing import Self, final

from trellis.cext.game import Game

ABI_VERSION: int

class LibraryError(ValueError): ...

@final
class Library(Game):
    def __new__(
        cls,
        path: str | os.PathLike[str],
        explain: Callable[[int, str], BaseException] | None = None,
        symmetries: Iterable[int] | None = None,
    ) -> Self: ...
    @property
    def wants_policy(self) -> bool: ...
    def description(self) -> tuple[str, str, list[str], list[str]]: ...
    def start(self) -> bytes: ...
    def token(self, state: bytes, move: int) -> str: ...
    def diagram(self, state: bytes) -> str | None: ...
