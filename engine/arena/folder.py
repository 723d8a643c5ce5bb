"""A run's folder: run.json holds its settings, and games.jsonl its finished games, of which none is ever lost."""

import codecs
import json
import logging
import os
from collections.abc import Callable, Iterator, Mapping, Sequence
from contextlib import ExitStack, contextmanager, suppress
from pathlib import Path
from typing import Any, Self

from trellis.arena.records import is_torn
from trellis.base import document
from trellis.base.errors import PositionError, printable
from trellis.base.fields import Field
from trellis.base.locks import FOLDER_LOCK, claimed
from trellis.base.storage import sync, write_atomically, writing
from trellis.base.version import __version__
from trellis.rules import sources

FORMAT = 1
MANIFEST = "run.json"
GAMES = sources.RUN_GAMES
_LONGEST_RECORD = 2**28


def read_manifest(folder: Path) -> Mapping[str, Any]:
    """The settings of the run in a folder, with `games`."""
    path = folder / MANIFEST
    if not os.path.isfile(path):  # noqa: PTH113 - Path's can raise
        raise PositionError(f"{printable(str(folder))}: not the folder of a run: it has no {MANIFEST}")
    with document.located(str(path)):
        manifest = document.parse(document.read_text(path))
        if not isinstance(manifest, dict):
            raise PositionError("expected a JSON object")
        Field(manifest.get("format"), "format").require_format(FORMAT)
    return manifest


def read_games(folder: Path, take: Callable[[bytes], object]) -> int:
    """Pass on each record, and return the bytes that they fill. A last line that was cut short is left out."""
    path, size = folder / GAMES, 0
    with _reporting(path, "cannot be read"), suppress(FileNotFoundError), path.open("rb") as file:
        for number, line in enumerate(iter(lambda: file.readline(_LONGEST_RECORD), b""), start=1):
            if record := line.removeprefix(codecs.BOM_UTF8).strip():
                # A line without its end may be growing as it is read, so what follows it says nothing.
                unended = not line.endswith(b"\n") and len(line) < _LONGEST_RECORD
                if (unended or not file.peek(1)) and is_torn(record):
                    if not unended:  # Rarely the work of a crash, and more often that of an editor
                        logging.getLogger("trellis").warning(
                            "%s: line %d is not JSON, so it does not count", printable(str(path)), number
                        )
                    break
                try:
                    take(record)
                except PositionError as error:
                    raise PositionError(f"{printable(str(path))}: line {number}: {error}") from None
            size += len(line)
    return size


class Folder:
    """The one writer of a folder."""

    def __init__(self, path: Path, settings: Mapping[str, Any], file_digest: str = "") -> None:
        """A folder whose revision is `file_digest` was made from this very file of the game."""
        self.path, self._settings, self._file_digest = path, settings, file_digest
        self._games: int | None = None  # The descriptor
        self._size = self._goal = 0
        self._is_new, self._held = not os.path.lexists(path), ExitStack()
        self._held.enter_context(claimed(path))

    def resume(self, take: Callable[[bytes], object], same_book: Callable[[object], bool] | None = None) -> None:
        """Check that the folder is this run's, and pass on the records that it holds."""
        with _reporting(self.path, "cannot be read"):
            if not (self.path / MANIFEST).exists():
                if (self.path / GAMES).exists():
                    raise PositionError(f"{printable(str(self.path))}: holds a {GAMES} but no {MANIFEST}")
                return
        manifest = read_manifest(self.path)
        if manifest.get("revision") == self._file_digest:
            manifest = {**manifest, "revision": self._settings.get("revision")}
        if same_book and same_book(manifest.get("book")):
            manifest = {**manifest, "book": self._settings["book"]}
        if differences := _differences(manifest, self._settings):
            cause = f"holds a run with other settings: {'; '.join(differences)}"
            raise PositionError(printable(f"{self.path}: {cause}. Repeat its settings, or use another folder"))
        self._goal = Field(manifest.get("games"), f"{printable(str(self.path / MANIFEST))}: games").integer(1, 2**63)
        self._size = read_games(self.path, take)

    def begin(self, games: int) -> None:
        """Make the folder ready for more games."""
        manifest = {"format": FORMAT, "trellis": __version__, "games": max(games, self._goal), **self._settings}
        write_atomically(self.path / MANIFEST, f"{json.dumps(manifest, indent=1)}\n".encode())
        with writing(self.path / GAMES):
            self._games = os.open(self.path / GAMES, os.O_RDWR | os.O_CREAT | os.O_APPEND, 0o666)
            os.ftruncate(self._games, self._size)
            entries = os.open(self.path, os.O_RDONLY)
            with suppress(OSError):  # Some file systems cannot sync a folder.
                sync(entries)
            os.close(entries)
            if self._size and os.pread(self._games, 1, self._size - 1) != b"\n":
                self._size += os.write(self._games, b"\n")

    def append(self, records: Sequence[bytes]) -> None:
        """Returns once the records are on the disk."""
        assert self._games is not None
        data = b"\n".join(records) + b"\n"
        with writing(self.path / GAMES, "; the games so far are kept, and the run can resume"):
            try:
                written = 0
                while written < len(data):
                    written += os.write(self._games, data[written:])
                sync(self._games)
            except OSError:
                os.ftruncate(self._games, self._size)
                raise
        self._size += len(data)

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *exception: object) -> None:
        if self._games is not None:
            os.close(self._games)
        elif self._is_new:  # A run that was refused leaves nothing.
            with suppress(OSError):
                (self.path / FOLDER_LOCK).unlink()
                self.path.rmdir()
        self._held.close()


def _differences(stored: Mapping[str, Any], wanted: Mapping[str, Any]) -> list[str]:
    wanted = {"guided": None, **wanted}  # Only a run with an evaluator has this one.
    keys = [key for key, value in wanted.items() if stored.get(key) != value]
    if "kind" in keys or "game" in keys:
        keys = ["kind" if "kind" in keys else "game"]  # The other differences follow from it.
    elif "agents" in keys and "names" in keys:
        keys.remove("names")
    return [
        "the game's file has changed"
        if key == "revision"
        else f"{key} was {_shown(stored.get(key))}, and is now {_shown(wanted[key])}"
        for key in keys
    ]


def _shown(value: object) -> str:
    text = "not given" if value is None else json.dumps(value, ensure_ascii=False)
    return text if len(text) <= 500 else f"{text[:500]}..."


@contextmanager
def _reporting(path: Path, failure: str) -> Iterator[None]:
    try:
        yield
    except OSError as error:
        raise PositionError(f"{printable(str(path))}: {failure}: {error.strerror}") from None
