"""Alpha-beta at the root: iterative deepening, the best few moves with their lines, and the threads.

Every thread deepens the same root and they share one table. Only the caller's thread reports.
"""

cimport cython
from libc.stdint cimport int64_t, uint64_t
from libc.string cimport memcpy

from trellis.cext.bits.atomic cimport load_int, store_int
from trellis.cext.game cimport CHANCE, FIRST, MAX_MOVES, MAX_STATE_WORDS, NOBODY, Game, Move, State
from trellis.cext.search.alphabeta.score cimport (
    INFINITE, ONE, expected_of, final_score, is_sure, score_of, shifted, steps_to_end, win_chance, win_for,
)
from trellis.cext.search.alphabeta.search cimport AlphaBeta
from trellis.cext.search.alphabeta.table cimport NO_MOVE, Entry, Table, is_claimed, probe
from trellis.cext.search.evaluator cimport Evaluator
from trellis.cext.search.limits cimport Limits, may_step
from trellis.cext.search.line cimport root_of
from trellis.cext.search.memory cimport Region
from trellis.cext.search.tactics cimport wins_at_once

cdef enum:
    MAX_LINE = 40
    MAX_DEPTH = 100
    ASPIRING_DEPTH = 3


cdef struct RootMove:
    int score  # For the player who chooses, or for the first at a chance step. Beyond the top moves, only a bound.
    int solved  # Its exact score once that has been proven, which a later bound does not replace; else -INFINITE
    bint proven
    bint waits  # To be searched in this iteration
    bint vetted  # All replies have been tried for a win in one.
    float shortfall  # Of its prior
    int64_t nodes
    int length
    Move line[MAX_LINE]


cdef inline bint is_lost(const RootMove* move) noexcept nogil:
    return move.score < -ONE


@cython.final
@cython.internal
cdef class Deepener:
    """One thread's ranking of the root's moves. The first `top` always have true scores."""

    cdef AlphaBeta search
    cdef Game game
    cdef Region region
    cdef RootMove* ranking
    cdef RootMove* reported  # The top moves when they were last all of one depth, or one of them was proven
    cdef int count, top, turn, player, depth
    cdef bint proven

    def __cinit__(self, AlphaBeta search not None):
        self.search, self.game = search, search.game
        self.region = Region(2 * self.game.max_moves * sizeof(RootMove))
        self.ranking = <RootMove*>self.region.start
        self.reported = self.ranking + self.game.max_moves

    cdef void start(self, const State* root, int top) noexcept nogil:
        """Rank the moves by evaluation, so that there is an answer however soon the search is stopped."""
        cdef Move moves[MAX_MOVES]
        cdef float priors[MAX_MOVES]
        cdef float best_prior = 0
        cdef const State* child = self.search.frames[1].state
        cdef int i, score, turn
        memcpy(self.search.frames[0].state, root, self.game.state_size)
        self.turn = self.game.turn(root)
        self.player = FIRST if self.turn == CHANCE else self.turn
        self.count = self.game.moves(root, moves)
        self.top = self.count if self.turn == CHANCE else min(top, self.count)
        if self.turn != CHANCE:
            self.search.evaluator.priors(root, moves, self.count, priors)
            best_prior = priors[0]
            for i in range(self.count):
                best_prior = max(best_prior, priors[i])
        for i in range(self.count):
            turn, score = self.turn, 0
            if self.has_time():
                turn = self.search.step(0, moves[i])
                score = (final_score(self.game.result(child), 1) if turn == NOBODY
                         else score_of(win_chance(self.search.evaluator.logit(child))))
            self.ranking[i].score = score if self.player == FIRST else -score
            self.ranking[i].solved = self.ranking[i].score if turn == NOBODY else -INFINITE
            self.ranking[i].proven = self.ranking[i].vetted = turn == NOBODY
            self.ranking[i].shortfall = 0 if self.turn == CHANCE else best_prior - priors[i]
            self.ranking[i].nodes = 0
            self.ranking[i].length = 1
            self.ranking[i].line[0] = moves[i]
            self.promote(i, i)
        self.depth = 0
        self.publish(complete=True)

    cdef inline bint has_time(self) noexcept nogil:
        return may_step(self.search.limits, &self.search.counter)

    cdef void promote(self, int index, int place) noexcept nogil:
        """Take a move out, and put it at `place` or as far before it as its score deserves."""
        cdef RootMove move = self.ranking[index]
        while index > place or index and self.ranking[index - 1].score < move.score:
            self.ranking[index] = self.ranking[index - 1]
            index -= 1
        self.ranking[index] = move

    cdef void publish(self, bint complete) noexcept nogil:
        """Report the top moves. One that is lost gives way to the next that is not, whose bound is then its score."""
        cdef int i, lost, shown = 0
        for lost in range(2):
            for i in range(self.count):
                if shown < self.top and is_lost(&self.ranking[i]) == lost:
                    self.reported[shown] = self.ranking[i]
                    if i >= self.top and not lost:
                        self.reported[shown].score = min(self.ranking[i].score, ONE - 1)
                        self.reported[shown].proven, self.reported[shown].length = False, 1
                    shown += 1
        self.proven = True
        for i in range(self.count):
            self.proven &= self.ranking[i].proven and (complete or is_lost(&self.ranking[i]))
        self.proven |= self.turn != CHANCE and self.ranking[0].score > ONE

    cdef bint is_forced(self) noexcept nogil:
        """Whether there is one move to play, since any others lose."""
        cdef int i, playable = 0
        for i in range(self.count):
            playable += not is_lost(&self.ranking[i])
        return self.count == 1 or playable == 1

    cdef bint is_done(self, int64_t beside_a_proof) noexcept nogil:
        """A proof ends the search, but not before the other top moves have had enough of it for their values."""
        cdef int64_t nodes = 0
        cdef bint all_proven = True
        cdef int i
        for i in range(self.count):
            nodes += self.ranking[i].nodes
            all_proven &= i >= self.top or self.ranking[i].proven
        return self.proven and self.depth > 0 and (all_proven or nodes >= beside_a_proof)

    cdef void iterate(self, int depth) noexcept nogil:
        cdef int index, attempt
        for index in range(self.count):
            self.ranking[index].waits = True
        for attempt in range(2):
            for index in range(self.count):
                if self.ranking[index].waits:
                    self.try_move(index, depth, may_defer=self.search.shared and attempt == 0)
                    if self.search.counter.stopped:
                        return
        self.depth = depth
        self.publish(complete=True)

    cdef void try_move(self, int index, int depth, bint may_defer) noexcept nogil:
        """Find a move's score if it is among the top, or else that it is not."""
        cdef RootMove* move = &self.ranking[index]
        cdef int64_t nodes = self.search.nodes
        if not self.has_time():
            return
        cdef int score, reduction, alpha = -INFINITE, turn = self.search.step(0, move.line[0])
        if depth > 1 and (index < self.top or is_lost(&self.ranking[self.top - 1])):
            self.vet(move, turn)  # It is reported even if its search is cut short.
        if index < self.top:
            score = self.search_near(move.score, turn, depth - 1)
        elif may_defer and is_claimed(self.search.table, self.search.child_key(0)):
            return
        else:
            alpha = self.ranking[self.top - 1].score
            reduction = max(0, min(self.search.reduction(depth, index - self.top, move.shortfall) - 1, depth - 2))
            score = self.search.search_late(self.player, 1, turn, depth - 1, reduction, alpha, INFINITE)
        move.nodes += self.search.nodes - nodes
        if self.search.counter.stopped:
            return
        move.waits = False
        if score > alpha and depth > 1:
            self.vet(move, turn)
        # A proof stands until a shorter one replaces it, whatever the table has forgotten since.
        if not (score > move.score if is_lost(move) else index < self.top and score < move.score > ONE):
            move.score, move.proven = score, self.search.proven or score < -ONE
        if move.score > alpha:
            move.solved = move.score if move.proven else move.solved
            self.trace(move, depth)
            score = move.score
            self.promote(index, min(index, self.top - 1))
            if index >= self.top - 1 or is_sure(score):
                self.publish(complete=False)
        elif is_lost(&self.ranking[self.top - 1]):
            self.publish(complete=False)

    cdef int search_near(self, int guess, int turn, int depth) noexcept nogil:
        """The score of the move that has been made in frame 1, which is first looked for in an aspiration window."""
        cdef float width = self.search.pruning.aspiration
        cdef int low, high, score
        if width and self.search.pruning.selective and depth >= ASPIRING_DEPTH and not is_sure(guess):
            low, high = shifted(guess, -width), shifted(guess, width) + 2
            score = self.search.search_for(self.player, 1, turn, depth, low, high)
            if low < score < high or self.search.counter.stopped:
                return score
        return self.search.search_for(self.player, 1, turn, depth, -INFINITE, INFINITE)

    cdef void vet(self, RootMove* move, int turn) noexcept nogil:
        """See whether a move, which has been made in frame 1, loses to a reply that pruning might leave out."""
        if not move.vetted:
            if turn != self.player and self.turn != CHANCE and wins_at_once(
                    self.game, self.search.frames[1].state, turn, self.search.frames[2].state,
                    self.search.limits, &self.search.counter):
                move.score, move.proven = -win_for(FIRST, 2), True
            move.vetted = not self.search.counter.cut
            if is_lost(move) or is_lost(&self.ranking[self.top - 1]):
                self.publish(complete=False)

    cdef void vet_top_moves(self) noexcept nogil:
        """After a search that may have been too short for it."""
        cdef RootMove* move
        cdef int i, playable = 0
        for i in range(self.count):
            move = &self.ranking[i]
            if playable < self.top and not is_lost(move) and not move.vetted and self.has_time():
                self.vet(move, self.search.step(0, move.line[0]))
            playable += not is_lost(move)

    cdef void trace(self, RootMove* move, int depth) noexcept nogil:
        """Read a move's line from the table, taking the likeliest outcome at each chance step."""
        cdef uint64_t state[MAX_STATE_WORDS]
        cdef Move moves[MAX_MOVES]
        cdef double odds[MAX_MOVES]
        cdef Entry entry
        cdef int i, count, chosen, turn
        memcpy(state, self.search.frames[0].state, self.game.state_size)
        turn = self.game.play(state, move.line[0]) if self.has_time() else NOBODY
        move.length = 1
        while turn != NOBODY and move.length < MAX_LINE and depth > 1 and self.has_time():
            if not probe(self.search.table, self.game.hash(state), &entry):
                break
            count = self.game.moves(state, moves)
            chosen = NO_MOVE
            if turn == CHANCE:
                self.game.odds(state, moves, count, odds)
                chosen = 0
                for i in range(count):
                    chosen = i if odds[i] > odds[chosen] else chosen
            else:
                depth -= 1
                for i in range(count):
                    chosen = i if moves[i] == entry.move else chosen
            if chosen == NO_MOVE:
                break
            move.line[move.length] = moves[chosen]
            move.length += 1
            turn = self.game.play(state, moves[chosen])

    cdef tuple line_of(self, int index):
        cdef RootMove* move = &self.reported[index]
        cdef int score = move.score if self.player == FIRST else -move.score
        line = [move.line[i] for i in range(move.length)]
        return line, expected_of(score), move.proven, steps_to_end(score) if is_sure(score) else None, move.nodes


@cython.final
cdef class AlphaBetaRoot:
    cdef Evaluator evaluator
    cdef Table table
    cdef Limits limits
    cdef object pruning
    cdef list threads
    cdef int leading_depth
    cdef int64_t beside_a_proof
    cdef bint hurry

    def __cinit__(self, Evaluator evaluator not None, size_t memory, pruning, int64_t beside_a_proof):
        """`beside_a_proof` is how many nodes the other top moves get when the root is proven."""
        self.evaluator, self.table, self.pruning, self.threads = evaluator, Table(memory), pruning, []
        self.beside_a_proof = beside_a_proof

    def clear(self, uint64_t seed):
        self.table.clear()
        for thread in self.threads:
            (<Deepener>thread).search.clear()

    def start(self, bytes state, int top, Limits limits not None, int threads, double expected_nodes, bint hurry):
        """With `hurry`, the search ends as soon as its move is forced."""
        cdef Deepener thread
        self.limits, self.leading_depth, self.hurry = limits, 0, hurry
        self.table.prepare(expected_nodes)
        while len(self.threads) < threads:
            self.threads.append(Deepener(AlphaBeta(self.evaluator.fork(), self.table, self.pruning)))
        for thread in self.threads[:threads]:
            thread.search.limits, thread.search.shared = limits, threads > 1
            thread.search.counter = limits.start_counter(True)
            thread.start(root_of(thread.game, state), max(top, 1))

    def work(self, int index):
        cdef Deepener thread = self.threads[index]
        cdef int depth = 1, last = min(self.limits.depth, MAX_DEPTH)
        thread.search.counter = self.limits.start_counter(index == 0)
        with nogil:
            while depth <= last and not thread.search.counter.stopped and not thread.is_done(self.beside_a_proof):
                thread.iterate(depth)
                if self.hurry and thread.is_forced():
                    break
                depth += 1
                if index == 0:
                    store_int(&self.leading_depth, depth)
                depth = max(depth, load_int(&self.leading_depth))
            self.limits.flush(&thread.search.counter)
            if index == 0:
                self.limits.stop()

    def resume(self):
        cdef Deepener leader = self.threads[0]
        if self.limits.depth > 1:
            with nogil:
                leader.vet_top_moves()
        return False

    def report(self):
        """The top moves as (line, value, exact, ends_in, visits), whether the root is proven, and the depth."""
        cdef Deepener leader = self.threads[0]
        cdef int depth = leader.depth
        cdef RootMove* best = leader.reported
        cdef int index
        for index in range(leader.top):
            best = &leader.reported[index] if leader.reported[index].score > best.score else best
        if not best.vetted:
            depth = min(depth, 1)
        return [leader.line_of(index) for index in range(leader.top)], leader.proven, depth

    def reserve(self):
        """The line of the best move that is proven neither to win nor to lose, if there is one."""
        cdef Deepener leader = self.threads[0]
        cdef RootMove* best = NULL
        cdef RootMove* move
        cdef int index
        for index in range(leader.count):
            move = &leader.ranking[index]
            if not is_sure(move.solved) and (not best or move.solved > best.solved):
                best = move
        if best:
            score = best.solved if leader.player == FIRST else -best.solved
            return [best.line[0]], expected_of(score), True, None, best.nodes
