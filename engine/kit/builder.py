"""Gets a game's rules compiled, doing as little as the cache allows.

1. A note under the game's fingerprint holds its outline, and names its library and symmetries: nothing is translated.
2. Else the rules are translated. A library that ships, or one in the cache, may be from the same C.
3. Else the C is compiled. Without a compiler, the rules are interpreted.
"""

import json
import os
from collections.abc import Callable
from contextlib import suppress
from functools import cached_property
from pathlib import Path
from typing import TYPE_CHECKING, Any

from trellis.base.errors import PositionError, printable
from trellis.cext.rules.library import Library, LibraryError
from trellis.kit import cache, slips
from trellis.kit.fingerprint import fingerprint
from trellis.kit.game import BoardGame
from trellis.kit.layout import Layout
from trellis.kit.outline import Outline

if TYPE_CHECKING:
    from trellis.kit.compiler.program import Program

INTERPRET_VARIABLE = "TRELLIS_INTERPRET"
FORMAT = 1
_NO_COMPILER = (
    "there is no C compiler, so the rules are interpreted, which is very slow; `pip install ziglang` gets one"
)
_SAMPLE = 300, 8000  # The games, and the steps, in which a symmetry must hold


class Builder:
    def __init__(self, name: str, game: BoardGame[Any], layout: Layout) -> None:
        self._name, self._game, self._layout = name, game, layout
        self.symmetries: list[int] = []  # Those that hold, as table.h numbers them, once the rules are compiled
        self._compiler = cache.find_compiler()
        mark = fingerprint((game, layout.board_class, cache.toolchain(self._compiler)))
        self._note = cache.folder() / f"{mark}.note" if mark else None
        noted = self._note and cache.unsealed(self._note)
        self._known: dict[str, Any] = json.loads(noted) if noted else {}
        if self._known.get("format") == FORMAT and _checksum(Path(self._known["library"])) == self._known["checksum"]:
            self.outline = Outline.from_json(self._known["outline"], layout)
            layout.endings = self.outline.endings
        else:
            self._known, self.outline = {}, self._program.outline()
            slips.check_names(type(game))
            slips.check_class_body(type(game))
            slips.check_kinds(type(game), self._program.numbering.kinds)

    @cached_property
    def _program(self) -> "Program":
        from trellis.kit.compiler.program import Program

        return Program(self._game, self._layout)

    def compiled(self, start: bytes, admits: Callable[[bytes], bool]) -> Library | None:
        """None where the rules are to be interpreted. `admits` says whether a state could be set up."""
        if os.environ.get(INTERPRET_VARIABLE, "") not in ("", "0"):
            return None
        path = Path(self._known["library"]) if self._known else self._library()
        if path is None:
            _warn(f"{self._name}: {_NO_COMPILER}")
            return None
        if self.outline.first_print:
            advice = f"compiled rules do not print or stop; set {INTERPRET_VARIABLE}=1 to run them as Python"
            _warn(f"{self.outline.first_print}: {advice}")
        try:
            self.symmetries = self._known["symmetries"] if self._known else self._sample_and_note(path, start, admits)
            return Library(path, lambda status, _: self._program.explain(status), self.symmetries)
        except LibraryError as error:
            raise PositionError(
                printable(f"{path}: {error}; set TRELLIS_CACHE to a folder that allows programs")
            ) from None

    def _library(self) -> Path | None:
        from trellis.kit.compiler import build, source

        text = source.c_source(self._program)
        return build.shipped_library(self._name, text) or (
            build.cached_library(text, self._compiler) if self._compiler else None
        )

    def _sample_and_note(self, library: Path, start: bytes, admits: Callable[[bytes], bool]) -> list[int]:
        from trellis.base.storage import write_atomically
        from trellis.cext.kit.symmetry import holding

        core = Library(library)
        sampled = holding(core, start, *_SAMPLE) if self._game.symmetric else []
        # The mirror of checkers keeps the rules, but puts the pieces on the light squares.
        symmetries = [number for number in sampled if admits(core.reflected(start, number)[0])]
        note = {"format": FORMAT, "library": str(library), "checksum": _checksum(library), "symmetries": symmetries}
        with suppress(OSError, PositionError):  # A cache that cannot be written costs time, but stops nothing.
            if self._note:
                self._note.parent.mkdir(parents=True, exist_ok=True)
                write_atomically(
                    self._note,
                    cache.sealed(json.dumps(note | {"outline": self.outline.to_json(self._layout)}).encode()),
                )
        return symmetries


def _warn(message: str) -> None:
    import logging

    logging.getLogger("trellis").warning("%s", printable(message))


def _checksum(library: Path) -> str | None:
    with suppress(OSError):
        return cache.digest(library.read_bytes())
    return None
