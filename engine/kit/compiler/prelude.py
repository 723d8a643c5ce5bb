"""Python's built-in functions, written in the Python that the compiler translates."""

from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from typing import Any


def any_(items: Iterable[Any]) -> bool:
    for item in items:  # noqa: SIM110
        if item:
            return True
    return False


def all_(items: Iterable[Any]) -> bool:
    for item in items:  # noqa: SIM110
        if not item:
            return False
    return True


def sum_(items: Iterable[Any], start: Any = 0) -> Any:
    total = start
    for item in items:
        total += item
    return total


def abs_(number: Any) -> Any:
    return -number if number < 0 else +number


def divmod_(a: int, b: int) -> tuple[int, int]:
    return a // b, a % b


def power_(base: int, exponent: int) -> int:
    if exponent < 0:
        raise ValueError("in compiled rules a whole number has no negative powers; make it a float")
    power = 1
    while exponent:
        power *= base if exponent & 1 else 1
        exponent >>= 1
        base *= base if exponent else 1
    return power


def extreme(items: Iterable[Any], greatest: bool, key: Any, blank: Any, *default: Any) -> Any:
    best, best_rank, found = blank, blank, False
    for item in items:
        rank = item if key is None else key(item)
        if not found or (rank > best_rank if greatest else rank < best_rank):
            best, best_rank = item, rank
        found = True
    if found:
        return best
    if not default:
        raise ValueError("min() or max() got nothing to choose from; give it a `default`")
    return default[0]


def next_(items: Iterable[Any], *default: Any) -> Any:
    for item in items:
        return item
    if not default:
        raise StopIteration("next() got nothing; give it a default")
    return default[0]


def sorted_(items: Iterable[Any], *, key: Any = None, reverse: bool = False) -> list[Any]:
    found = list(items)
    found.sort(key=key, reverse=reverse)
    return found


def enumerate_(items: Iterable[Any], start: int = 0) -> Iterator[tuple[int, Any]]:
    index = start
    for item in items:
        yield index, item
        index += 1


def zip_(strict: bool, *sequences: Sequence[Any]) -> Iterator[tuple[Any, ...]]:
    lengths = [len(one) for one in sequences]
    for index in range(min(lengths[0], *lengths)):
        yield tuple([one[index] for one in sequences])
    if strict and min(lengths) != max(lengths):
        raise ValueError("zip() got sequences of different lengths")


def reversed_(items: Sequence[Any]) -> Iterator[Any]:
    for index in range(len(items) - 1, -1, -1):
        yield items[index]


def count_(start: int, stop: int, step: int) -> Iterator[int]:
    """`range`, with bounds that are not known before play."""
    number = start
    while number < stop if step > 0 else number > stop:
        yield number
        number += step


def items_(items: Sequence[Any]) -> Iterator[Any]:
    for index in range(len(items)):
        yield items[index]


def growing_items(items: Sequence[Any]) -> Iterator[Any]:
    index = 0
    while index < len(items):
        yield items[index]
        index += 1


def contains_(items: Iterable[Any], wanted: Any) -> bool:
    for item in items:  # noqa: SIM110
        if item == wanted:
            return True
    return False


def range_length(start: int, stop: int, step: int) -> int:
    return max(0, -((start - stop) // step))


def range_has(start: int, stop: int, step: int, number: int) -> bool:
    return (start <= number < stop if step > 0 else stop < number <= start) and (number - start) % step == 0


def range_backwards(start: int, stop: int, step: int) -> range:
    return range(start + (range_length(start, stop, step) - 1) * step, start - step, -step)


# ---- Methods of lists, tuples and dicts


def shorten(items: list[Any], length: int) -> None:
    del items[length:]  # The compiler knows this one itself.


def extend_(items: list[Any], more: Iterable[Any]) -> None:
    for item in [one for one in more]:  # noqa: C416 - `more` may be `items`.
        items.append(item)


def pop_(items: list[Any], index: int = -1) -> Any:
    item = items[index]
    for at in range(index + len(items) if index < 0 else index, len(items) - 1):
        items[at] = items[at + 1]
    shorten(items, len(items) - 1)
    return item


def insert_(items: list[Any], index: int, item: Any) -> None:
    index = max(0, index + len(items)) if index < 0 else min(index, len(items))
    items.append(item)
    for at in range(len(items) - 1, index, -1):
        items[at] = items[at - 1]
    items[index] = item


def remove_(items: list[Any], item: Any) -> None:
    pop_(items, index_(items, item))


def clear_(items: list[Any]) -> None:
    shorten(items, 0)


def copy_(items: list[Any]) -> list[Any]:
    return list(items)


def reverse_(items: list[Any]) -> None:
    for at in range(len(items) // 2):
        items[at], items[-1 - at] = items[-1 - at], items[at]


def sort_(items: list[Any], *, key: Any = None, reverse: bool = False) -> None:
    """By insertion, which is stable."""
    ranks = list(items if key is None else (key(item) for item in items))
    end = 1
    while end < len(items):
        at = end
        while at and (ranks[at - 1] < ranks[at] if reverse else ranks[at] < ranks[at - 1]):
            items[at - 1], items[at], ranks[at - 1], ranks[at] = items[at], items[at - 1], ranks[at], ranks[at - 1]
            at -= 1
        end += 1


def index_(items: Iterable[Any], wanted: Any) -> int:
    for index, item in enumerate(items):
        if item == wanted:
            return index
    raise ValueError("the item is not in the list")


def count_of(items: Iterable[Any], wanted: Any) -> int:
    return sum(item == wanted for item in items)


def get_(table: Mapping[Any, Any], key: Any, default: Any = None) -> Any:
    return table[key] if key in table else default  # noqa: SIM401


def keys_(table: Mapping[Any, Any]) -> tuple[Any, ...]:
    return tuple(table)


def values_(table: Mapping[Any, Any]) -> tuple[Any, ...]:
    return tuple(table[key] for key in table)


def pairs_(table: Mapping[Any, Any]) -> tuple[Any, ...]:
    return tuple((key, table[key]) for key in table)


STAND_INS: dict[object, Callable[..., Any]] = {any: any_, all: all_, sum: sum_, abs: abs_, divmod: divmod_}
STAND_INS |= {enumerate: enumerate_, sorted: sorted_}
_LOOKING: dict[str, Callable[..., Any]] = {"index": index_, "count": count_of}
_RESIZING: dict[str, Callable[..., Any]] = {"append": list.append, "extend": extend_, "insert": insert_}
_RESIZING |= {"pop": pop_, "remove": remove_, "clear": clear_}
_OF_LISTS: dict[str, Callable[..., Any]] = {**_LOOKING, **_RESIZING, "copy": copy_, "reverse": reverse_, "sort": sort_}
_OF_DICTS: dict[str, Callable[..., Any]] = {"get": get_, "keys": keys_, "values": values_, "items": pairs_}
_METHODS = {list: _OF_LISTS, tuple: _LOOKING, dict: _OF_DICTS}


def method_of(form: type, name: str) -> Callable[..., Any] | None:
    return next((methods.get(name) for kind, methods in _METHODS.items() if issubclass(form, kind)), None)
