"""One thread's simulations in the MCTS tree.

A simulation descends by PUCT to a child without children, gives it its most promising ones, and evaluates each. It
may also play a guided playout. Values are blends of the simulations' mean and the evaluations' minimax (implicit
minimax backups, Lanctot et al. 2014), and proofs are backed up (Winands et al. 2008), through chance too.

A well-visited child gets a batch of simulations at a time. One more visit would hardly change the choice there, and
batches spare most of the walk through the top of the tree, which is also where threads would collide.
"""

cimport cython
from libc.math cimport expf
from libc.stdint cimport uint32_t, uint64_t
from libc.string cimport memcpy, memset

from trellis.cext.bits.atomic cimport fetch_to_write, lock, unlock
from trellis.cext.bits.lanes cimport LANES
from trellis.cext.game cimport CHANCE, MAX_MOVES, NOBODY, REPETITION_ILLEGAL, Move, Outlook, Playout, State, set_watch
from trellis.cext.search.alphabeta.score cimport win_chance
from trellis.cext.search.evaluator cimport Evaluator
from trellis.cext.search.limits cimport Watcher, may_step, may_visit
from trellis.cext.search.line cimport follow
from trellis.cext.search.mcts.amaf cimport Amaf
from trellis.cext.search.mcts.node cimport (
    Child, Summary, Tuning, count_playable, following, for_chooser, is_vetted, select, summarize,
)
from trellis.cext.search.mcts.tree cimport ABSENT, OPEN, SOLVED, ChildBlock, Tree, node_key
from trellis.cext.search.memory cimport Region
from trellis.cext.search.tactics cimport wins_at_once

cdef enum:
    BATCH_SHARE = 16  # A batch is at most this fraction of the child's visits.
    MAX_INHERITED = 255
    SHORT_PLAYOUT = 24  # Steps
    LATE_VETTING = 16  # Visits
    INDEX_BITS = 11  # Of MAX_MOVES

cdef float HOPELESS = 12  # So far below the best, a prior counts as nothing.


cdef inline uint32_t next_in_order(const uint32_t* keys, int count, uint32_t least) noexcept nogil:
    """The smallest key that is at least `least`. Smaller ones wrap round, so that the loop has no branch."""
    cdef uint32_t nearest = 0xFFFFFFFFU
    cdef int i
    for i in range(count):
        nearest = min(nearest, <uint32_t>(keys[i] - least))
    return least + nearest


cdef inline int index_of(uint32_t key) noexcept nogil:
    return key & ((1 << INDEX_BITS) - 1)


cdef inline void softmax(float* logits, int count, float temperature) noexcept nogil:
    cdef float best = logits[0], total = 0, negligible = expf(-HOPELESS), gap
    cdef int i
    for i in range(count):
        best = max(best, logits[i])
    for i in range(count):
        gap = (best - logits[i]) / temperature
        logits[i] = expf(-gap) if 0 <= gap < HOPELESS else negligible
        total += logits[i]
    for i in range(count):
        logits[i] /= total


@cython.final
cdef class Simulator:
    def __cinit__(self, Evaluator evaluator not None, Tree tree not None, Tuning tuning, Amaf amaf):
        self.evaluator, self.tree, self.tuning, self.amaf = evaluator, tree, tuning, amaf
        self.game = follow(evaluator.game, strict=False)
        # Trying every reply is dear beside a simulation where each step must look for a move that repetition allows.
        self.visits_before_vetting = LATE_VETTING if evaluator.game.repetition == REPETITION_ILLEGAL else 0
        self.stride = (self.game.state_size + 63) & -64
        self.states = Region((MAX_TREE_DEPTH + 2) * self.stride)

    cdef State* state(self, int ply) noexcept nogil:
        return self.states.start + ply * self.stride

    cdef void enter(self, ChildBlock* node) noexcept nogil:
        if self.shared:
            lock(&node.lock)

    cdef void leave(self, ChildBlock* node) noexcept nogil:
        if self.shared:
            unlock(&node.lock)

    cdef int search(self, int ply, ChildBlock* node, int budget, Summary* summary) noexcept nogil:
        """Run up to `budget` simulations below a node, and return how many. A proof ends them."""
        cdef Child child
        cdef int done = 0
        cdef bint by_amaf = self.amaf is not None and node.turn != CHANCE
        self.enter(node)
        cdef float mean = summarize(self.tree.blocks, node).mean if by_amaf else 0
        cdef bint has_row = by_amaf and ply and self.amaf.descend(self.state(ply), ply, node.total)
        while done < budget and not self.counter.stopped and not self.starved:
            child = (self.amaf.select(self.tree.blocks, node, &self.tuning, mean) if by_amaf
                     else select(self.tree.blocks, node, &self.tuning))
            if child.block:
                done += self.visit(ply, node, child, budget - done)
                if child.block.proof[child.lane] == OPEN:
                    continue
            elif node.next_prior >= 0:
                self.widen(ply, node)
            if summarize(self.tree.blocks, node).proof != OPEN:
                break
        summary[0] = summarize(self.tree.blocks, node)
        self.leave(node)
        if has_row:
            self.amaf.ascend()
        return done

    cdef int visit(self, int ply, ChildBlock* node, Child child, int budget) noexcept nogil:
        """Give a child one simulation or a batch. The node is locked before and after, but not in between."""
        cdef ChildBlock* block = child.block
        cdef int lane = child.lane, visits = block.visits[lane], done = 0
        cdef uint32_t below = block.below[lane]
        cdef Summary summary = Summary(block.mean[lane], block.minimax[lane], OPEN)
        cdef bint vets = (ply == 0 and node.turn != CHANCE and self.limits.depth > 1 and not is_vetted(child)
                          and visits >= self.visits_before_vetting)
        if not may_step(self.limits, &self.counter):
            return 0
        if below:  # It comes from memory, or from the other core, while the step is made.
            fetch_to_write(&self.tree.blocks[below], sizeof(ChildBlock))
        block.busy[lane] += 1
        self.leave(node)

        if self.amaf is not None:
            self.amaf.record(ply, node.turn, block.move[lane])
        memcpy(self.state(ply + 1), self.state(ply), self.game.state_size)
        cdef int turn = self.game.play(self.state(ply + 1), block.move[lane])
        cdef uint64_t key = 0
        if not below and turn != NOBODY:
            key = node_key(self.tree, self.game.hash(self.state(ply + 1)), ply + 1)
            below = self.tree.look_up(key) if self.tuning.graph and (visits or self.tuning.playout < 1) else 0
        if vets and turn != node.turn and wins_at_once(
                self.game, self.state(1), turn, self.state(2), self.limits, &self.counter):
            summary, below = Summary(1 - turn, 1 - turn, 2), 0
            done = may_visit(self.limits, &self.counter)
        elif below and turn != NOBODY:
            budget = min(budget, 1 + visits // BATCH_SHARE)
            done = self.search(ply + 1, &self.tree.blocks[below], budget, &summary)
        elif may_visit(self.limits, &self.counter):
            summary = self.sample(ply + 1, turn, summary, visits, key, &below)
            done = not self.counter.cut
            if not done:
                self.limits.forget_node()

        self.enter(node)
        block.busy[lane] -= 1
        if not done and self.counter.cut:
            return 0
        block.vetted |= vets << lane
        block.visits[lane] += done
        node.total += done
        if block.proof[lane] == OPEN:
            block.mean[lane], block.minimax[lane], block.proof[lane] = summary.mean, summary.minimax, summary.proof
            if not block.below[lane] or summary.proof != OPEN:
                block.below[lane] = below
            if ply == 0 and summary.proof != OPEN:
                self.replace_lost(node)
        return done

    cdef bint vet(self, ChildBlock* root, Child child) noexcept nogil:
        """After the search: try the replies to a move of the root for a win in one. Return whether that was news."""
        if is_vetted(child) or child.block.proof[child.lane] != OPEN or not may_step(self.limits, &self.counter):
            return False
        memcpy(self.state(1), self.state(0), self.game.state_size)
        cdef int turn = self.game.play(self.state(1), child.block.move[child.lane])
        if turn != root.turn and wins_at_once(
                self.game, self.state(1), turn, self.state(2), self.limits, &self.counter):
            child.block.mean[child.lane] = child.block.minimax[child.lane] = 1 - turn
            child.block.proof[child.lane], child.block.below[child.lane] = 2, 0
            self.replace_lost(root)
        elif self.counter.cut:
            return False
        child.block.vetted |= 1 << child.lane
        return True

    cdef bint replace_lost(self, ChildBlock* root) noexcept nogil:
        """Widen the root until it has `top` moves that are not lost, or all. Return whether there was room."""
        while root.next_prior >= 0 and count_playable(self.tree.blocks, root) < self.top:
            if not self.widen(0, root):
                return False
        return True

    cdef Summary sample(self, int ply, int turn, Summary before, int visits, uint64_t key,
                        uint32_t* below) noexcept nogil:
        """What one simulation learns about a child without children, which may give it some."""
        cdef Summary summary = before
        cdef bint evaluates = self.tuning.playout < 1
        self.deepest = max(self.deepest, ply)
        if turn == NOBODY or not evaluates and visits == 0:
            summary = self.appraise(self.state(ply), turn, before.mean)
        elif self.near_the_end and visits == 1 and ply < self.limits.depth and wins_at_once(
                self.evaluator.game, self.state(ply), turn, self.state(ply + 1), self.limits, &self.counter):
            summary = Summary(1 - turn, 1 - turn, 2)
        if summary.proof != OPEN:
            if self.amaf is not None:
                self.amaf.learn(ply, summary.mean)
            return summary

        if ply >= min(self.limits.depth, MAX_TREE_DEPTH):
            self.at_the_depth += ply >= self.limits.depth
        elif evaluates or visits:
            below[0] = self.expand(ply, turn)
        cdef ChildBlock* node = &self.tree.blocks[below[0]]
        if below[0]:
            summary = summarize(self.tree.blocks, node)
            if summary.proof != OPEN:
                return summary

        summary.mean = summary.minimax
        if self.tuning.playout > 0:
            summary.mean += self.tuning.playout * (self.play_out(ply) - summary.mean)
        summary.mean = (summary.mean + visits * before.mean) / (visits + 1)
        if below[0]:
            node.own, node.inherited = summary.mean, min(visits if evaluates else visits - 1, MAX_INHERITED)
            if not evaluates:
                set_first_play_urgency(self.tree.blocks, node, summary.mean)
            self.tree.enrol(below[0], key, self.tuning.graph)
        return summary

    cdef float play_out(self, int ply) noexcept nogil:
        """A playout's score, which means nothing if the counter is `cut` afterwards."""
        cdef Watcher watcher
        cdef Playout playout
        if self.amaf is None:
            return (self.limits.watched_playout(&self.counter, self.state(ply), &self.rng, True) if self.counter.wary
                    else self.game.guided_playout(self.state(ply), &self.rng)).score
        cdef bint wary = self.counter.wary
        if wary:
            self.limits.watch(&self.counter, &watcher)
        playout = self.amaf.play_out(self.state(ply), ply, &self.rng, self.tuning.draws)
        if wary:
            set_watch(NULL)
        self.near_the_end = playout.steps <= SHORT_PLAYOUT
        return playout.score

    cdef uint32_t expand(self, int ply, int turn) noexcept nogil:
        """A new node with its first children, or 0 if the arena is full. Chance gets all its outcomes."""
        cdef uint32_t place = self.tree.allocate(&self.supply)
        cdef ChildBlock* node = &self.tree.blocks[place]
        self.starved |= place == 0
        if self.starved:
            return 0
        node.turn, node.lock, node.total, node.lanes, node.next = turn, 0, 0, 0, 0
        node.own, node.inherited = 0.5, 0
        while self.widen(ply, node):
            if turn != CHANCE or node.next_prior < 0:
                return place
        return 0

    cdef bint widen(self, int ply, ChildBlock* node) noexcept nogil:
        """Give a node its next block, and return whether there was room."""
        cdef Move moves[MAX_MOVES]
        cdef float priors[MAX_MOVES]
        cdef uint32_t keys[MAX_MOVES]
        cdef uint32_t bits, least = 0
        cdef ChildBlock* block = node
        cdef Summary summary
        cdef int i, lane, turn, count = self.list_moves(ply, node.turn, moves, priors)

        # 1. Order the moves by keys that fall with the prior, and go on after the last move that has a lane.
        # Learned priors change, so they put the moves that have a lane last instead.
        cdef bint by_amaf = self.amaf is not None and node.turn != CHANCE
        if by_amaf:
            self.amaf.weigh_untried(self.tree.blocks, node, moves, count, priors)
        for i in range(count):
            memcpy(&bits, &priors[i], sizeof(bits))
            keys[i] = (0x40000000 - bits) >> INDEX_BITS << INDEX_BITS | i
        if node.lanes:
            while block.next:
                block = following(self.tree.blocks, block)
            for i in range(0 if by_amaf else count):
                least = keys[i] + 1 if moves[i] == block.move[LANES - 1] else least
            block.next = self.tree.allocate(&self.supply)
            block = following(self.tree.blocks, block)
            if not block:
                self.starved = True
                return False
            block.next = 0

        # 2. Fill the lanes.
        memset(block, 0, <char*>&block.next - <char*>block)
        memset(block.proof, ABSENT, LANES)
        block.vetted = 0
        for lane in range(min(LANES, count - node.lanes)):
            least = next_in_order(keys, count, least) + 1
            i = index_of(least - 1)
            summary = Summary(first_play_urgency(node.turn, node.own), 0.5, OPEN)
            if (self.tuning.playout < 1 or ply == 0) and not may_step(self.limits, &self.counter):
                summary = Summary(node.own, node.own, OPEN)
            elif self.tuning.playout < 1 or ply == 0:
                memcpy(self.state(ply + 1), self.state(ply), self.game.state_size)
                turn = self.game.play(self.state(ply + 1), moves[i])
                summary = self.appraise(self.state(ply + 1), turn, summary.mean)
            block.move[lane], block.prior[lane] = moves[i], priors[i]
            block.mean[lane], block.minimax[lane], block.proof[lane] = summary.mean, summary.minimax, summary.proof
            node.lanes += 1
        node.moves = count
        node.next_prior = priors[index_of(next_in_order(keys, count, least))] if node.lanes < count else -1
        return True

    cdef int list_moves(self, int ply, int turn, Move* moves, float* priors) noexcept nogil:
        """The moves or outcomes of the state at `ply`, with their probabilities."""
        cdef double odds[MAX_MOVES]
        cdef const State* state = self.state(ply)
        cdef int i, count
        if turn == CHANCE or ply == 0 and self.every_root_move:
            count = self.game.moves(state, moves)
        else:
            count = self.game.candidates(state, moves)
        if turn == CHANCE:
            self.game.odds(state, moves, count, odds)
            for i in range(count):
                priors[i] = odds[i]
        elif self.amaf is None:
            self.evaluator.priors(state, moves, count, priors)
            softmax(priors, count, self.tuning.temperature)
        return count

    cdef Summary appraise(self, const State* state, int turn, float guess) noexcept nogil:
        """What the rules and the evaluation say of a child, before any simulation."""
        cdef Outlook outlook
        cdef float value
        if turn == NOBODY:
            value = self.game.result(state)
            return Summary(value, value, 1 if value == 0 or value == 1 else SOLVED)
        self.game.outlook(state, &outlook)
        if outlook.winner != NOBODY:
            return Summary(1 - outlook.winner, 1 - outlook.winner, min(1 + outlook.soonest[outlook.winner], SOLVED))
        if self.tuning.playout == 1:
            return Summary(guess, 0.5, OPEN)
        value = win_chance(self.evaluator.logit(state))
        return Summary(value, value, OPEN)


cdef inline float first_play_urgency(int turn, float own) noexcept nogil:
    """The value of an untried child when there is no evaluation: so high that a player tries it soon."""
    return own if turn == CHANCE else for_chooser(turn, <float>0.5 + <float>0.5 * for_chooser(turn, own))


cdef inline void set_first_play_urgency(ChildBlock* blocks, ChildBlock* node, float own) noexcept nogil:
    cdef ChildBlock* block = node
    cdef int lane
    while block:
        for lane in range(LANES):
            block.mean[lane] = first_play_urgency(node.turn, own)
        block = following(blocks, block)
