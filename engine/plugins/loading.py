"""Makes rules out of a file, an installed package or a class."""

import copyreg
import os
import re
import sys
from abc import ABCMeta
from collections.abc import Callable
from functools import cache
from pathlib import Path
from types import ModuleType
from typing import TYPE_CHECKING, Any

from trellis import document, games
from trellis.cext.plugin_digest import digest
from trellis.errors import PositionError, printable, quote
from trellis.fields import bare
from trellis.games.rules import Rules
from trellis.plugins.blame import Blame
from trellis.plugins.game import PythonGame
from trellis.plugins.rules import PythonRules, attributes_for

if TYPE_CHECKING:
    from importlib.metadata import EntryPoint

GameClass = type[PythonGame[Any]] | type[Rules]
Recipe = tuple[Callable[..., Any], tuple[Any, ...]]


class _Made(ABCMeta):
    """A class that no module holds. It is pickled as the call that makes it again, in a worker for example."""

    recipe: Recipe


copyreg.pickle(_Made, lambda kind: kind.recipe)


def derive(base: type[Rules], attributes: dict[str, Any], recipe: Recipe) -> type[Rules]:
    """A subclass of `base` that can be pickled."""
    kind: Any = _Made(base.__name__, (base,), attributes | {"recipe": recipe})
    return kind  # type: ignore[no-any-return]


def register(game: GameClass | str | os.PathLike[str]) -> str:
    """Make a game known in this process, from its class or its .py file, and return the name that positions use."""
    return (from_file(game) if isinstance(game, str | os.PathLike) else from_class(game)).name


def from_class(game: GameClass) -> type[Rules]:
    if not _is_game(game):
        raise PositionError(f"expected a subclass of PythonGame or of Rules, not {quote(game)}")
    return games.remember(_class_rules(game))


def from_file(path: str | os.PathLike[str]) -> type[Rules]:
    """Run a file, unless it is unchanged since the last time, and return the one game that it defines."""
    file = Path(path).absolute()
    with document.located(os.fspath(path)):
        source = document.read_text(file)
    return games.remember(_file_rules(file.resolve(), source))


def from_entry_point(point: "EntryPoint") -> type[Rules]:
    with document.located(f"the installed game {quote(point.name)} ({point.value})"):
        try:
            game = point.load()
        except Exception as error:
            raise PositionError(printable(f"cannot be loaded: {type(error).__name__}: {error}")) from error
        if _is_game(game) and (name := _class_rules(game).name) != point.name:
            raise PositionError(f"calls itself {quote(name)}; the entry point must have the same name")
        return from_class(game)


@cache
def _class_rules(game: GameClass) -> type[Rules]:
    kind = game if issubclass(game, Rules) else derive(PythonRules, attributes_for(game), (from_class, (game,)))
    return _well_named(kind)


@cache
def _file_rules(file: Path, source: str) -> type[Rules]:
    module = _run(file, source)
    with document.located(file.name):
        game = _only_game(module)
    base, attributes = (game, {}) if issubclass(game, Rules) else (PythonRules, attributes_for(game))
    attributes["revision"] = f"{digest(source):016x}"
    with document.located(file.name):
        return _well_named(derive(base, attributes, (from_file, (str(file),))))


def _run(file: Path, source: str) -> ModuleType:
    module = ModuleType(f"trellis_game_{digest((str(file), source)):016x}")
    vars(module).update(__file__=str(file), print=_print_aside)
    sys.modules[module.__name__] = module
    if str(file.parent) not in sys.path:
        sys.path.append(str(file.parent))  # The game may import the modules beside it.
    with Blame(str(file)):
        exec(compile(source, file, "exec"), vars(module))
    return module


def _print_aside(*values: object, **keywords: Any) -> None:
    """A game's `print`. Standard output belongs to the command: it may carry JSON, or a protocol."""
    print(*values, **{"file": sys.stderr, **keywords})


def _only_game(module: ModuleType) -> GameClass:
    """The game that a module defines or, failing that, imports. Its base classes do not count."""
    seen = {value for value in vars(module).values() if _is_game(value)} - {PythonGame, Rules}
    found = {game for game in seen if game.__module__ == module.__name__} or seen
    found -= {base for game in found for base in game.__mro__[1:]}
    if not found:
        raise PositionError("defines no game; expected a subclass of trellis.plugins.PythonGame")
    if len(found) > 1:
        raise PositionError(f"defines several games ({', '.join(sorted(game.__name__ for game in found))}); keep one")
    game: GameClass = found.pop()
    return game


def _is_game(value: object) -> bool:
    return isinstance(value, type) and issubclass(value, PythonGame | Rules)


def _well_named(kind: type[Rules]) -> type[Rules]:
    name = getattr(kind, "name", None)
    if not isinstance(name, str) or not re.fullmatch(r"[a-z0-9][a-z0-9_-]{0,39}", name):
        raise PositionError(f"the game's `name` is {quote(name)}; expected up to 40 of a-z, 0-9, _ and -")
    if bare(name) in games.BUILT_IN and not kind.__module__.startswith("trellis.games."):
        raise PositionError(f"{quote(name)} is a built-in game; give this one another `name`")
    return kind
