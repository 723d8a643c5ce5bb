"""Makes the game for some options out of its class, and checks what it declares."""

import re
from collections.abc import Mapping
from types import FunctionType, GenericAlias, MethodType
from typing import Any, get_args

from trellis.base.errors import PositionError
from trellis.kit import faults
from trellis.kit.board import Board
from trellis.kit.compiler.purity import Snapshot
from trellis.kit.compiler.sources import Sources
from trellis.kit.compiler.unit import Place
from trellis.kit.game import BoardGame
from trellis.kit.grid import Grid
from trellis.kit.layout import Layout
from trellis.kit.patience import SETUP_EVENTS
from trellis.kit.pieces import Piece
from trellis.rules.chart import Dialect
from trellis.rules.options import declared_in
from trellis.rules.repetition import Repetition, numbered
from trellis.rules.seating import as_attributes

MAX_PLAYERS, MAX_TERMS, MAX_PIECES = 6, 16, 26
_TAKES_ANY_NUMBER = 0x04  # The flag of code with *arguments


def instantiate(author: type[BoardGame[Any]], options: Mapping[str, Any]) -> tuple[BoardGame[Any], Layout]:
    sources = Sources(author._sources)
    with faults.running(sources, place_of(author), SETUP_EVENTS):
        if author.__abstractmethods__:
            raise TypeError(f"{author.__name__} needs the method moves(self, board, offer)")
        game = author.__new__(author)
        vars(game).update(as_attributes(author, options))
        game.__init__()  # type: ignore[misc]
        _check(game)
        layout = Layout(game, _board_class(author))
        _check_repetition(game, layout)
    _check_methods(game, sources)
    return game, layout


def started(game: BoardGame[Any], layout: Layout) -> Board:
    """The board that `start` sets up."""
    board = layout.blank()
    with faults.running(Sources(game._sources), faults.place_of(game, "start"), SETUP_EVENTS):
        board._begin_step(stays=True)
        before = Snapshot([game])
        game.start(board)
        if before.has_changed():
            raise PositionError("start() changes something that lasts; set it in __init__, or declare a field")
        board._end_step()
    return board


def place_of(author: type[BoardGame[Any]]) -> Place:
    """The line that begins the class."""
    for file, text in reversed(author._sources.items()):
        if found := re.search(rf"^[ \t]*class {author.__name__}\b", text, re.MULTILINE):
            return Place(file, text.count("\n", 0, found.start()) + 1, "")
    return Place(author.__name__, 0, "")


def _board_class(author: type[BoardGame[Any]]) -> type[Board]:
    bases: list[GenericAlias] = [base for kind in author.__mro__ for base in vars(kind).get("__orig_bases__", ())]
    named = (argument for base in bases for argument in get_args(base) if isinstance(argument, type))
    board = next(named, Board)
    if not issubclass(board, Board):
        raise TypeError(f"{board.__name__} must derive from Board")
    return board


def _check(game: BoardGame[Any]) -> None:
    if not isinstance(getattr(game, "grid", None), Grid):
        raise TypeError("the game needs a `grid`, such as SquareGrid(8) or HexGrid(5)")
    if isinstance(game.players, int):
        raise TypeError('`players` holds names; to let users say how many play, write players = seats("a", "b", "c")')
    players = game.players if isinstance(game.players, tuple | list) else ()
    names = {name for name in players if isinstance(name, str) and re.fullmatch(r"\w[\w-]*", name) and name.islower()}
    if not 0 < len(names - {"chance", "draw"}) == len(players) <= MAX_PLAYERS:
        raise ValueError(
            f"`players` must be 1 to {MAX_PLAYERS} different words in lower case, but not 'chance' or 'draw'"
        )
    pieces = game.pieces if isinstance(game.pieces, tuple | list) else ()
    if not 0 < len(pieces) <= MAX_PIECES or not all(isinstance(piece, Piece) for piece in pieces):
        raise ValueError(f'`pieces` must be a tuple of 1 to {MAX_PIECES} kinds, such as Piece("king")')
    for index, piece in enumerate(pieces):
        if piece.name in names or piece in pieces[:index]:
            raise ValueError(f"the piece {piece.name} has the name of a player or of another piece")
        if twin := next((other for other in pieces[:index] if other.letter == piece.letter), None):
            raise ValueError(
                f'{twin.name} and {piece.name} have one letter; give one another, as in Piece("knight", "n")'
            )
    if not isinstance(game.terms, Mapping) or len(game.terms) > MAX_TERMS:
        raise ValueError(f"`terms` must be a dict of at most {MAX_TERMS} names, each with its meaning")
    if game.for_points and not game.overrides("scores"):
        raise ValueError("a game for points needs the method scores(self, board)")
    if not isinstance(game.dialect, Dialect):
        raise TypeError('`dialect` must be like Dialect("name")')
    if game.overrides("evaluate") != bool(game.terms):
        raise ValueError("evaluate() and `terms` go together: a dict of the names that it returns, with their meanings")
    if taken := [
        name for name in declared_in(type(game)) if name in ("name", "grid") or callable(getattr(BoardGame, name, 0))
    ]:
        raise ValueError(f"an option cannot be called {taken[0]!r}, which is a part of every game")


def _check_methods(game: BoardGame[Any], sources: Sources) -> None:
    for name, usual in vars(BoardGame).items():
        if not isinstance(usual, FunctionType) or name.startswith("_") or not game.overrides(name):
            continue
        method, names = getattr(game, name), usual.__code__.co_varnames[: usual.__code__.co_argcount]
        code = method.__code__ if isinstance(method, MethodType) and hasattr(method, "__code__") else None
        if code and code.co_filename == "<string>":
            cause = f"the source of {name}() cannot be found; keep it in a file or a notebook"
            raise faults.blamed(sources, faults.place_of(game, name), PositionError(cause))
        if code and (
            code.co_argcount - len(method.__defaults__ or ()) <= len(names)
            and (len(names) <= code.co_argcount or code.co_flags & _TAKES_ANY_NUMBER)
        ):
            continue
        place = faults.place_of(game, name) if hasattr(method, "__code__") else place_of(type(game))
        cause = f"`{name}` is a method of every game; write it as `def {name}({', '.join(names)}):`"
        raise faults.blamed(sources, place, PositionError(cause))


def _check_repetition(game: BoardGame[Any], layout: Layout) -> None:
    rule: object = game.repetition
    if game.overrides("repeated") != (isinstance(rule, Repetition) and rule.rule == "scored"):
        raise ValueError('repeated() and `repetition = Repetition("scored")` go together')
    numbered(rule)
    if not isinstance(rule, Repetition):
        return
    for name in set(rule.ignore) - {field.name for field in layout.own_fields}:
        raise ValueError(f"`repetition` ignores {name!r}, which is no field of the board")
