"""When a search must stop."""

cimport cython
from cpython.exc cimport PyErr_CheckSignals
from libc.math cimport INFINITY
from libc.stdint cimport INT64_MAX
from posix.time cimport CLOCK_MONOTONIC, clock_gettime, timespec

from trellis.cext.bits.atomic cimport fetch_add, load_int, store_int
from trellis.cext.bits.random cimport Rng
from trellis.cext.game cimport NEVER, Game, Playout, State, set_watch

cdef double POLL_SECONDS = 0.02
cdef double BATCH_SECONDS = 25e-6  # The clock is read about this often, however slow or fast a game's nodes are.
cdef double SLOW_SECONDS = 1e-3  # A compiled game's node is finished unless it has taken this long.


cdef inline double now() noexcept nogil:
    cdef timespec time
    clock_gettime(CLOCK_MONOTONIC, &time)
    return time.tv_sec + 1e-9 * time.tv_nsec


cdef bint allows(void* context) noexcept nogil:
    cdef Watcher* watcher = <Watcher*>context
    return (<Limits>watcher.limits).allows_step(watcher.counter)


@cython.final
cdef class Limits:
    """The time, nodes and depth that one search may use. The clock runs from now.

    Fifty times a second the search lets Python handle signals and calls `poll`, which returns True to stop it.
    An exception from either stops the search too, and `check` raises it.

    The clock and `stop`, an Event, are looked at before each step of a game that is interpreted or has slow nodes.
    """

    def __cinit__(self, Game game not None, seconds=None, nodes=None, depth=None, poll=None, stop=None):
        self.game = game
        self.poll = poll
        self.stop_is_set = None if stop is None else stop.is_set
        self.deadline = INFINITY if seconds is None else now() + seconds
        self.next_poll = now() + POLL_SECONDS
        self.max_nodes = INT64_MAX // 2 if nodes is None else nodes
        self.depth = NEVER if depth is None else depth
        self.open_ended = seconds is None and nodes is None and depth is not None
        if stop is not None and stop.is_set():
            self.expire()

    cdef NodeCounter start_counter(self, bint leads) noexcept nogil:
        cdef bint late = load_int(&self.refused)
        return NodeCounter(left=0, claimed=0, batch=1, checked=now(), leads=leads, stopped=late, wary=True, cut=late)

    cdef bint refill(self, NodeCounter* counter) noexcept nogil:
        """Claim the next batch of nodes, and return whether there is one."""
        if counter.stopped:
            return False
        cdef double time = now()
        # The first node of all is watched too, since nothing is known of its cost.
        counter.wary = (self.game.interpreted or not counter.claimed
                        or time - counter.checked > SLOW_SECONDS * counter.claimed)
        self.flush(counter)
        if counter.wary:
            counter.batch = 1
        elif time - counter.checked < BATCH_SECONDS:
            counter.batch *= 2
        elif time - counter.checked > 4 * BATCH_SECONDS:
            counter.batch = max(1, <int64_t>(counter.batch * BATCH_SECONDS / (time - counter.checked)))
        counter.checked = time
        if counter.leads and time >= self.next_poll:
            self.next_poll = time + POLL_SECONDS
            self.check_in(True)
            time = now()
        elif counter.leads and self.game.interpreted and self.stop_is_set is not None:
            self.check_in(False)
        if time >= self.deadline or counter.leads and self.game.failure is not None:
            self.expire()
        if not load_int(&self.halted):
            counter.claimed = max(0, min(counter.batch, self.max_nodes - fetch_add(&self.claimed, counter.batch)))
            if counter.claimed < counter.batch:  # What was refused must not hide nodes that another thread hands back.
                fetch_add(&self.claimed, counter.claimed - counter.batch)
        counter.left = counter.claimed
        counter.stopped = counter.left == 0
        return not counter.stopped

    cdef bint allows_step(self, NodeCounter* counter) noexcept nogil:
        """The caller may hold a lock or have half made a node, so this never runs the poll."""
        if counter.cut:
            return False
        cdef double time = now()
        if not self.game.interpreted and time - counter.checked < SLOW_SECONDS:
            return True
        if counter.leads:
            self.check_in(False)
        if time >= self.deadline:
            self.expire()
        if load_int(&self.expired):
            store_int(&self.refused, True)
            self.flush(counter)
            counter.stopped = counter.cut = True
        return not counter.cut

    cdef void watch(self, NodeCounter* counter, Watcher* watcher) noexcept nogil:
        """Let the rules ask `allows_step` in this thread, until `set_watch(NULL)`."""
        watcher.watch.allows, watcher.watch.context = allows, watcher
        watcher.limits, watcher.counter = <void*>self, counter
        set_watch(&watcher.watch)

    cdef Playout watched_playout(self, NodeCounter* counter, const State* state, Rng* rng, bint guided) noexcept nogil:
        """A playout that means nothing if the counter is `cut` afterwards."""
        cdef Watcher watcher
        self.watch(counter, &watcher)
        cdef Playout playout = self.game.guided_playout(state, rng) if guided else self.game.playout(state, rng)
        set_watch(NULL)
        return playout

    cdef void forget_node(self) noexcept nogil:
        """Take a node that was cut short off the count."""
        fetch_add(&self.spent, -1)

    cdef void flush(self, NodeCounter* counter) noexcept nogil:
        """Book the nodes that a thread has used, and hand back the rest of its batch."""
        fetch_add(&self.spent, counter.claimed - counter.left)
        if counter.left:
            fetch_add(&self.claimed, -counter.left)
        counter.claimed = counter.left = 0

    cdef void stop(self) noexcept nogil:
        store_int(&self.halted, True)

    cdef void expire(self) noexcept nogil:
        store_int(&self.expired, True)
        self.stop()

    cdef void check_in(self, bint polls) noexcept with gil:
        try:
            PyErr_CheckSignals()
            if polls and self.poll is not None and self.poll():
                self.expire()
            if self.stop_is_set is not None and self.stop_is_set():
                self.expire()
        except BaseException as error:
            self.failure = error
            self.expire()

    @property
    def nodes(self):
        return fetch_add(&self.spent, 0)

    @property
    def reached(self):
        return load_int(&self.halted) or self.nodes >= self.max_nodes

    def halt(self):
        self.expire()

    def check(self):
        """Raise what the rules, a signal handler or the poll raised during the search."""
        failure, self.failure = self.failure, None
        self.game.check()
        if failure is not None:
            raise failure
