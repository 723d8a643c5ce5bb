"""Says which line of a game's rules is at fault, and why."""

import os
from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any

from trellis.base.errors import PositionError
from trellis.kit.board import Refused
from trellis.kit.compiler.sources import Sources
from trellis.kit.compiler.unit import Place
from trellis.kit.compiler.values import Unsupported
from trellis.kit.game import BoardGame
from trellis.kit.patience import STEP_EVENTS, Endless, is_authors_file, patience
from trellis.rules.blame import GameError, at_line

# What the rules as a whole can get wrong, numbered as in table.h, each with the method to look at
NO_MOVES, NO_OUTCOMES, TOO_MANY_MOVES, STUCK, NOT_A_MOVE = range(1_000_001, 1_000_006)
_BREACHES = {
    NO_MOVES: (
        "moves",
        "a player has no legal move, but the game goes on; end it in after(), offer.pass_turn(), "
        "or say in blocked(self, board) what happens then",
    ),
    NO_OUTCOMES: ("chances", "chance is to act, but no outcome is offered"),
    TOO_MANY_MOVES: ("moves", "over 2048 moves are offered at once; make the choice in two steps of a turn"),
    STUCK: ("blocked", "no player can move, but the game goes on; end it here"),
    NOT_A_MOVE: ("moves", "a step was played that is not offered"),
}


def blamed(sources: Sources, place: Place, error: BaseException) -> GameError:
    """The message for an error at a place, or at the author's last line in its traceback."""
    from traceback import walk_tb

    for frame, line in walk_tb(error.__traceback__):
        if (file := frame.f_code.co_filename) in sources or _is_beside(file, place.file):
            place = Place(file, line, frame.f_code.co_name)
    if isinstance(error, Refused):
        cause = "board.refuse() is only for a player's move, in apply() or after()"
    elif isinstance(error, Unsupported | Endless | PositionError):
        cause = str(error)
    else:
        cause = f"{type(error).__name__}: {error}".removesuffix(": ")
    return at_line(place.file, place.line, place.function, sources.line(place.file, place.line), cause)


def breach(game: BoardGame[Any], status: int) -> GameError:
    """The message for what compiled rules, or the interpreter, report by one of the numbers above."""
    method, cause = _BREACHES.get(status, _BREACHES[NOT_A_MOVE])
    return blamed(Sources(game._sources), place_of(game, method), PositionError(cause))


def place_of(game: BoardGame[Any], method: str) -> Place:
    """Where the author defines a method, or else `moves`."""
    code = getattr(game, method if game.overrides(method) else "moves").__code__
    return Place(code.co_filename, code.co_firstlineno, code.co_name)


@contextmanager
def running(sources: Sources, place: Place, events: int = STEP_EVENTS) -> Iterator[None]:
    """Around the author's Python. `place` is blamed if no line of the author's is."""
    try:
        with patience(events):
            yield
    except GameError:
        raise
    except (Exception, SystemExit) as error:
        raise blamed(sources, place, error) from error


def _is_beside(file: str, other: str) -> bool:
    return is_authors_file(file) and file[0] != "<" and os.path.dirname(file) == os.path.dirname(other)  # noqa: PTH120
