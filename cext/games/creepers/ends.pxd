# Creepers: where the vines end, and which tiles fit there.

from trellis.cext.bits.square cimport OUTSIDE, opposite
from trellis.cext.bits.wide cimport Wide, any_cell, first_cell, no_cells, one_cell
from trellis.cext.bits.word cimport lowest
from trellis.cext.games.creepers.state cimport (
    LIFT, LIFTING, LIFTS, LOWER, PIERCE, PIERCES, PIERCING, PLAIN, UPPER, Board, End, Garden, Side, Tile, colour_of,
    end_at, entry_of, exits_of, heading_of, level_of, shape_of, target_of, tile_at,
)


cdef inline bint is_obstacle(const Board* board, const Garden* garden, int field, int level) noexcept nogil:
    """Whether this level of a field is taken, solid or off the board."""
    return garden.barred[field][level] | board.tiles[field][level] != 0


cdef inline bint has_support(const Board* board, const Garden* garden, int field) noexcept nogil:
    return is_obstacle(board, garden, field, LOWER)


cdef inline bint belongs_to(Tile tile, int colour) noexcept nogil:
    return (tile != 0) & (colour_of(tile) == colour)


cdef inline bint has_arm(Tile tile, int side) noexcept nogil:
    cdef int heading = heading_of(entry_of(tile, 0))
    return side == opposite(heading) or exits_of(shape_of(tile), heading) >> side & 1


cdef inline bint would_join(const Board* board, const Garden* garden, int colour, End end) noexcept nogil:
    """Whether a pierce at this end would lead into an arm of the other colour."""
    cdef const Tile* beyond = board.tiles[garden.beyond[target_of(end)][heading_of(end)]]
    cdef int level
    for level in range(2):
        if belongs_to(beyond[level], 1 - colour) and has_arm(beyond[level], opposite(heading_of(end))):
            return True
    return False


cdef inline int fitting_shapes(const Board* board, const Garden* garden, int colour, End end) noexcept nogil:
    """The set of shapes that could go on an end, stones and hands aside."""
    cdef const Tile* tiles = board.tiles[target_of(end)]
    cdef Tile victim = tiles[level_of(end)]
    cdef bint foreign = belongs_to(victim, 1 - colour)
    cdef int shapes = 0
    if not is_obstacle(board, garden, target_of(end), level_of(end)):  # From above, a tile drops where it must.
        return PLAIN
    if level_of(end) == LOWER:
        if tiles[UPPER]:
            return 0
        shapes = LIFTS
    if foreign and shape_of(victim) == PIERCING:
        return 0
    return shapes | PIERCES if foreign and not would_join(board, garden, colour, end) else shapes


cdef inline int landing_level(const Board* board, const Garden* garden, End end, int shape) noexcept nogil:
    return level_of(end) if shape == PIERCING else has_support(board, garden, target_of(end))


cdef inline int shapes_left(const Side* side) noexcept nogil:
    """The shapes that keep an end alive."""
    return (PLAIN | (LIFTS if side.pool[LIFT] + side.hand[LIFT] else 0)
            | (PIERCES if side.pool[PIERCE] + side.hand[PIERCE] else 0))


cdef inline bint is_live(const Board* board, const Garden* garden, int colour, End end) noexcept nogil:
    return fitting_shapes(board, garden, colour, end) & shapes_left(&board.sides[colour]) != 0


cdef inline bint has_live_end(const Board* board, const Garden* garden, int colour) noexcept nogil:
    cdef int i
    for i in range(board.end_count[colour]):
        if is_live(board, garden, colour, board.ends[colour][i]):
            return True
    return False


cdef inline Wide fronts(const Board* board, int colour) noexcept nogil:
    """The targets of a colour's ends."""
    cdef Wide targets = no_cells()
    cdef int i
    for i in range(board.end_count[colour]):
        targets |= one_cell(target_of(board.ends[colour][i]))
    return targets


cdef inline int source_of(const Garden* garden, End end) noexcept nogil:
    """The field that an exit comes from."""
    return garden.beyond[target_of(end)][opposite(heading_of(end))]


cdef inline int colour_at(const Board* board, const Garden* garden, End end) noexcept nogil:
    cdef Tile source = board.tiles[source_of(garden, end)][level_of(end)]
    return colour_of(source) if source else end == garden.starts[1]


cdef inline bint is_used(const Board* board, int colour, End exit) noexcept nogil:
    cdef const Tile* tiles = board.tiles[target_of(exit)]
    cdef Tile entered = tile_at(exit, colour, 0)
    return 0 < tiles[LOWER] ^ entered < 16 or 0 < tiles[UPPER] ^ entered < 16  # Only the shape may differ.


# ---- The sorted list of each colour's ends

cdef inline void add_end(Board* board, int colour, End end) noexcept nogil:
    cdef End* ends = board.ends[colour]
    cdef int i = board.end_count[colour]
    board.end_count[colour] += 1
    while i and ends[i - 1] > end:
        ends[i] = ends[i - 1]
        i -= 1
    ends[i] = end


cdef inline void drop_ends_of(Board* board, const Garden* garden, int colour, int field, int level) noexcept nogil:
    """Take the ends of one tile off the list."""
    cdef End* ends = board.ends[colour]
    cdef End end
    cdef int kept = 0, i
    for i in range(board.end_count[colour]):
        end, ends[i] = ends[i], 0
        if source_of(garden, end) != field or level_of(end) != level:
            ends[kept] = end
            kept += 1
    board.end_count[colour] = kept


cdef inline void use_end(Board* board, const Garden* garden, int colour, End end) noexcept nogil:
    """Take an end off the list, and the other two with it if it is a lift's."""
    cdef End* ends = board.ends[colour]
    cdef int source = source_of(garden, end), last = board.end_count[colour] - 1, i
    if shape_of(board.tiles[source][level_of(end)]) == LIFTING:
        drop_ends_of(board, garden, colour, source, UPPER)
        return
    for i in range(last):
        ends[i] = ends[i + (ends[i] >= end)]
    ends[last] = 0
    board.end_count[colour] = last


cdef inline void add_ends_of(Board* board, const Garden* garden, int field, int level) noexcept nogil:
    """List the ends of one tile."""
    cdef Tile tile = board.tiles[field][level]
    cdef int headings = exits_of(shape_of(tile), heading_of(entry_of(tile, field))), count = 0, i
    cdef End found[3]
    while headings:
        found[count] = end_at(garden.beyond[field][lowest(headings)], level, lowest(headings))
        if not is_used(board, colour_of(tile), found[count]):
            count += target_of(found[count]) != OUTSIDE
        elif shape_of(tile) == LIFTING:
            return
        headings &= headings - 1
    for i in range(count):
        add_end(board, colour_of(tile), found[i])


cdef inline void reopen(Board* board, const Garden* garden, int colour, End entry) noexcept nogil:
    """List the ends that come back when the tile that `entry` led into has been pierced."""
    cdef int source = source_of(garden, entry), level = level_of(entry)
    if belongs_to(board.tiles[source][level], colour):
        drop_ends_of(board, garden, colour, source, level)
        add_ends_of(board, garden, source, level)
    elif entry == garden.starts[colour] and not is_used(board, colour, entry):
        add_end(board, colour, entry)


cdef inline void find_ends(Board* board, const Garden* garden, int colour) noexcept nogil:
    """Fill a colour's empty list from the tiles alone."""
    cdef Wide fields
    cdef int level
    if not is_used(board, colour, garden.starts[colour]):
        add_end(board, colour, garden.starts[colour])
    for level in range(2):
        fields = board.laid[colour][level]
        while any_cell(fields):
            add_ends_of(board, garden, first_cell(fields), level)
            fields ^= one_cell(first_cell(fields))
