# Creepers: the turnings and mirrorings that map a garden onto itself, with the colours kept or swapped.

from libc.string cimport memset

from trellis.cext.bits.square cimport FIELDS, mapped_field, mapped_heading, mirrors
from trellis.cext.game cimport Move
from trellis.cext.games.creepers.ends cimport find_ends
from trellis.cext.games.creepers.play cimport toggle_tile
from trellis.cext.games.creepers.state cimport (
    AHEAD, BRIGHT_WON, DARK_WON, END_TURN, LEFT, LIFTING, REMOVALS, RIGHT, SHAPES, STONE_MOVES, Board, End, Garden,
    Side, Tile, colour_of, end_at, entry_of, heading_of, level_of, placement, shape_of, stone_move, target_of, tile_at,
)


cdef struct Symmetry:
    int motion  # As in square.pxd
    bint swaps


cdef inline End mapped_end(End end, int motion) noexcept nogil:
    return end_at(mapped_field(target_of(end), motion), level_of(end), mapped_heading(heading_of(end), motion))


cdef inline int mapped_shape(int shape, int motion) noexcept nogil:
    if shape >= LIFTING or not mirrors(motion):
        return shape
    return shape & AHEAD | (RIGHT if shape & LEFT else 0) | (LEFT if shape & RIGHT else 0)


cdef inline int mapped_stone(const Side* side, int stone, int motion) noexcept nogil:
    """Stones are kept in rising order, which a motion may reverse."""
    return stone ^ (mapped_field(side.stones[0], motion) > mapped_field(side.stones[1], motion))


cdef inline bint preserves(const Garden* garden, Symmetry symmetry) noexcept nogil:
    cdef int field, image, colour, other
    for field in range(FIELDS):
        image = mapped_field(field, symmetry.motion)
        if garden.points[field] != garden.points[image] or garden.barred[field][0] != garden.barred[image][0]:
            return False
    for colour in range(2):
        other = colour ^ symmetry.swaps
        if mapped_end(garden.starts[colour], symmetry.motion) != garden.starts[other]:
            return False
        for field in range(2):
            image = mapped_field(garden.sticks[colour][field], symmetry.motion)
            if image != garden.sticks[other][0] and image != garden.sticks[other][1]:
                return False
    return True


cdef inline void map_board(const Board* board, const Garden* garden, Symmetry symmetry, Board* image) noexcept nogil:
    cdef int motion = symmetry.motion, colour, stone, field, level
    cdef const Side* side
    cdef Tile tile
    cdef End entry
    memset(image, 0, sizeof(Board))
    image.turn, image.eight_reached = board.turn, board.eight_reached
    image.turn.mover ^= symmetry.swaps
    image.drawn_first = board.drawn_first ^ symmetry.swaps
    if symmetry.swaps and board.turn.phase >= DARK_WON:
        image.turn.phase = DARK_WON + BRIGHT_WON - board.turn.phase
    for field in range(FIELDS):
        for level in range(2):
            tile = board.tiles[field][level]
            if tile:
                entry = mapped_end(entry_of(tile, field), motion)
                toggle_tile(image, target_of(entry), level,
                            tile_at(entry, colour_of(tile) ^ symmetry.swaps, mapped_shape(shape_of(tile), motion)))
    for colour in range(2):
        side = &board.sides[colour ^ symmetry.swaps]
        image.sides[colour] = side[0]
        for stone in range(2):
            image.sides[colour].stones[mapped_stone(side, stone, motion)] = mapped_field(side.stones[stone], motion)
        find_ends(image, garden, colour)


cdef inline Move map_move(const Board* board, int motion, Move move) noexcept nogil:
    cdef int mover = board.turn.mover
    if move < STONE_MOVES:
        return placement(mapped_end(move // SHAPES, motion), mapped_shape(move % SHAPES, motion))
    if move < REMOVALS:
        return stone_move(mapped_stone(&board.sides[mover], (move - STONE_MOVES) // FIELDS, motion),
                          mapped_field((move - STONE_MOVES) % FIELDS, motion))
    return REMOVALS + mapped_stone(&board.sides[1 - mover], move - REMOVALS, motion) if move < END_TURN else move
