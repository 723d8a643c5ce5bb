"""Creepers for a newcomer."""

from collections.abc import Callable, Sequence

from trellis.games.creepers import figures
from trellis.games.creepers.board import Board
from trellis.games.creepers.garden import GROUNDS, Ground
from trellis.games.creepers.notation import FIELD_NUMBERS, LOWER, UPPER
from trellis.rules.contract import Rules
from trellis.rules.guide import Guide, Meaning
from trellis.rules.shapes import ORIGIN, Shape, box, group, place

_SECTIONS = [
    (
        "A turn",
        "First take a full patch into your hand: your own, with two hidden tiles, or the mixed one. Then act three "
        "times, or twice in the game's first turn. If every action laid a tile, you may lay a bonus tile. At the end "
        "the patch is refilled by draws. Hands are open, and you keep what you do not use.",
    ),
    (
        "Tiles",
        "A tile goes from your hand onto the field that a bud of your vine points at. From the ground only a lift "
        "climbs onto a wall, a greenhouse or another tile. Up there the vine goes on over such fields, and comes down "
        "where there is none. Once the other player has forked, you may lay up to two straights or turns of their "
        "colour on their vine in a turn.",
    ),
    (
        "Stones",
        "Placing or moving one of your two stones takes an action. It keeps the other colour's tiles off its field, "
        "but may not be put right in front of their vine. Sending a stone of theirs back takes two actions.",
    ),
    (
        "Points",
        "A tile scores its field's points, 1 more on the upper level, and 4 for a pierce. Your first fork scores 3 "
        "while nobody has reached 8; after that, a player who has never forked must do so as soon as one fits. Both of "
        "your sticks score 10. Leading the other vine off the board or into an obstacle scores 4.",
    ),
    (
        "The end",
        "You also lose if none of your vine's buds can grow any more. When a player has no full patch to take, more "
        "points win, and then more tiles on the board.",
    ),
]


class CreepersGuide(Guide):
    def __init__(self, rules: Rules, board: Callable[[bytes], Board]) -> None:
        super().__init__(rules)
        self._board = board

    def goal(self) -> str:
        return f"Grow your vine through the garden, and be the first to score {self.rules.options['limit']} points"

    def sections(self) -> list[tuple[str, str]]:
        return _SECTIONS

    def legend(self) -> list[Meaning]:
        pieces = [
            (figures.vine(0, "s"), "straight", "a basic tile"),
            (figures.vine(0, "r"), "turn", "a basic tile, laid to the left or to the right"),
            (figures.vine(0, "lsr"), "fork", "has two or three exits"),
            (figures.vine(0, "lift", 0, UPPER), "lift", "climbs to the upper level, and goes on one way of three"),
            (figures.vine(0, "pierce"), "pierce", "replaces a tile of the other colour"),
            (place((0, -0.4), figures.bud(0, 0, LOWER, True), scale=1.4), "bud", "an end of a vine, where it can grow"),
            (figures.stone(0), "stone", "keeps the other colour off its field"),
        ]
        present = set(self._board(self.rules.start()).garden.letters) - {"."}
        return [
            *(Meaning(_on_ground(".", icon), name, text) for icon, name, text in pieces),
            *(Meaning(_on_ground(key), one.name, _effect(one)) for key, one in GROUNDS.items() if key in present),
        ]

    def objection(self, state: bytes, cells: Sequence[str]) -> str | None:
        rules, board = self.rules, self._board(state)
        if board.phase != "act":
            return "a turn begins with taking a patch"
        if cells[1:]:
            return rules.why_illegal(state, "-".join(cells))
        field = FIELD_NUMBERS[cells[0]]
        if ends := [end for end in board.ends if end.exit.target == field]:
            end = max(ends, key=lambda end: end.colour == board.mover)
            return rules.why_illegal(state, f"{end.exit}:{'s' if board.sides[board.mover].hand['straight'] else 'l'}")
        verb = "x" if board.stone_on(field) == 1 - board.mover else "o@"
        return f"no vine leads to {cells[0]}, and {rules.why_illegal(state, verb + cells[0])}"


def _on_ground(letter: str, *more: Shape) -> Shape:
    return group(box(ORIGIN, (1, 1), figures.FILLS.get(letter, figures.GRASS[0])), figures.element(letter), *more)


def _effect(ground: Ground) -> str:
    if "stick" in ground.name:
        return "+10 for tiles on both"
    effects = [f"{ground.points:+} for a tile on it"] * bool(ground.points) + ["only on the upper level"] * ground.solid
    return ", ".join(effects)
