"""Tells the compiler how to treat one of the kit's own functions. An unmarked one is translated like an author's."""

from collections.abc import Callable
from typing import Any, TypeVar

Function = TypeVar("Function", bound=Callable[..., Any])

TABULATED: set[object] = set()


def tabulated(function: Function) -> Function:
    """The compiler calls it for every value that its arguments can have, and compiled rules look the answer up."""
    TABULATED.add(function)
    return function
