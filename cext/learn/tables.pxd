# The tables of tuples.pxd while they learn. An entry is moved at once, by a step in proportion to its `rate`, which is
# 1 / sqrt(1 + 0.1 n) if it has been met n times of late. So a rare pattern learns from a few samples, and a common one
# averages over many.

from libc.stdint cimport uint16_t

from trellis.cext.net.tuples cimport Tuples, entry_of


cdef struct ValueEntry:
    float early, late
    float rate


cdef struct MoveEntry:
    float logit
    float rate


cdef inline float once_more(float rate) noexcept nogil:
    return rate - <float>0.05 * rate * rate * rate


cdef inline ValueEntry look_up(
    const Tuples* tuples, const uint16_t* indices, const ValueEntry* table, int heads
) noexcept nogil:
    """The sum of a position's entries. `table` points at one head's first."""
    cdef const ValueEntry* entry
    cdef ValueEntry total = ValueEntry(0, 0, 0)
    cdef int number
    for number in range(tuples.count):
        entry = table + heads * entry_of(tuples, indices, number)
        total.early += entry.early
        total.late += entry.late
        total.rate += entry.rate
    return total


cdef inline void move_values(
    const Tuples* tuples, const uint16_t* indices, ValueEntry* table, int heads, float phase, float step
) noexcept nogil:
    """A quarter of the step goes to both phases alike, since they have much in common."""
    cdef ValueEntry* entry
    cdef float early = step * (1 - <float>0.75 * phase), late = step * (<float>0.25 + <float>0.75 * phase), rate
    cdef int number
    for number in range(tuples.count):
        entry = table + heads * entry_of(tuples, indices, number)
        rate = entry.rate
        entry[0] = ValueEntry(entry.early + rate * early, entry.late + rate * late, once_more(rate))


cdef inline void move_logit(MoveEntry* entry, float step) noexcept nogil:
    entry[0] = MoveEntry(entry.logit + entry.rate * step, once_more(entry.rate))
