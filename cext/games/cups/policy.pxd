# Which moves of CUPS look promising. The figures follow the best moves of the solved grids.

from trellis.cext.bits.random cimport Rng, below, random_word, uniform
from trellis.cext.bits.word cimport highest
from trellis.cext.game cimport Move
from trellis.cext.games.cups.grid cimport Squares, count, forward, last_square, nth_square, row_bits
from trellis.cext.games.cups.rules cimport (
    ADVANCE, EARN, PASS, PLANTS, TIE, ZOMBIE_WINS, Board, Variant, move_to, targets_of, tie_counts, winning_targets,
)


cdef inline float urgency(const Variant* variant, int column) noexcept nogil:
    """1 for the last column, and half as much for each before it."""
    return <float>(1 << column) / (1 << variant.columns - 1)


cdef inline float planting_promise(const Variant* variant, int plants, int zombies, int column) noexcept nogil:
    """The bitboards are those of the square's row."""
    cdef float waste = 0 if variant.fillable else 2.2  # Of a cup that stops no zombie
    if not zombies:
        return -0.3 - waste
    cdef int leader = highest(zombies)
    cdef bint must_clear = not variant.reach_end and not variant.ahead
    if column == leader + 1:
        return 0.3 if must_clear else 1 + 1.5 * variant.ahead + 4 * urgency(variant, column)
    if column > leader:
        return -0.5 * waste
    if must_clear and not plants & (1 << leader) - 1:  # One plant behind the leader takes the win from it.
        return 4 * urgency(variant, leader + 1) - 1.5 - waste
    return 0.7 if zombies << 1 >> column & 1 else 0.7 - waste


cdef inline float advance_promise(const Variant* variant, int plants, int zombies, int column) noexcept nogil:
    if column == 0:
        return 0.6 * (plants >> 1 & 1) - 0.5
    cdef bint leads = not zombies >> column
    cdef bint followed = zombies << 2 >> column & 1
    if not plants >> column & 1:
        return 0.6 + 1.2 * variant.ahead + 2 * urgency(variant, column) if leads else 0.1
    if variant.ahead and leads:
        return 1.7 * followed + 1.2 * (not plants >> column & 2) - 1.8
    return 0.7 * followed + 0.8 * urgency(variant, column) - 0.2


cdef inline float promise(const Variant* variant, const Board* board, Move move) noexcept nogil:
    """As a logit."""
    if move >= EARN:
        return <float>4.5 / (1 + board.stash[PLANTS]) - <float>1.7
    cdef int plants = row_bits(board.plants, move & 7), zombies = row_bits(board.zombies, move & 7)
    if move < ADVANCE:
        return planting_promise(variant, plants, zombies, move >> 3)
    return advance_promise(variant, plants, zombies, move - ADVANCE >> 3)


cdef inline Move random_roll(const Variant* variant, const Board* board, Rng* rng) noexcept nogil:
    if tie_counts(board) and uniform(rng) < variant.tie_odds:
        return TIE
    return ZOMBIE_WINS + (random_word(rng) & 1)


cdef inline Move random_action(const Board* board, Squares targets, Rng* rng) noexcept nogil:
    cdef int squares = count(targets)
    cdef bint can_earn = board.turn == PLANTS and board.graveyard[PLANTS] != 0
    cdef int choice = below(rng, squares + can_earn)
    if choice < squares:
        return move_to(board, nth_square(targets, choice))
    return EARN if can_earn else PASS


cdef inline Move sensible_action(const Variant* variant, const Board* board, Rng* rng) noexcept nogil:
    """A win, or else the most promising of three random actions, earning, and the foremost open square."""
    cdef Squares wins = winning_targets(variant, board), targets = targets_of(variant, board)
    if wins:
        return move_to(board, last_square(wins))
    cdef Squares front = targets & forward(board.zombies) & ~board.plants
    cdef Move rival, best = move_to(board, last_square(front)) if front else random_action(board, targets, rng)
    cdef float rival_promise, best_promise = promise(variant, board, best)
    if board.turn == PLANTS and board.graveyard[PLANTS] and promise(variant, board, EARN) > best_promise:
        best, best_promise = EARN, promise(variant, board, EARN)
    for _ in range(3):
        rival = random_action(board, targets, rng)
        rival_promise = promise(variant, board, rival)
        if rival_promise > best_promise:
            best, best_promise = rival, rival_promise
    return best
