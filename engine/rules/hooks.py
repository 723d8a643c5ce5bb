"""All that this layer asks of higher ones. `trellis/__init__.py`, which stands above them all, fills it in."""

from collections.abc import Callable
from typing import TYPE_CHECKING, Any, Protocol

if TYPE_CHECKING:
    from importlib.metadata import EntryPoint

    from trellis.rules.contract import Rules


class Loaders(Protocol):
    """The ways to rules that the registry cannot simply import."""

    def from_file(self, path: str) -> "type[Rules]": ...
    def from_entry_point(self, point: "EntryPoint") -> "type[Rules]": ...
    def from_openspiel(self, name: str) -> "type[Rules]": ...
    def shipped(self, name: str) -> "type[Rules]": ...


loaders: Callable[[], Loaders]
notebook_svg: Callable[[Any], str | None]  # Of a position
