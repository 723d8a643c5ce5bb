"""Translates the patterns of `match`."""

import ast
from collections.abc import Callable, Sequence
from typing import TYPE_CHECKING

from trellis.kit.compiler import operators
from trellis.kit.compiler.values import SYMBOL, ArrayRef, Group, Static, Unsupported, Value, kind_of

if TYPE_CHECKING:
    from trellis.kit.compiler.translator import Translator

Captures = dict[str, Value]


def matches(t: "Translator", pattern: ast.pattern, subject: Value, captures: Captures) -> Value:
    """A flag. `captures` gets what the names in the pattern stand for if it is true."""
    if isinstance(pattern, ast.MatchValue):
        return operators.compare(t, operators.EQUAL, subject, t.evaluate(pattern.value))
    if isinstance(pattern, ast.MatchSingleton):
        return operators.compare(t, operators.COMPARISONS[ast.Is], subject, Static(pattern.value))
    if isinstance(pattern, ast.MatchAs):
        if pattern.name:
            captures[pattern.name] = subject
        return matches(t, pattern.pattern, subject, captures) if pattern.pattern else Static(True)
    if isinstance(pattern, ast.MatchOr):
        inner: Captures = {}
        flags = [matches(t, one, subject, inner) for one in pattern.patterns]
        if not inner:
            return _joined(t, ast.BitOr, flags, False)
    if isinstance(pattern, ast.MatchSequence) and not any(isinstance(one, ast.MatchStar) for one in pattern.patterns):
        return _sequence(t, pattern.patterns, subject, captures)
    raise Unsupported("a `case` holds constants, `|` between them, names, `_`, or a tuple of those; use `if` for more")


def _sequence(t: "Translator", patterns: Sequence[ast.pattern], subject: Value, captures: Captures) -> Value:
    def fits(one: object) -> bool:
        return isinstance(one, tuple | list) and len(one) == len(patterns)

    def part(index: int) -> Callable[[Sequence[object]], object]:
        return lambda one: (one if fits(one) else sample)[index]

    is_long_enough: Value = Static(True)
    if isinstance(subject, ArrayRef):
        raise Unsupported("a list cannot be matched; match a tuple of its items")
    if isinstance(subject, Group) and subject.keys is None and len(subject.items) == len(patterns):
        parts = list(subject.items)
    elif kind_of(subject) == SYMBOL and (cases := t.cases(subject)) and any(map(fits, cases.meanings.values())):
        sample = next(filter(fits, cases.meanings.values()))
        is_long_enough = t.tabulate(fits, [subject]) or subject
        parts = [t.tabulate(part(index), [subject]) or subject for index in range(len(patterns))]
    else:
        return Static(False)
    flags = [matches(t, pattern, item, captures) for pattern, item in zip(patterns, parts, strict=True)]
    return _joined(t, ast.BitAnd, [is_long_enough, *flags], True)


def _joined(t: "Translator", operation: type, flags: list[Value], neutral: bool) -> Value:
    joined: Value = Static(neutral)
    for flag in flags:
        if isinstance(flag, Static) and bool(flag.value) != neutral:
            return Static(not neutral)
        joined = operators.binary(t, operators.BINARY[operation], joined, flag)
    return joined
