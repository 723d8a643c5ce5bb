"""Locks between processes. The system frees one however its process ends."""

from collections.abc import Iterator
from contextlib import ExitStack, contextmanager
from pathlib import Path

from trellis.base.document import located
from trellis.base.errors import BusyError, failure_of

FOREVER = -1
FOLDER_LOCK = "run.lock"


@contextmanager
def locked(path: Path, seconds: float = 0) -> Iterator[None]:
    """Hold a lock file, making its folder. Raises BusyError if another holds it for longer than `seconds`."""
    from filelock import FileLock, Timeout

    path.parent.mkdir(parents=True, exist_ok=True)
    try:
        held = FileLock(path, timeout=seconds).acquire()
    except Timeout:
        raise BusyError("in use by another run") from None
    with held:
        yield


@contextmanager
def claimed(folder: Path) -> Iterator[None]:
    """Be the one writer of a run's folder."""
    with ExitStack() as held:
        with located(str(folder)):
            try:
                held.enter_context(locked(folder / FOLDER_LOCK))
            except OSError as error:
                raise failure_of(error)(f"cannot be used as a folder: {error.strerror}") from None
        yield
