"""Connect Four's observation."""

from trellis.cext.game import Game
from trellis.games.connect4.board import COLUMNS, ROWS
from trellis.rules.planes import Features, Planes, bit


def planes_of(core: Game) -> Planes:
    rows = [[7 * column + row for column in range(COLUMNS)] for row in reversed(range(ROWS))]
    planes = Planes(core, rows, Features.ALWAYS)
    planes.add_each("stone", lambda player, cell: bit(planes.features_at + 8 * player, cell))
    return planes
