# Creepers: the placements that score heavily, or win at once.

from trellis.cext.bits.square cimport OUTSIDE
from trellis.cext.game cimport Move
from trellis.cext.games.creepers.ends cimport colour_at, is_live, is_obstacle, landing_level
from trellis.cext.games.creepers.moves cimport list_forced_forks, list_tile_moves
from trellis.cext.games.creepers.play cimport field_after, make_move, tile_points
from trellis.cext.games.creepers.state cimport (
    BLOCK_POINTS, BRIGHT_WON, DARK_WON, MAX_PLACEMENTS, SHAPES, Board, End, Garden, target_of,
)

cdef enum:
    FORCING_POINTS = 4
    LONGEST_LEAP = 5  # A win by more points in one tile is rare, and left to the search.


cdef inline int points_won(const Board* board, const Garden* garden, End end, int shape) noexcept nogil:
    """What a placement adds to the mover's score."""
    cdef int colour = colour_at(board, garden, end), level = landing_level(board, garden, end, shape)
    if colour == board.turn.mover:
        return tile_points(board, garden, colour, target_of(end), level, shape)
    return BLOCK_POINTS * is_obstacle(board, garden, field_after(garden, end, shape), level)


cdef inline int list_legal_placements(const Board* board, const Garden* garden, Move* moves) noexcept nogil:
    return list_forced_forks(board, garden, moves) or list_tile_moves(board, garden, moves)


cdef inline int list_scoring_moves(const Board* board, const Garden* garden, Move* moves) noexcept nogil:
    """The placements that earn the mover many points, or the last ones needed."""
    cdef int enough = min(FORCING_POINTS, garden.limit - board.sides[board.turn.mover].score), count = 0, i
    for i in range(list_legal_placements(board, garden, moves)):
        if points_won(board, garden, moves[i] // SHAPES, moves[i] % SHAPES) >= enough:
            moves[count] = moves[i]
            count += 1
    return count


cdef inline int last_live_target(const Board* board, const Garden* garden, int colour) noexcept nogil:
    """The field in front of a colour's only live end; OUTSIDE if it has more."""
    cdef int field = OUTSIDE, i
    for i in range(board.end_count[colour]):
        if is_live(board, garden, colour, board.ends[colour][i]):
            if field != OUTSIDE:
                return OUTSIDE
            field = target_of(board.ends[colour][i])
    return field


cdef inline int winning_move(const Board* board, const Garden* garden) noexcept nogil:
    """A placement that reaches the limit or takes the last live end away, else -1. It may overlook rarer wins."""
    cdef Move moves[MAX_PLACEMENTS]
    cdef Board after
    cdef int mover = board.turn.mover, needed = garden.limit - board.sides[mover].score, i
    cdef int last = last_live_target(board, garden, 1 - mover)
    if last == OUTSIDE and needed > LONGEST_LEAP:
        return -1
    for i in range(list_legal_placements(board, garden, moves)):
        if (target_of(moves[i] // SHAPES) == last
                or points_won(board, garden, moves[i] // SHAPES, moves[i] % SHAPES) >= needed):
            after = board[0]
            make_move(&after, garden, moves[i])
            if after.turn.phase == (DARK_WON if mover else BRIGHT_WON):
                return moves[i]
    return -1
