"""Makes rules out of a file, an installed package or a class."""

import os
import pickle
import re
import sys
from collections.abc import Callable
from functools import cache, lru_cache, reduce
from importlib import import_module
from pathlib import Path
from types import ModuleType
from typing import TYPE_CHECKING, Any

from trellis.base import document
from trellis.base.errors import PositionError, printable, quote
from trellis.base.fields import bare
from trellis.cext.plugins.digest import digest
from trellis.kit.game import BoardGame
from trellis.plugins.deriving import Derived, Recipe, derive
from trellis.plugins.game import PythonGame
from trellis.plugins.program import Program, Source, gather
from trellis.plugins.revision import revision_of
from trellis.plugins.rules import PythonRules, attributes_for
from trellis.rules import registry
from trellis.rules.blame import Blame
from trellis.rules.contract import Rules

if TYPE_CHECKING:
    from importlib.metadata import EntryPoint

GameClass = type[BoardGame[Any]] | type[PythonGame[Any]] | type[Rules]

_homeless: dict[bytes, GameClass] = {}  # So that a pickle gives back the very class in the process that made it
_programs: dict[GameClass, Program] = {}  # Of the classes from a user's own modules


def register(game: GameClass | str | os.PathLike[str]) -> str:
    """Make a game known in this process, from its class or its file, and return the name that positions use."""
    return (from_file(game) if isinstance(game, str | os.PathLike) else from_class(game)).name


def from_class(game: GameClass) -> type[Rules]:
    if not _is_game(game):
        raise PositionError(f"expected a subclass of PythonGame or of Rules, not {quote(game)}")
    return registry.remember(_class_rules(game))


def from_file(path: str | os.PathLike[str]) -> type[Rules]:
    """Run a file, unless it is unchanged since the last time, and return the one game that it defines."""
    file = Path(path).absolute()
    if file.suffix.lower() in registry.LIBRARY_SUFFIXES:
        with document.located(os.fspath(path)):
            return from_binary(_read_binary(file))
    with document.located(os.fspath(path)):
        source = document.read_text(file)
    return from_program(gather(Source("", str(file.resolve()), source)))


def from_program(program: Program) -> type[Rules]:
    program.install()
    return registry.remember(_program_rules(program))


def from_binary(binary: bytes) -> type[Rules]:
    return registry.remember(_library_rules(binary))


def from_openspiel(name: str) -> type[Rules]:
    from trellis.plugins.openspiel.rules import rules_for

    return rules_for(name)


def from_entry_point(point: "EntryPoint") -> type[Rules]:
    with document.located(f"the installed game {quote(point.name)} ({point.value})"):
        try:
            game = point.load()
        except Exception as error:
            raise PositionError(printable(f"cannot be loaded: {type(error).__name__}: {error}")) from error
        if isinstance(game, Path):
            game = _library_rules(_read_binary(game))
        if _is_game(game) and (name := _class_rules(game).name) != point.name:
            raise PositionError(f"calls itself {quote(name)}; the entry point must have the same name")
        return from_class(game)


@cache
def _class_rules(game: GameClass) -> type[Rules]:
    if not issubclass(game, Rules):
        return _well_named(derive(*_base_for(game), _recipe_for(game)))
    is_ours = isinstance(game, Derived) or game.__module__.startswith("trellis.games.")
    return _well_named(game if is_ours else derive(game, {}, _recipe_for(game)))


@cache
def _program_rules(program: Program) -> type[Rules]:
    with Blame(program.main.file):
        module = program.run()
    with document.located(file := Path(program.main.file).name):
        game = _only_game(module)
    base, attributes = _base_for(game)
    attributes |= {"revision": revision_of(program, game), "file_digest": f"{digest(program.main.text):016x}"}
    with document.located(file):
        return _well_named(derive(base, attributes, lambda: (from_program, (program,))))


@cache
def shipped(name: str) -> type[Rules]:
    """A game of the library. It is not remembered, since a user's own game of that name wins over it."""
    base, attributes = _base_for(_only_game(import_module(f"trellis.games.{name}")))
    return derive(base, attributes | {"in_library": True}, lambda: (shipped, (name,)))


def _base_for(game: GameClass) -> tuple[type[Rules], dict[str, Any]]:
    if issubclass(game, BoardGame):
        from trellis.kit import rules

        return rules.KitRules, rules.attributes_for(game)
    return (game, {}) if issubclass(game, Rules) else (PythonRules, attributes_for(game))


@cache
def _library_rules(binary: bytes) -> type[Rules]:
    from trellis.plugins import library

    return _well_named(derive(library.LibraryRules, library.attributes_for(binary), lambda: (from_binary, (binary,))))


def _read_binary(file: Path) -> bytes:
    try:
        if file.exists() and not file.is_file():
            raise PositionError("is not a file")
        return file.read_bytes()
    except OSError as error:
        raise PositionError(f"cannot be read: {error.strerror}") from None


def _recipe_for(game: GameClass) -> Callable[[], Recipe]:
    """How a class reaches another process: by value, with its module's source, or by name if it is installed."""
    if _is_homeless(game):
        _homeless[token := os.urandom(16)] = game

        def by_value() -> Recipe:
            from trellis.plugins.by_value import dumps

            return _from_value, (token, dumps(game))

        return by_value
    if game not in _programs:
        file = Path(getattr(sys.modules[game.__module__], "__file__", None) or "").resolve()
        if file.name != f"{game.__module__}.py" or not file.is_file() or file.parent.name.endswith("-packages"):
            return lambda: (from_class, (game,))
        _programs[game] = gather(Source(game.__module__, str(file), document.read_text(file)))
    return lambda: (_from_module, (_programs[game], game.__qualname__))


def _is_homeless(game: GameClass) -> bool:
    """Whether another process cannot import a class by its name."""
    module = sys.modules.get(game.__module__)
    named = reduce(lambda holder, name: getattr(holder, name, None), game.__qualname__.split("."), module)
    return game.__module__ == "__main__" or getattr(module, "__spec__", None) is None or named is None


def _from_value(token: bytes, pickled: bytes) -> type[Rules]:
    return from_class(_homeless.get(token) or _unpickled(pickled))


@lru_cache(maxsize=16)
def _unpickled(pickled: bytes) -> Any:
    return pickle.loads(pickled)


def _from_module(program: Program, name: str) -> type[Rules]:
    program.install()
    with Blame(program.main.file):
        game: Any = reduce(getattr, name.split("."), import_module(program.main.name))
    _programs.setdefault(game, program)
    return from_class(game)


def _only_game(module: ModuleType) -> GameClass:
    """The game that a module defines or, failing that, imports. Its base classes do not count."""
    seen = {value for value in vars(module).values() if _is_game(value)} - {PythonGame, Rules, BoardGame}
    found = {game for game in seen if game.__module__ == module.__name__} or seen
    found -= {base for game in found for base in game.__mro__[1:]}
    if not found:
        raise PositionError(
            "defines no game; expected a subclass of trellis.kit.BoardGame or of trellis.plugins.PythonGame"
        )
    if len(found) > 1:
        raise PositionError(f"defines several games ({', '.join(sorted(game.__name__ for game in found))}); keep one")
    game: GameClass = found.pop()
    return game


def _is_game(value: object) -> bool:
    return isinstance(value, type) and issubclass(value, PythonGame | Rules | BoardGame)


def _well_named(kind: type[Rules]) -> type[Rules]:
    name = getattr(kind, "name", None)
    if not isinstance(name, str) or not re.fullmatch(r"[a-z0-9][a-z0-9_-]{0,39}", name):
        raise PositionError(f"the game's `name` is {quote(name)}; expected up to 40 of a-z, 0-9, _ and -")
    if bare(name) in registry.BUILT_IN and not kind.__module__.startswith("trellis.games."):
        raise PositionError(f"{quote(name)} is a built-in game; give this one another `name`")
    return kind
