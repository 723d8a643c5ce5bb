# Puts each player's returns on a scale from 0 to 1, so that one weight of exploration fits all games.
#
# In a game with a winner, 1 is the player's share of a win. In a game for points, the scale runs from the least to
# the most that the search has seen (Schrittwieser et al. 2020).

from libc.math cimport INFINITY

from trellis.cext.game cimport MAX_PLAYERS


cdef struct Scale:
    int players
    bint for_points
    float wins[MAX_PLAYERS]  # The most that each can get; infinite in a game for points
    float low[MAX_PLAYERS]
    float high[MAX_PLAYERS]


cdef inline Scale scale_for(list wins):
    cdef Scale scale
    cdef int player
    scale.players, scale.for_points = len(wins), wins[0] == INFINITY
    for player in range(scale.players):
        scale.wins[player] = wins[player]
    forget_range(&scale)
    return scale


cdef inline void forget_range(Scale* scale) noexcept nogil:
    cdef int player
    for player in range(scale.players):
        scale.low[player] = INFINITY if scale.for_points else 0
        scale.high[player] = -INFINITY if scale.for_points else scale.wins[player]


cdef inline void widen_range(Scale* scale, const float* values) noexcept nogil:
    cdef int player
    for player in range(scale.players if scale.for_points else 0):
        scale.low[player] = min(scale.low[player], values[player])
        scale.high[player] = max(scale.high[player], values[player])


cdef inline float span(const Scale* scale, int player) noexcept nogil:
    """The difference of returns that counts as 1."""
    return scale.high[player] - scale.low[player] if scale.high[player] > scale.low[player] else 1


cdef inline bint is_win(const Scale* scale, int player, const float* values) noexcept nogil:
    """Whether a player could get no more. A third is a third, however it was rounded."""
    return values[player] >= scale.wins[player] * <float>0.9999998
