from libc.stdint cimport uint64_t

from trellis.cext.bits.word cimport mix


cpdef uint64_t digest(object value) except? 0


cdef inline uint64_t extended(uint64_t running, uint64_t word) noexcept nogil:
    """Add a word to a running hash. It is mixed twice, since the next word may differ in any pattern of bits."""
    return mix(mix(running, word), 0)
