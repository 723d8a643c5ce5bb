"""Creepers' options and tokens. The other modules here do the setups, the diagram and the messages."""

from collections.abc import Mapping
from typing import TYPE_CHECKING, Any, ClassVar

from trellis.base.fields import Field
from trellis.base.options import Option
from trellis.cext.games.creepers import core as compiled
from trellis.games.creepers import phrases, setups
from trellis.games.creepers.board import Board, decode
from trellis.games.creepers.garden import DEFAULT_ROWS, DEFAULT_STARTS, Garden, read_rows, read_starts
from trellis.games.creepers.notation import COLOURS, FIELDS, KINDS, SHAPE_KINDS, SHAPES, Exit, kind_name
from trellis.games.creepers.weights import TERMS, WEIGHTS
from trellis.rules.contract import Pattern, Rules

if TYPE_CHECKING:
    from trellis.rules.editor import Editor
    from trellis.rules.guide import Guide
    from trellis.rules.narrator import Narrator
    from trellis.rules.planes import Planes
    from trellis.rules.scene import Scene


class Creepers(Rules):
    name = "creepers"
    summary = "Grow vines through a 12x12 garden, on two levels, with tiles drawn at random"
    players = COLOURS
    known_options: ClassVar[Mapping[str, Option]] = {
        "limit": Option(30, "points that win, 30 to 50", low=30, high=setups.TOP_SCORE),
        "first": Option("bright", "who starts: bright or dark", choices=COLOURS),
        "garden": Option(DEFAULT_ROWS, "12 strings of 12 fields, rank 12 first"),
        "starts": Option(DEFAULT_STARTS, "each colour's start field and heading"),
    }
    tuning: ClassVar[Mapping[str, str]] = {"auto": "mcts"}
    terms: ClassVar[Mapping[str, str]] = TERMS
    patterns: ClassVar[Mapping[str, Pattern]] = {
        "vines": Pattern((*range(6), *range(22, 28)), "the fields that each vine covers"),
        "stones": Pattern((*range(6, 9), *range(28, 31)), "where the stones lie"),
        "tips": Pattern((*range(9, 15), *range(31, 37)), "the fields that the live ends point at"),
        "supplies": Pattern((16, 17, 38, 39), "the tiles in the hands, the patches and the pools"),
        "prospects": Pattern(
            (15, *range(18, 22), 37, *range(40, 45)), "how the scores, the reach and the threats bear on each other"
        ),
    }
    move_kinds = tuple(map(kind_name, KINDS))
    core: compiled.Creepers

    def __init__(self, options: Mapping[str, Any]) -> None:
        super().__init__(options)
        self.garden = garden = Garden.of(options["garden"], options["starts"])
        grounds = [garden.ground(field) for field in range(len(FIELDS))]
        self.core = compiled.Creepers(
            options["limit"],
            [ground.points for ground in grounds],
            {field for field, ground in enumerate(grounds) if ground.solid},
            [garden.sticks(colour) for colour in range(2)],
            garden.starts,
            list(WEIGHTS.values()),
        )
        self._start = setups.opening(self.core, COLOURS.index(options["first"]))

    @classmethod
    def read_options(cls, options: Field, setup: Field) -> dict[str, Any]:
        given = options.entries(cls.known_options, kind="option")
        rows = read_rows(given["garden"])
        chosen = {name: cls.known_options[name].read(given[name]) for name in ("limit", "first")}
        return chosen | {"garden": rows, "starts": read_starts(given["starts"], rows)}

    def start(self) -> bytes:
        return self._start

    def board(self, state: bytes) -> Board:
        return decode(self.core, self.garden, self.options["limit"], state)

    def read_setup(self, setup: Field) -> bytes:
        return setups.read(setup, self.core, self.garden, self.options["first"])

    def write_setup(self, state: bytes) -> dict[str, Any] | None:
        return setups.write(self.board(state))

    def token(self, state: bytes, move: int) -> str:
        word, details = self.core.describe(state, move)
        match word:
            case "place":
                return f"o@{FIELDS[details[0]]}"
            case "move":
                return f"{FIELDS[details[0]]}-{FIELDS[details[1]]}"
            case "tile":
                return f"{Exit(*details[1:])}:{SHAPES[details[0]]}"
            case "remove":
                return f"x{FIELDS[details[0]]}"
            case "draw":
                return f"draw:{KINDS[details[0]]}"
        return word

    def interpret(self, state: bytes, phrase: str) -> str | None:
        return phrases.interpret(phrase, lambda: self.board(state))

    def why_illegal(self, state: bytes, token: str) -> str:
        from trellis.games.creepers.illegal import broken_rule

        return broken_rule(self.board(state), token) or super().why_illegal(state, token)

    def scores(self, state: bytes) -> dict[str, int]:
        return {name: side["score"] for name, side in zip(COLOURS, self.core.sides_of(state), strict=True)}

    def diagram(self, state: bytes) -> str:
        from trellis.games.creepers.diagram import diagram

        return diagram(self.board(state))

    def scene(self, state: bytes) -> "Scene":
        from trellis.games.creepers.scene import scene

        return scene(self.board(state), self.legal(state))

    def observation_planes(self) -> "Planes":
        from trellis.games.creepers.planes import planes_of

        return planes_of(self.core, self.garden)

    def guide(self) -> "Guide":
        from trellis.games.creepers.guide import CreepersGuide

        return CreepersGuide(self, self.board)

    def editor(self, state: bytes) -> "Editor":
        from trellis.games.creepers.editor import CreepersEditor

        return CreepersEditor(self.board(state))

    def narrator(self) -> "Narrator":
        from trellis.games.creepers.words import CreepersNarrator

        return CreepersNarrator(self, self.board)

    def kind_of(self, state: bytes, move: int) -> str:
        word, details = self.core.describe(state, move)
        if word != "tile":
            return _MOVE_KINDS[word]
        colour = next(colour for colour, end, _ in self.core.ends_of(state) if end == details[1:])
        return kind_name(SHAPE_KINDS[SHAPES[details[0]]]) if colour == self.core.owner_of(state) else "foreign tile"

    def ending(self, state: bytes) -> str:
        if max(self.scores(state).values()) >= self.options["limit"]:
            return "point limit"
        alive = {colour for colour, _, live in self.core.ends_of(state) if live}
        return "empty patches" if len(alive) == 2 else "no live end"


_MOVE_KINDS = {
    "place": "stone placed",
    "move": "stone moved",
    "remove": "stone removed",
    "end": "end of turn",
    "own": "own patch",
    "mixed": "mixed patch",
    "draw": "draw",
}
