"""All that the author of a game needs. docs/plugins.md is the guide.

A game in Python derives from `PythonGame`. A game in Cython derives its core from `Game` in trellis/cext/game.pxd,
which `get_include` finds, and gives Python a subclass of `Rules`. A game in C fills the table of trellis/cext/game.h.
"""

from trellis.base.fields import Field
from trellis.base.options import Option
from trellis.plugins.conformance import Failure, Report, check
from trellis.plugins.game import PythonGame, Repetition
from trellis.plugins.headers import get_include
from trellis.plugins.loading import register
from trellis.rules.contract import Rules
from trellis.rules.options import option

__all__ = [
    "Failure", "Field", "Option", "PythonGame", "Repetition", "Report", "Rules", "check", "get_include", "option",
    "register",
]  # fmt: skip
