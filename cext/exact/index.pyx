"""The index interface (see index.pxd), and an index that is a plain list of positions."""

cimport cython
from libc.stdint cimport UINT32_MAX, uint32_t, uint64_t
from libc.string cimport memcpy

from trellis.cext.game cimport MAX_STATE_WORDS, NOBODY, Game, State


cdef class Index:
    """A numbering of a game's positions."""

    def __init__(self, Game game not None, str key not None, size):
        self.game = game
        self.key = key
        self.size = size

    cpdef prepare(self):
        pass

    cdef uint32_t rank(self, const State* state) noexcept nogil:
        return UINT32_MAX

    cdef void unrank(self, uint32_t number, State* state) noexcept nogil:
        pass

    def number_of(self, bytes state):
        if self.game.turn_of(state) == NOBODY:
            raise ValueError("a finished game has no number")
        self.prepare()
        number = self.rank(self.game.view(state))
        if number >= self.size:
            raise LookupError("the index has no number for this position")
        return number

    def state_of(self, uint32_t number):
        cdef uint64_t state[MAX_STATE_WORDS]
        if number >= self.size:
            raise IndexError(f"the index has {self.size} numbers")
        self.prepare()
        self.unrank(number, state)
        return self.game.freeze(state)


@cython.final
cdef class ListedIndex(Index):
    """Numbers the positions of a small game by their places in a list, and tells them apart by their hashes."""

    cdef list states
    cdef dict numbers

    def __init__(self, Game game not None, str key not None, states):
        self.states = list(states)
        self.numbers = {game.hash_of(state): number for number, state in enumerate(self.states)}
        Index.__init__(self, game, key, len(self.states))

    cdef uint32_t rank(self, const State* state) noexcept nogil:
        cdef uint64_t digest = self.game.hash(state)
        with gil:
            return self.numbers.get(digest, UINT32_MAX)

    cdef void unrank(self, uint32_t number, State* state) noexcept nogil:
        with gil:
            memcpy(state, self.game.view(self.states[number]), self.game.state_size)
