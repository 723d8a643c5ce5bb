"""Finds the positions that a command's arguments name."""

import os
from collections.abc import Iterator, Mapping
from itertools import islice
from typing import NamedTuple

from trellis import document, games
from trellis.errors import PositionError, printable, quote
from trellis.fields import Field, bare
from trellis.games.rules import Rules
from trellis.position import Position, from_document, unwrap

_LINE_FORMATS = (".jsonl", ".ndjson")


class Entry(NamedTuple):
    """One position of a source, still unread, so that a bad one need not end a batch."""

    source: str
    line: int | None = None
    text: str | None = None  # None for a source that is a whole file or a game

    @property
    def place(self) -> str:
        name = document.display_name(self.source)
        return name if self.line is None else f"{name}: line {self.line}"

    def load(self, kind: type[Rules] | None = None) -> Position:
        """The position. With `kind`, a document of any other game is refused."""
        if self.text is None and (start := _start_of(self.source)):
            return start
        try:
            with document.located(self.place):
                data = document.parse(document.read_text(self.source) if self.text is None else self.text)
                return from_document(data, kind)
        except PositionError as error:  # JSON counts its lines from the entry's own.
            raise PositionError(str(error).replace(f"line {self.line}: line 1,", f"line {self.line},", 1)) from None


def open_game(game: str | os.PathLike[str] | Position) -> Position:
    """The position that a GAME argument stands for: a game's start, or the position in a file."""
    if isinstance(game, Position):
        return game
    first, *more = islice(entries(game), 2)
    position = first.load()
    if more:
        more[0].load()  # Where the second is no position, that is the fault to name.
        name = printable(document.display_name(first.source))
        raise PositionError(f"{name}: holds several positions; this command takes one")
    return position


def read_positions(path: str | os.PathLike[str]) -> Iterator[Position]:
    """The positions of a .jsonl file, read as they are asked for; or the one of any other GAME argument."""
    return (entry.load() for entry in entries(path))


def entries(path: str | os.PathLike[str]) -> Iterator[Entry]:
    """An entry for each line of a .jsonl file, or one for anything else. Standard input may be of either kind."""
    source = _argument(path)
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


def holds_lines(source: str) -> bool:
    return source.lower().endswith(_LINE_FORMATS)


def with_options(position: Position, changes: Mapping[str, object]) -> Position:
    """The same setup and steps under other options."""
    rules, _ = unwrap(position)
    given = Field(changes, "options").entries(rules.known_options, kind="option")
    data = position.to_dict()
    data["options"] = data.get("options", {}) | {name: new.value for name, new in given.items() if not new.missing}
    return from_document(data, type(rules))


def _argument(game: object) -> str:
    return Field(os.fsdecode(game) if isinstance(game, os.PathLike) else game, "game").text()


def _start_of(argument: str) -> Position | None:
    """The start of the game that an argument names, or None if it names a position file."""
    kind = games.from_argument(argument)
    if kind is None:
        if argument == "-" or os.path.isfile(argument):  # noqa: PTH113 - pathlib is slow to import
            return None
        if bare(argument) not in games.BUILT_IN and ("." in argument or os.sep in argument):
            return None
        try:
            kind = games.find(Field(argument))
        except PositionError as error:
            if bare(argument) in map(bare, games.names()):
                raise
            raise PositionError(f"there is no file {quote(argument)}, and {error}") from None
    return from_document({"game": kind.name}, kind)


def _gather(number: int, first: str, rest: Iterator[tuple[int, str]]) -> str:
    """Numbered lines as one text again."""
    parts = ["\n" * (number - 1) + first]
    size = len(parts[0])
    for following, line in rest:
        parts.append("\n" * (following - number) + line)
        number, size = following, size + len(parts[-1])
        if size > document.MAX_BYTES:
            raise PositionError(document.TOO_LARGE)
    return "".join(parts)
