"""The observation of CUPS."""

from trellis.cext.game import Game
from trellis.rules.planes import Planes, bit, byte, constant, equals

_PIECES, _STASH, _GRAVEYARD, _FIGHT, _PASSES = 0, 32, 34, 38, 39  # In the Board of cext/games/cups/rules.pxd


def planes_of(core: Game, rows: int, columns: int) -> Planes:
    planes = Planes(core, [[8 * column + row for column in range(columns)] for row in range(rows)])
    planes.add_each("piece", lambda player, square: bit(_PIECES + 16 * player, square))
    planes.add("fight", lambda square: equals(_FIGHT, square) if square else constant(0))
    planes.add_numbers("stash", [byte(_STASH), byte(_STASH + 1)])
    planes.add_numbers("graveyard", [byte(_GRAVEYARD), byte(_GRAVEYARD + 1)])
    planes.add_number("passes", byte(_PASSES))
    return planes
