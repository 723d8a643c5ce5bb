# Random numbers: a counter passed through a folded multiplication, after Wang Yi's wyrand.

from libc.stdint cimport uint32_t, uint64_t

from trellis.cext.bits.word cimport fold, mix


cdef struct Rng:
    uint64_t counter


cdef inline Rng seeded(uint64_t seed) noexcept nogil:
    cdef Rng rng
    rng.counter = mix(mix(0, seed), 1)
    return rng


cdef inline uint64_t random_word(Rng* rng) noexcept nogil:
    rng.counter += 0xA0761D6478BD642FULL
    return fold(rng.counter, rng.counter ^ 0xE7037ED1A0B428DBULL)


cdef inline int below(Rng* rng, int bound) noexcept nogil:
    """A number from 0 to bound - 1."""
    return (<uint64_t><uint32_t>random_word(rng) * <uint32_t>bound) >> 32


cdef inline double uniform(Rng* rng) noexcept nogil:
    """A number from 0 up to, but not including, 1."""
    return (random_word(rng) >> 11) * (1.0 / 9007199254740992.0)


cdef inline int weighted(Rng* rng, const double* odds, int count) noexcept nogil:
    """An index, drawn with odds that sum to 1."""
    cdef double left = uniform(rng)
    cdef int i
    for i in range(count - 1):
        left -= odds[i]
        if left < 0:
            return i
    return count - 1
