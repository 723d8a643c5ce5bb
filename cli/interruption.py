"""Ctrl-C ends a command with status 130 and one line, whatever the code that it hits makes of the exception."""

import os
import signal
import sys

STATUS = 130
happened = False


def watch() -> None:
    """From here on Ctrl-C unwinds the command, unless the caller has it ignored."""
    sys.unraisablehook = _on_unraisable
    if signal.getsignal(signal.SIGINT) != signal.SIG_IGN:
        signal.signal(signal.SIGINT, unwind)


def exit_on_next() -> None:
    """For the times when there is nothing to unwind: before the command, and after it."""
    if signal.getsignal(signal.SIGINT) != signal.SIG_IGN:
        signal.signal(signal.SIGINT, leave)


def unwind(*_: object) -> None:
    """Takes note first, since an import that is cut short may raise ImportError instead."""
    global happened
    happened = True
    raise KeyboardInterrupt


def leave(*_: object) -> None:
    try:
        os.write(2, b"interrupted\n")
    finally:
        os._exit(STATUS)


def _on_unraisable(unraisable: "sys.UnraisableHookArgs") -> None:
    """Python would print and drop a KeyboardInterrupt that is raised in a finalizer."""
    if unraisable.exc_type is KeyboardInterrupt:
        leave()
    sys.__unraisablehook__(unraisable)
