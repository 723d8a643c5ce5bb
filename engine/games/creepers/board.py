"""A state of Creepers, decoded. Colours, fields, levels and headings are numbers, as in `notation`."""

from collections import Counter
from collections.abc import Iterable, Mapping
from typing import Any, NamedTuple

from trellis.cext.games.creepers import core as compiled
from trellis.games.creepers.garden import Garden
from trellis.games.creepers.notation import KINDS, LOWER, SHAPE_KINDS, SHAPES, SUPPLY, Exit, opposite

_PHASES = ("take", "act", "opening", "basic draw", "extended draw", "refill", "over", "over", "over")
_COUNTS = ("pool", "hand", "foreign", "patch", "mixed")
_BENDS = {"l": -1, "s": 0, "r": 1}


class Tile(NamedTuple):
    colour: int
    level: int
    shape: str  # As in a token: s, l, r, ls, lr, sr, lsr, lift or pierce
    entry: Exit  # The end that it was placed on

    @property
    def field(self) -> int:
        return self.entry.target

    @property
    def kind(self) -> str:
        return SHAPE_KINDS[self.shape]

    @property
    def exits(self) -> list[int]:
        """The heading of each exit, used or not."""
        bends = {"lift": "lsr", "pierce": "s"}.get(self.shape, self.shape)
        return [(self.entry.heading + _BENDS[bend]) % 4 for bend in bends]

    @property
    def arms(self) -> list[int]:
        """The sides of its field that it touches: the entry side, then the exits."""
        return [opposite(self.entry.heading), *self.exits]

    def __str__(self) -> str:
        return f"{self.entry}:{self.shape}"


class End(NamedTuple):
    colour: int
    exit: Exit
    live: bool


class Side(NamedTuple):
    """One colour. Tiles are counted by kind."""

    score: int
    stones: list[int]
    pool: Counter[str]  # Not yet seen, which includes those face down in the patch
    hand: Counter[str]
    foreign: Counter[str]  # The other colour's tiles in this hand
    patch: Counter[str]  # Face up in the own patch
    mixed: Counter[str]  # This colour's share of the mixed patch
    forked: bool
    sticks_scored: bool

    def packed(self) -> dict[str, Any]:
        """As the compiled rules take it."""
        return self._asdict() | {name: [getattr(self, name)[kind] for kind in KINDS] for name in _COUNTS}


class Draw(NamedTuple):
    """The draw that chance is about to make."""

    colour: int
    extended: bool
    into: str  # hand, own patch or mixed patch


class Board(NamedTuple):
    garden: Garden
    limit: int
    tiles: dict[tuple[int, int], Tile]  # By field and level, the lower level first
    ends: list[End]
    sides: tuple[Side, Side]
    eight_reached: bool
    mover: int  # Whose turn it is, or was
    phase: str  # opening, take, basic draw, extended draw, act, refill or over
    actions: int  # Left in this turn. With none left while acting, the step is the bonus tile.
    bonus: bool  # Whether the bonus tile can still be earned
    foreign_placed: int
    must_fork: bool
    draw: Draw | None

    def has_support(self, field: int) -> bool:
        return self.garden.ground(field).solid or (field, LOWER) in self.tiles

    def stone_on(self, field: int) -> int | None:
        """The colour of the stone on a field."""
        return next((colour for colour, side in enumerate(self.sides) if field in side.stones), None)

    def discarded(self, colour: int) -> Counter[str]:
        """The tiles that a colour lost to pierces."""
        return Counter(SUPPLY) - self.sides[colour].pool - tiles_in_sight(self.sides, self.tiles.values(), colour)


def tiles_in_sight(sides: tuple[Side, Side], tiles: Iterable[Tile], colour: int) -> Counter[str]:
    """A colour's tiles on the board, in both hands and face up in the patches."""
    side = sides[colour]
    laid = Counter(tile.kind for tile in tiles if tile.colour == colour)
    return laid + side.hand + side.patch + side.mixed + sides[1 - colour].foreign


def decode(core: compiled.Creepers, garden: Garden, limit: int, state: bytes) -> Board:
    progress = core.progress_of(state)
    phase = _PHASES[progress["phase"]]
    tiles = [Tile(colour, level, SHAPES[shape], Exit(*entry)) for colour, level, shape, entry in core.tiles_of(state)]
    bright, dark = core.sides_of(state)
    into = "hand" if phase.endswith("draw") else "mixed patch" if progress["fills_mixed"] else "own patch"
    return Board(
        garden=garden,
        limit=limit,
        tiles={(tile.field, tile.level): tile for tile in tiles},
        ends=[End(colour, Exit(*end), live) for colour, end, live in core.ends_of(state)],
        sides=(_side(bright), _side(dark)),
        eight_reached=bool(progress["eight_reached"]),
        mover=progress["mover"],
        phase=phase,
        actions=progress["actions"],
        bonus=bool(progress["bonus"]),
        foreign_placed=progress["foreign_placed"],
        must_fork=bool(progress["must_fork"]),
        draw=None if phase in ("take", "act", "over") else Draw(progress["drawing"], phase == "extended draw", into),
    )


def _side(packed: Mapping[str, Any]) -> Side:
    counts = {name: +Counter(dict(zip(KINDS, packed[name], strict=False))) for name in _COUNTS}
    return Side(**{**packed, **counts})
