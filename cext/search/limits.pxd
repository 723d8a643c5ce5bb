cimport cython
from libc.stdint cimport int64_t

from trellis.cext.bits.random cimport Rng
from trellis.cext.game cimport Game, Playout, State, Watch


cdef struct NodeCounter:  # One thread's share of the limits. It claims batches of nodes, and reads the clock between.
    int64_t left
    int64_t claimed
    int64_t batch
    double checked
    bint leads  # This is the caller's thread, which runs the poll.
    bint stopped
    bint wary  # Steps may be slow, so the clock is read before each.
    bint cut  # The limits have refused a step.


cdef struct Watcher:
    Watch watch
    void* limits
    NodeCounter* counter


@cython.final
cdef class Limits:
    cdef Game game
    cdef object poll
    cdef object stop_is_set
    cdef object failure
    cdef double deadline, next_poll
    cdef int64_t max_nodes, claimed, spent
    cdef readonly int depth
    cdef readonly bint open_ended  # Only the depth can end the search.
    cdef int halted  # No more nodes begin.
    cdef int expired  # Nodes are not even finished.
    cdef int refused  # A step has been refused.

    cdef NodeCounter start_counter(self, bint leads) noexcept nogil
    cdef bint refill(self, NodeCounter* counter) noexcept nogil
    cdef bint allows_step(self, NodeCounter* counter) noexcept nogil
    cdef void watch(self, NodeCounter* counter, Watcher* watcher) noexcept nogil
    cdef Playout watched_playout(self, NodeCounter* counter, const State* state, Rng* rng, bint guided) noexcept nogil
    cdef void forget_node(self) noexcept nogil
    cdef void flush(self, NodeCounter* counter) noexcept nogil
    cdef void stop(self) noexcept nogil
    cdef void expire(self) noexcept nogil
    cdef void check_in(self, bint polls) noexcept with gil


cdef inline bint may_visit(Limits limits, NodeCounter* counter) noexcept nogil:
    """Count one node, unless the search must stop."""
    if counter.left == 0 and not limits.refill(counter):
        return False
    counter.left -= 1
    return True


cdef inline bint may_step(Limits limits, NodeCounter* counter) noexcept nogil:
    """Whether there is time for a step of the rules within a node, or outside any. A limit of nodes never says no."""
    return not counter.wary or limits.allows_step(counter)
