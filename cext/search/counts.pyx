"""An evaluation for a game that has none: a weighted sum of what can be counted in any position.

Each word of the game's features gives two *counts*: how many of its bits are set, which is material, and the sum of
their places, which is how far pieces have come, or a number's level. Each stage has a count that is 1 in that stage.
`Survey` gathers what it takes to fit their weights to the scores of random playouts.
"""

cimport cython
from libc.stdint cimport int64_t, uint64_t
from libc.string cimport memcpy, memset
from posix.time cimport CLOCK_THREAD_CPUTIME_ID, clock_gettime, timespec

from trellis.cext.bits.random cimport Rng, below, seeded, weighted
from trellis.cext.bits.word cimport popcount
from trellis.cext.game cimport (
    CHANCE, MAX_MOVES, MAX_STATE_WORDS, NOBODY, Game, Move, Playout, State, Watch, set_watch,
)
from trellis.cext.search.evaluator cimport Evaluator

cdef enum:
    MAX_COUNTS = 96
    STRIDE = 4  # One position in so many is a sample.

MOST_COUNTS = MAX_COUNTS
cdef double GRACE_SECONDS = 0.01, SLOW_STEP_SECONDS = 3e-6


cpdef int count_of_counts(Game game) noexcept nogil:
    return 2 * game.feature_words + game.stage_count


cdef inline int sum_of_places(uint64_t word) noexcept nogil:
    return (popcount(word & 0xAAAAAAAAAAAAAAAAULL) + 2 * popcount(word & 0xCCCCCCCCCCCCCCCCULL)
            + 4 * popcount(word & 0xF0F0F0F0F0F0F0F0ULL) + 8 * popcount(word & 0xFF00FF00FF00FF00ULL)
            + 16 * popcount(word & 0xFFFF0000FFFF0000ULL) + 32 * popcount(word & 0xFFFFFFFF00000000ULL))


cdef inline void write_counts(Game game, const State* state, float* counts) noexcept nogil:
    cdef uint64_t words[MAX_COUNTS]
    cdef int i, stage = game.stage(state)
    game.features(state, words)
    for i in range(game.feature_words):
        counts[2 * i], counts[2 * i + 1] = popcount(words[i]), sum_of_places(words[i])
    counts += 2 * game.feature_words
    memset(counts, 0, game.stage_count * sizeof(float))
    counts[stage] = 1


cdef require_few_counts(Game game):
    if count_of_counts(game) > MAX_COUNTS:
        raise ValueError(f"this game has more than {MOST_COUNTS} counts")


@cython.final
cdef class CountEvaluator(Evaluator):
    cdef float weights[MAX_COUNTS]

    def __cinit__(self, Game game not None, weights):
        """`weights` are logits, one for each count."""
        require_few_counts(game)
        for i, weight in zip(range(count_of_counts(game)), weights, strict=True):
            self.weights[i] = weight

    cdef float logit(self, const State* state) noexcept nogil:
        cdef float counts[MAX_COUNTS]
        cdef float total = 0
        cdef int i
        write_counts(self.game, state, counts)
        for i in range(count_of_counts(self.game)):
            total += self.weights[i] * counts[i]
        return total

    cpdef Evaluator fork(self):
        return CountEvaluator(self.game, [self.weights[i] for i in range(count_of_counts(self.game))])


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
    """Seeded random games. Some of their positions are samples, and get the score of a playout of their own."""

    cdef Game game
    cdef bytes start
    cdef Rng rng
    cdef uint64_t state[MAX_STATE_WORDS]
    cdef int size
    cdef double sums[MAX_COUNTS + 1][MAX_COUNTS + 1]
    cdef int64_t samples

    def __cinit__(self, Game game not None, bytes start):
        require_few_counts(game)
        if game.turn(game.view(start)) == NOBODY:
            raise ValueError("a survey needs an unfinished game")
        self.game, self.start, self.rng, self.size = game, start, seeded(0), count_of_counts(game) + 1
        memcpy(self.state, game.view(start), game.state_size)

    def extend(self, int64_t steps):
        """Go on for about so many steps. Returns False, soon, if the rules are too slow for that."""
        cdef const State* start = self.game.view(self.start)
        cdef Pace pace = Pace(processor_seconds(), 0, False)
        cdef Watch watch = Watch(keeps_pace, &pace)
        with nogil:
            set_watch(&watch)
            while pace.steps < steps and self.game.failure is None and keeps_pace(&pace):
                pace.steps += self.sample(start)
            set_watch(NULL)
        self.game.check()
        return not pace.slow

    cdef int sample(self, const State* start) noexcept nogil:
        """Take the position as a sample, and walk on to the next. Returns the steps that it all took."""
        cdef Move moves[MAX_MOVES]
        cdef double odds[MAX_MOVES]
        cdef float counts[MAX_COUNTS + 1]
        cdef Playout playout = self.game.playout(self.state, &self.rng)
        cdef int i, j, count, turn = self.game.turn(self.state), walk = 1 + below(&self.rng, 2 * STRIDE - 1)
        write_counts(self.game, self.state, counts)
        counts[self.size - 1] = playout.score - <float>0.5
        for i in range(self.size):
            for j in range(i + 1):
                self.sums[i][j] += <double>counts[i] * counts[j]
        self.samples += 1

        for _ in range(walk):
            count = self.game.moves(self.state, moves)
            if turn == CHANCE:
                self.game.odds(self.state, moves, count, odds)
                i = weighted(&self.rng, odds, count)
            else:
                i = below(&self.rng, count)
            turn = self.game.play(self.state, moves[i])
            if turn == NOBODY:
                memcpy(self.state, start, self.game.state_size)
                turn = self.game.turn(self.state)
        return playout.steps + STRIDE * walk

    def products(self):
        """The mean product of each two counts. The score less a half comes after the last count."""
        return [[self.sums[max(i, j)][min(i, j)] / self.samples for j in range(self.size)] for i in range(self.size)]
