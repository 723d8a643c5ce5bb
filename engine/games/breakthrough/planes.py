"""Breakthrough's observation. Like the actions, it is turned over for Black, so that the observer goes up."""

from trellis.cext.game import Game
from trellis.rules.planes import Planes, bit

_SIDE = 16  # In the Board of cext/games/breakthrough/core.pyx


def planes_of(core: Game) -> Planes:
    rows = [range(8 * rank, 8 * rank + 8) for rank in reversed(range(8))]
    planes = Planes(core, rows)
    planes.views[1] = rows[::-1]
    planes.add_each_by_side("piece", _SIDE, lambda side, player, cell: bit(8 * (player ^ side), cell ^ 56 * side))
    return planes
