"""Breakthrough's observation. Like the actions, it is turned over for Black, so that the observer goes up."""

from trellis.cext.game import Game
from trellis.rules.planes import Features, Planes, bit


def planes_of(core: Game) -> Planes:
    rows = [range(8 * rank, 8 * rank + 8) for rank in reversed(range(8))]
    planes = Planes(core, rows, Features.ALWAYS)
    planes.views[1] = rows[::-1]
    # The features hold each player's pieces as that player sees them.
    planes.add_each("piece", lambda player, cell: bit(planes.features_at + 8 * player, cell ^ 56 * player))
    return planes
