"""Fits a net's parameters, as floats, to samples: the gradient of layout.pxd's formula, and Adam.

Both losses are cross-entropies, which keeps the logit calibrated. A position has few of the features and few of the
moves, so the gradient is sparse, and a step of Adam visits only the blocks of parameters that its batch touched.

While it learns, a feature that is usually on counts as 0 when on and as -1 when off, and the biases make up for that.
The net is the same, but far fewer features have a gradient, and they do not all pull the hidden layer one way.
"""

cimport cython
from libc.math cimport expf, logf, sqrtf
from libc.stdint cimport uint8_t, uint32_t, uint64_t
from libc.string cimport memcpy, memset

from trellis.cext.bits.lanes cimport LANES, Lanes, from_floats, to_floats
from trellis.cext.bits.logistic cimport sigmoid
from trellis.cext.bits.random cimport Rng, below, seeded
from trellis.cext.bits.word cimport lowest
from trellis.cext.game cimport MAX_STATE_WORDS, MAX_TERMS, Game, State, set_watch
from trellis.cext.learn.sample cimport BREADTH, Sample, sample_size
from trellis.cext.net.layout cimport BLOCK, MAX_FEATURE_WORDS, MAX_FEATURES, MAX_WIDTH, Layout, lay_out, policy_row


cdef extern from *:
    void prefetch "__builtin_prefetch"(const void* address) noexcept nogil

from trellis.cext.search.limits cimport Limits, NodeCounter, Watcher, may_step, may_visit

cdef enum:
    BATCH = 512
    POLICY_ONE_IN = 3  # A sample's moves cost more than its value and matter less, so most are passed over.
    VECTORS = 8  # Of floats in a block
    CACHE_LINE = 64
    SURVEYED = 255  # Samples, to find which features are usually on


cdef struct Pass:  # One position on its way through the net
    int stage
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
    """Its `memory` is four rows of floats: the parameters, Adam's two moments, and the gradient."""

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
    cdef Py_ssize_t policy_count

    def __cinit__(self, Game game not None, int width, int rows, float policy_weight, float epsilon):
        self.game = game
        self.at = lay_out(game, width, rows)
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

    def learn(self, bytes samples not None, bytes order not None, float rate, uint64_t seed, Limits limits=None):
        """Learn the samples whose 32-bit indices are in `order`, each in a random one of its symmetries.

        Returns the mean loss of the values and of the moves, each sample's as it was before the net learned it.
        The limits may end it after any sample.
        """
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
        self.value_loss = self.policy_loss = self.policy_count = 0
        with nogil:
            self.limits.watch(&self.counter, &watcher)  # An interpreted game may have to replay a sample's moves.
            self.survey(first, size, indices, min(count, SURVEYED))
            self.shift_biases(1)
            for i in range(count):
                if i + 1 < count:
                    prefetch(first + indices[i + 1] * size)
                    prefetch(first + indices[i + 1] * size + sizeof(Sample) + CACHE_LINE // 2)
                if not self.backpropagate(<const Sample*>(first + indices[i] * size), &rng):
                    break
                done += 1
                if done % BATCH == 0:
                    self.step(rate)
            if done % BATCH:
                self.step(rate)
            self.shift_biases(-1)
            set_watch(NULL)
        self.limits.check()
        return self.value_loss / max(done, 1), self.policy_loss / max(self.policy_count, 1)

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

    cdef bint backpropagate(self, const Sample* original, Rng* rng) noexcept nogil:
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
        if symmetry >= 0:
            if self.game.reflect(state, symmetry, image):
                sample.target = 1 - sample.target
            for i in range(sample.count):
                sample.moves[i] = self.game.reflect_move(state, symmetry, sample.moves[i])
            state = image
        self.forward(state, &work)
        if self.counter.cut:
            return False
        self.backpropagate_value(sample.target, &work)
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

    cdef void backpropagate_value(self, float target, Pass* work) noexcept nogil:
        cdef int i, width = self.at.width
        cdef int outputs = self.at.outputs + work.stage * width, offset = self.at.offsets + work.stage
        cdef int scales = self.at.scales + work.stage * self.game.term_count
        cdef float logit = self.parameters[offset] + dot(self.parameters + outputs, work.hidden, width)
        for i in range(self.game.term_count):
            logit += self.parameters[scales + i] * work.terms[i]
        cdef float error = sigmoid(logit) - target
        self.value_loss += error * error

        self.gradient[offset] += error
        add_scaled(self.gradient + scales, error, work.terms, self.game.term_count)
        add_scaled(self.claim(outputs, width), error, work.hidden, width)
        for i in range(width):
            work.slopes[i] = error * self.parameters[outputs + i]

    cdef void backpropagate_policy(self, const State* state, const Sample* sample, Pass* work) noexcept nogil:
        cdef float hints[BREADTH]
        cdef float weights[BREADTH]
        cdef int rows[BREADTH]
        cdef int i, policy, player = self.game.turn(state), scale = self.at.prior_scales + work.stage
        cdef float error, top = -1e30, total = 0, shares = 0
        self.game.priors(state, sample.moves, sample.count, hints)
        for i in range(sample.count):
            rows[i] = policy_row(&self.at, player, sample.moves[i])
            weights[i] = (self.parameters[scale] * hints[i] + self.parameters[self.at.policy_offsets + rows[i]]
                          + dot(self.parameters + self.at.policy + rows[i] * BLOCK, work.hidden, BLOCK))
            top = max(top, weights[i])
            shares += sample.shares[i]
        for i in range(sample.count):
            self.policy_loss += sample.shares[i] / shares * (top - weights[i])
            weights[i] = expf(weights[i] - top)
            total += weights[i]
        self.policy_loss += logf(total)
        self.policy_count += 1

        for i in range(sample.count):
            error = weights[i] / total - sample.shares[i] / shares
            policy = self.at.policy + rows[i] * BLOCK
            self.gradient[scale] += error * hints[i]
            self.gradient[self.at.policy_offsets + rows[i]] += error
            add_scaled(self.claim(policy, BLOCK), error, work.hidden, BLOCK)
            add_scaled(work.slopes, self.policy_weight * error, self.parameters + policy, BLOCK)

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
