"""One thread's depth-first search: principal variation search for a player, and Ballard's Star1 for chance.

Depth is counted in steps. Every search function returns a score inside (alpha, beta) exactly, and one outside as a
bound on its side, and sets `proven`. After the counter has stopped, what it returns means nothing.
"""

cimport cython
from libc.math cimport ceil, floor, logf
from libc.stdint cimport uint64_t
from libc.string cimport memcpy

from trellis.cext.bits.atomic cimport prefetch
from trellis.cext.bits.word cimport mix
from trellis.cext.game cimport CHANCE, FIRST, MAX_MOVES, NOBODY, Move, Outlook
from trellis.cext.search.alphabeta.history cimport History, clear_history, history_for, history_size, note_cutoff
from trellis.cext.search.alphabeta.score cimport (
    INFINITE, MAX_PLY, ONE, final_score, is_sure, score_of, shifted, sooner, win_chance, win_for,
)
from trellis.cext.search.alphabeta.table cimport (
    AT_LEAST, AT_MOST, NO_MOVE, PROVEN, Entry, Table, expect_probe, is_claimed, probe, set_claim, store,
)
from trellis.cext.search.evaluator cimport Evaluator
from trellis.cext.search.limits cimport may_step, may_visit
from trellis.cext.search.line cimport follow
from trellis.cext.search.memory cimport Region
from trellis.cext.search.tactics cimport wins_at_once

cdef enum:
    SHARED_DEPTH = 4  # From this depth up, threads keep out of each other's subtrees.
    FUTILE_DEPTH = 4
    UNSORTED_DEPTH = 4
    PROBCUT_STEPS = 3  # And a quarter of the depth
    EVALUATIONS = 1 << 15
    MAX_DEFERRED = 16
    MAX_FAILED = 64
    LENT_DEPTH = 24  # Guesses about a cycle feed on each other for ever, so deeper searches keep to their own path.

cdef float HOPELESS = 8  # A move whose prior lies so far below the best is searched only if all others lose.
cdef float LOGARITHM[MAX_PLY + 1]
cdef int tabulated
for tabulated in range(1, MAX_PLY + 1):
    LOGARITHM[tabulated] = logf(tabulated)


cdef inline uint64_t evaluation_key(const Frame* frame) noexcept nogil:
    return mix(0, frame.position_hash)  # A game's hash may be its packed state.


cdef inline void exchange(Frame* frame, int a, int b) noexcept nogil:
    frame.moves[a], frame.moves[b] = frame.moves[b], frame.moves[a]
    frame.shortfalls[a], frame.shortfalls[b] = frame.shortfalls[b], frame.shortfalls[a]
    frame.order[a], frame.order[b] = frame.order[b], frame.order[a]


cdef inline void bring_best_to(Frame* frame, int place, int count) noexcept nogil:
    cdef int i, best = place
    cdef float greatest = frame.order[place]
    for i in range(place + 1, count):
        best = i if frame.order[i] > greatest else best
        greatest = max(greatest, frame.order[i])
    exchange(frame, place, best)


@cython.final
cdef class AlphaBeta:
    def __cinit__(self, Evaluator evaluator not None, Table table not None, Pruning pruning):
        self.evaluator, self.table, self.pruning = evaluator, table, pruning
        self.game = follow(evaluator.game, strict=False)
        self.borrows = pruning.selective and evaluator.game.repetition
        self.favours_forcing = (pruning.selective and pruning.forcing > 0 and type(evaluator) is not Evaluator
                                and not evaluator.game.term_count)
        cdef size_t state_size = (self.game.state_size + 63) & -64, room = (self.game.max_moves + 31) & -32
        cdef size_t frame_size = state_size + room * (sizeof(double) + 2 * sizeof(float) + sizeof(Move))
        cdef Frame* frame
        cdef int ply
        self.scratch = Region(
            (MAX_PLY + 1) * frame_size + EVALUATIONS * sizeof(Evaluation) + history_size(self.game.action_count))
        self.evaluations = <Evaluation*>(self.scratch.start + (MAX_PLY + 1) * frame_size)
        self.history = <float*>(self.evaluations + EVALUATIONS)
        for ply in range(MAX_PLY + 1):
            frame = &self.frames[ply]
            frame.state = self.scratch.start + ply * frame_size
            frame.odds = <double*>(<char*>frame.state + state_size)
            frame.shortfalls = <float*>(frame.odds + room)
            frame.order = frame.shortfalls + room
            frame.moves = <Move*>(frame.order + room)
            frame.killers[0] = frame.killers[1] = NO_MOVE

    cdef void clear(self) noexcept:
        cdef int ply
        clear_history(self.history, self.game.action_count)
        for ply in range(MAX_PLY + 1):
            self.frames[ply].killers[0] = self.frames[ply].killers[1] = NO_MOVE

    cdef int step(self, int ply, Move move) noexcept nogil:
        """Put the state after a move into the next frame, and return who acts there."""
        memcpy(self.frames[ply + 1].state, self.frames[ply].state, self.game.state_size)
        self.frames[ply + 1].last = move
        return self.game.play(self.frames[ply + 1].state, move)

    cdef History history_at(self, int ply, int player) noexcept nogil:
        return history_for(self.history, self.game.action_count, player, self.frames[ply].last,
                           self.frames[max(ply - 1, 0)].last)

    cdef void expect_evaluation(self, int ply) noexcept nogil:
        """Must come before `evaluate`, the sooner the better."""
        self.frames[ply].position_hash = self.evaluator.game.hash(self.frames[ply].state)
        prefetch(&self.evaluations[evaluation_key(&self.frames[ply]) % EVALUATIONS])

    cdef float evaluate(self, int ply) noexcept nogil:
        """The first player's logit. Each iteration, and each order of the same steps, meets the same leaves."""
        cdef Frame* frame = &self.frames[ply]
        cdef uint64_t key = evaluation_key(frame)
        cdef Evaluation* kept = &self.evaluations[key % EVALUATIONS]
        if kept.key != key or not key:
            kept[0] = Evaluation(key, self.evaluator.logit(frame.state))
        return kept.logit

    cdef uint64_t child_key(self, int ply) noexcept nogil:
        return self.game.hash(self.frames[ply + 1].state)

    cdef int search(self, int ply, int turn, int depth, int alpha, int beta) noexcept nogil:
        """The score of the state in frame `ply`, for the first player."""
        cdef const void* state = self.frames[ply].state
        cdef Outlook outlook
        cdef Entry entry
        cdef int score, guess
        if not may_visit(self.limits, &self.counter):
            return 0
        self.nodes += 1

        # 1. The end of the game, or of the search.
        self.proven = True
        if turn == NOBODY:
            return final_score(self.game.result(state), ply)
        self.expect_evaluation(ply)
        cdef bint evades = self.pruning.selective and self.pruning.checks and turn != CHANCE and (
            self.game.must_evade(state))
        self.frames[ply].evades = self.frames[ply - 1].evades if turn == CHANCE else evades
        depth += evades and depth >= 0 and not self.frames[ply - 1].evades  # Or mutual checks might never end.
        cdef bint at_horizon = depth <= 0 or ply == MAX_PLY
        cdef uint64_t key = 0, position_hash = self.frames[ply].position_hash
        if not at_horizon:
            key = position_hash if self.game is self.evaluator.game else self.game.hash(state)
            expect_probe(self.table, key)
            if self.borrows:
                expect_probe(self.table, position_hash)
        if self.pruning.selective:
            self.game.outlook(state, &outlook)
            if outlook.winner != NOBODY:
                return win_for(outlook.winner, ply + outlook.soonest[outlook.winner])
        if at_horizon:
            return self.quiesce(ply, turn, depth, alpha, beta)

        # 2. Evaluate for step 4 while the table's bucket is on its way from memory.
        cdef bint may_guess = (self.pruning.selective and turn != CHANCE and not evades and beta - alpha == 1
                               and not is_sure(alpha) and not is_sure(beta))
        cdef bint may_be_futile = may_guess and depth <= FUTILE_DEPTH
        cdef float logit = self.evaluate(ply) if may_be_futile else 0

        # 3. The table. Without selectivity it may not bring in what a deeper search saw.
        cdef Move move = NO_MOVE
        if probe(self.table, key, &entry):
            move, score = entry.move, sooner(entry.score, -ply)
            if (entry.depth >= self.depth_given(move, turn, depth) or entry.flags & PROVEN) and (
                    self.pruning.selective or entry.depth <= depth):
                if (entry.flags & AT_LEAST or score <= alpha) and (entry.flags & AT_MOST or score >= beta):
                    self.proven = entry.flags & PROVEN != 0
                    return score
        if self.borrows and self.borrow(ply, turn, depth, alpha, beta, &move, &guess):
            self.proven = False
            return guess

        # 4. So good for the player to act that a few steps will hardly change it.
        if may_be_futile:
            score = score_of(win_chance(logit + self.pruning.futility * (-depth if turn == FIRST else depth)))
            if score >= beta if turn == FIRST else score <= alpha:
                self.proven = False
                return score

        # 5. So far from the window in a shallow search that a deep one will hardly reach it (ProbCut, after Buro).
        if may_guess and self.pruning.probcut and depth >= self.pruning.probcut_depth:
            if self.is_out_of_reach(ply, turn, depth, alpha if turn == FIRST else -beta, &score):
                self.proven = False
                return score if turn == FIRST else -score

        # 6. The children.
        depth = self.depth_given(move, turn, depth)
        cdef bint claims = self.shared and depth >= SHARED_DEPTH - 1
        if claims:
            set_claim(self.table, key, True)
        if turn == CHANCE:
            score = self.average(ply, depth, alpha, beta)
        elif turn == FIRST:
            score = self.choose(ply, turn, depth, alpha, beta, &move)
        else:
            score = -self.choose(ply, turn, depth, -beta, -alpha, &move)
        if claims:
            set_claim(self.table, key, False)
        if self.counter.stopped:
            return 0

        # 7. Keep the result. A sure win rests on no guess, whatever the other lines did.
        cdef int flags = (AT_LEAST if score > alpha else 0) | (AT_MOST if score < beta else 0)
        self.proven |= score > ONE and flags & AT_LEAST != 0 or score < -ONE and flags & AT_MOST != 0
        store(self.table, key, Entry(sooner(score, ply), move, depth, flags | (PROVEN if self.proven else 0)))
        if self.borrows:
            self.lend(ply, Entry(score, move, depth, flags))
        return score

    cdef bint is_out_of_reach(self, int ply, int player, int depth, int alpha, int* score) noexcept nogil:
        """Try the side of a null window on which the evaluation lies. Scores are the player's."""
        cdef float logit = self.evaluate(ply)
        cdef bint above = score_of(win_chance(logit if player == FIRST else -logit)) > alpha
        cdef int goal = shifted(alpha, self.pruning.probcut if above else -self.pruning.probcut)
        score[0] = alpha + above
        depth -= PROBCUT_STEPS + depth // 4
        return above == (self.search_for(player, ply, player, depth, goal, goal + 1) > goal)

    cdef int depth_given(self, Move move, int turn, int depth) noexcept nogil:
        """Without a move from the table, the moves are ill sorted or all bad, and get a step less."""
        return depth - (self.pruning.selective and self.pruning.internal_reduction and move == NO_MOVE
                        and turn != CHANCE and depth >= UNSORTED_DEPTH)

    cdef bint borrow(self, int ply, int turn, int depth, int alpha, int beta, Move* move, int* score) noexcept nogil:
        """Take the move that another path to this position found and, off the principal line, a score that cuts."""
        cdef Entry entry
        if not probe(self.table, self.frames[ply].position_hash, &entry):
            return False
        move[0], score[0] = entry.move if move[0] == NO_MOVE else move[0], entry.score
        return beta - alpha == 1 and entry.depth >= self.depth_given(move[0], turn, depth) and entry.flags & (
            AT_LEAST if entry.score >= beta else AT_MOST) != 0

    cdef void lend(self, int ply, Entry entry) noexcept nogil:
        """Offer a result to other paths, as a guess. A sure score would pass for a proof, so it is no bound."""
        if is_sure(entry.score) or entry.depth > LENT_DEPTH:
            entry.flags = 0
        store(self.table, self.frames[ply].position_hash, entry)

    cdef int search_for(self, int player, int ply, int turn, int depth, int alpha, int beta) noexcept nogil:
        """`search`, with the window and the score from a player's side."""
        if player == FIRST:
            return self.search(ply, turn, depth, alpha, beta)
        return -self.search(ply, turn, depth, -beta, -alpha)

    cdef int search_late(self, int player, int ply, int turn, int depth, int cut, int alpha, int beta) noexcept nogil:
        """`search_for` after a move that is probably no better than alpha: try to show that `cut` steps less deep."""
        cdef int score = self.search_for(player, ply, turn, depth - cut, alpha, alpha + 1)
        if score > alpha and cut:
            score = self.search_for(player, ply, turn, depth, alpha, alpha + 1)
        if alpha < score < beta:
            score = self.search_for(player, ply, turn, depth, alpha, beta)
        return score

    cdef int reduction(self, int depth, int tried, float shortfall) noexcept nogil:
        """By how many steps to shorten a move's search, given how far its prior lies below the best."""
        if not self.pruning.selective:
            return 0
        return <int>(self.pruning.reduction * LOGARITHM[depth] * LOGARITHM[min(tried + 1, MAX_PLY)]
                     + self.pruning.prior_reduction * shortfall)

    cdef bint is_threatened(self, int ply, int player, Move any_move) noexcept nogil:
        """Whether the other player wins at once after some move, which stands in for a pass."""
        return ply + 2 <= MAX_PLY and self.step(ply, any_move) == 1 - player and wins_at_once(
            self.game, self.frames[ply + 1].state, 1 - player, self.frames[ply + 2].state, self.limits, &self.counter)

    cdef int list_moves(self, Frame* frame) noexcept nogil:
        """In check most of the pseudo-legal moves would be illegal, and their priors would hide the others'."""
        cdef int count = self.game.pseudo_moves(frame.state, frame.moves) if (
            self.pruning.selective and not frame.evades) else 0
        frame.pseudo = count > 0
        if frame.pseudo:
            return count
        return (self.game.candidates(frame.state, frame.moves) if self.pruning.selective
                else self.game.moves(frame.state, frame.moves))

    cdef bint is_legal(self, const Frame* frame, int index) noexcept nogil:
        return not frame.pseudo or self.game.confirm_move(frame.state, frame.moves[index])

    cdef int choose(self, int ply, int player, int depth, int alpha, int beta, Move* best_move) noexcept nogil:
        """The best score, from the side of the player who chooses. `best_move` comes in as the table's move."""
        cdef Frame* frame = &self.frames[ply]
        cdef int deferred[MAX_DEFERRED]
        cdef Move failed[MAX_FAILED]
        cdef int failures = 0
        cdef int i, index, turn, score, reduction, count, waiting = 0, best = -INFINITE, ranked_from = 0, serious = 0
        cdef bint all_proven = True, principal = beta - alpha > 1

        # 1. The table's move goes first, before any time is spent on ranking the others.
        count = self.list_moves(frame)
        if best_move[0] != NO_MOVE:
            for i in range(count):
                if frame.moves[i] == best_move[0] and self.is_legal(frame, i):
                    exchange(frame, 0, i)
                    ranked_from = 1
                    break
        if self.pruning.threats and self.pruning.selective:
            while count > 1 and not self.is_legal(frame, count - 1):
                count -= 1
            depth += self.is_threatened(ply, player, frame.moves[count - 1])

        i = 0
        while i < count + waiting:
            index = i if i < count else deferred[i - count]
            if i == ranked_from:
                serious = self.rank(ply, player, ranked_from, count)
            if ranked_from <= i < serious:
                bring_best_to(frame, i, serious)
            i += 1

            # 2. Late moves are searched less deeply and, near the horizon, not at all, unless all others lose.
            # Without priors a move is late by accident, which is no reason to leave it out.
            reduction = 0
            if index:
                reduction = self.reduction(depth, index, frame.shortfalls[index] if index < serious else HOPELESS)
                if self.pruning.selective and frame.informed and not frame.evades and best >= -ONE and i <= count:
                    if index >= min(serious, self.pruning.width * (2 + depth * depth) * (1 + principal)):
                        all_proven = False
                        i = count
                        continue
                    if reduction > depth:
                        all_proven = False
                        continue
                reduction = max(0, min(reduction - principal, depth - 2))

            # 3. Only now is a move worth its test. One that fails gives its place to another.
            if index >= ranked_from and i <= count and count > 1 and not self.is_legal(frame, index):
                i, count, serious = index, count - 1, serious - (index < serious)
                exchange(frame, index, max(index, serious))
                exchange(frame, max(index, serious), count)
                continue

            # 4. Leave a child that another thread is in until the end (ABDADA, after Weill).
            turn = self.step(ply, frame.moves[index])
            if self.shared and depth >= SHARED_DEPTH and index and i <= count and waiting < MAX_DEFERRED:
                if is_claimed(self.table, self.child_key(ply)):
                    deferred[waiting] = index
                    waiting += 1
                    continue

            # 5. Search it.
            if index:
                score = self.search_late(player, ply + 1, turn, depth - 1, reduction, alpha, beta)
            else:
                score = self.search_for(player, ply + 1, turn, depth - 1, alpha, beta)
            if self.counter.stopped:
                return 0
            all_proven &= self.proven
            best = max(best, score)
            if score > alpha:
                alpha = score
                best_move[0] = frame.moves[index]
                if score >= beta:
                    self.reward(ply, player, depth, frame.moves[index], failed, failures)
                    return score  # As proven as this child
            if failures < MAX_FAILED:
                failed[failures] = frame.moves[index]
                failures += 1
        self.proven = all_proven
        return best

    cdef int rank(self, int ply, int player, int first, int count) noexcept nogil:
        """Weigh moves by prior, history and killers. Put the hopeless ones last, and return where they begin."""
        cdef Frame* frame = &self.frames[ply]
        cdef History history = self.history_at(ply, player)
        cdef float* priors = frame.shortfalls
        cdef float prior, best_prior, worst_prior
        cdef Move move
        cdef int i, serious = first
        self.evaluator.priors(frame.state, frame.moves, count, priors)
        best_prior = worst_prior = priors[0]
        for i in range(count):
            best_prior, worst_prior = max(best_prior, priors[i]), min(worst_prior, priors[i])
        frame.informed = worst_prior < best_prior
        for i in range(first, count):
            move, prior = frame.moves[i], priors[i]
            if best_prior - prior < HOPELESS:
                frame.moves[i], frame.moves[serious] = frame.moves[serious], move
                frame.shortfalls[serious] = best_prior - prior
                frame.order[serious] = prior + self.pruning.history * (
                    history.anywhere[move] + (move == frame.killers[0]) + <float>0.5 * (move == frame.killers[1])
                ) + self.pruning.continuation * (history.replies[move] + history.sequels[move])
                serious += 1
        if self.favours_forcing and serious - first > 1:
            self.favour_forcing(ply, player, first, serious)
        return serious

    cdef void favour_forcing(self, int ply, int player, int first, int count) noexcept nogil:
        """Put forcing moves first, the sooner the more they gain by the evaluation."""
        cdef Frame* frame = &self.frames[ply]
        cdef Move forcing[MAX_MOVES]
        cdef int i, j, forcing_count = self.game.forcing(frame.state, forcing)
        cdef float gain, before = self.evaluate(ply) if forcing_count else 0
        for j in range(forcing_count):
            for i in range(first, count):
                if frame.moves[i] == forcing[j] and may_step(self.limits, &self.counter):
                    gain = 1
                    if self.step(ply, forcing[j]) != NOBODY:
                        self.expect_evaluation(ply + 1)
                        gain = (self.evaluate(ply + 1) - before) * (1 - 2 * player)
                    frame.order[i] += frame.shortfalls[i] + self.pruning.forcing * (1 + gain)
                    frame.shortfalls[i] = 0

    cdef void reward(self, int ply, int player, int depth, Move move, const Move* failed, int count) noexcept nogil:
        """Remember a move that cut off, and those that failed to."""
        cdef Frame* frame = &self.frames[ply]
        note_cutoff(self.history_at(ply, player), depth, move, failed, count)
        if move != frame.killers[0]:
            frame.killers[0], frame.killers[1] = move, frame.killers[0]

    cdef int average(self, int ply, int depth, int alpha, int beta) noexcept nogil:
        """The expected score over the outcomes. Stops once the rest, be they all wins or all losses, cannot matter."""
        cdef Frame* frame = &self.frames[ply]
        cdef int i, low, high, score, cost = 1, least = INFINITE, greatest = -INFINITE
        cdef int count = self.game.moves(frame.state, frame.moves)
        cdef double odds, known = 0, rest = 1
        cdef bint all_proven = True
        self.game.odds(frame.state, frame.moves, count, frame.odds)
        alpha, beta = min(alpha, ONE - 1), max(beta, 1 - ONE)  # How soon a win comes is no matter of averages.

        for i in range(count):
            odds = frame.odds[i]
            rest = max(rest - odds, 0) if i < count - 1 else 0
            low = child_limit(floor((alpha - known - rest * ONE) / odds))
            high = -child_limit(floor((known - rest * ONE - beta) / odds))
            if self.pruning.selective:
                cost = (odds <= 0.4) + (odds < 0.2)  # Likely lines are searched deeper.
            score = self.search(ply + 1, self.step(ply, frame.moves[i]), depth - cost, low, high)
            if self.counter.stopped:
                return 0
            self.proven = all_proven = all_proven and self.proven
            known += odds * max(-ONE, min(ONE, score))
            least, greatest = min(least, score), max(greatest, score)
            if i == count - 1 and (least > ONE or greatest < -ONE):
                return least if least > ONE else greatest
            if score <= low:
                return min(alpha, <int>ceil(known + rest * ONE))
            if score >= high:
                return max(beta, <int>floor(known - rest * ONE))
        return max(-ONE, min(ONE, <int>known))

    cdef int quiesce(self, int ply, int turn, int depth, int alpha, int beta) noexcept nogil:
        """The score at the horizon and beyond."""
        cdef int score
        if turn == CHANCE or not self.pruning.selective or depth <= -self.pruning.quiescence or ply == MAX_PLY:
            score = score_of(win_chance(self.evaluate(ply)))
        elif turn == FIRST:
            score = self.force(ply, turn, depth, alpha, beta)
        else:
            score = -self.force(ply, turn, depth, -beta, -alpha)
        self.proven = is_sure(score)
        return score

    cdef int force(self, int ply, int player, int depth, int alpha, int beta) noexcept nogil:
        """The evaluation from a player's side, unless a forcing move does better, or the player is in check."""
        cdef Frame* frame = &self.frames[ply]
        cdef int i, count, best = -INFINITE
        if frame.evades:
            count = self.game.moves(frame.state, frame.moves)
        else:
            best = score_of(win_chance(self.evaluate(ply))) * (1 if player == FIRST else -1)
            if best >= beta:
                return best
            count = self.game.forcing(frame.state, frame.moves)
        for i in range(count):
            best = max(best, self.search_for(
                player, ply + 1, self.step(ply, frame.moves[i]), min(depth, 0) - 1, max(alpha, best), beta))
            if best >= beta or self.counter.stopped:
                break
        return best


cdef inline int child_limit(double limit) noexcept nogil:
    """One end of an outcome's window. An end beyond the expected scores must not hide how soon a sure result comes."""
    return -INFINITE if limit < -ONE else <int>min(limit, ONE - 1)
