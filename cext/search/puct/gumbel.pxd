# Gumbel selection at the root (Danihelka et al. 2022), which improves the policy even with a few simulations.
#
# Sixteen moves are drawn without replacement by their priors. They get equal visits, the worse half is dropped, and so
# on until the simulations are spent. A move's score is `gumbel + logit + (50 + most visits) * value / 2`.

from libc.math cimport INFINITY, expf, log, logf

from trellis.cext.bits.random cimport Rng, uniform
from trellis.cext.game cimport player_for
from trellis.cext.search.puct.node cimport is_better_proof, takes_visits
from trellis.cext.search.puct.scale cimport Scale, is_win, span
from trellis.cext.search.puct.tree cimport PROVEN, UNSEEN, Edge, Node, edge_at

cdef enum:
    CONTENDERS = 16


cdef struct Contender:
    int slot
    float gumbel
    float score


cdef struct Halving:
    int simulations  # 0 where the root selects as other nodes do
    int count  # Of the contenders that are left; 0 before they are drawn
    int phases
    int due  # The visits that each should have by the end of this phase
    Contender contenders[CONTENDERS + 1]


cdef inline void start_halving(Halving* halving, int simulations) noexcept nogil:
    halving.simulations, halving.count, halving.due = simulations, 0, 0


cdef inline float value_weight(Node* root, const Scale* scale) noexcept nogil:
    cdef int slot, most = 0
    for slot in range(root.count):
        most = max(most, edge_at(root, slot).visits)
    return <float>0.5 * (50 + most) / span(scale, player_for(root.turn))


cdef inline float improved_logit(Node* root, const Edge* edge, const Scale* scale, float weight) noexcept nogil:
    """An unseen move is taken to be worth what the root is. No prior outweighs a proven win or loss."""
    cdef int mover = player_for(root.turn)
    cdef float logit = logf(edge.prior)
    if edge.status == PROVEN and not scale.for_points:
        logit += 30 if is_win(scale, mover, edge.values) else -30 if edge.values[mover] == 0 else 0
    return logit if edge.status == UNSEEN else logit + weight * (edge.values[mover] - root.mean)


cdef inline void insert(Halving* halving, int count, Contender contender) noexcept nogil:
    """Put one in its place among the first `count`, which are in order."""
    while count and halving.contenders[count - 1].score < contender.score:
        halving.contenders[count] = halving.contenders[count - 1]
        count -= 1
    halving.contenders[count] = contender


cdef inline void draw_contenders(Halving* halving, Node* root, const Scale* scale, Rng* rng) noexcept nogil:
    cdef int slot, most = min(max(halving.simulations, 2), CONTENDERS)
    cdef float gumbel
    for slot in range(root.count):
        gumbel = -log(-log(max(uniform(rng), 1e-300)))
        insert(halving, halving.count,
               Contender(slot, gumbel, gumbel + improved_logit(root, edge_at(root, slot), scale, 0)))
        halving.count = min(halving.count + 1, most)
    halving.phases = 1
    while 1 << halving.phases < halving.count:
        halving.phases += 1


cdef inline void rank_contenders(Halving* halving, Node* root, const Scale* scale) noexcept nogil:
    cdef float weight = value_weight(root, scale)
    cdef Contender contender
    cdef int place
    for place in range(halving.count):
        contender = halving.contenders[place]
        contender.score = contender.gumbel + improved_logit(root, edge_at(root, contender.slot), scale, weight)
        insert(halving, place, contender)


cdef inline Edge* least_visited(Halving* halving, Node* root) noexcept nogil:
    cdef Edge* best = NULL
    cdef Edge* edge
    cdef int place
    for place in range(halving.count):
        edge = edge_at(root, halving.contenders[place].slot)
        if takes_visits(edge) and (not best or edge.visits < best.visits):
            best = edge
    return best


cdef inline Edge* next_contender(Halving* halving, Node* root, const Scale* scale, Rng* rng) noexcept nogil:
    """The move to visit, or NULL if all that are left are proven."""
    if not halving.count:
        draw_contenders(halving, root, scale, rng)
    cdef Edge* edge = least_visited(halving, root)
    if edge and edge.visits < halving.due:
        return edge
    if halving.due:
        rank_contenders(halving, root, scale)
        halving.count = min(halving.count, max((halving.count + 1) // 2, 2))
    halving.due += max(halving.simulations // (halving.phases * halving.count), 1)
    return least_visited(halving, root)


cdef inline Edge* winner(Halving* halving, Node* root, const Scale* scale, Rng* rng) noexcept nogil:
    """The best of the contenders. But a proven win comes first, and a proven loss last."""
    cdef int slot, mover = player_for(root.turn)
    cdef Edge* edge
    if not halving.count:
        draw_contenders(halving, root, scale, rng)
    rank_contenders(halving, root, scale)
    cdef Edge* best = edge_at(root, halving.contenders[0].slot)
    for slot in range(root.count):
        edge = edge_at(root, slot)
        if best.status != PROVEN:
            if edge.status == PROVEN and is_win(scale, mover, edge.values):
                best = edge
        elif edge.status == PROVEN:
            if is_better_proof(edge, best, mover):
                best = edge
        elif not scale.for_points and not best.values[mover]:
            best = edge
    return best


cdef inline void improved_policy(Node* root, const Scale* scale, float* policy) noexcept nogil:
    cdef float best = -INFINITY, total = 0, weight = value_weight(root, scale)
    cdef int slot
    for slot in range(root.count):
        policy[slot] = improved_logit(root, edge_at(root, slot), scale, weight)
        best = max(best, policy[slot])
    for slot in range(root.count):
        policy[slot] = expf(policy[slot] - best)
        total += policy[slot]
    for slot in range(root.count):
        policy[slot] /= total
