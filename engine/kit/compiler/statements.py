"""Translates statements."""

import ast
from collections.abc import Callable
from contextlib import suppress
from typing import TYPE_CHECKING, Any

from trellis.kit.compiler import expressions, operators, places
from trellis.kit.compiler.frames import Loop
from trellis.kit.compiler.sources import assigned_in, indexed_in, yields_in
from trellis.kit.compiler.unit import Place, line_directive
from trellis.kit.compiler.values import (
    NONE,
    SYMBOL,
    ArrayRef,
    BoardRef,
    Generator,
    Group,
    Static,
    Unsupported,
    Value,
    describe,
    kind_of,
)
from trellis.kit.compiler.writer import Dead
from trellis.kit.patience import Endless

if TYPE_CHECKING:
    from trellis.kit.compiler.translator import Translator

_MOST_ROUNDS = 1_000_000  # Of one `while`. All loops of one call share the FUEL of offers.h.
_KEEP_IT_ON_THE_BOARD = "the rules may change nothing but the board; declare a field in a subclass of Board"
_ADVICE: dict[type, str] = {
    ast.FunctionDef: "a function inside a function cannot be compiled; make it a method",
    ast.Try: "`try` cannot be compiled; test with `if` first",
    ast.Import: "move the import to the top of the file",
    ast.ImportFrom: "move the import to the top of the file",
    ast.Global: _KEEP_IT_ON_THE_BOARD,
    ast.Nonlocal: _KEEP_IT_ON_THE_BOARD,
    ast.Match: "`match` cannot be compiled; use `if` and `elif`",
    ast.With: "`with` cannot be compiled; do such work once, in __init__",
    ast.Delete: "`del` cannot be compiled; leave it out",
}


def block(t: "Translator", nodes: list[ast.stmt]) -> None:
    for node in nodes:
        if t.frame.is_authors:
            code = t.frame.function.__code__
            t.place = Place(code.co_filename, node.lineno, code.co_name)
            t.emit(line_directive(t.place))
        if type(node) not in _HANDLERS:
            raise Unsupported(_ADVICE.get(type(node), "this statement cannot be compiled; move it to __init__"))
        _HANDLERS[type(node)](t, node)


def assign(t: "Translator", target: ast.expr, value: Value) -> None:
    if isinstance(target, ast.Name):
        if isinstance(value, Generator):
            raise Unsupported("a generator or a range() cannot be kept in a variable; write it where it is used")
        t.variables = t.variables | {(t.frame, target.id): value}
    elif isinstance(target, ast.Tuple | ast.List):
        for part, item in zip(target.elts, _unpacked(t, value, len(target.elts)), strict=True):
            assign(t, part, t.usable(item, "an item of the tuple"))
    elif isinstance(target, ast.Attribute | ast.Subscript):
        _accessors(t, target)[1](value)
    else:
        raise Unsupported("`*` cannot be compiled here; name the items")


def for_each(t: "Translator", items: Value, body: Callable[[Value], None], assigned: frozenset[str]) -> None:
    """Run a body, which assigns these names, in the present frame for each item."""
    frame, place, forks = t.frame, t.place, t.forks

    def consume(item: Value) -> None:
        with t.within(frame, place):
            if frame.is_authors and t.forks > forks:
                _burn_fuel(t)
            body(item)

    t.consumed = frame.consumed.union((frame, name) for name in assigned)
    t.outer_loops += [(place, False)] * frame.is_authors
    try:
        t.iterate(items, consume)
    finally:
        del t.outer_loops[len(t.outer_loops) - frame.is_authors :]


def _unpacked(t: "Translator", value: Value, count: int) -> list[Value]:
    if kind_of(value) == SYMBOL and not isinstance(value, Static):

        def exactly(items: Any) -> tuple[Any, ...]:
            if len(items := tuple(items)) != count:
                raise ValueError(f"{len(items)} values cannot be unpacked into {count} names")
            return tuple(items)

        checked = t.tabulate(exactly, [value]) or value
        return [t.item(checked, Static(index)) for index in range(count)]
    items = t.collect(value)
    if len(items) != count:
        raise ValueError(f"{len(items)} values cannot be unpacked into {count} names")
    return items


def _accessors(
    t: "Translator", target: ast.Attribute | ast.Subscript
) -> tuple[Callable[[], Value], Callable[..., None]]:
    """How to read and how to write a field or an item."""
    holder = t.evaluate(target.value)
    if isinstance(target, ast.Attribute) and isinstance(holder, BoardRef):
        return lambda: t.attribute(holder, target.attr), lambda new: places.write_field(t, holder, target.attr, new)
    if isinstance(target, ast.Subscript) and isinstance(holder, ArrayRef):
        index = t.evaluate(target.slice)
        return lambda: places.read_item(t, holder, index), lambda new: places.write_item(t, holder, index, new)
    if isinstance(holder, BoardRef):
        raise Unsupported("change the pieces with board.put(), board.remove() or board.move()")
    if isinstance(target, ast.Subscript) and isinstance(target.value, ast.Name):
        raise Unsupported(
            f"the items of `{target.value.id}` cannot be assigned; a list that changes is made in the rules, "
            "as in [0] * 6, and holds numbers, flags or cells"
        )
    raise Unsupported(_KEEP_IT_ON_THE_BOARD if isinstance(holder, Static) else f"{describe(holder)} cannot be changed")


def _assignment(t: "Translator", node: ast.Assign | ast.AnnAssign) -> None:
    if node.value is not None:
        targets = node.targets if isinstance(node, ast.Assign) else [node.target]
        value = _list(t, targets[0].id, node.value) if isinstance(targets[0], ast.Name) else t.evaluate(node.value)
        for target in targets:
            assign(t, target, value)


def _list(t: "Translator", name: str, node: ast.expr) -> Value:
    """The value for a variable. `[x] * n` makes an array, as does a list whose items the function assigns."""
    if isinstance(node, ast.BinOp) and isinstance(node.op, ast.Mult) and isinstance(node.left, ast.List):
        items, times = t.evaluate(node.left), t.evaluate(node.right)
        if not isinstance(times, Static):
            raise Unsupported("the length of a list must be known before play; make it as long as it can get")
        array = places.new_list(t, name, tuple(t.collect(items)), times.value)
        return array or operators.binary(t, operators.MULTIPLY, items, times)
    value = t.evaluate(node)
    if isinstance(node, ast.List | ast.ListComp) and name in indexed_in(t.frame.node):
        return places.new_list(t, name, tuple(t.collect(value)), 1) or value
    return value


def _augmented(t: "Translator", node: ast.AugAssign) -> None:
    operation = operators.BINARY[type(node.op)]
    if isinstance(node.target, ast.Name):
        old = t.evaluate(ast.Name(node.target.id))
        if isinstance(old, Static) and isinstance(old.value, list | dict | set):
            raise Unsupported("a list cannot grow in compiled rules; gather cells in a set, starting from grid.none")
        assign(t, node.target, operators.binary(t, operation, old, t.evaluate(node.value)))
    else:
        read, write = _accessors(t, node.target)
        write(operators.binary(t, operation, read(), t.evaluate(node.value)))


def _expression(t: "Translator", node: ast.Expr) -> None:
    consumer = t.frame.consumer
    if isinstance(node.value, ast.Yield) and consumer:
        consumer(t.evaluate(node.value.value) if node.value.value else NONE)
    elif isinstance(node.value, ast.YieldFrom) and consumer:
        for_each(t, t.evaluate(node.value.value), consumer, frozenset())
    else:
        t.evaluate(node.value)


def _if(t: "Translator", node: ast.If) -> None:
    t.branch(expressions.test(t, node.test), lambda: block(t, node.body), lambda: block(t, node.orelse))


def _for(t: "Translator", node: ast.For) -> None:
    items, out = t.evaluate(node.iter), t.target()

    def body(item: Value) -> None:
        assign(t, node.target, item)
        _round(t, node.body, Loop(t.target(), out))

    def whole() -> None:
        for_each(t, items, body, assigned_in(node))
        block(t, node.orelse)

    t.block(out, whole)


def _while(t: "Translator", node: ast.While) -> None:
    frame, place, out, done = t.frame, t.place, t.target(), t.target()
    changing = {(frame, name) for name in assigned_in(node)}.union(frame.consumed if yields_in(node) else ())
    rounds = t.keep("int", "0").code if frame.is_authors else ""

    def body() -> None:
        t.place = place
        t.branch(expressions.test(t, node.test), lambda: None, lambda: t.jump(done))
        if rounds:
            t.fail_if(f"++{rounds} > {_MOST_ROUNDS}", Endless())
            _burn_fuel(t)
        _round(t, node.body, Loop(t.target(), out))

    def whole() -> None:
        t.outer_loops += [(place, True)] * frame.is_authors
        with suppress(Dead):
            t.loop(changing, body)
        del t.outer_loops[len(t.outer_loops) - frame.is_authors :]
        t.land(done)
        block(t, node.orelse)

    t.block(out, whole)


def _round(t: "Translator", body: list[ast.stmt], loop: Loop) -> None:
    frame = t.frame
    frame.loops.append(loop)
    try:
        t.block(loop.onward, lambda: block(t, body))
    finally:
        frame.loops.pop()


def _burn_fuel(t: "Translator") -> None:
    """The loop that does not end is most likely the outermost `while`."""
    place = next((place for place, is_while in t.outer_loops if is_while), t.outer_loops[0][0])
    t.fail_if("--*fuel < 0", Endless(), place)


def _return(t: "Translator", node: ast.Return) -> None:
    value = t.evaluate(node.value) if node.value else NONE
    t.forget(t.frame)
    t.jump(t.frame.end, value)


def _raise(t: "Translator", node: ast.Raise) -> None:
    if node.exc is None:
        raise Unsupported("name the exception to raise")
    _fail_with(t, node.exc, lambda error: error() if isinstance(error, type) else error)


def _assert(t: "Translator", node: ast.Assert) -> None:
    def fail() -> None:
        _fail_with(t, node.msg or ast.Constant(""), AssertionError)

    t.branch(expressions.test(t, node.test), lambda: None, fail)


def _fail_with(t: "Translator", node: ast.expr, error_for: Callable[[Any], BaseException]) -> None:
    """A message that is made in play is given as it is written."""
    written = ast.unparse(node) if any(isinstance(part, ast.JoinedStr) for part in ast.walk(node)) else None
    value = Static(RuntimeError(written)) if written and t.frame.is_authors else t.evaluate(node)
    if isinstance(value, Group) or t.each(value, lambda one: t.fail(error_for(one))) is None:
        t.fail(RuntimeError(ast.unparse(node)))


_HANDLERS: dict[type, Callable[["Translator", Any], object]] = {
    ast.Assign: _assignment,
    ast.AnnAssign: _assignment,
    ast.AugAssign: _augmented,
    ast.Expr: _expression,
    ast.If: _if,
    ast.For: _for,
    ast.While: _while,
    ast.Return: _return,
    ast.Break: lambda t, node: t.jump(t.frame.loops[-1].out),
    ast.Continue: lambda t, node: t.jump(t.frame.loops[-1].onward),
    ast.Raise: _raise,
    ast.Assert: _assert,
    ast.Pass: lambda t, node: None,
}
