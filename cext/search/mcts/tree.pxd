# The tree of the MCTS: its layout, the arena that holds it, and the index by which transpositions meet.
#
# Several lanes may lead to one node. Each keeps its own visits, and a node's value is worked out anew from its lanes,
# which makes that sound (David Wu, "Monte-Carlo Graph Search from First Principles", in KataGo's docs).

cimport cython
from libc.stdint cimport int32_t, int64_t, uint8_t, uint16_t, uint32_t, uint64_t

from trellis.cext.bits.lanes cimport LANES
from trellis.cext.bits.word cimport mix
from trellis.cext.game cimport Move
from trellis.cext.search.memory cimport Region

cdef enum:  # What is known of a child. Between OPEN and SOLVED: a sure win or loss in so many steps, its own included.
    OPEN = 0
    SOLVED = 254  # Its value is exact, but not a sure win or loss.
    ABSENT = 255  # An unused lane


# Eight children of one node, a field to a vector register: 224 bytes, or 28 a node. A node with more children has a
# chain of blocks, in the order of their priors, and gets the later ones only when the search widens to them. All
# blocks have one size, so any free one fits anywhere.
cdef struct ChildBlock:
    float mean[LANES]  # Of the simulations below the child, for the first player
    float minimax[LANES]  # Of the evaluations below it
    float prior[LANES]  # Or the probability of an outcome
    int32_t visits[LANES]
    uint8_t proof[LANES]
    uint8_t busy[LANES]  # The threads below the child now
    uint32_t below[LANES]  # The child's first block, or 0
    Move move[LANES]
    uint32_t next
    uint8_t vetted  # A bit for each child of the root whose replies have all been tried for a win in one
    # The rest is used in a node's first block only.
    uint8_t inherited  # The simulations behind `own` that were made in a branch that has since been dropped
    uint8_t turn
    uint8_t lock  # Guards the whole chain.
    float own  # What the node was thought to be worth before its children were searched
    float next_prior  # Of the best move that has no lane yet; negative if there is none
    int32_t total  # The children's visits
    uint16_t moves  # How many it could have
    uint16_t lanes  # How many it has
    uint64_t stamp  # The node's key plus the tree's `epoch`, which a freed block falls behind


cdef struct Supply:  # Free blocks that one thread has taken from the arena
    uint32_t first
    uint64_t free


@cython.final
cdef class Tree:
    cdef Region region
    cdef ChildBlock* blocks
    cdef uint64_t* kept  # A bit for each block that the last collection found alive
    cdef uint64_t* index  # By a key's low bits: its high half, and the place of the latest such node
    cdef uint64_t index_mask, epoch
    cdef int64_t root_step  # How many steps the root lies below the first one
    cdef int64_t groups, next_group, marked_groups
    cdef uint32_t root
    cdef int least_visits

    cdef void clear(self) noexcept nogil
    cdef uint32_t allocate(self, Supply* supply) noexcept nogil
    cdef void enrol(self, uint32_t place, uint64_t key, bint shares) noexcept nogil
    cdef uint32_t look_up(self, uint64_t key) noexcept nogil
    cdef void collect(self) noexcept nogil
    cdef void prune(self) noexcept nogil
    cdef int64_t keep_from(self, int least_visits) noexcept nogil
    cdef int64_t keep(self, uint32_t place, int least_visits) noexcept nogil


cdef inline uint64_t node_key(Tree tree, uint64_t position, int ply) noexcept nogil:
    """Only lines of one length meet, so there are no cycles. Under a rule of repetition a hash covers the path."""
    return mix(position, tree.root_step + ply)
