"""Pig. A player rolls a die as often as they like and then banks the sum, but a 1 loses it and ends the turn."""

cimport cython
from libc.stdint cimport uint8_t, uint64_t
from libc.string cimport memset

from trellis.cext.bits.random cimport Rng, below
from trellis.cext.bits.word cimport bit, mix
from trellis.cext.game cimport CHANCE, FIRST, MAX_PLAYOUT_STEPS, NOBODY, SECOND, Game, Move, Playout, State, finished


cdef enum:  # The moves. 1 to 6 are the faces of the die.
    ROLL = 0
    HOLD = 7

cdef struct Table:  # Bytes only, so that there is no padding: equal positions must have equal bytes.
    uint8_t banked[2]
    uint8_t stake
    uint8_t player
    uint8_t turn


cdef inline int advance(Table* table, Move move, int goal) noexcept nogil:
    if move == ROLL:
        table.turn = CHANCE
    elif move == HOLD or move == 1:
        table.banked[table.player] += table.stake if move == HOLD else 0
        table.stake = 0
        table.turn = table.player = 1 - table.player
    else:
        table.stake += move
        table.turn = NOBODY if table.banked[table.player] + table.stake >= goal else table.player
    return table.turn


@cython.final
cdef class PigCore(Game):
    cdef int goal

    def __cinit__(self, int goal):
        self.goal = goal
        self.state_size = sizeof(Table)
        self.action_count = 8
        self.max_moves = 6
        self.term_count = 2
        self.feature_words = 3

    def start(self):
        cdef Table table
        memset(&table, 0, sizeof(Table))
        return self.freeze(&table)

    def unpack(self, bytes state):
        """The banked points of both players, and the stake."""
        cdef const Table* table = <const Table*>self.view(state)
        return table.banked[FIRST], table.banked[SECOND], table.stake

    # The rules. The default `odds` makes the faces equally likely.

    cdef int turn(self, const State* state) noexcept nogil:
        return (<const Table*>state).turn

    cdef int owner(self, const State* state) noexcept nogil:
        return (<const Table*>state).player

    cdef float result(self, const State* state) noexcept nogil:
        return (<const Table*>state).player == FIRST

    cdef int moves(self, const State* state, Move* moves) noexcept nogil:
        cdef const Table* table = <const Table*>state
        cdef int face
        if table.turn == CHANCE:
            for face in range(1, 7):
                moves[face - 1] = face
            return 6
        moves[0], moves[1] = ROLL, HOLD
        return 2 if table.stake else 1

    cdef int play(self, State* state, Move move) noexcept nogil:
        return advance(<Table*>state, move, self.goal)

    cdef uint64_t hash(self, const State* state) noexcept nogil:
        cdef const Table* table = <const Table*>state
        return mix(0, table.banked[0] | table.banked[1] << 8 | table.stake << 16 | table.player << 24 | table.turn << 25)

    # Speed and strength: all optional.

    cdef Playout playout(self, const State* state, Rng* rng) noexcept nogil:
        cdef Table table = (<const Table*>state)[0]
        cdef int steps
        cdef Move move
        for steps in range(1, MAX_PLAYOUT_STEPS + 1):
            if table.turn == CHANCE:
                move = 1 + below(rng, 6)
            else:
                move = HOLD if table.stake and below(rng, 2) else ROLL
            if advance(&table, move, self.goal) == NOBODY:
                return finished(table.player == FIRST, steps)
        return finished(0.5, MAX_PLAYOUT_STEPS)

    cdef void terms(self, const State* state, float* terms) noexcept nogil:
        cdef const Table* table = <const Table*>state
        cdef float point = 4.0 / self.goal
        terms[0] = point * (<int>table.banked[FIRST] - <int>table.banked[SECOND])
        terms[1] = point * (4 + 0.8 * table.stake) * (1 if table.player == FIRST else -1)

    cdef void features(self, const State* state, uint64_t* words) noexcept nogil:
        """Each of the three sums, in 64ths of the goal."""
        cdef const Table* table = <const Table*>state
        words[0] = bit(64 * table.banked[FIRST] // self.goal)
        words[1] = bit(64 * table.banked[SECOND] // self.goal)
        words[2] = bit(64 * table.stake // self.goal)
