# Centerpede's rules. White is FIRST and goes up the board.
#
# A chain touches neither itself nor a friendly chain. So the cell that a head slides to, or a tail grows to, touches
# exactly one cell of its side's chains, and names the piece that acts. A move is thus its kind * 256 + its target, and
# all the moves of one kind are one bitboard, however many pieces there are.

from libc.stdint cimport uint8_t, uint64_t

from trellis.cext.bits.hex cimport (
    AROUND, BOTTOM, CELLS, LOWER_THAN, NOWHERE, TOP, Contact, above, beneath, beside, contact_with, height, north,
    north_east, north_west, south, south_east, south_west,
)
from trellis.cext.bits.wide cimport Wide, any_cell, count_cells, first_cell, has_cell, no_cells, one_cell, word_of
from trellis.cext.bits.word cimport lowest
from trellis.cext.game cimport FIRST, NOBODY, Move


cdef enum:  # The kinds of move. A worker's step is to the left or the right as White sees the board.
    STEP_LEFT, STEP_STRAIGHT, STEP_RIGHT, SLIDE, GROW, REMOVE, KINDS

cdef enum:
    MOST_MOVES = 845  # No cell is the target of more than five.


cdef extern from *:
    """
    static const int centerpede_strides[2][3] = {{-16, 1, 17}, {-17, -1, 16}};
    """
    const int STRIDES "centerpede_strides"[2][3]  # What each side's three steps add to a worker's cell


cdef struct Board:
    Wide workers[2]
    Wide chains[2]  # Every cell of a side's centerpedes
    Wide heads  # Of both sides, like the next two
    Wide tails
    Wide leading  # The heads that are further forward than their tails, and so may step in any direction
    Contact contact[2]  # With each side's chains
    uint8_t other_end[256]  # A head's tail and a tail's head; NOWHERE for any other cell
    int reserve[2]
    int side  # Whose turn it is, or was
    uint8_t actions_left
    uint8_t winner  # NOBODY while the game goes on
    uint8_t queen[2]  # Her head; NOWHERE once she is removed


cdef inline Move move_of(int kind, int target) noexcept nogil:
    return kind << 8 | target


cdef inline int kind_of(Move move) noexcept nogil:
    return move >> 8


cdef inline int target_of(Move move) noexcept nogil:
    return move & 255


cdef inline int goal_of(int side) noexcept nogil:
    return TOP if side == FIRST else BOTTOM


cdef inline int progress(int cell, int side) noexcept nogil:
    """How far forward a cell is, from 0 to 28."""
    return height(cell) if side == FIRST else 28 - height(cell)


cdef inline Wide beyond(int level, int side) noexcept nogil:
    """The cells that are further forward than a level from -1 to 28."""
    return CELLS & ~LOWER_THAN[level + 1] if side == FIRST else LOWER_THAN[28 - level]


cdef inline Wide ahead(Wide cells, int side) noexcept nogil:
    return above(cells) if side == FIRST else beneath(cells)


cdef inline Wide behind(Wide cells, int side) noexcept nogil:
    return beneath(cells) if side == FIRST else above(cells)


# ---- What is legal

cdef inline Wide empty_cells(const Board* board) noexcept nogil:
    return CELLS & ~(board.workers[0] | board.workers[1] | board.chains[0] | board.chains[1])


cdef inline Wide room_for(const Board* board, int side) noexcept nogil:
    """The empty cells that touch at most one cell of a side's chains."""
    return empty_cells(board) & ~board.contact[side].twice


cdef inline Wide step_targets(const Board* board, int side, int kind) noexcept nogil:
    cdef Wide workers = board.workers[side]
    if kind == STEP_LEFT:
        return empty_cells(board) & (north_west(workers) if side == FIRST else south_west(workers))
    if kind == STEP_RIGHT:
        return empty_cells(board) & (north_east(workers) if side == FIRST else south_east(workers))
    return empty_cells(board) & (north(workers) if side == FIRST else south(workers))


cdef inline Wide worker_targets(const Board* board, int side) noexcept nogil:
    return ahead(board.workers[side], side) & empty_cells(board)


cdef inline Wide slide_targets(const Board* board, int side) noexcept nogil:
    cdef Wide heads = board.heads & board.chains[side]
    return (ahead(heads, side) | behind(heads & board.leading, side)) & room_for(board, side)


cdef inline Wide grow_targets(const Board* board, int side) noexcept nogil:
    cdef Wide targets = beside(board.tails & board.chains[side]) & room_for(board, side) & ~board.contact[1 - side].once
    return targets if board.reserve[side] else no_cells()


cdef inline Wide stuck_pieces(const Board* board, int side) noexcept nogil:
    """The workers and heads of a side that have no move."""
    cdef Wide room = room_for(board, side)
    cdef Wide free_heads = behind(room, side) | ahead(room, side) & board.leading
    return board.workers[side] & ~behind(empty_cells(board), side) | board.heads & board.chains[side] & ~free_heads


cdef inline Wide targets_of(const Board* board, int side, int kind) noexcept nogil:
    if kind == SLIDE:
        return slide_targets(board, side)
    if kind == GROW:
        return grow_targets(board, side)
    if kind == REMOVE:
        return stuck_pieces(board, 1 - side)
    return step_targets(board, side, kind)


cdef inline bint can_act(const Board* board, int side) noexcept nogil:
    return (any_cell(worker_targets(board, side))
            or any_cell(slide_targets(board, side) | grow_targets(board, side) | stuck_pieces(board, 1 - side)))


cdef inline int list_targets(Wide targets, int kind, Move* moves) noexcept nogil:
    cdef int index, count = 0
    cdef uint64_t word
    for index in range(4):
        word = word_of(targets, index)
        while word:
            moves[count] = move_of(kind, 64 * index + lowest(word))
            count += 1
            word &= word - 1
    return count


cdef inline int list_moves(const Board* board, Move* moves) noexcept nogil:
    cdef int kind, count = 0
    for kind in range(KINDS):
        count += list_targets(targets_of(board, board.side, kind), kind, moves + count)
    return count


# ---- Who acts

cdef inline int link_at(const Board* board, int side, int cell) noexcept nogil:
    """The one cell of a side's chains that touches this cell."""
    return first_cell(AROUND[cell] & board.chains[side])


cdef inline int worker_behind(int target, int side, int kind) noexcept nogil:
    return target - STRIDES[side][kind]


cdef inline int piece_of(const Board* board, Move move) noexcept nogil:
    """The cell of the worker or the head that moves, grows or is removed."""
    cdef int kind = kind_of(move), target = target_of(move)
    if kind == SLIDE:
        return link_at(board, board.side, target)
    if kind == GROW:
        return board.other_end[link_at(board, board.side, target)]
    return target if kind == REMOVE else worker_behind(target, board.side, kind)


cdef inline Wide chain_from(const Board* board, int side, int head) noexcept nogil:
    cdef Wide chain = one_cell(head), link = AROUND[head] & board.chains[side]
    while any_cell(link):
        chain |= link
        link = beside(link) & board.chains[side] & ~chain
    return chain


# ---- Acting

cdef inline void mark_ends(Board* board, int side, int head, int tail) noexcept nogil:
    board.heads |= one_cell(head)
    board.tails |= one_cell(tail)
    board.leading |= one_cell(head if progress(head, side) > progress(tail, side) else NOWHERE) & CELLS
    board.other_end[head] = tail
    board.other_end[tail] = head


cdef inline void unmark_ends(Board* board, int head, int tail) noexcept nogil:
    board.heads ^= one_cell(head)
    board.tails ^= one_cell(tail)
    board.leading &= ~one_cell(head)
    board.other_end[head] = board.other_end[tail] = NOWHERE


cdef inline void set_chains(Board* board, int side, Wide chains) noexcept nogil:
    board.chains[side] = chains
    board.contact[side] = contact_with(chains)


cdef inline void slide(Board* board, int side, int target) noexcept nogil:
    cdef int head = link_at(board, side, target)
    cdef int tail = board.other_end[head]
    unmark_ends(board, head, tail)
    set_chains(board, side, board.chains[side] ^ one_cell(target) ^ one_cell(tail))
    mark_ends(board, side, target, link_at(board, side, tail))
    board.queen[side] = target if head == board.queen[side] else board.queen[side]
    if board.queen[side] == goal_of(side):
        board.winner = side


cdef inline void grow(Board* board, int side, int target) noexcept nogil:
    cdef int tail = link_at(board, side, target)
    cdef int head = board.other_end[tail]
    unmark_ends(board, head, tail)
    set_chains(board, side, board.chains[side] | one_cell(target))
    mark_ends(board, side, head, target)
    board.reserve[side] -= 1


cdef inline void remove(Board* board, int side, int target) noexcept nogil:
    cdef int enemy = 1 - side
    cdef Wide chain
    if has_cell(board.workers[enemy], target):
        board.workers[enemy] ^= one_cell(target)
        board.reserve[side] += 1
        return
    chain = chain_from(board, enemy, target)
    unmark_ends(board, target, board.other_end[target])
    set_chains(board, enemy, board.chains[enemy] ^ chain)
    board.reserve[side] += count_cells(chain)
    if target == board.queen[enemy]:
        board.queen[enemy] = NOWHERE
        board.winner = side


cdef inline void act(Board* board, int side, int kind, int target) noexcept nogil:
    """Change the pieces, and see a win, but leave the turn as it is."""
    if kind < SLIDE:
        board.workers[side] ^= one_cell(target) | one_cell(worker_behind(target, side, kind))
    elif kind == SLIDE:
        slide(board, side, target)
    elif kind == GROW:
        grow(board, side, target)
    else:
        remove(board, side, target)


cdef inline int who_acts(const Board* board) noexcept nogil:
    return board.side if board.winner == NOBODY else NOBODY


cdef inline void lose_if_blocked(Board* board) noexcept nogil:
    if not can_act(board, board.side):
        board.winner = 1 - board.side


cdef inline int play_move(Board* board, Move move) noexcept nogil:
    act(board, board.side, kind_of(move), target_of(move))
    if board.winner == NOBODY:
        board.side ^= board.actions_left == 1
        board.actions_left = 3 - board.actions_left
        lose_if_blocked(board)
    return who_acts(board)
