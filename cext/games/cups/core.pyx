"""Plants v. Zombies CUPS behind the game interface. The rules themselves are in rules.pxd."""

cimport cython
from libc.stdint cimport uint64_t
from libc.string cimport memcpy

from trellis.cext.bits.random cimport Rng
from trellis.cext.bits.word cimport bit, mix
from trellis.cext.game cimport (
    CHANCE, MAX_PLAYOUT_STEPS, NEVER, NOBODY, Game, Move, Outlook, Playout, State, finished, know_nothing,
)
from trellis.cext.games.cups.evaluation cimport TERMS, weigh
from trellis.cext.games.cups.grid cimport (
    MAX_COLUMNS, MAX_ROWS, Squares, count, first_square, high_word, low_word, of_words, only, rows_of, rows_swapped, up,
    whole_rows,
)
from trellis.cext.games.cups.policy cimport promise, random_action, random_roll, sensible_action
from trellis.cext.games.cups.rules cimport (
    ACTIONS, CUPS, EARN, PASS, PLANT_WINS, PLANTS, TIE, ZOMBIE_WINS, ZOMBIES, Board, Variant, make, move_to,
    plants_score, set_up, targets_of, tie_counts, winning_targets,
)


cdef inline Playout play_out(Variant variant, Board board, Rng* rng, bint guided) noexcept nogil:
    cdef int steps
    cdef Move move
    for steps in range(MAX_PLAYOUT_STEPS):
        if board.turn == NOBODY:
            return finished(plants_score(&variant, &board), steps)
        if board.turn == CHANCE:
            move = random_roll(&variant, &board, rng)
        elif guided:
            move = sensible_action(&variant, &board, rng)
        else:
            move = random_action(&board, targets_of(&variant, &board), rng)
        make(&variant, &board, move)
    return finished(0.5, MAX_PLAYOUT_STEPS)


cdef inline int repeated_rows(const Variant* variant, const Board* board) noexcept nogil:
    """The rows that look just like an earlier one."""
    cdef int gap, repeated = 0
    for gap in range(1, variant.rows):
        repeated |= 255 << gap & ~rows_of(board.plants ^ up(board.plants, gap) | board.zombies ^ up(board.zombies, gap))
    return repeated & 255


cdef inline int list_targets(const Board* board, Squares targets, Move* moves) noexcept nogil:
    cdef int listed = 0
    while targets:
        moves[listed] = move_to(board, first_square(targets))
        listed += 1
        targets &= targets - 1
    return listed


cdef inline int list_actions(const Board* board, Squares targets, Move* moves) noexcept nogil:
    cdef int listed = list_targets(board, targets, moves)
    if board.turn == PLANTS and board.graveyard[PLANTS]:
        moves[listed] = EARN
    elif not listed:
        moves[listed] = PASS
    else:
        return listed
    return listed + 1


cdef inline int swapped_square(int square, int row) noexcept nogil:
    return square + (square & 7 == row) - (square & 7 == row + 1)


cdef inline uint64_t tally(int number) noexcept nogil:
    """A number as that many bits, so that a change by one changes one feature."""
    return bit(number) - 1


@cython.final
cdef class Cups(Game):
    def __cinit__(self, int rows, int columns, int die, bint reach_end, bint ahead, weights):
        if not (2 <= rows <= MAX_ROWS and 2 <= columns <= MAX_COLUMNS and die >= 2):
            raise ValueError("the grid or the die is out of range")
        self.variant.grid = whole_rows((1 << rows) - 1) & only(8 * columns) - 1
        self.variant.starts = (1 << rows) - 1
        self.variant.finals = up(self.variant.starts, 8 * (columns - 1))
        self.variant.rows = rows
        self.variant.columns = columns
        self.variant.tie_odds = 1.0 / die
        self.variant.reach_end = reach_end
        self.variant.ahead = ahead
        self.variant.fillable = rows * (columns - 1) <= CUPS
        self.weights = weights
        self.state_size = sizeof(Board)
        self.action_count = ACTIONS
        self.max_moves = rows * columns
        self.term_count = TERMS
        self.feature_words = 6
        self.stage_count = 3
        self.symmetry_count = rows - 1

    def pack(self, plants, zombies, int plant_stash, int zombie_stash, int to_move):
        """The start of a turn. The two bitboards are Python integers."""
        cdef Board board
        board.plants = of_words(plants & 0xFFFFFFFFFFFFFFFF, plants >> 64)
        board.zombies = of_words(zombies & 0xFFFFFFFFFFFFFFFF, zombies >> 64)
        if (board.plants & board.zombies or (board.plants | board.zombies) & ~self.variant.grid
                or not 0 <= plant_stash <= CUPS - count(board.plants)
                or not 0 <= zombie_stash <= CUPS - count(board.zombies) or to_move not in (PLANTS, ZOMBIES)):
            raise ValueError("this is no position of the game")
        board.stash[PLANTS] = plant_stash
        board.stash[ZOMBIES] = zombie_stash
        set_up(&self.variant, &board, to_move)
        return self.freeze(&board)

    def unpack(self, bytes state):
        """The two bitboards, the stashes, the graveyards, the square under attack (or 0), and the passes that count."""
        cdef const Board* board = <const Board*>self.view(state)
        return (
            <object>high_word(board.plants) << 64 | low_word(board.plants),
            <object>high_word(board.zombies) << 64 | low_word(board.zombies),
            (board.stash[PLANTS], board.stash[ZOMBIES]),
            (board.graveyard[PLANTS], board.graveyard[ZOMBIES]),
            board.fight,
            board.passes,
        )

    cdef int turn(self, const State* state) noexcept nogil:
        return (<const Board*>state).turn

    cdef int owner(self, const State* state) noexcept nogil:
        return (<const Board*>state).owner

    cdef float result(self, const State* state) noexcept nogil:
        return plants_score(&self.variant, <const Board*>state)

    cdef int moves(self, const State* state, Move* moves) noexcept nogil:
        cdef const Board* board = <const Board*>state
        if board.turn != CHANCE:
            return list_actions(board, targets_of(&self.variant, board), moves)
        moves[0] = ZOMBIE_WINS
        moves[1] = PLANT_WINS
        moves[2] = TIE
        return 2 + tie_counts(board)

    cdef int play(self, State* state, Move move) noexcept nogil:
        return make(&self.variant, <Board*>state, move)

    cdef uint64_t hash(self, const State* state) noexcept nogil:
        cdef const Board* board = <const Board*>state
        cdef uint64_t counters
        memcpy(&counters, board.stash, sizeof(counters))  # All the bytes after the bitboards
        cdef uint64_t digest = mix(mix(0, low_word(board.plants)), low_word(board.zombies))
        return mix(mix(digest, high_word(board.plants) << 32 | high_word(board.zombies)), counters)

    cdef void odds(self, const State* state, const Move* outcomes, int listed, double* odds) noexcept nogil:
        cdef double tie = self.variant.tie_odds if tie_counts(<const Board*>state) else 0
        cdef int i
        for i in range(listed):
            odds[i] = tie if outcomes[i] == TIE else (1 - tie) / 2

    cdef Playout playout(self, const State* state, Rng* rng) noexcept nogil:
        return play_out(self.variant, (<const Board*>state)[0], rng, False)

    cdef Playout guided_playout(self, const State* state, Rng* rng) noexcept nogil:
        return play_out(self.variant, (<const Board*>state)[0], rng, True)

    cdef void terms(self, const State* state, float* terms) noexcept nogil:
        weigh(&self.variant, &self.weights, <const Board*>state, terms)

    cdef int candidates(self, const State* state, Move* moves) noexcept nogil:
        """A move that wins at once, or else all but those in a row that repeats an earlier one."""
        cdef const Board* board = <const Board*>state
        cdef Squares wins = winning_targets(&self.variant, board)
        if wins:
            return list_targets(board, wins, moves)
        return list_actions(
            board, targets_of(&self.variant, board) & ~whole_rows(repeated_rows(&self.variant, board)), moves
        )

    cdef void priors(self, const State* state, const Move* moves, int listed, float* priors) noexcept nogil:
        cdef int i
        for i in range(listed):
            priors[i] = promise(&self.variant, <const Board*>state, moves[i])

    cdef void outlook(self, const State* state, Outlook* outlook) noexcept nogil:
        cdef const Board* board = <const Board*>state
        know_nothing(outlook)
        if board.turn != CHANCE and winning_targets(&self.variant, board):
            outlook.winner = board.turn
            outlook.soonest[1 - board.turn] = NEVER

    cdef void features(self, const State* state, uint64_t* words) noexcept nogil:
        """The plants, the zombies and the square under attack, each with counts of cups in its 32 spare bits."""
        cdef const Board* board = <const Board*>state
        cdef Squares fight = only(board.fight) & board.plants
        words[0] = low_word(board.plants)
        words[1] = high_word(board.plants) | tally(board.stash[PLANTS]) << 32
        words[2] = low_word(board.zombies)
        words[3] = high_word(board.zombies) | tally(board.stash[ZOMBIES]) << 32
        words[4] = low_word(fight)
        words[5] = (high_word(fight) | tally(min(board.graveyard[PLANTS], 16)) << 32
                    | tally(min(board.graveyard[ZOMBIES], 16)) << 48)

    cdef int stage(self, const State* state) noexcept nogil:
        cdef const Board* board = <const Board*>state
        return board.owner if board.turn == NOBODY else board.turn

    cdef bint reflect(self, const State* state, int symmetry, State* image) noexcept nogil:
        """Rows do not touch each other, so their order is free. Symmetry n swaps rows n and n + 1."""
        cdef Board* board = <Board*>image
        board[0] = (<const Board*>state)[0]
        board.plants = rows_swapped(board.plants, symmetry)
        board.zombies = rows_swapped(board.zombies, symmetry)
        if board.fight:
            board.fight = swapped_square(board.fight, symmetry)
        return False

    cdef Move reflect_move(self, const State* state, int symmetry, Move move) noexcept nogil:
        return swapped_square(move, symmetry) if move < EARN else move
