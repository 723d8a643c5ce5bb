"""Writes files so that a crash or a full disk never leaves half of one."""

import errno
import fcntl
import json
import os
import re
import shutil
import stat
import textwrap
from collections.abc import Iterator, Mapping
from contextlib import contextmanager, suppress
from itertools import accumulate
from pathlib import Path
from typing import Any

from trellis.document import MAX_BYTES, TOO_LARGE, levels, located
from trellis.errors import PositionError, WriteError, failure_of, printable
from trellis.position import Position

_LIST_OF_CELLS = re.compile(r'\[\n(?: +"\w{1,4}",?\n)+ *\]')


def save(position: Position, path: str | os.PathLike[str]) -> None:
    """Write a position file, replacing any that is there."""
    with located(os.fsdecode(path)):
        data = layout(position.to_dict()).encode()
    write_atomically(path, data)


def layout(document: Mapping[str, Any]) -> str:
    """A position document as JSON for people to edit: indented, but with many steps, or cells, on a line."""
    entries = []
    for key, value in document.items():
        text = _indented(value)
        if key == "setup":
            text = _LIST_OF_CELLS.sub(lambda cells: json.dumps(json.loads(cells[0])), text)
        elif key == "moves" and value:
            steps = json.dumps(value)[1:-1]
            lines = textwrap.wrap(steps, 96, break_long_words=False, break_on_hyphens=False)
            text = f"[{steps}]" if len(lines) == 1 else "[\n  " + "\n  ".join(lines) + "\n]"
        entries.append(f'  "{key}": ' + text.replace("\n", "\n  "))
    # Half a surrogate pair is legal in JSON but not in UTF-8, so it goes back to being an escape.
    data = ("{\n" + ",\n".join(entries) + "\n}\n").encode(errors="backslashreplace")
    if len(data) > MAX_BYTES:
        raise PositionError(f"would be {TOO_LARGE}")
    return data.decode()


def write_atomically(path: str | os.PathLike[str], data: bytes) -> None:
    """Replace a file in one step, keeping its permissions and any link to it."""
    with writing(path):
        if _is_special(path):
            Path(path).write_bytes(data)
        else:
            _replace(Path(path).resolve(), data)


def require_writable(path: str | os.PathLike[str]) -> None:
    """Refuse, before the work that is to fill it, a file that `write_atomically` could not write. It is not touched."""
    try:
        if not _is_special(path):
            draft = _draft_of(Path(path).resolve())
            draft.touch(exist_ok=False)
            draft.unlink()
        elif Path(path).is_dir():
            raise OSError(errno.EISDIR, os.strerror(errno.EISDIR))
        elif not os.access(path, os.W_OK):
            raise OSError(errno.EACCES, os.strerror(errno.EACCES))
    except (OSError, ValueError) as error:
        raise failure_of(error)(_unwritable(path, error)) from None


@contextmanager
def writing(path: str | os.PathLike[str], advice: str = "") -> Iterator[None]:
    """Turn the system's refusal to write into a WriteError."""
    try:
        yield
    except (OSError, ValueError) as error:
        raise WriteError(_unwritable(path, error) + advice) from None


def sync(descriptor: int) -> None:
    """Return once what was written is on the disk. On macOS, `fsync` leaves it in the drive's cache."""
    if full_sync := getattr(fcntl, "F_FULLFSYNC", None):
        with suppress(OSError):  # Network volumes lack it, and `fsync` reports any other failure.
            fcntl.fcntl(descriptor, full_sync)
            return
    os.fsync(descriptor)


def _indented(value: object) -> str:
    """Stops at the limit, since indenting can make deeply nested data a hundred times larger."""
    # In the document each value has a line of its own, with its indent and at least a character and a line end.
    least = accumulate(len(level) * (2 * depth + 4) for depth, level in enumerate(levels(value)))
    if any(size > MAX_BYTES for size in least):
        raise PositionError(f"would be {TOO_LARGE}")
    pieces, size = [], 0
    for piece in json.JSONEncoder(indent=2, ensure_ascii=False).iterencode(value):
        pieces.append(piece)
        size += len(piece)
        if size > MAX_BYTES:
            raise PositionError(f"would be {TOO_LARGE}")
    return "".join(pieces)


def _unwritable(path: str | os.PathLike[str], error: Exception) -> str:
    return f"{printable(os.fsdecode(path))}: cannot be written: {getattr(error, 'strerror', None) or error}"


def _is_special(path: str | os.PathLike[str]) -> bool:
    """Whether something is there that cannot be replaced, such as a pipe or a device."""
    try:
        return not stat.S_ISREG(Path(path).stat().st_mode)
    except FileNotFoundError:
        return False


def _draft_of(target: Path) -> Path:
    return target.with_name(f".trellis-{os.urandom(8).hex()}.tmp")


def _replace(target: Path, data: bytes) -> None:
    draft = _draft_of(target)
    try:
        with draft.open("xb") as file:
            file.write(data)
            file.flush()
            sync(file.fileno())
        if target.exists():
            shutil.copymode(target, draft)
        draft.replace(target)
    finally:
        draft.unlink(missing_ok=True)
