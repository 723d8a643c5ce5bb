"""Textbook UCT with a value for each player: the yardstick in games that are not duels. uct/search.pyx has its rules.

Each player selects by their own mean, on the scale of scale.pxd. Its behaviour must never change; only its speed may.
"""

cimport cython
from libc.math cimport logf, sqrtf
from libc.stdint cimport uint64_t
from libc.string cimport memcpy

from trellis.cext.bits.random cimport Rng, below, seeded, uniform
from trellis.cext.game cimport CHANCE, MAX_PLAYERS, MAX_STATE_WORDS, NOBODY, Game, State, player_for
from trellis.cext.rules.library cimport Table
from trellis.cext.search.limits cimport Limits, NodeCounter, may_step, may_visit
from trellis.cext.search.line cimport follow, root_of
from trellis.cext.search.puct.lines cimport figures_of, line_from
from trellis.cext.search.puct.node cimport blend
from trellis.cext.search.puct.playout cimport play_out, table_of, write_draw
from trellis.cext.search.puct.scale cimport Scale, forget_range, scale_for, span, widen_range
from trellis.cext.search.puct.tree cimport OPEN, Edge, Node, Tree, edge_at, list_move, node_at, place_of

cdef enum:
    MAX_DEPTH = 1024
    MAX_SIMULATIONS = 2000000000  # Counts have 32 bits.
    ENOUGH_AT_THE_DEPTH = 1000  # A search limited by depth ends when this many simulations could go no deeper.


cdef inline Edge* draw(Node* node, Rng* rng) noexcept nogil:
    cdef double left = uniform(rng)
    cdef int slot = 0
    for slot in range(node.count):
        left -= edge_at(node, slot).prior
        if left < 0:
            break
    return edge_at(node, slot) if slot < node.listed else list_move(node, slot)


cdef inline Edge* select(Node* node, const Scale* scale, Rng* rng) noexcept nogil:
    """A player's edges have no use for a prior, and keep `1 / sqrt(visits)` in its place."""
    if node.turn == CHANCE:
        return draw(node, rng)
    if node.listed < node.count:
        return list_move(node, node.listed + below(rng, node.count - node.listed))
    cdef int slot, best = 0, player = player_for(node.turn)
    cdef float bound, best_bound = 0, exploration = <float>0.705 * span(scale, player) * sqrtf(logf(node.visits))
    for slot in range(node.count):
        bound = edge_at(node, slot).values[player] + exploration * edge_at(node, slot).prior
        if bound > best_bound or slot == 0:
            best, best_bound = slot, bound
    return edge_at(node, best)


@cython.final
cdef class PlainUct:
    cdef Game game, rules
    cdef const Table* table
    cdef Tree tree
    cdef Limits limits
    cdef Scale scale
    cdef bytes root
    cdef Rng rng
    cdef int deepest, at_the_depth
    cdef bint full

    def __cinit__(self, Game game not None, arena, list wins not None):
        if len(wins) != game.player_count:
            raise ValueError("expected the return of a win for each player")
        self.game, self.rules, self.table = follow(game, strict=True), game, table_of(game)
        self.tree, self.scale = Tree(arena, game.player_count), scale_for(wins)

    def clear(self, uint64_t seed):
        self.rng = seeded(seed)

    def start(self, bytes state, Limits limits not None):
        cdef const State* root = root_of(self.game, state)
        self.root, self.limits = state, limits
        self.deepest = self.at_the_depth = self.full = 0
        forget_range(&self.scale)
        self.tree.clear()
        self.tree.root = place_of(self.tree, self.tree.expand(self.game, root, self.game.turn(root), NULL, NULL))
        write_draw(self.game, self.node().own)

    def work(self, int index):
        cdef const State* root = root_of(self.game, self.root)
        cdef NodeCounter counter = self.limits.start_counter(True)
        with nogil:
            while not self.finished() and may_visit(self.limits, &counter):
                if not self.simulate(root, &counter):
                    self.limits.forget_node()
            self.limits.flush(&counter)
        while self.node().listed < self.node().count:
            list_move(self.node(), self.node().listed)

    def resume(self):
        return False

    cdef inline Node* node(self) noexcept nogil:
        return node_at(self.tree, self.tree.root)

    cdef inline bint finished(self) noexcept nogil:
        return (self.at_the_depth >= ENOUGH_AT_THE_DEPTH or self.node().visits >= MAX_SIMULATIONS
                or self.full and self.limits.open_ended)

    cdef bint simulate(self, const State* root, NodeCounter* counter) noexcept nogil:
        """Return whether there was time to finish. If not, nothing is counted."""
        cdef uint64_t state[MAX_STATE_WORDS]
        cdef Node* nodes[MAX_DEPTH]
        cdef Edge* edges[MAX_DEPTH]
        cdef float returns[MAX_PLAYERS]
        cdef Node* node = self.node()
        cdef Edge* edge
        cdef int ply, turn = node.turn, depth = 0, max_depth = min(self.limits.depth, MAX_DEPTH)
        memcpy(state, root, self.game.state_size)

        # 1. Descend to a new node.
        while node:
            if not may_step(self.limits, counter):
                return False
            edge = select(node, &self.scale, &self.rng)
            nodes[depth], edges[depth] = node, edge
            depth += 1
            turn = self.game.play(state, edge.move)
            if turn == NOBODY or depth == max_depth:
                self.at_the_depth += depth == self.limits.depth or self.limits.open_ended
                break
            if edge.visits and not edge.child and not self.full:
                node = self.tree.expand(self.game, state, turn, node, edge)
                self.full = node == NULL
                if node:
                    edge.child, node.visits = place_of(self.tree, node), 1
            node = node_at(self.tree, edge.child) if edge.child else NULL

        # 2. Play on at random, and count the returns along the path.
        if turn == NOBODY:
            self.game.returns(state, returns)
        elif not play_out(self.rules, self.table, False, NULL, state, &self.rng, self.limits, counter, returns):
            return False
        self.deepest = max(self.deepest, depth)
        widen_range(&self.scale, returns)
        for ply in range(depth):
            node, edge = nodes[ply], edges[ply]
            node.visits += 1
            edge.visits += 1
            edge.status = OPEN
            blend(edge.values, returns, <float>1 / edge.visits, self.scale.players)
            if node.turn != CHANCE:
                edge.prior = 1 / sqrtf(edge.visits)
        blend(self.node().own, returns, <float>1 / self.node().visits, self.scale.players)
        return True

    def report(self):
        """As `Puct.report`."""
        cdef Node* root = self.node()
        cdef int slot, players = self.scale.players
        moves = [figures_of(edge_at(root, slot), players) for slot in range(root.listed)]
        return tuple([root.own[slot] for slot in range(players)]), False, moves, self.deepest

    def line(self, int slot):
        return line_from(self.tree, slot)
