"""The layers of the compiled core, which import-linter cannot read. pyproject.toml has the others."""

import re

import pytest

from tests.support import GAMES, ROOT

IMPORT = re.compile(r"^\s*(?:from\s+([\w.]+)\s+c?import\s+\(?\s*(\w+)|c?import\s+([\w.]+))", re.MULTILINE)
# What each folder of cext/ may import of the others, beside `bits`, `variant` and `game`
BELOW = {
    "bits": "",
    "variant": "",
    "rules": "",
    "plugins": "",
    "kit": "",
    "exact": "rules",
    "vector": "rules",
    "games": "exact",
    "search": "rules vector",
    "net": "search",
    "learn": "search net",
}


def imports(folder):
    """Each module that a source file under the folder imports, with the file."""
    for path in (ROOT / folder).rglob("*"):
        if path.suffix in (".py", ".pyi", ".pyx", ".pxd", ".pxi"):
            for package, name, module in IMPORT.findall(path.read_text()):
                yield path.relative_to(ROOT), module or f"{package}.{name}"


@pytest.mark.parametrize(
    ("folder", "forbidden"), [("cext", r"trellis(?!\.cext\b)|click\b|json\b"), ("engine", r"click\b")]
)
def test_no_floor_does_the_work_of_one_above_it(folder, forbidden):
    found = list(imports(folder))
    assert any(module.startswith("trellis.cext") for _, module in found)
    assert [(path, module) for path, module in found if re.match(forbidden, module)] == []


@pytest.mark.parametrize("folder", [path.parent.name for path in ROOT.glob("cext/*/__init__.py")])
def test_a_part_of_the_core_imports_only_those_below_it(folder):
    used = {module.split(".")[2] for _, module in imports(f"cext/{folder}") if module.startswith("trellis.cext.")}
    assert used <= {folder, "bits", "variant", "game", *BELOW[folder].split()}


@pytest.mark.parametrize("game", GAMES)
def test_only_a_game_imports_its_own_code(game):
    found = [pair for folder in ("cext", "engine", "cli") for pair in imports(folder)]
    importers = {path for path, module in found if f"games.{game}" in module}
    assert importers
    assert [path for path in importers if game not in str(path)] == []
