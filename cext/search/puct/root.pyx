"""The search at its root: reusing the tree, sharing it among threads, and reading the result out of it."""

cimport cython
from libc.math cimport INFINITY, sqrtf
from libc.stdint cimport uint32_t, uint64_t
from libc.string cimport memcpy

from trellis.cext.bits.random cimport seeded
from trellis.cext.bits.word cimport mix
from trellis.cext.game cimport CHANCE, MAX_MOVES, NEVER, NOBODY, player_for
from trellis.cext.search.evaluator cimport Evaluator
from trellis.cext.search.limits cimport Limits, may_step
from trellis.cext.search.line cimport root_of
from trellis.cext.search.puct.advantages cimport begin_search
from trellis.cext.search.puct.gumbel cimport improved_policy, next_contender, start_halving, winner
from trellis.cext.search.puct.lines cimport figures_of, likeliest, line_from
from trellis.cext.search.puct.node cimport (
    BATCHES, EVALUATOR, PLAYOUTS, Summary, Tuning, copy_values, summarize, takes_visits,
)
from trellis.cext.search.puct.scale cimport Scale, forget_range, span, widen_range
from trellis.cext.search.puct.simulation cimport Simulator
from trellis.cext.search.puct.tree cimport PROVEN, UNSEEN, Edge, Node, Tree, edge_at, list_next, node_at, place_of

SOURCES = {"playouts": PLAYOUTS, "evaluator": EVALUATOR, "batches": BATCHES}

cdef enum:
    LARGEST_BATCH = 512
    MAX_SIMULATIONS = 2000000000  # Counts have 32 bits.
    ENOUGH_AT_THE_DEPTH = 1000  # A search limited by depth ends when this many simulations could go no deeper.
    REUSE_DEPTH = 24
    REUSE_SHARE = 200  # The new root is looked for among nodes with at least this fraction of the old one's visits.


cdef inline float merit(const Node* node, const Edge* edge, const Scale* scale) noexcept nogil:
    """A cautious value for the player who chooses."""
    cdef int player = player_for(node.turn)
    if edge.status == PROVEN:
        return edge.values[player] if scale.for_points or edge.values[player] > 0 else -INFINITY
    cdef float margin = <float>0.3 * span(scale, player) / sqrtf(edge.visits + 1)
    return (node.mean if edge.status == UNSEEN else edge.values[player]) - margin


@cython.final
cdef class Puct:
    def __cinit__(self, Evaluator evaluator not None, arena, Tuning tuning, list wins not None,
                  int beside_a_proof):
        """`wins` has the most that each player can get, which in a game for points is infinite.

        `beside_a_proof` is how many simulations the top moves share when the root is proven.
        """
        if len(wins) != evaluator.game.player_count:
            raise ValueError("expected the return of a win for each player")
        self.evaluator, self.tuning, self.wins, self.beside_a_proof = evaluator, tuning, wins, beside_a_proof
        self.tree = Tree(arena, len(wins))
        self.leader = Simulator(evaluator.fork(), self.tree, tuning, wins)
        self.threads = [self.leader]

    def clear(self, uint64_t seed):
        self.tree.clear()
        self.seed = seed
        for thread in self.threads:
            (<Simulator>thread).forget()

    def start(self, bytes state, int top, Limits limits not None, int threads, bint fair, bint hurry, int gumbel=0):
        """With `fair`, each of the top moves gets enough visits for its value to mean something.

        With `hurry`, the search ends as soon as its move is forced. With `gumbel`, sequential halving shares out so
        many simulations at the root, which must be new.
        """
        cdef Simulator thread, leader = self.leader
        cdef uint64_t key = leader.game.hash(root_of(leader.game, state))
        cdef uint32_t kept = 0
        cdef Summary guess
        self.limits, self.top, self.fair, self.hurry = limits, top, fair and top > 1, hurry
        while len(self.threads) < threads:
            self.threads.append(Simulator(self.evaluator.fork(), self.tree, self.tuning, self.wins))
        self.seed = mix(self.seed, 1)
        for index, thread in enumerate(self.threads):
            thread.limits, thread.shared, thread.rng = limits, threads > 1, seeded(mix(self.seed, index))
            thread.deepest = thread.at_the_depth = thread.starved = 0
        leader.counter = limits.start_counter(True)
        forget_range(&leader.scale)

        if self.tree.root and limits.depth == NEVER and not gumbel and not leader.waiting:
            memcpy(leader.state(0), root_of(leader.game, self.root), leader.game.state_size)
            kept = self.find(0, self.tree.root, key)
        self.root, leader.waiting = state, 0
        for thread in self.threads:
            memcpy(thread.state(0), root_of(thread.game, state), thread.game.state_size)
        cdef int turn = leader.game.turn(leader.state(0))
        if kept:
            self.tree.keep_from(kept, 0)
            self.tree.prune()
        else:
            self.tree.clear()
            leader.evaluator.values(leader.state(0), guess.values)
            self.tree.root = place_of(self.tree, leader.expand(0, turn, NULL, NULL, guess.values, 0))
        self.unasked = self.tuning.source == BATCHES and turn != CHANCE and not self.node().weight
        self.open_root()
        for thread in self.threads:
            thread.scale = leader.scale
            begin_search(&thread.learned, self.node().count)
        start_halving(&self.halving, gumbel if turn != CHANCE else 0)

    cdef Node* node(self) noexcept nogil:
        return node_at(self.tree, self.tree.root)

    cdef uint32_t find(self, int ply, uint32_t place, uint64_t key) noexcept nogil:
        """The most visited node at or below `place` whose position has this hash, or 0."""
        cdef Node* node = node_at(self.tree, place)
        cdef Edge* edge
        cdef uint32_t found, best = 0
        cdef int slot, least = self.node().visits // REUSE_SHARE
        if self.leader.game.hash(self.leader.state(ply)) == key:
            return place
        for slot in range(node.listed if ply < REUSE_DEPTH else 0):
            edge = edge_at(node, slot)
            if edge.child and edge.visits > least and may_step(self.limits, &self.leader.counter):
                found = self.find(ply + 1, edge.child, key) if self.leader.step(ply, edge.move) != NOBODY else 0
                if found and (not best or node_at(self.tree, found).visits > least):
                    best, least = found, max(least, node_at(self.tree, found).visits)
        return best

    cdef void open_root(self) noexcept nogil:
        """List every move and glance at it, so that no limit hides a win in one step."""
        cdef Node* root = self.node()
        cdef Edge* edge
        cdef Summary summary
        cdef int slot
        for slot in range(root.count):
            edge = edge_at(root, slot) if slot < root.listed else list_next(root, &self.leader.rng)
            if edge.status == UNSEEN:
                self.leader.glance(0, edge)
            else:
                widen_range(&self.leader.scale, edge.values)
        summarize(root, &self.tuning, &self.leader.scale, &summary)

    def work(self, int index):
        """Search with playouts or a compiled evaluator. For the third source there is `Batch`."""
        cdef Simulator thread = self.threads[index]
        if self.tuning.source == BATCHES:
            raise ValueError("this search waits for batches")
        thread.counter = self.limits.start_counter(index == 0)
        with nogil:
            while not thread.counter.stopped and not thread.starved:
                if self.advance(thread, LARGEST_BATCH) == FINISHED:
                    self.limits.stop()
                    break
            self.limits.flush(&thread.counter)

    cdef int advance(self, Simulator thread, int budget) noexcept nogil:
        """Begin up to so many simulations, and return how many, or FINISHED if no more are wanted."""
        cdef Node* root = self.node()
        cdef Edge* edge = NULL
        cdef Summary summary
        cdef int done = FINISHED
        thread.enter(root)
        cdef bint proven = root.proven
        cdef bint enough = (root.visits >= MAX_SIMULATIONS or thread.at_the_depth >= ENOUGH_AT_THE_DEPTH
                            or self.hurry and root.count == 1 and root.visits > 0)
        budget = min(budget, 1 + root.visits // 16)
        if self.halving.simulations and not proven:
            edge, budget = next_contender(&self.halving, root, &thread.scale, &thread.rng), 1
        elif self.fair and root.turn != CHANCE:
            edge = self.neglected(thread, proven)
        if edge and not enough:
            done = thread.visit(0, root, edge, budget)
            summarize(root, &self.tuning, &thread.scale, &summary)
        thread.leave(root)
        if edge or enough or proven:
            return done
        return thread.search(0, root, budget, &summary)

    cdef Edge* neglected(self, Simulator thread, bint proven) noexcept nogil:
        """One of the top moves that has had less than its due of visits, or NULL."""
        cdef Node* root = self.node()
        cdef Edge* best = NULL
        cdef Edge* edge
        cdef int slot, ahead = 0, top = min(self.top, <int>root.count)
        cdef int due = 1 + self.beside_a_proof // top if proven else root.visits // (4 * top)
        for slot in range(root.count):
            edge = edge_at(root, slot)
            if takes_visits(edge) and edge.visits + edge.busy < due and (
                    not best or merit(root, edge, &thread.scale) > merit(root, best, &thread.scale)):
                best = edge
        for slot in range(root.count if best else 0):
            ahead += merit(root, edge_at(root, slot), &thread.scale) > merit(root, best, &thread.scale)
        return best if ahead < top else NULL

    def resume(self):
        """After all threads have returned: make room if a full arena stopped them, and say whether to go on."""
        if self.limits.reached or self.limits.open_ended:
            return False
        with nogil:
            self.make_room()
        for thread in self.threads:
            (<Simulator>thread).starved = False
        return True

    cdef void make_room(self) noexcept nogil:
        self.tree.prune()
        self.leader.starved = False

    def report(self):
        """Each player's value, whether that is proven, the figures of every move, and the depth.

        A move's figures are (move, values, exact, steps to the end, visits), with None for what is not known.
        """
        cdef Edge edges[MAX_MOVES]
        cdef Node* root = self.node()
        cdef Summary summary
        cdef int slot, players = len(self.wins)
        with nogil:  # A thread that holds a lock may be waiting for the GIL.
            self.leader.enter(root)
            summarize(root, &self.tuning, &self.leader.scale, &summary)
            for slot in range(root.count):
                memcpy(&edges[slot], edge_at(root, slot), root.stride)
            self.leader.leave(root)
        values = tuple([summary.values[slot] for slot in range(players)])
        moves = [figures_of(&edges[slot], players) for slot in range(root.count)]
        return values, summary.status == PROVEN, moves, max(1, self.leader.deepest)

    def line(self, int slot):
        """The likeliest line that begins with the move at this place in the report."""
        return line_from(self.tree, slot)

    def appraisal(self):
        """For self-play, after a player's search: each player's value, and a weight for each move, the best first.

        The weights are visits, or with `gumbel` the improved policy.
        """
        cdef float policy[MAX_MOVES]
        cdef Node* root = self.node()
        cdef Edge* best
        cdef Edge* edge
        cdef Summary summary
        cdef int slot, most = 1
        cdef dict weights
        summarize(root, &self.tuning, &self.leader.scale, &summary)
        if self.halving.simulations:
            improved_policy(root, &self.leader.scale, policy)
            weights = {winner(&self.halving, root, &self.leader.scale, &self.leader.rng).move: None}
            for slot in range(root.count):
                weights[edge_at(root, slot).move] = policy[slot]
        else:
            best = likeliest(root)
            if best == NULL or best.status == PROVEN and best.values[player_for(root.turn)] == 0:
                for slot in range(root.count):  # The search may have been too short to try a move that does not lose.
                    edge = edge_at(root, slot)
                    if edge.status == UNSEEN and (best == NULL or best.status != UNSEEN or edge.prior > best.prior):
                        best = edge
            weights = {best.move: None}
            for slot in range(0 if root.proven else root.count):
                edge = edge_at(root, slot)
                most = max(most, edge.visits)
                if edge.visits:
                    weights[edge.move] = edge.visits
            weights[best.move] = most  # A proven move gets no more visits, so its own say nothing of its worth.
            if not root.proven and best.status != UNSEEN:
                copy_values(summary.values, best.values, len(self.wins))
        return [summary.values[slot] for slot in range(len(self.wins))], weights
