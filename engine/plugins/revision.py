"""A digest of the code that a game's rules may depend on.

It leaves out layout, comments and docstrings, `scene` and `diagram`, and the imports, functions and constants that only
those two use. Code is matched by name alone, so whatever is in doubt counts as a part of the rules.
"""

import ast
from collections.abc import Iterable, Iterator
from typing import NamedTuple

from trellis.cext.plugins.digest import digest
from trellis.kit.game import BoardGame
from trellis.plugins.game import PythonGame
from trellis.plugins.program import Program, Source
from trellis.rules.contract import Rules

_DRAWING = {"scene", "diagram", "step_words", "step_prompt"}
_BASES = (BoardGame, PythonGame, Rules)
_CALLED_BY_TRELLIS = {name for base in _BASES for name in (*dir(base), *base.__annotations__)} - _DRAWING
_REFLECTION = {"getattr", "globals", "vars", "eval", "exec", "__dict__", "attrgetter", "methodcaller", "getmembers"}
_MUTATORS = {name for kind in (list, dict, set) for name in dir(kind)} - {*dir(tuple), *dir(frozenset), *dir({}.keys())}
_MUTATORS = _MUTATORS - {"get", "items", "keys", "values", "fromkeys"} | {"next", "setattr"}
_PLAIN_DECORATORS = {"staticmethod", "classmethod", "property", "functools", "cache", "lru_cache", "cached_property"}


class _Part(NamedTuple):
    """A statement of a module or of a class, or one name of an import."""

    module: str
    shape: object
    uses: set[str]
    defines: set[str]  # Empty if it may do more than define them
    is_library: bool = False  # An import from outside the program


def revision_of(program: Program, game: type) -> str:
    sources = (program.main, *program.modules)
    trees = {source: source.tree() for source in sources}
    own = {source.name.partition(".")[0] for source in program.modules}
    acting = _acting_functions(trees.values())
    parts = [part for source, tree in trees.items() for part in _parts(source, tree.body, own, acting)]

    drawing = _reach(parts, _DRAWING)
    needed = (_CALLED_BY_TRELLIS - _REFLECTION) | {base.__name__ for base in game.__mro__}
    while True:
        spare = _DRAWING if needed & _REFLECTION else drawing
        kept = [
            part
            for part in parts
            if not part.module or part.module.rpartition(".")[2] in needed
            if not part.defines or part.defines & needed or not (part.is_library or part.defines & spare)
        ]
        if (used := {name for part in kept for name in part.uses}) <= needed:
            return f"{digest(tuple((part.module, part.shape) for part in kept)):016x}"
        needed |= used


def _reach(parts: list[_Part], names: set[str]) -> set[str]:
    """These names, and all that their definitions use."""
    while more := {name for part in parts if part.defines & names for name in part.uses} - names:
        names = names | more
    return names


def _parts(source: Source, body: list[ast.stmt], own: set[str], acting: set[str]) -> Iterator[_Part]:
    for node in body:
        defines: set[str] = set()
        match node:
            case ast.Expr(ast.Constant()) | ast.Pass() | ast.If(ast.Name("TYPE_CHECKING"), _, []):
                continue
            case ast.Import() | ast.ImportFrom():
                yield from _imports(source, node, own)
                continue
            case ast.ClassDef():
                head = [*node.decorator_list, *node.bases, *node.keywords]
                yield _Part(source.name, (node.name, _shape(head)), _names(*head), set())
                for part in _parts(source, node.body, own, acting):
                    is_field = isinstance(part.shape, tuple) and part.shape[0] != "FunctionDef"
                    yield part._replace(shape=(node.name, part.shape), defines=set() if is_field else part.defines)
                continue
            case ast.FunctionDef() if _names(*node.decorator_list) <= _PLAIN_DECORATORS:
                defines = {node.name}
            case ast.Assign() if not _acts(node, acting):
                defines = _names(*node.targets)
            case ast.AnnAssign() if not _acts(node, acting):
                defines = _names(node.target)
        yield _Part(source.name, _shape(node), _names(node), defines)


def _imports(source: Source, node: ast.Import | ast.ImportFrom, own: set[str]) -> Iterator[_Part]:
    base, level = (node.module or "", node.level) if isinstance(node, ast.ImportFrom) else ("", 0)
    for alias in node.names:
        path = f"{base}.{alias.name}".lstrip(".").split(".")
        name = alias.asname or alias.name.partition(".")[0]
        defines = set() if name == "*" else {name}
        yield _Part(source.name, ("Import", level, *path, name), set(path), defines, not level and path[0] not in own)


def _acting_functions(trees: Iterable[ast.Module]) -> set[str]:
    """The functions that may change something, with the classes that have one."""
    definitions = [
        node for tree in trees for node in ast.walk(tree) if isinstance(node, ast.FunctionDef | ast.ClassDef)
    ]
    acting: set[str] = set()
    while more := {node.name for node in definitions if node.name not in acting and _acts(node, acting)}:
        acting |= more
    return acting


def _acts(code: ast.AST, acting: set[str]) -> bool:
    for node in ast.walk(code):
        match node:
            case ast.Global() | ast.Nonlocal() | ast.Expr(ast.Call()):
                return True
            case ast.Attribute(ctx=ast.Store() | ast.Del()) | ast.Subscript(ctx=ast.Store() | ast.Del()):
                return True
            case ast.Name(name) | ast.Attribute(_, name) if name in acting or name in _MUTATORS:
                return True
    return False


def _names(*code: ast.AST) -> set[str]:
    """All that may refer to a definition. Text may, through `getattr` or `import_module`."""
    names = set()
    waiting = list(code)
    while waiting:
        match node := waiting.pop():
            case ast.Expr(ast.Constant()):
                continue
            case ast.Name(name) | ast.Attribute(_, name) | ast.alias(name):
                names.update(name.split("."))
            case ast.Constant(str(name)) | ast.ImportFrom(str(name)):
                names.update(name.split("."))
        waiting += ast.iter_child_nodes(node)
    return names


def _shape(code: object) -> object:
    """Code as nested tuples. Unlike `ast.dump`, they are the same in every version of Python."""
    match code:
        case ast.Constant(value):
            return hex(value) if type(value) is int else ascii(value)
        case ast.AST():
            fields = ((name, _shape(value)) for name, value in ast.iter_fields(code) if value not in (None, []))
            return type(code).__name__, *fields
        case list():
            return tuple(_shape(item) for item in code if not _is_docstring(item))
    return code


def _is_docstring(node: object) -> bool:
    return isinstance(node, ast.Expr) and isinstance(node.value, ast.Constant)
