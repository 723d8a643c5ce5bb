# Observations and masks. An encoder never changes, so threads share it. An action's number is the core's move.

cimport cython
from libc.stdint cimport int32_t, uint8_t, uint32_t

from trellis.cext.game cimport MAX_PLAYERS, Game, Move, State


cdef extern from "trellis/cext/vector/gather.h" nogil:
    ctypedef struct Gather:
        uint32_t source, target

    void run_gathers(const Gather* gathers, int count, const uint8_t* source, uint8_t* observation)


cdef struct Narrowing:  # Makes a byte of a number in the state: the number divided by `divisor`, clipped to 0 to 255
    int32_t offset, width, is_signed, divisor


@cython.final
cdef class Encoder:
    cdef readonly Game game
    cdef readonly tuple shape, names
    cdef readonly int size, action_count
    cdef bint features  # Whether the rules are asked for theirs
    cdef bint in_place  # Whether the state itself can be the source
    cdef int side_at, side_mask  # The bit of the state that says which of two sets of programs applies
    cdef int stage_at, narrowed_at
    cdef object tables  # Owns what the pointers below point to.
    cdef const Gather* gathers[2][MAX_PLAYERS]  # For each side and observer
    cdef int gather_counts[2][MAX_PLAYERS]
    cdef const Narrowing* narrowings
    cdef int narrowing_count

    # Write the `size` bytes that a player, numbered from 0, sees of a flat state.
    cdef void observe(self, const State* state, int observer, uint8_t* observation) noexcept nogil
    cdef void observe_copy(self, const State* state, const Gather* gathers, int count,
                           uint8_t* observation) noexcept nogil
    # Write `action_count` bytes: 1 for each of the moves, and 0 for the rest.
    cdef void mask(self, const Move* moves, int count, uint8_t* mask) noexcept nogil
