"""Presents a game in a shared library, which fills the table of game.h, as the rules that the rest of Trellis knows."""

import tempfile
from collections.abc import Mapping
from functools import lru_cache
from hashlib import blake2b
from typing import Any, ClassVar

from trellis.base.errors import PositionError, printable, quote
from trellis.cext.rules.library import Library, LibraryError
from trellis.rules import tokens
from trellis.rules.contract import HAS_CHANCE, Rules, board_of
from trellis.rules.repetition import REPETITIONS
from trellis.rules.seating import checked_teams

_flaw_in = lru_cache(maxsize=4096)(tokens.flaw_in)


class LibraryRules(Rules):
    """Each library gets a subclass, with the attributes from `attributes_for`."""

    binary: ClassVar[bytes]
    core: Library

    def __init__(self, options: Mapping[str, Any]) -> None:
        super().__init__(options)
        self.core = _open(self.binary, self.name)
        self._start = self.core.start()

    def start(self) -> bytes:
        return self._start

    def token(self, state: bytes, move: int) -> str:
        token = self.core.token(state, move)
        if flaw := _flaw_in(token):
            raise PositionError(f"{self.name}: token() wrote {quote(token)}; {flaw}")
        return token

    def diagram(self, state: bytes) -> str:
        diagram = self.core.diagram(state)
        return board_of(self, state).hex(" ") if diagram is None else diagram


def attributes_for(binary: bytes) -> dict[str, Any]:
    """The class attributes of a library's rules, after checking what its table declares."""
    try:
        core = _open(binary, "the library")
        name, summary, players, terms = core.description()
        tokens.check_players(players)
        seated = list(zip(players, core.team_names(), strict=False))
        members = {team: [player for player, own in seated if own == team] for _, team in seated}
        teams = checked_teams(members, players, REPETITIONS[core.repetition])
    except ValueError as error:
        raise PositionError(printable(str(error))) from None
    return {
        "binary": binary,
        "name": name,
        "summary": printable(summary) or "A game in a shared library",
        "players": tuple(players),
        "teams": teams,
        "has_chance": bool(core.traits & HAS_CHANCE),
        "terms": dict.fromkeys(map(printable, terms), ""),
        "revision": blake2b(binary, digest_size=8).hexdigest(),
    }


def _open(binary: bytes, name: str) -> Library:
    """Load a copy, so that a worker needs no file, and building the library again disturbs no running search."""
    try:
        with tempfile.NamedTemporaryFile(prefix="trellis-", suffix=".so") as copy:
            copy.write(binary)
            copy.flush()
            return Library(copy.name, lambda _, message: PositionError(printable(f"{name}: {message}")))
    except OSError as error:
        raise PositionError(f"cannot be copied to the folder for temporary files: {error.strerror}") from None
    except LibraryError as error:
        raise PositionError(printable(str(error))) from None
