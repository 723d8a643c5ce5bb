# The arithmetic of one MCTS node: which child to visit, and what the children say of their parent.
#
# Each function takes a node's first brood, whose lock the caller holds.

from libc.math cimport sqrtf

from trellis.cext.bits.lanes cimport (
    LANES, Lanes, all_lanes, find_lane, from_bytes, from_floats, from_ints, greater, greatest, if_positive, total,
)
from trellis.cext.game cimport CHANCE, SECOND
from trellis.cext.search.mcts.tree cimport ABSENT, OPEN, SETTLED, Brood


cdef struct Tuning:  # The tunables. engine/search/settings.py has their meanings and defaults.
    float exploration
    float widening
    float temperature
    float minimax
    float playout


cdef struct Child:
    Brood* brood  # NULL for no child
    int lane


cdef struct Summary:  # What a node tells its parent
    float mean
    float minimax
    int proof  # As in a Brood


cdef inline Brood* following(Brood* broods, Brood* brood) noexcept nogil:
    return &broods[brood.next] if brood.next else NULL


cdef inline float for_chooser(int turn, float value) noexcept nogil:
    """Turns a first player's value into the chooser's, and back."""
    return 1 - value if turn == SECOND else value


cdef inline bint is_lost(const Brood* node, Child child) noexcept nogil:
    return child.brood.proof[child.lane] != OPEN and for_chooser(node.turn, child.brood.mean[child.lane]) == 0


cdef inline bint is_vetted(Child child) noexcept nogil:
    return child.brood.vetted >> child.lane & 1


cdef inline int count_playable(Brood* broods, Brood* node) noexcept nogil:
    """How many of a player's moves have a lane and are not proven to lose."""
    cdef Brood* brood = node
    cdef int lane, count = 0
    while brood:
        for lane in range(LANES):
            count += brood.proof[lane] != ABSENT and not is_lost(node, Child(brood, lane))
        brood = following(broods, brood)
    return count


cdef inline Lanes all_for_chooser(int turn, Lanes values) noexcept nogil:
    return all_lanes(1) - values if turn == SECOND else values


cdef inline Lanes estimates(const Brood* brood, const Tuning* tuning) noexcept nogil:
    cdef Lanes mean = from_floats(brood.mean)
    return mean + (from_floats(brood.minimax) - mean) * all_lanes(tuning.minimax)


cdef inline Child select(Brood* broods, Brood* node, const Tuning* tuning) noexcept nogil:
    """The unproven child to visit, or none if the node should be widened first.

    A player takes the greatest `estimate + exploration * prior * sqrt(N) / (1 + n)`. The best move without a lane
    competes too, with an estimate `widening` below the best. Chance takes the outcome most behind its share of visits.
    """
    cdef Child best = Child(NULL, 0)
    cdef Brood* brood = node
    cdef Lanes bonus, estimate, worth, closed, busy, never = all_lanes(-1e9), best_estimate = never
    cdef float boldness = tuning.exploration * sqrtf(node.total + 1), top, best_worth = -1e9
    while brood:
        closed, busy = from_bytes(brood.proof), from_bytes(brood.busy)
        worth = bonus = from_floats(brood.prior) * all_lanes(boldness) / (from_ints(brood.visits) + all_lanes(1))
        if node.turn != CHANCE:
            estimate = all_for_chooser(node.turn, estimates(brood, tuning))
            best_estimate = greater(best_estimate, if_positive(closed, never, estimate))
            # Another thread's simulation counts as a loss until it is back.
            worth = estimate + bonus - busy * estimate / (from_ints(brood.visits) + all_lanes(1))
        worth = if_positive(closed, never, worth)
        top = greatest(worth)
        if top > best_worth:
            best_worth, best = top, Child(brood, find_lane(worth, top))
        brood = following(broods, brood)
    if node.next_prior >= 0 and greatest(best_estimate) - tuning.widening + boldness * node.next_prior > best_worth:
        best.brood = NULL
    return best


cdef inline Summary summarize(Brood* broods, Brood* node) noexcept nogil:
    """A node's values, worked out anew from its children's, so that a proof corrects them at once."""
    cdef Brood* brood = node
    cdef Lanes proof, weight, minimax, mean, nothing = all_lanes(0)
    cdef Lanes weights = nothing, means = nothing, best = nothing, best_proven = nothing, unproven = nothing
    cdef Summary summary
    while brood:
        proof = from_bytes(brood.proof)
        unproven = greater(unproven, if_positive(proof, nothing, all_lanes(1)))
        if node.turn == CHANCE:
            weight = from_floats(brood.prior)
            means += weight * from_floats(brood.mean)
            best += weight * from_floats(brood.minimax)
        else:
            minimax = all_for_chooser(node.turn, from_floats(brood.minimax))
            minimax = if_positive(all_lanes(ABSENT) - proof, minimax, nothing)
            mean = all_for_chooser(node.turn, from_floats(brood.mean))
            weight = if_positive(proof, nothing, from_ints(brood.visits))
            means += weight * mean
            best = greater(best, minimax)
            best_proven = greater(best_proven, if_positive(proof, minimax, nothing))
        weights += weight
        brood = following(broods, brood)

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
    return prove(broods, node, summary.minimax) if complete or floor == 1 else summary


cdef inline Summary prove(Brood* broods, Brood* node, float value) noexcept nogil:
    """The summary of a node whose value is exact: with the shortest win, or the longest defence, if it is one."""
    cdef Brood* brood = node
    cdef int lane, shortest = SETTLED, longest = OPEN
    cdef bint alike = True
    while brood:
        for lane in range(LANES):
            if brood.proof[lane] != ABSENT:
                alike &= brood.minimax[lane] == node.minimax[0]
                longest = max(longest, brood.proof[lane])
                if brood.proof[lane] != OPEN and for_chooser(node.turn, brood.minimax[lane]) == 1:
                    shortest = min(shortest, brood.proof[lane])
        brood = following(broods, brood)
    if node.turn != CHANCE and shortest < SETTLED:
        return Summary(value, value, min(shortest + 1, SETTLED))
    if alike:
        return Summary(node.minimax[0], node.minimax[0], min(longest + 1, SETTLED))
    return Summary(value, value, SETTLED)
