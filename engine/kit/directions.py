"""Directions, as the board is seen in its picture: north is up."""

_OPPOSITES = {"N": "S", "NE": "SW", "E": "W", "SE": "NW", "FORWARD": "BACKWARD"}
_OPPOSITES |= {back: forth for forth, back in _OPPOSITES.items()}
_MADE: dict[tuple[str, ...], "Direction"] = {}


class Direction:
    """One step on a grid, or a sum of them: `N + N + E` is a knight's leap, `3 * FORWARD` three cells of a track."""

    __slots__ = ("units",)
    units: tuple[str, ...]

    def __new__(cls, *units: str) -> "Direction":
        """There is one object for each sum, so that comparing and looking up directions runs no Python."""
        made = super().__new__(cls)
        made.units = tuple(sorted(units))
        return _MADE.setdefault(made.units, made)

    def __reduce__(self) -> tuple[object, ...]:
        return Direction, self.units

    def __add__(self, other: "Direction") -> "Direction":
        if not isinstance(other, Direction):
            return NotImplemented
        return Direction(*self.units, *other.units)

    def __neg__(self) -> "Direction":
        return Direction(*(_OPPOSITES[unit] for unit in self.units))

    def __mul__(self, times: int) -> "Direction":
        if abs(times) > 1000:
            raise ValueError(f"no grid is {abs(times)} steps long")
        return Direction(*(self if times >= 0 else -self).units * abs(times))

    __rmul__ = __mul__

    def __repr__(self) -> str:
        return " + ".join(self.units) or "0 * N"


N, NE, E, SE, S, SW, W, NW = COMPASS = tuple(map(Direction, ("N", "NE", "E", "SE", "S", "SW", "W", "NW")))
FORWARD, BACKWARD = Direction("FORWARD"), Direction("BACKWARD")
STRAIGHT = (N, E, S, W)
DIAGONAL = (NE, SE, SW, NW)
KNIGHT = tuple(COMPASS[index] + COMPASS[index - 1] for index in range(8))

Directions = Direction | tuple[Direction, ...] | list[Direction] | None
