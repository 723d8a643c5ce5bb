"""Trellis: an analysis engine for new and home-made board games.

The names below are the public API. Each is imported when first used, so that a command starts at once.
"""

from importlib import import_module
from typing import TYPE_CHECKING

from trellis.errors import PositionError

if TYPE_CHECKING:
    from trellis.analysis import Analysis
    from trellis.evaluation import evaluate
    from trellis.position import Position, load, perft
    from trellis.search.engine import Engine, analyze, solve

__version__ = "0.1.0"
__all__ = ["Analysis", "Engine", "Position", "PositionError", "analyze", "evaluate", "load", "perft", "solve"]

_HOMES = {
    "Analysis": "analysis",
    "Engine": "search.engine",
    "Position": "position",
    "analyze": "search.engine",
    "evaluate": "evaluation",
    "load": "position",
    "perft": "position",
    "solve": "search.engine",
}

if not TYPE_CHECKING:

    def __getattr__(name: str) -> object:
        if name not in _HOMES:
            raise AttributeError(f"module 'trellis' has no attribute {name!r}")
        value = globals()[name] = getattr(import_module(f"trellis.{_HOMES[name]}"), name)
        return value


def __dir__() -> list[str]:
    return __all__
