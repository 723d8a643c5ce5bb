"""Counts the sequences of steps of a given length: the usual test of a move generator."""

cimport cython
from cpython.exc cimport PyErr_CheckSignals
from libc.stdint cimport uint64_t
from libc.string cimport memcpy

from trellis.cext.game cimport MAX_MOVES, MAX_STATE_WORDS, NOBODY, Game, Move, State
from trellis.cext.search.line cimport follow, root_of
from trellis.cext.search.memory cimport Region

MAX_DEPTH = 64


cdef struct Frame:  # Not on the stack, which in a thread may be small
    uint64_t child[MAX_STATE_WORDS]
    Move moves[MAX_MOVES]


@cython.final
@cython.internal
cdef class Counter:
    cdef Game game
    cdef unsigned int visits

    cdef long long count(self, const State* state, int depth, Frame* frame) except -1 nogil:
        cdef long long total = 0
        cdef int i, count = self.game.moves(state, frame.moves)
        if depth == 1:
            return count
        self.visits += 1
        if self.visits & 0xFFFF == 0:
            with gil:
                PyErr_CheckSignals()
        for i in range(count):
            memcpy(frame.child, state, self.game.state_size)
            if self.game.play(frame.child, frame.moves[i]) != NOBODY:
                total += self.count(frame.child, depth - 1, frame + 1)
        return total


def perft(Game game not None, bytes state, int depth):
    cdef Counter counter = Counter()
    counter.game = follow(game, strict=True)
    cdef const State* root = root_of(counter.game, state)
    cdef long long total
    if not 0 <= depth <= MAX_DEPTH:
        raise ValueError(f"the depth must be 0 to {MAX_DEPTH}")
    if depth == 0 or game.turn_of(state) == NOBODY:
        return int(depth == 0)
    cdef Region frames = Region(depth * sizeof(Frame))
    with nogil:
        total = counter.count(root, depth, <Frame*>frames.start)
    game.check()
    return total
