# The arithmetic of one node: which child to visit, and what the children say of their parent.
#
# The caller holds the node's lock.

from libc.float cimport FLT_MAX
from libc.math cimport INFINITY, expf, fabsf, logf, sqrtf

from trellis.cext.game cimport CHANCE, MAX_PLAYERS, player_for
from trellis.cext.search.puct.advantages cimport Advantages, advantage
from trellis.cext.search.puct.scale cimport Scale, is_win, span
from trellis.cext.search.puct.tree cimport FAR, OPEN, PROVEN, UNSEEN, Edge, Node, edge_at

cdef enum:  # Where the value of a leaf comes from
    PLAYOUTS = 0
    EVALUATOR = 1  # A compiled one, which answers at once
    BATCHES = 2  # The leaf waits for its answer.


cdef struct Tuning:  # engine/search/puct.py has the defaults.
    int source
    float exploration
    float widening
    float temperature
    float minimax
    float rave
    int draws


cdef struct Summary:  # What a node tells its parent
    int status
    int steps  # From the node to the end
    float values[MAX_PLAYERS]


# These loops have a fixed count, so that they are unrolled, and sums stay in registers.

cdef inline void add_values(double* sums, const float* values, double weight, int players) noexcept nogil:
    cdef int player
    for player in range(MAX_PLAYERS):
        if player == players:
            break
        sums[player] += weight * values[player]


cdef inline void copy_values(float* target, const float* values, int players) noexcept nogil:
    cdef int player
    for player in range(MAX_PLAYERS):
        if player < players:
            target[player] = values[player]


cdef inline void blend(float* target, const float* values, float share, int players) noexcept nogil:
    cdef int player
    for player in range(players):
        target[player] += share * (values[player] - target[player])


cdef inline void record(Edge* edge, const Summary* summary, int players) noexcept nogil:
    if edge.status != PROVEN and summary.status != UNSEEN:
        edge.status, edge.steps = summary.status, min(summary.steps + 1, FAR)
        copy_values(edge.values, summary.values, players)


cdef inline void set_priors(Node* node, float* logits, float temperature) noexcept nogil:
    """Give the edges the softmax of their logits. No prior is so small that its move would never be tried."""
    cdef float best = logits[0], total = 0
    cdef int slot
    for slot in range(node.count):
        best = max(best, logits[slot])
    for slot in range(node.count):
        logits[slot] = 1 if logits[slot] == best else expf(max((logits[slot] - best) / temperature, <float>-12))
        total += logits[slot]
    for slot in range(node.count):
        edge_at(node, slot).prior = logits[slot] / total


cdef inline bint takes_visits(const Edge* edge) noexcept nogil:
    """A leaf takes one simulation at a time."""
    return (edge.status != PROVEN) & ((edge.child != 0) | (edge.busy == 0))


cdef inline Edge* select_outcome(Node* node) noexcept nogil:
    """The outcome that is most behind its share of the visits."""
    cdef Edge* best = NULL
    cdef Edge* edge
    cdef float worth, best_worth = 0
    cdef int slot
    for slot in range(node.listed):
        edge = edge_at(node, slot)
        worth = edge.prior / (edge.visits + edge.busy + <float>0.5)
        if takes_visits(edge) and (worth > best_worth or not best):
            best, best_worth = edge, worth
    return best


cdef inline Edge* select(Node* node, const Tuning* tuning, const Scale* scale,
                         const Advantages* learned) noexcept nogil:
    """The child to visit, or NULL if all are proven or waited for.

    A player takes the greatest `value + exploration * prior * sqrt(N) / (1 + n)`. Playouts are too noisy for that,
    and get `value + exploration * sqrt(prior * sqrt(8 * count) * ln N / (1 + n))`, which with eight equal priors is
    UCB, and explores more with fewer moves. An unseen move is taken to be worth `widening` less than the node, and a
    simulation that is not back yet counts as the worst result.
    Where advantages are learned, a move has `rave` more visits, which scored the node's value and its advantage.
    """
    if node.turn == CHANCE:
        return select_outcome(node)
    cdef int slot, best = -1, player = player_for(node.turn)
    cdef bint noisy = tuning.source == PLAYOUTS
    cdef float unit = span(scale, player), urgency = node.mean - tuning.widening * unit
    cdef float exploration = unit * tuning.exploration * sqrtf(
        sqrtf(8 * node.count) * logf(node.visits + 2) if noisy else node.visits + 1)
    cdef float share, worth, hunch, best_worth = -INFINITY
    cdef Edge* edge
    for slot in range(node.listed):
        edge = edge_at(node, slot)
        share = <float>1 / (edge.visits + edge.busy + 1)
        worth = urgency if edge.status == UNSEEN else edge.values[player]
        if learned.weights:
            hunch = node.mean + unit * advantage(learned, node.turn, edge.move)
            worth += (hunch - worth) * tuning.rave / (tuning.rave + edge.visits)
        if edge.busy:
            worth -= edge.busy * share * max(worth - scale.low[player], <float>0)
        worth += exploration * (sqrtf(edge.prior * share) if noisy else edge.prior * share)
        # Which is best cannot be predicted, so nothing branches on it. A NaN from faulty rules counts as the least.
        worth = (worth if worth > -FLT_MAX else -FLT_MAX) if takes_visits(edge) else -INFINITY
        best = slot if worth > best_worth else best
        best_worth = worth if worth > best_worth else best_worth
    return edge_at(node, best) if best >= 0 else NULL


cdef inline void summarize(Node* node, const Tuning* tuning, const Scale* scale, Summary* summary) noexcept nogil:
    """A node's values, worked out anew from its children's, so that a proof corrects them at once."""
    summary.status, summary.steps = OPEN, 0
    if node.turn == CHANCE:
        summarize_chance(node, tuning, scale.players, summary)
    else:
        summarize_choice(node, tuning, scale, summary)
        node.mean = summary.values[player_for(node.turn)]
    node.proven = summary.status == PROVEN


cdef inline void summarize_chance(Node* node, const Tuning* tuning, int players, Summary* summary) noexcept nogil:
    """The expectation over the outcomes that were seen. An evaluation of the node itself stands in for the rest."""
    cdef double sums[MAX_PLAYERS]
    cdef double seen = 0
    cdef int slot, player, proven = 0
    cdef Edge* edge
    for player in range(MAX_PLAYERS):
        sums[player] = 0
    for slot in range(node.listed):
        edge = edge_at(node, slot)
        if edge.status != UNSEEN:
            seen += edge.prior
            proven += edge.status == PROVEN
            summary.steps = max(summary.steps, <int>edge.steps)
            add_values(sums, edge.values, edge.prior, players)
    for player in range(players):
        summary.values[player] = sums[player] / seen if seen else node.own[player]
    if proven == node.count:
        summary.status = PROVEN
    elif not seen and not node.weight:
        summary.status = UNSEEN
    else:
        if tuning.source == EVALUATOR and node.listed < node.count:
            blend(summary.values, node.own, 1 - seen, players)
        if node.weight:
            blend(summary.values, node.own, node.weight / (node.weight + node.visits), players)


cdef inline void summarize_choice(Node* node, const Tuning* tuning, const Scale* scale,
                                  Summary* summary) noexcept nogil:
    """The mean over the visits, moved by `minimax` towards the best child, and never below a proven one."""
    cdef double sums[MAX_PLAYERS]
    cdef double weight = node.weight
    cdef int slot, player, proven = 0, mover = player_for(node.turn), players = scale.players
    cdef Edge* best = NULL
    cdef Edge* sure = NULL
    cdef Edge* edge
    for player in range(MAX_PLAYERS):
        sums[player] = weight * node.own[player]
    for slot in range(node.listed):
        edge = edge_at(node, slot)
        if edge.status == PROVEN:
            proven += 1
            if not sure or is_better_proof(edge, sure, mover):
                sure = edge
        elif edge.status == OPEN:
            weight += edge.visits
            add_values(sums, edge.values, edge.visits, players)
            if tuning.minimax != 0 and (not best or edge.values[mover] > best.values[mover]):
                best = edge

    if sure and is_win(scale, mover, sure.values):
        summary.status, summary.steps = PROVEN, sure.steps
        copy_values(summary.values, sure.values, players)
    elif proven == node.count:
        average_equals(node, sure, players, summary)
    else:
        for player in range(players):
            summary.values[player] = sums[player] / weight if weight else node.own[player]
        if best:
            blend(summary.values, best.values, tuning.minimax, players)
        if sure and sure.values[mover] > summary.values[mover]:
            copy_values(summary.values, sure.values, players)


cdef inline bint is_better_proof(const Edge* edge, const Edge* other, int mover) noexcept nogil:
    """Of two that are worth the same, the shorter is better, unless they lose."""
    if edge.values[mover] != other.values[mover]:
        return edge.values[mover] > other.values[mover]
    return edge.steps < other.steps if edge.values[mover] else edge.steps > other.steps


cdef inline void average_equals(Node* node, const Edge* best, int players, Summary* summary) noexcept nogil:
    """Prove a node whose children are all proven. Its player picks at random among those as good as the best."""
    cdef double sums[MAX_PLAYERS]
    cdef int slot, player, equals = 0, mover = player_for(node.turn)
    cdef float least = best.values[mover] - <float>1e-6 * fabsf(best.values[mover])
    cdef Edge* edge
    for player in range(MAX_PLAYERS):
        sums[player] = 0
    for slot in range(node.count):
        edge = edge_at(node, slot)
        if not edge.values[mover] < least:
            equals += 1
            add_values(sums, edge.values, 1, players)
    summary.status, summary.steps = PROVEN, best.steps
    for player in range(players):
        summary.values[player] = sums[player] / equals
