"""Finds the positions that a command's arguments name."""

import os
import re
from collections.abc import Iterator, Mapping
from itertools import chain
from typing import NamedTuple

from trellis.base import document
from trellis.base.errors import PositionError, printable, quote
from trellis.base.fields import Field, bare
from trellis.rules import registry
from trellis.rules.contract import Rules
from trellis.rules.position import Position, from_document, unwrap

RUN_GAMES = "games.jsonl"  # In the folder of a tournament or of self-play
_LINE_FORMATS = (".jsonl", ".ndjson")


class SeveralPositions(PositionError):
    """A source holds more than the one position that was wanted."""


class Entry(NamedTuple):
    """One position of a source, still unread, so that a bad one need not end a batch."""

    source: str
    line: int | None = None
    text: str | None = None  # None for a source that is a whole file or a game

    @property
    def place(self) -> str:
        name = document.display_name(self.source)
        return name if self.line is None else f"{name}: line {self.line}"

    def load(self, kind: type[Rules] | None = None, changes: Mapping[str, object] | None = None) -> Position:
        """The position, with the options in `changes`. With `kind`, a document of any other game is refused."""
        if self.text is None and (named := _game_named(self.source)):
            return from_document({"game": named.name}, named, changes)
        try:
            with document.located(self.place):
                data = document.parse(document.read_text(self.source) if self.text is None else self.text)
                return from_document(data, kind, changes)
        except PositionError as error:  # JSON counts its lines from the entry's own.
            raise PositionError(str(error).replace(f"line {self.line}: line 1,", f"line {self.line},", 1)) from None


def open_game(game: str | os.PathLike[str] | Position, changes: Mapping[str, object] | None = None) -> Position:
    """The position that a GAME argument stands for, a game's start or a file's, with the options in `changes`."""
    if isinstance(game, Position):
        return with_options(game, changes) if changes else game
    found = entries(game)
    first = next(found)
    position = first.load(changes=changes)
    if second := next(found, None):
        second.load(changes=changes)  # Where the second is no position, that is the fault to name.
        raise SeveralPositions(f"{printable(document.display_name(first.source))}: holds several positions, not one")
    return position


def entry_at(path: str, line: int) -> Entry:
    """The entry on one line of a .jsonl file or of a run's games."""
    for entry in entries(path):
        if entry.line is None:
            raise PositionError(f"{printable(entry.place)}: is one position, not one on each line")
        if entry.line == line:
            return entry
        if entry.line > line:
            raise PositionError(f"{printable(entry._replace(line=line).place)}: is blank")
    raise PositionError(f"{printable(entry.place)} is the last, so there is no line {line}")


def entry_numbered(path: str, number: int) -> Entry:
    """The game to which its run gave this number. Games are recorded as they end, so the line does not tell."""
    mention = re.compile(rf'"number"\s*:\s*{number}\b')  # Spares parsing the other records
    for entry in entries(path):
        if entry.text and mention.search(entry.text):
            with document.located(entry.place):
                record = document.parse(entry.text)
            match record:
                case {"info": {"number": stated}} if stated == number:
                    return entry
    raise PositionError(f"{printable(document.display_name(entry.source))}: holds no game with the number {number}")


def read_positions(path: str | os.PathLike[str]) -> Iterator[Position]:
    """The positions of a .jsonl file, read as they are asked for; or the one of any other GAME argument."""
    return (entry.load() for entry in entries(path))


def entries(path: str | os.PathLike[str]) -> Iterator[Entry]:
    """An entry for each line of a .jsonl file or a run's folder, or one for anything else. `-` may be either kind."""
    source = _argument(path)
    source = _games_in(source) or source
    if source != "-" and not holds_lines(source):
        yield Entry(source)
        return
    with document.located(document.display_name(source)):
        lines = (line for line in enumerate(document.read_lines(source), start=1) if not document.is_blank(line[1]))
        number, text = next(lines, (0, ""))
        if not number:
            raise PositionError("empty; expected a JSON object")
        if source == "-" and not document.is_whole_object(text):
            yield Entry(source, text=_gather(number, text, lines))
            return
        if text.strip() in ("{", "["):  # Each further line would be a fault of its own, and none would name this one.
            raise PositionError(f"line {number}: a .jsonl file holds one whole position on each line")
        yield Entry(source, number, text)
        yield from (Entry(source, number, text) for number, text in lines)


def records(path: str) -> Iterator[Entry]:
    """As `entries`, but any other folder gives each of its .json files too."""
    if not is_plain_folder(path):
        return entries(path)
    names = sorted(name for name in os.listdir(path) if name.lower().endswith(".json") and name[0] != ".")  # noqa: PTH208
    if not names:
        raise PositionError(f"{printable(path)}: holds no .json file and no {RUN_GAMES}")
    return (Entry(os.path.join(path, name)) for name in names)  # noqa: PTH118


def is_plain_folder(path: str) -> bool:
    """Whether an argument names a folder that is no run's. A game's own name still means the game."""
    is_name = os.sep not in path and bare(path) in map(bare, registry.names())
    return os.path.isdir(path) and not is_name and not holds_lines(path)  # noqa: PTH112


def holds_lines(source: str) -> bool:
    return source.lower().endswith(_LINE_FORMATS) or _games_in(source) is not None


def with_options(position: Position, changes: Mapping[str, object]) -> Position:
    """The same setup and steps under other options."""
    return from_document(position.to_dict(), type(unwrap(position)[0]), changes)


def _argument(game: object) -> str:
    return Field(os.fsdecode(game) if isinstance(game, os.PathLike) else game, "game").text()


def _games_in(argument: str) -> str | None:
    """The file of games in the run's folder that an argument names. A game's own name still means the game."""
    file = os.path.join(argument, RUN_GAMES)  # noqa: PTH118 - pathlib is slow to import
    if argument in ("", "-") or not os.path.isfile(file):  # noqa: PTH113
        return None
    return file if os.sep in argument or bare(argument) not in map(bare, registry.names()) else None


def _game_named(argument: str) -> type[Rules] | None:
    """The game that an argument names, or None if it names a position file."""
    kind = registry.from_argument(argument)
    if kind is None:
        if argument == "-" or os.path.isfile(argument):  # noqa: PTH113 - pathlib is slow to import
            return None
        if bare(argument) not in registry.BUILT_IN and ("." in argument or os.sep in argument):
            return None
        try:
            kind = registry.find(Field(argument))
        except PositionError as error:
            if bare(argument) in map(bare, registry.names()):
                raise
            raise PositionError(f"there is no file {quote(argument)}, and {error}") from None
    return kind


def _gather(number: int, first: str, rest: Iterator[tuple[int, str]]) -> str:
    """Numbered lines as one text again."""
    parts, size, previous = [], 0, 1
    for following, line in chain([(number, first)], rest):
        if isinstance(line, document.BadLine):
            raise PositionError(f"line {following}: {line}")
        parts.append("\n" * (following - previous) + line)
        previous, size = following, size + len(parts[-1])
        if size > document.MAX_BYTES:
            raise PositionError(document.TOO_LARGE)
    return "".join(parts)
