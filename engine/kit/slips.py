"""Catches slips that Python accepts, but that would silently make another game than the author meant."""

import re
from collections.abc import Callable, Collection
from time import thread_time
from typing import Any

from trellis.base.errors import PositionError, nearest
from trellis.kit import faults
from trellis.kit.compiler.sources import Sources
from trellis.kit.compiler.unit import Place
from trellis.kit.declarations import place_of
from trellis.kit.game import BoardGame

_USUAL_KINDS = ("place", "move", "remove", "pick", "pass", "dice", "draw")
_INSTEAD_OF_KINDS = {"capture": "ask for `board.captured`", "step": "a step's is 'move'", "roll": "a roll's is 'dice'"}
_SYNONYMS = {
    **dict.fromkeys(("setup", "set_up", "initial", "reset"), "start"),
    **dict.fromkeys(("play", "after_move", "on_move", "result", "winner", "is_over", "game_over"), "after"),
}
_RANDOMNESS = r"\brandom\.\w|\b(?:shuffle|randint|randrange|default_rng|urandom)\b|\bfrom (?:numpy\.)?random\b"
_UNSEEDED = r"\brandom\.(?:(?!default_rng)[a-z]\w*\(|\w+\(\))"
_INCONSTANT = (
    "gives another game each time, so no record could be read back; "
    "deal with board.chance(), or draw from a new random.Random(seed)"
)
_MOST_REBUILDS, _REBUILDING_SECONDS = 20, 0.2


def check_names(author: type[BoardGame[Any]]) -> None:
    """A member that nothing uses, and whose name is nearly that of a part of every game, was meant to be that part."""
    own = {name for kind in author.__mro__ if kind not in BoardGame.__mro__ for name in vars(kind)}
    missing = [name for name in vars(BoardGame) if name not in own and not name.startswith("_")]
    text = "\n".join(author._sources.values())
    for name in sorted(own - vars(BoardGame).keys()):
        if name.startswith("_") or re.search(rf"[.'\"]{name}\b", text):
            continue
        guess = [_SYNONYMS[name]] if _SYNONYMS.get(name) in missing else nearest(name, missing, 1, likeness=0.8)
        code = getattr(getattr(author, name), "__code__", None)
        if code is None and len(re.findall(rf"\b{name}\b", text)) > 1:  # The body of the class may use it.
            continue
        if guess and callable(getattr(BoardGame, guess[0])) == bool(code):
            place = Place(code.co_filename, code.co_firstlineno, "") if code else place_of(author)
            raise _slip(author, place, f"nothing uses `{name}`; did you mean `{guess[0]}`?")


def check_kinds(author: type[BoardGame[Any]], offered: Collection[str]) -> None:
    """`move.kind` must not be compared with a word that no offer can have, under these options or others."""
    import ast

    tests: dict[ast.Constant, str] = {}
    words: list[ast.Constant] = []
    for file, text in author._sources.items():
        for node in ast.walk(ast.parse(text)):
            words += [node] if isinstance(node, ast.Constant) else []
            if isinstance(node, ast.Compare) and ast.unparse(node.left) == "move.kind":
                sides = (part for side in node.comparators for part in getattr(side, "elts", [side]))
                tests |= {part: file for part in sides if isinstance(part, ast.Constant)}
    known = {*offered, *_USUAL_KINDS, *(word.value for word in words if word not in tests)}
    for word, file in tests.items():
        if isinstance(word.value, str) and word.value not in known:
            advice = _INSTEAD_OF_KINDS.get(word.value, f"the offers have {', '.join(map(repr, offered))}")
            raise _slip(author, Place(file, word.lineno, ""), f"no move has the kind {word.value!r}; {advice}")


def check_class_body(author: type[BoardGame[Any]]) -> None:
    """It runs only once in a process, so that `check_constancy` cannot see it draw."""
    import ast

    for file, text in author._sources.items():
        classes = (node for node in ast.walk(ast.parse(text)) if isinstance(node, ast.ClassDef))
        bodies = (line for node in classes if node.name == author.__name__ for line in node.body)
        for line in bodies if "random.seed(" not in text else ():
            if isinstance(line, ast.Assign | ast.AnnAssign) and re.search(_UNSEEDED, ast.unparse(line)):
                raise _slip(author, Place(file, line.lineno, ""), f"this {_INCONSTANT}")


def check_constancy(author: type[BoardGame[Any]], build: Callable[[], object]) -> None:
    """Rules that may draw random numbers must come out the same whenever they are built."""
    drawing = ((file, text, re.search(_RANDOMNESS, text)) for file, text in author._sources.items())
    places = [Place(file, text.count("\n", 0, found.start()) + 1, "") for file, text, found in drawing if found]
    if not places:
        return
    first, end = build(), thread_time() + _REBUILDING_SECONDS
    for _ in range(_MOST_REBUILDS):
        if build() != first:
            raise _slip(author, places[0], f"__init__() or start() {_INCONSTANT}")
        if thread_time() > end:
            return


def _slip(author: type[BoardGame[Any]], place: Place, cause: str) -> Exception:
    return faults.blamed(Sources(author._sources), place, PositionError(cause))
