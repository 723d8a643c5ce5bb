"""Translates statements."""

import ast
from collections.abc import Callable
from contextlib import suppress
from typing import TYPE_CHECKING, Any

from trellis.kit.compiler import calls, expressions, lists, operators, patterns, places
from trellis.kit.compiler.frames import Loop
from trellis.kit.compiler.purity import KEEP_IT_ON_THE_BOARD
from trellis.kit.compiler.sources import assigned_in, changed_in, locals_of, nonlocal_in, yields_in
from trellis.kit.compiler.unit import Place
from trellis.kit.compiler.values import (
    CELL,
    NONE,
    SYMBOL,
    ArrayRef,
    BoardRef,
    Generator,
    Range,
    Static,
    Stream,
    Unsupported,
    Value,
    describe,
    group,
    kind_of,
)
from trellis.kit.compiler.writer import Dead
from trellis.kit.patience import Endless

if TYPE_CHECKING:
    from trellis.kit.compiler.translator import Translator

_MOST_ROUNDS = 1_000_000  # Of one `while`. All loops of one call share the FUEL of offers.h.
_ADVICE: dict[type, str] = {
    ast.ClassDef: "move the class to the top of the file",
    ast.Try: "`try` cannot be compiled; test with `if` first",
    ast.Import: "move the import to the top of the file",
    ast.ImportFrom: "move the import to the top of the file",
    ast.Global: KEEP_IT_ON_THE_BOARD,
    ast.With: "`with` cannot be compiled; do such work once, in __init__",
    ast.Delete: "`del` cannot be compiled; leave it out, or use pop()",
}


def block(t: "Translator", nodes: list[ast.stmt]) -> None:
    for node in nodes:
        if t.frame.is_authors:
            t.place = Place(t.frame.function.__code__.co_filename, node.lineno, t.frame.name)
        if type(node) not in _HANDLERS:
            raise Unsupported(_ADVICE.get(type(node), "this statement cannot be compiled; move it to __init__"))
        _HANDLERS[type(node)](t, node)


def assign(t: "Translator", target: ast.expr, value: Value) -> None:
    if isinstance(target, ast.Name):
        if type(value) is Generator or (isinstance(value, Static) and isinstance(value.value, Stream)):
            raise Unsupported("a generator cannot be kept in a variable; write it where it is used, or make a list()")
        t.variables = t.variables | {(t.frame.owner(target.id), target.id): value}
    elif isinstance(target, ast.Tuple | ast.List) and ast.Starred not in map(type, target.elts):
        for part, item in zip(target.elts, _unpacked(t, value, len(target.elts)), strict=True):
            assign(t, part, t.usable(item, "an item of the tuple"))
    elif isinstance(target, ast.Attribute | ast.Subscript):
        _accessors(t, target)[1](value)
    else:
        raise Unsupported("`*` cannot be compiled here; name the items")


def for_each(t: "Translator", items: Value, body: Callable[[Value], None], assigned: frozenset[str]) -> None:
    """Run a body, which assigns these names, in the present frame for each item."""
    frame, place, forks = t.frame, t.place, t.forks
    is_counted = frame.is_authors or isinstance(items, Range) or t.class_of(items) is range

    def consume(item: Value) -> None:
        with t.within(frame, place):
            if is_counted and t.forks > forks:
                _burn_fuel(t)
            body(item)

    t.consumed = frame.consumed.union((frame.owner(name), name) for name in assigned)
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
    if isinstance(value, ArrayRef) and value.length:
        t.fail_if(f"{value.length} != {count}", ValueError(f"the list cannot be unpacked into {count} names"))
        return [t.item(value, Static(index)) for index in range(count)]
    if kind_of(value) == CELL:
        raise Unsupported("a cell is not a pair; use its .x and .y, or .column and .row")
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
    cases = t.cases(holder)
    if issubclass(form := type(next(iter(cases.meanings.values()))) if cases else t.class_of(holder), list | dict):
        raise Unsupported(calls.cannot_change([] if issubclass(form, list) else {}))
    if isinstance(holder, Static) and not isinstance(holder.value, tuple):
        raise Unsupported(KEEP_IT_ON_THE_BOARD)
    raise Unsupported(f"{describe(holder)} cannot be changed; make a new one, or use a variable for each part")


def _assignment(t: "Translator", node: ast.Assign | ast.AnnAssign) -> None:
    if node.value is not None:
        targets = node.targets if isinstance(node, ast.Assign) else [node.target]
        value = _value_for(t, targets[0], node.value)
        for target in targets:
            assign(t, target, value)


def _value_for(t: "Translator", target: ast.expr, node: ast.expr) -> Value:
    if isinstance(target, ast.Tuple) and isinstance(node, ast.Tuple) and ast.Starred not in map(type, node.elts):
        targets = target.elts if len(target.elts) == len(node.elts) else [target] * len(node.elts)
        return group([_value_for(t, name, part) for name, part in zip(targets, node.elts, strict=True)])
    return _list(t, target.id, node) if isinstance(target, ast.Name) else t.evaluate(node)


def _list(t: "Translator", name: str, node: ast.expr) -> Value:
    """The value for a variable. A new list becomes an array if it is `[]` or `[x] * n`, or if it may be changed."""
    grows, items, times = changed_in(t.frame.node).get(name), None, 1
    if isinstance(node, ast.BinOp) and isinstance(node.op, ast.Mult) and isinstance(node.left, ast.List):
        value, count = t.evaluate(node.left), t.evaluate(node.right)
        if not isinstance(count, Static):
            raise Unsupported("this length must be known before play; make the list as long as it can get, or append()")
        items, times = t.collect(value), count.value
        if not grows:
            return lists.fixed(t, name, items, times) or operators.binary(t, operators.MULTIPLY, value, count)
    else:
        value = t.evaluate(node)
        if isinstance(node, ast.List) and not node.elts:
            return lists.growing(t, name)
        if t.class_of(value) is not list or not _is_new(node) or (isinstance(value, ArrayRef) and value.length):
            return value
        if grows is None:
            return value
        items = t.collect(value)
    return (None if grows else lists.fixed(t, name, items)) or lists.growing(t, name, items * times)


def _is_new(node: ast.expr) -> bool:
    """Whether an expression gives a list that nothing else holds."""
    if isinstance(node, ast.Call):
        return getattr(node.func, "id", None) in ("list", "sorted") or getattr(node.func, "attr", None) == "copy"
    return isinstance(node, ast.List | ast.ListComp | ast.BinOp) or isinstance(getattr(node, "slice", None), ast.Slice)


def _augmented(t: "Translator", node: ast.AugAssign) -> None:
    operation = operators.BINARY[type(node.op)]
    if isinstance(node.target, ast.Name):
        old = t.evaluate(ast.Name(node.target.id))
        if isinstance(old, ArrayRef) and old.is_list and operation is operators.ADD:
            t.call(t.attribute(old, "extend"), [t.evaluate(node.value)], {})
        elif issubclass(form := t.class_of(old), list | dict | set):
            raise Unsupported(calls.cannot_change(form()))
        else:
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


def _match(t: "Translator", node: ast.Match) -> None:
    subject, out = t.evaluate(node.subject), t.target()

    def attempt(case: ast.match_case) -> None:
        captures: patterns.Captures = {}

        def enter() -> None:
            for name, value in captures.items():
                assign(t, ast.Name(name), value)
            t.branch(expressions.test(t, case.guard) if case.guard else Static(True), run, lambda: None)

        def run() -> None:
            block(t, case.body)
            t.jump(out)

        t.place = t.place._replace(line=case.pattern.lineno)
        t.branch(patterns.matches(t, case.pattern, subject, captures), enter, lambda: None)

    t.block(out, lambda: list(map(attempt, node.cases)))


def _function(t: "Translator", node: ast.FunctionDef) -> None:
    if node.decorator_list:
        raise Unsupported("a function inside a function cannot have a decorator; make it a method")
    t.shared |= {(t.frame.owner(name), name) for name in nonlocal_in(node)}
    assign(t, ast.Name(node.name), expressions.closure(t, node))


def _nonlocal(t: "Translator", node: ast.Nonlocal) -> None:
    for name in node.names:
        if not t.frame.outer or name not in locals_of(t.frame.owner(name).node):
            raise Unsupported(KEEP_IT_ON_THE_BOARD)
        if t.frame.owner(name) is not t.frame.outer:
            raise Unsupported("`nonlocal` reaches only the next function out in compiled rules; return the value")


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
    changing = {(frame.owner(name), name) for name in assigned_in(node)}.union(
        frame.consumed if yields_in(node) else ()
    )
    if frame.is_authors or yields_in(node):
        changing |= t.shared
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
    place = next((place for place, is_while in t.outer_loops if is_while), None)
    place = place or (t.outer_loops[0][0] if t.outer_loops else t.place)
    t.fail_if("--*fuel < 0", Endless(), place)


def _return(t: "Translator", node: ast.Return) -> None:
    value = t.evaluate(node.value) if node.value else NONE
    t.forget(t.frame, value)
    t.jump(t.frame.end, value)


def _raise(t: "Translator", node: ast.Raise) -> None:
    if node.exc is None:
        raise Unsupported("name the exception to raise")
    is_made_here = isinstance(node.exc, ast.Call) and len(node.exc.args) == 1 and not node.exc.keywords
    made = node.exc if isinstance(node.exc, ast.Call) and is_made_here else None
    kind = t.evaluate(made.func if made else node.exc)
    if not t.frame.is_authors and isinstance(kind, Static) and kind.value is TypeError:
        raise TypeError(ast.literal_eval(made.args[0]) if made else "")  # The kit is misused, wherever play may lead.

    def error_for(*message: object) -> BaseException:
        error = kind.value if isinstance(kind, Static) else None
        error = error(*message) if callable(error) else error
        return error if isinstance(error, BaseException) else TypeError("only an exception can be raised")

    _fail_with(t, made and made.args[0], error_for)


def _assert(t: "Translator", node: ast.Assert) -> None:
    t.branch(expressions.test(t, node.test), lambda: None, lambda: _fail_with(t, node.msg, AssertionError))


def _fail_with(t: "Translator", message: ast.expr | None, error_for: Callable[..., BaseException]) -> None:
    """A message that is made in play is given as it is written."""
    if message is None:
        t.fail(error_for())
    value = t.evaluate(message) if isinstance(message, ast.Constant | ast.Name | ast.Attribute) else None
    if value is None or kind_of(value) != SYMBOL:
        t.fail(error_for(ast.unparse(message)))
    t.each(value, lambda one: t.fail(error_for(one)))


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
    ast.Match: _match,
    ast.FunctionDef: _function,
    ast.Nonlocal: _nonlocal,
    ast.Pass: lambda t, node: None,
}
