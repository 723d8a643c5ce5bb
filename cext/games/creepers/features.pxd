# Creepers: a position as the bits that a net reads.
#
# Each colour has five planes of three words (lower tiles, upper tiles, stones, the targets of the ends that take a
# straight, the targets of the other live ends), and then words of thermometers: a count of n sets the n lowest bits of
# its slot, so that a small change flips few bits.

from libc.stdint cimport uint8_t, uint64_t

from trellis.cext.bits.wide cimport Wide, no_cells, one_cell, word_of
from trellis.cext.bits.word cimport bit
from trellis.cext.games.creepers.ends cimport fitting_shapes, shapes_left
from trellis.cext.games.creepers.evaluation cimport MEASURES, PACES, WAITING, next_to_act, pace_of
from trellis.cext.games.creepers.moves cimport stones_of
from trellis.cext.games.creepers.state cimport (
    BASIC_DRAW, EXTENDED_DRAW, KINDS, LIFT, LOWER, PLAIN, STRAIGHT, TURN, UPPER, Board, End, Garden, Side, basic_count,
    target_of,
)

cdef enum:
    PLANE_WORDS = 5 * 3
    MEASURE_WORDS = 4  # A byte for each measure
    SIDE_WORDS = PLANE_WORDS + 3 + MEASURE_WORDS
    FEATURE_WORDS = 2 * SIDE_WORDS + 1
    STAGES = 2 * PACES


cdef inline uint64_t thermometer(int count, int width) noexcept nogil:
    return bit(min(count, width)) - 1


cdef inline uint64_t thermometers(const uint8_t* counts, int slots, int width) noexcept nogil:
    cdef uint64_t word = 0
    cdef int slot
    for slot in range(slots):
        word |= thermometer(counts[slot], width) << width * slot
    return word


cdef inline void write_planes(const Board* board, const Garden* garden, int colour, uint64_t* words) noexcept nogil:
    cdef Wide planes[5]
    cdef int i, shapes
    cdef End end
    planes[0], planes[1] = board.laid[colour][LOWER], board.laid[colour][UPPER]
    planes[2] = stones_of(&board.sides[colour])
    planes[3] = planes[4] = no_cells()
    for i in range(board.end_count[colour]):
        end = board.ends[colour][i]
        shapes = fitting_shapes(board, garden, colour, end)
        if shapes & shapes_left(&board.sides[colour]):
            planes[3 + (shapes != PLAIN)] |= one_cell(target_of(end))
    for i in range(PLANE_WORDS):
        words[i] = word_of(planes[i // 3], i % 3)


cdef inline void write_counts(const Side* side, int limit, uint64_t* words) noexcept nogil:
    words[0] = thermometer(limit - side.score, 50) | <uint64_t>(side.forked | side.sticks_scored << 1) << 50
    words[1] = (thermometers(side.hand, KINDS, 6) | thermometers(side.foreign, 2, 6) << 36
                | thermometers(side.patch, 2, 2) << 48 | thermometers(side.mixed, 2, 2) << 52)
    words[2] = (thermometers(&side.pool[LIFT], 4, 8) | thermometer(side.pool[STRAIGHT] + 1 >> 1, 8) << 32
                | thermometer(side.pool[TURN] + 3 >> 2, 10) << 40 | thermometer(basic_count(side.pool), 12) << 50)


cdef inline void write_features(const Board* board, const Garden* garden, int measures[2][MEASURES],
                                uint64_t* words) noexcept nogil:
    cdef uint64_t* side_words
    cdef int colour, i
    for colour in range(2):
        side_words = words + SIDE_WORDS * colour
        write_planes(board, garden, colour, side_words)
        write_counts(&board.sides[colour], garden.limit, side_words + PLANE_WORDS)
        side_words += SIDE_WORDS - MEASURE_WORDS
        for i in range(MEASURE_WORDS):
            side_words[i] = 0
        for i in range(1, MEASURES):  # The score has a word of its own.
            side_words[i >> 3] |= thermometer(measures[colour][i], 8) << 8 * (i & 7)
    words[2 * SIDE_WORDS] = (
        board.eight_reached | board.turn.must_fork << 1 | board.turn.bonus << 2 | board.turn.took_mixed << 3
        | (board.turn.phase == BASIC_DRAW) << 4 | thermometer(board.turn.foreign_placed, 2) << 5)


cdef inline int stage_of(const Board* board) noexcept nogil:
    """Who acts next, at which pace. The slot of the waiting pace serves for the draws into the hand."""
    cdef int colour = next_to_act(board)
    cdef bint drawing = board.turn.phase == BASIC_DRAW or board.turn.phase == EXTENDED_DRAW
    return PACES * colour + (WAITING if drawing else pace_of(board, colour))
