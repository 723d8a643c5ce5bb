cimport cython
from libc.stdint cimport int32_t, int64_t, uint64_t

from trellis.cext.game cimport State
from trellis.cext.rules.library cimport Library
from trellis.cext.search.evaluator cimport Evaluator

cdef enum:
    MAX_WORDS = 64  # Of features
    MAX_STAGES = 16
    MAX_WEIGHTS = 64 * MAX_WORDS + MAX_STAGES + 1


@cython.final
cdef class LinearEvaluator(Evaluator):
    cdef Library rules
    cdef int32_t weights[MAX_WEIGHTS]  # In fixed point: of each feature, of each stage, and last of mobility
    cdef int size
    cdef uint64_t seen[MAX_WORDS]
    cdef int64_t total  # Of the weights of the features in `seen`

    cdef void set_weights(self, const float* weights) noexcept nogil


cdef inline float mobility_lead(Library game, const State* state) noexcept nogil:
    """By how much the first player has more moves, from -1 to 1."""
    cdef float first = game.mobility(state, 0), second = game.mobility(state, 1)
    return (first - second) / (first + second + 2)
