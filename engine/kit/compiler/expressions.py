"""Translates expressions, in Python's order of evaluation."""

import ast
from collections.abc import Callable
from contextlib import suppress
from typing import TYPE_CHECKING, Any

from trellis.kit.compiler import lists, operators, prelude, statements
from trellis.kit.compiler.frames import Frame
from trellis.kit.compiler.purity import harmless
from trellis.kit.compiler.sources import Definition, assigned_in
from trellis.kit.compiler.values import (
    BLANK,
    BOOL,
    Closure,
    Generator,
    Group,
    Static,
    Stream,
    Unsupported,
    Unusable,
    Value,
    group,
    kind_of,
)
from trellis.kit.compiler.writer import Dead

if TYPE_CHECKING:
    from trellis.kit.compiler.translator import Translator

_NOT_ALONE = (ast.Starred, ast.Yield, ast.YieldFrom, ast.Await)
_CONVERSIONS: dict[int, Callable[[Any], Any]] = {
    -1: lambda value: value,
    ord("s"): str,
    ord("r"): repr,
    ord("a"): ascii,
}
_ADVICE: dict[type, str] = {
    ast.Yield: "`yield` must stand alone on its line",
    ast.Set: "Python's sets cannot be compiled; use a tuple, or join cells with `|`",
    ast.SetComp: "Python's sets cannot be compiled; make a set of cells with grid.cells(... for ...)",
    ast.DictComp: "a dict cannot be made in play; use a list such as [0] * 6, or a per_cell field",
    ast.Slice: "the bounds of a slice must be known before play; use a loop",
    ast.Starred: "`*` cannot be compiled here; name the items",
}


def evaluate(t: "Translator", node: ast.expr) -> Value:
    return _HANDLERS.get(type(node), _in_python)(t, node)


def test(t: "Translator", node: ast.expr) -> Value:
    """An expression of which only the truth matters, so that the sides of `and` and `or` may be of any kinds."""
    if isinstance(node, ast.BoolOp):
        return _chain(t, node, node.values, test)
    if isinstance(node, ast.IfExp):
        return t.branch(test(t, node.test), lambda: test(t, node.body), lambda: test(t, node.orelse))
    return operators.truth(t, evaluate(t, node))


def _name(t: "Translator", node: ast.Name) -> Value:
    frame = t.frame.owner(node.id)
    if value := t.variables.get((frame, node.id)):
        return t.usable(value, f"`{node.id}`")
    return Static(frame.outside(node.id))


def _attribute(t: "Translator", node: ast.Attribute) -> Value:
    return t.attribute(evaluate(t, node.value), t.frame.mangled(node.attr))


def _subscript(t: "Translator", node: ast.Subscript) -> Value:
    return t.usable(t.item(evaluate(t, node.value), evaluate(t, node.slice)), "the item")


def _call(t: "Translator", node: ast.Call) -> Value:
    callee = evaluate(t, node.func)
    if isinstance(callee, Static) and _is_for_debugging(callee.value, node.func):
        t.unit.prints.append(t.place)
        return Static(None)
    if isinstance(callee, Static) and callee.value is super and not node.args:
        owner = _name(t, ast.Name(t.frame.function.__code__.co_varnames[0]))
        if not isinstance(owner, Static):
            raise Unsupported("super() cannot be compiled in a board; call the method as Board.method(self)")
        return Static(super(t.frame.outside("__class__"), owner.value))
    if isinstance(callee, Static) and callee.value is bool and len(node.args) == 1:
        return test(t, node.args[0])
    given = _elements(t, node.args)
    if isinstance(callee, Static) and callee.value is next and node.args:
        if not isinstance(node.args[0], ast.GeneratorExp | ast.Call):
            raise Unsupported("next() takes a generator that is written in its brackets; otherwise use a loop")
        callee = Static(prelude.next_)
    answer = t.call(callee, given, _keywords(t, node.keywords))
    if answer is BLANK:  # No run comes here: min() or max() has failed, or given its default.
        t.fail(ValueError("there is nothing to choose from"))
    if isinstance(answer, Unusable):
        raise Unsupported(f"what {ast.unparse(node.func)}() returns {answer.reason}")
    return answer


def _is_for_debugging(function: Any, written: ast.expr) -> bool:
    """By its name, since a game's file gets a `print` of Trellis's own."""
    is_named_so = isinstance(written, ast.Name) and written.id in ("print", "breakpoint")
    return is_named_so or getattr(function, "__module__", None) in ("pdb", "logging")


def _keywords(t: "Translator", keywords: list[ast.keyword]) -> dict[str, Value]:
    named = {}
    for keyword in keywords:
        value = evaluate(t, keyword.value)
        if keyword.arg:
            named[keyword.arg] = value
        elif t.class_of(value) is dict:
            named |= {key.value: t.item(value, key) for key in t.collect(value) if isinstance(key, Static)}
        else:
            raise Unsupported("`**` cannot be compiled here; name the arguments")
    return named


def closure(t: "Translator", node: Definition) -> Value:
    spec = node.args
    pairs = [
        *zip((*spec.posonlyargs, *spec.args)[::-1], spec.defaults[::-1], strict=False),
        *zip(spec.kwonlyargs, spec.kw_defaults, strict=True),
    ]
    return Closure(node, t.frame, {parameter.arg: evaluate(t, default) for parameter, default in pairs if default})


def as_function(t: "Translator", value: Closure) -> Value:
    """A lambda as Python's own, if all that it names is known before play."""
    if isinstance(value.node, ast.Lambda) and not value.defaults:
        with t.within(value.frame, t.place):
            if (names := _static_names(t, value.node)) is not None:
                return _run(t, value.node, names)
    return value


def _text(t: "Translator", node: ast.JoinedStr) -> Value:
    pieces = [part for part in node.values if isinstance(part, ast.FormattedValue)]
    specs = [evaluate(t, part.format_spec) if part.format_spec else Static("") for part in pieces]

    def write(*values: Any) -> str:
        written = (
            format(_CONVERSIONS[part.conversion](value), spec)
            for part, value, spec in zip(pieces, values, values[len(pieces) :], strict=False)
        )
        return "".join(str(part.value) if isinstance(part, ast.Constant) else next(written) for part in node.values)

    if answer := t.tabulate(write, [*(evaluate(t, part.value) for part in pieces), *specs]):
        return answer
    raise Unsupported("text cannot be made of what has so many values; choose among fixed words")


def _binary(t: "Translator", node: ast.BinOp) -> Value:
    return operators.binary(t, operators.BINARY[type(node.op)], evaluate(t, node.left), evaluate(t, node.right))


def _unary(t: "Translator", node: ast.UnaryOp) -> Value:
    return operators.unary(t, node.op, (test if isinstance(node.op, ast.Not) else evaluate)(t, node.operand))


def _boolean(t: "Translator", node: ast.BoolOp) -> Value:
    return t.usable(_chain(t, node, node.values, evaluate), "this `and` or `or`")


def _chain(t: "Translator", node: ast.BoolOp, rest: list[ast.expr], read: Callable[..., Value]) -> Value:
    value = read(t, rest[0])
    if len(rest) == 1:
        return value
    decided = Static(isinstance(node.op, ast.Or)) if kind_of(value) == BOOL else value
    arms: list[Callable[[], Value]] = [lambda: _chain(t, node, rest[1:], read), lambda: decided]
    return t.branch(operators.truth(t, value), *(arms if isinstance(node.op, ast.And) else arms[::-1]))


def _comparison(t: "Translator", node: ast.Compare) -> Value:
    def link(left: Value, index: int) -> Value:
        operation, right = node.ops[index], evaluate(t, node.comparators[index])
        if isinstance(operation, ast.In | ast.NotIn):
            holds = t.contains(right, left)
            holds = operators.negation(t, holds) if isinstance(operation, ast.NotIn) else holds
        else:
            holds = operators.compare(t, operators.COMPARISONS[type(operation)], left, right)
        if index + 1 == len(node.ops):
            return holds
        return t.branch(operators.truth(t, holds), lambda: link(right, index + 1), lambda: Static(False))

    return link(evaluate(t, node.left), 0)


def _choice(t: "Translator", node: ast.IfExp) -> Value:
    value = t.branch(test(t, node.test), lambda: evaluate(t, node.body), lambda: evaluate(t, node.orelse))
    return t.usable(value, "this `if ... else`")


def _sequence(t: "Translator", node: ast.Tuple | ast.List) -> Value:
    return group(_elements(t, node.elts), list if isinstance(node, ast.List) else tuple)


def _elements(t: "Translator", nodes: list[ast.expr]) -> list[Value]:
    values = []
    for node in nodes:
        values += t.collect(evaluate(t, node.value)) if isinstance(node, ast.Starred) else [evaluate(t, node)]
    return values


def _dict(t: "Translator", node: ast.Dict) -> Value:
    pairs = [(key and evaluate(t, key), evaluate(t, value)) for key, value in zip(node.keys, node.values, strict=True)]
    if not all(isinstance(key, Static) for key, _ in pairs):
        raise Unsupported("the keys of a dict must be written out, and known before play")
    parts = {key.value: value for key, value in pairs if isinstance(key, Static)}
    values = group(list(parts.values()))
    if isinstance(values, Static):
        return Static(dict(zip(parts, values.value, strict=True)))
    return Group(tuple(parts.values()), tuple(parts), dict)


def _walrus(t: "Translator", node: ast.NamedExpr) -> Value:
    value = evaluate(t, node.value)
    statements.assign(t, node.target, value)
    return value


def _comprehension(t: "Translator", node: ast.GeneratorExp | ast.ListComp) -> Value:
    if (names := _static_names(t, node)) is not None and (found := _static_comprehension(t, node, names)):
        return found
    t.shared |= {(t.frame.owner(name), name) for name in assigned_in(node)}
    outer, place, first = t.frame, t.place, evaluate(t, node.generators[0].iter)

    def run(consumer: Callable[[Value], None]) -> None:
        frame = Frame(outer.function, node, t.target(), outer)
        frame.consumer, frame.consumed = consumer, t.consumed

        def clause(index: int) -> None:
            if index == len(node.generators):
                return consumer(evaluate(t, node.elt))
            part = node.generators[index]

            def body(item: Value) -> None:
                statements.assign(t, part.target, item)
                wanted = test(t, ast.BoolOp(ast.And(), part.ifs)) if part.ifs else Static(True)
                t.branch(wanted, lambda: clause(index + 1), lambda: None)

            return statements.for_each(t, evaluate(t, part.iter) if index else first, body, frozenset())

        with t.within(frame, place):
            clause(0)
        t.forget(frame)

    return Generator(run) if isinstance(node, ast.GeneratorExp) else lists.gather(t, Generator(run))


def _static_comprehension(
    t: "Translator", node: ast.GeneratorExp | ast.ListComp, names: dict[str, Any]
) -> Value | None:
    """None if it assigns, or fails: a generator may be left before it comes to that."""
    if assigned_in(node):
        return None
    with suppress(Dead), t.writing([]):
        found = _run(t, ast.ListComp(node.elt, node.generators), names)
        return found if isinstance(node, ast.ListComp) else Static(Stream(found.value))
    return None


def _in_python(t: "Translator", node: ast.expr) -> Value:
    """Any expression can be used if all that it names is known before play."""
    if isinstance(node, ast.Slice):
        bounds = group([evaluate(t, bound) if bound else Static(None) for bound in (node.lower, node.upper, node.step)])
        if isinstance(bounds, Static):
            return Static(slice(*bounds.value))
    elif not isinstance(node, _NOT_ALONE) and (names := _static_names(t, node)) is not None:
        return _run(t, node, names)
    raise Unsupported(_ADVICE.get(type(node), "this expression cannot be compiled; use a statement of its own"))


def _static_names(t: "Translator", node: ast.expr) -> dict[str, Any] | None:
    parts = list(ast.walk(node))
    bound = {part.id for part in parts if isinstance(part, ast.Name) and isinstance(part.ctx, ast.Store)}
    bound |= {part.arg for part in parts if isinstance(part, ast.arg)}
    names = {}
    for part in parts:
        if isinstance(part, ast.Name):
            try:
                value = _name(t, part)
            except (Unsupported, NameError):
                if part.id in bound:
                    continue
                return None
            if not isinstance(value, Static):
                return None
            names[part.id] = value.value
    return names


def _run(t: "Translator", node: ast.expr, names: dict[str, Any]) -> Static:
    tree = ast.fix_missing_locations(ast.Expression(node))
    with harmless("this", names.values()):
        return t.compute(eval, compile(tree, "<rules>", "eval"), names)


_HANDLERS: dict[type, Callable[["Translator", Any], Value]] = {
    ast.Constant: lambda t, node: Static(node.value),
    ast.Name: _name,
    ast.Attribute: _attribute,
    ast.Subscript: _subscript,
    ast.Call: _call,
    ast.BinOp: _binary,
    ast.UnaryOp: _unary,
    ast.BoolOp: _boolean,
    ast.Compare: _comparison,
    ast.IfExp: _choice,
    ast.Tuple: _sequence,
    ast.List: _sequence,
    ast.Dict: _dict,
    ast.NamedExpr: _walrus,
    ast.Lambda: closure,
    ast.JoinedStr: _text,
    ast.GeneratorExp: _comprehension,
    ast.ListComp: _comprehension,
}
