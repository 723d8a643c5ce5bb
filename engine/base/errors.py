"""The errors, and the wording that their messages share."""

import errno
from collections.abc import Iterable

_LONGEST_QUOTE = 60


class PositionError(ValueError):
    """Bad input. The message names the place and the cause."""


class OperationalError(PositionError):
    """The system failed, and the input may be good. A command then exits with status 1, not 2."""


class WriteError(OperationalError):
    """A file could not be written, as on a full disk."""


class WorkerError(OperationalError):
    """A worker could not start or kept dying, or the cluster was lost."""


class BusyError(OperationalError):
    """Another process holds the folder."""


class OutOfMemoryError(OperationalError):
    """The system refused the memory that was asked for."""


def failure_of(error: BaseException) -> type[PositionError]:
    """The class for a file that cannot be written: bad input, unless no other name for the file would help."""
    return WriteError if getattr(error, "errno", None) in (errno.ENOSPC, errno.EDQUOT, errno.EIO) else PositionError


def reworded(error: PositionError, message: str) -> PositionError:
    """An error with another message, which still tells a failure of the system from bad input."""
    return (type(error) if isinstance(error, OperationalError) else PositionError)(message)


def printable(text: str) -> str:
    """Text from a user, with the characters that would steer a terminal written as escapes."""
    return "".join(char if char.isprintable() else ascii(char)[1:-1] for char in text)


def quote(value: object) -> str:
    """A user's value as a message shows it: in quotes, short and harmless."""
    try:
        text = str(value)
    except (ValueError, RecursionError):  # Python refuses to print huge numbers and very deep lists.
        return f"a huge {type(value).__name__}"
    return f"'{printable(text if len(text) <= _LONGEST_QUOTE else text[:_LONGEST_QUOTE] + '...')}'"


def counted(count: float, noun: str) -> str:
    return f"{int(count) if count == int(count) else count:,} {noun}{'' if count == 1 else 's'}"


def nearest(word: str, known: Iterable[str], count: int, likeness: float = 0.0) -> list[str]:
    """The known words most like `word`, the closest first."""
    from difflib import get_close_matches

    return get_close_matches(word[:_LONGEST_QUOTE], list(known), count, likeness)


def unknown(kind: str, word: str, known: Iterable[str]) -> str:
    """The cause for a word that is not one of those known, with a guess at what was meant."""
    names = list(known)
    if not names:
        return f"unknown {kind} {quote(word)}; there are none here"
    guess = nearest(word, names, 1, likeness=0.5)
    hint = f"; did you mean {quote(guess[0])}?" if guess else ""
    return f"unknown {kind} {quote(word)}{hint} (known: {printable(', '.join(names))})"
