"""Any Trellis game as an OpenSpiel game. Importing this module registers the built-in ones as `trellis_NAME`."""

import os

from trellis.agents.openspiel.game import _Game, _State, register_kind, state_for  # noqa: F401 - in old pickles
from trellis.base.fields import Field
from trellis.rules import registry
from trellis.rules.position import Position, unwrap
from trellis.rules.sources import open_game
from trellis.rules.traits import OPEN_GAMES, require

__all__ = ["register", "state_for"]


def register(game: str | os.PathLike[str] | Position) -> str:
    """Register a game, given by its name or its file, and return the name for `pyspiel.load_game`."""
    rules, _ = unwrap(open_game(game))
    require(rules, "the OpenSpiel adapter", OPEN_GAMES)
    return register_kind(type(rules))


for _name in registry.BUILT_IN:
    register_kind(registry.find(Field(_name)))
