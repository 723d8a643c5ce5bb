"""A small net as an evaluator, in the manner of NNUE. layout.pxd and tuples.pxd give its formula.

The first layer's sum is kept from one call to the next, and only the features that differ from those seen last are
added or taken away. Integers wrap exactly, so an answer depends neither on what was asked before nor on the build.
Where a hidden unit's level may have left the range of 16 bits, it is summed again in 32.
"""

import math

cimport cython
from libc.stdint cimport int16_t, uint16_t, uint64_t, uintptr_t
from libc.string cimport memcmp, memcpy

from trellis.cext.bits.lanes cimport SHORT_LANES, Shorts, from_shorts, plus_scaled, to_shorts
from trellis.cext.bits.word cimport lowest, mix
from trellis.cext.game cimport (
    FOR_POINTS, MAX_MOVES, MAX_PLAYERS, MAX_STATE_WORDS, MAX_TERMS, NOBODY, Game, Move, Parts, State, is_duel,
    player_for,
)
from trellis.cext.net.layout cimport (
    BLOCK, MAX_FEATURE_WORDS, MAX_FEATURES, MAX_WIDTH, Layout, head_count, lay_out, policy_row, to_shares,
)
from trellis.cext.net.tuples cimport (
    MAX_TUPLES, ROLES, TABLE_ONE, TUPLE_LANES, Tuples, add_steps, entry_of, list_move_entries, phase_of, view_tuples,
)
from trellis.cext.search.evaluator cimport Evaluator

cdef enum:
    ONE = 1024  # Parameters and hidden units are fixed-point numbers.
    VECTORS = 4  # Of short integers in a block
    CACHE_LINE = 64
    SIGNATURE_STEPS = 400
    KEPT_PARTS = 2048
    NEAR = 1 << 14  # A level that has wrapped to within this of 0
    FAR = 3 << 14  # was at least this far from it.

UNIT, TABLE_UNIT = ONE, TABLE_ONE
TUPLE_LIMIT, TUPLE_PADDING = MAX_TUPLES, TUPLE_LANES
WIDTHS = tuple(range(BLOCK, MAX_WIDTH + 1, BLOCK))
FEATURE_WORD_LIMIT = MAX_FEATURE_WORDS


cdef struct KeptParts:
    int key  # Of the stage and the move; 0 for none
    Parts parts


cdef inline float dot(const int16_t* weights, const int16_t* hidden) noexcept nogil:
    cdef int i, total = 0
    for i in range(BLOCK):
        total += weights[i] * hidden[i]
    return total * <float>(1.0 / ONE / ONE)


cdef inline int16_t activation(int16_t level) noexcept nogil:
    level = 8 * min(max(level, <int16_t>0), <int16_t>ONE)  # The high half of its square is to scale.
    return level * level >> 16


cdef inline float real(int16_t parameter) noexcept nogil:
    return parameter * <float>(1.0 / ONE)


@cython.final
cdef class Network(Evaluator):
    cdef Layout at
    cdef readonly Game lens  # The game, as it gives the version of the features that this net has learned
    cdef readonly int safe_count  # With up to this many features on, no level is as far as FAR from 0.
    cdef int active  # The number of features in `seen`
    cdef bytearray storage  # Shared with forks
    cdef const int16_t* parameters
    cdef readonly object weights
    cdef Tuples tuples
    cdef const int16_t* tables
    cdef const int16_t* move_tables
    cdef float unit  # The points that an output of 1 stands for
    cdef bint keeps_score  # Outputs are the points still to come.
    cdef uint16_t indices[MAX_TUPLES]  # For the features in `seen`
    cdef KeptParts kept_parts[KEPT_PARTS]
    cdef uint64_t seen[MAX_FEATURE_WORDS]
    cdef int16_t sums[MAX_WIDTH]  # Of the inputs of the features in `seen`
    cdef int16_t hidden[MAX_WIDTH]
    # A search asks for a position's logit and its priors in a row, so the last position is kept.
    cdef uint64_t last[MAX_STATE_WORDS]
    cdef bint knows_last
    cdef int stage
    cdef float terms[MAX_TERMS]

    def __init__(self, Game game, weights, Game lens not None, bint keeps_score):
        """`weights` are a `trellis.net.weights_file.Weights`."""
        cdef bytes parameters = weights.parameters, tables = weights.tables
        self.at, self.tuples = lay_out(game, weights.width, weights.rows), view_tuples(game, weights.tuples)
        if len(parameters) != 2 * self.at.size:
            raise ValueError(f"a net of this shape has {self.at.size} parameters")
        values, priors = (math.prod(shape) for shape in table_shapes(game, weights.tuples).values())
        if len(tables) != 2 * (values + priors):
            raise ValueError(f"tables of this shape have {values + priors} entries")
        self.weights, self.unit, self.keeps_score = weights, weights.header.unit, keeps_score
        self.tables = <const int16_t*><const char*>tables
        self.move_tables = self.tables + <Py_ssize_t>values
        self.storage = bytearray(len(parameters) + CACHE_LINE)
        cdef char* start = self.storage
        start += -<uintptr_t>start % CACHE_LINE
        memcpy(start, <const char*>parameters, len(parameters))
        self.parameters = <const int16_t*>start
        self.lens = lens
        self.safe_count = max([self.count_within_reach(1 << shift) for shift in range(3, 10)])

    cdef int count_within_reach(self, int usual) noexcept:
        """A lower bound for `safe_count`: n inputs sum to at most n times `usual` and what all have beyond it."""
        cdef int rises[MAX_WIDTH]
        cdef int falls[MAX_WIDTH]
        cdef const int16_t* row
        cdef int feature, stage, i, reach = 0, width = self.at.width
        for i in range(width):
            rises[i] = falls[i] = 0
        for feature in range(64 * self.game.feature_words):
            row = self.parameters + feature * width
            for i in range(width):
                rises[i] += max(row[i] - usual, 0)
                falls[i] += max(-row[i] - usual, 0)
        for stage in range(self.game.stage_count):
            row = self.parameters + self.at.biases + stage * width
            for i in range(width):
                reach = max(reach, rises[i] + row[i], falls[i] - row[i])
        return (FAR - 1 - reach) // usual if reach < FAR else 0

    cpdef Evaluator fork(self):
        cdef Network twin = Network.__new__(Network, self.game)
        twin.at, twin.lens, twin.safe_count = self.at, self.lens, self.safe_count
        twin.storage = self.storage
        twin.parameters = self.parameters
        twin.weights, twin.unit, twin.keeps_score = self.weights, self.unit, self.keeps_score
        twin.tuples, twin.tables, twin.move_tables = self.tuples, self.tables, self.move_tables
        return twin

    cdef int find_changes(self, const uint64_t* words, int* changes) noexcept nogil:
        """List the features that differ from those seen last: twice the index, plus 1 if the feature is now on."""
        cdef uint64_t flipped[MAX_FEATURE_WORDS]
        cdef int places[MAX_FEATURE_WORDS]
        cdef int place, index, pending = 0, done = 0, count = 0
        # Which words differ cannot be predicted, so neither loop branches on it.
        for place in range(self.game.feature_words):
            places[pending] = place
            flipped[pending] = words[place] ^ self.seen[place]
            pending += words[place] != self.seen[place]
            self.seen[place] = words[place]
        while done < pending:
            place, index = places[done], lowest(flipped[done])
            changes[count] = 2 * (64 * place + index) + (words[place] >> index & 1)
            count += 1
            flipped[done] &= flipped[done] - 1
            done += flipped[done] == 0
        return count

    cdef void activate(self, const uint64_t* words) noexcept nogil:
        """Bring `hidden` and `indices` up to date with some features and with `stage`."""
        cdef int changes[MAX_FEATURES]
        cdef Shorts lanes[VECTORS]
        cdef int16_t squares[BLOCK]
        cdef const int16_t* row
        cdef int16_t sign, level, far = 0
        cdef int block, start, change, i, width = self.at.width
        cdef int count = self.find_changes(words, changes), active = 0
        for block in range(width // BLOCK):
            start, active = block * BLOCK, self.active
            for i in range(VECTORS):
                lanes[i] = from_shorts(self.sums + start + i * SHORT_LANES)
            for change in range(count):
                row = self.parameters + (changes[change] >> 1) * width + start
                sign = 2 * (changes[change] & 1) - 1
                active += sign
                for i in range(VECTORS):
                    lanes[i] = plus_scaled(lanes[i], sign, from_shorts(row + i * SHORT_LANES))
            for i in range(VECTORS):
                to_shorts(self.sums + start + i * SHORT_LANES, lanes[i])
            row = self.parameters + self.at.biases + self.stage * width + start
            for i in range(BLOCK):
                level = self.sums[start + i] + row[i]
                far |= <int16_t>(level + NEAR)
                squares[i] = activation(level)
            for i in range(BLOCK):
                self.hidden[start + i] = squares[i]
        for change in range(count if self.tuples.count else 0):
            add_steps(&self.tuples, self.indices, changes[change] >> 1, 2 * (changes[change] & 1) - 1)
        self.active = active
        if far < 0 or active > self.safe_count:
            self.activate_widely()

    cdef void activate_widely(self) noexcept nogil:
        cdef int levels[MAX_WIDTH]
        cdef const int16_t* row = self.parameters + self.at.biases + self.stage * self.at.width
        cdef uint64_t word
        cdef int place, i, width = self.at.width
        for i in range(width):
            levels[i] = row[i]
        for place in range(self.game.feature_words):
            word = self.seen[place]
            while word:
                row = self.parameters + (64 * place + lowest(word)) * width
                for i in range(width):
                    levels[i] += row[i]
                word &= word - 1
        for i in range(width):
            self.hidden[i] = activation(min(max(levels[i], 0), <int>ONE))

    cdef void look_at(self, const State* state) noexcept nogil:
        cdef uint64_t words[MAX_FEATURE_WORDS]
        if self.knows_last and memcmp(self.last, state, self.game.state_size) == 0:
            return
        memcpy(self.last, state, self.game.state_size)
        self.lens.features_and_terms(state, words, self.terms)
        self.knows_last = self.game.failure is None
        self.stage = self.game.stage(state)
        self.activate(words)

    cdef inline float output(self, int head) noexcept nogil:
        cdef int row = self.stage * self.at.heads + head
        cdef const int16_t* outputs = self.parameters + self.at.outputs + row * self.at.width
        cdef float total = real(self.parameters[self.at.offsets + row])
        cdef int block
        for block in range(self.at.width // BLOCK):
            total += dot(outputs + block * BLOCK, self.hidden + block * BLOCK)
        return total + self.look_up(head) if self.tuples.count else total

    cdef float look_up(self, int head) noexcept nogil:
        """In three loops, so that the first and the last are vectorised, and the loads of the second overlap."""
        cdef Tuples tuples = self.tuples
        cdef int stride = 2 * self.at.heads
        cdef const int16_t* table = self.tables + <Py_ssize_t>stride * self.stage * tuples.entries + 2 * head
        cdef unsigned places[MAX_TUPLES]
        cdef int16_t found[MAX_TUPLES][2]
        cdef int number, early = 0, late = 0
        for number in range(tuples.count):
            places[number] = stride * entry_of(&tuples, self.indices, number)
        for number in range(tuples.count):
            memcpy(found[number], table + places[number], sizeof(found[0]))
        for number in range(tuples.count):
            early += found[number][0]
            late += found[number][1]
        return (early + phase_of(&tuples, self.active) * (late - early)) * <float>(1.0 / TABLE_ONE)

    cdef float scaled_term(self, int index) noexcept nogil:
        return real(self.parameters[self.at.scales + self.stage * self.game.term_count + index]) * self.terms[index]

    cdef float logit(self, const State* state) noexcept nogil:
        self.look_at(state)
        cdef float total = self.output(0)
        cdef int i
        for i in range(self.game.term_count):
            total += self.scaled_term(i)
        return total

    cdef void values(self, const State* state, float* values) noexcept nogil:
        cdef float scores[MAX_PLAYERS]
        cdef int head
        if is_duel(self.game):
            Evaluator.values(self, state, values)
            return
        self.look_at(state)
        for head in range(self.at.heads):
            values[head], scores[head] = self.output(head), 0
        if not self.game.traits & FOR_POINTS:
            to_shares(values, self.at.heads)
            return
        if self.keeps_score:
            self.game.returns(state, scores)
        for head in range(self.at.heads):
            values[head] = scores[head] + self.unit * values[head]

    cdef void priors(self, const State* state, const Move* moves, int count, float* priors) noexcept nogil:
        self.look_at(state)
        cdef int i, row, player = player_for(self.game.turn(state))
        cdef float scale = real(self.parameters[self.at.prior_scales + self.stage])
        self.game.priors(state, moves, count, priors)
        for i in range(count):
            row = policy_row(&self.at, player, moves[i])
            priors[i] = (scale * priors[i] + real(self.parameters[self.at.policy_offsets + row])
                         + dot(self.parameters + self.at.policy + row * BLOCK, self.hidden))
        for i in range(count if self.tuples.count else 0):
            priors[i] += self.look_up_move(state, player, moves[i])

    cdef inline float look_up_move(self, const State* state, int player, Move move) noexcept nogil:
        """In a game with tuples, a move's parts depend on the stage alone."""
        cdef int entries[2]
        cdef int i, total = 0, key = 1 + move * self.game.stage_count + self.stage
        cdef KeptParts* kept = &self.kept_parts[<unsigned>(move + 997 * self.stage) % KEPT_PARTS]
        if kept.key != key:
            kept.key, kept.parts = key, self.game.parts(state, move)
        for i in range(list_move_entries(&self.tuples, self.indices, player, kept.parts, entries)):
            total += self.move_tables[entries[i]]
        return total * <float>(1.0 / TABLE_ONE)

    def terms_of(self, bytes state):
        """The terms of an unfinished game, each times its learned scale."""
        self.logit_of(state)
        return [self.scaled_term(i) for i in range(self.game.term_count)]

    def output_of(self, bytes features not None, int stage):
        """The logit without the terms, for features that need not be those of any position."""
        cdef uint64_t words[MAX_FEATURE_WORDS]
        if len(features) != 8 * self.game.feature_words or not 0 <= stage < self.game.stage_count:
            raise ValueError("not the features and stage of this game")
        memcpy(words, <const char*>features, len(features))
        self.knows_last = False
        self.stage = stage
        self.activate(words)
        return self.output(0)

    def priors_of(self, bytes state):
        """Each candidate move with its prior; empty unless a player acts."""
        cdef Move moves[MAX_MOVES]
        cdef float priors[MAX_MOVES]
        candidates = list(self.game.candidates_of(state))
        for i, move in enumerate(candidates):
            moves[i] = move
        if candidates:
            self.priors(self.game.view(state), moves, len(candidates), priors)
        self.game.check()
        return {move: priors[i] for i, move in enumerate(candidates)}


def shapes(Game game not None, int width, int rows):
    """The name and shape of each part of a net, in the order of its parameters."""
    lay_out(game, width, rows)
    stages, heads = game.stage_count, head_count(game)
    return {
        "inputs": (64 * game.feature_words, width),
        "biases": (stages, width),
        "outputs": (stages * heads, width),
        "policy": (rows, <int>BLOCK),
        "policy_offsets": (rows,),
        "scales": (stages, game.term_count),
        "offsets": (stages * heads,),
        "prior_scales": (stages,),
    }


def table_shapes(Game game not None, tuples):
    """The same for the tables of some tuples."""
    view_tuples(game, tuples)
    return {
        "tables": (game.stage_count, tuples.entries, head_count(game), 2),
        "move_tables": (game.player_count, <int>ROLES, tuples.site_entries),
    }


def signature(Game game not None, bytes start):
    """What a game shows a net along some fixed games: a digest of moves, stages and features, and each term's sum.

    Terms are summed, not hashed, because mathematical libraries differ in their last digits. Stored weights hold
    a signature, so this function must never change.
    """
    cdef uint64_t state[MAX_STATE_WORDS]
    cdef uint64_t words[MAX_FEATURE_WORDS]
    cdef Move moves[MAX_MOVES]
    cdef float terms[MAX_TERMS]
    cdef uint64_t digest = 0
    cdef int step, i, chosen, turn = NOBODY
    sums = [0.0] * game.term_count
    lay_out(game, BLOCK, 1)
    for step in range(SIGNATURE_STEPS if game.turn_of(start) != NOBODY else 0):
        if turn == NOBODY:
            memcpy(state, game.view(start), game.state_size)
        game.features(state, words)
        for i in range(game.feature_words):
            digest = mix(digest, words[i])
        game.terms(state, terms)
        for i in range(game.term_count):
            sums[i] += <double>terms[i] * (1 + step % 7)
        chosen = 0  # Whatever the order in which the moves are listed
        for i in range(game.moves(state, moves)):
            if mix(mix(0, step), moves[i]) < mix(mix(0, step), moves[chosen]):
                chosen = i
        digest = mix(mix(digest, game.stage(state)), moves[chosen])
        turn = game.play(state, moves[chosen])
        game.check()
    return f"{digest:016x}", sums
