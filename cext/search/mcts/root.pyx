"""MCTS at the root: reusing the tree, sharing it among threads, and reading the result out of it."""

cimport cython
from libc.math cimport sqrtf
from libc.stdint cimport uint32_t, uint64_t
from libc.string cimport memcpy

from trellis.cext.bits.lanes cimport LANES
from trellis.cext.bits.random cimport seeded
from trellis.cext.bits.word cimport mix
from trellis.cext.game cimport CHANCE, MAX_MOVES, NEVER, Game, Move, State
from trellis.cext.search.evaluator cimport Evaluator
from trellis.cext.search.limits cimport Limits
from trellis.cext.search.line cimport follow, root_of
from trellis.cext.search.mcts.amaf cimport Amaf
from trellis.cext.search.mcts.node cimport (
    Child, Summary, Tuning, count_playable, following, for_chooser, is_lost, is_vetted, summarize,
)
from trellis.cext.search.mcts.simulation cimport Simulator
from trellis.cext.search.mcts.tree cimport ABSENT, OPEN, SOLVED, ChildBlock, Supply, Tree, node_key
from trellis.cext.search.tactics cimport wins_at_once

cdef enum:
    LARGEST_BATCH = 512
    MAX_SIMULATIONS = 2000000000  # Counts have 32 bits.
    ENOUGH_AT_THE_DEPTH = 1000  # A search limited by depth ends when this many simulations could go no deeper.
    WON_IN_ONE = 2  # The proof of a node whose player has a move that wins at once
    REUSE_DEPTH = 24
    REUSE_SHARE = 500  # The new root is looked for along lines with at least this fraction of the old one's visits.
    MAX_LINE = 40
    AMAF_SHARE = 16  # This fraction of the memory goes to what is learned about moves.


cdef inline float margin(Child child) noexcept nogil:
    return 0.3 / sqrtf(child.block.visits[child.lane] + 1)


cdef inline float worth(const ChildBlock* node, Child child) noexcept nogil:
    return for_chooser(node.turn, child.block.mean[child.lane])


cdef inline bint is_better(const ChildBlock* node, Child a, Child b, bint by_value) noexcept nogil:
    """The order of children that are both proven, or both open: those by visits, or by cautious value."""
    cdef int proof_a = a.block.proof[a.lane], proof_b = b.block.proof[b.lane]
    cdef int visits_a = a.block.visits[a.lane], visits_b = b.block.visits[b.lane]
    if proof_a != OPEN and worth(node, a) == worth(node, b):
        return proof_a < proof_b if worth(node, a) == 1 else proof_a > proof_b
    if proof_a != OPEN or visits_a == visits_b:
        return worth(node, a) > worth(node, b)
    if by_value and visits_a and visits_b:
        return worth(node, a) - margin(a) > worth(node, b) - margin(b)
    return visits_a > visits_b


cdef int rank_alike(ChildBlock* blocks, ChildBlock* node, bint proven, Child* ranked, int wanted,
                    bint by_value) noexcept nogil:
    """Write the best of the proven children, or of the open ones, and return how many. Needs room for one more."""
    cdef ChildBlock* block = node
    cdef int lane, place, count = 0
    while block:
        for lane in range(LANES):
            if block.proof[lane] != ABSENT and (block.proof[lane] != OPEN) == proven:
                place = count
                while place and is_better(node, Child(block, lane), ranked[place - 1], by_value):
                    ranked[place] = ranked[place - 1]
                    place -= 1
                ranked[place] = Child(block, lane)
                count = min(count + 1, wanted)
        block = following(blocks, block)
    return count


cdef int rank_children(ChildBlock* blocks, ChildBlock* node, Child* ranked, int wanted, bint by_value) noexcept nogil:
    """Write the best children in order, and return how many. Outcomes of chance have the order of their odds.

    Visits cannot be compared with a proof. So open and proven children are ranked apart, and merged by value.
    """
    cdef Child unproven[MAX_MOVES + 1]
    cdef Child proven[MAX_MOVES + 1]
    cdef ChildBlock* block = node
    cdef int place, i = 0, j = 0, count = min(wanted, node.lanes)
    if node.turn == CHANCE:
        for place in range(count):
            ranked[place] = Child(block, place % LANES)
            block = following(blocks, block) if place % LANES == LANES - 1 else block
        return count
    cdef int unproven_count = rank_alike(blocks, node, False, unproven, wanted, by_value)
    cdef int proven_count = rank_alike(blocks, node, True, proven, wanted, by_value)
    for place in range(count):
        if i == unproven_count or (j < proven_count and not is_lost(node, proven[j])
                                   and worth(node, proven[j]) >= worth(node, unproven[i])):
            ranked[place] = proven[j]
            j += 1
        else:
            ranked[place] = unproven[i]
            i += 1
    return count


@cython.final
cdef class Mcts:
    cdef Game game
    cdef Evaluator evaluator
    cdef Tree tree
    cdef Limits limits
    cdef Tuning tuning
    cdef list threads
    cdef uint64_t seed
    cdef size_t amaf_memory
    cdef int top, beside_a_proof
    cdef bint fair, hurry

    def __cinit__(self, Evaluator evaluator not None, size_t memory, Tuning tuning, int beside_a_proof):
        """`beside_a_proof` is how many simulations the top moves share when the root is proven."""
        self.evaluator, self.game, self.tuning = evaluator, follow(evaluator.game, strict=False), tuning
        self.amaf_memory = memory // AMAF_SHARE if tuning.rave else 0
        self.tree, self.threads, self.beside_a_proof = Tree(memory - self.amaf_memory), [], beside_a_proof

    def clear(self, uint64_t seed):
        self.tree.clear()
        self.seed = seed
        for thread in self.threads if self.tuning.rave else ():
            (<Simulator>thread).amaf.clear()

    def start(self, bytes state, int top, Limits limits not None, int threads, bint fair, bint hurry):
        """With `fair`, each of the top moves gets enough visits for its value to mean something.

        With `hurry`, the search ends as soon as its move is forced.
        """
        cdef const State* root = root_of(self.game, state)
        cdef uint64_t key = self.game.hash(root)
        cdef Move moves[MAX_MOVES]
        cdef Simulator thread
        self.limits, self.top, self.fair = limits, max(1, min(top, MAX_MOVES - 1)), fair and top > 1
        self.hurry = hurry
        while len(self.threads) < threads:
            amaf = Amaf(self.evaluator.game, self.amaf_memory // threads) if self.tuning.rave else None
            self.threads.append(Simulator(self.evaluator.fork(), self.tree, self.tuning, amaf))
        self.seed = mix(self.seed, 1)
        for index, thread in enumerate(self.threads):
            thread.limits, thread.shared, thread.every_root_move = limits, threads > 1, self.fair
            thread.rng, thread.top = seeded(mix(self.seed, index)), self.top
            thread.deepest = thread.at_the_depth = thread.near_the_end = 0
            if thread.amaf is not None:
                thread.amaf.start(root)
        self.resupply()

        thread = self.threads[0]
        thread.counter = limits.start_counter(True)
        cdef int turn = self.game.turn(root)
        cdef int count = (self.game.moves(root, moves) if turn == CHANCE or thread.every_root_move
                          else self.game.candidates(root, moves))
        if self.tree.root:
            self.tree.root = self.find(0, self.tree.root, 1, key)
        for other in self.threads:
            memcpy((<Simulator>other).state(0), root_of((<Simulator>other).game, state), self.game.state_size)
        cdef bint wins = wins_at_once(thread.game, thread.state(0), turn, thread.state(1), limits, &thread.counter)
        if self.tree.root and self.node().moves == count and limits.depth == NEVER and not wins:
            self.tree.collect()
        else:
            self.tree.clear()
            self.tree.root = thread.expand(0, turn)
            self.tree.enrol(self.tree.root, node_key(self.tree, key, 0), False)
        while wins and summarize(self.tree.blocks, self.node()).proof != WON_IN_ONE and self.node().next_prior >= 0:
            if not thread.widen(0, self.node()):
                break
        thread.replace_lost(self.node())

    cdef inline ChildBlock* node(self) noexcept nogil:
        return &self.tree.blocks[self.tree.root]

    cdef resupply(self):
        for thread in self.threads:
            (<Simulator>thread).supply = Supply(0, 0)
            (<Simulator>thread).starved = False

    cdef uint32_t find(self, int ply, uint32_t place, float share, uint64_t position) noexcept nogil:
        """The node of a position at or below `place`, which has this share of the visits, or 0. Sets `root_step`."""
        cdef ChildBlock* block = &self.tree.blocks[place]
        cdef uint32_t found
        cdef int lane
        if block.stamp == node_key(self.tree, position, ply) + self.tree.epoch:
            self.tree.root_step += ply
            return place
        share /= block.total + 1
        while block and ply < REUSE_DEPTH:
            for lane in range(LANES):
                if block.below[lane] and share * block.visits[lane] * REUSE_SHARE > 1:
                    found = self.find(ply + 1, block.below[lane], share * block.visits[lane], position)
                    if found:
                        return found
            block = following(self.tree.blocks, block)
        return 0

    def work(self, int index):
        cdef Simulator thread = self.threads[index]
        thread.counter = self.limits.start_counter(index == 0)
        with nogil:
            while not thread.counter.stopped and not thread.starved:
                if not self.advance(thread) or thread.at_the_depth >= ENOUGH_AT_THE_DEPTH:
                    self.limits.stop()
                    break
            self.limits.flush(&thread.counter)

    cdef bint advance(self, Simulator thread) noexcept nogil:
        """Run the next batch of simulations, and return whether more are wanted."""
        cdef Child ranked[MAX_MOVES]
        cdef ChildBlock* root = self.node()
        cdef Summary summary
        cdef int i, batch, due
        thread.enter(root)
        cdef bint proven = summarize(self.tree.blocks, root).proof != OPEN, wanted = not proven
        cdef bint vets = root.turn != CHANCE and self.limits.depth > 1
        batch = min(1 + root.total // 16, LARGEST_BATCH)
        if self.fair:
            due = 1 + self.beside_a_proof // self.top if proven else root.total // (4 * self.top)
            for i in range(rank_children(self.tree.blocks, root, ranked, self.top, True)):
                if ranked[i].block.proof[ranked[i].lane] == OPEN and (
                        ranked[i].block.visits[ranked[i].lane] < due or vets and not is_vetted(ranked[i])):
                    thread.visit(0, root, ranked[i], batch)
                    wanted = True
        wanted &= root.total < MAX_SIMULATIONS
        if self.hurry and root.next_prior < 0:
            wanted &= count_playable(self.tree.blocks, root) > 1
        thread.leave(root)
        if wanted and not proven:
            thread.search(0, root, batch, &summary)
        return wanted

    def resume(self):
        """After all threads have returned: make room if a full arena stopped them, and say whether to go on."""
        cdef Simulator leader = self.threads[0]
        cdef bint goes_on = not (self.limits.reached or self.limits.open_ended)
        if goes_on or not leader.replace_lost(self.node()):
            with nogil:
                self.tree.prune()
            self.resupply()
            leader.replace_lost(self.node())
        if not goes_on and self.node().turn != CHANCE and self.limits.depth > 1:
            with nogil:
                self.vet_top_moves(leader)
        return goes_on

    cdef void vet_top_moves(self, Simulator leader) noexcept nogil:
        cdef Child ranked[MAX_MOVES]
        cdef bint news = True
        cdef int i
        while news:
            news = False
            for i in range(rank_children(self.tree.blocks, self.node(), ranked, self.top, self.fair)):
                news |= leader.vet(self.node(), ranked[i])

    def report(self):
        """The top moves as (line, value, exact, ends_in, visits), whether the root is proven, and the depth."""
        cdef Child ranked[MAX_MOVES]
        cdef Simulator leader = self.threads[0]
        cdef ChildBlock* root = self.node()
        cdef int count, wanted = MAX_MOVES if root.turn == CHANCE else self.top
        cdef bint proven, shallow
        with nogil:
            leader.enter(root)
            count = rank_children(self.tree.blocks, root, ranked, wanted, self.fair)
            proven = summarize(self.tree.blocks, root).proof != OPEN
            shallow = root.turn != CHANCE and ranked[0].block.proof[ranked[0].lane] == OPEN and not is_vetted(ranked[0])
            leader.leave(root)
        return [self.line_of(leader, ranked[i]) for i in range(count)], proven, 1 if shallow else max(1, leader.deepest)

    def reserve(self):
        """The line of the best move that is proven neither to win nor to lose, if there is one."""
        cdef Child best[2]
        cdef Simulator leader = self.threads[0]
        cdef ChildBlock* root = self.node()
        cdef bint found
        with nogil:
            leader.enter(root)
            found = rank_alike(self.tree.blocks, root, True, best, 1, False) and 0 < worth(root, best[0]) < 1
            leader.leave(root)
        return self.line_of(leader, best[0]) if found else None

    cdef tuple line_of(self, Simulator leader, Child child):
        cdef Move line[MAX_LINE]
        cdef Child ranked[1]
        cdef ChildBlock* node = self.node()
        cdef int proof, length = 0
        cdef uint32_t below, visits
        cdef float mean, minimax
        with nogil:  # A thread that holds a lock may be waiting for the GIL.
            leader.enter(node)
            proof, visits = child.block.proof[child.lane], child.block.visits[child.lane]
            mean, minimax = child.block.mean[child.lane], child.block.minimax[child.lane]
            while True:
                line[length] = child.block.move[child.lane]
                length += 1
                below = child.block.below[child.lane]
                leader.leave(node)
                if not below or length == MAX_LINE:
                    break
                node = &self.tree.blocks[below]
                leader.enter(node)
                rank_children(self.tree.blocks, node, ranked, 1, False)
                child = ranked[0]
        cdef double value = mean + <double>self.tuning.minimax * (minimax - mean)
        if proof == OPEN and not visits and self.tuning.playout == 1:
            value = 0.5
        ends_in = proof if OPEN < proof < SOLVED else None
        return [line[i] for i in range(length)], value, proof != OPEN, ends_in, visits
