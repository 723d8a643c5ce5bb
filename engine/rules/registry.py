"""The registry of games.

A name is looked up among the built-in games, then those that this process has loaded, then the files that the
environment lists, then the installed packages, and last in the library. So a name, and with it a position file, never
chooses a path to run.
"""

import os
import sys
from importlib import import_module
from pathlib import Path
from typing import TYPE_CHECKING

from trellis.base.document import located
from trellis.base.errors import PositionError
from trellis.base.fields import Field, bare, plain
from trellis.rules import hooks
from trellis.rules.contract import Rules

if TYPE_CHECKING:
    from importlib.metadata import EntryPoint

BUILT_IN = {
    "centerpede": "trellis.games.centerpede.rules:Centerpede",
    "creepers": "trellis.games.creepers.rules:Creepers",
    "cups": "trellis.games.cups.rules:Cups",
    "connect4": "trellis.games.connect4.rules:Connect4",
    "breakthrough": "trellis.games.breakthrough.rules:Breakthrough",
}
# Written with the kit, each in the module of its name
LIBRARY = (
    "othello",
    "go",
    "hex",
    "yavalath",
    "amazons",
    "checkers",
    "oware",
    "losalamos",
    "backgammon",
    "pig",
    "quoridor",
    "2048",
)
FILES_VARIABLE = "TRELLIS_GAMES"
LIBRARY_SUFFIXES = (".so", ".dylib")
FILE_SUFFIXES = (".py", *LIBRARY_SUFFIXES)
OPENSPIEL = "openspiel:"
_ENTRY_POINTS = "trellis.games"

_loaded: dict[str, type[Rules]] = {}


def names() -> list[str]:
    """Every game that a position file may name, other than OpenSpiel's."""
    listed = _listed_files()
    return list(dict.fromkeys([*BUILT_IN, *_loaded, *listed, *_installed(), *LIBRARY]))


def find(name: Field) -> type[Rules]:
    if isinstance(name.value, str) and plain(name.value).startswith(OPENSPIEL):
        try:
            return _from_openspiel(name.value)
        except PositionError as error:
            name.fail(str(error))
    if known := _match(name, [*BUILT_IN, *_loaded]):
        if known not in BUILT_IN:
            return _loaded[known]
        module, _, attribute = BUILT_IN[known].partition(":")
        kind: type[Rules] = getattr(import_module(module), attribute)
        return kind
    if known := _match(name, _listed_files()):
        return _loaded[known]
    try:
        known = name.choice(names(), kind="game")
    except PositionError as error:
        if not isinstance(name.value, str):
            raise
        raise PositionError(f"{error}; for a game of your own, add --game FILE.py or set {FILES_VARIABLE}") from None
    installed, loaders = _installed(), hooks.loaders()
    return loaders.from_entry_point(installed[known]) if known in installed else loaders.shipped(known)


def from_argument(text: str) -> type[Rules] | None:
    """The game for a file of code or `openspiel:NAME`, else None. This runs it: give it only what the user typed."""
    if plain(text).startswith(OPENSPIEL):
        return _from_openspiel(text)
    if not text.lower().endswith(FILE_SUFFIXES):
        return None
    return hooks.loaders().from_file(text)


def remember(kind: type[Rules]) -> type[Rules]:
    """Let positions name this game from now on."""
    _loaded[kind.name] = kind
    return kind


def _match(name: Field, known: list[str]) -> str | None:
    return {bare(one): one for one in known}.get(bare(name.value)) if isinstance(name.value, str) else None


def _listed_files() -> list[str]:
    """Load the files that the environment lists, and return the names of their games."""
    paths = [path for path in os.environ.get(FILES_VARIABLE, "").split(os.pathsep) if path]
    if not paths:
        return []
    with located(FILES_VARIABLE):
        return [hooks.loaders().from_file(path).name for path in paths]


def _installed() -> dict[str, "EntryPoint"]:
    if not any(map(_may_hold_games, sys.path)):
        return {}
    from importlib.metadata import entry_points

    return {point.name: point for point in entry_points(group=_ENTRY_POINTS)}


def _may_hold_games(folder: str) -> bool:
    """A quick "no" spares each game of the library the import of importlib.metadata, which is a third of its start."""
    try:
        files = Path(folder).glob("*-info/entry_points.txt")
        return Path(folder).is_file() or any(_ENTRY_POINTS.encode() in file.read_bytes() for file in files)
    except OSError:
        return True


def _from_openspiel(text: str) -> type[Rules]:
    return hooks.loaders().from_openspiel(text.partition(":")[2].strip())
