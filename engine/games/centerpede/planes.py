"""Centerpede's observation. A column is a file, and the hexagon is pushed into a square lattice."""

from trellis.cext.game import Game
from trellis.games.centerpede.cells import FILES, NAMES
from trellis.rules.planes import Planes, Reading, bit, byte, constant, equals

# In the Board of cext/games/centerpede/rules.pxd
_WORKERS, _CHAINS, _HEADS, _TAILS, _LEADING = 0, 64, 128, 160, 192
_RESERVE, _ACTIONS_LEFT, _QUEEN = 608, 620, 622


def planes_of(core: Game) -> Planes:
    lines = range(len(FILES))
    rows = [[cell if (cell := 16 * (file + 1) + row) in NAMES else None for file in lines] for row in reversed(lines)]

    def in_chain(player: int, cell: int) -> Reading:
        return bit(_CHAINS + 32 * player, cell)

    planes = Planes(core, rows)
    planes.add_each("worker", lambda player, cell: bit(_WORKERS + 32 * player, cell))
    planes.add_each("centerpede", in_chain)
    planes.add_each("head", lambda player, cell: in_chain(player, cell) + bit(_HEADS, cell))
    planes.add_each("leading head", lambda player, cell: in_chain(player, cell) + bit(_LEADING, cell))
    planes.add_each("tail", lambda player, cell: in_chain(player, cell) + bit(_TAILS, cell))
    planes.add_each("queen", lambda player, cell: equals(_QUEEN + player, cell))
    planes.add_numbers("reserve", [planes.narrowed(_RESERVE + 4 * player, 4, True) for player in range(2)])
    planes.add_number("actions left", byte(_ACTIONS_LEFT))
    planes.add_number("board", constant(1))
    return planes
