"""Features for a Python game that defines none, so that it can be learned all the same."""

from collections.abc import Iterator

from trellis.cext.plugins.digest import digest

COUNT = 1024
VERSION = 2  # Nets and shards hold features, so those of a version never change.
_LOW_BITS = 5
_LARGEST_COUNTER = 255


def hashed(value: object, place: int = 0, version: int = VERSION) -> Iterator[int]:
    """One feature for each smallest part of a state, from its place in the state and its value.

    A number may be a counter or a bitboard, so its low bits together give one feature, and each higher bit another.
    Version 1 takes it for a counter up to 255, and for a bitboard from there on.
    """
    if isinstance(value, frozenset):
        yield from (digest((place, member)) % COUNT for member in value)
    elif isinstance(value, tuple):
        for index, part in enumerate(value):
            yield from hashed(part, digest((place, index)) >> 1, version)
    elif isinstance(value, str | bytes):
        yield from (digest((place, *letter)) % COUNT for letter in enumerate(value))
    elif isinstance(value, int) and value > 0 and version > 1:
        yield digest((place, value % 2**_LOW_BITS)) % COUNT
        yield from _bits(value, place, _LOW_BITS)
    elif isinstance(value, int) and value > _LARGEST_COUNTER:
        yield from _bits(value, place, 0)
    elif fields := getattr(value, "__dataclass_fields__", None):
        parts = tuple(getattr(value, name) for name, field in fields.items() if field.compare)
        yield from hashed(parts, place, version)
    else:
        yield digest((place, value)) % COUNT


def _bits(number: int, place: int, first: int) -> Iterator[int]:
    return (digest((place, None, index)) % COUNT for index in range(first, number.bit_length()) if number >> index & 1)
