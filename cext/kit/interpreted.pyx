"""Lets the searches play a kit game whose rules run as Python, on the same flat states as its compiled form."""

cimport cython
from cpython.bytes cimport PyBytes_FromStringAndSize
from libc.stdint cimport uint64_t
from libc.string cimport memcpy, memset

from trellis.cext.bits.word cimport mix
from trellis.cext.game cimport (
    CHANCE, FOR_POINTS, MAX_PLAYERS, MAX_STATE_WORDS, NOBODY, Game, Move, Parts, State, turn_for,
)


@cython.final
cdef class Interpreted(Game):
    cdef object rules
    cdef int mover_at, chance_at, winners_at, passes_at
    cdef bint positional
    cdef uint64_t repeated[MAX_STATE_WORDS]

    def __init__(self, rules, dict sizes, tuple offsets, bytes repeated, bint positional):
        """`rules` answers for states as bytes. `offsets` are those of the mover, chance, the winners and the passes."""
        self.rules, self.positional, self.interpreted = rules, positional, True
        self.mover_at, self.chance_at, self.winners_at, self.passes_at = offsets
        self.state_size, self.player_count = len(repeated), sizes["player_count"]
        self.traits = FOR_POINTS if sizes["for_points"] else 0
        self.action_count, self.max_moves = sizes["action_count"], sizes["max_moves"]
        self.term_count, self.feature_words = sizes["term_count"], sizes["feature_words"]
        self.stage_count, self.kind_count, self.cell_count = sizes["stages"], sizes["kinds"], sizes["cells"]
        self.repetition, self.repetition_count = sizes["repetition"], sizes["repetition_count"]
        memcpy(self.repeated, <const char*>repeated, min(<size_t>len(repeated), sizeof(self.repeated)))

    cdef object ask(self, str method, const State* state, tuple arguments, object otherwise):
        """The answer of the rules or, once they have failed, a harmless one."""
        if self.failure is None:
            try:
                return getattr(self.rules, method)(PyBytes_FromStringAndSize(<char*>state, self.state_size), *arguments)
            except BaseException as error:
                self.failure = error
        return otherwise

    cdef int turn(self, const State* state) noexcept nogil:
        if byte(state, self.winners_at) or self.failure is not None:
            return NOBODY
        return CHANCE if byte(state, self.chance_at) else turn_for(byte(state, self.mover_at))

    cdef int owner(self, const State* state) noexcept nogil:
        return byte(state, self.mover_at)

    cdef int stage(self, const State* state) noexcept nogil:
        return byte(state, self.mover_at) + self.player_count * byte(state, self.chance_at)

    cdef float result(self, const State* state) noexcept nogil:
        cdef float returns[MAX_PLAYERS]
        self.returns(state, returns)
        return returns[0]

    cdef void returns(self, const State* state, float* returns) noexcept nogil:
        cdef int player
        with gil:
            answer = self.ask("returns", state, (), [1.0 / self.player_count] * self.player_count)
            for player in range(self.player_count):
                returns[player] = answer[player]

    cdef uint64_t hash(self, const State* state) noexcept nogil:
        return self.digest(state, NULL)

    cdef uint64_t repetition_key(self, const State* state) noexcept nogil:
        return 0 if self.positional and byte(state, self.passes_at) else self.digest(state, self.repeated) | 1

    cdef uint64_t digest(self, const State* state, const uint64_t* mask) noexcept nogil:
        cdef const uint64_t* words = <const uint64_t*>state
        cdef uint64_t found = 0
        cdef int i
        for i in range(self.state_size // 8):
            found = mix(found, words[i] & mask[i] if mask else words[i])
        return found

    cdef int moves(self, const State* state, Move* moves) noexcept nogil:
        with gil:
            return write_moves(self.ask("moves", state, (), [0]), moves)

    cdef int forcing(self, const State* state, Move* moves) noexcept nogil:
        with gil:
            return write_moves(self.ask("forcing", state, (), []), moves)

    cdef int play(self, State* state, Move move) noexcept nogil:
        with gil:
            write_bytes(self.ask("play", state, (move,), b""), state)
        return self.turn(state)

    cdef void odds(self, const State* state, const Move* outcomes, int count, double* odds) noexcept nogil:
        cdef int i
        with gil:
            chances = self.ask("odds", state, (), {})
            for i in range(count):
                odds[i] = chances.get(outcomes[i], 1.0 / count)

    cdef Parts parts(self, const State* state, Move move) noexcept nogil:
        with gil:
            kind, origin, target = self.ask("parts", state, (move,), (-1, -1, -1))
            return Parts(kind, origin, target)

    cdef bint irreversible(self, const State* state, Move move) noexcept nogil:
        with gil:
            return self.ask("irreversible", state, (move,), False)

    cdef void priors(self, const State* state, const Move* moves, int count, float* priors) noexcept nogil:
        cdef int i
        with gil:
            logits = self.ask("priors", state, ([moves[i] for i in range(count)],), [0] * count)
            for i in range(count):
                priors[i] = logits[i]

    cdef void terms(self, const State* state, float* terms) noexcept nogil:
        cdef int i
        with gil:
            logits = self.ask("terms", state, (), [0] * self.term_count)
            for i in range(self.term_count):
                terms[i] = logits[i]

    cdef void features(self, const State* state, uint64_t* words) noexcept nogil:
        memset(words, 0, 8 * self.feature_words)
        with gil:
            write_bytes(self.ask("features", state, (), b"")[:8 * self.feature_words], words)


cdef inline int byte(const State* state, int offset) noexcept nogil:
    return (<const unsigned char*>state)[offset]


cdef int write_moves(list listed, Move* moves) noexcept:
    cdef int i
    for i in range(len(listed)):
        moves[i] = listed[i]
    return len(listed)


cdef void write_bytes(bytes data, void* place) noexcept:
    memcpy(place, <const char*>data, len(data))
