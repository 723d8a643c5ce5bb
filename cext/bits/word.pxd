# Operations on one 64-bit word.

from libc.stdint cimport uint64_t


cdef extern from "trellis/cext/bits/word.h" nogil:
    int popcount "trellis_popcount"(uint64_t word)
    # The index of the lowest, or the highest, set bit. The word must not be 0.
    int lowest "__builtin_ctzll"(uint64_t word)
    int leading_zeros "__builtin_clzll"(uint64_t word)
    # The n-th set bit from the bottom, counted from 0, as a mask.
    uint64_t nth_bit "trellis_nth_bit"(uint64_t word, int n)
    # The same for a `place` of 1 << n, in a word that is not full. It is 0 if the place is 0 or the word has too few.
    uint64_t pick_bit "trellis_pick_bit"(uint64_t word, uint64_t place)
    uint64_t swap_bytes "__builtin_bswap64"(uint64_t word)
    # The two halves of the 128-bit product, joined by exclusive or.
    uint64_t fold "trellis_fold"(uint64_t a, uint64_t b)


cdef inline uint64_t bit(int index) noexcept nogil:
    return <uint64_t>1 << index


cdef inline int highest(uint64_t word) noexcept nogil:
    return 63 - leading_zeros(word)


cdef inline uint64_t mix(uint64_t digest, uint64_t word) noexcept nogil:
    """Add a word to a running hash."""
    return fold(digest ^ word ^ 0x2545F4914F6CDD1DULL, 0x9E3779B97F4A7C15ULL)
