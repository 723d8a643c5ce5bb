"""The standard streams of a command. Nothing but its results reaches its standard output."""

import codecs
import errno
import io
import os
import sys
import unicodedata
from typing import TextIO

import click

from trellis.base.errors import PositionError

_SYMBOLS = dict(zip("←↑→↓⇐⇑⇒⇓△▲◇◆○●·•±×−–—…’", "<^>v<^>vAAXXo*.*~x---.'", strict=True))
_HEADINGS = {"HORIZONTAL": "-", "LEFT": "-", "RIGHT": "-", "VERTICAL": "|", "UP": "|", "DOWN": "|"}
_NAMES_OF_OUTPUT = ("/dev/stdout", "/dev/fd/1", "/proc/self/fd/1")

_results: TextIO | None = None  # Standard output, once it is reserved


def prepare() -> None:
    """Make the streams safe to use, whichever are closed and whatever their encoding."""
    while (spare := os.open(os.devnull, os.O_RDWR)) <= 2:  # Or the next file opened would become a standard stream.
        os.set_inheritable(spare, True)
    os.close(spare)
    sys.stderr = sys.stderr or os.fdopen(2, "w")
    codecs.register_error("trellis.nearest", _nearest_ascii)
    for stream in (sys.stdout, sys.stderr):
        if isinstance(stream, io.TextIOWrapper):
            stream.reconfigure(errors="trellis.nearest")


def reserve_output() -> None:
    """Keep standard output for `echo`. Whatever else is written there, by any code, goes to standard error."""
    global _results
    if _results is None and sys.stdout is sys.__stdout__ and isinstance(sys.stdout, io.TextIOWrapper):
        _results = os.fdopen(os.dup(1), "w", encoding=sys.stdout.encoding, errors=sys.stdout.errors, closefd=False)
        sys.stdout.reconfigure(line_buffering=True)
        os.dup2(2, 1)


def echo(message: str | bytes = "", nl: bool = True) -> None:
    """Print a result."""
    if sys.stdout is None:
        raise OSError(errno.EBADF, "cannot be written: it is closed", "standard output")
    click.echo(message, _results, nl)


def discard_output() -> None:
    """After a failed write, which Python would try again as it exits."""
    nowhere = os.open(os.devnull, os.O_WRONLY)
    os.dup2(nowhere, _results.fileno() if _results else 1)
    os.close(nowhere)


def require_input() -> None:
    if sys.stdin is None:
        raise PositionError("standard input: cannot be read: it is closed")


def ask(prompt: str) -> str:
    """A line from the user. Readline edits it only while descriptor 1 is the terminal."""
    if _results is None:
        return input(prompt)
    sys.stdout.flush()
    os.dup2(_results.fileno(), 1)
    try:
        return input(prompt)
    finally:
        os.dup2(2, 1)


def redirected(path: str) -> str:
    """The name under which a file is to be written: that of the reserved stream, if it names standard output."""
    return f"/dev/fd/{_results.fileno()}" if _results and path in _NAMES_OF_OUTPUT else path


def columns(default: int) -> int:
    """The width of the terminal that shows the results."""
    if (stated := os.environ.get("COLUMNS", "")).isdecimal():
        return int(stated) or default
    return (os.get_terminal_size(_results.fileno()).columns if _results and _results.isatty() else 0) or default


def _nearest_ascii(error: UnicodeError) -> tuple[str, int]:
    """Where a stream cannot encode a character, the nearest ASCII one keeps a board's shape."""
    assert isinstance(error, UnicodeEncodeError)
    char = error.object[error.start]
    name = unicodedata.name(char, "")
    if name.startswith("BOX DRAWINGS"):
        strokes = {_HEADINGS[word] for word in name.split() if word in _HEADINGS}
        return strokes.pop() if len(strokes) == 1 else "+", error.start + 1
    letter = unicodedata.normalize("NFKD", char)[0]
    return _SYMBOLS.get(char, letter if letter.isascii() else "?"), error.start + 1
