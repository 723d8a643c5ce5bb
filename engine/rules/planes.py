"""How a game describes its observation: planes on its grid, each cell of which is read from the flat state."""

from collections.abc import Callable, Iterator, Sequence
from functools import partial
from typing import NamedTuple

from trellis.cext.game import Game

Rows = Sequence[Sequence[int | None]]  # The game's own number for each cell, from the top left; None is a gap.


class Probe(NamedTuple):
    """A look at one byte. It answers `gives` if the masked byte is as wanted, and else 0."""

    offset: int
    mask: int
    wanted: int
    gives: int = 1  # 0 for the masked byte itself


Reading = tuple[Probe, ...]  # The answers are joined by AND, so `+` makes the reading "both".


class Narrowing(NamedTuple):  # As in encoder.pxd
    offset: int
    width: int
    is_signed: bool
    divisor: int


def byte(offset: int) -> Reading:
    return (Probe(offset, 255, 0, 0),)


def bit(offset: int, index: int) -> Reading:
    """One of the bits that start at a byte."""
    return (Probe(offset + index // 8, 1 << index % 8, 1 << index % 8),)


def equals(offset: int, value: int, width: int = 1) -> Reading:
    return tuple(Probe(offset + place, 255, value >> 8 * place & 255) for place in range(width))


def constant(value: int) -> Reading:
    return (Probe(0, 0, 0, value),)


class Planes:
    """The planes of an observation, in order."""

    def __init__(self, core: Game, rows: Rows, *, features: bool = False) -> None:
        """With `features`, the core's features and stage can be read too."""
        self.core, self.features = core, features
        self.views = [rows] * core.player_count  # A game whose actions are turned round for a player turns these too.
        self.stage_at = -(-core.state_size // 8) * 8  # Holds the stage plus 1, or 0 without features.
        self.features_at = self.stage_at + 8
        self.narrowed_at = self.features_at + (8 * core.feature_words if features else 0)
        self.narrowings: dict[Narrowing, int] = {}
        self.side_at: int | None = None
        self._planes: list[tuple[str, Callable[[int, int, int], Reading]]] = []  # Read by side, observer and cell

    def add(self, name: str, read: Callable[[int], Reading]) -> None:
        """A plane that is the same for all players. `read` gets a cell."""
        self._planes.append((name, lambda side, observer, cell: read(cell)))

    def add_each(self, name: str, read: Callable[[int, int], Reading]) -> None:
        """A plane for each player: the observer, and then the others in the order of their turns.

        `read` gets a player and a cell.
        """
        self._add_each(name, lambda side, player, cell: read(player, cell))

    def add_each_by_side(self, name: str, side_at: int, read: Callable[[int, int, int], Reading]) -> None:
        """The same for a state that is kept from one player's side, as the lowest bit of a byte says.

        `read` gets that side, a player and a cell.
        """
        self.side_at = side_at
        self._add_each(name, read)

    def add_number(self, name: str, reading: Reading) -> None:
        """A plane with one value in all cells."""
        self.add(name, lambda cell: reading)

    def add_numbers(self, name: str, readings: Sequence[Reading]) -> None:
        """The same for each player."""
        self.add_each(name, lambda player, cell: readings[player])

    def add_seats(self) -> None:
        """For each player but the first, a plane that is set if that is the observer."""
        for seat in range(1, self.core.player_count):
            self._planes.append((f"seat {seat + 1}", partial(_sits_at, seat)))

    def narrowed(self, offset: int, width: int, is_signed: bool, divisor: int = 1) -> Reading:
        """A number of any width, divided, and clipped to 0 to 255."""
        if (width, is_signed, divisor) == (1, False, 1):
            return byte(offset)
        index = self.narrowings.setdefault(Narrowing(offset, width, is_signed, divisor), len(self.narrowings))
        return byte(self.narrowed_at + index)

    @property
    def names(self) -> tuple[str, ...]:
        return tuple(name for name, _ in self._planes)

    def readings(self, observer: int, side: int) -> Iterator[Reading]:
        """Of each byte of a player's observation."""
        cells, gap = [cell for row in self.views[observer] for cell in row], constant(0)
        return (gap if cell is None else read(side, observer, cell) for _, read in self._planes for cell in cells)

    def _add_each(self, name: str, read: Callable[[int, int, int], Reading]) -> None:
        count = self.core.player_count

        def relative(ahead: int, side: int, observer: int, cell: int) -> Reading:
            return read(side, (observer + ahead) % count, cell)

        for ahead in range(count):
            whose = "own" if ahead == 0 else "opponent's" if count == 2 else f"opponent {ahead}'s"
            self._planes.append((f"{whose} {name}", partial(relative, ahead)))


def planes_of_features(core: Game, count: int | None = None) -> Planes:
    """For a game without a grid: a plane of one cell for each feature and stage, or else for each bit of the state."""
    planes = Planes(core, [[0]], features=True)
    if core.feature_words:
        for index in range(64 * core.feature_words if count is None else count):
            planes.add_number(f"feature {index}", bit(planes.features_at, index))
    else:
        for index in range(8 * core.state_size):
            planes.add_number(f"bit {index}", bit(0, index))
    for stage in range(core.stage_count):
        planes.add_number(f"stage {stage}", equals(planes.stage_at, stage + 1, width=3))
    return planes


def _sits_at(seat: int, side: int, observer: int, cell: int) -> Reading:
    return constant(seat == observer)
