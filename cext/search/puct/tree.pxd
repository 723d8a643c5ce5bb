# A tree with a value for each player: its layout, and the arena that holds it.

cimport cython
from libc.stdint cimport int32_t, int64_t, uint8_t, uint16_t, uint32_t
from libc.string cimport memset

from trellis.cext.bits.random cimport Rng, below
from trellis.cext.game cimport MAX_PLAYERS, Game, Move, State
from trellis.cext.search.memory cimport Region

cdef enum:  # What is known of a child
    UNSEEN = 0
    OPEN = 1
    PROVEN = 2

cdef enum:
    FAR = 255  # So many steps to the end, or more
    UNIT = 8  # Places in the arena are counted in so many bytes.


cdef struct Edge:  # 20 bytes, and 4 for each player: the rest of `values` is not stored.
    float prior  # Or the probability of an outcome
    int32_t visits
    uint32_t child  # A place, or 0
    Move move
    uint16_t busy  # Simulations that are below it now, or that wait there for an evaluation
    uint8_t status
    uint8_t steps  # To the end of a proven line, this one included
    float values[MAX_PLAYERS]


# A node is followed by an edge for each move. The first `listed` are in use, and the others have only a move and a
# prior. So a wide node costs little until the search gets to its later moves.
cdef struct Node:
    float own[MAX_PLAYERS]  # What it was thought to be worth before its children were searched
    float weight  # Of `own`, in visits
    float mean  # Its latest value for the player who chooses
    int32_t visits  # Of its children, the busy ones included
    uint32_t parent  # A place, or 0
    uint16_t slot  # Which of the parent's edges leads here
    uint16_t count
    uint16_t listed
    uint8_t stride  # Of the edges
    uint8_t turn
    uint8_t lock  # Guards the node and its edges.
    uint8_t proven  # When it was last summarized
    uint8_t kept  # A mark of `keep_from`


@cython.final
cdef class Tree:
    cdef Region region
    cdef int64_t used, capacity
    cdef uint32_t root
    cdef int stride

    cdef void clear(self) noexcept nogil
    cdef Node* expand(self, Game game, const State* state, int turn, Node* parent, Edge* edge) noexcept nogil
    cdef void keep_from(self, uint32_t root, int least_visits) noexcept nogil
    cdef void prune(self) noexcept nogil


cdef inline Node* node_at(Tree tree, uint32_t place) noexcept nogil:
    return <Node*>(tree.region.start + UNIT * <size_t>place)


cdef inline uint32_t place_of(Tree tree, const Node* node) noexcept nogil:
    return (<const char*>node - tree.region.start) // UNIT


cdef inline Edge* edge_at(const Node* node, int slot) noexcept nogil:
    return <Edge*>(<char*>(node + 1) + slot * node.stride)


cdef inline Edge* list_move(Node* node, int slot) noexcept nogil:
    """Put an edge that is not yet in use next in the list."""
    cdef Edge* edge = edge_at(node, node.listed)
    cdef Edge* chosen = edge_at(node, slot)
    cdef float prior = chosen.prior
    cdef Move move = chosen.move
    chosen.prior, chosen.move = edge.prior, edge.move
    memset(edge, 0, node.stride)
    edge.prior, edge.move = prior, move
    node.listed += 1
    return edge


cdef inline Edge* list_next(Node* node, Rng* rng) noexcept nogil:
    """List the move with the greatest prior, if any is left. Chance decides among equals."""
    if node.listed == node.count:
        return NULL
    cdef int slot, best = node.listed + below(rng, node.count - node.listed)
    cdef float greatest = edge_at(node, best).prior
    for slot in range(node.listed, node.count):
        if edge_at(node, slot).prior > greatest:
            best, greatest = slot, edge_at(node, slot).prior
    return list_move(node, best)
