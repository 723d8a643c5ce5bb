# What self-play hands to the fit. Samples lie side by side in one buffer, each followed by its state, and both fill
# whole words.

from libc.stdint cimport uint16_t

from trellis.cext.game cimport Game, Move

cdef enum:
    BREADTH = 16  # The most moves that self-play looks at in one position
    ALL_SHARES = 65000


cdef struct Sample:
    float target  # The first player's expected score; being an estimate without bias, it may lie outside 0 to 1.
    int count  # Of moves; 0 where there was no choice
    Move moves[BREADTH]
    uint16_t shares[BREADTH]  # How likely each is to be the best, out of ALL_SHARES


cdef inline Py_ssize_t sample_size(Game game) noexcept:
    return sizeof(Sample) + (game.state_size + 7) // 8 * 8
