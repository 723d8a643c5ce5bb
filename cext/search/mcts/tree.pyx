"""The arena of the MCTS. It never grows: when it is full, the least visited branches make room."""

cimport cython
from libc.stdint cimport int64_t, uint32_t, uint64_t
from libc.string cimport memset

from trellis.cext.bits.atomic cimport fetch_add, load_word, store_word
from trellis.cext.bits.lanes cimport LANES
from trellis.cext.bits.word cimport bit, lowest
from trellis.cext.search.memory cimport Region


cdef extern from *:
    """
    #define trellis_publish(place, value) __atomic_store_n(place, value, __ATOMIC_RELEASE)
    #define trellis_acquire(place) __atomic_load_n(place, __ATOMIC_ACQUIRE)
    """
    # Whoever acquires a published word sees all that was written before it.
    void publish "trellis_publish"(uint64_t* place, uint64_t value) nogil
    uint64_t acquire "trellis_acquire"(const uint64_t* place) nogil


cdef enum:
    GROUP = 64  # Threads take blocks from the arena so many at a time.
    SLOTS_A_GROUP = 16  # Of the index
    GROUP_BYTES = GROUP * sizeof(ChildBlock) + (1 + SLOTS_A_GROUP) * sizeof(uint64_t)

NODE_BYTES = GROUP_BYTES / <double>(GROUP * LANES)


@cython.final
cdef class Tree:
    def __cinit__(self, size_t memory):
        self.groups = min(max(<int64_t>(memory // GROUP_BYTES), 32), 1 << 25)
        self.region = Region(self.groups * GROUP_BYTES)
        self.blocks = <ChildBlock*>self.region.start
        self.kept = <uint64_t*>(self.blocks + self.groups * GROUP)
        self.index, self.index_mask = self.kept + self.groups, 1
        while 2 * self.index_mask < <uint64_t>(self.groups * SLOTS_A_GROUP):
            self.index_mask = 2 * self.index_mask + 1
        self.clear()

    cdef void clear(self) noexcept nogil:
        self.root = self.root_step = self.next_group = self.marked_groups = 0
        self.epoch += 1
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

    cdef void enrol(self, uint32_t place, uint64_t key, bint shares) noexcept nogil:
        """Let the next search find a node, which must be complete; and with `shares`, other lines of this one."""
        publish(&self.blocks[place].stamp, key + self.epoch)
        if shares:
            store_word(&self.index[key & self.index_mask], key >> 32 << 32 | place)

    cdef uint32_t look_up(self, uint64_t key) noexcept nogil:
        """The place of a live node with this key, or 0. One that the index has lost is merely searched twice."""
        cdef uint64_t slot = load_word(&self.index[key & self.index_mask])
        if slot >> 32 == key >> 32 and acquire(&self.blocks[<uint32_t>slot].stamp) == key + self.epoch:
            return <uint32_t>slot
        return 0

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
        self.epoch += 1
        memset(self.kept, 0, self.marked_groups * sizeof(uint64_t))
        return self.keep(self.root, least_visits)

    cdef int64_t keep(self, uint32_t place, int least_visits) noexcept nogil:
        """Mark a node's blocks and the well-visited ones below it, and count them."""
        cdef ChildBlock* block
        cdef int64_t count = 0
        cdef int lane
        while place and not self.kept[place // GROUP] & bit(place % GROUP):
            block = &self.blocks[place]
            block.stamp += count == 0
            self.kept[place // GROUP] |= bit(place % GROUP)
            count += 1
            for lane in range(LANES):
                if block.visits[lane] < least_visits:
                    block.below[lane] = 0
                elif block.below[lane]:
                    count += self.keep(block.below[lane], least_visits)
            place = block.next
        return count
