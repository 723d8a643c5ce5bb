"""Fits a spec's settings, and a move's limits, to the parameters of someone's function or class."""

import ast
import inspect
from collections.abc import Callable, Mapping, Sequence
from contextlib import suppress
from typing import Any

from trellis.base.errors import PositionError, quote, unknown

Function = Callable[..., object]
_WORDS = {"true": True, "false": False, "null": None}
_BY_NAME = (inspect.Parameter.POSITIONAL_OR_KEYWORD, inspect.Parameter.KEYWORD_ONLY)


def wanted(function: Function, offered: Mapping[str, Any]) -> dict[str, Any]:
    """The offered values that a function has parameters for. None does not replace a default."""
    parameters = _parameters(function)
    return {
        name: value
        for name, value in offered.items()
        if name in parameters and (value is not None or parameters[name].default is inspect.Parameter.empty)
    }


def share_out(settings: Mapping[str, str], takers: Sequence[tuple[Function, int]]) -> list[dict[str, Any]]:
    """The keywords for each function, whose first so many parameters are not free.

    A setting goes to those that name it, or else to the first with `**keywords`.
    """
    free = [list(_parameters(function).values())[taken:] for function, taken in takers]
    named = [{each.name: each for each in parameters if each.kind in _BY_NAME} for parameters in free]
    keywords = [{name: _value(text, own[name]) for name, text in settings.items() if name in own} for own in named]
    others = [own for own, parameters in zip(keywords, free, strict=True) if parameters and _is_open(parameters[-1])]
    for name, text in settings.items():
        if not any(name in own for own in named):
            if not others:
                raise PositionError(unknown("setting", name, dict.fromkeys(key for own in named for key in own)))
            others[0][name] = _value(text)
    return keywords


def _value(text: str, parameter: inspect.Parameter | None = None) -> object:
    """A Python literal, or else the text itself. A parameter's annotation or default may insist on text or a number."""
    kind = parameter and (type(parameter.default) if parameter.annotation is parameter.empty else parameter.annotation)
    kind = getattr(kind, "__name__", kind)
    if kind == "str":
        return text
    value: object = _WORDS.get(text.lower(), text)
    with suppress(ValueError, SyntaxError, TypeError, MemoryError, RecursionError):
        value = ast.literal_eval(text)
    if parameter and isinstance(value, str) and kind in ("int", "float", "bool"):
        with suppress(ValueError):
            return int(text) if text.isdecimal() else float(text)  # Such as `007` or `inf`, which are no literals
        expected = "true or false" if kind == "bool" else "a number"
        raise PositionError(f"{parameter.name}: expected {expected}, not {quote(text)}")
    return value


def _is_open(parameter: inspect.Parameter) -> bool:
    return parameter.kind is inspect.Parameter.VAR_KEYWORD


def _parameters(function: Function) -> Mapping[str, inspect.Parameter]:
    try:
        return inspect.signature(function).parameters
    except ValueError:  # Compiled functions may have no signature.
        return {}
