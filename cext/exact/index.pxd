# What a game offers in order to be solved whole: a number for each position. `Rules.index` returns one.
#
# Any numbering gives the same values. It gives them sooner if
#   - most steps lead to a lower number, since the solver works upwards, and
#   - neighbours differ only in a counter, so that their successors are neighbours too and are worked on together.

from libc.stdint cimport uint32_t

from trellis.cext.game cimport Game, State


cdef class Index:
    cdef readonly Game game
    # With the game's name, this names the table. It must change whenever a value or a number does, and only then.
    cdef readonly str key
    # How many numbers there are. It may be far too many to solve, so leave all large work and memory to `prepare`.
    cdef readonly object size

    # Called before the first `rank` or `unrank`, and perhaps again later.
    cpdef prepare(self)
    # The number of an unfinished position, chance steps included. Positions that must be worth the same, such as
    # mirror images, may share one.
    cdef uint32_t rank(self, const State* state) noexcept nogil
    # Write a position that has this number. For a number that is not used, write any position at all.
    cdef void unrank(self, uint32_t number, State* state) noexcept nogil
