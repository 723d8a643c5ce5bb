cimport cython
from libc.stdint cimport int64_t, uint32_t, uint64_t

from trellis.cext.bits.random cimport Rng
from trellis.cext.game cimport Move, Playout, State
from trellis.cext.rules.library cimport Library
from trellis.cext.search.mcts.node cimport Child, Tuning
from trellis.cext.search.mcts.tree cimport ChildBlock
from trellis.cext.search.memory cimport Region

cdef enum:
    MAX_TRACE = 512  # More than the depth of the tree
    MAX_OPEN_ROWS = 32


cdef struct Row:  # Of one position. The advantages and then their counts follow it, by entry (see game.h).
    uint64_t key
    int64_t search  # The latest that used it
    int visits  # Of its node
    int ply  # Of its node, while the simulations are below it; otherwise -1
    float mean  # The first player's score
    float count


@cython.final
cdef class Amaf:
    cdef Library game
    cdef Region region
    cdef int entries, row_count, least_visits
    cdef int steered  # So many steps of a playout are steered, and learned from.
    cdef size_t row_size
    cdef int64_t search, first_search  # Rows from before the first are forgotten.
    cdef Row* path[MAX_OPEN_ROWS]
    cdef int depth  # Of the last row in the path
    cdef uint32_t trace[MAX_TRACE]  # The entries of a simulation: by ply, and then those of its playout
    cdef uint32_t* marks  # By move
    cdef uint32_t mark

    cdef void clear(self) noexcept nogil
    cdef void start(self, const State* root) noexcept nogil
    cdef Row* row_for(self, uint64_t key) noexcept nogil
    cdef void inherit(self, Row* row, Row* parent) noexcept nogil
    cdef bint descend(self, const State* state, int ply, int visits) noexcept nogil
    cdef void ascend(self) noexcept nogil
    cdef void record(self, int ply, int turn, Move move) noexcept nogil
    cdef Playout play_out(self, const State* state, int ply, Rng* rng, int draws) noexcept nogil
    cdef void learn(self, int length, float score) noexcept nogil
    cdef Child select(self, ChildBlock* blocks, ChildBlock* node, const Tuning* tuning, float mean) noexcept nogil
    cdef void weigh_untried(self, ChildBlock* blocks, ChildBlock* node, const Move* moves, int count,
                            float* priors) noexcept nogil
