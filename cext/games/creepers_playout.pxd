# Creepers: random play.

from trellis.cext.bits.random cimport Rng, below
from trellis.cext.game cimport Move, Playout, finished
from trellis.cext.games.creepers_evaluation cimport Weights, expected_score
from trellis.cext.games.creepers_moves cimport list_forced_forks, list_patches, list_tile_moves
from trellis.cext.games.creepers_play cimport make_move
from trellis.cext.games.creepers_policy cimport POINT, rate_placement
from trellis.cext.games.creepers_state cimport (
    ACTING, DARK_WON, END_TURN, EXTENDED_DRAW, LIFT, MAX_PLACEMENTS, SHAPES, STRAIGHT, TAKING, Board, Garden,
    Side, basic_count, extended_count,
)
from trellis.cext.games.creepers_turn cimport draw, drawing_colour

cdef enum:
    NOISE = 2 * POINT


cdef inline float result_of(const Board* board) noexcept nogil:
    return 0.5 * (board.turn.phase - DARK_WON)


cdef inline void draw_at_random(Board* board, Rng* rng) noexcept nogil:
    cdef const Side* side = &board.sides[drawing_colour(board)]
    cdef bint extended = board.turn.phase == EXTENDED_DRAW
    cdef int kind = LIFT if extended else STRAIGHT
    cdef int tile = below(rng, extended_count(side.pool) if extended else basic_count(side.pool))
    while tile >= side.pool[kind]:
        tile -= side.pool[kind]
        kind += 1
    draw(board, kind)


cdef inline void take_at_random(Board* board, const Garden* garden, Rng* rng) noexcept nogil:
    cdef Move patches[2]
    cdef int count = list_patches(board, patches)
    make_move(board, garden, patches[below(rng, count)])


cdef inline Move sensible_action(const Board* board, const Garden* garden, Rng* rng) noexcept nogil:
    """The placement with the best rating, give or take some noise, or the end of the turn if all do harm."""
    cdef Move moves[MAX_PLACEMENTS]
    cdef int forced = list_forced_forks(board, garden, moves), i, rating
    cdef Move best = moves[0] if forced else END_TURN
    cdef int best_rating = 0
    for i in range(forced or list_tile_moves(board, garden, moves)):
        rating = rate_placement(board, garden, moves[i] // SHAPES, moves[i] % SHAPES) + below(rng, NOISE)
        if rating > best_rating:
            best, best_rating = moves[i], rating
    return best


cdef inline Playout play_out_turn(Board* board, const Garden* garden, const Weights* weights, Rng* rng) noexcept nogil:
    """Play sensibly until the next actions are spent, and evaluate."""
    cdef int steps = 0
    cdef bint acted = False
    while board.turn.phase < DARK_WON:
        if board.turn.phase == ACTING:
            make_move(board, garden, sensible_action(board, garden, rng))
            acted = True
        elif acted:
            return finished(expected_score(board, garden, weights), steps)
        elif board.turn.phase == TAKING:
            take_at_random(board, garden, rng)
        else:
            draw_at_random(board, rng)
        steps += 1
    return finished(result_of(board), steps)
