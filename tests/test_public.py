"""What docs/python.md calls public is enough for the manual, the examples, and the results of its own functions."""

import inspect
import re
import typing
from importlib import import_module

import pytest

import trellis
from tests.manual.pages import PAGES
from tests.support import ROOT

SECTION = (ROOT / "docs/python.md").read_text().partition("## What is public")[2].partition("\n## ")[0]
DOORS = re.findall(r"`(trellis[\w.]*)`", SECTION)
EXAMPLES = [path for path in (ROOT / "examples").rglob("*.py*") if path.suffix != ".pyc" and "build" not in path.parts]
FROM = re.compile(r"\bfrom (trellis(?:\.\w+)*) c?import (\([^)]*\)|[\w, ]+)")
DOTTED = re.compile(r"(?<![\w/.-])trellis(?:\.\w+)+")
NO_IMPORT = re.compile(
    r"""^trellis\.[\w.]+Error:|["`]trellis\.games["`]""", re.MULTILINE
)  # A traceback; the entry points


def names_in(door):
    if door.startswith("trellis.cext."):
        declarations = ROOT.joinpath(*door.split(".")[1:])
        return re.findall(
            r"\w+", "".join(path.read_text() for path in declarations.parent.glob(f"{declarations.name}.p[xy][di]"))
        )
    try:
        return import_module(door).__all__
    except ImportError:  # An adapter's library is not installed.
        pytest.skip(f"{door} cannot be imported")


def private_names(text):
    imported = [
        f"{module}.{name.split()[0]}"
        for module, names in FROM.findall(text)
        for name in names.strip("()").split(",")
        if name.strip()
    ]

    def is_public(name):
        door = max((door for door in DOORS if f"{name}.".startswith(f"{door}.")), key=len)
        return name == door or name.removeprefix(f"{door}.").split(".")[0] in names_in(door)

    return [name for name in [*imported, *DOTTED.findall(NO_IMPORT.sub("", FROM.sub("", text)))] if not is_public(name)]


@pytest.mark.parametrize("file", [*PAGES, *(str(path.relative_to(ROOT)) for path in EXAMPLES)])
def test_the_manual_and_the_examples_use_only_public_names(file):
    allowed = {"trellis.cli", "trellis.cext"} if file == "docs/architecture.md" else set()
    assert set(private_names((ROOT / file).read_text())) == allowed


@pytest.mark.parametrize(
    "text",
    [
        "from trellis.rules.position import Position",
        "from trellis.draw import (\n    svg,\n    shapes,\n)",
        "from trellis import search",
        "import trellis.arena.runs",
        "call `trellis.agents.read_spec`",
        "from trellis.cext.search.limits cimport Limits",
    ],
)
def test_a_private_name_is_noticed(text):
    assert len(private_names(text)) == 1


def own_classes(hint):
    """The classes of Trellis in an annotation, and in their fields."""
    if inspect.isclass(hint) and hint.__module__.startswith("trellis."):
        yield hint
        parts = [field for name, field in typing.get_type_hints(hint).items() if not name.startswith("_")]
    else:
        parts = hint if isinstance(hint, list) else typing.get_args(hint)
    for part in parts:
        yield from own_classes(part)


def test_all_that_a_function_returns_or_reports_has_a_public_type():
    public = [getattr(door, name) for door in (trellis, import_module("trellis.plugins")) for name in door.__all__]
    functions = [each for each in public if inspect.isfunction(each)]
    hints = [
        typing.get_type_hints(each, localns=vars(trellis)).get(part)
        for each in functions
        for part in ("return", "progress")
    ]
    found = set(own_classes(hints))
    assert {trellis.Review, trellis.Estimate, trellis.RunProgress} < found
    assert [each for each in found if each not in public] == []


@pytest.mark.parametrize("door", ["trellis", "trellis.kit", "trellis.plugins", "trellis.draw", "trellis.agents"])
def test_no_package_hides_a_function_of_the_same_name(door):
    folder = ROOT.joinpath("engine", *door.split(".")[1:])
    assert set(names_in(door)) & {path.stem for path in folder.iterdir()} == set()
