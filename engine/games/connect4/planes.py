"""Connect Four's observation."""

from trellis.cext.game import Game
from trellis.games.connect4.board import COLUMNS, ROWS
from trellis.rules.planes import Planes, bit

_STONES = 16  # Their count, in the Board of cext/games/connect4/core.pyx


def planes_of(core: Game) -> Planes:
    rows = [[7 * column + row for column in range(COLUMNS)] for row in reversed(range(ROWS))]
    planes = Planes(core, rows)
    planes.add_each_by_side("stone", _STONES, lambda side, player, cell: bit(8 * (player ^ side), cell))
    return planes
