cimport cython
from libc.stdint cimport int64_t, uint64_t

from trellis.cext.game cimport Game, Move, State
from trellis.cext.search.alphabeta.history cimport History
from trellis.cext.search.alphabeta.score cimport MAX_PLY
from trellis.cext.search.alphabeta.table cimport Entry, Table
from trellis.cext.search.evaluator cimport Evaluator
from trellis.cext.search.limits cimport Limits, NodeCounter
from trellis.cext.search.memory cimport Region


cdef struct Pruning:  # The tunables. engine/search/settings.py has their meanings and defaults.
    bint selective
    float reduction
    float prior_reduction
    float futility
    float width
    float history
    int quiescence
    float forcing
    bint threats
    float continuation
    float probcut
    int probcut_depth
    bint internal_reduction
    float aspiration
    bint checks


cdef struct Frame:  # What the search keeps for one step of the current line
    State* state
    uint64_t position_hash  # Whatever the path to it
    Move* moves
    float* shortfalls  # How far each move's prior lies below the best
    float* order
    double* odds
    bint pseudo  # Some of the moves may be illegal.
    bint informed  # The priors tell the moves apart.
    bint evades  # The player is in check or, at a chance step, the last one was.
    Move killers[2]
    Move last  # The step that led here


cdef packed struct Evaluation:
    uint64_t key
    float logit


@cython.final
cdef class AlphaBeta:
    cdef Game game
    cdef Evaluator evaluator
    cdef Table table
    cdef Limits limits
    cdef NodeCounter counter
    cdef Pruning pruning
    cdef Region scratch
    cdef Frame frames[MAX_PLY + 1]
    cdef float* history
    cdef Evaluation* evaluations
    cdef bint shared  # Other threads search the same position.
    cdef bint borrows  # The game's hash is of the path, so guesses are shared under the position's too.
    cdef bint favours_forcing  # There is an evaluation, but nobody has said by hand which moves are promising.
    cdef bint proven  # Whether the score or bound returned last is free of guesses
    cdef int64_t nodes

    cdef void clear(self) noexcept
    cdef int step(self, int ply, Move move) noexcept nogil
    cdef void expect_evaluation(self, int ply) noexcept nogil
    cdef float evaluate(self, int ply) noexcept nogil
    cdef History history_at(self, int ply, int player) noexcept nogil
    cdef bint is_out_of_reach(self, int ply, int player, int depth, int alpha, int* score) noexcept nogil
    cdef int search(self, int ply, int turn, int depth, int alpha, int beta) noexcept nogil
    cdef int depth_given(self, Move move, int turn, int depth) noexcept nogil
    cdef bint borrow(self, int ply, int turn, int depth, int alpha, int beta, Move* move, int* score) noexcept nogil
    cdef void lend(self, int ply, Entry entry) noexcept nogil
    cdef int search_for(self, int player, int ply, int turn, int depth, int alpha, int beta) noexcept nogil
    cdef int search_late(self, int player, int ply, int turn, int depth, int cut, int alpha, int beta) noexcept nogil
    cdef int reduction(self, int depth, int tried, float shortfall) noexcept nogil
    cdef int list_moves(self, Frame* frame) noexcept nogil
    cdef bint is_legal(self, const Frame* frame, int index) noexcept nogil
    cdef int choose(self, int ply, int player, int depth, int alpha, int beta, Move* best_move) noexcept nogil
    cdef int average(self, int ply, int depth, int alpha, int beta) noexcept nogil
    cdef int quiesce(self, int ply, int turn, int depth, int alpha, int beta) noexcept nogil
    cdef int force(self, int ply, int player, int depth, int alpha, int beta) noexcept nogil
    cdef int rank(self, int ply, int player, int first, int count) noexcept nogil
    cdef void favour_forcing(self, int ply, int player, int first, int count) noexcept nogil
    cdef bint is_threatened(self, int ply, int player, Move any_move) noexcept nogil
    cdef void reward(self, int ply, int player, int depth, Move move, const Move* failed, int count) noexcept nogil
    cdef uint64_t child_key(self, int ply) noexcept nogil
