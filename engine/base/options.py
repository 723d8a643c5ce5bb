"""A value that users may choose: an option of a game, or a setting of a search."""

from collections.abc import Mapping, Sequence
from typing import Any, NamedTuple, Self

from trellis.base.fields import Field

FAR = 10**9


class _Described(NamedTuple):
    default: Any
    meaning: str


class Option(_Described):
    """A default and its meaning, as a pair. Numbers may have bounds, and text may have choices.

    The default gives the type. For a number without a default, `low` does.
    """

    low: float = -FAR
    high: float = FAR
    choices: Sequence[str] = ()

    def __new__(
        cls, default: Any, meaning: str, *, low: float = -FAR, high: float = FAR, choices: Sequence[str] = ()
    ) -> Self:
        option = super().__new__(cls, default, meaning)
        option.low, option.high, option.choices = low, high, tuple(choices)
        return option

    def read(self, field: Field) -> Any:
        """The value, checked, or the default if none is given."""
        if field.missing:
            return self.default
        match self.low if self.default is None else self.default:
            case bool():
                return field.flag(self.default)
            case int():
                return field.integer(int(self.low), int(self.high))
            case float():
                return field.number(self.low, self.high)
        return field.choice(self.choices) if self.choices else field.text()


def read_options(known: Mapping[str, Option], given: Field) -> dict[str, Any]:
    """Every known option's value, from an object that holds some of them."""
    return {name: known[name].read(field) for name, field in given.entries(known, kind="option").items()}
