"""Plants v. Zombies CUPS, as the rest of Trellis sees it."""

from collections.abc import Mapping
from typing import TYPE_CHECKING, Any, ClassVar

from trellis.base.fields import Field
from trellis.base.options import Option
from trellis.cext.games.cups import core as compiled
from trellis.games.cups import evaluation, notation
from trellis.games.cups.board import PLAYERS, Board, Square
from trellis.games.cups.setup import OPTIONS, START_STASH, read_options, read_setup
from trellis.rules.contract import NOBODY, Pattern, Rules

if TYPE_CHECKING:
    from trellis.cext.exact.index import Index
    from trellis.rules.editor import Editor
    from trellis.rules.guide import Guide
    from trellis.rules.narrator import Narrator
    from trellis.rules.planes import Planes
    from trellis.rules.scene import Scene


class Cups(Rules):
    name = "cups"
    title = "CUPS"
    summary = "Plants v. Zombies CUPS: zombies march down the rows and fight the plants with dice"
    players = PLAYERS
    known_options: ClassVar[Mapping[str, Option]] = OPTIONS
    terms: ClassVar[Mapping[str, str]] = evaluation.TERMS
    patterns: ClassVar[Mapping[str, Pattern]] = {
        "plant posts": Pattern((0, 1), "where the plants stand, and their stash"),
        "zombie posts": Pattern((2, 3), "where the zombies stand, and their stash"),
        "fights": Pattern((4, 5), "the fight under way, and the graveyards"),
    }
    tuning: ClassVar[Mapping[str, str]] = {"auto": "alphabeta"}
    core: compiled.Cups

    def __init__(self, options: Mapping[str, Any]) -> None:
        super().__init__(options)
        reach_end, ahead = options["goal"] == "reach_end", options["planting"] == "ahead"
        self.core = compiled.Cups(
            options["rows"], options["columns"], options["die"], reach_end, ahead, evaluation.weights(options)
        )

    @classmethod
    def read_options(cls, options: Field, setup: Field) -> dict[str, Any]:
        return read_options(options, setup)

    def start(self) -> bytes:
        return self.core.pack(0, 0, *START_STASH, PLAYERS.index(self.options["first"]))

    def read_setup(self, setup: Field) -> bytes:
        return self.core.pack(*read_setup(setup, self.options))

    def write_setup(self, state: bytes) -> dict[str, Any] | None:
        board = self.board(state)
        if board.fight or board.passes:
            return None
        to_move = self.core.owner_of(state) ^ (self.core.turn_of(state) == NOBODY)
        return {"to_move": PLAYERS[to_move], "grid": list(board.grid), "stash": board.stash}

    def board(self, state: bytes) -> Board:
        plants, zombies, stash, graveyard, fight, passes = self.core.unpack(state)
        shifts = range(0, 8 * self.options["columns"], 8)
        grid = (
            "".join(
                "P" if plants >> shift + row & 1 else "Z" if zombies >> shift + row & 1 else "." for shift in shifts
            )
            for row in range(self.options["rows"])
        )
        return Board(
            tuple(grid),
            dict(zip(PLAYERS, stash, strict=True)),
            dict(zip(PLAYERS, graveyard, strict=True)),
            Square.numbered(fight) if fight else None,
            passes,
        )

    def token(self, state: bytes, move: int) -> str:
        return notation.token(self.core.unpack(state)[0], move)

    def interpret(self, state: bytes, phrase: str) -> str | None:
        return notation.interpret(phrase, self.options["die"])

    def ignores(self, state: bytes, token: str) -> bool:
        if token != "roll:tie":
            return False
        board = self.board(state)
        return board.fight is not None and not any(board.graveyard.values())

    def why_illegal(self, state: bytes, token: str) -> str:
        return notation.why_illegal(self.board(state), PLAYERS[self.core.owner_of(state)], self.options, token)

    def diagram(self, state: bytes) -> str:
        return self.board(state).diagram()

    def scene(self, state: bytes) -> "Scene":
        from trellis.games.cups.scene import scene

        return scene(self.board(state), self.legal(state))

    def observation_planes(self) -> "Planes":
        from trellis.games.cups.planes import planes_of

        return planes_of(self.core, self.options["rows"], self.options["columns"])

    def guide(self) -> "Guide":
        from trellis.games.cups.guide import CupsGuide

        return CupsGuide(self)

    def editor(self, state: bytes) -> "Editor":
        from trellis.games.cups.editor import CupsEditor

        return CupsEditor(self.board(state), self.options, self.write_setup(state) or {})

    def index(self) -> "Index":
        from trellis.cext.games.cups.index import CupsIndex

        key = "{rows}x{columns}-d{die}-{goal}-{planting}".format_map(self.options)
        return CupsIndex(self.core, key)

    def narrator(self) -> "Narrator":
        from trellis.games.cups.words import CupsNarrator

        return CupsNarrator(self, self.board)

    def kind_of(self, state: bytes, move: int) -> str:
        return notation.kind(self.core.unpack(state)[0], move)

    def ending(self, state: bytes) -> str:
        score = self.core.result_of(state)
        if score == 0.5:
            return "two passes"
        if score == 0:
            return "final square reached"
        return "start square planted" if any(row[0] == "P" for row in self.board(state).grid) else "no zombies left"
