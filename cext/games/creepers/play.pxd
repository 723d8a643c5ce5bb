# Creepers: making a move, and the points that a tile earns.

from trellis.cext.bits.square cimport FIELDS, OUTSIDE
from trellis.cext.bits.wide cimport one_cell
from trellis.cext.bits.word cimport lowest, mix
from trellis.cext.game cimport Move
from trellis.cext.games.creepers.ends cimport (
    add_ends_of, belongs_to, colour_at, drop_ends_of, is_obstacle, landing_level, reopen, use_end,
)
from trellis.cext.games.creepers.state cimport (
    BLOCK_POINTS, DRAWS, END_TURN, FORK_POINTS, FORKING_SCORE, LOWER, PIERCE_POINTS, PIERCING, REMOVALS, SHAPES,
    STICK_POINTS, STONE_MOVES, TAKE_MIXED, TOP_SCORE, UPPER_POINTS, Board, End, Garden, Side, Tile, colour_of,
    entry_of, exits_of, has_stone, heading_of, is_fork, kind_of, set_stone, target_of, tile_at,
)
from trellis.cext.games.creepers.turn cimport (
    check_end, draw, finish_acting, spend_on_stone, spend_on_tile, take_patch,
)


cdef inline bint joins_sticks(const Board* board, const Garden* garden, int colour, int field) noexcept nogil:
    """Whether a lower tile on this field would earn the points for the sticks."""
    cdef int first = garden.sticks[colour][0], second = garden.sticks[colour][1]
    return ((field == first or field == second) and not board.sides[colour].sticks_scored
            and belongs_to(board.tiles[first + second - field][LOWER], colour))


cdef inline int tile_points(const Board* board, const Garden* garden, int colour, int field, int level,
                            int shape) noexcept nogil:
    """What a tile about to be placed earns for its colour."""
    return (garden.points[field] + UPPER_POINTS * level + PIERCE_POINTS * (shape == PIERCING)
            + FORK_POINTS * (is_fork(shape) & (not board.sides[colour].forked) & (not board.eight_reached))
            + STICK_POINTS * (level == LOWER and joins_sticks(board, garden, colour, field)))


cdef inline int field_after(const Garden* garden, End end, int shape) noexcept nogil:
    """Where the exit of a straight, a turn or a pierce leads."""
    return garden.beyond[target_of(end)][lowest(exits_of(shape, heading_of(end)))]


cdef inline void add_points(Board* board, int colour, int points) noexcept nogil:
    cdef int score = min(max(board.sides[colour].score + points, 0), TOP_SCORE)
    board.sides[colour].score = score
    board.eight_reached |= score >= FORKING_SCORE


cdef inline void toggle_tile(Board* board, int field, int level, Tile tile) noexcept nogil:
    """Put a tile on a free level of a field, or take it off again."""
    board.tiles[field][level] ^= tile
    board.laid[colour_of(tile)][level] ^= one_cell(field)
    board.tiles_key ^= mix(mix(0, (2 * field + level) << 8 | tile), 0)


cdef inline void discard_tile(Board* board, const Garden* garden, int field, int level) noexcept nogil:
    cdef Tile tile = board.tiles[field][level]
    toggle_tile(board, field, level, tile)
    drop_ends_of(board, garden, colour_of(tile), field, level)
    reopen(board, garden, colour_of(tile), entry_of(tile, field))


cdef inline void place_tile(Board* board, const Garden* garden, End end, int shape) noexcept nogil:
    cdef int mover = board.turn.mover, colour = colour_at(board, garden, end)
    cdef int field = target_of(end), level = landing_level(board, garden, end, shape)
    cdef Side* side = &board.sides[colour]

    add_points(board, colour, tile_points(board, garden, colour, field, level, shape))
    if colour == mover:
        side.hand[kind_of(shape)] -= 1
    else:
        board.sides[mover].foreign[kind_of(shape)] -= 1
        board.turn.foreign_placed += 1
        add_points(board, mover, BLOCK_POINTS * is_obstacle(board, garden, field_after(garden, end, shape), level))
    if level == LOWER and joins_sticks(board, garden, colour, field):
        side.sticks_scored = True
    if is_fork(shape):
        side.forked = True
        board.turn.must_fork = False
    if has_stone(side, field):
        set_stone(side, side.stones[1] == field, OUTSIDE)

    if shape == PIERCING:
        discard_tile(board, garden, field, level)
    toggle_tile(board, field, level, tile_at(end, colour, shape))
    use_end(board, garden, colour, end)
    add_ends_of(board, garden, field, level)
    if not check_end(board, garden):
        spend_on_tile(board)


cdef inline void move_stone(Board* board, int stone, int field) noexcept nogil:
    set_stone(&board.sides[board.turn.mover], stone, field)
    spend_on_stone(board, 1)


cdef inline void make_move(Board* board, const Garden* garden, Move move) noexcept nogil:
    if move < STONE_MOVES:
        place_tile(board, garden, move // SHAPES, move % SHAPES)
    elif move < REMOVALS:
        move_stone(board, (move - STONE_MOVES) // FIELDS, (move - STONE_MOVES) % FIELDS)
    elif move < END_TURN:
        set_stone(&board.sides[1 - board.turn.mover], move - REMOVALS, OUTSIDE)
        spend_on_stone(board, 2)
    elif move == END_TURN:
        finish_acting(board)
    elif move < DRAWS:
        take_patch(board, move == TAKE_MIXED)
    else:
        draw(board, move - DRAWS)
