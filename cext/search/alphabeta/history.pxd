# How often each move has cut the search off of late, from -1 to 1: anywhere, and after each of the two steps before it.

from libc.string cimport memset

from trellis.cext.game cimport Move

cdef enum:
    CONTINUATION_BITS = 16  # The rows for all earlier steps overlap in a table of this size.


cdef struct History:  # One player's rows in one position, by move
    float* anywhere
    float* replies  # After the last step
    float* sequels  # After the one before


cdef inline size_t history_size(int action_count) noexcept nogil:
    return (3 * action_count + (1 << CONTINUATION_BITS)) * sizeof(float)


cdef inline void clear_history(float* tables, int action_count) noexcept nogil:
    memset(tables, 0, history_size(action_count))


cdef inline History history_for(float* tables, int action_count, int player, Move last, Move before) noexcept nogil:
    cdef float* continuations = tables + 2 * action_count
    return History(tables + player * action_count, continuations + row_of(4 * last + player),
                   continuations + row_of(4 * before + 2 + player))


cdef inline unsigned row_of(unsigned key) noexcept nogil:
    return key * 2654435761U >> 32 - CONTINUATION_BITS


cdef inline void note_cutoff(History history, int depth, Move move, const Move* failed, int count) noexcept nogil:
    """Continuations are met more seldom, so they learn faster."""
    cdef float rate = <float>min(depth * depth + 4, 40) / 64
    nudge(history.anywhere, <float>min(depth * depth, 64) / 256, move, failed, count)
    nudge(history.replies, rate, move, failed, count)
    nudge(history.sequels, rate, move, failed, count)


cdef inline void nudge(float* row, float rate, Move move, const Move* failed, int count) noexcept nogil:
    """Move the entry of a move that cut off towards 1, and those of the moves that failed to towards -1."""
    cdef int i
    row[move] += rate * (1 - row[move])
    for i in range(count):
        row[failed[i]] -= rate * (1 + row[failed[i]])
