# A position of Centerpede as the bits that a net reads.
#
# Each side has five planes of the whole board, three windows around its Queen, and two words of counts. What a net
# learns from a window holds wherever the Queen stands.

from libc.stdint cimport uint16_t, uint32_t, uint64_t
from libc.string cimport memcpy, memset

from trellis.cext.bits.wide cimport Wide, has_cell, one_cell, word_of
from trellis.cext.game cimport FIRST, SECOND
from trellis.cext.games.centerpede.evaluation cimport Measures, pieces_of
from trellis.cext.games.centerpede.rules cimport Board, goal_of, progress

cdef enum:
    PLANES = 5
    SIDE_WORDS = 25  # Four for each plane, and one for each window and each word of counts
    REACH = 3  # Of a window, from its middle


cdef inline uint64_t with_gauge(uint64_t word, int level, int width) noexcept nogil:
    """Append `width` bits of which the lowest `level` are set, so that a small change flips few."""
    return word << width | (<uint64_t>1 << min(level, width)) - 1


cdef inline uint64_t counts_of(const Board* board, int side, const Measures* measures) noexcept nogil:
    cdef uint64_t word = with_gauge(0, measures.actions, 20)
    word = with_gauge(word, measures.arrives_first, 1)
    word = with_gauge(word, board.reserve[side], 14)
    word = with_gauge(word, measures.exits, 4)
    word = with_gauge(word, measures.safe_exits, 3)
    word = with_gauge(word, measures.stuck_workers, 2)
    word = with_gauge(word, measures.stuck_heads, 2)
    word = with_gauge(word, measures.cornered_workers, 2)
    word = with_gauge(word, measures.cornered_heads, 3)
    word = with_gauge(word, measures.workers, 6)
    return with_gauge(word, measures.heads - 1, 4)


cdef inline uint64_t prospects_of(const Board* board, int side, const Measures* measures) noexcept nogil:
    cdef uint64_t word = with_gauge(0, progress(board.queen[side], side) >> 1, 14)
    word = with_gauge(word, has_cell(pieces_of(board, 1 - side), goal_of(side)), 1)
    word = with_gauge(word, max(6 - measures.defenders, 0), 6)
    word = with_gauge(word, max(10 - measures.slides, 0), 10)
    return with_gauge(word, max(12 - measures.steps, 0) >> 1, 6)


cdef inline uint64_t window(Wide plane, int middle) noexcept nogil:
    """Seven files of seven cells around a cell, a byte for each file."""
    cdef uint16_t files[16 + 2 * REACH]
    cdef uint64_t word = 0
    cdef int i
    memset(files, 0, sizeof(files))
    memcpy(files + REACH, &plane, sizeof(plane))
    for i in range(2 * REACH + 1):
        word |= <uint64_t>(<uint32_t>files[(middle >> 4) + i] << REACH >> (middle & 15) & 127) << 8 * i
    return word


cdef inline void write_side(const Board* board, int side, const Measures* measures, uint64_t* words) noexcept nogil:
    cdef Wide chains = board.chains[side]
    cdef Wide planes[PLANES]
    cdef int plane, index
    planes[0] = board.workers[side]
    planes[1] = chains & ~board.heads
    planes[2] = chains & board.heads & ~board.leading
    planes[3] = chains & board.leading
    planes[4] = one_cell(board.queen[side])
    for plane in range(PLANES):
        for index in range(4):
            words[4 * plane + index] = word_of(planes[plane], index)
    words += 4 * PLANES
    words[0] = window(pieces_of(board, side) ^ planes[4], board.queen[side])
    words[1] = window(board.workers[1 - side], board.queen[side])
    words[2] = window(board.chains[1 - side], board.queen[side])
    words[3] = counts_of(board, side, measures)
    words[4] = prospects_of(board, side, measures)


cdef inline void write_features(const Board* board, const Measures* sides, uint64_t* words) noexcept nogil:
    write_side(board, FIRST, &sides[FIRST], words)
    write_side(board, SECOND, &sides[SECOND], words + SIDE_WORDS)
