"""Gathers the leaves of one search or of many into arrays for an evaluator, and takes its answers back to them."""

cimport cython
from cpython.bytearray cimport PyByteArray_AS_STRING, PyByteArray_FromStringAndSize, PyByteArray_Resize
from cpython.bytes cimport PyBytes_AS_STRING
from libc.stdint cimport uint8_t

from trellis.cext.game cimport MAX_MOVES, MAX_PLAYERS, Move, State, player_for
from trellis.cext.search.memory cimport Region
from trellis.cext.search.puct.root cimport FINISHED, Puct
from trellis.cext.search.puct.simulation cimport Queue, Simulator
from trellis.cext.search.puct.tree cimport Node, edge_at
from trellis.cext.vector.encoder cimport Encoder

cdef enum:
    SHARE_IN_FLIGHT = 4  # The leaves that wait are at most this fraction of a search's visits: they were chosen blind.


cdef struct Row:
    void* thread  # A Simulator
    Node* leaf


@cython.final
cdef class Batch:
    cdef Encoder encoder
    cdef Region region
    cdef Row* rows
    cdef list searches  # Keeps the trees of the rows alive.
    cdef int capacity, count
    cdef int sides[MAX_PLAYERS]
    cdef void* thread
    cdef uint8_t* observations
    cdef uint8_t* masks

    def __cinit__(self, Encoder encoder not None, int capacity, list sides not None):
        """`sides` has a number for each player, which those of one team share."""
        if capacity < 1 or len(sides) != encoder.game.player_count:
            raise ValueError("expected room for a row, and a side for each player")
        self.encoder, self.capacity, self.region = encoder, capacity, Region(capacity * sizeof(Row))
        self.rows = <Row*>self.region.start
        for player, side in enumerate(sides):
            self.sides[player] = side

    def gather(self, list searches not None, int leaves):
        """Run each search until up to so many of its leaves wait, and return their observations and their masks.

        Those are empty once all the searches have ended. They must be answered before the next call.
        """
        cdef Puct search
        cdef size_t most = <size_t>leaves * len(searches)
        if leaves < 1 or most > <size_t>self.capacity or self.count:
            raise ValueError("the leaves do not fit, or the last ones have no answer")
        observations = PyByteArray_FromStringAndSize(NULL, most * self.encoder.size)
        masks = PyByteArray_FromStringAndSize(NULL, most * self.encoder.action_count)
        self.observations = <uint8_t*>PyByteArray_AS_STRING(observations)
        self.masks, self.searches = <uint8_t*>PyByteArray_AS_STRING(masks), list(searches)
        for search in self.searches:
            if search.evaluator.game is not self.encoder.game or not search.tree.root:
                raise ValueError("a search has not started in this game")
            with nogil:
                self.take_leaves(search, search.leader, leaves)
        PyByteArray_Resize(observations, <size_t>self.count * self.encoder.size)
        PyByteArray_Resize(masks, <size_t>self.count * self.encoder.action_count)
        return observations, masks

    cdef void take_leaves(self, Puct search, Simulator thread, int leaves) noexcept nogil:
        cdef int done
        self.thread, thread.queue = <void*>thread, Queue(put, <void*>self)
        if search.unasked:
            search.unasked = False
            thread.defer(0, search.node())
            return
        leaves = min(leaves, 1 + search.node().visits // SHARE_IN_FLIGHT)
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

    def answer(self, bytes values not None, bytes logits not None):
        """Both hold rows of floats. One of `values` has the mover's alone, or then all the others' in turn order."""
        cdef const float* row_values = <const float*>PyBytes_AS_STRING(values)
        cdef const float* row_logits = <const float*>PyBytes_AS_STRING(logits)
        cdef float each[MAX_PLAYERS]
        cdef float chosen[MAX_MOVES]
        cdef Node* leaf
        cdef int row, slot, players = self.encoder.game.player_count, actions = self.encoder.action_count
        cdef Py_ssize_t column = self.count * sizeof(float)
        cdef int columns = 1 if len(values) == column else players
        if len(values) != columns * column or len(logits) != actions * column:
            raise ValueError("the answer does not fit the leaves")
        with nogil:
            for row in range(self.count):
                leaf = self.rows[row].leaf
                if columns == players:
                    for slot in range(players):
                        each[(player_for(leaf.turn) + slot) % players] = row_values[slot]
                else:
                    self.share_out(<Simulator>self.rows[row].thread, leaf, row_values[0], each)
                for slot in range(leaf.count):
                    chosen[slot] = row_logits[min(<int>edge_at(leaf, slot).move, actions - 1)]
                (<Simulator>self.rows[row].thread).answer(leaf, each, chosen)
                row_values += columns
                row_logits += actions
        self.count = 0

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

    cdef void add_row(self, Node* leaf, const State* state) noexcept nogil:
        cdef Move moves[MAX_MOVES]
        cdef size_t row = self.count
        cdef int slot
        for slot in range(leaf.count):
            moves[slot] = edge_at(leaf, slot).move
        self.encoder.observe(state, player_for(leaf.turn), self.observations + row * self.encoder.size)
        self.encoder.mask(moves, leaf.count, self.masks + row * self.encoder.action_count)
        self.rows[row] = Row(self.thread, leaf)
        self.count += 1


cdef void put(void* batch, Node* leaf, const State* state) noexcept nogil:
    (<Batch>batch).add_row(leaf, state)
