"""Self-play that makes samples as fast as a net can learn them, by looking only a step or two ahead.

A position's target is its value by lookahead, plus a share of the surprise that followed:

    target[t] = value[t] + lambda * (target[t + 1] - what the lookahead expected of the step that was taken)

This is Q*(lambda) of Harutyunyan et al. (2016). The luck of a roll and the cost of an exploring move cancel out of it.

So a side may also be played by a rival with other weights. A net that meets only itself never sees the positions that
it would not allow, and overrates them when an opponent does.
"""

cimport cython
from cpython.bytes cimport PyBytes_FromStringAndSize
from libc.math cimport expf, fabsf, logf
from libc.stdint cimport uint16_t, uint64_t
from libc.string cimport memcpy, memset

from trellis.cext.bits.logistic cimport sigmoid
from trellis.cext.bits.random cimport Rng, below, seeded, uniform, weighted
from trellis.cext.game cimport CHANCE, FIRST, MAX_MOVES, MAX_STATE_WORDS, MAX_TERMS, NOBODY, Game, Move, Outlook, State
from trellis.cext.learn.sample cimport ALL_SHARES, BREADTH, Sample, sample_size
from trellis.cext.search.evaluator cimport Evaluator
from trellis.cext.search.limits cimport Limits, NodeCounter, may_step, may_visit
from trellis.cext.search.line cimport follow, root_of

cdef enum:
    MAX_SAMPLES = 1000  # Of one game, which is then left unfinished
    SHORT_OPENING = 8  # Most games begin with up to this many random moves,
    LONG_OPENING = 60  # and the rest with up to this many, so that the net meets lopsided positions too.
    LONG_OPENING_ONE_IN = 6
    BLUNDER = 1  # In logits
    CERTAIN = 30  # The logit of a win


cdef struct Choice:  # The moves that were looked at in a position
    int count
    int best
    Move moves[BREADTH]
    float logits[BREADTH]  # For the player who chooses


cdef inline float logit_of(float score) noexcept nogil:
    return -CERTAIN if score <= 0 else CERTAIN if score >= 1 else logf(score / (1 - score))


cdef inline float gumbel(Rng* rng) noexcept nogil:
    """Noise that makes the largest of some logits a draw from their softmax."""
    return -logf(<float>1e-9 - logf(<float>(uniform(rng) + 1e-9) * <float>0.999999))


cdef inline int largest(const float* numbers, int count) noexcept nogil:
    cdef int i, best = 0
    for i in range(1, count):
        best = i if numbers[i] > numbers[best] else best
    return best


@cython.final
@cython.internal
cdef class Rival(Evaluator):
    """Weighs the game's hand-written terms at random."""

    cdef float term_weights[MAX_TERMS]

    cdef void draw_weights(self, Rng* rng) noexcept nogil:
        """Each term comes to count between 1/e and e times."""
        cdef int i
        for i in range(self.game.term_count):
            self.term_weights[i] = expf(2 * uniform(rng) - 1)

    cdef float logit(self, const State* state) noexcept nogil:
        cdef float terms[MAX_TERMS]
        cdef float total = 0
        cdef int i
        self.game.terms(state, terms)
        for i in range(self.game.term_count):
            total += self.term_weights[i] * terms[i]
        return total


@cython.final
cdef class SelfPlay:
    """Plays an evaluator against itself and against rivals."""

    cdef Game game
    cdef Evaluator evaluator
    cdef int depth
    cdef float td_lambda
    cdef float epsilon  # How often a move is chosen at random
    cdef float temperature  # Of the policy target's softmax, in units of the moves' mean shortfall from the best
    cdef float rivalry  # The share of games in which a rival plays one side
    cdef Rival rival
    cdef int rivals_side
    cdef Rng rng
    cdef Limits limits
    cdef NodeCounter counter
    cdef Py_ssize_t sample_size
    cdef bytearray samples

    def __cinit__(
        self, Evaluator evaluator not None, int depth, float td_lambda, float epsilon, float temperature, float rivalry
    ):
        if depth <= 0 or temperature <= 0:
            raise ValueError("the depth and the temperature must be positive")
        self.game = follow(evaluator.game, strict=True)
        self.evaluator = evaluator
        self.depth, self.td_lambda, self.epsilon, self.temperature = depth, td_lambda, epsilon, temperature
        self.rival, self.rivalry = Rival(evaluator.game), rivalry if evaluator.game.term_count else 0
        self.sample_size = sample_size(evaluator.game)
        self.samples = bytearray(MAX_SAMPLES * self.sample_size)

    def play(self, bytes start, uint64_t seed, Limits limits=None):
        """The samples of one game, or None if the limits cut it short."""
        cdef uint64_t state[MAX_STATE_WORDS]
        cdef char* samples = self.samples
        cdef int count
        memcpy(state, root_of(self.game, start), self.game.state_size)
        self.rng = seeded(seed)
        self.limits = Limits(self.evaluator.game) if limits is None else limits
        self.counter = self.limits.start_counter(True)
        with nogil:
            self.rivals_side = below(&self.rng, 2) if uniform(&self.rng) < self.rivalry else NOBODY
            self.rival.draw_weights(&self.rng)
            self.open_at_random(state)
            count = self.play_out(state, samples)
        self.limits.check()
        return None if self.counter.stopped else PyBytes_FromStringAndSize(samples, count * self.sample_size)

    cdef void open_at_random(self, State* state) noexcept nogil:
        """Play some random moves, but none that ends the game."""
        cdef uint64_t child[MAX_STATE_WORDS]
        cdef Move moves[MAX_MOVES]
        cdef double odds[MAX_MOVES]
        cdef int count, index, turn = self.game.turn(state)
        cdef int longest = SHORT_OPENING if below(&self.rng, LONG_OPENING_ONE_IN) else LONG_OPENING
        cdef int left = below(&self.rng, longest + 1)
        for _ in range(MAX_SAMPLES):
            if left == 0 or turn == NOBODY or not may_step(self.limits, &self.counter):
                return
            count = self.game.moves(state, moves)
            if turn == CHANCE:
                self.game.odds(state, moves, count, odds)
                index = weighted(&self.rng, odds, count)
            else:
                index = below(&self.rng, count)
                left -= 1
            memcpy(child, state, self.game.state_size)
            turn = self.game.play(child, moves[index])
            if turn != NOBODY:
                memcpy(state, child, self.game.state_size)

    cdef int play_out(self, State* state, char* samples) noexcept nogil:
        """Write a sample for each position until the winner is certain, and return how many."""
        cdef float expected[MAX_SAMPLES]
        cdef Sample* sample
        cdef Outlook outlook
        cdef Move move
        cdef int count = 0, turn = self.game.turn(state)
        while turn != NOBODY and count < MAX_SAMPLES and may_visit(self.limits, &self.counter):
            sample = <Sample*>(samples + count * self.sample_size)
            memset(sample, 0, self.sample_size)
            memcpy(sample + 1, state, self.evaluator.game.state_size)
            count += 1
            self.game.outlook(state, &outlook)
            if outlook.winner != NOBODY:
                sample.target = outlook.winner == FIRST
                break
            if turn == CHANCE:
                move = self.roll(state, sample, &expected[count - 1])
            else:
                move = self.choose(state, sample, &expected[count - 1])
            if may_step(self.limits, &self.counter):
                turn = self.game.play(state, move)

        cdef const Sample* following
        cdef float swing
        cdef int index
        for index in range(count - 2, -1, -1):
            sample = <Sample*>(samples + index * self.sample_size)
            following = <const Sample*>(<char*>sample + self.sample_size)
            # What follows a blunder says little about the position before it.
            swing = fabsf(sample.target - expected[index]) if sample.count else 0
            sample.target += self.td_lambda * max(0, 1 - 4 * swing) * (following.target - expected[index])
        return count

    cdef Move roll(self, const State* state, Sample* sample, float* expected) noexcept nogil:
        cdef Move outcomes[MAX_MOVES]
        cdef double odds[MAX_MOVES]
        cdef int i, count = self.game.moves(state, outcomes)
        self.game.odds(state, outcomes, count, odds)
        cdef int drawn = weighted(&self.rng, odds, count)
        cdef float score
        for i in range(count):
            score = sigmoid(self.logit_after(self.evaluator, state, outcomes[i], self.depth - 1))
            sample.target += odds[i] * score
            if i == drawn:
                expected[0] = score
        return outcomes[drawn]

    cdef Move choose(self, const State* state, Sample* sample, float* expected) noexcept nogil:
        cdef Choice choice
        cdef float side = 1 if self.game.turn(state) == FIRST else -1
        self.consider(self.evaluator, state, self.depth, &choice)
        sample.target = sigmoid(side * choice.logits[choice.best])
        if choice.count > 1:
            self.set_policy_target(&choice, sample)
        if self.game.turn(state) == self.rivals_side:
            self.consider(self.rival, state, self.depth, &choice)
            expected[0] = sigmoid(self.logit_after(self.evaluator, state, choice.moves[choice.best], self.depth - 1))
            return choice.moves[choice.best]
        cdef int chosen = below(&self.rng, choice.count) if uniform(&self.rng) < self.epsilon else choice.best
        expected[0] = sigmoid(side * choice.logits[chosen])
        return choice.moves[chosen]

    cdef void set_policy_target(self, const Choice* choice, Sample* sample) noexcept nogil:
        """Moves are measured against each other, since one game's blunder is smaller than another's nuance."""
        cdef float weights[BREADTH]
        cdef float best = choice.logits[choice.best], shortfalls = 0.01, total = 0
        cdef int i
        for i in range(choice.count):
            shortfalls += min(best - choice.logits[i], <float>BLUNDER)
        for i in range(choice.count):
            weights[i] = expf((choice.logits[i] - best) * (choice.count - 1) / (self.temperature * shortfalls))
            total += weights[i]
        sample.count = choice.count
        for i in range(choice.count):
            sample.moves[i] = choice.moves[i]
            sample.shares[i] = <uint16_t>(ALL_SHARES * weights[i] / total + 0.5)

    cdef void consider(self, Evaluator judge, const State* state, int depth, Choice* choice) noexcept nogil:
        """Evaluate some moves, and look deeper at whichever seems best until one stays so."""
        cdef bint deepened[BREADTH]
        cdef float side = 1 if self.game.turn(state) == FIRST else -1
        cdef int i
        choice.count = self.shortlist(judge, state, choice.moves)
        for i in range(choice.count):
            choice.logits[i] = side * self.logit_after(judge, state, choice.moves[i], 0)
            deepened[i] = depth == 1
        while True:
            i = choice.best = largest(choice.logits, choice.count)
            if deepened[i]:
                return
            choice.logits[i] = side * self.logit_after(judge, state, choice.moves[i], depth - 1)
            deepened[i] = True

    cdef int shortlist(self, Evaluator judge, const State* state, Move* kept) noexcept nogil:
        """All the candidates or, where they are too many, a draw by their priors."""
        cdef Move moves[MAX_MOVES]
        cdef float priors[MAX_MOVES]
        cdef float ranks[BREADTH]
        cdef float rank
        cdef int i, place, count = self.game.candidates(state, moves)
        if count <= BREADTH:
            memcpy(kept, moves, count * sizeof(Move))
            return count
        judge.priors(state, moves, count, priors)
        for i in range(count):
            rank = priors[i] + gumbel(&self.rng)
            place = min(i, BREADTH - 1)
            if i >= BREADTH and rank <= ranks[place]:
                continue
            while place > 0 and ranks[place - 1] < rank:
                ranks[place], kept[place] = ranks[place - 1], kept[place - 1]
                place -= 1
            ranks[place], kept[place] = rank, moves[i]
        return BREADTH

    cdef float logit_after(self, Evaluator judge, const State* parent, Move move, int depth) noexcept nogil:
        """The first player's logit after a move, looking `depth` steps further."""
        cdef uint64_t state[MAX_STATE_WORDS]
        cdef Outlook outlook
        cdef Choice choice
        if not may_step(self.limits, &self.counter):
            return 0
        memcpy(state, parent, self.game.state_size)
        cdef int turn = self.game.play(state, move)
        if turn == NOBODY:
            return logit_of(self.game.result(state))
        self.game.outlook(state, &outlook)
        if outlook.winner != NOBODY:
            return logit_of(outlook.winner == FIRST)
        if depth == 0:
            return judge.logit(state)
        if turn == CHANCE:
            return logit_of(self.mean_score(judge, state, depth))
        self.consider(judge, state, depth, &choice)
        return choice.logits[choice.best] if turn == FIRST else -choice.logits[choice.best]

    cdef float mean_score(self, Evaluator judge, const State* state, int depth) noexcept nogil:
        cdef Move outcomes[MAX_MOVES]
        cdef double odds[MAX_MOVES]
        cdef float mean = 0
        cdef int i, count = self.game.moves(state, outcomes)
        self.game.odds(state, outcomes, count, odds)
        for i in range(count):
            mean += odds[i] * <float>sigmoid(self.logit_after(judge, state, outcomes[i], depth - 1))
        return mean
