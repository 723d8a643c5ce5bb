# The one interface between rules and search.
#
# A Game holds a game's options and tables and never changes, so threads share it. A position is a flat state of
# `state_size` bytes that memcpy copies. Equal positions have equal bytes: zero the padding, keep nothing of the path.
#
# The unit is the step: one action of a player or one outcome of chance. Nothing assumes that players alternate.
# Values are expected scores (win 1, draw 1/2, loss 0), or their logits, always from the first player's side.
# A game that is not for two, or is for points, gives `returns` in place of `result`.

from libc.stdint cimport uint16_t, uint64_t

from trellis.cext.bits.random cimport Rng

ctypedef void State
ctypedef uint16_t Move  # Below `action_count`. Tokens exist only in Python.

cdef enum:  # Who acts
    FIRST = 0
    SECOND = 1
    CHANCE = 2
    NOBODY = 3  # The game is over.
    THIRD = 4  # Later players follow; see `turn_for`.

cdef enum:  # Traits
    HAS_CHANCE = 1  # Only a C table needs this one; other games say it with `Rules.has_chance`.
    FOR_POINTS = 2  # Returns are any numbers, not shares of a win.
    HIDDEN = 4  # A player cannot see all of the state.

cdef enum:  # What it means when a position comes up for the `repetition_count`-th time
    REPETITION_NONE = 0
    REPETITION_DRAW = 1
    REPETITION_LOSS = 2  # For the player who made the step
    REPETITION_ILLEGAL = 3  # A player who has no other move loses.
    REPETITION_SCORED = 4  # The game ends, and `result` or `returns` is asked of the position as it stands.

cdef enum:
    MAX_PLAYERS = 6
    MAX_STATE_WORDS = 512  # Of 8 bytes
    MAX_MOVES = 2048
    MAX_TERMS = 16
    MAX_PLAYOUT_STEPS = 10000  # A playout that is still going by then counts as a draw.
    NEVER = 30000  # More steps than any search looks ahead


cdef struct Playout:
    float score
    int steps


cdef struct Outlook:  # What is certain about the end of a game without searching. Distances are in steps.
    int soonest[2]  # Against the best defence this player cannot win in fewer; NEVER if not at all.
    int winner  # A player who can force a win in exactly `soonest[winner]`, else NOBODY.
    int latest  # The game is over after this many at most, or NEVER.


cdef struct Parts:  # A move taken apart; -1 for a part that it does not have
    int kind  # Below `kind_count`
    int origin  # Cells, below `cell_count`
    int target


cdef struct Watch:  # Asked before each step of a long piece of work inside the rules, such as a playout
    bint (*allows)(void* context) noexcept nogil
    void* context


cdef class Game:
    cdef readonly int state_size
    cdef readonly int action_count  # Moves and outcomes are numbered from 0 up to this.
    cdef readonly int max_moves  # The most that one position can have
    cdef readonly int term_count
    cdef readonly int feature_words
    cdef readonly int stage_count
    cdef readonly int symmetry_count  # Besides the identity
    cdef readonly int kind_count, cell_count
    cdef readonly int player_count  # Default: 2
    cdef readonly int traits
    cdef readonly int repetition, repetition_count  # Default: none, and 2
    # Rules that can fail (those written in Python) store their exception here, and answer NOBODY from then on.
    # A search stops when it sees one, and `check` raises it.
    cdef object failure
    cdef readonly bint interpreted  # Any step may take long, so a search looks at its limits before each.

    # ---- The rules. Every game has these. Only `turn`, `owner`, `result` and `hash` are asked of a finished game.

    cdef int turn(self, const State* state) noexcept nogil
    # The player, numbered from 0, whose turn it is or, at a chance step or the end, was.
    cdef int owner(self, const State* state) noexcept nogil
    # The first player's score in a finished game.
    cdef float result(self, const State* state) noexcept nogil
    # Write each player's return in a finished game. Unless the game is for points, each is 0 to 1, and those of two or
    # more players sum to 1. Default: `result`, and the rest of 1.
    cdef void returns(self, const State* state, float* returns) noexcept nogil
    # Write the legal moves, or the outcomes of chance, and return how many: at least one.
    cdef int moves(self, const State* state, Move* moves) noexcept nogil
    # Make a legal move, and return who acts next.
    cdef int play(self, State* state, Move move) noexcept nogil
    cdef uint64_t hash(self, const State* state) noexcept nogil
    # The probability of each of the outcomes that `moves` listed. Default: all equal.
    cdef void odds(self, const State* state, const Move* outcomes, int count, double* odds) noexcept nogil

    # Default: none of them.
    cdef Parts parts(self, const State* state, Move move) noexcept nogil

    # ---- Repetition. The rules above know nothing of it: Trellis keeps the history, and applies `repetition`.
    # Such a game's state is at most 4,072 bytes. Playouts ignore repetition; `candidates` and `outlook` are not used.

    # Equal for positions that repeat one another, and 0 for one that never counts. Default: one for each `hash`.
    cdef uint64_t repetition_key(self, const State* state) noexcept nogil
    # Whether no position from before this move can come again. Default: no.
    cdef bint irreversible(self, const State* state, Move move) noexcept nogil

    # ---- Speed and strength. Each has a default.

    # Any one of a player's legal moves, best the one that repetition is least likely to forbid. Default: the last.
    cdef Move some_move(self, const State* state) noexcept nogil
    # Play uniformly random moves to the end. Override it, so that the compiler inlines the rules.
    cdef Playout playout(self, const State* state, Rng* rng) noexcept nogil
    # A noisy estimate of the expected score, from sensible random play, which may stop early. Default: `playout`.
    cdef Playout guided_playout(self, const State* state, Rng* rng) noexcept nogil
    # Write `term_count` logits whose sum is the static evaluation. Asked at chance steps too. Default: none.
    cdef void terms(self, const State* state, float* terms) noexcept nogil
    # A player's moves without those that are provably no better, and no quicker, than one that is kept.
    # Proofs rely on this; a mere guess belongs in `priors`. Returns at least one. Default: `moves`.
    cdef int candidates(self, const State* state, Move* moves) noexcept nogil
    # A player's legal moves among some that are not, where that is far cheaper: a search tries only a few. The first is
    # legal. All differ and are below `action_count`, and `priors` is asked of them. Default: 0, for no such list.
    cdef int pseudo_moves(self, const State* state, Move* moves) noexcept nogil
    # Whether one of those is legal.
    cdef bint confirm_move(self, const State* state, Move move) noexcept nogil
    # How promising each move is for its player, as logits. Selective search tries a move late, or not at all,
    # if it is several units below the best. Default: all 0.
    cdef void priors(self, const State* state, const Move* moves, int count, float* priors) noexcept nogil
    # The few moves that change the evaluation so much that a search must not stop before them. Default: none.
    cdef int forcing(self, const State* state, Move* moves) noexcept nogil
    # Whether the player is in check, or as good as: the evaluation says little, and few moves parry. Default: no.
    cdef bint must_evade(self, const State* state) noexcept nogil
    # Fill in every field. Proofs rely on this. Default: nothing is known.
    cdef void outlook(self, const State* state, Outlook* outlook) noexcept nogil

    # ---- Learning

    # Write `feature_words` words of yes-or-no features. They should say all that matters about the position, and a
    # step should change few of them, since a net's cost is the number of bits that changed. Default: none.
    cdef void features(self, const State* state, uint64_t* words) noexcept nogil
    # Both at once, for a game in which they share work. Default: one after the other.
    cdef void features_and_terms(self, const State* state, uint64_t* words, float* terms) noexcept nogil
    # A number below `stage_count` that selects a net's output layer: who acts, with how many actions. Default: `owner`.
    cdef int stage(self, const State* state) noexcept nogil
    # Write the image of a state under a symmetry below `symmetry_count`, and return whether the players changed sides.
    cdef bint reflect(self, const State* state, int symmetry, State* image) noexcept nogil
    # The move in the image that matches a move in `state`.
    cdef Move reflect_move(self, const State* state, int symmetry, Move move) noexcept nogil

    # ---- For Python

    # The flat state inside a bytes object, after checking its size. With repetition, the history follows it.
    cdef const State* view(self, bytes state) except NULL
    cdef bytes freeze(self, const State* state)
    cpdef check(self)


cdef inline int turn_for(int player) noexcept nogil:
    """What `turn` and `play` answer when a player acts."""
    return player if player <= SECOND else player - 2 + THIRD


cdef inline int player_for(int turn) noexcept nogil:
    return turn if turn <= SECOND else turn - THIRD + 2


cdef inline bint is_player(int turn) noexcept nogil:
    return turn != CHANCE and turn != NOBODY


cdef inline bint is_duel(Game game) noexcept nogil:
    """Whether two play for one win, so that `result` says all."""
    return game.player_count == 2 and not game.traits & FOR_POINTS


# Each thread has one watch or none, so that the methods of a game need not pass it on.
cdef Watch* current_watch() noexcept nogil
cdef void set_watch(Watch* watch) noexcept nogil


cdef inline bint is_overdue(Watch* watch) noexcept nogil:
    """Whether to give up. Whoever set the watch then ignores the answer of the rules."""
    return watch != NULL and not watch.allows(watch.context)


cdef inline void know_nothing(Outlook* outlook) noexcept nogil:
    outlook.soonest[FIRST] = outlook.soonest[SECOND] = 1
    outlook.winner = NOBODY
    outlook.latest = NEVER


cdef inline Playout finished(float score, int steps) noexcept nogil:
    cdef Playout playout
    playout.score = score
    playout.steps = steps
    return playout
