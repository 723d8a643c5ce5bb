"""One call of a function while it is being translated."""

import ast
import builtins
from collections.abc import Callable, Mapping
from types import FunctionType
from typing import Any, NamedTuple

from trellis.kit.compiler.flow import Name, Target
from trellis.kit.compiler.sources import Definition, locals_of
from trellis.kit.compiler.values import Group, Static, Unsupported, Value, group
from trellis.kit.patience import KIT_FOLDER, is_authors_file


class Loop(NamedTuple):
    onward: Target
    out: Target


class Frame:
    """A comprehension has a frame too. Like that of a nested function, it sees the variables of its `outer` one."""

    def __init__(self, function: FunctionType, node: ast.AST, end: Target, outer: "Frame | None" = None) -> None:
        """`function` is the outermost one."""
        self.function, self.node, self.end, self.outer = function, node, end, outer
        self.name: str = getattr(node, "name", None) or (outer.name if outer else "<lambda>")
        self.is_authors = is_authors(function)
        self.loops: list[Loop] = []
        self.consumer: Callable[[Value], None] | None = None  # What `yield` runs,
        self.consumed = frozenset[Name]()  # and the variables that this assigns

    def owner(self, name: str) -> "Frame":
        """The frame that a variable lives in."""
        frame = self
        while frame.outer and name not in locals_of(frame.node):
            frame = frame.outer
        return frame

    def outside(self, name: str) -> Any:
        """A name that has no value in its frame."""
        code = self.function.__code__
        if self.outer or name in code.co_varnames or name in code.co_cellvars:
            raise Unsupported(f"`{name}` has no value yet here; give it one before the `if` or the loop")
        if name in code.co_freevars and self.function.__closure__:
            return self.function.__closure__[code.co_freevars.index(name)].cell_contents
        for scope in (self.function.__globals__, vars(builtins)):
            if name in scope:
                return scope[name]
        raise NameError(f"name {name!r} is not defined")

    def mangled(self, attribute: str) -> str:
        """As Python renames `__helper` within a class."""
        if not attribute.startswith("__") or attribute.endswith("__") or "." not in self.function.__qualname__:
            return attribute
        return f"_{self.function.__qualname__.split('.')[-2].lstrip('_')}{attribute}"


def is_authors(function: object) -> bool:
    return type(function) is FunctionType and is_authors_file(function.__code__.co_filename)


def is_kits(function: object) -> bool:
    return type(function) is FunctionType and function.__code__.co_filename.startswith(KIT_FOLDER)


def defaults_of(function: FunctionType) -> dict[str, Value]:
    if not function.__defaults__ and not function.__kwdefaults__:
        return {}
    names = function.__code__.co_varnames[: function.__code__.co_argcount]
    defaults = dict(zip(reversed(names), reversed(function.__defaults__ or ()), strict=False))
    return {name: Static(value) for name, value in (defaults | (function.__kwdefaults__ or {})).items()}


def bind(
    node: Definition, defaults: Mapping[str, Value], given: list[Value], named: dict[str, Value]
) -> dict[str, Value]:
    """The value of each parameter."""
    spec, title = node.args, f"{getattr(node, 'name', 'the lambda').rstrip('_')}()"
    names = [parameter.arg for parameter in (*spec.posonlyargs, *spec.args)]
    bound = dict(zip(names, given, strict=False))
    if spec.vararg:
        bound[spec.vararg.arg] = group(given[len(names) :])
    elif len(given) > len(names):
        own = names[names[:1] == ["self"] :]
        raise TypeError(f"{title} got too many arguments; it takes ({', '.join(own)})")
    names += (parameter.arg for parameter in spec.kwonlyargs)
    others = {name: value for name, value in named.items() if name not in names}
    if spec.kwarg:
        bound[spec.kwarg.arg] = Group(tuple(others.values()), tuple(others), dict)
    for name in named:
        if name in bound or (name in others and not spec.kwarg):
            raise TypeError(
                f"{title} got {'two values for the' if name in bound else 'an unexpected'} argument {name!r}"
            )
    for name in names:
        if name not in bound:
            if name not in named and name not in defaults:
                raise TypeError(f"{title} needs the argument {name!r}")
            bound[name] = named[name] if name in named else defaults[name]
    return bound
