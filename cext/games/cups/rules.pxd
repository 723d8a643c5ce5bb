# The rules of Plants v. Zombies CUPS. The plants are the first player, whoever starts.

from libc.stdint cimport uint8_t

from trellis.cext.game cimport CHANCE, NOBODY, Move
from trellis.cext.games.cups.grid cimport (
    SQUARES, Squares, behind, count, down, forward, holds, only, rows_of, whole_rows,
)


cdef enum:
    PLANTS = 0
    ZOMBIES = 1
    CUPS = 20  # Of each side

cdef enum:  # Moves. A number below SQUARES places a plant on that square.
    ADVANCE = SQUARES  # Plus the square that a zombie is placed on, steps to or attacks
    EARN = 2 * SQUARES
    PASS
    ZOMBIE_WINS
    PLANT_WINS
    TIE
    ACTIONS


cdef struct Variant:  # The options, as the rules use them
    Squares grid
    Squares starts  # Column 1
    Squares finals  # The last column
    int rows
    int columns
    double tie_odds
    bint reach_end
    bint ahead
    bint fillable  # The plants have a cup for every square outside column 1.


cdef struct Board:
    Squares plants
    Squares zombies
    uint8_t stash[2]
    uint8_t graveyard[2]
    uint8_t turn
    uint8_t owner
    uint8_t fight  # The square of the plant under attack, else 0
    uint8_t passes  # In a row. A pass that the other side cannot answer with one has no effect, and is not counted.


cdef inline Squares empty(const Variant* variant, const Board* board) noexcept nogil:
    return variant.grid & ~(board.plants | board.zombies)


cdef inline Squares open_soil(const Variant* variant, const Board* board) noexcept nogil:
    """The squares, in any column, that count as empty for a plant."""
    return empty(variant, board) & ~behind(board.zombies) if variant.ahead else empty(variant, board)


cdef inline Squares plant_targets(const Variant* variant, const Board* board) noexcept nogil:
    cdef Squares soil = open_soil(variant, board)
    cdef Squares inland = soil & ~variant.starts
    if not board.stash[PLANTS]:
        return 0
    return inland if inland else soil


cdef inline Squares zombie_targets(const Variant* variant, const Board* board) noexcept nogil:
    """The squares that a zombie can be placed on, step to or attack. No plant is in column 1 while the game goes on."""
    cdef Squares targets = forward(board.zombies) & variant.grid
    if board.stash[ZOMBIES]:
        targets |= variant.starts
    return targets & ~board.zombies


cdef inline Squares goal_squares(const Variant* variant, const Board* board) noexcept nogil:
    """The squares on which a zombie wins."""
    return variant.finals if variant.reach_end else variant.finals & ~whole_rows(rows_of(board.plants))


cdef inline Squares targets_of(const Variant* variant, const Board* board) noexcept nogil:
    return plant_targets(variant, board) if board.turn == PLANTS else zombie_targets(variant, board)


cdef inline Squares winning_targets(const Variant* variant, const Board* board) noexcept nogil:
    if board.turn == PLANTS:
        return plant_targets(variant, board) & variant.starts
    return zombie_targets(variant, board) & goal_squares(variant, board) & ~board.plants


cdef inline Move move_to(const Board* board, int target) noexcept nogil:
    return target + (ADVANCE if board.turn == ZOMBIES else 0)


cdef inline bint must_pass(const Variant* variant, const Board* board, int side) noexcept nogil:
    if side == PLANTS:
        return not board.graveyard[PLANTS] and not plant_targets(variant, board)
    return not zombie_targets(variant, board)


cdef inline bint tie_counts(const Board* board) noexcept nogil:
    return board.graveyard[PLANTS] or board.graveyard[ZOMBIES]


cdef inline int winner(const Variant* variant, const Board* board) noexcept nogil:
    if board.plants & variant.starts:
        return PLANTS
    if board.zombies & variant.finals and board.zombies & goal_squares(variant, board):
        return ZOMBIES
    return NOBODY if board.zombies or board.stash[ZOMBIES] else PLANTS


cdef inline float plants_score(const Variant* variant, const Board* board) noexcept nogil:
    return 0.5 if board.passes == 2 else winner(variant, board) == PLANTS


cdef inline int end_turn(const Variant* variant, Board* board) noexcept nogil:
    if board.passes == 2 or winner(variant, board) != NOBODY:
        board.turn = NOBODY
    else:
        board.turn = board.owner = 1 - board.owner
    return board.turn


cdef inline void set_up(const Variant* variant, Board* board, int to_move) noexcept nogil:
    """Complete a board that has its cups and stashes, as the start of a turn."""
    board.graveyard[PLANTS] = CUPS - board.stash[PLANTS] - count(board.plants)
    board.graveyard[ZOMBIES] = CUPS - board.stash[ZOMBIES] - count(board.zombies)
    board.fight = board.passes = 0
    board.owner = 1 - to_move
    end_turn(variant, board)


cdef inline void earn(Board* board, int side) noexcept nogil:
    if board.graveyard[side]:
        board.graveyard[side] -= 1
        board.stash[side] += 1


cdef inline int advance(const Variant* variant, Board* board, int target) noexcept nogil:
    if holds(board.plants, target):
        board.fight = target
        board.turn = CHANCE
        return CHANCE
    board.stash[ZOMBIES] -= target < 8
    board.zombies ^= only(target) | down(only(target), 8)
    return end_turn(variant, board)


cdef inline int roll(const Variant* variant, Board* board, Move outcome) noexcept nogil:
    if outcome == TIE:
        earn(board, PLANTS)
        earn(board, ZOMBIES)
        return CHANCE
    board.zombies ^= only(board.fight - 8)
    if outcome == ZOMBIE_WINS:
        board.plants ^= only(board.fight)
        board.zombies |= only(board.fight)
    board.graveyard[PLANTS if outcome == ZOMBIE_WINS else ZOMBIES] += 1
    board.fight = 0
    return end_turn(variant, board)


cdef inline int make(const Variant* variant, Board* board, Move move) noexcept nogil:
    if move < ADVANCE:
        board.plants |= only(move)
        board.stash[PLANTS] -= 1
    elif move < EARN:
        return advance(variant, board, move - ADVANCE)
    elif move == EARN:
        earn(board, PLANTS)
    elif move == PASS:
        board.passes += must_pass(variant, board, 1 - board.owner)
    else:
        return roll(variant, board, move)
    return end_turn(variant, board)
