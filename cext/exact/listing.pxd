cimport cython
from libc.stdint cimport uint32_t, uint64_t

from trellis.cext.bits.buffer cimport Buffer
from trellis.cext.game cimport Game, Move, State
from trellis.cext.rules.repetition cimport History, Place


cdef packed struct Slot:
    uint64_t key  # 0 in a free one
    uint32_t number


@cython.final
cdef class Listing:
    cdef readonly Game game
    cdef readonly uint32_t size  # The unfinished positions so far
    cdef readonly int stage
    cdef readonly bint has_chance
    cdef readonly list parts  # The runs. No step leads from a part into a later one.
    cdef bytes root
    cdef bint by_path
    cdef History history
    cdef Place root_place
    cdef size_t memory, bytes_in_parts, top
    cdef Slot* slots
    cdef size_t slot_count, slots_used
    cdef Buffer stack, waiting, part
    cdef Buffer closed  # A byte for each position: whether its component is complete
    cdef Buffer endings  # The returns of each, as doubles

    cdef uint32_t ending_count(self) noexcept nogil
    cdef uint32_t number_of_ending(self, uint32_t ending) noexcept nogil
    cdef void take_step(self) noexcept nogil
    cdef int play(self, State* state, Place* place, Move move) noexcept nogil
    cdef void enter(self, const State* state, const Place* place, int turn) noexcept nogil
    cdef void leave(self) noexcept nogil
    cdef uint32_t ending_for(self, const float* returns) noexcept nogil
    cdef uint64_t key_of(self, const State* state, const Place* place) noexcept nogil
    cdef Slot* slot_for(self, uint64_t key) noexcept nogil
    cdef void fill(self, Slot* slot, uint64_t key, uint32_t number) noexcept nogil
    cdef char* grow(self, Buffer* buffer, size_t more) noexcept nogil
    cdef size_t bytes_needed(self) noexcept nogil
    cdef close_part(self)
    cdef finish(self)
