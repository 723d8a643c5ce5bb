"""The arena. Nodes are laid one after another, so a child always lies after its parent."""

cimport cython
from libc.stdint cimport int64_t, uint32_t
from libc.string cimport memmove, memset

from trellis.cext.bits.atomic cimport fetch_add
from trellis.cext.game cimport CHANCE, MAX_MOVES, MAX_PLAYERS, Game, Move, State
from trellis.cext.search.memory cimport Region

cdef size_t LEAST_MEMORY = 1 << 18  # Room for the widest root, and for a child of it
cdef size_t MOST_MEMORY = <size_t>1 << 34
cdef size_t SHARED_MEMORY = 1 << 27  # Arenas that together are no larger share huge pages, and so are all resident.
cdef size_t LINE = 64


cdef inline int64_t units_for(int count, int stride) noexcept nogil:
    return (sizeof(Node) + count * stride + UNIT - 1) // UNIT


def arenas(size_t memory, size_t count):
    """For so many trees of so many bytes. They lie an odd number of cache lines apart, to spread the roots."""
    memory = min(max(memory, LEAST_MEMORY), MOST_MEMORY)
    cdef size_t stride = ((memory // LINE + 8) | 1) * LINE
    whole = Region(count * stride) if count > 1 and stride <= SHARED_MEMORY // count else None
    for index in range(count):
        yield Region(memory, whole, index * stride)


@cython.final
cdef class Tree:
    def __cinit__(self, Region arena not None, int player_count):
        if not LEAST_MEMORY <= arena.size <= MOST_MEMORY:
            raise ValueError("no tree has an arena of this size")
        self.region = arena
        self.capacity = self.region.size // UNIT - units_for(0, 0)
        self.stride = sizeof(Edge) - (MAX_PLAYERS - player_count) * sizeof(float)
        self.clear()

    cdef void clear(self) noexcept nogil:
        self.root, self.used = 0, 1

    cdef Node* expand(self, Game game, const State* state, int turn, Node* parent, Edge* edge) noexcept nogil:
        """A node with all the moves of a state, equally likely, or with its outcomes. NULL if the arena is full.

        The caller links it to its parent's edge.
        """
        cdef Move moves[MAX_MOVES]
        cdef double odds[MAX_MOVES]
        cdef int slot, count = game.moves(state, moves)
        cdef int64_t size = units_for(count, self.stride), place = fetch_add(&self.used, size)
        cdef Node* node
        if place + size > self.capacity:
            if place <= self.capacity:  # A node without moves marks the end.
                memset(node_at(self, place), 0, sizeof(Node))
            return NULL
        node = node_at(self, place)
        memset(node, 0, sizeof(Node))
        node.count, node.stride, node.turn = count, self.stride, turn
        if parent:
            node.parent, node.slot = place_of(self, parent), (<char*>edge - <char*>(parent + 1)) // self.stride
        if turn == CHANCE:
            game.odds(state, moves, count, odds)
        for slot in range(count):
            edge = edge_at(node, slot)
            edge.move, edge.prior = moves[slot], odds[slot] if turn == CHANCE else 1.0 / count
        return node

    # No thread may search during the next two, and no leaf may be waiting.

    cdef void keep_from(self, uint32_t root, int least_visits) noexcept nogil:
        """Slide a node and the well-visited ones below it to the start, in one pass, and make it the root.

        A child that loses its branch keeps its own figures.
        """
        cdef int64_t size, place = root, end = min(self.used, self.capacity)
        cdef Node* node = node_at(self, root)
        cdef Edge* edge
        cdef int slot
        node.kept, node.parent = True, 0
        self.root = self.used = 1
        while place < end and node_at(self, place).count:
            node = node_at(self, place)
            size = units_for(node.count, self.stride)
            place += size
            if not node.kept:
                continue
            node = <Node*>memmove(node_at(self, self.used), node, UNIT * size)
            node.kept = False
            if node.parent:
                edge_at(node_at(self, node.parent), node.slot).child = self.used
            for slot in range(node.listed):
                edge = edge_at(node, slot)
                if edge.visits < least_visits:
                    edge.child = 0
                elif edge.child:
                    node_at(self, edge.child).kept, node_at(self, edge.child).parent = True, self.used
            self.used += size

    cdef void prune(self) noexcept nogil:
        """Drop the least visited branches until half of the arena is free."""
        cdef int least_visits = 4
        while self.used > self.capacity // 2 and least_visits < 1 << 30:
            self.keep_from(self.root, least_visits)
            least_visits *= 2
