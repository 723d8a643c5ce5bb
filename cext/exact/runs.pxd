# The steps of a game as a graph over an index, stored so compactly that a sweep need not ask the rules.
#
# A run is a stretch of positions in which the same side acts and each successor's number is one more than it was for
# the position before. Only the first position's successors are stored, after the header:
#
#     Run | uint32 target[steps] | float odds[steps], if chance acts
#
# A finished game has no number, so the three results get LONGEST_RUN numbers each, after those of the index.
#
# A listing (listing.pyx) has runs of one position, and may have more results. Where the odds of a run differ, one of
# length 0 follows it, which holds in place of its targets what single precision has left of each.

from libc.stdint cimport uint8_t, uint16_t, uint32_t

from trellis.cext.game cimport CHANCE


cdef enum:
    LONGEST_RUN = 32


cdef struct Run:
    uint32_t first
    uint8_t length
    uint8_t turn
    uint16_t steps


cdef inline uint32_t* targets_of(const Run* run) noexcept nogil:
    return <uint32_t*>(run + 1)


cdef inline float* odds_of(const Run* run) noexcept nogil:
    return <float*>(targets_of(run) + run.steps)


cdef inline Run* following(const Run* run) noexcept nogil:
    return <Run*>(targets_of(run) + (2 * run.steps if run.turn == CHANCE else run.steps))


cdef inline uint32_t result_number(uint32_t size, int half_points) noexcept nogil:
    return size + LONGEST_RUN * half_points
