"""Sizes and clears the transposition table. Probing and storing are inline, in table.pxd."""

cimport cython
from libc.string cimport memset

from trellis.cext.search.memory cimport Region

cdef enum:
    SMALLEST = 1024


@cython.final
cdef class Table:
    """Uses only as much of its memory as the searches so far could fill, since touching the rest takes time."""

    def __cinit__(self, size_t memory):
        self.region = Region(max(memory, SMALLEST * sizeof(Slot)))
        self.slots = <Slot*>self.region.start
        self.mask = SMALLEST - BUCKET

    cdef void prepare(self, double nodes) noexcept:
        """Make room for a search of about so many nodes. Entries that growth leaves in the wrong bucket are lost."""
        self.age += AGE_STEP
        while self.mask < nodes and 2 * (self.mask + BUCKET) * sizeof(Slot) <= self.region.size:
            self.mask = 2 * self.mask + BUCKET

    cdef void clear(self) noexcept:
        memset(self.slots, 0, (self.mask + BUCKET) * sizeof(Slot))
        self.mask = SMALLEST - BUCKET
        self.age = 0
