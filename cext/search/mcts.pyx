"""MCTS at the root: reusing the tree, sharing it among threads, and reading the result out of it."""

cimport cython
from libc.math cimport sqrtf
from libc.stdint cimport uint32_t, uint64_t
from libc.string cimport memcpy

from trellis.cext.bits.lanes cimport LANES
from trellis.cext.bits.random cimport seeded
from trellis.cext.bits.word cimport mix
from trellis.cext.game cimport CHANCE, MAX_MOVES, NEVER, NOBODY, Game, Move, State
from trellis.cext.search.evaluator cimport Evaluator
from trellis.cext.search.limits cimport Limits
from trellis.cext.search.node cimport Child, Summary, Tuning, following, for_chooser, summarize
from trellis.cext.search.simulation cimport Simulator
from trellis.cext.search.tree cimport ABSENT, OPEN, SETTLED, Brood, Supply, Tree

cdef enum:
    LARGEST_BATCH = 512
    MAX_SIMULATIONS = 2000000000  # Counts have 32 bits.
    ENOUGH_AT_THE_DEPTH = 1000  # A search limited by depth ends when this many simulations could go no deeper.
    AFTER_THE_PROOF = 256  # The visits that each of the other top moves needs before a proven root returns
    REUSE_DEPTH = 24
    REUSE_SHARE = 200  # The new root is looked for among nodes with at least this fraction of the old one's visits.
    MAX_LINE = 40


cdef inline float doubt(Child child) noexcept nogil:
    return 0.3 / sqrtf(child.brood.visits[child.lane] + 1)


cdef inline bint is_better(const Brood* node, Child a, Child b, bint by_value) noexcept nogil:
    """Whether to play `a` rather than `b`: by proof if there is one, else by visits or by cautious value."""
    cdef int proof_a = a.brood.proof[a.lane], proof_b = b.brood.proof[b.lane]
    cdef float value_a = for_chooser(node.turn, a.brood.mean[a.lane])
    cdef float value_b = for_chooser(node.turn, b.brood.mean[b.lane])
    if node.turn == CHANCE:
        return a.brood.prior[a.lane] > b.brood.prior[b.lane]
    if proof_a == OPEN and proof_b == OPEN and a.brood.visits[a.lane] != b.brood.visits[b.lane]:
        if by_value:
            return value_a - doubt(a) > value_b - doubt(b)
        return a.brood.visits[a.lane] > b.brood.visits[b.lane]
    if value_a != value_b:
        return value_a > value_b
    if proof_a == OPEN or proof_b == OPEN:
        return proof_a != proof_b and (proof_a != OPEN) == (value_a > 0)
    return proof_a < proof_b if value_a == 1 else proof_a > proof_b


cdef int rank_children(Brood* broods, Brood* node, Child* ranked, int wanted, bint by_value) noexcept nogil:
    """Write the best children in order, and return how many. `ranked` needs room for one more."""
    cdef Brood* brood = node
    cdef int lane, place, count = 0
    while brood:
        for lane in range(LANES):
            if brood.proof[lane] != ABSENT:
                place = count
                while place and is_better(node, Child(brood, lane), ranked[place - 1], by_value):
                    ranked[place] = ranked[place - 1]
                    place -= 1
                ranked[place] = Child(brood, lane)
                count = min(count + 1, wanted)
        brood = following(broods, brood)
    return count


@cython.final
cdef class Mcts:
    cdef Game game
    cdef Evaluator evaluator
    cdef Tree tree
    cdef Limits limits
    cdef Tuning tuning
    cdef list threads
    cdef bytes root
    cdef uint64_t seed
    cdef int top
    cdef bint fair

    def __cinit__(self, Evaluator evaluator not None, size_t memory, Tuning tuning):
        self.evaluator, self.game, self.tuning = evaluator, evaluator.game, tuning
        self.tree, self.threads = Tree(memory), []

    def clear(self, uint64_t seed):
        self.tree.clear()
        self.seed = seed

    def start(self, bytes state, int top, Limits limits not None, int threads, bint fair):
        """With `fair`, each of the top moves gets enough visits for its value to mean something."""
        cdef const State* root = self.game.view(state)
        cdef Move moves[MAX_MOVES]
        cdef Simulator thread
        self.limits, self.top, self.fair = limits, max(1, min(top, MAX_MOVES - 1)), fair and top > 1
        while len(self.threads) < threads:
            self.threads.append(Simulator(self.evaluator.fork(), self.tree, self.tuning))
        self.seed = mix(self.seed, 1)
        for index, thread in enumerate(self.threads):
            thread.limits, thread.shared, thread.every_root_move = limits, threads > 1, self.fair
            thread.rng = seeded(mix(self.seed, index))
            thread.deepest = thread.at_the_depth = 0
        self.resupply()

        thread = self.threads[0]
        cdef int turn = self.game.turn(root)
        cdef int count = (self.game.moves(root, moves) if turn == CHANCE or thread.every_root_move
                          else self.game.candidates(root, moves))
        if self.tree.root:
            memcpy(thread.state(0), self.game.view(self.root), self.game.state_size)
            self.tree.root = self.find(thread, 0, self.tree.root, self.game.hash(root))
        memcpy(thread.state(0), root, self.game.state_size)
        if self.tree.root and self.node().moves == count and limits.depth == NEVER:
            self.tree.collect()
        else:
            self.tree.clear()
            self.tree.root = thread.expand(0, turn)
        while self.node().lanes < min(self.top, count) and thread.widen(0, self.node()):
            pass
        self.root = state
        for thread in self.threads:
            memcpy(thread.state(0), root, self.game.state_size)

    cdef inline Brood* node(self) noexcept nogil:
        return &self.tree.broods[self.tree.root]

    cdef resupply(self):
        for thread in self.threads:
            (<Simulator>thread).supply = Supply(0, 0)
            (<Simulator>thread).starved = False

    cdef uint32_t find(self, Simulator thread, int ply, uint32_t place, uint64_t key) noexcept nogil:
        """The node at or below `place` whose position has this hash, or 0. Well-visited children are tried first."""
        cdef Child ranked[LANES + 1]
        cdef Brood* node = &self.tree.broods[place]
        cdef uint32_t below, found = 0
        cdef int i
        if self.game.hash(thread.state(ply)) == key:
            return place
        if ply == REUSE_DEPTH:
            return 0
        for i in range(rank_children(self.tree.broods, node, ranked, LANES, False)):
            below = ranked[i].brood.below[ranked[i].lane]
            if below and ranked[i].brood.visits[ranked[i].lane] > self.node().total // REUSE_SHARE:
                memcpy(thread.state(ply + 1), thread.state(ply), self.game.state_size)
                if self.game.play(thread.state(ply + 1), ranked[i].brood.move[ranked[i].lane]) != NOBODY:
                    found = self.find(thread, ply + 1, below, key)
                if found:
                    break
        return found

    def work(self, int index):
        cdef Simulator thread = self.threads[index]
        thread.meter = self.limits.start_meter(index == 0)
        with nogil:
            while not thread.meter.stopped and not thread.starved:
                if not self.advance(thread) or thread.at_the_depth >= ENOUGH_AT_THE_DEPTH:
                    self.limits.stop()
                    break
            self.limits.settle(&thread.meter)

    cdef bint advance(self, Simulator thread) noexcept nogil:
        """Run the next batch of simulations, and return whether more are wanted."""
        cdef Child ranked[MAX_MOVES]
        cdef Brood* root = self.node()
        cdef Summary summary
        cdef int i, batch, due
        thread.enter(root)
        cdef bint proven = summarize(self.tree.broods, root).proof != OPEN, wanted = not proven
        batch = min(1 + root.total // 16, LARGEST_BATCH)
        if self.fair:
            due = AFTER_THE_PROOF if proven else root.total // (4 * self.top)
            for i in range(rank_children(self.tree.broods, root, ranked, self.top, True)):
                if ranked[i].brood.proof[ranked[i].lane] == OPEN and ranked[i].brood.visits[ranked[i].lane] < due:
                    thread.visit(0, root, ranked[i], batch)
                    wanted = True
        wanted &= root.total < MAX_SIMULATIONS
        thread.leave(root)
        if not proven:
            thread.search(0, root, batch, &summary)
        return wanted

    def resume(self):
        """After all threads have returned: make room if a full arena stopped them, and say whether to go on."""
        if self.limits.reached or self.limits.open_ended:
            return False
        with nogil:
            self.tree.prune()
        self.resupply()
        return True

    def report(self):
        """The top moves as (line, value, exact, ends_in, visits), whether the root is proven, and the depth."""
        cdef Child ranked[MAX_MOVES + 1]
        cdef Simulator leader = self.threads[0]
        cdef Brood* root = self.node()
        cdef int count, wanted = MAX_MOVES if root.turn == CHANCE else self.top
        cdef bint proven
        with nogil:
            leader.enter(root)
            count = rank_children(self.tree.broods, root, ranked, wanted, self.fair)
            proven = summarize(self.tree.broods, root).proof != OPEN
            leader.leave(root)
        return [self.row(leader, ranked[i]) for i in range(count)], proven, max(1, leader.deepest)

    cdef tuple row(self, Simulator leader, Child child):
        cdef Move line[MAX_LINE]
        cdef Child ranked[2]
        cdef Brood* node = self.node()
        cdef int proof, length = 0
        cdef uint32_t below, visits
        cdef float mean, minimax
        with nogil:  # A thread that holds a lock may be waiting for the GIL.
            leader.enter(node)
            proof, visits = child.brood.proof[child.lane], child.brood.visits[child.lane]
            mean, minimax = child.brood.mean[child.lane], child.brood.minimax[child.lane]
            while True:
                line[length] = child.brood.move[child.lane]
                length += 1
                below = child.brood.below[child.lane]
                leader.leave(node)
                if not below or length == MAX_LINE:
                    break
                node = &self.tree.broods[below]
                leader.enter(node)
                rank_children(self.tree.broods, node, ranked, 1, False)
                child = ranked[0]
        cdef double value = mean + <double>self.tuning.minimax * (minimax - mean)
        if proof == OPEN and not visits and self.tuning.playout == 1:
            value = 0.5
        ends_in = proof if OPEN < proof < SETTLED else None
        return [line[i] for i in range(length)], value, proof != OPEN, ends_in, visits
