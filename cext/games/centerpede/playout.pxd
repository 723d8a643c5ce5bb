# Random games of Centerpede: uniform ones, played without listing any moves, and short guided ones.

from trellis.cext.bits.logistic cimport sigmoid
from trellis.cext.bits.random cimport Rng, below
from trellis.cext.bits.wide cimport Wide, count_cells, nth_cell
from trellis.cext.game cimport FIRST, MAX_PLAYOUT_STEPS, NOBODY, SECOND, Move, Playout, finished
from trellis.cext.games.centerpede.evaluation cimport TERMS, write_terms
from trellis.cext.games.centerpede.priors cimport write_priors
from trellis.cext.games.centerpede.rules cimport KINDS, MOST_MOVES, Board, act, list_moves, play_move, targets_of
from trellis.cext.games.centerpede.tactics cimport Win, win_in_turn


cdef enum:
    GUIDED_TURNS = 2  # Counting the one under way
    GUIDED_DRAWS = 6  # A guided action is the best by its prior of this many random ones.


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


cdef inline Move sensible_move(const Board* board, Rng* rng) noexcept nogil:
    cdef Move moves[MOST_MOVES]
    cdef Move drawn[GUIDED_DRAWS]
    cdef float priors[GUIDED_DRAWS]
    cdef int i, best = 0, count = list_moves(board, moves)
    for i in range(GUIDED_DRAWS):
        drawn[i] = moves[below(rng, count)]
    write_priors(board, drawn, GUIDED_DRAWS, priors)
    for i in range(1, GUIDED_DRAWS):
        best = i if priors[i] > priors[best] else best
    return drawn[best]


cdef inline Playout short_playout(const Board* start, Rng* rng) noexcept nogil:
    """Play a few turns, missing no win within one, and then ask the evaluation."""
    cdef Board board = start[0]
    cdef float terms[TERMS]
    cdef double logit = 0
    cdef int i, steps, length = board.actions_left + 2 * (GUIDED_TURNS - 1)
    cdef Win win
    for steps in range(length + 1):
        win = win_in_turn(&board)
        if win.actions:
            return finished(board.side == FIRST, steps + win.actions)
        if steps < length and play_move(&board, sensible_move(&board, rng)) == NOBODY:
            return finished(board.winner == FIRST, steps + 1)
    write_terms(&board, terms)
    for i in range(TERMS):
        logit += terms[i]
    return finished(sigmoid(<double>logit), length)
