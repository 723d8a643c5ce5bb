from trellis.cext.game cimport Game, Move, State


cdef class Evaluator:
    cdef readonly Game game

    # The logit of the first player's expected score in an unfinished game, at a chance step too.
    cdef float logit(self, const State* state) noexcept nogil
    # Write each player's expected return in such a game: shares of a win, or points.
    cdef void values(self, const State* state, float* values) noexcept nogil
    # As `Game.priors`.
    cdef void priors(self, const State* state, const Move* moves, int count, float* priors) noexcept nogil
    # An evaluator that answers alike, for another thread.
    cpdef Evaluator fork(self)
