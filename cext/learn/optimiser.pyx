"""Fits a net's parameters, as floats, to samples: the gradient of layout.pxd's formula, and Adam.

Both losses are cross-entropies, which keeps the logits calibrated; for points the value's is the squared error.
A position has few of the features and few of the moves, so the gradient is sparse, and a step of Adam visits only the
blocks of parameters that its batch touched. tables.pxd says how the tuples learn.

While it learns, a feature that is usually on counts as 0 when on and as -1 when off, and the biases make up for that.
The net is the same, but far fewer features have a gradient, and they do not all pull the hidden layer one way.

Threads take batches in turn. Each has its own gradient, and moves the shared parameters without a lock (Hogwild, after
Niu and others). Now and then one's step overwrites another's, which is far less than the noise of the samples.
"""

import math
from concurrent.futures import ThreadPoolExecutor

from trellis.cext.net.network import table_shapes

cimport cython
from cpython.memoryview cimport PyMemoryView_GET_BUFFER
from libc.math cimport expf, isnan, logf, sqrtf
from libc.stdint cimport int64_t, uint8_t, uint16_t, uint32_t, uint64_t
from libc.string cimport memcpy, memset

from trellis.cext.bits.atomic cimport fetch_add, prefetch
from trellis.cext.bits.lanes cimport LANES, Lanes, from_floats, to_floats
from trellis.cext.bits.random cimport Rng, below, seeded
from trellis.cext.bits.word cimport lowest
from trellis.cext.game cimport (
    FOR_POINTS, MAX_PLAYERS, MAX_STATE_WORDS, MAX_TERMS, Game, State, is_duel, player_for, set_watch,
)
from trellis.cext.learn.sample cimport BREADTH, Sample, sample_size
from trellis.cext.learn.tables cimport MoveEntry, ValueEntry, look_up, move_logit, move_values
from trellis.cext.net.layout cimport (
    BLOCK, MAX_FEATURE_WORDS, MAX_FEATURES, MAX_WIDTH, Layout, lay_out, policy_row, to_shares,
)
from trellis.cext.net.tuples cimport MAX_TUPLES, Tuples, add_steps, list_move_entries, phase_of, view_tuples
from trellis.cext.search.limits cimport Limits, NodeCounter, Watcher, may_step, may_visit
from trellis.cext.search.memory cimport Region

cdef enum:
    BATCH = 512
    POLICY_ONE_IN = 3  # A sample's moves cost more than its value and matter less, so most are passed over.
    VECTORS = 8  # Of floats in a block
    CACHE_LINE = 64
    SURVEYED = 255  # Samples, to find which features are usually on


@cython.final
@cython.internal
cdef class Lesson:
    """What all threads are to learn, and how. Each holds it, since Ctrl-C may end the wait for them."""

    cdef tuple owners  # Of the two arrays
    cdef const char* samples
    cdef const uint32_t* indices
    cdef int64_t count, first_new
    cdef int64_t taken  # Of the indices
    cdef float rate, table_rate, table_reach, move_table_rate
    cdef uint64_t usual[MAX_FEATURE_WORDS]


cdef struct Losses:
    double value, policy
    int64_t values, policies


cdef struct Pass:  # One position on its way through the net
    int stage
    bint is_new  # The net has not learned it before.
    float phase
    uint16_t indices[MAX_TUPLES]
    int count
    int features[MAX_FEATURES]  # Those that are not as usual
    float signs[MAX_FEATURES]
    float terms[MAX_TERMS]
    float levels[MAX_WIDTH]  # Before they are squared
    float hidden[MAX_WIDTH]
    float slopes[MAX_WIDTH]  # Of the loss, by each hidden unit


cdef inline float dot(const float* left, const float* right, int count) noexcept nogil:
    """Sums in lanes, because a compiler may not reorder a sum of floats."""
    cdef float lanes[LANES]
    cdef int i, lane
    for lane in range(LANES):
        lanes[lane] = 0
    for i in range(count // LANES):
        for lane in range(LANES):
            lanes[lane] += left[LANES * i + lane] * right[LANES * i + lane]
    return ((lanes[0] + lanes[4]) + (lanes[1] + lanes[5])) + ((lanes[2] + lanes[6]) + (lanes[3] + lanes[7]))


cdef inline void add_scaled(float* sums, float scale, const float* addends, int count) noexcept nogil:
    cdef int i
    for i in range(count):
        sums[i] += scale * addends[i]


cdef object aligned(Py_ssize_t size):
    """A view of zeroed bytes that begin on a cache line."""
    storage = bytearray(size + CACHE_LINE)
    cdef Py_ssize_t skipped = -<size_t><char*>storage % CACHE_LINE
    return memoryview(storage)[skipped:skipped + size]


@cython.final
cdef class Optimiser:
    """Its `memory` is three rows of floats: the parameters, and Adam's two moments.

    `table_memory` holds the entries of the tables, and then those of the move tables. One that has a `leader` is
    another thread's, and shares both.
    """

    cdef Game game
    cdef Limits limits
    cdef NodeCounter counter
    cdef Lesson lesson
    cdef Losses losses
    cdef Layout at
    cdef readonly Py_ssize_t sample_size
    cdef tuple arguments  # Which keep the tuples alive
    cdef list helpers
    cdef readonly object memory
    cdef float* parameters
    cdef float* momenta
    cdef float* squares
    cdef Region scratch
    cdef float* gradient
    cdef char* touched  # For each block before the policy's offsets
    cdef float policy_weight  # How much the moves may shape the hidden layer
    cdef float epsilon
    cdef Tuples tuples
    cdef readonly bytearray table_memory
    cdef ValueEntry* tables
    cdef MoveEntry* move_tables
    cdef float unit
    cdef bint keeps_score

    def __cinit__(
        self, Game game not None, int width, int rows, tuples, float unit, bint keeps_score, float policy_weight,
        float epsilon, Optimiser leader=None,
    ):
        self.arguments, self.helpers = (game, width, rows, tuples, unit, keeps_score, policy_weight, epsilon), []
        self.game, self.unit, self.keeps_score = game, unit, keeps_score
        self.policy_weight, self.epsilon, self.sample_size = policy_weight, epsilon, sample_size(game)
        self.at, self.tuples = lay_out(game, width, rows), view_tuples(game, tuples)
        values, priors = map(math.prod, table_shapes(game, tuples).values())
        cdef Py_ssize_t stride = (self.at.size + BLOCK - 1) // BLOCK * BLOCK
        if leader is None:
            self.memory = aligned(3 * stride * sizeof(float))
            self.table_memory = bytearray(values // 2 * sizeof(ValueEntry) + priors * sizeof(MoveEntry))
        else:
            self.memory, self.table_memory = leader.memory, leader.table_memory
        self.tables = <ValueEntry*><char*>self.table_memory
        self.move_tables = <MoveEntry*>(self.tables + <Py_ssize_t>(values // 2))
        self.parameters = <float*>PyMemoryView_GET_BUFFER(self.memory).buf
        self.momenta = self.parameters + stride
        self.squares = self.momenta + stride
        self.scratch = Region(stride * sizeof(float) + stride // BLOCK)
        self.gradient = <float*>self.scratch.start
        self.touched = <char*>(self.gradient + stride)

    def learn(
        self, bytes samples not None, bytes order not None, Py_ssize_t first_new, rates, uint64_t seed,
        Limits limits=None, int threads=1,
    ):
        """Learn the samples whose 32-bit indices are in `order`, each in a random one of its symmetries.

        `rates` are those of the net, of one entry of the tables, of all entries of a position at most, and of the move
        tables. Returns the mean loss of the values and of the moves in the samples from `first_new` on, each before
        the net learned it. The limits may end it after any sample. Only with one thread does the seed decide it all.
        """
        cdef Lesson lesson = Lesson()
        lesson.owners = samples, order
        lesson.samples, lesson.indices = samples, <const uint32_t*><const char*>order
        lesson.count, lesson.first_new = len(order) // sizeof(uint32_t), first_new
        lesson.rate, lesson.table_rate, lesson.table_reach, lesson.move_table_rate = rates
        cdef Py_ssize_t i, available = len(samples) // self.sample_size
        for i in range(lesson.count):
            if lesson.indices[i] >= available:
                raise IndexError(f"there are only {available} samples")

        threads = 1 if self.game.interpreted else max(threads, 1)
        self.helpers += [Optimiser(*self.arguments, self) for _ in range(len(self.helpers), threads - 1)]
        limits = Limits(self.game) if limits is None else limits
        team = [self, *self.helpers[:threads - 1]]
        cdef Optimiser member
        for member in team:
            member.lesson, member.limits, member.losses = lesson, limits, Losses(0, 0, 0, 0)
            member.counter = limits.start_counter(member is self)
        with nogil:
            self.survey()
        self.shift_biases(1)
        pool = ThreadPoolExecutor(threads)
        try:
            others = [pool.submit(team[i].take_batches, seed ^ i) for i in range(1, threads)]
            parts = [self.take_batches(seed), *[other.result() for other in others]]
        except BaseException:
            limits.halt()
            raise
        finally:
            pool.shutdown()
            self.shift_biases(-1)
        lesson.owners = None
        limits.check()
        value_loss, values, policy_loss, policies = map(sum, zip(*parts))
        return value_loss / max(values, 1), policy_loss / max(policies, 1)

    def take_batches(self, uint64_t seed):
        """One thread's part of `learn`. Returns each loss's sum, and the number of samples in it."""
        cdef Rng rng = seeded(seed)
        cdef Watcher watcher
        cdef int64_t first
        with nogil:
            self.limits.watch(&self.counter, &watcher)  # An interpreted game may have to replay a sample's moves.
            while True:
                first = fetch_add(&self.lesson.taken, BATCH)
                if first >= self.lesson.count or not self.learn_batch(first, &rng):
                    break
            set_watch(NULL)
        return self.losses.value, self.losses.values, self.losses.policy, self.losses.policies

    cdef const Sample* sample_at(self, int64_t place) noexcept nogil:
        return <const Sample*>(self.lesson.samples + self.lesson.indices[place] * self.sample_size)

    cdef bint learn_batch(self, int64_t first, Rng* rng) noexcept nogil:
        """Return whether there was time for all of it."""
        cdef int64_t i = first, end = min(first + BATCH, self.lesson.count)
        while i < end:
            if i + 1 < end:
                prefetch(self.sample_at(i + 1))
                prefetch(<const char*>(self.sample_at(i + 1) + 1) + CACHE_LINE // 2)
            if not self.backpropagate(self.sample_at(i), self.lesson.indices[i] >= self.lesson.first_new, rng):
                break
            i += 1
        if i > first:
            self.step(self.lesson.rate)
        return i == end

    cdef void survey(self) noexcept nogil:
        """Find the features that are on in most of the first samples."""
        cdef uint64_t words[MAX_FEATURE_WORDS]
        cdef uint8_t seen[MAX_FEATURES]
        cdef uint64_t* usual = self.lesson.usual
        cdef Watcher watcher
        cdef int feature, count = 0
        memset(seen, 0, sizeof(seen))
        self.limits.watch(&self.counter, &watcher)
        while count < min(self.lesson.count, SURVEYED) and may_step(self.limits, &self.counter):
            self.game.features(self.sample_at(count) + 1, words)
            for feature in range(64 * self.game.feature_words):
                seen[feature] += words[feature >> 6] >> (feature & 63) & 1
            count += 1
        set_watch(NULL)
        for feature in range(64 * self.game.feature_words):
            usual[feature >> 6] |= <uint64_t>(5 * seen[feature] > 3 * count) << (feature & 63)

    cdef void shift_biases(self, float sign) noexcept nogil:
        cdef int feature, stage, width = self.at.width
        for feature in range(64 * self.game.feature_words):
            if self.lesson.usual[feature >> 6] >> (feature & 63) & 1:
                for stage in range(self.game.stage_count):
                    add_scaled(self.parameters + self.at.biases + stage * width, sign,
                               self.parameters + feature * width, width)

    cdef bint backpropagate(self, const Sample* original, bint is_new, Rng* rng) noexcept nogil:
        """Return whether there was time."""
        cdef uint64_t image[MAX_STATE_WORDS]
        cdef Pass work
        cdef Sample sample = original[0]
        cdef const State* state = original + 1
        cdef int i, symmetry = below(rng, self.game.symmetry_count + 1) - 1
        if not may_visit(self.limits, &self.counter):
            return False
        if below(rng, POLICY_ONE_IN):
            sample.count = 0
        if isnan(sample.targets[0]) and not sample.count:
            return True
        if symmetry >= 0:
            if self.game.reflect(state, symmetry, image):
                sample.targets[0], sample.targets[1] = sample.targets[1], sample.targets[0]
            for i in range(sample.count):
                sample.moves[i] = self.game.reflect_move(state, symmetry, sample.moves[i])
            state = image
        self.forward(state, &work)
        if self.counter.cut:
            return False
        work.is_new = is_new
        memset(work.slopes, 0, self.at.width * sizeof(float))
        if not isnan(sample.targets[0]):
            self.backpropagate_value(state, sample.targets, &work)
        if sample.count:
            self.backpropagate_policy(state, &sample, &work)
        self.backward(&work)
        return True

    cdef void forward(self, const State* state, Pass* work) noexcept nogil:
        cdef uint64_t words[MAX_FEATURE_WORDS]
        cdef uint64_t word
        cdef Lanes sums[VECTORS]
        cdef const float* row
        cdef float sign
        cdef int place, block, feature, i, count = 0, width = self.at.width
        self.game.features_and_terms(state, words, work.terms)
        for place in range(self.game.feature_words):
            word = words[place] ^ self.lesson.usual[place]
            while word:
                work.features[count] = 64 * place + lowest(word)
                work.signs[count] = 2 * <int>(words[place] >> lowest(word) & 1) - 1
                count += 1
                word &= word - 1
        work.count = count
        work.stage = self.game.stage(state)
        if self.tuples.count:
            self.find_indices(words, work)
        for block in range(width // BLOCK):
            row = self.parameters + self.at.biases + work.stage * width + block * BLOCK
            for i in range(VECTORS):
                sums[i] = from_floats(row + i * LANES)
            for feature in range(count):
                row = self.parameters + work.features[feature] * width + block * BLOCK
                sign = work.signs[feature]
                for i in range(VECTORS):
                    sums[i] = sums[i] + sign * from_floats(row + i * LANES)
            for i in range(VECTORS):
                to_floats(work.levels + block * BLOCK + i * LANES, sums[i])
        cdef float level
        for i in range(width):
            level = work.levels[i]
            work.hidden[i] = min(<float>1, <float>0.25 * (level + abs(level)) * (level + abs(level)))

    cdef void find_indices(self, const uint64_t* words, Pass* work) noexcept nogil:
        cdef uint64_t word
        cdef int place, active = 0
        memset(work.indices, 0, self.tuples.stride * sizeof(uint16_t))
        for place in range(self.game.feature_words):
            word = words[place]
            while word:
                add_steps(&self.tuples, work.indices, 64 * place + lowest(word), 1)
                active += 1
                word &= word - 1
        work.phase = phase_of(&self.tuples, active)

    cdef void backpropagate_value(self, const State* state, const float* targets, Pass* work) noexcept nogil:
        cdef float errors[MAX_PLAYERS]
        cdef ValueEntry found = ValueEntry(0, 0, 0)
        cdef int i, head, row, width = self.at.width, heads = self.at.heads
        cdef int scales = self.at.scales + work.stage * self.game.term_count
        cdef int term_count = self.game.term_count if is_duel(self.game) else 0
        cdef ValueEntry* table = self.tables + <Py_ssize_t>work.stage * self.tuples.entries * heads
        for head in range(heads):
            row = work.stage * heads + head
            errors[head] = (self.parameters[self.at.offsets + row]
                            + dot(self.parameters + self.at.outputs + row * width, work.hidden, width))
            if self.tuples.count:
                found = look_up(&self.tuples, work.indices, table + head, heads)
                errors[head] += found.early + work.phase * (found.late - found.early)
        for i in range(term_count):
            errors[0] += self.parameters[scales + i] * work.terms[i]
        self.compare(state, targets, errors)
        self.losses.values += work.is_new

        # Where most entries are new, their steps together would overshoot.
        cdef float rate = self.lesson.table_rate
        rate /= max(1, rate * found.rate / self.lesson.table_reach)
        add_scaled(self.gradient + scales, errors[0], work.terms, term_count)
        for head in range(heads):
            row = work.stage * heads + head
            self.losses.value += work.is_new * errors[head] * errors[head] / heads
            self.gradient[self.at.offsets + row] += errors[head]
            add_scaled(self.claim(self.at.outputs + row * width, width), errors[head], work.hidden, width)
            add_scaled(work.slopes, errors[head], self.parameters + self.at.outputs + row * width, width)
            move_values(&self.tuples, work.indices, table + head, heads, work.phase, -rate * errors[head])

    cdef inline void compare(self, const State* state, const float* targets, float* outputs) noexcept nogil:
        """Turn each output into its error, which is also the slope of the loss."""
        cdef float scores[MAX_PLAYERS]
        cdef int head
        memset(scores, 0, sizeof(scores))
        if not self.game.traits & FOR_POINTS:
            to_shares(outputs, self.at.heads)
        elif self.keeps_score:
            self.game.returns(state, scores)
        for head in range(self.at.heads):
            outputs[head] -= (targets[head] - scores[head]) / self.unit

    cdef void backpropagate_policy(self, const State* state, const Sample* sample, Pass* work) noexcept nogil:
        cdef float hints[BREADTH]
        cdef float weights[BREADTH]
        cdef int rows[BREADTH]
        cdef int entries[BREADTH][2]
        cdef int entry_counts[BREADTH]
        cdef int i, part, policy, player = player_for(self.game.turn(state)), scale = self.at.prior_scales + work.stage
        cdef float error, top = -1e30, total = 0, shares = 0, loss = 0
        self.game.priors(state, sample.moves, sample.count, hints)
        for i in range(sample.count):
            rows[i] = policy_row(&self.at, player, sample.moves[i])
            weights[i] = (self.parameters[scale] * hints[i] + self.parameters[self.at.policy_offsets + rows[i]]
                          + dot(self.parameters + self.at.policy + rows[i] * BLOCK, work.hidden, BLOCK))
            entry_counts[i] = self.tuples.count and list_move_entries(
                &self.tuples, work.indices, player, self.game.parts(state, sample.moves[i]), entries[i])
            for part in range(entry_counts[i]):
                weights[i] += self.move_tables[entries[i][part]].logit
            top = max(top, weights[i])
            shares += sample.shares[i]
        for i in range(sample.count):
            loss += sample.shares[i] / shares * (top - weights[i])
            weights[i] = expf(weights[i] - top)
            total += weights[i]
        self.losses.policy += work.is_new * (loss + logf(total))
        self.losses.policies += work.is_new

        for i in range(sample.count):
            error = weights[i] / total - sample.shares[i] / shares
            policy = self.at.policy + rows[i] * BLOCK
            self.gradient[scale] += error * hints[i]
            self.gradient[self.at.policy_offsets + rows[i]] += error
            add_scaled(self.claim(policy, BLOCK), error, work.hidden, BLOCK)
            add_scaled(work.slopes, self.policy_weight * error, self.parameters + policy, BLOCK)
            for part in range(entry_counts[i]):
                move_logit(&self.move_tables[entries[i][part]], -self.lesson.move_table_rate * error)

    cdef void backward(self, Pass* work) noexcept nogil:
        cdef float slopes[BLOCK]
        cdef float* row
        cdef float level, sign
        cdef int block, feature, i, width = self.at.width
        for i in range(width):
            level = work.levels[i]
            work.slopes[i] *= (level + abs(level)) * (level < 1)
        add_scaled(self.claim(self.at.biases + work.stage * width, width), 1, work.slopes, width)
        for block in range(width // BLOCK):
            for i in range(BLOCK):
                slopes[i] = work.slopes[block * BLOCK + i]
            for feature in range(work.count):
                row = self.claim(work.features[feature] * width + block * BLOCK, BLOCK)
                sign = work.signs[feature]
                for i in range(BLOCK):
                    row[i] += sign * slopes[i]

    cdef inline float* claim(self, unsigned first, unsigned count) noexcept nogil:
        """Some whole blocks of the gradient, which the next step will visit."""
        memset(self.touched + first // BLOCK, True, count // BLOCK)
        return self.gradient + first

    cdef void step(self, float rate) noexcept nogil:
        cdef int block
        for block in range(self.at.policy_offsets // BLOCK):
            if self.touched[block]:
                self.touched[block] = False
                self.adam(block * BLOCK, rate)
        for block in range(self.at.policy_offsets // BLOCK, (self.at.size + BLOCK - 1) // BLOCK):
            self.adam(block * BLOCK, rate)

    cdef inline void adam(self, int first, float rate) noexcept nogil:
        """With these two decays the first step is as long as later ones, so the moments need no correction."""
        cdef float steps[BLOCK]
        cdef float* momenta = self.momenta + first
        cdef float* squares = self.squares + first
        cdef float* parameters = self.parameters + first
        cdef float epsilon = self.epsilon
        cdef int i
        memcpy(steps, self.gradient + first, sizeof(steps))
        memset(self.gradient + first, 0, sizeof(steps))
        for i in range(BLOCK):
            steps[i] += <float>1e-10  # Or idle moments would decay into subnormal numbers, which are slow.
            momenta[i] += <float>0.1 * (steps[i] - momenta[i])
            squares[i] += <float>0.01 * (steps[i] * steps[i] - squares[i])
            steps[i] = rate * momenta[i] / (sqrtf(squares[i]) + epsilon)
        for i in range(BLOCK):
            parameters[i] -= steps[i]
