"""Writes files so that a crash or a full disk never leaves half of one."""

import errno
import fcntl
import os
import shutil
import stat
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path

from trellis.base.errors import WriteError, failure_of, printable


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
