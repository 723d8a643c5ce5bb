"""Quick, seeded games that show what a game without hints is like, and give it a linear evaluation.

Random games come first. They gather what it takes to fit a few *counts* to the scores of playouts: for each word of
the features, how many of its bits are set, which is material, and the sum of their places, which is advance or a
number's size; then 1 or 0 for each stage, and the lead in mobility. Greedy games then refine each single weight.
"""

cimport cython
from libc.stdint cimport int64_t, uint64_t
from libc.string cimport memcpy, memset
from posix.time cimport CLOCK_THREAD_CPUTIME_ID, clock_gettime, timespec

from trellis.cext.bits.logistic cimport sigmoid
from trellis.cext.bits.random cimport Rng, below, seeded, weighted
from trellis.cext.bits.word cimport lowest, popcount
from trellis.cext.game cimport (
    CHANCE, FIRST, MAX_MOVES, MAX_STATE_WORDS, NOBODY, Move, Playout, State, Watch, set_watch,
)
from trellis.cext.rules.library cimport Library
from trellis.cext.search.linear cimport MAX_STAGES, MAX_WEIGHTS, MAX_WORDS, LinearEvaluator, mobility_lead
from trellis.cext.search.memory cimport Region

cdef enum:
    MAX_COUNTS = 2 * MAX_WORDS + MAX_STAGES + 1
    STRIDE = 4  # One position in so many is a sample.
    LONGEST_GAME = 400  # A greedy game is cut short there.
    MOST_TRIED = 24  # Of the moves of a step in a greedy game
    QUIESCENCE = 3  # Steps
    EXPLORING = 10  # One step in so many is random there.

cdef double GRACE_SECONDS = 0.01, SLOW_STEP_SECONDS = 3e-6
cdef float LAMBDA = 0.88, FEATURE_RATE = 0.4, SCALE_RATE = 0.01, MOBILITY_RATE = 0.1


cdef inline int sum_of_places(uint64_t word) noexcept nogil:
    return (popcount(word & 0xAAAAAAAAAAAAAAAAULL) + 2 * popcount(word & 0xCCCCCCCCCCCCCCCCULL)
            + 4 * popcount(word & 0xF0F0F0F0F0F0F0F0ULL) + 8 * popcount(word & 0xFF00FF00FF00FF00ULL)
            + 16 * popcount(word & 0xFFFF0000FFFF0000ULL) + 32 * popcount(word & 0xFFFFFFFF00000000ULL))


cdef struct Pace:
    double started
    int64_t steps
    bint slow


cdef double processor_seconds() noexcept nogil:
    cdef timespec time
    clock_gettime(CLOCK_THREAD_CPUTIME_ID, &time)
    return time.tv_sec + 1e-9 * time.tv_nsec


cdef bint keeps_pace(void* context) noexcept nogil:
    cdef Pace* pace = <Pace*>context
    pace.slow |= processor_seconds() - pace.started > GRACE_SECONDS + SLOW_STEP_SECONDS * pace.steps
    return not pace.slow


@cython.final
cdef class Survey:
    cdef Library game
    cdef LinearEvaluator evaluator
    cdef Rng rng
    cdef uint64_t start[MAX_STATE_WORDS]
    cdef uint64_t state[MAX_STATE_WORDS]
    cdef int size  # The counts, and the score
    cdef double sums[MAX_COUNTS + 1][MAX_COUNTS + 1]
    cdef int64_t samples, playout_steps, lasting
    # The evaluator's weights are `scale` times those that the counts gave, plus what the greedy games have added.
    cdef float counted[MAX_WEIGHTS]
    cdef float added[MAX_WEIGHTS]
    cdef float scale

    def __cinit__(self, Library game not None, bytes start):
        if game.turn(game.view(start)) == NOBODY:
            raise ValueError("a survey needs an unfinished game")
        self.game, self.evaluator, self.rng = game, LinearEvaluator(game), seeded(0)
        self.size = 2 * game.feature_words + game.stage_count + 2
        memcpy(self.start, game.view(start), game.state_size)
        memcpy(self.state, self.start, game.state_size)

    @property
    def steps_to_the_end(self):
        """Of the mean playout."""
        return self.playout_steps / <double>self.samples

    @property
    def lasting_moves(self):
        """How many moves of the mean position are still legal two steps later."""
        return self.lasting / <double>self.samples

    # ---- Random games

    def extend(self, int64_t steps):
        """Go on for about so many steps. Returns False, soon, if the rules are too slow for that."""
        cdef Pace pace = Pace(processor_seconds(), 0, False)
        cdef Watch watch = Watch(keeps_pace, &pace)
        with nogil:
            set_watch(&watch)
            while pace.steps < steps and self.game.failure is None and keeps_pace(&pace):
                pace.steps += self.sample()
            set_watch(NULL)
        self.game.check()
        return not pace.slow

    cdef int sample(self) noexcept nogil:
        """Take the position as a sample, and walk on to the next. Returns the steps that it all took."""
        cdef uint64_t image[MAX_STATE_WORDS]
        cdef Move before[MAX_MOVES]
        cdef float counts[MAX_COUNTS + 1]
        cdef Playout playout = self.game.playout(self.state, &self.rng)
        cdef int i, j, count = self.game.moves(self.state, before), walk = 2 + below(&self.rng, 2 * STRIDE - 3)
        cdef bint exchanged = self.reflect_at_random(self.state, image)
        self.write_counts(image, counts)
        counts[self.size - 1] = <float>0.5 - playout.score if exchanged else playout.score - <float>0.5
        for i in range(self.size):
            for j in range(i + 1 if counts[i] else 0):
                self.sums[i][j] += <double>counts[i] * counts[j]
        self.samples += 1
        self.playout_steps += playout.steps

        for i in range(walk):
            if self.game.play(self.state, self.random_move(self.state)) == NOBODY:
                memcpy(self.state, self.start, self.game.state_size)
                break
            if i == 1 and self.is_legal(before[below(&self.rng, count)]):
                self.lasting += count
        for _ in range(QUIESCENCE):
            if not self.is_quiet(self.state) and self.game.play(self.state, self.random_move(self.state)) == NOBODY:
                memcpy(self.state, self.start, self.game.state_size)
        return playout.steps + STRIDE * walk

    cdef bint is_quiet(self, const State* state) noexcept nogil:
        """The search evaluates only such positions for good, so they are the ones to learn."""
        cdef Move moves[MAX_MOVES]
        return self.game.turn(state) == CHANCE or self.game.forcing(state, moves) == 0

    cdef bint reflect_at_random(self, const State* state, State* image) noexcept nogil:
        """Write a state or one of its images, and return whether the players changed sides."""
        cdef int symmetry = below(&self.rng, self.game.symmetry_count + 1)
        if symmetry:
            return self.game.reflect(state, symmetry - 1, image)
        memcpy(image, state, self.game.state_size)
        return False

    cdef void write_counts(self, const State* state, float* counts) noexcept nogil:
        cdef uint64_t words[MAX_WORDS]
        cdef int i
        self.game.features(state, words)
        for i in range(self.game.feature_words):
            counts[2 * i], counts[2 * i + 1] = popcount(words[i]), sum_of_places(words[i])
        counts += 2 * self.game.feature_words
        memset(counts, 0, self.game.stage_count * sizeof(float))
        counts[self.game.stage(state)] = 1
        counts[self.game.stage_count] = mobility_lead(self.game, state)

    cdef Move random_move(self, const State* state) noexcept nogil:
        cdef Move moves[MAX_MOVES]
        cdef double odds[MAX_MOVES]
        cdef int count = self.game.moves(state, moves)
        if self.game.turn(state) != CHANCE:
            return moves[below(&self.rng, count)]
        self.game.odds(state, moves, count, odds)
        return moves[weighted(&self.rng, odds, count)]

    cdef bint is_legal(self, Move move) noexcept nogil:
        cdef Move moves[MAX_MOVES]
        cdef int i
        for i in range(self.game.moves(self.state, moves)):
            if moves[i] == move:
                return True
        return False

    def products(self):
        """The mean product of each two counts. The score less a half comes after the last count."""
        return [[self.sums[max(i, j)][min(i, j)] / self.samples for j in range(self.size)] for i in range(self.size)]

    # ---- Greedy games

    def refine(self, count_weights, int64_t evaluations):
        """Begin with a logit for each count, and learn by TD(λ). Returns None if the rules are too slow for that."""
        cdef int i, features = 64 * self.game.feature_words
        cdef Region line = Region((LONGEST_GAME + 1) * sizeof(self.state))
        cdef Pace pace = Pace(processor_seconds(), 0, False)
        cdef float weights[MAX_WEIGHTS]
        for i in range(features):
            self.counted[i] = count_weights[i // 64 * 2] + i % 64 * count_weights[i // 64 * 2 + 1]
        for i in range(self.game.stage_count + 1):
            self.counted[features + i] = count_weights[2 * self.game.feature_words + i]
        memset(self.added, 0, sizeof(self.added))
        self.scale = 1
        with nogil:
            while self.game.failure is None and keeps_pace(&pace):
                for i in range(self.evaluator.size):
                    weights[i] = self.scale * self.counted[i] + self.added[i]
                self.evaluator.set_weights(weights)
                if pace.steps >= evaluations:
                    break
                pace.steps += self.play_and_learn(line.start, 1 - <float>pace.steps / evaluations)
        self.game.check()
        return None if pace.slow else self.evaluator.fork()

    cdef int play_and_learn(self, char* line, float rate) noexcept nogil:
        """One game, whose states go into `line`. Returns about how many evaluations it took."""
        cdef size_t stride = (self.game.state_size + 7) & -8
        cdef int step, length = 0, work = 0, turn = self.game.turn(self.start)
        cdef char* state = line
        cdef Move move
        memcpy(state, self.start, stride)
        while turn != NOBODY and length < LONGEST_GAME:
            if turn == CHANCE or below(&self.rng, EXPLORING) == 0:
                move = self.random_move(state)
            else:
                work += self.best_move(state, turn, &move)
            state = <char*>memcpy(state + stride, state, stride)
            turn = self.game.play(state, move)
            length += 1
        cdef float target = self.game.result(state) if turn == NOBODY else 0.5
        for step in range(length - 1, -1, -1):
            if self.is_quiet(line + step * stride):
                target += (1 - LAMBDA) * (self.learn(line + step * stride, target, rate) - target)
        return work + 3 * length

    cdef int best_move(self, const State* state, int player, Move* best) noexcept nogil:
        """Write the move with the best evaluation, of some or all, and return how many were tried."""
        cdef Move moves[MAX_MOVES]
        cdef int i, j, count = self.game.moves(state, moves)
        cdef float logit, highest = 0
        for i in range(min(count, <int>MOST_TRIED)):
            j = i + below(&self.rng, count - i)
            moves[i], moves[j] = moves[j], moves[i]
            logit = self.logit_after(state, moves[i], QUIESCENCE) * (1 if player == FIRST else -1)
            if i == 0 or logit > highest:
                highest, best[0] = logit, moves[i]
        return min(count, <int>MOST_TRIED)

    cdef float logit_after(self, const State* state, Move move, int depth) noexcept nogil:
        """The evaluation after a move, and after the first forcing move of each side for as long as that pays."""
        cdef uint64_t child[MAX_STATE_WORDS]
        cdef Move forcing[MAX_MOVES]
        memcpy(child, state, self.game.state_size)
        cdef int turn = self.game.play(child, move)
        if turn == NOBODY:
            return 1000 * (self.game.result(child) - <float>0.5)
        cdef float later, logit = self.evaluator.logit(child)
        if depth == 0 or turn == CHANCE or self.game.forcing(child, forcing) == 0:
            return logit
        later = self.logit_after(child, forcing[0], depth - 1)
        return max(logit, later) if turn == FIRST else min(logit, later)

    cdef float learn(self, const State* state, float target, float rate) noexcept nogil:
        """Move the value of a random image of a state towards a score, and return the value that it had."""
        cdef uint64_t image[MAX_STATE_WORDS]
        cdef uint64_t words[MAX_WORDS]
        cdef int active[64 * MAX_WORDS + 1]
        cdef int i, count = 1, last = self.evaluator.size - 1
        cdef bint exchanged = self.reflect_at_random(state, image)
        self.game.features(image, words)
        active[0] = 64 * self.game.feature_words + self.game.stage(image)
        for i in range(self.game.feature_words):
            while words[i]:
                active[count] = 64 * i + lowest(words[i])
                words[i] &= words[i] - 1
                count += 1

        cdef float mobility = mobility_lead(self.game, image) if self.counted[last] else 0
        cdef float counted = mobility * self.counted[last], added = mobility * self.added[last]
        for i in range(count):
            counted += self.counted[active[i]]
            added += self.added[active[i]]
        cdef float value = sigmoid(self.scale * counted + added)
        cdef float error = rate * ((1 - target if exchanged else target) - value)
        self.scale += SCALE_RATE * error * counted / (1 + counted * counted)
        self.added[last] += MOBILITY_RATE * error * mobility
        error *= FEATURE_RATE / count
        for i in range(count):
            self.added[active[i]] += error
        return 1 - value if exchanged else value
