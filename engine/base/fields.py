"""Reads typed values out of loosely typed input, and names the place when one is wrong."""

import numbers
import re
import unicodedata
from collections.abc import Iterable, Mapping
from typing import NoReturn

from trellis.base.errors import PositionError, quote, unknown

_LOOK_ALIKES = str.maketrans(
    dict.fromkeys("‐‑‒–—―−", "-")
    | dict.fromkeys("×✕✖⨯", "x")
    | dict.fromkeys("\u00ad\u200b\u200c\u200d\u200e\u200f\u2060\ufeff")
)
_NUMBER = re.compile(r"[+-]?(\d{1,30}\.?\d{0,30}|\.\d{1,30})(e[+-]?\d{1,3})?", re.ASCII)
_FLAGS = {"true": True, "yes": True, "on": True, "1": True, "false": False, "no": False, "off": False, "0": False}


def plain(text: str) -> str:
    """Text as a keyboard would have typed it: in lower case, trimmed, without typographic characters."""
    return (text if text.isascii() else unicodedata.normalize("NFKC", text).translate(_LOOK_ALIKES)).lower().strip()


def bare(name: str) -> str:
    """A name without what people vary in it, so that `To Move` and `to-move` both match `to_move`."""
    return re.sub(r"[\s_-]+", "", plain(name))


class Field:
    """A value from a file, a flag or a caller, with its path, such as `setup.white.queen[0]`.

    An absent value and `null` are both `missing`. Each reader returns its `default` for one, and refuses it if there
    is no default.
    """

    __slots__ = ("path", "value")

    def __init__(self, value: object, path: str = "") -> None:
        self.value = value
        self.path = path

    @property
    def missing(self) -> bool:
        return self.value is None

    def fail(self, cause: str) -> NoReturn:
        raise PositionError(f"{self.path}: {cause}" if self.path else cause)

    def entries(self, known: Iterable[str], kind: str = "key") -> dict[str, "Field"]:
        """A field for each known key of an object. A missing object is an empty one."""
        given = {} if self.value is None else self.value
        if not isinstance(given, Mapping):
            self._expected("an object")
        names = {bare(name): name for name in known}
        values: dict[str, object] = {}
        for key, value in given.items():
            if not isinstance(key, str):
                self.fail(f"a {kind} must be text, not {quote(key)}")
            name = names.get(bare(key))
            if name is None:
                self.fail(unknown(kind, plain(key), names.values()))
            if name in values:
                self.fail(f"the {kind} {quote(name)} is given twice")
            values[name] = value
        return {name: Field(values.get(name), f"{self.path}.{name}".lstrip(".")) for name in names.values()}

    def items(self, limit: int) -> list["Field"]:
        """The items of a list. A missing list is an empty one."""
        given = [] if self.value is None else self.value
        if not isinstance(given, list | tuple):
            self._expected("a list")
        if len(given) > limit:
            self.fail(f"{len(given)} items are too many; the limit is {limit}")
        return [Field(item, f"{self.path}[{index}]") for index, item in enumerate(given)]

    def text(self) -> str:
        """A string, as it was written."""
        if not isinstance(self.value, str):
            self._expected("text")
        return self.value

    def word(self) -> str:
        """A name or a token: `plain`, and without spaces."""
        return "".join(plain(self.text()).split())

    def choice(self, names: Iterable[str], default: str | None = None, kind: str = "value") -> str:
        if self.missing and default is not None:
            return default
        known = {bare(name): name for name in names}
        if not isinstance(self.value, str):
            self._expected(f"one of {', '.join(known.values())}")
        return known.get(bare(self.value)) or self.fail(unknown(kind, plain(self.value), known.values()))

    def integer(self, low: int, high: int, default: int | None = None) -> int:
        if self.missing and default is not None:
            return default
        number = self._numeric()
        if number is None or not low <= number <= high or number != int(number):
            self._expected(f"a whole number from {low} to {high}")
        return int(number)

    def number(self, low: float, high: float, default: float | None = None) -> float:
        if self.missing and default is not None:
            return default
        number = self._numeric()
        if number is None or not low <= number <= high:
            self._expected(f"a number from {low:g} to {high:g}")
        return float(number)

    def require_format(self, newest: int, default: int | None = None) -> None:
        """Refuse the version of a stored format if it is newer than this Trellis knows."""
        if (version := self.integer(1, 10**9, default)) > newest:
            self.fail(f"format {version} needs a newer Trellis; this one reads format {newest}")

    def flag(self, default: bool) -> bool:
        if self.missing:
            return default
        if type(self.value).__name__ in ("bool", "bool_"):  # NumPy's too, which is neither a bool nor a number
            return bool(self.value)
        number = self._numeric()
        spelled = plain(self.value) if isinstance(self.value, str) else ""
        if number not in (0, 1) and spelled not in _FLAGS:
            self._expected("true or false")
        return _FLAGS.get(spelled, bool(number))

    def _numeric(self) -> int | float | None:
        value = self.value
        if isinstance(value, str):
            spelled = plain(value)
            if not _NUMBER.fullmatch(spelled):
                return None
            return int(spelled) if spelled.lstrip("+-").isdigit() else float(spelled)
        if isinstance(value, bool) or not isinstance(value, numbers.Real):
            return None
        try:
            approximation = float(value)
        except OverflowError:
            return None
        return int(value) if isinstance(value, numbers.Integral) else approximation

    def _expected(self, wanted: str) -> NoReturn:
        value = self.value
        if value is None:
            self.fail(f"missing; expected {wanted}")
        if isinstance(value, Mapping | list | tuple):
            found = "an object" if isinstance(value, Mapping) else "a list"
        elif isinstance(value, bool):
            found = str(value).lower()
        else:
            found = quote(value)
        self.fail(f"expected {wanted}, not {found}")
