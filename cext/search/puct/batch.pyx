"""Gathers the leaves of one search or of many into arrays for an evaluator, and takes its answers back to them.

Hundreds of trees do not fit the cache. So each search takes its answers and finds its next leaves in one go, while the
nodes that a later one will need are fetched.
"""

cimport cython
from cpython.bytearray cimport PyByteArray_AS_STRING, PyByteArray_FromStringAndSize, PyByteArray_Resize
from cpython.bytes cimport PyBytes_AS_STRING
from libc.math cimport INFINITY
from libc.stdint cimport INT32_MAX, uint8_t

from trellis.cext.bits.atomic cimport prefetch
from trellis.cext.game cimport MAX_MOVES, MAX_PLAYERS, Move, State, player_for
from trellis.cext.search.limits cimport Limits, NodeCounter
from trellis.cext.search.memory cimport Region
from trellis.cext.search.puct.root cimport FINISHED, Puct
from trellis.cext.search.puct.simulation cimport Queue, Simulator
from trellis.cext.search.puct.tree cimport Node, edge_at, node_at
from trellis.cext.vector.encoder cimport Encoder

cdef enum:
    SHARE_IN_FLIGHT = 4  # The leaves that wait are at most this fraction of a search's visits: they were chosen blind.
    PATH = 12  # So many nodes above a leaf are fetched ahead,
    LINES = 4  # and so many cache lines of each,
    AHEAD = 2  # this many rows before they are needed.
    LINE = 64


cdef struct Row:
    void* search  # A Puct
    void* thread  # Its Simulator
    State* states
    bint is_last  # Of its search
    Node* path[PATH]  # From the leaf up, and then NULL


cdef inline void fetch(const Row* row) noexcept nogil:
    cdef int line, depth = 0
    for line in range(LINES):
        prefetch(<char*>row.search + line * LINE)
        prefetch(<char*>row.thread + line * LINE)
        prefetch(<char*>row.states + line * LINE)
        prefetch(<char*>row.path[0] + (LINES + line) * LINE)  # Where the next node will lie, if this one is narrow
    while depth < PATH and row.path[depth]:
        for line in range(LINES):
            prefetch(<char*>row.path[depth] + line * LINE)
        depth += 1


cdef void claim_all(Limits limits, NodeCounter* counter) noexcept:
    """Spare a search that only nodes can end its looks at the clock. Python sees signals between the batches."""
    if (limits.deadline == INFINITY and limits.poll is None and limits.stop_is_set is None
            and limits.max_nodes <= INT32_MAX and not limits.claimed):
        counter.left = counter.claimed = counter.batch = limits.claimed = limits.max_nodes
        counter.wary = False


@cython.final
cdef class Batch:
    cdef Encoder encoder
    cdef Region region
    cdef Row* rows
    cdef Row* answered  # The rows of the call before
    cdef set searches  # Those that have not ended. This keeps what the rows point to alive.
    cdef list ended
    cdef int capacity, count, most_leaves
    cdef int sides[MAX_PLAYERS]
    cdef void* search  # That is being run
    cdef tuple arrays  # Being filled; None once they have been given away
    cdef uint8_t* observations
    cdef uint8_t* masks

    def __cinit__(self, Encoder encoder not None, int searches, int leaves, list sides not None):
        """Up to so many leaves of each of so many searches wait. `sides` has a number for each player or team."""
        if min(searches, leaves) < 1 or searches > INT32_MAX // leaves or len(sides) != encoder.game.player_count:
            raise ValueError("expected room for a row, and a side for each player")
        self.encoder, self.capacity, self.most_leaves = encoder, searches * leaves, leaves
        self.region, self.searches, self.ended = Region(2 * sizeof(Row) * self.capacity), set(), []
        self.rows, self.answered = <Row*>self.region.start, <Row*>self.region.start + self.capacity
        for player, side in enumerate(sides):
            self.sides[player] = side
        self.new_arrays()

    def add(self, Puct search not None):
        """Run a search that has just started until its first leaves wait."""
        if search.evaluator.game is not self.encoder.game or not search.tree.root:
            raise ValueError("a search has not started in this game")
        if self.arrays is None or search in self.searches or len(self.searches) * self.most_leaves == self.capacity:
            raise ValueError("the leaves do not fit")
        claim_all(search.limits, &search.leader.counter)
        self.searches.add(search)
        self.take_leaves(search, search.leader)
        if not search.leader.waiting:
            self.end(search)

    def leaves(self):
        """The observations and the masks of the leaves that wait. `resume` must follow."""
        if self.arrays is None or not self.count:
            raise ValueError("no leaf waits")
        arrays, self.arrays = self.arrays, None
        PyByteArray_Resize(arrays[0], <size_t>self.count * self.encoder.size)
        PyByteArray_Resize(arrays[1], <size_t>self.count * self.encoder.action_count)
        return arrays

    def resume(self, bytes values not None, bytes logits not None):
        """Answer the leaves, and find the next ones.

        Both hold rows of floats. One of `values` has the mover's alone, or then all the others' in turn order.
        """
        cdef const float* all_values = <const float*>PyBytes_AS_STRING(values)
        cdef const float* all_logits = <const float*>PyBytes_AS_STRING(logits)
        cdef size_t place, count = self.count, actions = self.encoder.action_count
        cdef size_t columns = 1 if <size_t>len(values) == count * sizeof(float) else self.encoder.game.player_count
        cdef Row* row
        if (len(values), len(logits)) != (count * columns * sizeof(float), count * actions * sizeof(float)):
            raise ValueError("the answer does not fit the leaves")
        self.rows, self.answered = self.answered, self.rows
        self.new_arrays()
        with nogil:
            for place in range(count):
                row = &self.answered[place]
                if place + AHEAD < count:
                    fetch(row + AHEAD)
                self.answer(<Simulator>row.thread, row.path[0], all_values + place * columns, columns,
                            all_logits + place * actions)
                if not (<Simulator>row.thread).waiting:
                    self.take_leaves(<Puct>row.search, <Simulator>row.thread)
                row.is_last = not (<Simulator>row.thread).waiting
        for place in range(count):
            if self.answered[place].is_last:
                self.end(<Puct>self.answered[place].search)

    def take_ended(self):
        """The searches that have ended since this was last asked."""
        ended, self.ended = self.ended, []
        return ended

    cdef end(self, Puct search):
        self.ended.append(search)
        self.searches.remove(search)

    cdef new_arrays(self):
        self.count = 0
        self.arrays = (PyByteArray_FromStringAndSize(NULL, <size_t>self.capacity * self.encoder.size),
                       PyByteArray_FromStringAndSize(NULL, <size_t>self.capacity * self.encoder.action_count))
        self.observations = <uint8_t*>PyByteArray_AS_STRING(self.arrays[0])
        self.masks = <uint8_t*>PyByteArray_AS_STRING(self.arrays[1])

    cdef void take_leaves(self, Puct search, Simulator thread) noexcept nogil:
        """Leave at least one waiting, unless the search has ended."""
        cdef int done, leaves = min(self.most_leaves, 1 + search.node().visits // SHARE_IN_FLIGHT)
        self.search, thread.queue = <void*>search, Queue(put, <void*>self)
        if search.unasked:
            search.unasked = False
            thread.defer(0, search.node())
            return
        thread.counter.wary &= self.encoder.game.interpreted  # What was slow is the evaluator, not the rules.
        while thread.waiting < leaves and not thread.counter.stopped:
            if thread.starved and not thread.waiting:
                search.make_room()
                thread.counter.stopped = search.limits.open_ended
            done = search.advance(thread, leaves - thread.waiting)
            if done <= 0 and thread.waiting:
                return
            thread.counter.stopped |= done == FINISHED
        if thread.counter.stopped:
            search.limits.flush(&thread.counter)

    cdef void add_row(self, Puct search, Node* leaf, const State* state) noexcept nogil:
        cdef Move moves[MAX_MOVES]
        cdef size_t place = self.count
        cdef Row* row = &self.rows[place]
        cdef int slot, depth
        self.count += 1
        for slot in range(leaf.count):
            moves[slot] = edge_at(leaf, slot).move
        self.encoder.observe(state, player_for(leaf.turn), self.observations + place * self.encoder.size)
        self.encoder.mask(moves, leaf.count, self.masks + place * self.encoder.action_count)
        row.search, row.thread, row.states = <void*>search, <void*>search.leader, search.leader.states.start
        for depth in range(PATH):
            row.path[depth] = leaf
            if not leaf:
                break
            leaf = node_at(search.tree, leaf.parent) if leaf.parent else NULL

    cdef void answer(self, Simulator thread, Node* leaf, const float* values, int columns,
                     const float* logits) noexcept nogil:
        cdef float each[MAX_PLAYERS]
        cdef float chosen[MAX_MOVES]
        cdef int slot
        if columns == thread.scale.players:
            for slot in range(columns):
                each[(player_for(leaf.turn) + slot) % columns] = values[slot]
        else:
            self.share_out(thread, leaf, values[0], each)
        for slot in range(leaf.count):
            chosen[slot] = logits[min(<int>edge_at(leaf, slot).move, self.encoder.action_count - 1)]
        thread.answer(leaf, each, chosen)

    cdef void share_out(self, Simulator thread, const Node* leaf, float value, float* values) noexcept nogil:
        """Each player's value from the mover's, which teammates have too.

        The others share the rest of a win. In a game for points they keep what was last said of them on the way here.
        """
        cdef int player, allies = 0, players = thread.scale.players, side = self.sides[player_for(leaf.turn)]
        for player in range(players):
            allies += self.sides[player] == side
        for player in range(players):
            if self.sides[player] == side:
                values[player] = value
            elif thread.scale.for_points:
                values[player] = leaf.own[player] if leaf.parent else value
            else:
                values[player] = max(1 - allies * value, <float>0) / (players - allies)


cdef void put(void* batch, Node* leaf, const State* state) noexcept nogil:
    (<Batch>batch).add_row(<Puct>(<Batch>batch).search, leaf, state)
