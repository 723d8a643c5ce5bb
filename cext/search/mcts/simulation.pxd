cimport cython
from libc.stdint cimport uint32_t, uint64_t

from trellis.cext.bits.random cimport Rng
from trellis.cext.game cimport Game, Move, State
from trellis.cext.search.evaluator cimport Evaluator
from trellis.cext.search.limits cimport Limits, NodeCounter
from trellis.cext.search.mcts.amaf cimport Amaf
from trellis.cext.search.mcts.node cimport Child, Summary, Tuning
from trellis.cext.search.mcts.tree cimport ChildBlock, Supply, Tree
from trellis.cext.search.memory cimport Region

cdef enum:
    MAX_TREE_DEPTH = 200


@cython.final
cdef class Simulator:
    cdef Game game
    cdef Evaluator evaluator
    cdef Tree tree
    cdef Amaf amaf  # None unless the search learns about moves
    cdef Limits limits
    cdef NodeCounter counter
    cdef Tuning tuning
    cdef Supply supply
    cdef Rng rng
    cdef Region states
    cdef size_t stride
    cdef bint shared  # Other threads are in the tree, so nodes must be locked.
    cdef bint every_root_move  # The root lists the moves that are no candidates too.
    cdef bint starved  # The arena is full.
    cdef int visits_before_vetting  # Of a move of the root
    cdef int top  # So many of the root's moves are reported.
    cdef int deepest
    cdef int at_the_depth  # Simulations that the depth limit stopped
    cdef bint near_the_end  # The latest playout by the learned policy was short.

    cdef State* state(self, int ply) noexcept nogil
    cdef void enter(self, ChildBlock* node) noexcept nogil
    cdef void leave(self, ChildBlock* node) noexcept nogil
    cdef int search(self, int ply, ChildBlock* node, int budget, Summary* summary) noexcept nogil
    cdef int visit(self, int ply, ChildBlock* node, Child child, int budget) noexcept nogil
    cdef bint vet(self, ChildBlock* root, Child child) noexcept nogil
    cdef bint replace_lost(self, ChildBlock* root) noexcept nogil
    cdef Summary sample(self, int ply, int turn, Summary before, int visits, uint64_t key,
                        uint32_t* below) noexcept nogil
    cdef float play_out(self, int ply) noexcept nogil
    cdef uint32_t expand(self, int ply, int turn) noexcept nogil
    cdef bint widen(self, int ply, ChildBlock* node) noexcept nogil
    cdef int list_moves(self, int ply, int turn, Move* moves, float* priors) noexcept nogil
    cdef Summary appraise(self, const State* state, int turn, float guess) noexcept nogil
