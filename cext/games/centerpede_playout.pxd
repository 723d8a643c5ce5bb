# Random games of Centerpede, played without listing any moves.

from trellis.cext.bits.random cimport Rng, below
from trellis.cext.bits.wide cimport Wide, count_cells, has_cell, nth_cell
from trellis.cext.game cimport FIRST, MAX_PLAYOUT_STEPS, NOBODY, SECOND, Playout, finished
from trellis.cext.games.centerpede_rules cimport (
    GROW, KINDS, REMOVE, SLIDE, Board, act, targets_of,
)


cdef inline bint act_at_random(Board* board, int side, Rng* rng) noexcept nogil:
    """Make one of a side's legal actions, each as likely as any other. Return False if it has none."""
    cdef Wide targets[KINDS]
    cdef int before[KINDS]
    cdef int kind, drawn, total = 0, chosen = 0
    for kind in range(KINDS):
        targets[kind] = targets_of(board, side, kind)
        before[kind] = total
        total += count_cells(targets[kind])
    if not total:
        return False
    drawn = below(rng, total)
    for kind in range(1, KINDS):
        chosen += drawn >= before[kind]
    act(board, side, chosen, nth_cell(targets[chosen], drawn - before[chosen]))
    return True


cdef inline int play_random_turn(Board* board, int side, int actions, Rng* rng) noexcept nogil:
    """Return how many actions were made."""
    cdef int made
    for made in range(actions):
        if not act_at_random(board, side, rng):
            board.winner = 1 - side
            return made
        if board.winner != NOBODY:
            return made + 1
    return actions


cdef inline Playout uniform_playout(const Board* start, Rng* rng) noexcept nogil:
    cdef Board board = start[0]
    cdef Rng local = rng[0]
    cdef int steps = 0, side = board.side, actions = board.actions_left
    while board.winner == NOBODY and steps < MAX_PLAYOUT_STEPS:
        # With the side as a constant, the compiler makes a copy of the rules for each direction of play.
        if side == FIRST:
            steps += play_random_turn(&board, FIRST, actions, &local)
        else:
            steps += play_random_turn(&board, SECOND, actions, &local)
        side, actions = 1 - side, 2
    rng[0] = local
    return finished(0.5 if board.winner == NOBODY else board.winner == FIRST, steps)
