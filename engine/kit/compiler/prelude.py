"""Python's built-in functions, written in the Python that the compiler translates."""

from collections.abc import Callable, Iterable, Iterator, Sequence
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


def extreme(items: Iterable[Any], greatest: bool, default: Any) -> Any:
    best, found = 0 if default is None else default, False
    for item in items:
        if not found or (item > best if greatest else item < best):
            best = item
        found = True
    if not found and default is None:
        raise ValueError("min() or max() got nothing to choose from; give it a `default`")
    return best


def enumerate_(items: Iterable[Any], start: int = 0) -> Iterator[tuple[int, Any]]:
    index = start
    for item in items:
        yield index, item
        index += 1


def zip_(one: Sequence[Any], other: Sequence[Any], strict: bool = False) -> Iterator[tuple[Any, Any]]:
    if strict and len(one) != len(other):
        raise ValueError("zip() got sequences of different lengths")
    for index in range(min(len(one), len(other))):
        yield one[index], other[index]


def reversed_(items: Sequence[Any]) -> Iterator[Any]:
    for index in range(len(items) - 1, -1, -1):
        yield items[index]


def count_(start: int, stop: int, step: int) -> Iterator[int]:
    """`range`, with bounds that are not known before play."""
    if step == 0:
        raise ValueError("the step of range() must not be zero")
    number = start
    while number < stop if step > 0 else number > stop:
        yield number
        number += step


def items_(items: Sequence[Any]) -> Iterator[Any]:
    for index in range(len(items)):
        yield items[index]


def contains_(items: Iterable[Any], wanted: Any) -> bool:
    for item in items:  # noqa: SIM110
        if item == wanted:
            return True
    return False


STAND_INS: dict[object, Callable[..., Any]] = {
    any: any_,
    all: all_,
    sum: sum_,
    abs: abs_,
    divmod: divmod_,
    enumerate: enumerate_,
    zip: zip_,
    reversed: reversed_,
}
