# How promising a move of Centerpede looks before any search, as a logit.
#
# The weights come from a softmax regression on the moves that a search chose in self-play.

from trellis.cext.bits.hex cimport AROUND, beside, distance
from trellis.cext.bits.wide cimport Wide, any_cell, count_cells, has_cell, one_cell
from trellis.cext.game cimport Move
from trellis.cext.games.centerpede_rules cimport (
    GROW, REMOVE, SLIDE, STEP_STRAIGHT, Board, ahead, empty_cells, goal_of, kind_of, link_at, progress,
    slide_targets, target_of, worker_behind,
)
from trellis.cext.games.centerpede_tactics cimport cornered_pieces, fillable_by


cdef struct Survey:  # What the priors of one position share, as its mover sees it
    Wide empty
    Wide last_exit  # The mover's pieces that have one move
    Wide own_exits  # Of its heads
    Wide queen_exits
    Wide enemy_exits  # Of the enemy's heads
    Wide head_traps  # Cells to block so that an enemy head is stuck
    Wide worker_traps
    Wide prey_exits  # Of the enemy Queen
    Wide prey_approaches  # One step from those
    Wide contested  # What the enemy can block with one action
    double hunt  # The worth of blocking one of `prey_exits`
    double flight  # The worth of moving the own Queen
    double dash  # The worth of bringing her one cell nearer to her goal
    double alarm  # The worth of getting in the way of the enemy Queen


cdef inline void survey_board(const Board* board, Survey* survey) noexcept nogil:
    cdef int side = board.side, enemy = 1 - side, queen = board.queen[side], prey = board.queen[enemy]
    cdef Wide cornered = cornered_pieces(board, enemy).last_exit
    survey.empty = empty_cells(board)
    survey.last_exit = cornered_pieces(board, side).last_exit
    survey.own_exits = slide_targets(board, side)
    survey.queen_exits = AROUND[queen] & survey.own_exits
    survey.enemy_exits = slide_targets(board, enemy)
    survey.head_traps = beside(cornered & board.heads) & survey.enemy_exits
    survey.worker_traps = ahead(cornered & board.workers[enemy], enemy)
    survey.prey_exits = AROUND[prey] & survey.enemy_exits
    survey.prey_approaches = beside(survey.prey_exits)
    survey.contested = fillable_by(board, enemy)

    cdef int exits = count_cells(survey.queen_exits), safe = count_cells(survey.queen_exits & ~survey.contested)
    cdef double nearness = <double>1 / distance(queen, goal_of(side))
    survey.hunt = 0.500 + 2.000 / max(count_cells(survey.prey_exits), 1)
    survey.flight = 0.000 + 0.500 * (exits == 1) + 1.500 * (safe == 0) + 0.500 * (safe < exits)
    survey.dash = 0.000 + 2.000 * nearness
    if has_cell(survey.empty, goal_of(side)):
        survey.dash += 0.500 + 3.000 * nearness
    survey.alarm = 3.000 / distance(prey, goal_of(enemy))


cdef inline double blocking(const Board* board, const Survey* survey, int target) noexcept nogil:
    """The worth of putting any piece on a cell."""
    cdef int prey = board.queen[1 - board.side], home = goal_of(1 - board.side)
    cdef bint in_her_way = distance(prey, target) + distance(target, home) == distance(prey, home)
    return (0.500 * has_cell(survey.enemy_exits, target)
            + 1.500 * has_cell(survey.head_traps, target)
            + 1.000 * has_cell(survey.worker_traps, target)
            + 0.500 * has_cell(survey.prey_approaches, target)
            + 0.200 * has_cell(survey.contested, target)
            + survey.hunt * has_cell(survey.prey_exits, target)
            + survey.alarm * in_her_way)


cdef inline double step_prior(const Board* board, const Survey* survey, int kind, int target) noexcept nogil:
    cdef int side = board.side, worker = worker_behind(target, side, kind)
    cdef int exits = count_cells(ahead(one_cell(target), side) & survey.empty)
    return (0.000 * (kind == STEP_STRAIGHT)
            + -1.500 * (exits == 0)
            + -0.400 * (exits == 1)
            + -0.010 * progress(target, side)
            + 0.500 * has_cell(survey.last_exit, worker)
            + -0.300 * has_cell(survey.own_exits, target)
            + -0.500 * has_cell(survey.queen_exits, target)
            + 0.200 * any_cell(AROUND[worker] & board.heads & board.chains[side])
            + -0.500 * any_cell(AROUND[worker] & board.heads & board.chains[1 - side]))


cdef inline double slide_prior(const Board* board, const Survey* survey, int target) noexcept nogil:
    cdef int side = board.side, head = link_at(board, side, target), tail = board.other_end[head], goal = goal_of(side)
    cdef int rise = progress(target, side) - progress(head, side)
    cdef bint leads = head != tail and progress(target, side) > progress(tail, side) + 1  # Near enough
    cdef Wide onward = AROUND[target] if leads else ahead(one_cell(target), side)
    cdef int exits = count_cells(onward & survey.empty & ~(board.contact[side].once & ~AROUND[tail]))
    cdef double worth = (0.300 + 0.050 * rise + -0.010 * progress(target, side) + 0.000 * leads
                         + -2.000 * (exits == 0) + -0.600 * (exits == 1) + -0.200 * (exits == 2)
                         + 0.700 * has_cell(survey.last_exit, head)
                         + -0.500 * (tail == goal_of(1 - side)))
    if head == board.queen[side]:
        worth += survey.flight + survey.dash * (distance(head, goal) - distance(target, goal))
        worth += -1.000 * (exits < 2) + -0.500 * any_cell(AROUND[target] & survey.contested)
    return worth


cdef inline double grow_prior(const Board* board, const Survey* survey, int target) noexcept nogil:
    cdef int side = board.side, tail = link_at(board, side, target), head = board.other_end[tail]
    cdef int leads = progress(head, side) > progress(target, side)
    return (-0.500
            + 0.050 * min(board.reserve[side], 10)
            + 0.500 * (head == tail)
            + 0.200 * (head == board.queen[side])
            + 0.700 * (leads - has_cell(board.leading, head))
            + 0.000 * (progress(target, side) - progress(tail, side))
            + 1.000 * (target == goal_of(1 - side)))


cdef inline double prior_of(const Board* board, const Survey* survey, Move move) noexcept nogil:
    cdef int kind = kind_of(move), target = target_of(move)
    if kind == REMOVE:
        return 2.000 + 1.500 * has_cell(board.heads, target) + 10 * (target == board.queen[1 - board.side])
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
        priors[i] = prior_of(board, &survey, moves[i])
