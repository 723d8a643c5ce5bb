# The arithmetic of one MCTS node: which child to visit, and what the children say of their parent.
#
# Each function takes a node's first block, whose lock the caller holds.

from libc.math cimport sqrtf

from trellis.cext.bits.lanes cimport (
    LANES, Lanes, all_lanes, find_lane, from_bytes, from_floats, from_ints, greater, greatest, if_positive, total,
)
from trellis.cext.game cimport CHANCE, SECOND
from trellis.cext.search.mcts.tree cimport ABSENT, OPEN, SOLVED, ChildBlock


cdef struct Tuning:  # The tunables. engine/search/settings.py has their meanings and defaults.
    float exploration
    float widening
    float temperature
    float minimax
    float playout
    float rave
    int draws
    bint graph


cdef struct Child:
    ChildBlock* block  # NULL for no child
    int lane


cdef struct Summary:  # What a node tells its parent
    float mean
    float minimax
    int proof  # As in a ChildBlock


cdef inline ChildBlock* following(ChildBlock* blocks, ChildBlock* block) noexcept nogil:
    return &blocks[block.next] if block.next else NULL


cdef inline float for_chooser(int turn, float value) noexcept nogil:
    """Turns a first player's value into the chooser's, and back."""
    return 1 - value if turn == SECOND else value


cdef inline bint is_lost(const ChildBlock* node, Child child) noexcept nogil:
    return child.block.proof[child.lane] != OPEN and for_chooser(node.turn, child.block.mean[child.lane]) == 0


cdef inline bint is_vetted(Child child) noexcept nogil:
    return child.block.vetted >> child.lane & 1


cdef inline int count_playable(ChildBlock* blocks, ChildBlock* node) noexcept nogil:
    """How many of a player's moves have a lane and are not proven to lose."""
    cdef ChildBlock* block = node
    cdef int lane, count = 0
    while block:
        for lane in range(LANES):
            count += block.proof[lane] != ABSENT and not is_lost(node, Child(block, lane))
        block = following(blocks, block)
    return count


cdef inline Lanes all_for_chooser(int turn, Lanes values) noexcept nogil:
    return all_lanes(1) - values if turn == SECOND else values


cdef inline Lanes estimates(const ChildBlock* block, const Tuning* tuning) noexcept nogil:
    cdef Lanes mean = from_floats(block.mean)
    return mean + (from_floats(block.minimax) - mean) * all_lanes(tuning.minimax)


cdef inline Child select(ChildBlock* blocks, ChildBlock* node, const Tuning* tuning) noexcept nogil:
    """The unproven child to visit, or none if the node should be widened first.

    A player takes the greatest `estimate + exploration * prior * sqrt(N) / (1 + n)`. The best move without a lane
    competes too, with an estimate `widening` below the best. Chance takes the outcome most behind its share of visits.
    """
    cdef Child best = Child(NULL, 0)
    cdef ChildBlock* block = node
    cdef Lanes bonus, estimate, worth, closed, busy, never = all_lanes(-1e9), best_estimate = never
    cdef float exploration = tuning.exploration * sqrtf(node.total + 1), top, best_worth = -1e9
    while block:
        closed, busy = from_bytes(block.proof), from_bytes(block.busy)
        worth = bonus = from_floats(block.prior) * all_lanes(exploration) / (from_ints(block.visits) + all_lanes(1))
        if node.turn != CHANCE:
            estimate = all_for_chooser(node.turn, estimates(block, tuning))
            best_estimate = greater(best_estimate, if_positive(closed, never, estimate))
            # Another thread's simulation counts as a loss until it is back.
            worth = estimate + bonus - busy * estimate / (from_ints(block.visits) + all_lanes(1))
        worth = if_positive(closed, never, worth)
        top = greatest(worth)
        if top > best_worth:
            best_worth, best = top, Child(block, find_lane(worth, top))
        block = following(blocks, block)
    if node.next_prior >= 0 and greatest(best_estimate) - tuning.widening + exploration * node.next_prior > best_worth:
        best.block = NULL
    return best


cdef inline Summary summarize(ChildBlock* blocks, ChildBlock* node) noexcept nogil:
    """A node's values, worked out anew from its children's, so that a proof corrects them at once."""
    cdef ChildBlock* block = node
    cdef Lanes proof, weight, minimax, mean, nothing = all_lanes(0)
    cdef Lanes weights = nothing, means = nothing, best = nothing, best_proven = nothing, unproven = nothing
    cdef Summary summary
    while block:
        proof = from_bytes(block.proof)
        unproven = greater(unproven, if_positive(proof, nothing, all_lanes(1)))
        if node.turn == CHANCE:
            weight = from_floats(block.prior)
            means += weight * from_floats(block.mean)
            best += weight * from_floats(block.minimax)
        else:
            minimax = all_for_chooser(node.turn, from_floats(block.minimax))
            minimax = if_positive(all_lanes(ABSENT) - proof, minimax, nothing)
            mean = all_for_chooser(node.turn, from_floats(block.mean))
            weight = if_positive(proof, nothing, from_ints(block.visits))
            means += weight * mean
            best = greater(best, minimax)
            best_proven = greater(best_proven, if_positive(proof, minimax, nothing))
        weights += weight
        block = following(blocks, block)

    cdef bint complete = greatest(unproven) == 0 and node.next_prior < 0
    cdef float floor = greatest(best_proven), own_weight = 1 + node.inherited
    if node.turn == CHANCE:
        summary = Summary(total(means) / total(weights), total(best) / total(weights), OPEN)
        if node.inherited:
            summary.mean += (node.own - summary.mean) * own_weight / (own_weight + node.total)
    else:
        summary.mean = (total(means) + own_weight * for_chooser(node.turn, node.own)) / (total(weights) + own_weight)
        summary.mean = max(floor, summary.mean)
        summary = Summary(for_chooser(node.turn, summary.mean), for_chooser(node.turn, greatest(best)), OPEN)
    return prove(blocks, node, summary.minimax) if complete or floor == 1 else summary


cdef inline Summary prove(ChildBlock* blocks, ChildBlock* node, float value) noexcept nogil:
    """The summary of a node whose value is exact: with the shortest win, or the longest defence, if it is one."""
    cdef ChildBlock* block = node
    cdef int lane, shortest = SOLVED, longest = OPEN
    cdef bint alike = True
    while block:
        for lane in range(LANES):
            if block.proof[lane] != ABSENT:
                alike &= block.minimax[lane] == node.minimax[0]
                longest = max(longest, block.proof[lane])
                if block.proof[lane] != OPEN and for_chooser(node.turn, block.minimax[lane]) == 1:
                    shortest = min(shortest, block.proof[lane])
        block = following(blocks, block)
    if node.turn != CHANCE and shortest < SOLVED:
        return Summary(value, value, min(shortest + 1, SOLVED))
    if alike:
        return Summary(node.minimax[0], node.minimax[0], min(longest + 1, SOLVED))
    return Summary(value, value, SOLVED)
