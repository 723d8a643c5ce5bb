"""`cli` imports `engine`, which imports `cext`; never the other way."""

import re

import pytest

from tests.support import GAMES, ROOT

IMPORT = re.compile(r"^\s*(?:from\s+([\w.]+)\s+c?import\s+\(?\s*(\w+)|c?import\s+([\w.]+))", re.MULTILINE)


def imports(folder):
    """Each module that a source file under the folder imports, with the file."""
    for path in (ROOT / folder).rglob("*"):
        if path.suffix in (".py", ".pyi", ".pyx", ".pxd", ".pxi"):
            for package, name, module in IMPORT.findall(path.read_text()):
                yield path.relative_to(ROOT), module or f"{package}.{name}"


@pytest.mark.parametrize(
    ("folder", "forbidden"),
    [("cext", r"trellis(?!\.cext\b)|click\b|json\b"), ("engine", r"trellis\.cli\b|click\b")],
)
def test_no_layer_imports_one_above_it(folder, forbidden):
    found = list(imports(folder))
    assert any(module.startswith("trellis.cext") for _, module in found)
    assert [(path, module) for path, module in found if re.match(forbidden, module)] == []


@pytest.mark.parametrize("game", GAMES)
def test_only_a_game_imports_its_own_code(game):
    found = [pair for folder in ("cext", "engine", "cli") for pair in imports(folder)]
    importers = {path for path, module in found if f"games.{game}" in module}
    assert importers
    assert [path for path in importers if game not in str(path)] == []
