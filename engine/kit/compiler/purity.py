"""Makes sure that Python which runs while the rules are translated would give the same answer in play.

It would not if it asked for chance or the time, or if it changed something: that would happen once, now.
"""

import gc
import sys
from collections import deque
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from enum import Enum
from functools import cached_property
from operator import is_
from types import CodeType, FrameType, FunctionType, ModuleType
from typing import Any

from trellis.kit.compiler.values import Unsupported
from trellis.kit.patience import is_authors_file, patience

KEEP_IT_ON_THE_BOARD = "the rules may change nothing but the board; declare a field in a subclass of Board"
_IMPURE = {"random", "_random", "time", "os", "posix", "secrets", "uuid", "datetime", "io", "_io", "_sitebuiltins"}
_CONTAINERS = (list, dict, set, deque, bytearray, tuple)
_PLAIN = {int, float, bool, str, type(None)}
_DEEPEST = 4


def require_pure(function: Any) -> None:
    module = getattr(function, "__module__", None) or type(getattr(function, "__self__", None)).__module__
    if module in _IMPURE or module.startswith("numpy.random") or any(function is f for f in (input, id, sys.exit)):
        raise _impure(getattr(function, "__name__", None) or getattr(function, "name", "this"))


class Snapshot:
    """What some objects hold, and what that holds in turn."""

    def __init__(self, roots: Iterable[object]) -> None:
        self._held: dict[int, tuple[object, list[object]]] = {}
        self._globals: list[tuple[dict[str, Any], str, object]] = []
        for root in roots:
            self._add(root, _DEEPEST)

    def add_globals(self, scope: dict[str, Any], names: Iterable[str]) -> None:
        for name in names:
            self._globals.append((scope, name, scope.get(name)))
            self._add(scope.get(name), _DEEPEST)

    def has_changed(self) -> bool:
        for holder, before in self._held.values():
            now = _contents(holder)
            if len(now) != len(before) or not all(map(is_, now, before)):
                return True
        return any(scope.get(name) is not before for scope, name, before in self._globals)

    def _add(self, holder: object, depth: int) -> None:
        if id(holder) in self._held or not (isinstance(holder, _CONTAINERS) or _is_authors_object(holder)):
            return
        self._held[id(holder)] = holder, (contents := _contents(holder))
        kinds = {kind for kind in set(map(type, contents)) - _PLAIN if not kind.__module__.startswith("trellis.kit")}
        for item in contents if kinds and depth else ():
            if type(item) in kinds:
                self._add(item, depth - 1)
        if not isinstance(holder, (*_CONTAINERS, type)):
            self._add(type(holder), depth)


@contextmanager
def harmless(title: str, reachable: Iterable[object]) -> Iterator[None]:
    """Around a call whose answer becomes a constant."""
    snapshot, entered = Snapshot(reachable), set[CodeType]()
    impurities: list[Unsupported] = []

    def watch(frame: FrameType, event: str, function: Any) -> None:
        code = frame.f_code
        if event == "c_call" and code in entered:
            try:
                require_pure(function)
            except Unsupported as impurity:
                impurities.append(impurity)
        elif event == "call" and code not in entered:
            if is_authors_file(code.co_filename):
                entered.add(code)
                snapshot.add_globals(frame.f_globals, code.co_names)
            elif frame.f_globals.get("__name__") in _IMPURE and frame.f_back and frame.f_back.f_code in entered:
                impurities.append(_impure(code.co_name))

    is_free, collects = sys.getprofile() is None, gc.isenabled()
    try:
        gc.disable()  # What finalizers and the collector's callbacks do would be taken for the author's doing.
        if is_free:
            sys.setprofile(watch)
        with patience():
            yield
    except RecursionError:
        raise Unsupported(f"{title} calls itself without end") from None
    finally:
        if is_free:
            sys.setprofile(None)
        if collects:
            gc.enable()
    if impurities:
        raise impurities[0]
    if snapshot.has_changed():
        raise Unsupported(f"{title} changes something that lasts; {KEEP_IT_ON_THE_BOARD}")


def _impure(name: str) -> Unsupported:
    return Unsupported(f"the rules must depend on the board alone, and {name}() does not; for dice, use board.chance()")


def _is_authors_object(value: object) -> bool:
    if isinstance(value, Enum | ModuleType | FunctionType) or not hasattr(value, "__dict__"):
        return False
    module = (value if isinstance(value, type) else type(value)).__module__
    return module.partition(".")[0] not in sys.stdlib_module_names and not module.startswith("trellis.kit")


def _contents(holder: Any) -> list[object]:
    if isinstance(holder, dict):
        return [*holder, *holder.values()]
    if isinstance(holder, _CONTAINERS):
        return list(holder)
    kind, skipped = type(holder), ("_sources", "__slotnames__", "_value2member_map_")
    return [
        value
        for name, value in vars(holder).items()
        if name not in skipped and not isinstance(getattr(kind, name, None), cached_property)
    ]
