"""One call of a function while it is being translated."""

import ast
import builtins
from collections.abc import Callable
from types import FunctionType
from typing import Any, NamedTuple

from trellis.kit.compiler.flow import Name, Target
from trellis.kit.compiler.values import Static, Unsupported, Value, group
from trellis.kit.patience import KIT_FOLDER


class Loop(NamedTuple):
    onward: Target
    out: Target


class Frame:
    """A comprehension has a frame too, which sees the variables of its `outer` one."""

    def __init__(self, function: FunctionType, node: ast.AST, end: Target, outer: "Frame | None" = None) -> None:
        self.function, self.node, self.end, self.outer = function, node, end, outer
        self.is_authors = is_authors(function)
        self.loops: list[Loop] = []
        self.consumer: Callable[[Value], None] | None = None  # What `yield` runs,
        self.consumed = frozenset[Name]()  # and the variables that this assigns

    def outside(self, name: str) -> Any:
        """A name that is not local."""
        code = self.function.__code__
        if name in code.co_varnames or name in code.co_cellvars:
            raise Unsupported(f"`{name}` has no value yet here; give it one before the `if` or the loop")
        if name in code.co_freevars and self.function.__closure__:
            return self.function.__closure__[code.co_freevars.index(name)].cell_contents
        for scope in (self.function.__globals__, vars(builtins)):
            if name in scope:
                return scope[name]
        raise NameError(f"name {name!r} is not defined")


def is_authors(function: object) -> bool:
    code = getattr(function, "__code__", None)
    return code is not None and not code.co_filename.startswith(KIT_FOLDER)


def bind(
    function: FunctionType, node: ast.FunctionDef, given: list[Value], named: dict[str, Value]
) -> dict[str, Value]:
    """The value of each parameter."""
    spec, title = node.args, f"{function.__name__}()"
    names = [parameter.arg for parameter in (*spec.posonlyargs, *spec.args)]
    bound = dict(zip(names, given, strict=False))
    if spec.kwarg:
        raise Unsupported(f"{title} takes **{spec.kwarg.arg}, which cannot be compiled; name its parameters")
    if spec.vararg:
        bound[spec.vararg.arg] = group(given[len(names) :])
    elif len(given) > len(names):
        raise TypeError(f"{title} takes {len(names)} arguments, but {len(given)} were given")
    if len(given) == len(names) and not named and not spec.kwonlyargs:
        return bound
    defaults = dict(zip(reversed(names), reversed(function.__defaults__ or ()), strict=False))
    defaults |= function.__kwdefaults__ or {}
    names += (parameter.arg for parameter in spec.kwonlyargs)
    for name in named:
        if name in bound or name not in names:
            raise TypeError(
                f"{title} got {'two values for the' if name in bound else 'an unexpected'} argument {name!r}"
            )
    for name in names:
        if name not in bound:
            if name not in named and name not in defaults:
                raise TypeError(f"{title} needs the argument {name!r}")
            bound[name] = named[name] if name in named else Static(defaults[name])
    return bound
