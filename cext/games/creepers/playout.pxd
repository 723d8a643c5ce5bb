# Creepers: random play.

from trellis.cext.bits.random cimport Rng, below
from trellis.cext.bits.wide cimport Wide, count_cells, nth_cell
from trellis.cext.bits.word cimport lowest, nth_bit, popcount
from trellis.cext.game cimport Move, Playout, finished
from trellis.cext.games.creepers.evaluation cimport Weights, expected_score
from trellis.cext.games.creepers.moves cimport (
    allowed_shapes, first_usable_stone, foreign_shapes, list_forced_forks, list_patches, list_tile_moves,
    removable_stones, shapes_in_hand, stone_fields,
)
from trellis.cext.games.creepers.play cimport make_move, move_stone
from trellis.cext.games.creepers.policy cimport POINT, rate_placement
from trellis.cext.games.creepers.state cimport (
    ACTING, DARK_WON, END_TURN, EXTENDED_DRAW, LIFT, MAX_PLACEMENTS, REMOVALS, SHAPES, STRAIGHT, TAKE_MIXED, TAKING,
    TRIPLE, TURN, Board, End, Garden, Side, basic_count, extended_count, placement,
)
from trellis.cext.games.creepers.turn cimport draw, drawing_colour, take_patch

cdef enum:
    NOISE = 2 * POINT


cdef inline float result_of(const Board* board) noexcept nogil:
    return 0.5 * (board.turn.phase - DARK_WON)


cdef inline void draw_at_random(Board* board, Rng* rng) noexcept nogil:
    cdef const Side* side = &board.sides[drawing_colour(board)]
    cdef int kind = LIFT, tile, passed
    if board.turn.phase == EXTENDED_DRAW:
        tile = below(rng, extended_count(side.pool))
        for passed in range(LIFT, TRIPLE):
            tile -= side.pool[passed]
            kind += tile >= 0
    else:
        kind = TURN if below(rng, basic_count(side.pool)) >= side.pool[STRAIGHT] else STRAIGHT
    draw(board, kind)


cdef inline void supply_at_random(Board* board, Rng* rng) noexcept nogil:
    """Make a step that is no action: take a patch, or draw."""
    cdef Move patches[2]
    cdef int count
    if board.turn.phase == TAKING:
        count = list_patches(board, patches)
        take_patch(board, patches[below(rng, count)] == TAKE_MIXED)
    else:
        draw_at_random(board, rng)


cdef inline int try_placement(const Board* board, const Garden* garden, int colour, int held, int slot) noexcept nogil:
    """The placement in one of the slots that pair each end with each held shape, or -1 if it does not fit."""
    cdef End end = board.ends[colour][slot // popcount(held)]
    cdef int shape = nth_bit(held, slot % popcount(held))
    return placement(end, lowest(shape)) if allowed_shapes(board, garden, colour, end) & shape else -1


cdef inline void act_at_random(Board* board, const Garden* garden, Rng* rng) noexcept nogil:
    """Make a uniformly random action without listing them: draw among slots that cover all, until one is legal."""
    cdef Move forks[MAX_PLACEMENTS]
    cdef int mover = board.turn.mover, forced = list_forced_forks(board, garden, forks), slot, move = -1
    if forced:
        make_move(board, garden, forks[below(rng, forced)])
        return
    cdef Wide fields = stone_fields(board)
    cdef int own = shapes_in_hand(&board.sides[mover]), foreign = foreign_shapes(board)
    cdef int field_count = count_cells(fields) if board.turn.actions else 0
    cdef int stone_slots = field_count * (2 - first_usable_stone(&board.sides[mover]))
    cdef int own_slots = stone_slots + board.end_count[mover] * popcount(own)  # Each of these is a running total.
    cdef int tile_slots = own_slots + board.end_count[1 - mover] * popcount(foreign)
    cdef int slots = tile_slots + removable_stones(board) + 1
    while move < 0:
        slot = below(rng, slots)
        if slot < stone_slots:
            move_stone(board, slot < field_count, nth_cell(fields, slot - field_count * (slot >= field_count)))
            return
        if slot < own_slots:
            move = try_placement(board, garden, mover, own, slot - stone_slots)
        elif slot < tile_slots:
            move = try_placement(board, garden, 1 - mover, foreign, slot - own_slots)
        else:
            move = END_TURN if slot == slots - 1 else REMOVALS + slot - tile_slots
    make_move(board, garden, move)


cdef inline Playout play_at_random(Board* board, const Garden* garden, Rng* rng) noexcept nogil:
    cdef int steps = 0
    while board.turn.phase < DARK_WON:
        if board.turn.phase == ACTING:
            act_at_random(board, garden, rng)
        else:
            supply_at_random(board, rng)
        steps += 1
    return finished(result_of(board), steps)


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
        else:
            supply_at_random(board, rng)
        steps += 1
    return finished(result_of(board), steps)
