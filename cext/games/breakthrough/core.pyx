"""Breakthrough on 8x8. Square a1 is bit 0, h1 is bit 7, and h8 is bit 63.

The board is kept as the mover sees it, going up: for Black the ranks are turned over. A move is 64 * way + target in
that view, where way 0 goes towards file a, 1 straight on, and 2 towards file h.
"""

cimport cython
from libc.stdint cimport uint64_t

from trellis.cext.bits.random cimport Rng, below
from trellis.cext.bits.word cimport bit, highest, lowest, mix, pick_bit, popcount, swap_bytes
from trellis.cext.game cimport (
    FIRST, NEVER, NOBODY, SECOND, Game, Move, Outlook, Playout, State, finished, know_nothing,
)


cdef extern from *:
    const uint64_t FILE_A "0x0101010101010101ULL"
    const uint64_t FILE_H "0x8080808080808080ULL"
    const uint64_t ALL "(~0ULL)"


cdef struct Board:
    uint64_t mine
    uint64_t theirs
    int side  # Whose view this is
    int turn


cdef inline uint64_t rank(int number) noexcept nogil:
    return <uint64_t>0xFF << 8 * (number - 1)


cdef inline uint64_t targets(uint64_t mine, uint64_t theirs, int way) noexcept nogil:
    if way == 1:
        return mine << 8 & ~(mine | theirs)
    return (mine & ~(FILE_H if way else FILE_A)) << 7 + way & ~mine


cdef inline uint64_t attacked_upwards(uint64_t pieces) noexcept nogil:
    return (pieces & ~FILE_A) << 7 | (pieces & ~FILE_H) << 9


cdef inline uint64_t attacked_downwards(uint64_t pieces) noexcept nogil:
    return (pieces & ~FILE_A) >> 9 | (pieces & ~FILE_H) >> 7


cdef inline bint has_lost(uint64_t mine, uint64_t theirs) noexcept nogil:
    return (theirs & rank(1)) != 0 or mine == 0


cdef inline int list_moves(const Board* board, uint64_t allowed, Move* moves) noexcept nogil:
    cdef int way, count = 0
    cdef uint64_t squares
    for way in range(3):
        squares = targets(board.mine, board.theirs, way) & allowed
        while squares:
            moves[count] = 64 * way + lowest(squares)
            count += 1
            squares &= squares - 1
    return count


cdef inline uint64_t urgent_targets(const Board* board) noexcept nogil:
    """Where the mover must go to win at once, or else to stop the other side from doing so; 0 if neither is at hand."""
    return rank(8) if board.mine & rank(7) else board.theirs & rank(2)


cdef inline uint64_t reachable(const Board* board) noexcept nogil:
    return attacked_upwards(board.mine) & ~board.mine | targets(board.mine, board.theirs, 1)


cdef inline void advance(Board* board, uint64_t origin, uint64_t target) noexcept nogil:
    board.mine, board.theirs = swap_bytes(board.theirs & ~target), swap_bytes(board.mine ^ target ^ origin)
    board.side ^= 1


cdef inline void advance_at_random(Board* board, uint64_t allowed, Rng* rng) noexcept nogil:
    """Sixteen pieces have fewer than 64 moves, so one bit can stand for the choice, and no branch depends on it."""
    cdef uint64_t left = targets(board.mine, board.theirs, 0) & allowed
    cdef uint64_t ahead = targets(board.mine, board.theirs, 1) & allowed
    cdef uint64_t right = targets(board.mine, board.theirs, 2) & allowed
    cdef int before_ahead = popcount(left), before_right = before_ahead + popcount(ahead)
    cdef uint64_t choice = bit(below(rng, before_right + popcount(right)))
    left = pick_bit(left, choice)
    ahead = pick_bit(ahead, choice >> before_ahead)
    right = pick_bit(right, choice >> before_right)
    advance(board, left >> 7 | ahead >> 8 | right >> 9, left | ahead | right)


cdef inline uint64_t pieces_of(const Board* board, int player) noexcept nogil:
    """A player's pieces as that player sees them."""
    return board.mine if player == board.side else swap_bytes(board.theirs)


cdef inline int progress(uint64_t pieces, uint64_t enemies) noexcept nogil:
    """A weight for the pieces far up the board that cannot be taken for nothing."""
    cdef uint64_t safe = pieces & (~attacked_downwards(enemies) | attacked_upwards(pieces))
    return (popcount(safe & (rank(3) | rank(4))) + popcount(safe & rank(4)) + 4 * popcount(safe & rank(5))
            + 9 * popcount(safe & rank(6)))


cdef inline uint64_t mirrored(uint64_t pieces) noexcept nogil:
    cdef uint64_t image = 0
    cdef int file
    for file in range(8):
        image |= (pieces >> file & FILE_A) << 7 - file
    return image


@cython.final
cdef class Breakthrough(Game):
    def __cinit__(self):
        self.state_size = sizeof(Board)
        self.action_count = 192
        self.max_moves = 48
        self.term_count = 3
        self.feature_words = 4
        self.symmetry_count = 3  # 0 mirrors the files, 1 exchanges the colours, 2 does both.

    def pack(self, uint64_t white, uint64_t black, bint black_to_move):
        cdef Board board
        if max(popcount(white), popcount(black)) > 16:
            raise ValueError("a side has at most 16 pieces")
        board.side = black_to_move
        board.mine, board.theirs = (swap_bytes(black), swap_bytes(white)) if black_to_move else (white, black)
        board.turn = NOBODY if has_lost(board.mine, board.theirs) else board.side
        return self.freeze(&board)

    def unpack(self, bytes state):
        cdef const Board* board = <const Board*>self.view(state)
        return pieces_of(board, FIRST), swap_bytes(pieces_of(board, SECOND)), board.side == SECOND

    cdef int turn(self, const State* state) noexcept nogil:
        return (<const Board*>state).turn

    cdef int owner(self, const State* state) noexcept nogil:
        cdef const Board* board = <const Board*>state
        return board.side ^ (board.turn == NOBODY)

    cdef float result(self, const State* state) noexcept nogil:
        return (<const Board*>state).side

    cdef int moves(self, const State* state, Move* moves) noexcept nogil:
        return list_moves(<const Board*>state, ALL, moves)

    cdef int play(self, State* state, Move move) noexcept nogil:
        cdef Board* board = <Board*>state
        advance(board, bit(move & 63) >> 7 + (move >> 6), bit(move & 63))
        board.turn = NOBODY if has_lost(board.mine, board.theirs) else board.side
        return board.turn

    cdef uint64_t hash(self, const State* state) noexcept nogil:
        cdef const Board* board = <const Board*>state
        return mix(mix(mix(0, board.mine), board.theirs), board.side)

    cdef Playout playout(self, const State* state, Rng* rng) noexcept nogil:
        cdef Board board = (<const Board*>state)[0]
        cdef Rng local = rng[0]
        cdef int steps = 0
        while not has_lost(board.mine, board.theirs):
            advance_at_random(&board, ALL, &local)
            steps += 1
        rng[0] = local
        return finished(board.side, steps)

    cdef Playout guided_playout(self, const State* state, Rng* rng) noexcept nogil:
        """Both sides win or defend when they must, and take undefended pieces."""
        cdef Board board = (<const Board*>state)[0]
        cdef uint64_t allowed
        cdef int steps = 0
        while not has_lost(board.mine, board.theirs):
            allowed = urgent_targets(&board)
            if not allowed:
                allowed = board.theirs & ~attacked_downwards(board.theirs)
            advance_at_random(&board, allowed if allowed & reachable(&board) else ALL, rng)
            steps += 1
        return finished(board.side, steps)

    cdef void terms(self, const State* state, float* terms) noexcept nogil:
        """Material, safe progress, and pieces that still guard the home rank."""
        cdef const Board* board = <const Board*>state
        cdef uint64_t white = pieces_of(board, FIRST), black = pieces_of(board, SECOND)
        terms[0] = <float>0.55 * (popcount(white) - popcount(black))
        terms[1] = <float>0.05 * (progress(white, swap_bytes(black)) - progress(black, swap_bytes(white)))
        terms[2] = <float>0.25 * (popcount(white & 0x66) - popcount(black & 0x66))

    cdef int candidates(self, const State* state, Move* moves) noexcept nogil:
        cdef const Board* board = <const Board*>state
        cdef uint64_t urgent = urgent_targets(board)
        return list_moves(board, urgent if urgent & reachable(board) else ALL, moves)

    cdef void priors(self, const State* state, const Move* moves, int count, float* priors) noexcept nogil:
        """Captures come first, and steps onto an attacked square or off the home rank last."""
        cdef const Board* board = <const Board*>state
        cdef uint64_t attacked = attacked_downwards(board.theirs), target, origin
        cdef int i
        cdef bint hangs
        for i in range(count):
            target = bit(moves[i] & 63)
            origin = target >> 7 + (moves[i] >> 6)
            hangs = (target & attacked & ~attacked_upwards(board.mine ^ origin)) != 0
            priors[i] = <float>0.25 * (10 * ((target & board.theirs) != 0) - 6 * hangs - 3 * ((origin & rank(1)) != 0)
                                       + 4 * ((target & (rank(6) | rank(7)) & ~attacked) != 0))

    cdef int forcing(self, const State* state, Move* moves) noexcept nogil:
        cdef const Board* board = <const Board*>state
        return list_moves(board, board.theirs, moves)

    cdef void outlook(self, const State* state, Outlook* outlook) noexcept nogil:
        cdef const Board* board = <const Board*>state
        cdef uint64_t intruders = board.theirs & rank(2)
        cdef int mover = board.side
        know_nothing(outlook)
        if popcount(board.mine) < 3 or popcount(board.theirs) < 3:
            return  # Taking the last piece may be quicker than any race.
        # Each side needs a move for every rank that its first piece has to go, or for every enemy piece.
        outlook.soonest[mover] = 2 * min(7 - highest(board.mine) // 8, popcount(board.theirs)) - 1
        outlook.soonest[1 - mover] = 2 * min(lowest(board.theirs) // 8, popcount(board.mine))
        if board.mine & rank(7):
            outlook.winner = mover
        elif intruders & (intruders - 1) or intruders & ~attacked_upwards(board.mine):
            outlook.winner = 1 - mover
        elif not intruders and reachable(board) & rank(7) & ~attacked_downwards(board.theirs):
            outlook.winner = mover
        if outlook.winner != NOBODY:
            outlook.soonest[1 - outlook.winner] = NEVER

    cdef void features(self, const State* state, uint64_t* words) noexcept nogil:
        """Each side's pieces, and those of them that are attacked."""
        cdef const Board* board = <const Board*>state
        cdef int player
        for player in range(2):
            words[player] = pieces_of(board, player)
        for player in range(2):
            words[2 + player] = words[player] & attacked_downwards(swap_bytes(words[1 - player]))

    cdef bint reflect(self, const State* state, int symmetry, State* image) noexcept nogil:
        cdef Board* board = <Board*>image
        board[0] = (<const Board*>state)[0]
        if symmetry != 1:
            board.mine = mirrored(board.mine)
            board.theirs = mirrored(board.theirs)
        if symmetry != 0:
            board.side ^= 1
            board.turn = NOBODY if board.turn == NOBODY else board.side
        return symmetry != 0

    cdef Move reflect_move(self, const State* state, int symmetry, Move move) noexcept nogil:
        return move if symmetry == 1 else 64 * (2 - (move >> 6)) + (move & 63 ^ 7)
