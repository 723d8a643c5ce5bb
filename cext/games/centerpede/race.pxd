# How far each Queen is from the enemy home, going round what is in her way.
#
# A wave spreads forward from her head, one action at a time. Pieces move, so nothing stops it for good: it enters a
# clear cell in 1 action, a cell that her own side must first clear in 2, and an enemy's cell in 4.

from trellis.cext.bits.hex cimport CELLS, beside
from trellis.cext.bits.wide cimport Wide, any_cell, no_cells, one_cell
from trellis.cext.game cimport FIRST, SECOND
from trellis.cext.games.centerpede.rules cimport Board, ahead, chain_from, goal_of, room_for


cdef struct Wave:
    Wide reached
    Wide fronts[3]  # The cells just ahead of those that were reached 1, 2 and 3 actions ago
    Wide clear
    Wide not_enemy


cdef inline void start_wave(Wave* wave, const Board* board, int side) noexcept nogil:
    cdef int queen = board.queen[side]
    wave.reached = one_cell(queen)
    wave.fronts[0] = no_cells()
    wave.fronts[1] = no_cells()
    wave.fronts[2] = no_cells()
    wave.clear = room_for(board, side) & ~beside(board.chains[side] ^ chain_from(board, side, queen))
    wave.not_enemy = ~(board.workers[1 - side] | board.chains[1 - side])


cdef inline bint spread(Wave* wave, int side) noexcept nogil:
    """Spend one action, and return whether it was needed."""
    cdef bint short_of_goal = not any_cell(wave.reached & one_cell(goal_of(side)))
    cdef Wide front = ahead(wave.reached, side)
    wave.reached = wave.reached | wave.fronts[2] | wave.fronts[0] & wave.not_enemy | front & wave.clear
    wave.fronts[2] = wave.fronts[1]
    wave.fronts[1] = wave.fronts[0]
    wave.fronts[0] = front & CELLS
    return short_of_goal


cdef inline void measure_race(const Board* board, int* actions) noexcept nogil:
    """Write the actions that each side needs. The two waves share a loop, so that the processor overlaps them."""
    cdef Wave white, black
    cdef int white_actions = 0, black_actions = 0
    cdef bint white_runs = True, black_runs = True
    start_wave(&white, board, FIRST)
    start_wave(&black, board, SECOND)
    while white_runs | black_runs:
        white_runs = spread(&white, FIRST)
        black_runs = spread(&black, SECOND)
        white_actions += white_runs
        black_actions += black_runs
    actions[FIRST] = white_actions
    actions[SECOND] = black_actions


cdef inline bint arrives_first(const Board* board, const int* actions, int side) noexcept nogil:
    """Whether a side wins the race if both do nothing but run."""
    cdef int mover = board.side
    cdef int movers_turns = (actions[mover] - board.actions_left + 1) >> 1  # After this one
    cdef int others_turns = (actions[1 - mover] + 1) >> 1
    return (movers_turns < others_turns) == (side == mover)
