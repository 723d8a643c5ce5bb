"""Pickles a class that no other process can import: one from a script, a notebook or a function."""

import functools
import io
import linecache
import marshal
from collections.abc import Callable
from types import CodeType
from typing import Any

import cloudpickle

from trellis.base.errors import PositionError, printable

_CACHED = type(functools.cache(print))


class _Pickler(cloudpickle.Pickler):  # type: ignore[misc]
    def reducer_override(self, value: Any) -> Any:
        """The two kinds of cache would be pickled by name or not at all, and games are fond of both."""
        if type(value) is _CACHED and (value.__module__ == "__main__" or "<locals>" in value.__qualname__):
            return _cached, (value.__wrapped__, value.cache_parameters())
        if isinstance(value, CodeType):  # With its source, for messages and for the kit's compiler
            return _code, (marshal.dumps(value), linecache.getlines(value.co_filename))
        if type(value) is functools.cached_property:
            return _cached_property, (value.func, value.attrname)
        return super().reducer_override(value)


def dumps(game: type) -> bytes:
    try:
        _Pickler(file := io.BytesIO()).dump(game)
    except Exception as error:
        cause = f"{game.__name__} cannot be sent to another process ({error}); move it to a file of its own"
        raise PositionError(printable(cause)) from None
    return file.getvalue()


def _code(marshalled: bytes, lines: list[str]) -> CodeType:
    code: CodeType = marshal.loads(marshalled)
    if lines:
        linecache.cache[code.co_filename] = (sum(map(len, lines)), None, lines, code.co_filename)
    return code


def _cached(function: Callable[..., Any], parameters: dict[str, Any]) -> Any:
    return functools.lru_cache(**parameters)(function)


def _cached_property(function: Callable[[Any], Any], name: str) -> Any:
    made = functools.cached_property(function)
    made.attrname = name
    return made
