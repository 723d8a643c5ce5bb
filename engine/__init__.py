"""Trellis: an analysis engine for new and home-made board games.

The names below are the public API. Each is imported when first used, so that a command starts at once.
"""

from importlib import import_module
from typing import TYPE_CHECKING

from trellis.base import former_names
from trellis.base.errors import BusyError, OperationalError, OutOfMemoryError, PositionError, WorkerError, WriteError
from trellis.base.version import __version__ as __version__
from trellis.rules import hooks

if TYPE_CHECKING:
    from trellis.arena.runs import selfplay, tournament
    from trellis.arena.standings import Standings, standings
    from trellis.learn.training import Training, train
    from trellis.net.evaluation import evaluate
    from trellis.plugins.headers import get_include
    from trellis.rules.position import Position, load, perft
    from trellis.search.analysis import Analysis
    from trellis.search.engine import Engine, analyze, solve

__all__ = [
    "Analysis",
    "BusyError",
    "Engine",
    "OperationalError",
    "OutOfMemoryError",
    "Position",
    "PositionError",
    "Standings",
    "Training",
    "WorkerError",
    "WriteError",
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
    "search.analysis": ("Analysis",),
    "arena.runs": ("selfplay", "tournament"),
    "arena.standings": ("Standings", "standings"),
    "net.evaluation": ("evaluate",),
    "learn.training": ("Training", "train"),
    "plugins.headers": ("get_include",),
    "rules.position": ("Position", "load", "perft"),
    "search.engine": ("Engine", "analyze", "solve"),
}


def _loaders() -> hooks.Loaders:
    from trellis.plugins import loading

    return loading


def _notebook_svg(position: "Position") -> str | None:
    from trellis.draw import notebook_svg

    return notebook_svg(position)


hooks.loaders, hooks.notebook_svg = _loaders, _notebook_svg
former_names.install()

if not TYPE_CHECKING:

    def __getattr__(name: str) -> object:
        for home, names in _HOMES.items():
            if name in names:
                value = globals()[name] = getattr(import_module(f"trellis.{home}"), name)
                return value
        raise AttributeError(f"module 'trellis' has no attribute {name!r}")


def __dir__() -> list[str]:
    return __all__
