"""A game's source as it was read: its file, and the modules beside it that the file imports.

A program runs from this copy and never from the disk, so it is the same in every process that it is sent to, whether
the files there have been edited since or do not exist.
"""

import ast
import linecache
import sys
from collections.abc import Iterator, Sequence
from contextlib import suppress
from importlib import util
from importlib.machinery import ModuleSpec
from pathlib import Path
from types import ModuleType
from typing import Any, NamedTuple

from trellis.cext.plugins.digest import digest
from trellis.plugins.text import harmless


class Source(NamedTuple):
    name: str  # For `import`; empty for a file that is only run
    file: str
    text: str

    @property
    def package(self) -> str:
        return self.name if Path(self.file).name == "__init__.py" else self.name.rpartition(".")[0]

    def tree(self) -> ast.Module:
        """Empty if the text is not Python, which running it reports."""
        try:
            return ast.parse(self.text)
        except (SyntaxError, ValueError, RecursionError):
            return ast.Module([], [])

    def run_in(self, module: ModuleType) -> None:
        vars(module).update(__file__=self.file, print=_print_aside)
        # Tracebacks and `inspect` then show this text. Without a time, it is never checked against the file.
        linecache.cache[self.file] = (len(self.text), None, [f"{line}\n" for line in self.text.split("\n")], self.file)
        exec(compile(self.text, self.file, "exec", dont_inherit=True), vars(module))


class Program(NamedTuple):
    main: Source
    modules: tuple[Source, ...]

    def install(self) -> None:
        """Let `import` find this program's modules, in place of any other version of them."""
        _importer.serve([source for source in (self.main, *self.modules) if source.name])

    def run(self) -> ModuleType:
        """Run the main file, after `install`."""
        module = ModuleType(f"trellis_game_{digest(self):016x}")
        sys.modules[module.__name__] = module
        self.main.run_in(module)
        return module


def gather(main: Source) -> Program:
    """Read the modules beside a file that it imports, be it inside a function or through one another."""
    folder = Path(main.file).parent
    _folders.add(folder)
    if str(folder) not in sys.path:
        sys.path.append(str(folder))  # For compiled modules, and those whose names the game computes
    found, waiting = {main.name: main}, [main]
    while waiting:
        for name in _imported_by(waiting.pop()):
            if name not in found and (source := _read_module(folder, name)):
                found[name] = source
                waiting.append(source)
    return Program(main, tuple(source for _, source in sorted(found.items()) if source is not main))


def _imported_by(source: Source) -> Iterator[str]:
    """The full name of all that may be a module, each after its packages."""
    for node in ast.walk(source.tree()):
        names: list[str] = []
        match node:
            case ast.Import():
                names = [alias.name for alias in node.names]
            case ast.ImportFrom() if source.package or not node.level:
                with suppress(ImportError):
                    base = util.resolve_name("." * node.level + (node.module or ""), source.package)
                    names = [f"{base}.{alias.name}" for alias in node.names]
            case ast.Call(ast.Name("import_module") | ast.Attribute(_, "import_module"), [ast.Constant(str(name))]):
                names = [name]
        for parts in (name.split(".") for name in names):
            yield from (".".join(parts[: count + 1]) for count in range(len(parts)))


def _read_module(folder: Path, name: str) -> Source | None:
    parts = name.split(".")
    if not all(part.isidentifier() for part in parts):
        return None
    place = folder.joinpath(*parts)
    with suppress(OSError, SyntaxError, ValueError):  # The import itself will say what is wrong.
        for file in (place / "__init__.py", place.with_suffix(".py")):
            if file.is_file() and not _is_installed(parts[0]):
                return Source(name, str(file), util.decode_source(file.read_bytes()))
        if place.is_dir() and not _is_installed(parts[0]):
            return Source(name, str(place / "__init__.py"), "")
    return None


def _is_installed(name: str) -> bool:
    """Whether `import` prefers a module from elsewhere to one beside a game."""
    if name == "trellis":
        return True
    spec = None if name in _importer.sources else util.find_spec(name)
    if spec is None:
        return False
    places = [Path(place).resolve() for place in spec.submodule_search_locations or [spec.origin or ""]]
    return not (spec.has_location or spec.origin is None) or not any(place.parent in _folders for place in places)


class _Importer:
    """A finder and loader for `sys.meta_path`."""

    def __init__(self) -> None:
        self.sources: dict[str, Source] = {}

    def serve(self, sources: Sequence[Source]) -> None:
        if any(map(self._is_outdated, sources)):
            for source in sources:  # All, since each may hold parts of another.
                sys.modules.pop(source.name, None)
        self.sources.update((source.name, source) for source in sources)
        if sources and self not in sys.meta_path:
            sys.meta_path.insert(0, self)

    def _is_outdated(self, source: Source) -> bool:
        if source.name in self.sources:
            return self.sources[source.name] != source
        file = getattr(sys.modules.get(source.name), "__file__", None)
        return file is not None and Path(file).resolve() != Path(source.file).resolve()

    def find_spec(self, name: str, path: object = None, target: object = None) -> ModuleSpec | None:
        if target is not None:  # `importlib.reload` asks for the file as it is now.
            self.sources.pop(name, None)
        if (source := self.sources.get(name)) is None:
            return None
        loader: Any = self
        inside = [str(Path(source.file).parent)] if source.package == name else None
        return util.spec_from_file_location(name, source.file, loader=loader, submodule_search_locations=inside)

    def create_module(self, spec: ModuleSpec) -> None:
        return None

    def exec_module(self, module: ModuleType) -> None:
        self.sources[module.__name__].run_in(module)


_importer = _Importer()
_folders: set[Path] = set()  # Of the games that this process has read


def _print_aside(*values: object, **keywords: Any) -> None:
    """A game's `print`. Standard output belongs to the command: it may carry JSON, or a protocol."""
    if keywords.get("file") in (None, sys.stdout, sys.stderr):
        values, keywords = tuple(harmless(str(value)) for value in values), keywords | {"file": sys.stderr}
    print(*values, **keywords)
