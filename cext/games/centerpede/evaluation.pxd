# What a position of Centerpede is worth, as five terms.
#
# Each function of a side gives logits for that side. The weights come from a logistic regression on the results of
# self-play, so they make sense together rather than one by one.

from trellis.cext.bits.hex cimport AROUND, CELLS, LOWER_THAN, beside
from trellis.cext.bits.wide cimport Wide, count_cells, has_cell, one_cell
from trellis.cext.game cimport FIRST, SECOND
from trellis.cext.games.centerpede.race cimport arrives_first, measure_race
from trellis.cext.games.centerpede.rules cimport (
    Board, goal_of, grow_targets, progress, slide_targets, worker_targets,
)
from trellis.cext.games.centerpede.tactics cimport Cornered, cornered_pieces, exits_of, fillable_by


cdef enum:
    QUEEN_RACE, MOBILITY, TRAPPED_PIECES, MATERIAL, RESERVE, TERMS

cdef enum:
    CERTAIN = 5  # The logit of a win within the turn


cdef inline Wide pieces_of(const Board* board, int side) noexcept nogil:
    return board.workers[side] | board.chains[side]


cdef inline Wide beyond(int level, int side) noexcept nogil:
    """The cells that are further forward than a level from 0 to 28."""
    return CELLS & ~LOWER_THAN[level + 1] if side == FIRST else LOWER_THAN[28 - level]


cdef inline double queen_race(const Board* board, int side, const int* actions) noexcept nogil:
    cdef int queen = board.queen[side], goal = goal_of(side), needed = actions[side]
    cdef int in_hand = board.actions_left if side == board.side else 0
    cdef Wide enemies = pieces_of(board, 1 - side)
    cdef double nearness = <double>1 / (needed + 1)
    cdef double worth = -0.047 * needed + 2.165 * nearness + 0.028 * (side == board.side)
    if has_cell(enemies, goal):
        return worth + 0.210 + 0.137 * (goal == board.queen[1 - side])
    cdef int defenders = count_cells(enemies & beyond(progress(queen, side), side))
    worth += 1.472 * nearness + 0.620 / (defenders + 1) + CERTAIN * (needed <= in_hand)
    if arrives_first(board, actions, side):
        worth += 1.625 * nearness + 1.500 * (defenders == 0)  # Not fitted: 7 in 8 such runs were won.
    return worth


cdef inline double mobility(const Board* board, int side) noexcept nogil:
    """Moves now, and moves to come: there is no pass, and what has gone forward seldom comes back."""
    cdef Wide workers = board.workers[side], heads = board.heads & board.chains[side]
    return (0.014 * count_cells(worker_targets(board, side))
            + 0.018 * count_cells(slide_targets(board, side))
            + 0.005 * count_cells(grow_targets(board, side))
            - 0.031 * count_cells(workers & beyond(9, side))
            + 0.037 * count_cells(heads & beyond(9, side))
            - 0.054 * count_cells(heads & beyond(18, side)))


cdef inline double queen_safety(const Board* board, int side) noexcept nogil:
    cdef int queen = board.queen[side]
    cdef Wide exits = exits_of(board, side, queen)
    cdef Wide hunters = board.workers[1 - side] | board.heads & board.chains[1 - side]
    cdef int count = count_cells(exits), safe = count_cells(exits & ~fillable_by(board, 1 - side))
    cdef int near = count_cells(hunters & beside(beside(AROUND[queen]) & CELLS))  # Within three cells
    cdef double worth = 0.085 * near - 0.284 * near / (count + 1)
    if side == board.side:
        return worth - 1.144 * (count == 0) - 0.174 * (count == 1) - 0.277 * (safe == 0)
    if count == 0 or (count == 1 and safe == 0 and board.actions_left == 2):
        return worth - CERTAIN
    return worth - 0.193 * (count == 1) - 0.347 * (safe == 0)


cdef inline double trapped_pieces(const Board* board, int side) noexcept nogil:
    cdef Cornered cornered = cornered_pieces(board, side)
    cdef Wide workers = board.workers[side], heads = board.chains[side] ^ one_cell(board.queen[side])
    return (queen_safety(board, side)
            - 0.360 * count_cells(cornered.stuck & workers)
            - 0.558 * count_cells(cornered.stuck & heads)
            - 0.109 * count_cells(cornered.last_exit & workers)
            - 0.084 * count_cells(cornered.last_exit & heads))


cdef inline double material(const Board* board, int side) noexcept nogil:
    cdef int heads = count_cells(board.heads & board.chains[side]), queen = board.queen[side]
    return (0.281 * count_cells(board.workers[side])
            + 0.367 * heads
            + 0.027 * (count_cells(board.chains[side]) - heads)
            - 0.065 * count_cells(board.heads & board.tails & board.chains[side])
            - 0.082 * (board.other_end[queen] != queen))


cdef inline double reserve(const Board* board, int side) noexcept nogil:
    return 0.109 * min(board.reserve[side], 3) + 0.071 * min(board.reserve[side], 20)


cdef inline void weigh(const Board* board, const int* actions, float* terms) noexcept nogil:
    """`actions` is what `measure_race` gives."""
    terms[<int>QUEEN_RACE] = queen_race(board, FIRST, actions) - queen_race(board, SECOND, actions)
    terms[<int>MOBILITY] = mobility(board, FIRST) - mobility(board, SECOND)
    terms[<int>TRAPPED_PIECES] = trapped_pieces(board, FIRST) - trapped_pieces(board, SECOND)
    terms[<int>MATERIAL] = material(board, FIRST) - material(board, SECOND)
    terms[<int>RESERVE] = reserve(board, FIRST) - reserve(board, SECOND)


cdef inline void write_terms(const Board* board, float* terms) noexcept nogil:
    cdef int actions[2]
    measure_race(board, actions)
    weigh(board, actions, terms)
