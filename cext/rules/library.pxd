cimport cython
from libc.stdint cimport int32_t, uint32_t, uint64_t

from trellis.cext.bits.random cimport Rng
from trellis.cext.game cimport MAX_PLAYERS, Game, Move, Playout, State


cdef extern from "trellis/cext/game.h" nogil:
    enum:
        TRELLIS_ABI_VERSION
        TRELLIS_CHANCE
        TRELLIS_NOBODY

    ctypedef struct trellis_parts:
        int32_t kind, origin, target

    ctypedef struct trellis_outlook:
        int32_t soonest[2]
        int32_t winner, latest

    ctypedef struct Policy "trellis_policy":
        const float* weights
        uint32_t* trace
        int32_t draws, length, capacity

    ctypedef struct Table "trellis_game":
        uint32_t abi_version, table_size
        void* host
        void (*fail)(const Table*, int32_t, const char*) noexcept nogil
        int32_t (*interrupted)(const Table*) noexcept nogil
        int32_t player_count, state_size, action_count, max_moves
        int32_t term_count, feature_words, stage_count, symmetry_count, kind_count, cell_count
        int32_t traits, repetition, repetition_count
        int32_t (*turn)(const Table*, const State*) noexcept nogil
        int32_t (*owner)(const Table*, const State*) noexcept nogil
        void (*returns)(const Table*, const State*, float*) noexcept nogil
        int32_t (*moves)(const Table*, const State*, Move*) noexcept nogil
        int32_t (*play)(const Table*, State*, Move) noexcept nogil
        uint64_t (*hash)(const Table*, const State*) noexcept nogil
        void (*odds)(const Table*, const State*, const Move*, int32_t, double*) noexcept nogil
        uint64_t (*repetition_key)(const Table*, const State*) noexcept nogil
        int32_t (*irreversible)(const Table*, const State*, Move) noexcept nogil
        trellis_parts (*parts)(const Table*, const State*, Move) noexcept nogil
        int32_t (*playout)(const Table*, const State*, uint64_t*, float*) noexcept nogil
        int32_t (*guided_playout)(const Table*, const State*, uint64_t*, float*) noexcept nogil
        void (*terms)(const Table*, const State*, float*) noexcept nogil
        int32_t (*candidates)(const Table*, const State*, Move*) noexcept nogil
        void (*priors)(const Table*, const State*, const Move*, int32_t, float*) noexcept nogil
        int32_t (*forcing)(const Table*, const State*, Move*) noexcept nogil
        void (*outlook)(const Table*, const State*, trellis_outlook*) noexcept nogil
        void (*features)(const Table*, const State*, uint64_t*) noexcept nogil
        int32_t (*stage)(const Table*, const State*) noexcept nogil
        int32_t (*reflect)(const Table*, const State*, int32_t, State*) noexcept nogil
        Move (*reflect_move)(const Table*, const State*, int32_t, Move) noexcept nogil
        const char* name
        const char* summary
        const char* const* player_names
        const char* const* term_names
        void (*start)(const Table*, State*) noexcept nogil
        void (*token)(const Table*, const State*, Move, char*, int32_t) noexcept nogil
        void (*diagram)(const Table*, const State*, char*, int32_t) noexcept nogil
        int32_t (*policy_playout)(const Table*, const State*, uint64_t*, float*, Policy*) noexcept nogil
        const char* const* team_names
        int32_t (*mobility)(const Table*, const State*, int32_t) noexcept nogil
        Move (*some_move)(const Table*, const State*) noexcept nogil
        int32_t (*must_evade)(const Table*, const State*) noexcept nogil
        int32_t (*pseudo_moves)(const Table*, const State*, Move*) noexcept nogil
        int32_t (*confirm_move)(const Table*, const State*, Move) noexcept nogil

cdef enum:
    MAX_SYMMETRIES = 256


@cython.final
cdef class Library(Game):
    cdef Table table
    cdef void* handle
    cdef object explain
    cdef int kept[MAX_SYMMETRIES]
    cdef int turns[MAX_PLAYERS + 2]  # Who acts, for each of the table's answers from TRELLIS_NOBODY up

    cdef load(self, bytes path)
    cdef require_rules(self)
    cdef read_sizes(self)
    cdef void store_failure(self, int code, str message) noexcept
    cdef void refuse(self, const char* function, int answer) noexcept with gil
    cdef inline int checked_turn(self, const char* function, int turn) noexcept nogil
    cdef inline int checked_count(self, const char* function, int count, Move* moves) noexcept nogil
    cdef inline int checked_index(self, const char* function, int index, int count) noexcept nogil
    cdef int mobility(self, const State* state, int player) noexcept nogil
    # Only for a library that `wants_policy`.
    cdef Playout policy_playout(self, const State* state, Rng* rng, Policy* policy) noexcept nogil
