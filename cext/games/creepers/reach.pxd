# Creepers: which fields a colour can reach with its next few tiles, and what they are worth.
#
# Reach spreads from the ends, one ring for each tile. It ignores headings and the mix of straights and turns in the
# hand, since most hands can go most ways.

from libc.stdint cimport uint8_t

from trellis.cext.bits.square cimport OUTSIDE, all_fields, around
from trellis.cext.bits.wide cimport Wide, any_cell, no_cells, one_cell
from trellis.cext.games.creepers.ends cimport belongs_to
from trellis.cext.games.creepers.moves cimport stones_of, tiles_on
from trellis.cext.games.creepers.state cimport LIFT, LOWER, UPPER, Board, Garden, Tile


cdef struct Terrain:  # For one colour
    Wide support
    Wide unseen  # The fields with room for a tile that no ring holds yet
    Wide too_high  # The supports, unless the hand holds a lift


cdef inline Terrain terrain_of(const Board* board, const Garden* garden, int colour) noexcept nogil:
    cdef Terrain terrain
    terrain.support = garden.solid | tiles_on(board, LOWER)
    terrain.unseen = all_fields() & ~(tiles_on(board, UPPER) | stones_of(&board.sides[1 - colour]))
    terrain.too_high = no_cells() if board.sides[colour].hand[LIFT] else terrain.support
    return terrain


cdef inline Wide next_ring(Terrain* terrain, Wide ring) noexcept nogil:
    """The fields that take one tile more than those of `ring`."""
    cdef Wide fields = around(ring) & ~terrain.too_high
    if any_cell(ring & terrain.too_high):  # A vine that is up there already goes on without a lift.
        fields |= around(ring & terrain.too_high)
    terrain.unseen &= ~ring
    return fields & terrain.unseen


cdef inline Wide worth_at_least(const Garden* garden, Wide support, int points) noexcept nogil:
    """The fields on which the next tile earns this many points, from 1 to 5. It earns one more on a support."""
    return garden.worth[points] | garden.worth[points - 1] & support


cdef inline int best_points(const Garden* garden, Wide support, Wide fields) noexcept nogil:
    return (any_cell(fields & worth_at_least(garden, support, 1))
            + any_cell(fields & worth_at_least(garden, support, 2))
            + any_cell(fields & worth_at_least(garden, support, 3)) + 2 * any_cell(fields & garden.worth[5]))


cdef struct Quest:  # A colour's way to the points for joining its sticks
    bint open  # Whether it can still earn them without a pierce
    bint half_done
    const uint8_t* steps[2]  # From each field to each bare stick; the same twice if only one is bare
    Wide sticks  # The bare ones; none unless the quest is open


cdef inline Quest quest_of(const Board* board, const Garden* garden, int colour) noexcept nogil:
    cdef int first = garden.sticks[colour][0], second = garden.sticks[colour][1]
    cdef Tile on_first = board.tiles[first][LOWER], on_second = board.tiles[second][LOWER]
    cdef Quest quest
    quest.open = ((first != OUTSIDE) & (not board.sides[colour].sticks_scored) & (not on_first or not on_second)
                  & (not belongs_to(on_first, 1 - colour)) & (not belongs_to(on_second, 1 - colour)))
    quest.half_done = quest.open & (on_first | on_second != 0)
    quest.steps[0] = &garden.stick_steps[colour][on_first != 0][0]
    quest.steps[1] = &garden.stick_steps[colour][on_second == 0][0]
    quest.sticks = (one_cell(first) | one_cell(second)) & ~board.laid[colour][LOWER] if quest.open else no_cells()
    return quest


cdef inline int steps_to_stick(const Quest* quest, int field) noexcept nogil:
    return min(quest.steps[0][field], quest.steps[1][field])
