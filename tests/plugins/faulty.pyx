"""A sound compiled game with every hint, and a switch that breaks one thing in it.

The players take 1, 2 or 3 from a pile, and whoever takes the last wins. So the mover loses at a multiple of 4.
"""

from libc.math cimport NAN
from libc.stdint cimport uint8_t, uint64_t

from trellis.cext.bits.random cimport Rng
from trellis.cext.bits.word cimport bit, mix
from trellis.cext.game cimport NEVER, NOBODY, Game, Move, Outlook, Playout, State

cdef enum:
    SOUND, DOUBLED_MOVE, WRONG_RETURN, ODD_RESULT, WEAK_HASH, NAN_TERM, STALE_FEATURES, DROPS_WIN
    ILLEGAL_FORCING, FALSE_WINNER, LATE_SOONEST, EARLY_LATEST, UNSWAPPED, BIASED_PLAYOUT, SHORT_PLAYOUT

FAULTS = """sound doubled_move wrong_return odd_result weak_hash nan_term stale_features drops_win
    illegal_forcing false_winner late_soonest early_latest unswapped biased_playout short_playout""".split()

cdef struct Pile:
    uint8_t left
    uint8_t mover


cdef class Faulty(Game):
    cdef int fault

    def __cinit__(self, str fault):
        self.fault = FAULTS.index(fault) if fault in FAULTS else SOUND
        self.state_size = sizeof(Pile)
        self.action_count = self.max_moves = 4
        self.term_count = self.feature_words = self.symmetry_count = 1

    cdef int turn(self, const State* state) noexcept nogil:
        return (<Pile*>state).mover if (<Pile*>state).left else NOBODY

    cdef int owner(self, const State* state) noexcept nogil:
        return (<Pile*>state).mover

    cdef float result(self, const State* state) noexcept nogil:
        return 0.7 if self.fault == ODD_RESULT else (<Pile*>state).mover

    cdef int moves(self, const State* state, Move* moves) noexcept nogil:
        moves[0], moves[1], moves[2] = 1, 2, 2 if self.fault == DOUBLED_MOVE and (<Pile*>state).left == 5 else 3
        return min((<Pile*>state).left, 3)

    cdef int play(self, State* state, Move move) noexcept nogil:
        (<Pile*>state).left -= move
        (<Pile*>state).mover ^= 1
        return (<Pile*>state).mover if self.fault == WRONG_RETURN else self.turn(state)

    cdef uint64_t hash(self, const State* state) noexcept nogil:
        return mix(0, 2 * (<Pile*>state).left + (0 if self.fault == WEAK_HASH else (<Pile*>state).mover))

    cdef Playout playout(self, const State* state, Rng* rng) noexcept nogil:
        cdef Playout playout = Game.playout(self, state, rng)
        if self.fault == BIASED_PLAYOUT and playout.steps > 4:
            playout.score = 1
        playout.steps -= self.fault == SHORT_PLAYOUT and playout.steps > 4
        return playout

    cdef void terms(self, const State* state, float* terms) noexcept nogil:
        terms[0] = NAN if self.fault == NAN_TERM and (<Pile*>state).left == 4 else 0

    cdef void features(self, const State* state, uint64_t* words) noexcept nogil:
        words[0] = bit((<Pile*>state).left) | (words[0] if self.fault == STALE_FEATURES else 0)

    cdef int candidates(self, const State* state, Move* moves) noexcept nogil:
        cdef int left = (<Pile*>state).left
        if left <= 3 or (self.fault == DROPS_WIN and left == 6):
            moves[0] = min(left, 1 + 2 * (left != 6))
            return 1
        return self.moves(state, moves)

    cdef int forcing(self, const State* state, Move* moves) noexcept nogil:
        moves[0] = 3
        return self.fault == ILLEGAL_FORCING

    cdef void outlook(self, const State* state, Outlook* outlook) noexcept nogil:
        cdef Pile* pile = <Pile*>state
        cdef bint lost = pile.left % 4 == 0 or (self.fault == FALSE_WINNER and pile.left == 5)
        outlook.winner = pile.mover ^ lost
        outlook.soonest[outlook.winner] = 2 * (pile.left // 4) + (not lost) + 2 * (self.fault == LATE_SOONEST)
        outlook.soonest[1 - outlook.winner] = NEVER
        outlook.latest = (pile.left + 2) // 3 if self.fault == EARLY_LATEST else pile.left

    cdef bint reflect(self, const State* state, int symmetry, State* image) noexcept nogil:
        (<Pile*>image).left = (<Pile*>state).left
        (<Pile*>image).mover = 1 - (<Pile*>state).mover
        return self.fault != UNSWAPPED
