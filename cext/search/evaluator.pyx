"""What the searches ask about a position that they do not search. This one answers with the game's own hints."""

from trellis.cext.game cimport MAX_TERMS, NOBODY, Game, Move, State


cdef class Evaluator:
    """Used by one thread at a time, so that a subclass may keep what it computed last."""

    def __cinit__(self, Game game not None, *arguments):
        self.game = game

    cdef float logit(self, const State* state) noexcept nogil:
        cdef float terms[MAX_TERMS]
        cdef float total = 0
        cdef int i
        self.game.terms(state, terms)
        for i in range(self.game.term_count):
            total += terms[i]
        return total

    cdef void priors(self, const State* state, const Move* moves, int count, float* priors) noexcept nogil:
        self.game.priors(state, moves, count, priors)

    cpdef Evaluator fork(self):
        return Evaluator(self.game)

    def logit_of(self, bytes state):
        if self.game.turn_of(state) == NOBODY:
            raise ValueError("a finished game has a result, not an evaluation")
        logit = self.logit(self.game.view(state))
        self.game.check()
        return logit
