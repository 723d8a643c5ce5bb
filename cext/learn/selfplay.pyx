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

from trellis.cext.bits.random cimport Rng, below, seeded, uniform, weighted
from trellis.cext.game cimport (
    CHANCE, FIRST, FOR_POINTS, MAX_MOVES, MAX_PLAYERS, MAX_STATE_WORDS, MAX_TERMS, NOBODY, SECOND, Game, Move, Outlook,
    State, is_duel, turn_for,
)
from trellis.cext.learn.sample cimport ALL_SHARES, BREADTH, Sample, sample_size
from trellis.cext.search.evaluator cimport Evaluator
from trellis.cext.search.limits cimport Limits, NodeCounter, may_step, may_visit
from trellis.cext.search.line cimport follow, root_of

cdef enum:
    MAX_SAMPLES = 8000  # Of one game for points, which is then left unfinished
    MAX_SAMPLES_TO_WIN = 1000  # Of any other game, which is probably going round in circles by then
    WIDEST_DRAW = 8  # Of more outcomes of chance,
    STRATA = 4  # so many are looked at.
    OVERTIME = 3  # Steps. After such a draw a net would have to judge what was dealt, which it does badly in mid-turn.
    MID_TURN_ONE_IN = 4  # So few of those positions are learned, which leaves the net to those between turns.
    SHORT_OPENING = 8  # Most games begin with up to this many random moves,
    LONG_OPENING = 60  # and the rest with up to this many, so that the net meets lopsided positions too.
    LONG_OPENING_ONE_IN = 6
    BLUNDER = 1  # In logits
    CERTAIN = 30  # The logit of a win


cdef struct Values:
    float of[MAX_PLAYERS]


cdef struct Choice:  # The moves that were looked at in a position
    int count
    int best
    Move moves[BREADTH]
    Values values[BREADTH]
    float own[BREADTH]  # The values for the player who chooses


cdef struct Draw:  # The outcomes of chance that were looked at
    int count
    Move outcomes[WIDEST_DRAW]
    double odds[WIDEST_DRAW]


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
    cdef int overtime  # The steps beyond the depth that are left for a player to end the turn
    cdef float td_lambda
    cdef float epsilon  # How often a move is chosen at random
    cdef float temperature  # Of the policy target's softmax, in units of the moves' mean shortfall from the best
    cdef float rivalry  # The share of games in which a rival plays one side
    cdef Rival rival
    cdef int rivals_side
    cdef float unit  # Of the returns
    cdef int longest
    cdef Rng rng
    cdef Limits limits
    cdef NodeCounter counter
    cdef Py_ssize_t sample_size
    cdef bytearray samples

    def __cinit__(
        self, Evaluator evaluator not None, int depth, float td_lambda, float epsilon, float temperature, float rivalry,
        float unit=1,
    ):
        if depth <= 0 or temperature <= 0:
            raise ValueError("the depth and the temperature must be positive")
        self.game = follow(evaluator.game, strict=True)
        self.evaluator = evaluator
        self.depth, self.td_lambda, self.epsilon, self.temperature = depth, td_lambda, epsilon, temperature
        self.rival, self.rivalry = Rival(evaluator.game), rivalry * is_duel(self.game) * (evaluator.game.term_count > 0)
        self.unit, self.longest = unit, MAX_SAMPLES if self.game.traits & FOR_POINTS else MAX_SAMPLES_TO_WIN
        self.sample_size = sample_size(evaluator.game)
        self.samples = bytearray(self.longest * self.sample_size)

    def play(self, bytes start, uint64_t seed, Limits limits=None):
        """The samples of one game, or None if the limits cut it short."""
        cdef uint64_t state[MAX_STATE_WORDS]
        cdef char* samples = self.samples
        cdef int count
        memcpy(state, root_of(self.game, start), self.game.state_size)
        self.rng, self.overtime = seeded(seed), 0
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
        for _ in range(MAX_SAMPLES_TO_WIN):
            if left == 0 or turn == NOBODY or not may_step(self.limits, &self.counter):
                return
            count = self.game.moves(state, moves)
            if turn == CHANCE:
                self.allow_overtime(state)
                self.game.odds(state, moves, count, odds)
                index = weighted(&self.rng, odds, count)
            else:
                index = below(&self.rng, count)
                left -= 1
            memcpy(child, state, self.game.state_size)
            turn = self.advance(child, moves[index])
            if turn != NOBODY:
                memcpy(state, child, self.game.state_size)

    cdef int advance(self, State* state, Move move) noexcept nogil:
        """Make a step of the game itself, and return who acts next. Overtime ends with the turn."""
        cdef int before = self.game.turn(state), turn = self.game.play(state, move)
        if before != CHANCE and turn != before:
            self.overtime = 0
        return turn

    cdef int play_out(self, State* state, char* samples) noexcept nogil:
        """Write samples of the positions until the winner is certain, and return how many."""
        cdef Values expected[MAX_SAMPLES]
        cdef bint passed_over[MAX_SAMPLES]
        cdef Values value
        cdef Sample* sample
        cdef Move move = 0
        cdef bint is_certain = False
        cdef int count = 0, turn = self.game.turn(state)
        while turn != NOBODY and count < self.longest and not is_certain and may_visit(self.limits, &self.counter):
            sample = <Sample*>(samples + count * self.sample_size)
            memset(sample, 0, self.sample_size)
            memcpy(sample + 1, state, self.evaluator.game.state_size)
            is_certain = self.knows_winner(state, &value)
            passed_over[count] = (self.overtime > 0 and turn != CHANCE and not is_certain
                                  and below(&self.rng, MID_TURN_ONE_IN))
            if not is_certain:
                move = (self.roll(state, &value, &expected[count]) if turn == CHANCE
                        else self.choose(state, sample, &value, &expected[count]))
            memcpy(sample.targets, value.of, self.game.player_count * sizeof(float))
            count += 1
            if not is_certain and may_step(self.limits, &self.counter):
                turn = self.advance(state, move)
        self.pass_surprises_back(samples, count, expected)
        return self.thin_out(samples, count, passed_over)

    cdef int thin_out(self, char* samples, int count, const bint* passed_over) noexcept nogil:
        cdef int index, kept = 0
        for index in range(count):
            if kept < index:
                memcpy(samples + kept * self.sample_size, samples + index * self.sample_size, self.sample_size)
            kept += not passed_over[index]
        return kept

    cdef void pass_surprises_back(self, char* samples, int count, const Values* expected) noexcept nogil:
        cdef Sample* sample
        cdef const Sample* following
        cdef float swing, trust
        cdef int index, player
        for index in range(count - 2, -1, -1):
            sample = <Sample*>(samples + index * self.sample_size)
            following = <const Sample*>(<char*>sample + self.sample_size)
            # What follows a blunder says little about the position before it.
            swing = 0
            for player in range(self.game.player_count if sample.count else 0):
                swing = max(swing, fabsf(sample.targets[player] - expected[index].of[player]) / self.unit)
            trust = self.td_lambda * max(0, 1 - 4 * swing)
            for player in range(self.game.player_count):
                sample.targets[player] += trust * (following.targets[player] - expected[index].of[player])

    cdef inline bint knows_winner(self, const State* state, Values* value) noexcept nogil:
        cdef Outlook outlook
        if not is_duel(self.game):
            return False
        self.game.outlook(state, &outlook)
        value.of[FIRST], value.of[SECOND] = outlook.winner == FIRST, outlook.winner == SECOND
        return outlook.winner != NOBODY

    cdef Move roll(self, const State* state, Values* mean, Values* expected) noexcept nogil:
        cdef Values values[WIDEST_DRAW]
        cdef Draw draw
        self.allow_overtime(state)
        self.average(self.evaluator, state, self.depth, &draw, values, mean)
        cdef int drawn = weighted(&self.rng, draw.odds, draw.count)
        expected[0] = values[drawn]
        return draw.outcomes[drawn]

    cdef void allow_overtime(self, const State* state) noexcept nogil:
        """At a step of chance. A player who is alone has no end of a turn to look for."""
        self.overtime = OVERTIME * (self.game.player_count > 1 and self.is_wide(state))

    cdef Move choose(self, const State* state, Sample* sample, Values* value, Values* expected) noexcept nogil:
        cdef Choice choice
        self.consider(self.evaluator, state, self.depth, &choice)
        value[0] = choice.values[choice.best]
        if choice.count > 1:
            self.set_policy_target(&choice, sample)
        if self.game.turn(state) == self.rivals_side:
            self.consider(self.rival, state, self.depth, &choice)
            self.look_after(self.evaluator, state, choice.moves[choice.best], self.depth - 1, expected)
            return choice.moves[choice.best]
        cdef int chosen = below(&self.rng, choice.count) if uniform(&self.rng) < self.epsilon else choice.best
        expected[0] = choice.values[chosen]
        return choice.moves[chosen]

    cdef void set_policy_target(self, const Choice* choice, Sample* sample) noexcept nogil:
        """Moves are measured against each other, since one game's blunder is smaller than another's nuance."""
        cdef float weights[BREADTH]
        cdef float logits[BREADTH]
        cdef int i
        for i in range(choice.count):
            logits[i] = choice.own[i] / self.unit if self.game.traits & FOR_POINTS else logit_of(choice.own[i])
        cdef float best = logits[choice.best], shortfalls = 0.01, total = 0
        for i in range(choice.count):
            shortfalls += min(best - logits[i], <float>BLUNDER)
        for i in range(choice.count):
            weights[i] = expf((logits[i] - best) * (choice.count - 1) / (self.temperature * shortfalls))
            total += weights[i]
        sample.count = choice.count
        for i in range(choice.count):
            sample.moves[i] = choice.moves[i]
            sample.shares[i] = <uint16_t>(ALL_SHARES * weights[i] / total + 0.5)

    cdef void consider(self, Evaluator judge, const State* state, int depth, Choice* choice) noexcept nogil:
        """Evaluate some moves, and look deeper at whichever seems best until one stays so."""
        cdef bint deepened[BREADTH]
        cdef int i, turn, player = self.game.owner(state)
        choice.count = self.shortlist(judge, state, choice.moves)
        for i in range(choice.count):
            turn = self.look_after(judge, state, choice.moves[i], 0, &choice.values[i])
            choice.own[i] = choice.values[i].of[player]
            deepened[i] = depth == 1 and not (self.overtime > 0 and turn == turn_for(player))
        while True:
            i = choice.best = largest(choice.own, choice.count)
            if deepened[i]:
                return
            self.overtime -= depth == 1
            self.look_after(judge, state, choice.moves[i], max(depth - 1, 1), &choice.values[i])
            self.overtime += depth == 1
            choice.own[i], deepened[i] = choice.values[i].of[player], True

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

    cdef int look_after(self, Evaluator judge, const State* parent, Move move, int depth, Values* value) noexcept nogil:
        """The values after a move, looking `depth` steps further. Returns who acts after it."""
        cdef uint64_t state[MAX_STATE_WORDS]
        cdef Values values[WIDEST_DRAW]
        cdef Choice choice
        cdef Draw draw
        memset(value, 0, sizeof(Values))
        if not may_step(self.limits, &self.counter):
            return NOBODY
        memcpy(state, parent, self.game.state_size)
        cdef int turn = self.game.play(state, move)
        if turn == NOBODY:
            self.game.returns(state, value.of)
        elif self.knows_winner(state, value):
            pass
        elif depth == 0 or turn == CHANCE and self.is_wide(state):
            judge.values(state, value.of)
        elif turn == CHANCE:
            self.average(judge, state, depth, &draw, values, value)
        else:
            self.consider(judge, state, depth, &choice)
            value[0] = choice.values[choice.best]
        return turn

    cdef bint is_wide(self, const State* state) noexcept nogil:
        """Whether chance would be sampled. The move that seemed best would then be the one with the luckiest sample."""
        cdef Move outcomes[MAX_MOVES]
        return self.game.moves(state, outcomes) > WIDEST_DRAW

    cdef void average(
        self, Evaluator judge, const State* state, int depth, Draw* draw, Values* values, Values* mean
    ) noexcept nogil:
        cdef int i, player
        self.narrow(state, draw)
        memset(mean, 0, sizeof(Values))
        for i in range(draw.count):
            self.look_after(judge, state, draw.outcomes[i], depth - 1, &values[i])
            for player in range(self.game.player_count):
                mean.of[player] += draw.odds[i] * values[i].of[player]

    cdef void narrow(self, const State* state, Draw* draw) noexcept nogil:
        """All the outcomes or, where they are too many, a systematic sample."""
        cdef Move outcomes[MAX_MOVES]
        cdef double odds[MAX_MOVES]
        cdef int i, place = 0, count = self.game.moves(state, outcomes)
        self.game.odds(state, outcomes, count, odds)
        if count <= WIDEST_DRAW:
            draw.count = count
            memcpy(draw.outcomes, outcomes, count * sizeof(Move))
            memcpy(draw.odds, odds, count * sizeof(double))
            return
        cdef double left = uniform(&self.rng) / STRATA
        draw.count = STRATA
        for i in range(STRATA):
            while place < count - 1 and left >= odds[place]:
                left -= odds[place]
                place += 1
            draw.outcomes[i], draw.odds[i] = outcomes[place], 1.0 / STRATA
            left += 1.0 / STRATA
