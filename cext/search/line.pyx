"""A game with repetition, as one thread's search sees it.

A state is the game's own, followed by its place in the line, so evaluators read it as they do the game's. The keys of
the line lie on one stack. So the search must go depth first: a step from a state forgets what lay below its siblings.

`hash` covers the earlier positions that can come again. Two states with one hash thus have one future, and what a
table or a reused tree has proven of one is true of the other: there is no graph-history interaction.
"""

cimport cython
from libc.stdint cimport uint64_t
from libc.string cimport memcpy, memset

from trellis.cext.bits.random cimport Rng
from trellis.cext.bits.word cimport mix
from trellis.cext.game cimport (
    FIRST, MAX_PLAYERS, MAX_PLAYOUT_STEPS, MAX_STATE_WORDS, NOBODY, REPETITION_ILLEGAL, Game, Move, Playout, State,
)
from trellis.cext.rules.repetition cimport (
    NOT_ENDED, History, Place, advance, keep_legal, look_for_a_move, padded_size, unpack, write_returns,
)


@cython.final
@cython.internal
cdef class Line(Game):
    """The game's `candidates` and `outlook` are left out, since they cannot know the path."""

    cdef Game game
    cdef bint strict
    cdef int offset  # Of a state's place
    cdef bytes packed  # Holds the history's keys
    cdef History history
    cdef uint64_t root[MAX_STATE_WORDS]
    cdef uint64_t keys[MAX_PLAYOUT_STEPS]  # No search goes deeper.

    def __cinit__(self, Game game not None, bint strict):
        self.game, self.strict, self.offset = game, strict, padded_size(game)
        self.state_size = self.offset + sizeof(Place)
        if self.state_size > 8 * MAX_STATE_WORDS:
            raise ValueError(f"with repetition a state has at most {8 * MAX_STATE_WORDS - sizeof(Place)} bytes")
        self.action_count, self.max_moves = game.action_count, game.max_moves
        self.player_count, self.traits, self.interpreted = game.player_count, game.traits, game.interpreted
        self.history.line = self.keys

    cdef const State* begin(self, bytes packed) except NULL:
        cdef Place* place = self.place(self.root)
        cdef int i
        memset(self.root, 0, self.state_size)
        memcpy(self.root, unpack(self.game, packed, &self.history, place), self.game.state_size)
        self.packed = packed
        for i in range(self.history.count):
            place.digest += mix(0, self.history.keys[i])
        return self.root

    cdef inline Place* place(self, const State* state) noexcept nogil:
        return <Place*>(<char*>state + self.offset)

    cdef inline int legal(self, const State* state, Move* moves, int count) noexcept nogil:
        if self.game.repetition != REPETITION_ILLEGAL or self.place(state).depth and not self.strict:
            return count
        return keep_legal(self.game, &self.history, self.place(state), state, moves, count)

    cpdef check(self):
        self.game.check()

    cdef int turn(self, const State* state) noexcept nogil:
        cdef const Place* place = self.place(state)
        return place.turn if place.ending == NOT_ENDED and self.game.failure is None else NOBODY

    cdef int owner(self, const State* state) noexcept nogil:
        return self.place(state).mover if self.place(state).ending else self.game.owner(state)

    cdef float result(self, const State* state) noexcept nogil:
        cdef float returns[MAX_PLAYERS]
        self.returns(state, returns)
        return returns[FIRST]

    cdef void returns(self, const State* state, float* returns) noexcept nogil:
        write_returns(self.game, self.place(state), state, returns)

    cdef int moves(self, const State* state, Move* moves) noexcept nogil:
        return max(1, self.legal(state, moves, self.game.moves(state, moves)))

    cdef int pseudo_moves(self, const State* state, Move* moves) noexcept nogil:
        return 0 if self.strict else self.game.pseudo_moves(state, moves)

    cdef bint confirm_move(self, const State* state, Move move) noexcept nogil:
        return self.game.confirm_move(state, move)

    cdef int play(self, State* state, Move move) noexcept nogil:
        cdef Place* place = self.place(state)
        advance(self.game, &self.history, place, state, move)
        if place.ending == NOT_ENDED:
            look_for_a_move(self.game, &self.history, place, state)
        return self.turn(state)

    cdef uint64_t hash(self, const State* state) noexcept nogil:
        return mix(self.game.hash(state), self.place(state).digest)

    cdef void odds(self, const State* state, const Move* outcomes, int count, double* odds) noexcept nogil:
        self.game.odds(state, outcomes, count, odds)

    cdef Playout playout(self, const State* state, Rng* rng) noexcept nogil:
        return self.game.playout(state, rng)

    cdef Playout guided_playout(self, const State* state, Rng* rng) noexcept nogil:
        return self.game.guided_playout(state, rng)

    cdef void priors(self, const State* state, const Move* moves, int count, float* priors) noexcept nogil:
        self.game.priors(state, moves, count, priors)

    cdef int forcing(self, const State* state, Move* moves) noexcept nogil:
        return self.legal(state, moves, self.game.forcing(state, moves))

    cdef bint must_evade(self, const State* state) noexcept nogil:
        return self.game.must_evade(state)


cdef Game follow(Game game, bint strict):
    return Line(game, strict) if game.repetition else game


cdef const State* root_of(Game followed, bytes state) except NULL:
    return (<Line>followed).begin(state) if type(followed) is Line else followed.view(state)
