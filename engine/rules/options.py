"""The options of a Python game."""

from collections.abc import Sequence
from typing import TypeVar, cast

from trellis.base.fields import Field
from trellis.base.options import FAR, Option

Value = TypeVar("Value", bool, int, float, str)


class Declared(Option):
    """An option as it stands in a game's class. An instance sees the chosen value in its place, or else the default."""

    def __get__(self, game: object, kind: type | None = None) -> object:
        return self if game is None else self.default


def option(default: Value, meaning: str, *, low: float = -FAR, high: float = FAR, choices: Sequence[str] = ()) -> Value:
    """Declare an option in a game's class: `goal = option(50, "the points that win", low=1)`, read as `self.goal`.

    The default gives its type. Numbers may have bounds, and text may have choices.
    """
    if not isinstance(default, int | float | str):
        raise TypeError("an option's default must be true, false, a number or text")
    if choices and not all(isinstance(choice, str) for choice in (default, *choices)):
        raise TypeError("only text has choices; give a number `low` and `high`")
    declared = Declared(default, meaning, low=low, high=high, choices=choices)
    declared.read(Field(default, "the default"))
    return cast(Value, declared)


def declared_in(kind: type) -> dict[str, Declared]:
    attributes = {name: value for base in reversed(kind.__mro__) for name, value in vars(base).items()}
    return {name: value for name, value in attributes.items() if isinstance(value, Declared)}
