# Creepers: which fields a colour can reach with its next few tiles, and what they are worth.
#
# Reach spreads from the ends, one ring for each tile. It ignores headings and the mix of straights and turns in the
# hand, since most hands can go most ways.

from trellis.cext.bits.square cimport OUTSIDE, all_fields, around
from trellis.cext.bits.wide cimport Wide, any_cell, no_cells, one_cell
from trellis.cext.games.creepers_ends cimport belongs_to
from trellis.cext.games.creepers_moves cimport stones_of, tiles_on
from trellis.cext.games.creepers_state cimport LIFT, LOWER, UPPER, Board, Garden


cdef struct Terrain:  # For one colour
    Wide support
    Wide unseen  # The fields with room for a tile that no ring holds yet
    bint can_lift


cdef inline Terrain terrain_of(const Board* board, const Garden* garden, int colour) noexcept nogil:
    cdef Terrain terrain
    terrain.support = garden.solid | tiles_on(board, LOWER)
    terrain.unseen = all_fields() & ~(tiles_on(board, UPPER) | stones_of(&board.sides[1 - colour]))
    terrain.can_lift = board.sides[colour].hand[LIFT] != 0
    return terrain


cdef inline Wide next_ring(Terrain* terrain, Wide ring) noexcept nogil:
    """The fields that take one tile more than those of `ring`."""
    cdef Wide fields = around(ring)
    terrain.unseen &= ~ring
    if not terrain.can_lift:
        fields = fields & ~terrain.support | around(ring & terrain.support)
    return fields & terrain.unseen


cdef inline Wide worth_at_least(const Garden* garden, Wide support, int points) noexcept nogil:
    """The fields on which the next tile earns this many points, from 1 to 5. It earns one more on a support."""
    return garden.worth[points] | garden.worth[points - 1] & support


cdef inline int best_points(const Garden* garden, Wide support, Wide fields) noexcept nogil:
    return (any_cell(fields & worth_at_least(garden, support, 1))
            + any_cell(fields & worth_at_least(garden, support, 2))
            + any_cell(fields & worth_at_least(garden, support, 3)) + 2 * any_cell(fields & garden.worth[5]))


cdef inline int sticks_held(const Board* board, const Garden* garden, int colour) noexcept nogil:
    return (belongs_to(board.tiles[garden.sticks[colour][0]][LOWER], colour)
            + belongs_to(board.tiles[garden.sticks[colour][1]][LOWER], colour))


cdef inline Wide wanted_sticks(const Board* board, const Garden* garden, int colour) noexcept nogil:
    """A colour's bare sticks, as long as it can join the two without a pierce."""
    cdef Wide sticks = one_cell(garden.sticks[colour][0]) | one_cell(garden.sticks[colour][1])
    if (garden.sticks[colour][0] == OUTSIDE or board.sides[colour].sticks_scored
            or any_cell(sticks & board.laid[1 - colour][LOWER])):
        return no_cells()
    return sticks & ~board.laid[colour][LOWER]
