# What self-play hands to the fit. Samples lie side by side in one buffer, each followed by its state, and both fill
# whole words.

from libc.stdint cimport int64_t, uint16_t

from trellis.cext.game cimport MAX_PLAYERS, Game, Move

cdef enum:
    BREADTH = 16  # The most moves that self-play looks at in one position
    ALL_SHARES = 65000


cdef struct Sample:
    # Expected returns, or NaN if only the moves are learned. Being estimates without bias, they may be impossible.
    float targets[MAX_PLAYERS]
    int64_t count  # Of moves; 0 where there was no choice
    Move moves[BREADTH]
    uint16_t shares[BREADTH]  # How likely each is to be the best, out of ALL_SHARES


cdef inline Py_ssize_t sample_size(Game game) noexcept:
    return sizeof(Sample) + (game.state_size + 7) // 8 * 8
