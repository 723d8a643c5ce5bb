"""Traces the steps from a stretch of an index's positions into runs (see runs.pxd)."""

from cpython.bytearray cimport PyByteArray_AS_STRING, PyByteArray_Resize
from libc.stdint cimport uint32_t, uint64_t
from libc.string cimport memcmp, memcpy

from trellis.cext.exact.index cimport Index
from trellis.cext.game cimport CHANCE, MAX_MOVES, MAX_STATE_WORDS, NOBODY, Game, Move

MAX_SIZE = 2**32 - 1 - 3 * LONGEST_RUN


def trace(Index index not None, uint32_t first, uint32_t end):
    """The runs of the positions from `first` up to, but not including, `end`."""
    cdef Game game = index.game
    cdef uint32_t size = index.size, number = first
    cdef Py_ssize_t used = 0, room, widest = sizeof(Run) + 8 * MAX_MOVES
    cdef Run* run
    cdef Run* previous
    cdef char* start
    cdef bint numbered = True
    if end > size:
        raise IndexError(f"the index has {size} numbers")
    index.prepare()
    runs = bytearray()
    while number < end and numbered:
        room = 2 * used + 4 * (end - number)
        PyByteArray_Resize(runs, room + widest)
        start = PyByteArray_AS_STRING(runs)
        run, previous = <Run*>(start + used), NULL
        with nogil:
            while number < end and numbered and <char*>run <= start + room:
                numbered = trace_position(index, game, size, number, run)
                if previous != NULL and continues(previous, run, size):
                    previous.length += 1
                elif run.steps:
                    previous, run = run, following(run)
                number += 1
        used = <char*>run - start
    game.check()
    if not numbered:
        raise LookupError(f"the index has no number for a successor of its position {number - 1}")
    return PyByteArray_AS_STRING(runs)[:used]


cdef bint trace_position(Index index, Game game, uint32_t size, uint32_t number, Run* run) noexcept nogil:
    """Write one position as a run of length 1, and return whether all its successors have numbers."""
    cdef uint64_t state[MAX_STATE_WORDS]
    cdef uint64_t child[MAX_STATE_WORDS]
    cdef Move moves[MAX_MOVES]
    cdef double odds[MAX_MOVES]
    cdef uint32_t* targets = targets_of(run)
    cdef float score
    cdef int step
    index.unrank(number, state)
    run.first = number
    run.length = 1
    run.turn = game.turn(state)
    run.steps = 0 if run.turn == NOBODY else game.moves(state, moves)
    for step in range(run.steps):
        memcpy(child, state, game.state_size)
        if game.play(child, moves[step]) == NOBODY:
            score = game.result(child)
            targets[step] = result_number(size, (score >= 0.5) + (score > 0.5))
        else:
            targets[step] = index.rank(child)
            if targets[step] >= size:
                return False
    if run.turn == CHANCE:
        game.odds(state, moves, run.steps, odds)
        for step in range(run.steps):
            odds_of(run)[step] = odds[step]
    return True


cdef inline bint continues(const Run* run, const Run* position, uint32_t size) noexcept nogil:
    """Whether a position fits on the end of a run. One that depends on the run does not: it would see stale values."""
    cdef uint32_t target
    cdef int step
    if (run.first + run.length != position.first or run.length == LONGEST_RUN
            or run.turn != position.turn or run.steps != position.steps):
        return False
    for step in range(run.steps):
        target = targets_of(position)[step]
        if target != targets_of(run)[step] + (run.length if target < size else 0):
            return False
        if run.first <= target < position.first:
            return False
    return run.turn != CHANCE or memcmp(odds_of(run), odds_of(position), run.steps * sizeof(float)) == 0
