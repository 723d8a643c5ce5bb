"""What the searches ask about a position that they do not search. This one answers with the game's own hints."""

from trellis.cext.bits.logistic cimport sigmoid
from trellis.cext.game cimport FIRST, FOR_POINTS, MAX_PLAYERS, MAX_TERMS, NOBODY, SECOND, Game, Move, State, is_duel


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

    cdef void values(self, const State* state, float* values) noexcept nogil:
        """A logit speaks only of a duel. In any other game it knows nothing."""
        cdef int player, count = self.game.player_count
        if is_duel(self.game):
            values[FIRST] = sigmoid(self.logit(state))
            values[SECOND] = 1 - values[FIRST]
            return
        for player in range(count):
            values[player] = 0 if self.game.traits & FOR_POINTS else <float>1 / max(count, 2)

    cdef void priors(self, const State* state, const Move* moves, int count, float* priors) noexcept nogil:
        self.game.priors(state, moves, count, priors)

    cpdef Evaluator fork(self):
        return Evaluator(self.game)

    def logit_of(self, bytes state):
        logit = self.logit(unfinished(self.game, state))
        self.game.check()
        return logit

    def values_of(self, bytes state):
        cdef float values[MAX_PLAYERS]
        self.values(unfinished(self.game, state), values)
        self.game.check()
        return [values[player] for player in range(self.game.player_count)]


cdef const State* unfinished(Game game, bytes state) except NULL:
    if game.turn_of(state) == NOBODY:
        raise ValueError("a finished game has a result, not an evaluation")
    return game.view(state)
