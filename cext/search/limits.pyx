"""When a search must stop."""

cimport cython
from cpython.exc cimport PyErr_CheckSignals
from libc.math cimport INFINITY
from libc.stdint cimport INT64_MAX
from posix.time cimport CLOCK_MONOTONIC, clock_gettime, timespec

from trellis.cext.bits.atomic cimport fetch_add, load_int, store_int
from trellis.cext.game cimport NEVER, Game

cdef double PULSE_SECONDS = 0.02
cdef double BATCH_SECONDS = 25e-6  # The clock is read about this often, however slow or fast a game's nodes are.


cdef inline double now() noexcept nogil:
    cdef timespec time
    clock_gettime(CLOCK_MONOTONIC, &time)
    return time.tv_sec + 1e-9 * time.tv_nsec


@cython.final
cdef class Limits:
    """The time, nodes and depth that one search may use. The clock runs from now.

    Fifty times a second the search lets Python handle signals and calls `pulse`, which returns True to stop it.
    An exception from either stops the search too, and `check` raises it.
    """

    def __cinit__(self, Game game not None, seconds=None, nodes=None, depth=None, pulse=None):
        self.game = game
        self.pulse = pulse
        self.deadline = INFINITY if seconds is None else now() + seconds
        self.next_pulse = now() + PULSE_SECONDS
        self.max_nodes = INT64_MAX // 2 if nodes is None else nodes
        self.depth = NEVER if depth is None else depth
        self.open_ended = seconds is None and nodes is None and depth is not None

    cdef Meter start_meter(self, bint leads) noexcept nogil:
        return Meter(left=0, claimed=0, batch=1, checked=now(), leads=leads, stopped=False)

    cdef bint refill(self, Meter* meter) noexcept nogil:
        """Claim the next batch of nodes, and return whether there is one."""
        if meter.stopped:
            return False
        self.settle(meter)
        cdef double time = now()
        if time - meter.checked < BATCH_SECONDS:
            meter.batch *= 2
        elif time - meter.checked > 4 * BATCH_SECONDS:
            meter.batch = max(1, meter.batch // 2)
        meter.checked = time
        if meter.leads and time >= self.next_pulse:
            self.next_pulse = time + PULSE_SECONDS
            self.beat()
        if time >= self.deadline or meter.leads and self.game.failure is not None:
            self.stop()
        if not load_int(&self.halted):
            meter.claimed = max(0, min(meter.batch, self.max_nodes - fetch_add(&self.claimed, meter.batch)))
        meter.left = meter.claimed
        meter.stopped = meter.left == 0
        return not meter.stopped

    cdef void settle(self, Meter* meter) noexcept nogil:
        """Book the nodes that a thread has used, and hand back the rest of its batch."""
        fetch_add(&self.spent, meter.claimed - meter.left)
        if meter.left:
            fetch_add(&self.claimed, -(meter.batch - meter.claimed + meter.left))
        meter.claimed = meter.left = 0

    cdef void stop(self) noexcept nogil:
        store_int(&self.halted, True)

    cdef void beat(self) noexcept with gil:
        try:
            PyErr_CheckSignals()
            if self.pulse is not None and self.pulse():
                self.stop()
        except BaseException as error:
            self.failure = error
            self.stop()

    @property
    def nodes(self):
        return fetch_add(&self.spent, 0)

    @property
    def reached(self):
        return load_int(&self.halted) or self.nodes >= self.max_nodes

    def halt(self):
        self.stop()

    def check(self):
        """Raise what the rules, a signal handler or the pulse raised during the search."""
        failure, self.failure = self.failure, None
        self.game.check()
        if failure is not None:
            raise failure
