"""What one thread's simulations teach about moves, wherever in a simulation they were made ("all moves as first").

A move's *advantage* is how much better than usual its player scored after making it. It guides the selection, as in
RAVE (Gelly and Silver 2011), the order of widening, and the playouts, as in MAST (Finnsson and Björnsson 2008).
Only well-visited nodes have a row of advantages. The others use their nearest ancestor's, as in GRAVE (Cazenave 2015).
Rows are only ever guesses, so they lie in a hash table beside the tree, where one may displace another.
"""

cimport cython
from libc.math cimport sqrtf
from libc.stdint cimport uint32_t, uint64_t
from libc.string cimport memcpy, memset

from trellis.cext.bits.lanes cimport (
    LANES, Lanes, all_lanes, find_lane, from_bytes, from_floats, from_ints, greatest, if_positive,
)
from trellis.cext.bits.random cimport Rng
from trellis.cext.game cimport CHANCE, MAX_MOVES, Move, Playout, State
from trellis.cext.rules.library cimport Library, Policy
from trellis.cext.search.mcts.node cimport Child, Tuning, all_for_chooser, following, for_chooser
from trellis.cext.search.mcts.tree cimport ABSENT, ChildBlock
from trellis.cext.search.memory cimport Region

cdef enum:
    LEAST_VISITS = 48  # For a row
    ENTRIES_A_VISIT = 16  # A large row takes more visits, to pay for copying it.
    MAX_ROWS = 2048
    LEARNING_ROWS = 4  # A simulation teaches so many of the rows nearest to it, and the root's.
    WIDENING = 24  # A node gets more moves when its visits reach the square of those that it has, divided by this.
    LEAST_STEERED = 16  # Later steps tell little, and steering away from a pass would keep a playout from ending.
    UNSEEN = 4  # An advantage starts as if so many simulations had shown none.
    INHERITED = 32  # The most simulations that an ancestor's advantage counts as

cdef uint32_t BY_CHANCE = 0xFFFFFFFFU  # In a trace


cdef inline float* advantages(Row* row) noexcept nogil:
    return <float*>(row + 1)


@cython.final
cdef class Amaf:
    def __cinit__(self, Library game not None, size_t memory):
        if not game.wants_policy:
            raise ValueError("this game has no playout that a search can steer")
        self.game, self.entries = game, 2 * game.action_count
        self.row_size = sizeof(Row) + 2 * self.entries * sizeof(float)
        self.row_count = min(max(<int>(min(memory, <size_t>(1 << 30)) // self.row_size), 2), MAX_ROWS)
        self.least_visits = max(<int>LEAST_VISITS, self.entries // ENTRIES_A_VISIT)
        self.region = Region(self.row_count * self.row_size + game.action_count * sizeof(uint32_t))
        self.marks = <uint32_t*>(self.region.start + self.row_count * self.row_size)
        self.path[0] = <Row*>self.region.start
        self.clear()

    cdef void clear(self) noexcept nogil:
        self.first_search = self.search + 1
        memset(self.path[0], 0, self.row_size)

    cdef void start(self, const State* root) noexcept nogil:
        """The root takes over its own row from an earlier search, or else inherits from the last root."""
        cdef uint64_t key = self.game.hash(root)
        cdef Row* row = self.row_for(key)
        cdef Move moves[MAX_MOVES]
        self.steered = LEAST_STEERED + self.game.moves(root, moves) // 2
        self.search += 1
        if row.key == key and row.search >= self.first_search:
            memcpy(self.path[0], row, self.row_size)
        else:
            self.inherit(self.path[0], self.path[0])
        self.depth = self.path[0].ply = 0

    cdef Row* row_for(self, uint64_t key) noexcept nogil:
        return <Row*>(self.region.start + (1 + ((key >> 32) * (self.row_count - 1) >> 32)) * self.row_size)

    cdef void inherit(self, Row* row, Row* parent) noexcept nogil:
        cdef int i
        row.mean, row.count = parent.mean if parent.count else 0.5, 1
        for i in range(self.entries):
            advantages(row)[i] = advantages(parent)[i]
        for i in range(self.entries, 2 * self.entries):
            advantages(row)[i] = min(advantages(parent)[i], <float>INHERITED)

    cdef bint descend(self, const State* state, int ply, int visits) noexcept nogil:
        """Add a node's row to the path, and return whether it has one."""
        if visits < self.least_visits or self.depth == MAX_OPEN_ROWS - 1:
            return False
        cdef uint64_t key = self.game.hash(state)
        cdef Row* row = self.row_for(key)
        if row.search == self.search and (row.ply >= 0 or row.key != key and row.visits > visits):
            return False
        if row.key != key or row.search < self.first_search:
            self.inherit(row, self.path[self.depth])
        row.key, row.search, row.visits, row.ply = key, self.search, visits, ply
        self.depth += 1
        self.path[self.depth] = row
        return True

    cdef void ascend(self) noexcept nogil:
        self.path[self.depth].ply = -1
        self.depth -= 1

    cdef void record(self, int ply, int turn, Move move) noexcept nogil:
        self.trace[ply] = BY_CHANCE if turn == CHANCE else <uint32_t>(2 * move + turn)

    cdef Playout play_out(self, const State* state, int ply, Rng* rng, int draws) noexcept nogil:
        """Finish a simulation by the nearest row's advantages, and learn from it."""
        cdef int capacity = min(ply + self.steered, <int>MAX_TRACE)
        cdef Policy policy = Policy(advantages(self.path[self.depth]), &self.trace[0], draws, ply, capacity)
        cdef Playout playout = self.game.policy_playout(state, rng, &policy)
        self.learn(policy.length, playout.score)
        return playout

    cdef void learn(self, int length, float score) noexcept nogil:
        """Credit a score to the moves of the trace. A move counts only the first time that either player makes it."""
        cdef uint32_t firsts[MAX_TRACE]
        cdef int before[MAX_TRACE]  # How many of them come before each place in the trace
        cdef float surprise[2]
        cdef int i, level, found = 0
        cdef uint32_t entry
        cdef Row* row
        cdef float* counts
        self.mark += 1
        for i in range(length):
            before[i] = found
            firsts[found] = entry = self.trace[i]
            if entry != BY_CHANCE:
                found += self.marks[entry >> 1] != self.mark
                self.marks[entry >> 1] = self.mark
        for level in range(self.depth + 1):
            if level and level <= self.depth - LEARNING_ROWS:
                continue
            row = self.path[level]
            counts = advantages(row) + self.entries
            surprise[0], surprise[1] = score - row.mean, row.mean - score
            row.count += 1
            row.mean += surprise[0] / row.count
            for i in range(before[row.ply], found):
                entry = firsts[i]
                counts[entry] += 1
                advantages(row)[entry] += (surprise[entry & 1] - advantages(row)[entry]) / (counts[entry] + UNSEEN)

    cdef Child select(self, ChildBlock* blocks, ChildBlock* node, const Tuning* tuning, float mean) noexcept nogil:
        """As `node.select` for a player, with equal priors.

        A child's estimate is its mean, as if it had also had up to `rave` visits for each move of the node, which
        scored the node's `mean` and the move's advantage.
        """
        cdef const float* row = advantages(self.path[self.depth]) + node.turn
        cdef float lane_advantages[LANES]
        cdef float lane_counts[LANES]
        cdef Child best = Child(NULL, 0)
        cdef ChildBlock* block = node
        cdef Lanes visits, weight, worth, one = all_lanes(1), most = all_lanes(tuning.rave * node.moves)
        cdef Lanes usual = all_lanes(for_chooser(node.turn, mean))
        cdef Lanes exploration = all_lanes(tuning.exploration * sqrtf(node.total + 1) / node.moves)
        cdef float top, best_worth = -1e9
        cdef int lane
        if node.next_prior >= 0 and node.total >= <int>node.lanes * node.lanes // WIDENING:
            return best
        while block:
            for lane in range(LANES):
                lane_advantages[lane] = row[2 * block.move[lane]]
                lane_counts[lane] = row[2 * block.move[lane] + self.entries] + 1
            visits, weight = from_ints(block.visits), from_floats(lane_counts)
            weight = weight * most / (weight + most)
            worth = visits * all_for_chooser(node.turn, from_floats(block.mean))
            worth += weight * (usual + from_floats(lane_advantages))
            worth /= visits + weight + from_bytes(block.busy)
            worth = if_positive(from_bytes(block.proof), all_lanes(-1e9), worth + exploration / (visits + one))
            top = greatest(worth)
            if top > best_worth:
                best_worth, best = top, Child(block, find_lane(worth, top))
            block = following(blocks, block)
        return best

    cdef void weigh_untried(self, ChildBlock* blocks, ChildBlock* node, const Move* moves, int count,
                            float* priors) noexcept nogil:
        """Write priors that rise with the advantage, between 0 and 1. A move that has a lane gets 0."""
        cdef const float* row = advantages(self.path[self.depth]) + node.turn
        cdef ChildBlock* block = node if node.lanes else NULL
        cdef int i
        self.mark += 1
        while block:
            for i in range(LANES):
                if block.proof[i] != ABSENT:
                    self.marks[block.move[i]] = self.mark
            block = following(blocks, block)
        for i in range(count):
            priors[i] = 0 if self.marks[moves[i]] == self.mark else <float>0.5 + <float>0.25 * row[2 * moves[i]]
