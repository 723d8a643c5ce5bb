"""Functions that workers can import."""

import os
import signal


def die_once(path):
    if not path.exists():
        path.touch()
        signal.raise_signal(signal.SIGKILL)
    return path


def pid_of_worker(_):
    return os.getpid()
