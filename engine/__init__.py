"""Trellis: an analysis engine for new and home-made board games.

The names below are the public API. Each is imported when first used, so that a command starts at once.
"""

from importlib import import_module
from typing import TYPE_CHECKING

from trellis.errors import PositionError

if TYPE_CHECKING:
    from trellis.analysis import Analysis
    from trellis.arena.runs import selfplay, tournament
    from trellis.arena.standings import Standings, standings
    from trellis.evaluation import evaluate
    from trellis.learn.training import Training, train
    from trellis.plugins.headers import get_include
    from trellis.position import Position, load, perft
    from trellis.search.engine import Engine, analyze, solve

__version__ = "0.1.0"
__all__ = [
    "Analysis",
    "Engine",
    "Position",
    "PositionError",
    "Standings",
    "Training",
    "analyze",
    "evaluate",
    "get_include",
    "load",
    "perft",
    "selfplay",
    "solve",
    "standings",
    "tournament",
    "train",
]

_HOMES = {
    "analysis": ("Analysis",),
    "arena.runs": ("selfplay", "tournament"),
    "arena.standings": ("Standings", "standings"),
    "evaluation": ("evaluate",),
    "learn.training": ("Training", "train"),
    "plugins.headers": ("get_include",),
    "position": ("Position", "load", "perft"),
    "search.engine": ("Engine", "analyze", "solve"),
}

if not TYPE_CHECKING:

    def __getattr__(name: str) -> object:
        for home, names in _HOMES.items():
            if name in names:
                value = globals()[name] = getattr(import_module(f"trellis.{home}"), name)
                return value
        raise AttributeError(f"module 'trellis' has no attribute {name!r}")


def __dir__() -> list[str]:
    return __all__
