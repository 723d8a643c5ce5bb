"""The arena of the MCTS. It never grows: when it is full, the least visited branches make room."""

cimport cython
from libc.stdint cimport int64_t, uint32_t, uint64_t
from libc.string cimport memset

from trellis.cext.bits.atomic cimport fetch_add
from trellis.cext.bits.lanes cimport LANES
from trellis.cext.bits.word cimport bit, lowest
from trellis.cext.search.memory cimport Region

NODE_BYTES = sizeof(ChildBlock) / <double>LANES

cdef enum:
    GROUP = 64  # Threads take blocks from the arena so many at a time.


@cython.final
cdef class Tree:
    def __cinit__(self, size_t memory):
        self.groups = min(max(<int64_t>(memory // (GROUP * sizeof(ChildBlock) + sizeof(uint64_t))), 32), 1 << 25)
        self.region = Region(self.groups * (GROUP * sizeof(ChildBlock) + sizeof(uint64_t)))
        self.blocks = <ChildBlock*>self.region.start
        self.kept = <uint64_t*>(self.blocks + self.groups * GROUP)
        self.clear()

    cdef void clear(self) noexcept nogil:
        self.root = self.next_group = self.marked_groups = 0
        self.least_visits = 8

    cdef uint32_t allocate(self, Supply* supply) noexcept nogil:
        """A free block's place, or 0 if the arena is full."""
        cdef int64_t group
        while not supply.free:
            group = fetch_add(&self.next_group, 1)
            if group >= self.groups:
                return 0
            supply.first = group * GROUP
            supply.free = ~((self.kept[group] if group < self.marked_groups else 0) | <uint64_t>(group == 0))
        cdef uint32_t place = supply.first + lowest(supply.free)
        supply.free &= supply.free - 1
        return place

    # No thread may search during the next two, and every Supply is void after them.

    cdef void collect(self) noexcept nogil:
        """Free what the root no longer leads to."""
        self.least_visits = 8
        if self.keep_from(0) > self.groups * GROUP // 2:
            self.prune()

    cdef void prune(self) noexcept nogil:
        """Free at least two thirds of the arena. A child that loses its branch keeps its own figures."""
        while self.keep_from(self.least_visits) > self.groups * GROUP // 3 and self.least_visits < 1 << 30:
            self.least_visits *= 2

    cdef int64_t keep_from(self, int least_visits) noexcept nogil:
        self.marked_groups = min(max(self.marked_groups, self.next_group), self.groups)
        self.next_group = 0
        memset(self.kept, 0, self.marked_groups * sizeof(uint64_t))
        return self.keep(self.root, least_visits)

    cdef int64_t keep(self, uint32_t place, int least_visits) noexcept nogil:
        """Mark a node's blocks and the well-visited ones below it, and count them."""
        cdef ChildBlock* block
        cdef int64_t count = 0
        cdef int lane
        while place:
            block = &self.blocks[place]
            self.kept[place // GROUP] |= bit(place % GROUP)
            count += 1
            for lane in range(LANES):
                if block.visits[lane] < least_visits:
                    block.below[lane] = 0
                elif block.below[lane]:
                    count += self.keep(block.below[lane], least_visits)
            place = block.next
        return count
