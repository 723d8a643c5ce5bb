"""Fits a net's parameters, as floats, to samples: the gradient of layout.pxd's formula, and Adam.

Both losses are cross-entropies, which keeps the logits calibrated; for points the value's is the squared error.
A position has few of the features and few of the moves, so the gradient is sparse, and a step of Adam visits only the
blocks of parameters that its batch touched. tables.pxd says how the tuples learn.

While it learns, a feature that is usually on counts as 0 when on and as -1 when off, and the biases make up for that.
The net is the same, but far fewer features have a gradient, and they do not all pull the hidden layer one way.
"""

import math

from trellis.cext.net.network import table_shapes

cimport cython
from libc.math cimport expf, isnan, logf, sqrtf
from libc.stdint cimport uint8_t, uint16_t, uint32_t, uint64_t
from libc.string cimport memcpy, memset

from trellis.cext.bits.atomic cimport prefetch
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

cdef enum:
    BATCH = 512
    POLICY_ONE_IN = 3  # A sample's moves cost more than its value and matter less, so most are passed over.
    VECTORS = 8  # Of floats in a block
    CACHE_LINE = 64
    SURVEYED = 255  # Samples, to find which features are usually on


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


@cython.final
cdef class Optimiser:
    """Its `memory` is four rows of floats: the parameters, Adam's two moments, and the gradient.

    `table_memory` holds the entries of the tables, and then those of the move tables.
    """

    cdef Game game
    cdef Limits limits
    cdef NodeCounter counter
    cdef Layout at
    cdef bytearray storage, touched_storage
    cdef readonly object memory
    cdef float* parameters
    cdef float* momenta
    cdef float* squares
    cdef float* gradient
    cdef char* touched  # For each block before the policy's offsets
    cdef uint64_t usual[MAX_FEATURE_WORDS]
    cdef float policy_weight  # How much the moves may shape the hidden layer
    cdef float epsilon
    cdef double value_loss, policy_loss
    cdef Py_ssize_t value_count, policy_count
    cdef object description  # Of the tuples
    cdef Tuples tuples
    cdef readonly bytearray table_memory
    cdef ValueEntry* tables
    cdef MoveEntry* move_tables
    cdef float table_rate, table_reach, move_table_rate
    cdef float unit
    cdef bint keeps_score

    def __cinit__(
        self, Game game not None, int width, int rows, tuples, float unit, bint keeps_score, float policy_weight,
        float epsilon,
    ):
        self.game, self.unit, self.keeps_score = game, unit, keeps_score
        self.at = lay_out(game, width, rows)
        self.description, self.tuples = tuples, view_tuples(game, tuples)
        values, priors = map(math.prod, table_shapes(game, tuples).values())
        self.table_memory = bytearray(values // 2 * sizeof(ValueEntry) + priors * sizeof(MoveEntry))
        self.tables = <ValueEntry*><char*>self.table_memory
        self.move_tables = <MoveEntry*>(self.tables + <Py_ssize_t>(values // 2))
        self.policy_weight, self.epsilon = policy_weight, epsilon
        cdef Py_ssize_t stride = (self.at.size + BLOCK - 1) // BLOCK * BLOCK
        self.storage = bytearray(4 * stride * sizeof(float) + CACHE_LINE)
        cdef char* start = self.storage
        cdef Py_ssize_t skipped = -<size_t>start % CACHE_LINE
        self.memory = memoryview(self.storage)[skipped:skipped + 4 * stride * sizeof(float)]
        self.parameters = <float*>(start + skipped)
        self.momenta = self.parameters + stride
        self.squares = self.momenta + stride
        self.gradient = self.squares + stride
        self.touched_storage = bytearray(stride // BLOCK)
        self.touched = self.touched_storage

    def learn(
        self, bytes samples not None, bytes order not None, Py_ssize_t first_new, rates, uint64_t seed,
        Limits limits=None,
    ):
        """Learn the samples whose 32-bit indices are in `order`, each in a random one of its symmetries.

        `rates` are those of the net, of one entry of the tables, of all entries of a position at most, and of the move
        tables. Returns the mean loss of the values and of the moves in the samples from `first_new` on, each before
        the net learned it. The limits may end it after any sample.
        """
        cdef float rate
        rate, self.table_rate, self.table_reach, self.move_table_rate = rates
        cdef const char* first = samples
        cdef const uint32_t* indices = <const uint32_t*><const char*>order
        cdef Py_ssize_t i, size = sample_size(self.game), count = len(order) // sizeof(uint32_t)
        cdef Py_ssize_t available = len(samples) // size
        cdef Rng rng = seeded(seed)
        cdef Py_ssize_t done = 0
        cdef Watcher watcher
        self.limits = Limits(self.game) if limits is None else limits
        self.counter = self.limits.start_counter(True)
        for i in range(count):
            if indices[i] >= available:
                raise IndexError(f"there are only {available} samples")
        self.value_loss = self.policy_loss = self.value_count = self.policy_count = 0
        with nogil:
            self.limits.watch(&self.counter, &watcher)  # An interpreted game may have to replay a sample's moves.
            self.survey(first, size, indices, min(count, SURVEYED))
            self.shift_biases(1)
            for i in range(count):
                if i + 1 < count:
                    prefetch(first + indices[i + 1] * size)
                    prefetch(first + indices[i + 1] * size + sizeof(Sample) + CACHE_LINE // 2)
                if not self.backpropagate(<const Sample*>(first + indices[i] * size), indices[i] >= first_new, &rng):
                    break
                done += 1
                if done % BATCH == 0:
                    self.step(rate)
            if done % BATCH:
                self.step(rate)
            self.shift_biases(-1)
            set_watch(NULL)
        self.limits.check()
        return self.value_loss / max(self.value_count, 1), self.policy_loss / max(self.policy_count, 1)

    @property
    def sample_size(self):
        return sample_size(self.game)

    cdef void survey(self, const char* samples, Py_ssize_t size, const uint32_t* indices, int count) noexcept nogil:
        """Find the features that are on in most of some samples."""
        cdef uint64_t words[MAX_FEATURE_WORDS]
        cdef uint8_t seen[MAX_FEATURES]
        cdef int i, feature
        memset(seen, 0, sizeof(seen))
        memset(self.usual, 0, sizeof(self.usual))
        for i in range(count):
            if not may_step(self.limits, &self.counter):
                return
            self.game.features(samples + indices[i] * size + sizeof(Sample), words)
            for feature in range(64 * self.game.feature_words):
                seen[feature] += words[feature >> 6] >> (feature & 63) & 1
        for feature in range(64 * self.game.feature_words):
            self.usual[feature >> 6] |= <uint64_t>(5 * seen[feature] > 3 * count) << (feature & 63)

    cdef void shift_biases(self, float sign) noexcept nogil:
        cdef int feature, stage, width = self.at.width
        for feature in range(64 * self.game.feature_words):
            if self.usual[feature >> 6] >> (feature & 63) & 1:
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
            word = words[place] ^ self.usual[place]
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
        self.value_count += work.is_new

        # Where most entries are new, their steps together would overshoot.
        cdef float rate = self.table_rate / max(1, self.table_rate * found.rate / self.table_reach)
        add_scaled(self.gradient + scales, errors[0], work.terms, term_count)
        for head in range(heads):
            row = work.stage * heads + head
            self.value_loss += work.is_new * errors[head] * errors[head] / heads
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
        self.policy_loss += work.is_new * (loss + logf(total))
        self.policy_count += work.is_new

        for i in range(sample.count):
            error = weights[i] / total - sample.shares[i] / shares
            policy = self.at.policy + rows[i] * BLOCK
            self.gradient[scale] += error * hints[i]
            self.gradient[self.at.policy_offsets + rows[i]] += error
            add_scaled(self.claim(policy, BLOCK), error, work.hidden, BLOCK)
            add_scaled(work.slopes, self.policy_weight * error, self.parameters + policy, BLOCK)
            for part in range(entry_counts[i]):
                move_logit(&self.move_tables[entries[i][part]], -self.move_table_rate * error)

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
