"""Textbook UCT (Kocsis and Szepesvári, 2006): the yardstick that other agents are measured against.

A simulation descends by the greatest `mean + 0.705 * sqrt(ln N / n)`, tries unvisited moves first and in random
order, draws the outcomes of chance by their odds, adds one node, and plays one uniformly random game from it. There
are no proofs, priors, evaluation, reuse or threads. Its behaviour must never change; only its speed may.
"""

cimport cython
from libc.math cimport INFINITY, logf, sqrtf
from libc.stdint cimport uint16_t, uint32_t, uint64_t
from libc.string cimport memcpy

from trellis.cext.bits.lanes cimport LANES, Lanes, all_lanes, find_lane, from_floats, greater, greatest, to_floats
from trellis.cext.bits.random cimport Rng, below, seeded, weighted
from trellis.cext.game cimport CHANCE, MAX_MOVES, MAX_STATE_WORDS, NOBODY, SECOND, Game, Move, State
from trellis.cext.search.limits cimport Limits, NodeCounter, may_step, may_visit
from trellis.cext.search.line cimport follow, root_of
from trellis.cext.search.memory cimport Region

cdef enum:
    MAX_DEPTH = 1024
    MAX_SIMULATIONS = 2000000000  # Counts have 32 bits.
    TABULATED = 4096
    ENOUGH_AT_THE_DEPTH = 1000  # A search limited by depth ends when this many simulations could go no deeper.


# A node is followed by four arrays with an entry for each move, padded to whole lanes: `means` and `bonuses`, which are
# all that selection reads, then `edges` and `moves`. That is 26 bytes a move.
cdef struct Node:
    float exploration  # 0.705 * sqrt(ln visits)
    uint32_t visits
    uint16_t count
    uint16_t tried
    uint16_t width
    uint16_t turn


cdef struct Edge:
    double score  # The first player's total
    uint32_t visits
    uint32_t child  # In units of 16 bytes from the arena's start; 0 for none


cdef struct Step:
    Node* node
    int index


cdef inline float* means(Node* node) noexcept nogil:
    """Each move's mean score for the player who chooses."""
    return <float*>(node + 1)


cdef inline float* bonuses(Node* node) noexcept nogil:
    """1 / sqrt(visits)"""
    return means(node) + node.width


cdef inline Edge* edges(Node* node) noexcept nogil:
    return <Edge*>(means(node) + 2 * node.width)


cdef inline Move* moves(Node* node) noexcept nogil:
    return <Move*>(edges(node) + node.width)


cdef inline float exploration_after(uint32_t visits) noexcept nogil:
    return <float>0.705 * sqrtf(logf(visits))


cdef float EXPLORATION[TABULATED]
cdef int tabulated
for tabulated in range(1, TABULATED):
    EXPLORATION[tabulated] = exploration_after(tabulated)


cdef inline Lanes upper_bounds(Node* node, int first) noexcept nogil:
    return from_floats(means(node) + first) + from_floats(bonuses(node) + first) * all_lanes(node.exploration)


cdef inline int most_promising(Node* node) noexcept nogil:
    cdef Lanes best = upper_bounds(node, 0)
    cdef int first, lane, index = 0
    if node.width == LANES:
        return find_lane(best, greatest(best))
    for first in range(LANES, node.width, 8):
        best = greater(best, upper_bounds(node, first))
    cdef float bound = greatest(best)
    for first in range(node.width - LANES, -1, -8):
        lane = find_lane(upper_bounds(node, first), bound)
        index = first + lane if lane < LANES else index
    return index


cdef inline void record(Node* node, int index, float score) noexcept nogil:
    cdef Edge* edge = &edges(node)[index]
    edge.score += score
    edge.visits += 1
    cdef float share = <float>1 / edge.visits
    means(node)[index] = <float>(edge.visits - edge.score if node.turn == SECOND else edge.score) * share
    bonuses(node)[index] = sqrtf(share)
    node.visits += 1
    node.exploration = EXPLORATION[node.visits] if node.visits < TABULATED else exploration_after(node.visits)


@cython.final
cdef class Uct:
    cdef Game game
    cdef Region arena
    cdef size_t used
    cdef Limits limits
    cdef bytes root
    cdef Rng rng
    cdef int top, deepest, at_the_depth
    cdef bint full

    def __cinit__(self, Game game not None, size_t memory):
        self.game = follow(game, strict=True)
        self.arena = Region(min(max(memory, <size_t>1 << 17), <size_t>1 << 36))

    def clear(self, uint64_t seed):
        self.rng = seeded(seed)

    def start(self, bytes state, int top, Limits limits not None):
        cdef const State* root = root_of(self.game, state)
        self.root, self.top, self.limits = state, top, limits
        self.used = self.deepest = self.at_the_depth = self.full = 0
        self.expand(root, self.game.turn(root)).visits = 0

    def work(self, int index):
        cdef const State* root = root_of(self.game, self.root)
        cdef NodeCounter counter = self.limits.start_counter(True)
        with nogil:
            while not self.finished() and may_visit(self.limits, &counter):
                if not self.simulate(root, &counter):
                    self.limits.forget_node()
            self.limits.flush(&counter)

    def resume(self):
        return False

    cdef inline bint finished(self) noexcept nogil:
        return (self.at_the_depth >= ENOUGH_AT_THE_DEPTH or self.node(0).visits >= MAX_SIMULATIONS
                or self.full and self.limits.open_ended)

    cdef inline Node* node(self, uint32_t place) noexcept nogil:
        return <Node*>(self.arena.start + 16 * <size_t>place)

    cdef bint simulate(self, const State* root, NodeCounter* counter) noexcept nogil:
        """Return whether there was time to finish. If not, nothing is counted."""
        cdef uint64_t state[MAX_STATE_WORDS]
        cdef Step path[MAX_DEPTH]
        cdef Node* node = self.node(0)
        cdef Edge* edge
        cdef int index, turn = node.turn, depth = 0, max_depth = min(self.limits.depth, MAX_DEPTH)
        memcpy(state, root, self.game.state_size)

        # 1. Descend to a new node.
        while node:
            index = self.select(node, state)
            if not may_step(self.limits, counter):
                return False
            path[depth] = Step(node, index)
            depth += 1
            turn = self.game.play(state, moves(node)[index])
            edge = &edges(node)[index]
            if edge.child:
                node = self.node(edge.child)
            elif turn == NOBODY or depth == max_depth:
                self.at_the_depth += depth == self.limits.depth or self.limits.open_ended
                break
            elif edge.visits:
                node = self.expand(state, turn)
                edge.child = (<char*>node - self.arena.start) // 16 if node else 0
            else:
                break

        # 2. Play on at random, and count the result along the path.
        cdef float score
        if turn == NOBODY:
            score = self.game.result(state)
        elif not counter.wary:
            score = self.game.playout(state, &self.rng).score
        else:
            score = self.limits.watched_playout(counter, state, &self.rng, False).score
            if counter.cut:
                return False
        self.deepest = max(self.deepest, depth)
        for index in range(depth):
            record(path[index].node, path[index].index, score)
        return True

    cdef inline int select(self, Node* node, const State* state) noexcept nogil:
        cdef int index, other
        if node.turn == CHANCE:
            return self.draw(node, state)
        if node.tried == node.count:
            return most_promising(node)
        index = node.tried
        other = index + below(&self.rng, node.count - index)
        moves(node)[index], moves(node)[other] = moves(node)[other], moves(node)[index]
        edges(node)[index] = Edge(0, 0, 0)
        node.tried += 1
        return index

    cdef int draw(self, Node* node, const State* state) noexcept nogil:
        cdef double odds[MAX_MOVES]
        self.game.odds(state, moves(node), node.count, odds)
        return weighted(&self.rng, odds, node.count)

    cdef Node* expand(self, const State* state, int turn) noexcept nogil:
        """A node for a state that one simulation has reached before, or NULL if the arena is full."""
        cdef Move legal[MAX_MOVES]
        if self.full:
            return NULL
        cdef int index, count = self.game.moves(state, legal)
        cdef int width = (count + LANES - 1) & -LANES
        cdef size_t size = sizeof(Node) + width * (2 * sizeof(float) + sizeof(Edge) + sizeof(Move))
        if self.used + size > self.arena.size:
            self.full = True
            return NULL
        cdef Node* node = <Node*>(self.arena.start + self.used)
        self.used += size
        node[0] = Node(exploration=0, visits=1, count=count, tried=0, width=width, turn=turn)
        to_floats(means(node) + width - LANES, all_lanes(-INFINITY))
        to_floats(bonuses(node) + width - LANES, all_lanes(0))
        memcpy(moves(node), legal, count * sizeof(Move))
        if turn == CHANCE:
            node.tried = count
            for index in range(count):
                edges(node)[index] = Edge(0, 0, 0)
        return node

    def report(self):
        """The top moves as (line, value, exact, ends_in, visits), whether the root is proven, and the depth."""
        cdef Node* root = self.node(0)
        cdef int index
        ranked = sorted(
            [(edges(root)[index].visits, means(root)[index] if edges(root)[index].visits else 0, -index)
             for index in range(root.tried)],
            reverse=True,
        ) + [(0, 0, -index) for index in range(root.tried, root.count)]
        lines = [self.line_of(-place[2]) for place in (ranked if root.turn == CHANCE else ranked[:self.top])]
        return lines, False, self.deepest

    cdef tuple line_of(self, int index):
        cdef Node* node = self.node(0)
        cdef Edge first = edges(node)[index] if index < node.tried else Edge(0, 0, 0)
        cdef uint32_t child = first.child
        cdef int other
        line = [moves(node)[index]]
        while child:
            node = self.node(child)
            index = 0
            for other in range(node.tried):
                if edges(node)[other].visits > edges(node)[index].visits:
                    index = other
            line.append(moves(node)[index])
            child = edges(node)[index].child
        return line, first.score / first.visits if first.visits else 0.5, False, None, first.visits
