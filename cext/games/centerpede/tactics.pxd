# Traps, and wins within the turn, in Centerpede. Everything here is exact: proofs rely on it.

from trellis.cext.bits.hex cimport AROUND, Contact, contact_above, contact_beneath, distance, joined
from trellis.cext.bits.wide cimport Wide, any_cell, count_cells, one_cell
from trellis.cext.game cimport FIRST, NEVER, NOBODY, Move, Outlook
from trellis.cext.games.centerpede.rules cimport (
    GROW, MOST_MOVES, REMOVE, SLIDE, Board, act, empty_cells, goal_of, kind_of, list_moves, list_targets,
    move_of, room_for, slide_targets, target_of, targets_of, worker_targets,
)


cdef struct Win:
    int actions  # 0 if there is none
    Move move  # The first of them


cdef struct Cornered:  # A side's workers and heads that are short of moves
    Wide stuck  # With none
    Wide last_exit  # With exactly one


cdef inline Wide exits_of(const Board* board, int side, int head) noexcept nogil:
    """The cells that a head can slide to."""
    return AROUND[head] & slide_targets(board, side)


cdef inline Wide fillable_by(const Board* board, int side) noexcept nogil:
    """The cells that a side can block with one action. Growing never blocks a head, as a new tail may not touch one."""
    return worker_targets(board, side) | slide_targets(board, side)


cdef inline Contact contact_ahead(Wide cells, int side) noexcept nogil:
    return contact_above(cells) if side == FIRST else contact_beneath(cells)


cdef inline Cornered cornered_pieces(const Board* board, int side) noexcept nogil:
    cdef Wide workers = board.workers[side], heads = board.heads & board.chains[side], room = room_for(board, side)
    cdef Contact steps = contact_ahead(empty_cells(board), 1 - side), retreats = contact_ahead(room, side)
    cdef Cornered cornered
    retreats.once &= board.leading
    retreats.twice &= board.leading
    cdef Contact slides = joined(contact_ahead(room, 1 - side), retreats)
    cornered.stuck = workers & ~steps.once | heads & ~slides.once
    cornered.last_exit = workers & steps.once & ~steps.twice | heads & slides.once & ~slides.twice
    return cornered


cdef inline Win win_in(int actions, Move move) noexcept nogil:
    cdef Win win
    win.actions = actions
    win.move = move
    return win


cdef inline Win win_at_once(const Board* board) noexcept nogil:
    cdef int side = board.side, prey = board.queen[1 - side]
    if not any_cell(exits_of(board, 1 - side, prey)):
        return win_in(1, move_of(REMOVE, prey))
    if any_cell(exits_of(board, side, board.queen[side]) & one_cell(goal_of(side))):
        return win_in(1, move_of(SLIDE, goal_of(side)))
    return win_in(0, 0)


cdef inline int list_preparations(const Board* board, Move* moves) noexcept nogil:
    """The only first actions after which `win_at_once` can find a win that it does not find now."""
    cdef int side = board.side, queen = board.queen[side], goal = goal_of(side), kind, count = 0
    cdef int away = distance(queen, goal)
    cdef Wide exits = exits_of(board, 1 - side, board.queen[1 - side])
    if away == 1:  # Any action may be the one that clears her way.
        return list_moves(board, moves)
    if away == 2:
        count = list_targets(exits_of(board, side, queen) & AROUND[goal], SLIDE, moves)
    if count_cells(exits) == 1:
        for kind in range(GROW):
            count += list_targets(targets_of(board, side, kind) & exits, kind, moves + count)
    return count


cdef inline Win win_in_turn(const Board* board) noexcept nogil:
    """The quickest way, in this turn, to take the enemy Queen or her home. It does not look for a blocked enemy."""
    cdef Move moves[MOST_MOVES]
    cdef Board child
    cdef Win win = win_at_once(board)
    cdef int i
    if win.actions or board.actions_left == 1:
        return win
    for i in range(list_preparations(board, moves)):
        child = board[0]
        act(&child, board.side, kind_of(moves[i]), target_of(moves[i]))
        if win_at_once(&child).actions:
            return win_in(2, moves[i])
    return win


cdef inline void look_ahead(const Board* board, Outlook* outlook) noexcept nogil:
    cdef int side = board.side, left = board.actions_left
    cdef Win win = win_in_turn(board)
    outlook.latest = NEVER
    if win.actions:
        outlook.winner = side
        outlook.soonest[side] = win.actions
        outlook.soonest[1 - side] = NEVER
        return
    # What remains is a win by leaving a player without an action. That cannot happen while its workers have a cell to
    # step to, and of those cells an enemy action takes away at most one, and an action of its own at most three.
    cdef int own_steps = count_cells(worker_targets(board, side))
    cdef int enemy_steps = count_cells(worker_targets(board, 1 - side))
    outlook.winner = NOBODY
    outlook.soonest[side] = left + (3 if enemy_steps > left + 3 else 1 if enemy_steps > left else 0)
    outlook.soonest[1 - side] = left + 1 if left == 1 or own_steps > 3 else 1
