"""A digest of all that a game's rules can reach: its code, the globals that the code names, and its own attributes.

Games with equal fingerprints translate alike. The reverse need not hold: another fingerprint costs a translation,
after which the library is still found by its C.
"""

import io
import marshal
import os
import pickle
import sys
from functools import cache, cached_property
from types import FunctionType, ModuleType
from typing import Any

from trellis.kit.cache import digest
from trellis.kit.grid import Grid
from trellis.kit.layout import names_in
from trellis.kit.patience import KIT_FOLDER

_LARGEST = 2**22  # Bytes. Beyond that, translating is quicker.
_MACHINERY = ("__dict__", "__weakref__", "_abc_impl", "_sources", "__builtins__", "__loader__", "__spec__")
_DERIVED = ("_ways", "_strides", "_distinct_ways", "symmetries", "table")  # What a grid works out when it is used


def fingerprint(game: object) -> str | None:
    """None if the rules can reach something that cannot be taken apart."""
    file = _Bounded()
    try:
        _Walker(file).dump((sys.version, _kit_version(), game))
    except Exception:  # Whatever an author's object raises when it is pickled
        return None
    return digest(file.getvalue())


class _Bounded(io.BytesIO):
    def write(self, data: Any) -> int:
        if self.tell() > _LARGEST:
            raise OverflowError
        return super().write(data)


class _Walker(pickle.Pickler):
    """Writes a user's functions, classes and modules by their content, where pickle would write their names."""

    def reducer_override(self, value: Any) -> Any:
        parts: Any
        if isinstance(value, ModuleType):
            parts = [value.__name__] if _is_fixed(value.__name__) else _members(value)
        elif isinstance(value, FunctionType) and not _is_fixed(value.__globals__.get("__name__")):
            named = {name: value.__globals__[name] for name in names_in(value.__code__) if name in value.__globals__}
            cells = [cell.cell_contents for cell in value.__closure__ or ()]
            parts = [
                marshal.dumps(value.__code__, 2),
                value.__defaults__,
                value.__kwdefaults__,
                named,
                cells,
                vars(value),
            ]
        elif isinstance(value, type) and not _is_fixed(value.__module__):
            parts = [value.__name__, value.__bases__, *_members(value)]
        elif isinstance(value, property | cached_property):
            parts = [value.fget if isinstance(value, property) else value.func]
        elif callable(value) and hasattr(value, "__wrapped__"):  # A static method, or a cached function
            parts = [type(value).__name__, value.__wrapped__]
        elif isinstance(value, Grid):
            parts = [type(value), *(member for member in _members(value) if member[0] not in _DERIVED)]
        elif isinstance(value, classmethod):
            parts = [value.__func__]
        else:
            return NotImplemented
        return list, (), None, iter(parts)  # As items, which unlike arguments may lead back to the value


def _is_fixed(module: object) -> bool:
    """Whether a module changes only with Python or with Trellis."""
    package, _, rest = str(module).partition(".")
    return package in sys.stdlib_module_names or (package == "trellis" and not rest.startswith("games."))


def _members(holder: object) -> list[tuple[str, object]]:
    return [(name, value) for name, value in vars(holder).items() if name not in _MACHINERY]


@cache
def _kit_version() -> list[tuple[str, int, int]]:
    from trellis import cext

    files = [
        entry.path
        for folder in (KIT_FOLDER, f"{KIT_FOLDER}compiler")
        for entry in os.scandir(folder)
        if entry.is_file()
    ]
    statuses = ((path, os.stat(path)) for path in sorted([*files, f"{cext.__path__[0]}/game.h"]))  # noqa: PTH116
    return [(path, status.st_size, status.st_mtime_ns) for path, status in statuses]
