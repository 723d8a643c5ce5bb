"""Trellis: an analysis engine for new and home-made board games.

docs/python.md says what is public. Each name below is imported when first used, so that a command starts at once.
"""

from importlib import import_module
from typing import TYPE_CHECKING

from trellis.base import former_names
from trellis.base.errors import BusyError, OperationalError, OutOfMemoryError, PositionError, WorkerError, WriteError
from trellis.base.version import __version__
from trellis.rules import hooks

if TYPE_CHECKING:
    from trellis.adapters.vector import Batch, VectorEnv
    from trellis.arena.runner import RunProgress
    from trellis.arena.runs import selfplay, tournament
    from trellis.arena.samples import Samples
    from trellis.arena.standings import Lead, Pairing, Score, Side, SprtState, Standing, Standings, standings
    from trellis.learn.checkpoint import Generation
    from trellis.learn.trainer import TrainingProgress
    from trellis.learn.training import Training, train
    from trellis.net.correction import Correction
    from trellis.net.evaluation import Evaluation, Term, evaluate
    from trellis.plugins.headers import get_include
    from trellis.rules.narration import turn_words
    from trellis.rules.position import Position, load, perft
    from trellis.search.analysis import Analysis, RankedMove
    from trellis.search.engine import Engine, analyze, solve
    from trellis.study.balancing import balance
    from trellis.study.estimates import Estimate
    from trellis.study.facts import Fact
    from trellis.study.judging import Effort
    from trellis.study.measures import (
        Action,
        Balance,
        Candidate,
        Difference,
        Duel,
        Ending,
        Level,
        Measures,
        Opening,
        Pie,
        Seat,
    )
    from trellis.study.puzzle import Puzzle, Verdict
    from trellis.study.puzzling import puzzles, puzzles_from
    from trellis.study.reasons import Explanation, explain, threat
    from trellis.study.reviewing import Review, Total, Turn, review

__all__ = [
    "Action", "Analysis", "Balance", "Batch", "BusyError", "Candidate", "Correction", "Difference", "Duel", "Effort",
    "Ending", "Engine", "Estimate", "Evaluation", "Explanation", "Fact", "Generation", "Lead", "Level", "Measures",
    "Opening", "OperationalError", "OutOfMemoryError", "Pairing", "Pie", "Position", "PositionError", "Puzzle",
    "RankedMove", "Review", "RunProgress", "Samples", "Score", "Seat", "Side", "SprtState", "Standing", "Standings",
    "Term", "Total", "Training", "TrainingProgress", "Turn", "VectorEnv", "Verdict", "WorkerError", "WriteError",
    "__version__", "analyze", "balance", "evaluate", "explain", "get_include", "load", "perft", "puzzles",
    "puzzles_from", "review", "selfplay", "solve", "standings", "threat", "tournament", "train", "turn_words",
]  # fmt: skip

_HOMES = {
    "adapters.vector": "Batch VectorEnv",
    "arena.runner": "RunProgress",
    "arena.runs": "selfplay tournament",
    "arena.samples": "Samples",
    "arena.standings": "Lead Pairing Score Side SprtState Standing Standings standings",
    "learn.checkpoint": "Generation",
    "learn.trainer": "TrainingProgress",
    "learn.training": "Training train",
    "net.correction": "Correction",
    "net.evaluation": "Evaluation Term evaluate",
    "plugins.headers": "get_include",
    "rules.narration": "turn_words",
    "rules.position": "Position load perft",
    "search.analysis": "Analysis RankedMove",
    "search.engine": "Engine analyze solve",
    "study.balancing": "balance",
    "study.estimates": "Estimate",
    "study.facts": "Fact",
    "study.judging": "Effort",
    "study.measures": "Action Balance Candidate Difference Duel Ending Level Measures Opening Pie Seat",
    "study.puzzle": "Puzzle Verdict",
    "study.puzzling": "puzzles puzzles_from",
    "study.reasons": "Explanation explain threat",
    "study.reviewing": "Review Total Turn review",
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
            if name in names.split():
                value = globals()[name] = getattr(import_module(f"trellis.{home}"), name)
                return value
        if name in ("kit", "plugins"):
            return import_module(f"trellis.{name}")
        raise AttributeError(f"module 'trellis' has no attribute {name!r}")


def __dir__() -> list[str]:
    return __all__
