# Creepers: the legal moves.

from libc.stdint cimport uint64_t

from trellis.cext.bits.square cimport OUTSIDE, all_fields
from trellis.cext.bits.wide cimport Wide, one_cell, word_of
from trellis.cext.bits.word cimport lowest
from trellis.cext.game cimport Move
from trellis.cext.games.creepers.ends cimport fitting_shapes, fronts
from trellis.cext.games.creepers.state cimport (
    ACTING, DOUBLE, DOUBLES, DRAWS, END_TURN, EXTENDED_DRAW, FOREIGN_LIMIT, FORKS, KINDS, LIFT, LIFTS, LOWER, PIERCE,
    PIERCES, REMOVALS, STRAIGHT, STRAIGHTS, TAKE_MIXED, TAKE_OWN, TAKING, TRIPLE, TRIPLES, TURN, TURNS, UPPER, Board,
    End, Garden, Side, has_spare_stone, has_stone, is_full, placement, stone_move, target_of,
)
from trellis.cext.games.creepers.turn cimport drawing_colour


cdef inline int shapes_in_hand(const Side* side) noexcept nogil:
    return (STRAIGHTS * (side.hand[STRAIGHT] != 0) | TURNS * (side.hand[TURN] != 0) | LIFTS * (side.hand[LIFT] != 0)
            | PIERCES * (side.hand[PIERCE] != 0) | DOUBLES * (side.hand[DOUBLE] != 0)
            | TRIPLES * (side.hand[TRIPLE] != 0))


cdef inline int foreign_shapes(const Board* board) noexcept nogil:
    """The shapes of the other colour that the mover holds and may place."""
    cdef const Side* side = &board.sides[board.turn.mover]
    if not board.sides[1 - board.turn.mover].forked or board.turn.foreign_placed == FOREIGN_LIMIT:
        return 0
    return STRAIGHTS * (side.foreign[STRAIGHT] != 0) | TURNS * (side.foreign[TURN] != 0)


cdef inline int allowed_shapes(const Board* board, const Garden* garden, int colour, End end) noexcept nogil:
    """The shapes that fit an end and that no stone keeps off."""
    return 0 if has_stone(&board.sides[1 - colour], target_of(end)) else fitting_shapes(board, garden, colour, end)


cdef inline int list_placements(const Board* board, const Garden* garden, int colour, int held,
                                Move* moves) noexcept nogil:
    cdef int count = 0, shapes, i
    cdef End end
    for i in range(board.end_count[colour] if held else 0):
        end = board.ends[colour][i]
        shapes = held & allowed_shapes(board, garden, colour, end)
        while shapes:
            moves[count] = placement(end, lowest(shapes))
            count += 1
            shapes &= shapes - 1
    return count


cdef inline int list_forced_forks(const Board* board, const Garden* garden, Move* moves) noexcept nogil:
    """If there are any, they are the only legal moves."""
    cdef int mover = board.turn.mover
    if not board.turn.must_fork:
        return 0
    return list_placements(board, garden, mover, shapes_in_hand(&board.sides[mover]) & FORKS, moves)


cdef inline int list_tile_moves(const Board* board, const Garden* garden, Move* moves) noexcept nogil:
    """The placements of both colours, forced forking aside."""
    cdef int mover = board.turn.mover
    cdef int count = list_placements(board, garden, mover, shapes_in_hand(&board.sides[mover]), moves)
    return count + list_placements(board, garden, 1 - mover, foreign_shapes(board), moves + count)


cdef inline Wide stones_of(const Side* side) noexcept nogil:
    return (one_cell(side.stones[0]) | one_cell(side.stones[1])) & all_fields()


cdef inline Wide tiles_on(const Board* board, int level) noexcept nogil:
    return board.laid[0][level] | board.laid[1][level]


cdef inline Wide stone_fields(const Board* board) noexcept nogil:
    """Where the mover may put a stone."""
    return all_fields() & ~(tiles_on(board, LOWER) | tiles_on(board, UPPER) | stones_of(&board.sides[0])
                            | stones_of(&board.sides[1]) | fronts(board, 1 - board.turn.mover))


cdef inline int first_usable_stone(const Side* side) noexcept nogil:
    """Two stones off the board are alike, so only the second counts."""
    return side.stones[0] == OUTSIDE


cdef inline int removable_stones(const Board* board) noexcept nogil:
    cdef const Side* other = &board.sides[1 - board.turn.mover]
    return 2 - first_usable_stone(other) - has_spare_stone(other) if board.turn.actions >= 2 else 0


cdef inline int list_stone_moves(const Board* board, Move* moves) noexcept nogil:
    cdef Wide fields = stone_fields(board)
    cdef uint64_t word
    cdef int count = 0, stone, index
    for stone in range(first_usable_stone(&board.sides[board.turn.mover]), 2):
        for index in range(3):
            word = word_of(fields, index)
            while word:
                moves[count] = stone_move(stone, 64 * index + lowest(word))
                count += 1
                word &= word - 1
    for stone in range(removable_stones(board)):
        moves[count] = REMOVALS + stone
        count += 1
    return count


cdef inline int list_actions(const Board* board, const Garden* garden, Move* moves) noexcept nogil:
    cdef int count = list_forced_forks(board, garden, moves)
    if count:
        return count
    count = list_tile_moves(board, garden, moves)
    moves[count] = END_TURN
    count += 1
    return count + list_stone_moves(board, moves + count) if board.turn.actions else count


cdef inline int list_patches(const Board* board, Move* moves) noexcept nogil:
    cdef int count = is_full(board.sides[board.turn.mover].patch)
    moves[0] = TAKE_OWN
    if is_full(board.sides[0].mixed):
        moves[count] = TAKE_MIXED
        count += 1
    return count


cdef inline int list_draws(const Board* board, Move* moves) noexcept nogil:
    cdef const Side* side = &board.sides[drawing_colour(board)]
    cdef bint extended = board.turn.phase == EXTENDED_DRAW
    cdef int count = 0, kind
    for kind in range(LIFT if extended else STRAIGHT, KINDS if extended else LIFT):
        if side.pool[kind]:
            moves[count] = DRAWS + kind
            count += 1
    return count


cdef inline int list_moves(const Board* board, const Garden* garden, Move* moves) noexcept nogil:
    if board.turn.phase == ACTING:
        return list_actions(board, garden, moves)
    return list_patches(board, moves) if board.turn.phase == TAKING else list_draws(board, moves)
