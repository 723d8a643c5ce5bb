"""Finds the syntax tree of a function."""

import ast
import linecache
from functools import lru_cache
from types import FunctionType

from trellis.kit.compiler.values import Unsupported


class Sources:
    def __init__(self, texts: dict[str, str]) -> None:
        """`texts` holds the files that are known already, and gets those that are read."""
        self._texts = texts
        self._definitions: dict[object, ast.FunctionDef] = {}

    def __contains__(self, file: str) -> bool:
        return file in self._texts

    def line(self, file: str, number: int) -> str:
        return "".join(self._texts.get(file, "").split("\n")[number - 1 : number]) or linecache.getline(file, number)

    def definition(self, function: FunctionType, keep: bool) -> ast.FunctionDef:
        code = function.__code__
        if code not in self._definitions:
            text = self._texts.get(code.co_filename) or "".join(
                linecache.getlines(code.co_filename, function.__globals__)
            )
            if keep and text:
                self._texts[code.co_filename] = text
            found = _definitions(text).get((code.co_name, code.co_firstlineno))
            if code.co_name == "<lambda>":
                raise Unsupported("a lambda cannot be compiled; make it a function with `def`")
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


@lru_cache(maxsize=4096)
def assigned_in(node: ast.AST) -> frozenset[str]:
    return frozenset(
        part.id for part in ast.walk(node) if isinstance(part, ast.Name) and not isinstance(part.ctx, ast.Load)
    )


@lru_cache(maxsize=4096)
def yields_in(node: ast.AST) -> bool:
    return any(isinstance(part, ast.Yield | ast.YieldFrom) for part in ast.walk(node))


@lru_cache(maxsize=256)
def indexed_in(node: ast.AST) -> frozenset[str]:
    """The names whose items are assigned."""
    stores = (part for part in ast.walk(node) if isinstance(part, ast.Subscript) and isinstance(part.ctx, ast.Store))
    return frozenset(part.value.id for part in stores if isinstance(part.value, ast.Name))
