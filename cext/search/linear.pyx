"""An evaluation for a game that has none: a weight for each feature, for each stage, and for the lead in mobility.

Only the features that differ from those seen last are added or taken away. The sum is of integers, so an answer does
not depend on what was asked before.
"""

cimport cython
from libc.stdint cimport int32_t, uint64_t
from libc.string cimport memcpy, memset

from trellis.cext.bits.word cimport lowest
from trellis.cext.game cimport Game, State
from trellis.cext.rules.library cimport Library
from trellis.cext.search.evaluator cimport Evaluator

cdef float UNIT = 65536, HEAVIEST = 1000


def is_small(Game game not None):
    """Whether a game has features, and few enough."""
    return 0 < game.feature_words <= MAX_WORDS and game.stage_count <= MAX_STAGES


@cython.final
cdef class LinearEvaluator(Evaluator):
    def __cinit__(self, Library game not None):
        """All its weights are 0."""
        if not is_small(game):
            raise ValueError("this game has no features, or too many")
        self.rules, self.size = game, 64 * game.feature_words + game.stage_count + 1

    cdef void set_weights(self, const float* weights) noexcept nogil:
        cdef int i
        for i in range(self.size):
            self.weights[i] = <int32_t>(UNIT * max(-HEAVIEST, min(HEAVIEST, weights[i])))
        memset(self.seen, 0, sizeof(self.seen))
        self.total = 0

    cdef float logit(self, const State* state) noexcept nogil:
        cdef uint64_t words[MAX_WORDS]
        cdef uint64_t flipped
        cdef int place, index, word_count = self.rules.feature_words
        self.rules.features(state, words)
        for place in range(word_count):
            flipped, self.seen[place] = words[place] ^ self.seen[place], words[place]
            while flipped:
                index = lowest(flipped)
                self.total += (2 * <int>(words[place] >> index & 1) - 1) * self.weights[64 * place + index]
                flipped &= flipped - 1
        cdef float total = self.total + self.weights[64 * word_count + self.rules.stage(state)]
        if self.weights[self.size - 1]:
            total += self.weights[self.size - 1] * mobility_lead(self.rules, state)
        return total / UNIT

    cpdef Evaluator fork(self):
        cdef LinearEvaluator twin = LinearEvaluator(self.rules)
        memcpy(twin.weights, self.weights, sizeof(self.weights))
        return twin
