"""All that the author of a game needs. docs/plugins.md is the guide.

A game in Python derives from `PythonGame`. A game in Cython derives its core from `Game` in trellis/cext/game.pxd,
which `get_include` finds, and gives Python a subclass of `Rules`. A game in C fills the table of trellis/cext/game.h.
"""

from importlib import import_module
from typing import TYPE_CHECKING

from trellis.base.fields import Field
from trellis.base.options import Option
from trellis.plugins.game import PythonGame
from trellis.plugins.headers import get_include
from trellis.plugins.loading import register
from trellis.rules.contract import Rules
from trellis.rules.narrator import Narrator
from trellis.rules.options import option
from trellis.rules.repetition import Repetition
from trellis.rules.seating import seats

if TYPE_CHECKING:
    from trellis.plugins.conformance import Failure, Report, check

__all__ = [
    "Failure", "Field", "Narrator", "Option", "PythonGame", "Repetition", "Report", "Rules", "check", "get_include",
    "option", "register", "seats",
]  # fmt: skip

if not TYPE_CHECKING:

    def __getattr__(name: str) -> object:
        """The check is imported when it is used, so that a user's game starts at once."""
        if name not in __all__:
            raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
        return getattr(import_module("trellis.plugins.conformance"), name)
