# How promising a move of Centerpede looks before any search, as a logit.
#
# The weights come from a softmax regression on the moves that a search chose in self-play. They are in thousandths,
# since a compiler turns the product of a float and a condition into a branch that cannot be predicted.

from trellis.cext.bits.hex cimport AROUND, Contact, beside, distance, is_between
from trellis.cext.bits.wide cimport Wide, any_cell, count_cells, has_cell, one_cell
from trellis.cext.game cimport Move
from trellis.cext.games.centerpede.rules cimport (
    GROW, REMOVE, SLIDE, Board, ahead, beyond, empty_cells, goal_of, kind_of, link_at, progress,
    slide_targets, target_of, worker_behind,
)
from trellis.cext.games.centerpede.tactics cimport contact_ahead, cornered_pieces, fillable_by


cdef struct Survey:  # What the priors of one position share, as its mover sees it
    Wide empty
    Wide last_exit  # The mover's pieces that have one move
    Wide own_exits  # Of its heads
    Wide escorts  # The cells beside its heads
    Contact onward  # The cells from which a worker could step on
    Wide head_traps  # Cells to block so that an enemy head is stuck
    Wide worker_traps
    Wide prey_exits  # Of the enemy Queen
    Wide prey_approaches  # One step from those
    Wide contested  # What the enemy can block with one action
    int hunt  # The worth of blocking one of `prey_exits`, beyond that of any trap
    int flight  # The worth of moving the own Queen
    int dash  # The worth of bringing her one cell nearer to her goal
    int alarm  # The worth of getting in the way of the enemy Queen


cdef inline void survey_board(const Board* board, Survey* survey) noexcept nogil:
    cdef int side = board.side, enemy = 1 - side, queen = board.queen[side], prey = board.queen[enemy]
    cdef Wide cornered = cornered_pieces(board, enemy).last_exit, enemy_exits = slide_targets(board, enemy)
    survey.empty = empty_cells(board)
    survey.last_exit = cornered_pieces(board, side).last_exit
    survey.own_exits = slide_targets(board, side)
    survey.escorts = beside(board.heads & board.chains[side])
    survey.onward = contact_ahead(survey.empty, enemy)
    survey.head_traps = beside(cornered & board.heads) & enemy_exits
    survey.worker_traps = ahead(cornered & board.workers[enemy], enemy)
    survey.prey_exits = AROUND[prey] & enemy_exits
    survey.prey_approaches = beside(survey.prey_exits)
    survey.contested = fillable_by(board, enemy)

    cdef int away = distance(queen, goal_of(side))
    survey.hunt = 250 - 1686 // max(count_cells(survey.prey_exits), 1)
    survey.flight = 443 + 633 * any_cell(AROUND[queen] & survey.own_exits & survey.contested)
    survey.dash = 613 + 1385 // away
    if has_cell(survey.empty, goal_of(side)):
        survey.dash += 5483 // away - 582
    survey.alarm = 3687 // distance(prey, goal_of(enemy))


cdef inline int blocking(const Board* board, const Survey* survey, int target) noexcept nogil:
    """The worth of putting any piece on a cell."""
    cdef bint in_her_way = is_between(target, board.queen[1 - board.side], goal_of(1 - board.side))
    return (1644 * has_cell(survey.head_traps, target)
            + 2506 * has_cell(survey.worker_traps, target)
            + 618 * has_cell(survey.prey_approaches, target)
            + 1323 * has_cell(survey.contested, target)
            + survey.hunt * has_cell(survey.prey_exits, target)
            + survey.alarm * in_her_way)


cdef inline int step_prior(const Board* board, const Survey* survey, int kind, int target) noexcept nogil:
    cdef int side = board.side, worker = worker_behind(target, side, kind)
    cdef int exits = has_cell(survey.onward.once, target) + has_cell(survey.onward.twice, target)
    return (-4792 * (exits == 0)
            - 1900 * (exits == 1)
            + 102 * progress(target, side)
            + 2323 * has_cell(survey.last_exit, worker)
            - 670 * has_cell(survey.own_exits, target)
            + 560 * has_cell(survey.escorts, worker))


cdef inline int slide_prior(const Board* board, const Survey* survey, int target) noexcept nogil:
    cdef int side = board.side, head = link_at(board, side, target), tail = board.other_end[head], goal = goal_of(side)
    cdef int rise = progress(target, side) - progress(head, side)
    # The head's exits after the move are estimated from the board before it.
    cdef bint leads = (head != tail) & (progress(target, side) > progress(tail, side) + 1)
    cdef Wide onward = AROUND[target] & beyond(progress(target, side) - 3 * leads, side)
    cdef int exits = count_cells(onward & survey.empty & ~(board.contact[side].once & ~AROUND[tail]))
    cdef int worth = (2228 + 194 * rise - 19 * progress(target, side)
                      - 4487 * (exits == 0) - 1587 * (exits == 1) - 913 * (exits == 2)
                      + 1903 * has_cell(survey.last_exit, head)
                      - 1748 * (tail == goal_of(1 - side)))
    if head == board.queen[side]:
        worth += survey.flight + survey.dash * (distance(head, goal) - distance(target, goal))
        worth += -811 * (exits < 2) - 325 * any_cell(AROUND[target] & survey.contested)
    return worth


cdef inline int grow_prior(const Board* board, const Survey* survey, int target) noexcept nogil:
    cdef int side = board.side, tail = link_at(board, side, target), head = board.other_end[tail]
    cdef int leads = progress(head, side) > progress(target, side)
    cdef Wide exits = AROUND[head] & survey.own_exits
    cdef bint strangles = any_cell(exits) & (not any_cell(exits & ~AROUND[target] & ~one_cell(target)))
    return (-180
            - 3123 * strangles
            + 106 * min(board.reserve[side], 10)
            - 1619 * (head == tail)
            + 956 * (head == board.queen[side])
            + 1111 * (leads - has_cell(board.leading, head))
            + 3411 * (target == goal_of(1 - side)))


cdef inline int prior_of(const Board* board, const Survey* survey, Move move) noexcept nogil:
    cdef int kind = kind_of(move), target = target_of(move)
    if kind == REMOVE:
        return 2812
    if kind == SLIDE:
        return slide_prior(board, survey, target) + blocking(board, survey, target)
    if kind == GROW:
        return grow_prior(board, survey, target) + blocking(board, survey, target)
    return step_prior(board, survey, kind, target) + blocking(board, survey, target)


cdef inline void write_priors(const Board* board, const Move* moves, int count, float* priors) noexcept nogil:
    cdef Survey survey
    cdef int i
    survey_board(board, &survey)
    for i in range(count):
        priors[i] = <float>0.001 * prior_of(board, &survey, moves[i])
