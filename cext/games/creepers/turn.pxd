# Creepers: the course of a turn (patch, draws, actions, refill) and the end of the game.

from libc.stdint cimport uint8_t
from libc.string cimport memset

from trellis.cext.bits.wide cimport count_cells
from trellis.cext.games.creepers.ends cimport has_live_end
from trellis.cext.games.creepers.state cimport (
    ACTING, BASIC_DRAW, BRIGHT_WON, DARK_WON, DRAWN, EXTENDED_DRAW, LOWER, OPENING, REFILLING, TAKING, UPPER, Board,
    Garden, Side, Turn, basic_count, extended_count, is_full,
)


cdef inline void enter_phase(Board* board, int mover, int phase) noexcept nogil:
    """Forget the rest of the turn."""
    memset(&board.turn, 0, sizeof(Turn))
    board.turn.mover = mover
    board.turn.phase = phase


cdef inline int tile_count(const Board* board, int colour) noexcept nogil:
    return count_cells(board.laid[colour][LOWER]) + count_cells(board.laid[colour][UPPER])


cdef inline int final_standing(const Board* board) noexcept nogil:
    """The result when the patches have run out."""
    cdef int lead = board.sides[0].score - board.sides[1].score
    if lead == 0:
        lead = tile_count(board, 0) - tile_count(board, 1)
    return DRAWN + (lead > 0) - (lead < 0)


cdef inline bint check_end(Board* board, const Garden* garden) noexcept nogil:
    """End the game if a score has reached the limit or a colour has no live end, and say whether it ended."""
    cdef int mover = board.turn.mover, winner
    if board.sides[mover].score >= garden.limit:
        winner = mover
    elif board.sides[1 - mover].score >= garden.limit:
        winner = 1 - mover
    elif not has_live_end(board, garden, 1 - mover):
        winner = mover
    elif not has_live_end(board, garden, mover):
        winner = 1 - mover
    else:
        return False
    enter_phase(board, mover, DARK_WON if winner else BRIGHT_WON)
    return True


cdef inline void begin_turn(Board* board, int mover, int actions) noexcept nogil:
    if not is_full(board.sides[mover].patch) and not is_full(board.sides[0].mixed):
        enter_phase(board, 1 - mover, final_standing(board))
        return
    enter_phase(board, mover, TAKING)
    board.turn.actions = actions
    board.turn.bonus = True
    board.turn.must_fork = board.eight_reached and not board.sides[mover].forked


cdef inline void empty_into(uint8_t* pair, uint8_t* hand) noexcept nogil:
    cdef int kind
    for kind in range(2):
        hand[kind] += pair[kind]
        pair[kind] = 0


cdef inline void take_patch(Board* board, bint mixed) noexcept nogil:
    cdef Side* side = &board.sides[board.turn.mover]
    if mixed:
        empty_into(side.mixed, side.hand)
        empty_into(board.sides[1 - board.turn.mover].mixed, side.foreign)
    else:
        empty_into(side.patch, side.hand)
    board.turn.took_mixed = mixed
    board.turn.phase = ACTING if mixed else BASIC_DRAW


cdef inline bint can_refill_own(const Side* side) noexcept nogil:
    return basic_count(side.pool) >= 3 and extended_count(side.pool) >= 1


cdef inline bint can_refill_mixed(const Side* side) noexcept nogil:
    return basic_count(side.pool) >= 2 + is_full(side.patch)


cdef inline void finish_acting(Board* board) noexcept nogil:
    cdef int mover = board.turn.mover
    cdef bint mixed = board.turn.took_mixed
    if (can_refill_mixed(&board.sides[0]) and can_refill_mixed(&board.sides[1]) if mixed
            else can_refill_own(&board.sides[mover])):
        enter_phase(board, mover, REFILLING)
        board.turn.took_mixed = mixed
    else:
        begin_turn(board, 1 - mover, 3)


cdef inline void spend_on_stone(Board* board, int actions) noexcept nogil:
    board.turn.actions -= actions
    board.turn.bonus = False
    if board.turn.actions == 0:
        finish_acting(board)


cdef inline void spend_on_tile(Board* board) noexcept nogil:
    if board.turn.actions + board.turn.bonus == 1:
        finish_acting(board)
    else:
        board.turn.actions -= 1


cdef inline bint fills_mixed(const Board* board) noexcept nogil:
    """Whether the coming draw is for the mixed patch."""
    if board.turn.phase == OPENING:
        return is_full(board.sides[1 - board.drawn_first].patch)
    return board.turn.took_mixed


cdef inline int drawing_colour(const Board* board) noexcept nogil:
    """Whose pool the coming draw is from."""
    cdef const Side* first = &board.sides[board.drawn_first]
    if fills_mixed(board):
        return board.drawn_first ^ is_full(first.mixed)
    return board.drawn_first ^ is_full(first.patch) if board.turn.phase == OPENING else board.turn.mover


cdef inline void draw(Board* board, int kind) noexcept nogil:
    cdef Side* side = &board.sides[drawing_colour(board)]
    cdef int phase = board.turn.phase, mover = board.turn.mover
    side.pool[kind] -= 1
    if phase == BASIC_DRAW or phase == EXTENDED_DRAW:
        side.hand[kind] += 1
        board.turn.phase = EXTENDED_DRAW if phase == BASIC_DRAW else ACTING
    elif fills_mixed(board):
        side.mixed[kind] += 1
        if is_full(board.sides[1 - board.drawn_first].mixed):
            begin_turn(board, mover if phase == OPENING else 1 - mover, 2 if phase == OPENING else 3)
    else:
        side.patch[kind] += 1
        if phase == REFILLING and is_full(side.patch):
            begin_turn(board, 1 - mover, 3)
