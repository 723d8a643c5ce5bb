"""Connect Four. A move is a column, from 0.

A column takes seven bits, so that the empty top one stops lines from wrapping:

    .  .  .  .  .  .  .
    5 12 19 26 33 40 47
    4 11 18 25 32 39 46
    3 10 17 24 31 38 45
    2  9 16 23 30 37 44
    1  8 15 22 29 36 43
    0  7 14 21 28 35 42
"""

cimport cython
from libc.stdint cimport uint64_t

from trellis.cext.bits.random cimport Rng, below
from trellis.cext.bits.word cimport lowest, mix, nth_bit, popcount
from trellis.cext.game cimport FIRST, NEVER, NOBODY, SECOND, Game, Move, Outlook, Playout, State, finished


cdef extern from *:
    const uint64_t BOTTOM "0x40810204081ULL"
    const uint64_t CELLS "(0x40810204081ULL * 63)"
    const uint64_t ODD_ROWS "(0x40810204081ULL * 21)"  # The first, third and fifth
    const uint64_t EVEN_ROWS "(0x40810204081ULL * 42)"


cdef struct Board:
    uint64_t mine  # The stones of the player whose turn would be next
    uint64_t theirs
    int stones
    int turn


cdef inline uint64_t column(int index) noexcept nogil:
    return <uint64_t>63 << 7 * index


cdef inline uint64_t playable(uint64_t occupied) noexcept nogil:
    return (occupied + BOTTOM) & CELLS


cdef inline uint64_t fours_along(uint64_t stones, int stride) noexcept nogil:
    cdef uint64_t pairs = stones & stones >> stride
    return pairs & pairs >> 2 * stride


cdef inline bint has_four(uint64_t stones) noexcept nogil:
    return (fours_along(stones, 1) | fours_along(stones, 6) | fours_along(stones, 7) | fours_along(stones, 8)) != 0


cdef inline uint64_t gaps_along(uint64_t stones, int stride) noexcept nogil:
    cdef uint64_t before = stones << stride, after = stones >> stride
    return (before & before << stride & (after | before << 2 * stride)
            | after & after >> stride & (before | after >> 2 * stride))


cdef inline uint64_t threats(uint64_t stones, uint64_t occupied) noexcept nogil:
    """The empty cells that would complete a four."""
    cdef uint64_t on_top = stones << 1 & stones << 2 & stones << 3
    return (on_top | gaps_along(stones, 6) | gaps_along(stones, 7) | gaps_along(stones, 8)) & CELLS & ~occupied


cdef inline uint64_t safe_drops(const Board* board) noexcept nogil:
    """The cells that the mover can take without losing at once."""
    cdef uint64_t occupied = board.mine | board.theirs
    cdef uint64_t danger = threats(board.theirs, occupied), drops = playable(occupied)
    cdef uint64_t forced = drops & danger
    if forced & (forced - 1):
        return 0
    return (forced if forced else drops) & ~(danger >> 1)


cdef inline int list_columns(uint64_t drops, Move* moves) noexcept nogil:
    cdef int count = 0
    while drops:
        moves[count] = <unsigned>lowest(drops) // 7
        count += 1
        drops &= drops - 1
    return count


cdef inline int who_acts(const Board* board) noexcept nogil:
    return NOBODY if has_four(board.theirs) or board.stones == 42 else board.stones & 1


cdef inline uint64_t stones_of(const Board* board, int player) noexcept nogil:
    return board.mine if player == board.stones & 1 else board.theirs


cdef inline float open_lines(uint64_t room, uint64_t stones) noexcept nogil:
    """How often one of `stones` lies in a line of four that fits into `room`."""
    cdef int stride, total = 0
    cdef uint64_t starts
    for stride in range(6, 9):
        starts = fours_along(room, stride)
        total += (popcount(starts & stones) + popcount(starts & stones >> stride)
                  + popcount(starts & stones >> 2 * stride) + popcount(starts & stones >> 3 * stride))
    return total


cdef inline uint64_t mirrored(uint64_t stones) noexcept nogil:
    cdef uint64_t image = 0
    cdef int index
    for index in range(7):
        image |= (stones >> 7 * index & 63) << 7 * (6 - index)
    return image


@cython.final
cdef class Connect4(Game):
    def __cinit__(self):
        self.state_size = sizeof(Board)
        self.action_count = self.max_moves = 7
        self.term_count = 3
        self.feature_words = 4
        self.symmetry_count = 1

    def pack(self, uint64_t first, uint64_t second):
        """The state with these stones. The first player has as many as the second, or one more."""
        cdef Board board
        board.stones = popcount(first | second)
        board.mine, board.theirs = (second, first) if board.stones & 1 else (first, second)
        board.turn = who_acts(&board)
        return self.freeze(&board)

    def unpack(self, bytes state):
        cdef const Board* board = <const Board*>self.view(state)
        return stones_of(board, FIRST), stones_of(board, SECOND)

    def has_four(self, uint64_t stones):
        return has_four(stones)

    cdef int turn(self, const State* state) noexcept nogil:
        return (<const Board*>state).turn

    cdef int owner(self, const State* state) noexcept nogil:
        cdef const Board* board = <const Board*>state
        return ~board.stones & 1 if board.turn == NOBODY else board.turn

    cdef float result(self, const State* state) noexcept nogil:
        cdef const Board* board = <const Board*>state
        return board.stones & 1 if has_four(board.theirs) else 0.5

    cdef int moves(self, const State* state, Move* moves) noexcept nogil:
        cdef const Board* board = <const Board*>state
        return list_columns(playable(board.mine | board.theirs), moves)

    cdef int play(self, State* state, Move move) noexcept nogil:
        cdef Board* board = <Board*>state
        board.mine, board.theirs = board.theirs, board.mine | playable(board.mine | board.theirs) & column(move)
        board.stones += 1
        board.turn = who_acts(board)
        return board.turn

    cdef uint64_t hash(self, const State* state) noexcept nogil:
        cdef const Board* board = <const Board*>state
        return mix(0, board.mine + (board.mine | board.theirs))  # The sum is different for every position.

    cdef Playout playout(self, const State* state, Rng* rng) noexcept nogil:
        cdef const Board* board = <const Board*>state
        cdef uint64_t last = board.theirs, occupied = board.mine | board.theirs, drops, drop
        cdef Rng local = rng[0]
        cdef int stones = board.stones
        cdef float score = 0.5
        while stones < 42:
            drops = playable(occupied)
            drop = nth_bit(drops, below(&local, popcount(drops)))
            last = (last ^ occupied) | drop
            occupied |= drop
            stones += 1
            if has_four(last):
                score = stones & 1
                break
        rng[0] = local
        return finished(score, stones - board.stones)

    cdef Playout guided_playout(self, const State* state, Rng* rng) noexcept nogil:
        """Both sides take a win when they have one, and otherwise avoid handing one over."""
        cdef Board board = (<const Board*>state)[0]
        cdef uint64_t occupied = board.mine | board.theirs, drops
        cdef int start = board.stones
        if threats(board.mine, occupied) & playable(occupied):
            return finished(~start & 1, 1)
        while board.stones < 42:
            drops = safe_drops(&board)
            if not drops:
                return finished(board.stones & 1, board.stones + 2 - start)
            board.mine, board.theirs = board.theirs, board.mine | nth_bit(drops, below(rng, popcount(drops)))
            board.stones += 1
        return finished(0.5, 42 - start)

    cdef void terms(self, const State* state, float* terms) noexcept nogil:
        """Open lines, threats, and threats on the rows that fall to their owner when the board fills up."""
        cdef const Board* board = <const Board*>state
        cdef uint64_t first = stones_of(board, FIRST), second = stones_of(board, SECOND)
        cdef uint64_t first_threats = threats(first, first | second), second_threats = threats(second, first | second)
        terms[0] = 0.05 * (open_lines(CELLS & ~second, first) - open_lines(CELLS & ~first, second))
        terms[1] = 0.25 * (popcount(first_threats) - popcount(second_threats))
        terms[2] = (1.2 * ((first_threats & ODD_ROWS & ~BOTTOM) != 0) - 0.7 * ((second_threats & EVEN_ROWS) != 0)
                    + 0.2 - 0.3 * board.turn)

    cdef int candidates(self, const State* state, Move* moves) noexcept nogil:
        cdef const Board* board = <const Board*>state
        cdef uint64_t occupied = board.mine | board.theirs
        cdef uint64_t drops = playable(occupied)
        cdef uint64_t kept = drops & threats(board.mine, occupied)
        if not kept:
            kept = safe_drops(board)
        return list_columns(kept if kept else drops, moves)

    cdef void priors(self, const State* state, const Move* moves, int count, float* priors) noexcept nogil:
        """Moves that make threats come first, then those near the middle."""
        cdef const Board* board = <const Board*>state
        cdef uint64_t occupied = board.mine | board.theirs, drop
        cdef uint64_t spoiling = threats(board.mine, occupied) >> 1  # Playing here lets the other side block.
        cdef int i
        for i in range(count):
            drop = playable(occupied) & column(moves[i])
            priors[i] = <float>0.125 * (4 * popcount(threats(board.mine | drop, occupied | drop))
                                        - 8 * ((drop & spoiling) != 0) - abs(<int>moves[i] - 3))

    cdef void outlook(self, const State* state, Outlook* outlook) noexcept nogil:
        cdef const Board* board = <const Board*>state
        cdef uint64_t occupied = board.mine | board.theirs
        cdef uint64_t drops = playable(occupied)
        cdef int mover = board.turn
        outlook.latest = 42 - board.stones
        outlook.winner = NOBODY
        outlook.soonest[mover] = 3
        outlook.soonest[1 - mover] = 4
        if drops & threats(board.mine, occupied):
            outlook.winner = mover
            outlook.soonest[mover] = 1
            outlook.soonest[1 - mover] = NEVER
        elif not safe_drops(board):
            outlook.winner = 1 - mover
            outlook.soonest[mover] = NEVER
            outlook.soonest[1 - mover] = 2
        elif mover == FIRST:
            # The second player can answer on top of every stone, and in an odd column answer in another odd one. The
            # first then gets only the odd rows and, at most, the lowest free cell of each odd column.
            if not has_four(board.mine | (ODD_ROWS & ~occupied) | drops):
                outlook.soonest[FIRST] = NEVER

    cdef void features(self, const State* state, uint64_t* words) noexcept nogil:
        cdef const Board* board = <const Board*>state
        cdef int player
        for player in range(2):
            words[player] = stones_of(board, player)
            words[2 + player] = threats(words[player], board.mine | board.theirs)

    cdef bint reflect(self, const State* state, int symmetry, State* image) noexcept nogil:
        cdef Board* board = <Board*>image
        board[0] = (<const Board*>state)[0]
        board.mine = mirrored(board.mine)
        board.theirs = mirrored(board.theirs)
        return False

    cdef Move reflect_move(self, const State* state, int symmetry, Move move) noexcept nogil:
        return 6 - move
