# What a position of Centerpede is worth, as five terms.
#
# Each function of a side gives logits for that side. The weights come from a logistic regression on the results of
# self-play, so they make sense together rather than one by one.

from trellis.cext.bits.hex cimport AROUND, CELLS, beside
from trellis.cext.bits.wide cimport Wide, count_cells, has_cell
from trellis.cext.game cimport FIRST, SECOND
from trellis.cext.games.centerpede.race cimport arrives_first, measure_race
from trellis.cext.games.centerpede.rules cimport (
    Board, beyond, goal_of, grow_targets, progress, slide_targets, worker_targets,
)
from trellis.cext.games.centerpede.tactics cimport Cornered, cornered_pieces, exits_of, fillable_by


cdef enum:
    QUEEN_RACE, MOBILITY, TRAPPED_PIECES, MATERIAL, RESERVE, TERMS

cdef enum:
    CERTAIN = 5  # The logit of a win within the turn


cdef struct Measures:  # Of one side: what both the terms and the features are made of
    int actions  # That its Queen needs to reach her goal
    bint arrives_first
    int defenders  # The enemy's cells that are further forward than she is
    int exits, safe_exits  # Hers, and those that the enemy cannot block with one action
    int workers, heads
    int steps, slides  # The cells that they can go to
    int stuck_workers, stuck_heads
    int cornered_workers, cornered_heads  # With one move


cdef inline Wide pieces_of(const Board* board, int side) noexcept nogil:
    return board.workers[side] | board.chains[side]


cdef inline void measure_side(const Board* board, int side, Wide blockable, Measures* measures) noexcept nogil:
    cdef Wide exits = exits_of(board, side, board.queen[side]), workers = board.workers[side]
    cdef Cornered cornered = cornered_pieces(board, side)
    measures.workers, measures.heads = count_cells(workers), count_cells(board.heads & board.chains[side])
    measures.steps, measures.slides = count_cells(worker_targets(board, side)), count_cells(slide_targets(board, side))
    measures.exits, measures.safe_exits = count_cells(exits), count_cells(exits & ~blockable)
    measures.stuck_workers = count_cells(cornered.stuck & workers)
    measures.stuck_heads = count_cells(cornered.stuck & ~workers)
    measures.cornered_workers = count_cells(cornered.last_exit & workers)
    measures.cornered_heads = count_cells(cornered.last_exit & ~workers)
    measures.defenders = count_cells(pieces_of(board, 1 - side) & beyond(progress(board.queen[side], side), side))


cdef inline void measure(const Board* board, Measures* sides) noexcept nogil:
    cdef int actions[2]
    cdef int side
    measure_race(board, actions)
    for side in range(2):
        sides[side].actions, sides[side].arrives_first = actions[side], arrives_first(board, actions, side)
        measure_side(board, side, fillable_by(board, 1 - side), &sides[side])


cdef inline double queen_race(const Board* board, int side, const Measures* measures) noexcept nogil:
    cdef int goal = goal_of(side), needed = measures.actions, defenders = measures.defenders
    cdef int in_hand = board.actions_left if side == board.side else 0
    cdef double nearness = <double>1 / (needed + 1)
    cdef double worth = -0.047 * needed + 2.165 * nearness + 0.028 * (side == board.side)
    if has_cell(pieces_of(board, 1 - side), goal):
        return worth + 0.210 + 0.137 * (goal == board.queen[1 - side])
    worth += 1.472 * nearness + 0.620 / (defenders + 1) + CERTAIN * (needed <= in_hand)
    if measures.arrives_first:
        worth += 1.625 * nearness + 1.500 * (defenders == 0)  # Not fitted: 7 in 8 such runs were won.
    return worth


cdef inline double mobility(const Board* board, int side, const Measures* measures) noexcept nogil:
    """Moves now, and moves to come: there is no pass, and what has gone forward seldom comes back."""
    cdef Wide workers = board.workers[side], heads = board.heads & board.chains[side]
    return (0.014 * measures.steps
            + 0.018 * measures.slides
            + 0.005 * count_cells(grow_targets(board, side))
            - 0.031 * count_cells(workers & beyond(9, side))
            + 0.037 * count_cells(heads & beyond(9, side))
            - 0.054 * count_cells(heads & beyond(18, side)))


cdef inline double queen_safety(const Board* board, int side, int count, int safe) noexcept nogil:
    cdef Wide hunters = board.workers[1 - side] | board.heads & board.chains[1 - side]
    cdef int near = count_cells(hunters & beside(beside(AROUND[board.queen[side]]) & CELLS))  # Within three cells
    cdef double worth = 0.085 * near - 0.284 * near / (count + 1)
    if side == board.side:
        return worth - 1.144 * (count == 0) - 0.174 * (count == 1) - 0.277 * (safe == 0)
    if count == 0 or (count == 1 and safe == 0 and board.actions_left == 2):
        return worth - CERTAIN
    return worth - 0.193 * (count == 1) - 0.347 * (safe == 0)


cdef inline double trapped_pieces(const Board* board, int side, const Measures* measures) noexcept nogil:
    return (queen_safety(board, side, measures.exits, measures.safe_exits)
            - 0.360 * measures.stuck_workers
            - 0.558 * (measures.stuck_heads - (measures.exits == 0))
            - 0.109 * measures.cornered_workers
            - 0.084 * (measures.cornered_heads - (measures.exits == 1)))


cdef inline double material(const Board* board, int side, const Measures* measures) noexcept nogil:
    cdef int heads = measures.heads, queen = board.queen[side]
    return (0.281 * measures.workers
            + 0.367 * heads
            + 0.027 * (count_cells(board.chains[side]) - heads)
            - 0.065 * count_cells(board.heads & board.tails & board.chains[side])
            - 0.082 * (board.other_end[queen] != queen))


cdef inline double reserve(const Board* board, int side) noexcept nogil:
    return 0.109 * min(board.reserve[side], 3) + 0.071 * min(board.reserve[side], 20)


cdef inline void weigh(const Board* board, const Measures* sides, float* terms) noexcept nogil:
    cdef const Measures* white = &sides[FIRST]
    cdef const Measures* black = &sides[SECOND]
    terms[<int>QUEEN_RACE] = queen_race(board, FIRST, white) - queen_race(board, SECOND, black)
    terms[<int>MOBILITY] = mobility(board, FIRST, white) - mobility(board, SECOND, black)
    terms[<int>TRAPPED_PIECES] = trapped_pieces(board, FIRST, white) - trapped_pieces(board, SECOND, black)
    terms[<int>MATERIAL] = material(board, FIRST, white) - material(board, SECOND, black)
    terms[<int>RESERVE] = reserve(board, FIRST) - reserve(board, SECOND)


cdef inline void write_terms(const Board* board, float* terms) noexcept nogil:
    cdef Measures sides[2]
    measure(board, sides)
    weigh(board, sides, terms)
