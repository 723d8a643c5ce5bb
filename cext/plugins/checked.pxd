from libc.stdint cimport uint64_t

from trellis.cext.bits.random cimport Rng
from trellis.cext.game cimport Playout


cdef class CheckedGame:
    cdef object game
    cdef object to_move, result, moves, chances, play  # The game's methods, looked up once
    cdef object shortcut
    cdef tuple players
    cdef bint scored  # The game's `returns` says what each player gets.
    cdef dict actors  # Who acts, for each name
    cdef dict shares  # Each player's return, for each result
    cdef dict term_places
    cdef int feature_count

    # Who acts. If nobody does, write the first player's score.
    cdef int turn_in(self, object state, float* score) except -1
    # Of a finished game or, if it is `scored`, of any state
    cdef object returns_in(self, object state, object result)
    # The legal tokens. They are sorted, so that nothing depends on the order in which a set gave them.
    cdef list moves_in(self, object state)
    # The outcomes that can happen, sorted too. Write their probabilities.
    cdef list outcomes_in(self, object state, double* odds)
    cdef uint64_t hash_of(self, object state) except? 0
    cdef uint64_t repetition_key_of(self, object state) except? 0
    cdef Playout playout_from(self, object state, Rng* rng) except *
    # These two add to memory that the caller has zeroed.
    cdef int write_terms(self, object state, float* terms) except -1
    cdef int write_features(self, object state, uint64_t* words) except -1
