"""A child process that cannot outlive its parent, and neither can the processes that it starts."""

import os
import pickle
import signal
import subprocess
from collections.abc import Sequence
from contextlib import suppress
from typing import Any

from trellis.base.errors import PositionError, printable

# The guard leads the child's process group and reads a pipe that only the parent writes to. However the parent
# ends, `kill -9` included, the pipe closes and the guard kills its group.
_GUARD = ("/bin/sh", "-c", "read line; kill -s KILL 0")


class GuardedProcess:
    """Has a process group of its own, so Ctrl-C reaches only the parent, which decides what to end."""

    def __init__(self, command: Sequence[str], **options: Any) -> None:
        quiet = subprocess.DEVNULL
        self._guard = subprocess.Popen(_GUARD, stdin=subprocess.PIPE, stdout=quiet, stderr=quiet, process_group=0)
        try:
            self.child: subprocess.Popen[bytes] = subprocess.Popen(command, process_group=self._guard.pid, **options)
        except BaseException:
            self._guard.communicate()
            raise

    def end(self, patience: float = 0.0) -> int | None:
        """Wait that many seconds, then kill the group. Returns the child's status if it had ended by itself."""
        status = None
        try:
            with suppress(subprocess.TimeoutExpired):
                status = self.child.wait(patience)
        finally:
            if self._guard.returncode is None:  # Until the guard is reaped, no other group can have its number.
                with suppress(ProcessLookupError, PermissionError):
                    os.killpg(self._guard.pid, signal.SIGKILL)
                self.child.kill()  # It may have left the group.
                self.child.wait()
                self._guard.communicate()
        return status


def describe_exit(status: int) -> str:
    if status >= 0:
        return f"exited with status {status}"
    return f"was ended by signal {-status} ({signal.strsignal(-status)})"


def unpickle(data: bytes) -> Any:
    """What the parent has sent to its child."""
    try:
        return pickle.loads(data)
    except PositionError:
        raise
    except AttributeError as error:
        advice = "a class or function from a script or a notebook cannot reach another process; move it to a file"
        raise PositionError(f"{advice} of its own ({printable(str(error).partition(' on <')[0])})") from None
    except (Exception, SystemExit) as error:
        raise PositionError(printable(f"cannot load its task: {type(error).__name__}: {error}")) from None
