cimport cython

from trellis.cext.bits.random cimport Rng
from trellis.cext.game cimport Game, Move, State
from trellis.cext.rules.library cimport Table
from trellis.cext.search.evaluator cimport Evaluator
from trellis.cext.search.limits cimport Limits, NodeCounter
from trellis.cext.search.memory cimport Region
from trellis.cext.search.puct.advantages cimport Advantages
from trellis.cext.search.puct.node cimport Summary, Tuning
from trellis.cext.search.puct.scale cimport Scale
from trellis.cext.search.puct.tree cimport Edge, Node, Tree

cdef enum:
    MAX_TREE_DEPTH = 250


cdef struct Queue:  # Takes the leaves that must wait. Each gets its `Simulator.answer` before the tree is pruned.
    void (*put)(void* context, Node* leaf, const State* state) noexcept nogil
    void* context


@cython.final
cdef class Simulator:
    cdef Game game
    cdef Evaluator evaluator
    cdef const Table* table
    cdef Tree tree
    cdef Limits limits
    cdef NodeCounter counter
    cdef Tuning tuning
    cdef Scale scale
    cdef Rng rng
    cdef Advantages learned
    cdef Region lessons  # Holds its tables.
    cdef Region states
    cdef size_t stride
    cdef Queue queue
    cdef int waiting  # Leaves in the queue
    cdef bint shared  # Other threads are in the tree, so nodes must be locked.
    cdef bint starved  # The arena is full.
    cdef int deepest
    cdef int at_the_depth  # Simulations that the depth limit stopped

    cdef forget(self)
    cdef State* state(self, int ply) noexcept nogil
    cdef int step(self, int ply, Move move) noexcept nogil
    cdef bint may_grow(self, int ply) noexcept nogil
    cdef void enter(self, Node* node) noexcept nogil
    cdef void leave(self, Node* node) noexcept nogil
    cdef int search(self, int ply, Node* node, int budget, Summary* summary) noexcept nogil
    cdef int visit(self, int ply, Node* node, Edge* edge, int budget) noexcept nogil
    cdef int reach(self, int ply, int turn, Node* parent, Edge* edge, int visits, Summary* summary,
                   Node** child) noexcept nogil
    cdef bint sample(self, int ply, int visits, Summary* summary) noexcept nogil
    cdef Node* expand(self, int ply, int turn, Node* parent, Edge* edge, const float* own, int visits) noexcept nogil
    cdef bint find_win(self, int ply, Node* node) noexcept nogil
    cdef void glance(self, int ply, Edge* edge) noexcept nogil
    cdef bint is_decided(self, int ply, int turn, Summary* summary) noexcept nogil
    cdef void evaluate(self, int ply, Summary* summary) noexcept nogil
    cdef void defer(self, int ply, Node* leaf) noexcept nogil
    cdef void answer(self, Node* leaf, const float* values, float* logits) noexcept nogil
