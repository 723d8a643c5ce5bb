"""Translates a call: Python works it out, or its answers become a table, or its body is written out in place."""

import ast
from collections.abc import Callable, Hashable, Iterator
from contextlib import nullcontext
from functools import partial
from inspect import CO_GENERATOR
from types import BuiltinFunctionType, FunctionType, MethodType
from typing import TYPE_CHECKING, Any

from trellis.kit.compiler import arguments, expressions, prelude, statements
from trellis.kit.compiler.frames import Frame, bind, defaults_of, is_authors, is_kits
from trellis.kit.compiler.natives import NATIVES
from trellis.kit.compiler.purity import harmless, require_pure
from trellis.kit.compiler.sources import Definition, yields_in
from trellis.kit.compiler.values import (
    SYMBOL,
    Closure,
    Generator,
    Method,
    Static,
    Stream,
    Unsupported,
    Value,
    describe,
    finite,
    group,
    kind_of,
)
from trellis.kit.marks import TABULATED

if TYPE_CHECKING:
    from trellis.kit.compiler.translator import Translator

_DEEPEST_RECURSION = 10
_CHANGERS = {"append", "extend", "insert", "pop", "popitem", "remove", "discard", "add", "clear", "update", "sort"}
_CHANGERS |= {"setdefault", "reverse", "appendleft", "popleft"}
_HARMLESS = {len, range, int, bool, float, abs, isinstance, getattr, enumerate, zip, reversed}
_INSTEAD = {
    **dict.fromkeys(("set", "frozenset"), "use a set of cells, as in grid.cells(... for ...), or a list"),
    **dict.fromkeys(("dict", "Counter", "defaultdict"), "count in a list such as [0] * 6, or in a per_cell field"),
    **dict.fromkeys(("map", "filter"), "write a comprehension"),
    **dict.fromkeys(("str", "format", "repr"), "choose among fixed words"),
    **dict.fromkeys(("copy", "deepcopy"), "use board.copy() or list(...)"),
    "deque": "use a list",
    "type": "use isinstance()",
}


def call(t: "Translator", callee: Value, given: list[Value], named: dict[str, Value]) -> Value:
    function: Any
    if isinstance(callee, Closure):
        return _enter(t, callee.frame.function, callee.node, bind(callee.node, callee.defaults, given, named), callee)
    if isinstance(callee, Method):
        function, given = callee.function, [callee.receiver, *given]
    elif isinstance(callee, Static) and callable(callee.value):
        function = callee.value
        if isinstance(function, MethodType):
            function, given = function.__func__, [Static(function.__self__), *given]
    elif not isinstance(callee, Static) and kind_of(callee) == SYMBOL:
        return t.each(callee, lambda one: call(t, Static(one), given, named)) or callee
    else:
        raise Unsupported(f"{describe(callee)} cannot be called; leave out the brackets")

    if is_kits(function) and t.frame.is_authors:
        by_name = arguments.by_name(function, given, named)
        arguments.check(function, by_name)
        for name in arguments.CONSTANTS.get(function, ()):
            if name in by_name and not isinstance(by_name[name], Static):
                return _for_each_number(t, function, by_name, name)
    if not is_authors(function):
        given, named = _with_functions(t, given, named)
    is_static = all(type(value) is Static for value in (*given, *named.values()))
    if not is_static and isinstance(function, Hashable):
        if function in NATIVES:
            return _native(t, function, given, named)
        function = prelude.STAND_INS.get(function, function)
        if is_authors(function) or (is_kits(function) and function not in TABULATED):
            return inline(t, function, given, named)
    return _in_python(t, function, given, named) or _otherwise(t, function, given, named)


def inline(t: "Translator", function: Any, given: list[Value], named: dict[str, Value]) -> Value:
    node = t.sources.definition(function, keep=is_authors(function))
    return _enter(t, function, node, bind(node, defaults_of(function), given, named), None)


def _enter(
    t: "Translator", function: FunctionType, node: Definition, bound: dict[str, Value], closure: Closure | None
) -> Value:
    def run(consumer: Callable[[Value], None] | None) -> Value:
        frame = Frame(function, node, t.target(), closure.frame if closure else None)
        if frame.is_authors and t.calling.count(node) == _DEEPEST_RECURSION:
            raise Unsupported(f"{frame.name}() calls itself, which cannot be compiled; write a loop, or use flood()")
        frame.consumer, frame.consumed = consumer, t.consumed if consumer else frozenset()
        t.variables = t.variables | {(frame, name): value for name, value in bound.items()}
        body: list[ast.stmt] = (
            node.body if isinstance(node, ast.FunctionDef) else [ast.Return(node.body, lineno=node.lineno)]
        )
        collecting, t.collecting = t.collecting, t.collecting and consumer is not None
        t.calling.append(node)
        try:
            with t.within(frame, t.place):
                answer = t.block(frame.end, lambda: statements.block(t, body))
        finally:
            t.calling.pop()
            t.collecting = collecting
        t.forget(frame, answer)
        return answer

    return Generator(run) if yields_in(node) else run(None)


def _native(t: "Translator", function: Any, given: list[Value], named: dict[str, Value]) -> Value:
    try:
        return NATIVES[function](t, *given, **named)
    except TypeError as error:
        if error.__traceback__ and error.__traceback__.tb_next:
            raise
        raise TypeError(f"{function.__name__}() does not take these arguments in compiled rules") from None


def _for_each_number(t: "Translator", function: FunctionType, by_name: dict[str, Value], name: str) -> Value:
    answer = t.each(by_name[name], lambda one: call(t, Static(function), [], by_name | {name: Static(one)}))
    if answer is None:
        raise Unsupported(
            f"`{name}` of {function.__name__}() must be known before play, or be a field with few values, "
            "such as number(high=6)"
        )
    return answer


def _with_functions(
    t: "Translator", given: list[Value], named: dict[str, Value]
) -> tuple[list[Value], dict[str, Value]]:
    """The arguments with Python's own function for each lambda, if that makes them all static."""
    values = [*given, *named.values()]
    if Closure not in map(type, values) or not all(isinstance(value, Static | Closure) for value in values):
        return given, named
    values = [expressions.as_function(t, value) if isinstance(value, Closure) else value for value in values]
    return values[: len(given)], dict(zip(named, values[len(given) :], strict=True))


def _in_python(t: "Translator", function: Any, given: list[Value], named: dict[str, Value]) -> Value | None:
    """The answer, or a table of the answers. None if the arguments can have too many values."""
    name, owner, count = getattr(function, "__name__", "this"), getattr(function, "__self__", None), len(given)
    is_safe = is_kits(function) or (isinstance(function, BuiltinFunctionType | type) and function in _HARMLESS)
    if not is_safe:
        require_pure(function)
        if name in _CHANGERS and type(owner).__module__ in ("builtins", "collections") and owner is not None:
            raise Unsupported(cannot_change(owner))

    def run(*values: Any) -> Any:
        answer = function(*values[:count], **dict(zip(named, values[count:], strict=True)))
        return Stream(finite(answer)) if isinstance(answer, Iterator) else answer

    values = [*given, *named.values()]
    reachable = [owner, *(value.value for value in values if isinstance(value, Static))]
    with nullcontext() if is_safe else harmless(f"{name}()", reachable):
        try:
            table = partial(Static, run(*reachable[1:])) if is_authors(function) else t.table_of(run, values)
        except (LookupError, ArithmeticError, ValueError, AssertionError) as error:  # It may never run in play.
            if is_kits(function):
                raise
            if is_authors(function) and function.__code__.co_flags & CO_GENERATOR:
                return None
            t.fail(error)
    return table and table()


def _otherwise(t: "Translator", function: Any, given: list[Value], named: dict[str, Value]) -> Value:
    """A call that Python could not work out beforehand."""
    name, owner = getattr(function, "__name__", "this"), getattr(function, "__self__", None)
    if is_authors(function):
        return inline(t, function, given, named)
    if isinstance(owner, tuple | list | dict) and (method := prelude.method_of(type(owner), name)):
        return inline(t, method, [Static(owner), *given], named)
    if is_authors(wrapped := getattr(function, "__wrapped__", None)):
        return inline(t, wrapped, given, named)
    if isinstance(function, partial):
        fixed = {key: Static(value) for key, value in function.keywords.items()}
        return call(t, Static(function.func), [*map(Static, function.args), *given], fixed | named)
    if isinstance(function, type) and issubclass(function, tuple) and hasattr(function, "_fields"):
        return _record(function, given, named)
    if name in _INSTEAD:
        raise Unsupported(f"{name}() cannot be compiled for what changes in play; {_INSTEAD[name]}")
    if isinstance(function, type):
        raise Unsupported(f"a {name} cannot be made of what changes in play; use a tuple or a NamedTuple")
    values = [*given, *named.values()]
    unknown = next((value for value in values if not t.cases(value)), values[-1])
    raise Unsupported(
        f"{name}() cannot be compiled for {describe(unknown)} that changes in play; "
        "write it as a function of your own, or look the answer up in a table that __init__ makes"
    )


def _record(form: Any, given: list[Value], named: dict[str, Value]) -> Value:
    parts = form(*given, **named)  # Python binds the arguments, and fills in the defaults.
    return group([part if isinstance(part, Value) else Static(part) for part in parts], form)


def cannot_change(container: object) -> str:
    if isinstance(container, list):
        return (
            "this list cannot change: one that does is made in the rules, as [] or [0] * 6, and holds numbers, flags "
            "or cells; what lasts from move to move is a field of the board"
        )
    if isinstance(container, dict):
        return "a dict cannot change in compiled rules; use a list such as [0] * 6, or a per_cell field"
    if isinstance(container, set):
        return "Python's sets cannot change in compiled rules; start from grid.none and add cells with `|=`"
    return f"{describe(Static(container))} cannot change in compiled rules; use a list"
