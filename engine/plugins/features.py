"""Features for a Python game that defines none, so that it can be learned all the same."""

from collections.abc import Iterator

from trellis.cext.plugin_digest import digest

COUNT = 1024
_LARGEST_COUNTER = 255  # A larger number is taken for a bitboard.


def hashed(value: object, place: int = 0) -> Iterator[int]:
    """One feature for each smallest part of a state, from its place in the state and its value."""
    if isinstance(value, frozenset):
        yield from (digest((place, member)) % COUNT for member in value)
    elif isinstance(value, tuple):
        for index, part in enumerate(value):
            yield from hashed(part, digest((place, index)) >> 1)
    elif isinstance(value, str | bytes):
        yield from (digest((place, *letter)) % COUNT for letter in enumerate(value))
    elif isinstance(value, int) and value > _LARGEST_COUNTER:
        yield from (digest((place, None, index)) % COUNT for index in range(value.bit_length()) if value >> index & 1)
    elif fields := getattr(value, "__dataclass_fields__", None):
        yield from hashed(tuple(getattr(value, name) for name, field in fields.items() if field.compare), place)
    else:
        yield digest((place, value)) % COUNT
