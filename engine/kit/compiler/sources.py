"""Finds the syntax tree of a function."""

import ast
import linecache
from collections.abc import Iterator
from functools import lru_cache
from types import CodeType, FunctionType

from trellis.kit.compiler.values import Unsupported

Definition = ast.FunctionDef | ast.Lambda
_IS_ASYNC = 0x280  # Flags of a code object
_COMPREHENSIONS = (ast.GeneratorExp, ast.ListComp, ast.SetComp, ast.DictComp)
_RESIZERS = ("append", "extend", "insert", "pop", "remove", "clear")


class Sources:
    def __init__(self, texts: dict[str, str]) -> None:
        """`texts` holds the files that are known already, and gets those that are read."""
        self._texts = texts
        self._definitions: dict[object, Definition] = {}

    def __contains__(self, file: str) -> bool:
        return file in self._texts

    def line(self, file: str, number: int) -> str:
        return "".join(self._texts.get(file, "").split("\n")[number - 1 : number]) or linecache.getline(file, number)

    def definition(self, function: FunctionType, keep: bool) -> Definition:
        code = function.__code__
        if code not in self._definitions:
            text = self._texts.get(code.co_filename) or "".join(
                linecache.getlines(code.co_filename, function.__globals__)
            )
            if keep and text:
                self._texts[code.co_filename] = text
            if code.co_flags & _IS_ASYNC:
                raise Unsupported("`async` cannot be compiled; leave it out")
            is_lambda = code.co_name == "<lambda>"
            found = _lambda(text, code) if is_lambda else _definitions(text).get((code.co_name, code.co_firstlineno))
            if found is None:
                raise Unsupported(f"the source of {code.co_name}() cannot be found; keep it in a file or a notebook")
            self._definitions[code] = found
        return self._definitions[code]


@lru_cache(maxsize=64)
def _definitions(text: str) -> dict[tuple[str, int], ast.FunctionDef]:
    """Each function, by its name and first line."""
    found = {}
    pending: list[ast.AST] = [ast.parse(text)]
    while pending:
        node = pending.pop()
        if isinstance(node, ast.FunctionDef):
            found[node.name, (node.decorator_list[0] if node.decorator_list else node).lineno] = node
        for block in ("body", "orelse", "finalbody", "handlers", "cases"):
            pending += getattr(node, block, ())
    return found


def _lambda(text: str, code: CodeType) -> ast.Lambda | None:
    """The innermost lambda whose body holds all of some code."""
    spans = [
        ((line, column), (end_line or line, end))
        for line, end_line, column, end in code.co_positions()
        if line and column is not None and end
    ]
    found = [node for node in ast.walk(ast.parse(text)) if isinstance(node, ast.Lambda)]
    found = [
        node
        for node in found
        if node.lineno == code.co_firstlineno
        and all((node.body.lineno, node.body.col_offset) <= start for start, _ in spans)
        and all(end <= (node.body.end_lineno or 0, node.body.end_col_offset or 0) for _, end in spans)
    ]
    return found[-1] if found and (spans or len(found) == 1) else None


def _in_scope(node: ast.AST) -> Iterator[ast.AST]:
    """The parts of a node, without those of the functions in it, or the names that its comprehensions loop with."""
    pending = list(ast.iter_child_nodes(node))
    while pending:
        yield (part := pending.pop())
        if isinstance(part, ast.comprehension):
            pending += [part.iter, *part.ifs]
        elif not isinstance(part, Definition):
            pending += ast.iter_child_nodes(part)


@lru_cache(maxsize=4096)
def assigned_in(node: ast.AST) -> frozenset[str]:
    names = (
        part.id if isinstance(part, ast.Name) else part.name
        for part in _in_scope(node)
        if isinstance(part, ast.FunctionDef | ast.MatchAs)
        or (isinstance(part, ast.Name) and not isinstance(part.ctx, ast.Load))
    )
    nested = (nonlocal_in(part) for part in _in_scope(node) if isinstance(part, ast.FunctionDef))
    return frozenset(filter(None, names)).union(*nested)


@lru_cache(maxsize=4096)
def locals_of(node: ast.AST) -> frozenset[str]:
    """The variables of a function, or of a comprehension."""
    if isinstance(node, _COMPREHENSIONS):
        parts = (part for clause in node.generators for part in ast.walk(clause.target))
        return frozenset(part.id for part in parts if isinstance(part, ast.Name))
    assert isinstance(node, Definition)
    parameters = {part.arg for part in ast.walk(node.args) if isinstance(part, ast.arg)}
    return (assigned_in(node) | parameters) - nonlocal_in(node)


@lru_cache(maxsize=256)
def nonlocal_in(node: ast.AST) -> frozenset[str]:
    return frozenset(name for part in _in_scope(node) if isinstance(part, ast.Nonlocal) for name in part.names)


@lru_cache(maxsize=4096)
def yields_in(node: ast.AST) -> bool:
    return any(isinstance(part, ast.Yield | ast.YieldFrom) for part in _in_scope(node))


@lru_cache(maxsize=256)
def changed_in(node: ast.AST) -> dict[str, bool]:
    """The names that are changed as lists are, each with whether that may change the length."""
    found: dict[str, bool] = {}
    for part in ast.walk(node):
        if isinstance(part, ast.AugAssign) and isinstance(part.op, ast.Add) and isinstance(part.target, ast.Name):
            found[part.target.id] = True
        elif isinstance(part, ast.Attribute | ast.Subscript) and isinstance(part.value, ast.Name):
            method = getattr(part, "attr", "")
            if method in (*_RESIZERS, "sort", "reverse") or isinstance(part.ctx, ast.Store):
                found[part.value.id] = found.get(part.value.id, False) or method in _RESIZERS
    return found
