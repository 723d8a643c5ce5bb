# What no pruning and no prior may hide from the root of a search: a win in one step.

from libc.string cimport memcpy

from trellis.cext.game cimport MAX_MOVES, NOBODY, SECOND, Game, Move, Outlook, State
from trellis.cext.search.limits cimport Limits, NodeCounter, may_step


cdef inline bint wins_at_once(Game game, const State* state, int player, State* scratch,
                              Limits limits, NodeCounter* counter) noexcept nogil:
    """Whether `player`, who acts in a state, has a move that ends the game with a win. Chance has none.

    A no means nothing if the counter is `cut` afterwards.
    """
    cdef Move moves[MAX_MOVES]
    cdef Outlook outlook
    cdef int i
    if player > SECOND:
        return False
    game.outlook(state, &outlook)
    if outlook.winner != NOBODY or outlook.soonest[player] > 1:
        return outlook.winner == player and outlook.soonest[player] == 1
    for i in range(game.candidates(state, moves)):
        if not may_step(limits, counter):
            return False
        memcpy(scratch, state, game.state_size)
        if game.play(scratch, moves[i]) == NOBODY and game.result(scratch) == 1 - player:
            return True
    return False
