cimport cython
from libc.stdint cimport int64_t

from trellis.cext.game cimport Game


cdef struct Meter:  # One thread's share of the limits. It claims nodes in batches and reads the clock between them.
    int64_t left
    int64_t claimed
    int64_t batch
    double checked
    bint leads  # This is the caller's thread, which runs the pulse.
    bint stopped


@cython.final
cdef class Limits:
    cdef Game game
    cdef object pulse
    cdef object failure
    cdef double deadline, next_pulse
    cdef int64_t max_nodes, claimed, spent
    cdef readonly int depth
    cdef readonly bint open_ended  # Only the depth can end the search.
    cdef int halted

    cdef Meter start_meter(self, bint leads) noexcept nogil
    cdef bint refill(self, Meter* meter) noexcept nogil
    cdef void settle(self, Meter* meter) noexcept nogil
    cdef void stop(self) noexcept nogil
    cdef void beat(self) noexcept with gil


cdef inline bint may_visit(Limits limits, Meter* meter) noexcept nogil:
    """Count one node, unless the search must stop."""
    if meter.left == 0 and not limits.refill(meter):
        return False
    meter.left -= 1
    return True
