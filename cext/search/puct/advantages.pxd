# What one thread's playouts teach about moves, in a game without hints. As in mcts/amaf.pyx, a move's *advantage* is
# how much better than usual its player scored after making it, and it steers both the playouts and the selection.
# Here there is one table for the whole tree, and it is on the scale of scale.pxd.

from libc.stdint cimport uint32_t

from trellis.cext.game cimport CHANCE, MAX_PLAYERS, Move, player_for
from trellis.cext.rules.library cimport Policy, Table
from trellis.cext.search.puct.scale cimport Scale, span

cdef enum:
    MAX_TRACE = 512  # More than the depth of the tree
    LEAST_STEERED = 16  # Later steps tell little, and steering away from a pass would keep a playout from ending.
    LEAST_MOVES = 8  # With fewer, as to roll or to hold, a move's worth depends too much on the position.
    UNSEEN_GAMES = 4  # An advantage starts as if so many playouts had shown none.
    REMEMBERED = 32  # The most playouts that an advantage from an earlier search counts as


cdef struct Advantages:
    float* weights  # By entry (see game.h); NULL in a search that learns nothing
    float* counts
    uint32_t* marks  # The latest playout that counted an entry
    uint32_t entries, mark
    int players, steered
    float playouts
    float usual[MAX_PLAYERS]
    uint32_t trace[MAX_TRACE]  # The entries of a simulation: by ply, and then those of its playout


cdef inline bint can_be_steered(const Table* table) noexcept nogil:
    return table != NULL and table.policy_playout != NULL and table.priors == NULL and table.guided_playout == NULL


cdef inline size_t bytes_for(const Table* table) noexcept nogil:
    return 3 * sizeof(float) * table.action_count * table.player_count


cdef inline void lay_out(Advantages* learned, const Table* table, char* zeros) noexcept nogil:
    learned.players, learned.entries, learned.mark = table.player_count, table.action_count * table.player_count, 0
    learned.counts = <float*>zeros + learned.entries
    learned.marks = <uint32_t*>(learned.counts + learned.entries)


cdef inline void begin_search(Advantages* learned, int moves) noexcept nogil:
    """The root has so many moves."""
    cdef uint32_t entry
    learned.playouts, learned.steered = 0, LEAST_STEERED + moves // 2
    learned.weights = learned.counts - learned.entries if learned.counts != NULL and moves >= LEAST_MOVES else NULL
    for entry in range(learned.entries):
        learned.counts[entry] = min(learned.counts[entry], <float>REMEMBERED)


cdef inline uint32_t entry_of(const Advantages* learned, int turn, Move move) noexcept nogil:
    """Beyond the table for an outcome of chance."""
    return learned.entries if turn == CHANCE else <uint32_t>(move * learned.players + player_for(turn))


cdef inline float advantage(const Advantages* learned, int turn, Move move) noexcept nogil:
    cdef uint32_t entry = entry_of(learned, turn, move)
    return learned.weights[entry] if entry < learned.entries else 0


cdef inline Policy policy_at(Advantages* learned, int ply, int draws) noexcept nogil:
    return Policy(learned.weights, &learned.trace[0], draws, ply, min(ply + learned.steered, <int>MAX_TRACE))


cdef inline void learn(Advantages* learned, int length, const float* returns, const Scale* scale) noexcept nogil:
    """Credit the returns to the moves of the trace, to each only once."""
    cdef float surprise[MAX_PLAYERS]
    cdef uint32_t entry
    cdef int i
    learned.mark += 1
    learned.playouts += 1
    for i in range(learned.players):
        if learned.playouts == 1:
            learned.usual[i] = returns[i]
        surprise[i] = (returns[i] - learned.usual[i]) / span(scale, i)
        learned.usual[i] += (returns[i] - learned.usual[i]) / learned.playouts
    for i in range(min(length, <int>MAX_TRACE)):
        entry = learned.trace[i]
        if entry < learned.entries and learned.marks[entry] != learned.mark:
            learned.marks[entry] = learned.mark
            learned.counts[entry] += 1
            learned.weights[entry] += (
                (surprise[entry % learned.players] - learned.weights[entry]) / (learned.counts[entry] + UNSEEN_GAMES))
