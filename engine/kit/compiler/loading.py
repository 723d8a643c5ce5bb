"""Opens a game's library, with those of its candidate symmetries that hold."""

import json
from collections.abc import Callable
from contextlib import suppress
from pathlib import Path

from trellis.cext.library import Library, LibraryError
from trellis.errors import PositionError, printable
from trellis.exact.cache import cache_folder
from trellis.kit.compiler.build import stamp

_GAMES, _STEPS = 300, 8000  # The sample in which a symmetry must hold


def load(path: Path, source: str, start: bytes, explain: Callable[[int, str], Exception], symmetric: bool) -> Library:
    try:
        return Library(path, explain, _symmetries(path, source, start) if symmetric else [])
    except LibraryError as error:
        raise PositionError(printable(f"{path}: {error}; set TRELLIS_CACHE to a folder that allows programs")) from None


def _symmetries(path: Path, source: str, start: bytes) -> list[int]:
    note = cache_folder() / "rules" / f"{stamp(source + start.hex())}.json"
    with suppress(OSError, ValueError, TypeError, KeyError):
        return [int(number) for number in json.loads(note.read_bytes())["symmetries"]]
    from trellis.cext.kit.symmetry import holding
    from trellis.storage import write_atomically

    kept = holding(Library(path), start, _GAMES, _STEPS)
    with suppress(OSError, PositionError):
        note.parent.mkdir(parents=True, exist_ok=True)
        write_atomically(note, json.dumps({"format": 1, "symmetries": kept}).encode())
    return kept
