"""Proves forced wins, and how long they take.

The search answers one question, "can the attacker force a win within so many steps?", which is alpha-beta with a null
window and no evaluation. The attacker needs one move that wins; the defender, and chance, need one that does not lose.
Asking for both players and for several budgets gives the shortest win, the longest defence, or a draw.
"""

cimport cython
from libc.stdint cimport uint64_t
from libc.string cimport memcpy, memset

from trellis.cext.bits.atomic cimport prefetch
from trellis.cext.game cimport CHANCE, FIRST, NEVER, NOBODY, Game, Move, Outlook, State
from trellis.cext.search.limits cimport Limits, NodeCounter, may_step, may_visit
from trellis.cext.search.line cimport follow, root_of
from trellis.cext.search.memory cimport Region

cdef enum:
    MAX_BUDGET = 250
    UNKNOWN = 255  # In the table: no win is known or, as the lower bound, there is none.
    BLOCK = 8  # So many children of a node are made and looked up before any is searched.
    SMALLEST_TABLE = 4096
    CHECK_SHIFT = 22

# An entry is one word: the hash's top 42 bits, 6 for the budget that it was searched with, and 8 each for a lower and
# an upper bound on the steps that the win takes. A bucket has two: one for the larger budget, one for the latest.
cdef uint64_t SECOND_ATTACKS = 0x9E3779B97F4A7C15ULL


cdef struct Child:
    const State* state
    uint64_t key
    int turn
    int latest  # The most steps left in the game
    int distance  # The answer for it, or -1 while that is not known


cdef inline int lower_bound(uint64_t entry) noexcept nogil:
    return NEVER if entry >> 8 & 255 == UNKNOWN else entry >> 8 & 255


cdef inline int upper_bound(uint64_t entry) noexcept nogil:
    return NEVER if entry & 255 == UNKNOWN else entry & 255


cdef inline int one_more(int distance) noexcept nogil:
    return distance + (distance < NEVER)


@cython.final
cdef class Prover:
    cdef Game game
    cdef Region table, scratch
    cdef uint64_t* entries
    cdef size_t mask, stored
    cdef Limits limits
    cdef NodeCounter counter
    cdef int attacker
    cdef uint64_t salt
    cdef size_t stride, frame_size
    # Whether "neither side can force a win" may hide something other than a draw: chance, or a result between.
    cdef readonly bint inconclusive

    def __cinit__(self, Game game not None, size_t memory):
        cdef size_t entries = SMALLEST_TABLE
        while 2 * entries * sizeof(uint64_t) <= memory:
            entries *= 2
        self.game = game = follow(game, strict=False)
        self.table = Region(entries * sizeof(uint64_t))
        self.entries = <uint64_t*>self.table.start
        self.mask = SMALLEST_TABLE - 2
        self.stride = (game.state_size + 31) & -32
        self.frame_size = BLOCK * self.stride + (game.max_moves * (sizeof(float) + sizeof(Move)) + 31 & -32)
        self.scratch = Region((MAX_BUDGET + 1) * self.frame_size)

    def clear(self):
        self.mask = SMALLEST_TABLE - 2
        memset(self.entries, 0, SMALLEST_TABLE * sizeof(uint64_t))
        self.stored = self.inconclusive = 0

    def ask(self, bytes state, int attacker, int budget, Limits limits not None):
        """How many steps the attacker's win takes, or None if the limits ended the search.

        An answer within the budget is an upper bound, and one beyond it a lower bound. `math.inf` means never.
        """
        cdef const State* root = root_of(self.game, state)
        cdef Child child
        if not 0 <= attacker <= 1:
            raise ValueError(f"no player has the number {attacker}")
        if not 0 <= budget <= MAX_BUDGET:
            return None
        self.attacker, self.limits = attacker, limits
        self.salt = 0 if attacker == FIRST else SECOND_ATTACKS
        self.counter = limits.start_counter(True)
        may_step(limits, &self.counter)  # The caller may step between questions that need no search.
        with nogil:
            self.glance(&child, root, self.game.turn(root), budget)
            if child.distance < 0:
                child.distance = self.search(&child, budget, self.scratch.start)
            self.limits.flush(&self.counter)
        try:
            limits.check()
        except BaseException:
            self.clear()  # Rules that failed gave answers that mean nothing.
            raise
        return None if self.counter.stopped else float("inf") if child.distance == NEVER else child.distance

    cdef inline void glance(self, Child* child, const State* state, int turn, int budget) noexcept nogil:
        """Describe a state, with the answer if the rules give it without a search."""
        cdef Outlook outlook
        cdef float result
        if turn == NOBODY:
            result = self.game.result(state)
            self.inconclusive |= result != 0 and result != 0.5 and result != 1
            child.distance = 0 if result == 1 - self.attacker else NEVER
            return
        self.game.outlook(state, &outlook)
        cdef int soonest = outlook.soonest[self.attacker]
        if outlook.winner == 1 - self.attacker or soonest > outlook.latest or soonest >= NEVER:
            child.distance = NEVER
        elif outlook.winner == self.attacker or soonest > budget:
            child.distance = soonest
        else:
            child[0] = Child(state, self.game.hash(state) ^ self.salt, turn, outlook.latest, -1)
            prefetch(&self.entries[child.key & self.mask])

    cdef int search(self, const Child* node, int budget, char* frame) noexcept nogil:
        """The distance to the win, as `ask` means it."""
        cdef Child children[BLOCK]
        cdef Child* child
        cdef float* priors = <float*>(frame + BLOCK * self.stride)
        cdef Move* moves = <Move*>(priors + self.game.max_moves)
        cdef char* state
        cdef bint attacks = node.turn == self.attacker
        cdef int count, first, made, i, distance
        cdef int best = NEVER if attacks else 0  # The attacker takes the least distance, the others the greatest.
        if not may_visit(self.limits, &self.counter):
            return 0

        # 1. List the moves, the most promising first.
        if node.turn == CHANCE:
            self.inconclusive = True
            count = self.game.moves(node.state, moves)
        else:
            count = self.game.candidates(node.state, moves)
            if count > 1:
                self.game.priors(node.state, moves, count, priors)
                bring_best_forward(moves, priors, count)

        for first in range(0, count, 8):
            # 2. Make a block of children. The rules or the table may answer the question with one of them.
            made = 0
            for i in range(first, min(first + BLOCK, count)):
                if not may_step(self.limits, &self.counter):
                    return 0
                state = frame + made * self.stride
                memcpy(state, node.state, self.game.state_size)
                child = &children[made]
                self.glance(child, state, self.game.play(state, moves[i]), budget - 1)
                if child.distance < 0:
                    made += 1
                elif (child.distance < budget) == attacks:
                    return self.store(node, budget, one_more(child.distance))
                else:
                    best = min(best, child.distance) if attacks else max(best, child.distance)
            for i in range(made):
                children[i].distance = distance = self.recall(children[i].key, budget - 1)
                if distance >= 0 and (distance < budget) == attacks:
                    return self.store(node, budget, one_more(distance))

            # 3. Search the others.
            for i in range(made):
                distance = children[i].distance
                if distance < 0:
                    distance = self.search(&children[i], budget - 1, frame + self.frame_size)
                    if self.counter.stopped:
                        return 0
                    if (distance < budget) == attacks:
                        return self.store(node, budget, one_more(distance))
                best = min(best, distance) if attacks else max(best, distance)
        return self.store(node, budget, one_more(best))

    cdef inline int recall(self, uint64_t key, int budget) noexcept nogil:
        """The table's answer, or -1."""
        cdef uint64_t* bucket = &self.entries[key & self.mask]
        cdef uint64_t entry = bucket[0] if (bucket[0] ^ key) >> CHECK_SHIFT == 0 else bucket[1]
        if (entry ^ key) >> CHECK_SHIFT:
            return -1
        if lower_bound(entry) > budget:
            return lower_bound(entry)
        return upper_bound(entry) if upper_bound(entry) <= budget else -1

    cdef inline int store(self, const Child* node, int budget, int distance) noexcept nogil:
        """Keep an answer and return it."""
        cdef uint64_t* slot = &self.entries[node.key & self.mask]
        cdef uint64_t lower = 0, upper = UNKNOWN, effort = min(budget, 63)
        if (slot[0] ^ node.key) >> CHECK_SHIFT:
            slot += (slot[1] ^ node.key) >> CHECK_SHIFT == 0 or slot[0] >> 16 & 63 > effort
        if (slot[0] ^ node.key) >> CHECK_SHIFT == 0:
            lower, upper = slot[0] >> 8 & 255, slot[0] & 255
        if distance <= budget:
            upper = distance
        elif distance > node.latest or distance == NEVER:
            lower, distance = UNKNOWN, NEVER
        else:
            lower = min(distance, UNKNOWN - 1)
        slot[0] = node.key >> CHECK_SHIFT << CHECK_SHIFT | effort << 16 | lower << 8 | upper
        self.stored += 1
        if self.stored > self.mask:
            self.grow()
        return distance

    cdef void grow(self) noexcept nogil:
        """Double the table, so that a short proof stays in the cache. Each entry goes to both of its new places."""
        cdef size_t size = (self.mask + 2) * sizeof(uint64_t)
        self.stored = 0
        if 2 * size <= self.table.size:
            memcpy(self.table.start + size, self.table.start, size)
            self.mask = 2 * self.mask + 2


cdef inline void bring_best_forward(Move* moves, float* priors, int count) noexcept nogil:
    """Sort the first BLOCK places by insertion, and leave the rest in any order."""
    cdef int i, place
    cdef float prior
    cdef Move move
    for i in range(1, count):
        move, prior = moves[i], priors[i]
        place = min(i, BLOCK)
        moves[i], priors[i] = moves[place], priors[place]
        while place and priors[place - 1] < prior:
            moves[place], priors[place] = moves[place - 1], priors[place - 1]
            place -= 1
        moves[place], priors[place] = move, prior
