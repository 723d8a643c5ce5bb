"""Optional dependencies."""

from collections.abc import Iterator
from contextlib import contextmanager

from trellis.base.errors import PositionError


@contextmanager
def needs_package(package: str) -> Iterator[None]:
    """Explain a failed import of an optional dependency."""
    try:
        yield
    except ImportError as error:
        raise MissingExtra(f"{error}; install it with: pip install {package}") from None


class MissingExtra(PositionError, ImportError):
    """A command prints it as bad input, and a program can catch it as a failed import."""
