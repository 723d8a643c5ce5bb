"""Two numbers for every position of an index, and the sweeps that improve them.

The *lead* is the first player's expected score less a half. It starts at 0, which is what endless play is worth.

The *distance* tells equally good moves apart. The side that leads shortens it, using only its best moves, and the
other side lengthens it, using any:

    below GAMBLE    the game ends within this many steps, whatever chance does
    GAMBLE + n      in n steps comes a chance step that matters, or that a quicker end depends on
    ENDLESS         the side that leads cannot get any further

A lead whose distance is ENDLESS is an illusion, kept alive by a cycle of moves. Once there is none, the leads are the
game's values, since they come with a strategy that attains them (Everett, Recursive Games, 1957).
"""

cimport cython
from cpython.bytes cimport PyBytes_AS_STRING
from libc.math cimport fabsf
from libc.stdint cimport uint16_t, uint32_t
from libc.stdlib cimport calloc, free

from trellis.cext.exact.lanes cimport LANES, Lanes, counting, every, gap, if_less, lane_of, least, load, most, store
from trellis.cext.exact.runs cimport LONGEST_RUN, Run, following, odds_of, result_number, targets_of
from trellis.cext.game cimport CHANCE, FIRST

cpdef enum:
    GAMBLE = 0x8000
    ENDLESS = 0xFFFF

cdef float NOISE = 1.2e-7  # Leads this close count as equal: four steps of a float near a half.
TOLERANCE = NOISE


cdef inline Lanes backed_up_lead(const Run* run, const float* leads) noexcept nogil:
    cdef const uint32_t* targets = targets_of(run)
    cdef Lanes lead = load(leads + targets[0]), shift = every(0)
    cdef int step
    if run.turn == CHANCE:  # As a shift from one outcome, so that outcomes of equal value give exactly that value
        for step in range(1, run.steps):
            shift += every(odds_of(run)[step]) * (load(leads + targets[step]) - lead)
        return lead + shift
    if run.turn == FIRST:
        for step in range(1, run.steps):
            lead = most(lead, load(leads + targets[step]))
    else:
        for step in range(1, run.steps):
            lead = least(lead, load(leads + targets[step]))
    return lead


cdef inline Lanes chance_distance(const Run* run, const float* leads, const float* distances) noexcept nogil:
    cdef Lanes lead = load(leads + run.first), spread = every(0), longest = every(0), shortest = every(ENDLESS)
    cdef uint32_t target
    for target in targets_of(run)[:run.steps]:
        spread = most(spread, gap(lead, load(leads + target)))
        longest = most(longest, load(distances + target))
        shortest = least(shortest, load(distances + target))
    cdef Lanes with_luck = most(every(GAMBLE), shortest + every(1))
    return if_less(every(NOISE), spread, every(GAMBLE), least(longest + every(1), with_luck))


cdef inline Lanes player_distance(const Run* run, const float* leads, const float* distances) noexcept nogil:
    cdef Lanes lead = load(leads + run.first), longest = every(0), shortest = every(ENDLESS), distance
    cdef uint32_t target
    for target in targets_of(run)[:run.steps]:
        distance = load(distances + target)
        longest = most(longest, distance)
        shortest = if_less(every(NOISE), gap(lead, load(leads + target)), shortest, least(shortest, distance))
    cdef Lanes own_lead = lead * every(1 if run.turn == FIRST else -1)
    return if_less(own_lead, every(-NOISE), longest, shortest) + every(1)


cdef inline Lanes update(float* numbers, Lanes new, int count) noexcept nogil:
    """Write the first `count` lanes, and return how much each changed."""
    cdef Lanes old = load(numbers)
    new = if_less(counting(), every(count), new, old)
    store(numbers, new)
    return gap(new, old)


cdef inline float largest(Lanes lanes) noexcept nogil:
    return max(lane_of(lanes, 0), lane_of(lanes, 1), lane_of(lanes, 2), lane_of(lanes, 3))


@cython.final
cdef class Solution:
    """The methods that take `runs` want those that `trace` made from an index of this size."""

    cdef uint32_t size
    cdef float* leads
    cdef float* distances

    def __cinit__(self, uint32_t size):
        cdef size_t number, numbers = <size_t>size + 3 * LONGEST_RUN
        self.size = size
        self.leads = <float*>calloc(numbers, sizeof(float))
        self.distances = <float*>calloc(numbers, sizeof(float))
        if self.leads == NULL or self.distances == NULL:
            raise MemoryError
        for number in range(<size_t>LONGEST_RUN):
            self.leads[result_number(size, 0) + number] = -0.5
            self.leads[result_number(size, 2) + number] = 0.5

    def __dealloc__(self):
        free(self.leads)
        free(self.distances)

    def improve_leads(self, bytes runs not None):
        """Back each position's lead up from its successors, and return the largest change."""
        cdef const Run* run = <const Run*>PyBytes_AS_STRING(runs)
        cdef const Run* end = <const Run*>(<const char*>run + len(runs))
        cdef Lanes change = every(0)
        cdef float* leads
        cdef int left
        with nogil:
            while run < end:
                leads, left = self.leads, run.length
                while left > 0:
                    change = most(change, update(leads + run.first, backed_up_lead(run, leads), left))
                    leads, left = leads + LANES, left - LANES
                run = following(run)
        return largest(change)

    def forget_distances(self):
        cdef uint32_t number
        with nogil:
            for number in range(self.size):
                self.distances[number] = ENDLESS

    def improve_distances(self, bytes runs not None):
        """Back each position's distance up from its successors, and return the largest change."""
        cdef const Run* run = <const Run*>PyBytes_AS_STRING(runs)
        cdef const Run* end = <const Run*>(<const char*>run + len(runs))
        cdef Lanes change = every(0), distance
        cdef float* leads
        cdef float* distances
        cdef int left
        with nogil:
            while run < end:
                leads, distances, left = self.leads, self.distances, run.length
                while left > 0:
                    if run.turn == CHANCE:
                        distance = chance_distance(run, leads, distances)
                    else:
                        distance = player_distance(run, leads, distances)
                    change = most(change, update(distances + run.first, least(distance, every(ENDLESS)), left))
                    leads, distances, left = leads + LANES, distances + LANES, left - LANES
                run = following(run)
        return largest(change)

    def drop_illusions(self):
        """Set each lead that cannot be turned into a result back to 0, and return how many there were."""
        cdef uint32_t number, dropped = 0
        with nogil:
            for number in range(self.size):
                if self.distances[number] == ENDLESS and fabsf(self.leads[number]) > NOISE:
                    self.leads[number] = 0
                    dropped += 1
        return dropped

    def entries(self, uint32_t first, uint32_t count):
        """`count` leads as floats, and then their distances as 16-bit numbers. Those past the end are 0."""
        packed = bytearray(6 * <size_t>count)
        cdef float* leads = <float*><char*>packed
        cdef uint16_t* distances = <uint16_t*>(leads + count)
        cdef uint32_t i
        for i in range(min(count, self.size - min(first, self.size))):
            leads[i] = self.leads[first + i]
            distances[i] = <uint16_t>self.distances[first + i]
            if distances[i] < GAMBLE and fabsf(leads[i]) > 0.5 - 1e-6:  # A forced win has no rounding error.
                leads[i] = 0.5 if leads[i] > 0 else -0.5
        return packed
