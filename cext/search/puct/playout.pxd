# Playouts that give each player's return. `Game.playout` gives only the first player's.

from libc.stdint cimport uint64_t
from libc.string cimport memcpy

from trellis.cext.bits.random cimport Rng, below, weighted
from trellis.cext.game cimport (
    CHANCE, FOR_POINTS, MAX_MOVES, MAX_PLAYOUT_STEPS, MAX_STATE_WORDS, NOBODY, Game, Move, State, current_watch,
    is_overdue, set_watch,
)
from trellis.cext.rules.library cimport Library, Policy, Table
from trellis.cext.search.limits cimport Limits, NodeCounter, Watcher


cdef inline const Table* table_of(Game game):
    """The table whose own playouts serve, or NULL."""
    return &(<Library>game).table if type(game) is Library and (<Library>game).table.playout != NULL else NULL


cdef inline void write_draw(Game game, float* returns) noexcept nogil:
    cdef int player
    for player in range(game.player_count):
        returns[player] = 0 if game.traits & FOR_POINTS else <float>1 / max(game.player_count, 2)


cdef inline void step_at_random(Game game, const State* start, Rng* rng, float* returns) noexcept nogil:
    cdef uint64_t state[MAX_STATE_WORDS]
    cdef Move moves[MAX_MOVES]
    cdef double odds[MAX_MOVES]
    cdef int count, turn = game.turn(start)
    memcpy(state, start, game.state_size)
    for _ in range(MAX_PLAYOUT_STEPS):
        if turn == NOBODY:
            game.returns(state, returns)
            return
        if is_overdue(current_watch()):
            return
        count = game.moves(state, moves)
        if turn == CHANCE:
            game.odds(state, moves, count, odds)
        turn = game.play(state, moves[weighted(rng, odds, count) if turn == CHANCE else below(rng, count)])


cdef inline bint play_out(Game game, const Table* table, bint guided, Policy* policy, const State* state, Rng* rng,
                          Limits limits, NodeCounter* counter, float* returns) noexcept nogil:
    """Write the returns of a random game, which a policy may steer, and return whether there was time to finish it."""
    cdef Watcher watcher
    cdef bint wary = counter.wary
    write_draw(game, returns)
    if wary:
        limits.watch(counter, &watcher)
    if not table or game.failure is not None:
        step_at_random(game, state, rng, returns)
    elif policy:
        table.policy_playout(table, state, &rng.counter, returns, policy)
    elif guided and table.guided_playout:
        table.guided_playout(table, state, &rng.counter, returns)
    else:
        table.playout(table, state, &rng.counter, returns)
    if wary:
        set_watch(NULL)
    return not counter.cut
