"""The defaults of the game interface (see game.pxd), and its methods as Python sees them."""

from cpython.bytes cimport PyBytes_AS_STRING, PyBytes_FromStringAndSize
from libc.stdint cimport uint64_t
from libc.string cimport memcpy, memset

from trellis.cext.bits.random cimport Rng, below, seeded, weighted
from trellis.cext.rules.repetition cimport (
    History, Place, advance, is_illegal, keep_legal, pack, padded_size, unpack, write_returns,
)


cdef extern from *:
    "static _Thread_local void* thread_watch;"
    void* thread_watch


cdef Watch* current_watch() noexcept nogil:
    return <Watch*>thread_watch


cdef void set_watch(Watch* watch) noexcept nogil:
    global thread_watch
    thread_watch = watch


cdef class Game:
    """Compiled rules. Python holds a state as bytes, and its methods apply repetition (see repetition.pxd)."""

    def __cinit__(self, *arguments, **keywords):
        self.max_moves = MAX_MOVES
        self.stage_count = self.player_count = self.repetition_count = 2

    cdef int turn(self, const State* state) noexcept nogil:
        return NOBODY

    cdef int owner(self, const State* state) noexcept nogil:
        return FIRST

    cdef float result(self, const State* state) noexcept nogil:
        cdef float returns[MAX_PLAYERS]
        if is_duel(self):
            return 0.5
        self.returns(state, returns)
        return returns[FIRST]

    cdef void returns(self, const State* state, float* returns) noexcept nogil:
        memset(returns, 0, self.player_count * sizeof(float))
        if is_duel(self):
            returns[FIRST] = self.result(state)
            returns[SECOND] = 1 - returns[FIRST]

    cdef int moves(self, const State* state, Move* moves) noexcept nogil:
        return 0

    cdef int play(self, State* state, Move move) noexcept nogil:
        return NOBODY

    cdef uint64_t hash(self, const State* state) noexcept nogil:
        return 0

    cdef void odds(self, const State* state, const Move* outcomes, int count, double* odds) noexcept nogil:
        cdef int i
        for i in range(count):
            odds[i] = 1.0 / count

    cdef Parts parts(self, const State* state, Move move) noexcept nogil:
        return Parts(-1, -1, -1)

    cdef uint64_t repetition_key(self, const State* state) noexcept nogil:
        return self.hash(state) ^ 0x9E3779B97F4A7C15ULL  # A start often has the hash 0, and must count.

    cdef bint irreversible(self, const State* state, Move move) noexcept nogil:
        return False

    cdef Playout playout(self, const State* state, Rng* rng) noexcept nogil:
        cdef uint64_t current[MAX_STATE_WORDS]
        cdef Move moves[MAX_MOVES]
        cdef double odds[MAX_MOVES]
        cdef int steps, count, turn = self.turn(state)
        cdef Watch* watch = current_watch()
        memcpy(current, state, self.state_size)
        for steps in range(MAX_PLAYOUT_STEPS):
            if turn == NOBODY:
                return finished(self.result(current), steps)
            if is_overdue(watch):
                return finished(0.5, steps)
            count = self.moves(current, moves)
            if turn == CHANCE:
                self.odds(current, moves, count, odds)
                turn = self.play(current, moves[weighted(rng, odds, count)])
            else:
                turn = self.play(current, moves[below(rng, count)])
        return finished(0.5, MAX_PLAYOUT_STEPS)

    cdef Playout guided_playout(self, const State* state, Rng* rng) noexcept nogil:
        return self.playout(state, rng)

    cdef void terms(self, const State* state, float* terms) noexcept nogil:
        pass

    cdef Move some_move(self, const State* state) noexcept nogil:
        cdef Move moves[MAX_MOVES]
        return moves[self.moves(state, moves) - 1]

    cdef int candidates(self, const State* state, Move* moves) noexcept nogil:
        return self.moves(state, moves)

    cdef int pseudo_moves(self, const State* state, Move* moves) noexcept nogil:
        return 0

    cdef bint confirm_move(self, const State* state, Move move) noexcept nogil:
        return True

    cdef void priors(self, const State* state, const Move* moves, int count, float* priors) noexcept nogil:
        memset(priors, 0, count * sizeof(float))

    cdef int forcing(self, const State* state, Move* moves) noexcept nogil:
        return 0

    cdef bint must_evade(self, const State* state) noexcept nogil:
        return False

    cdef void outlook(self, const State* state, Outlook* outlook) noexcept nogil:
        know_nothing(outlook)

    cdef void features(self, const State* state, uint64_t* words) noexcept nogil:
        pass

    cdef void features_and_terms(self, const State* state, uint64_t* words, float* terms) noexcept nogil:
        self.features(state, words)
        self.terms(state, terms)

    cdef int stage(self, const State* state) noexcept nogil:
        return self.owner(state)

    cdef bint reflect(self, const State* state, int symmetry, State* image) noexcept nogil:
        memcpy(image, state, self.state_size)
        return False

    cdef Move reflect_move(self, const State* state, int symmetry, Move move) noexcept nogil:
        return move

    cdef const State* view(self, bytes state) except NULL:
        if state is None or not (len(state) == self.state_size or self.repetition and has_history(self, len(state))):
            raise ValueError(f"a state of this game has {self.state_size} bytes")
        return PyBytes_AS_STRING(state)

    cdef bytes freeze(self, const State* state):
        self.check()
        return PyBytes_FromStringAndSize(<const char*>state, self.state_size)

    cpdef check(self):
        """Raise the exception that the rules stored, if any, and forget it."""
        if self.failure is not None:  # Searching threads read it, so write only when the rules have failed.
            failure, self.failure = self.failure, None
            raise failure

    def turn_of(self, bytes state):
        cdef History history
        cdef Place place
        unpack(self, state, &history, &place)
        return checked(self, NOBODY if place.ending else place.turn)

    def owner_of(self, bytes state):
        cdef History history
        cdef Place place
        cdef const State* flat = unpack(self, state, &history, &place)
        return checked(self, place.mover if place.ending else self.owner(flat))

    def result_of(self, bytes state):
        """The first player's score, or None while the game goes on."""
        returns = self.returns_of(state)
        return None if returns is None else returns[FIRST]

    def returns_of(self, bytes state):
        """Each player's return, or None while the game goes on."""
        cdef float returns[MAX_PLAYERS]
        cdef History history
        cdef Place place
        cdef const State* flat = unpack(self, state, &history, &place)
        if place.turn != NOBODY and not place.ending:
            return checked(self, None)
        write_returns(self, &place, flat, returns)
        return checked(self, [returns[i] for i in range(self.player_count)])

    def ended_by_repetition(self, bytes state):
        return self.turn_of(state) == NOBODY and checked(self, self.turn(self.view(state)) != NOBODY)

    def barred_moves(self, bytes state):
        """The moves that the game lists, but that repetition has made illegal or has ended the game before."""
        cdef Move moves[MAX_MOVES]
        cdef const State* flat = self.view(state)
        cdef int count = self.moves(flat, moves) if self.repetition and self.turn(flat) != NOBODY else 0
        legal = set(self.moves_of(state))
        return [moves[i] for i in range(count) if moves[i] not in legal]

    def hash_of(self, bytes state):
        return checked(self, self.hash(self.view(state)))

    def moves_of(self, bytes state):
        cdef Move moves[MAX_MOVES]
        cdef History history
        cdef Place place
        cdef const State* flat = unpack(self, state, &history, &place)
        cdef int count = 0 if place.turn == NOBODY or place.ending else self.moves(flat, moves)
        if self.repetition:
            count = keep_legal(self, &history, &place, flat, moves, count)
        return checked(self, [moves[i] for i in range(count)])

    def odds_of(self, bytes state):
        """The probability of each of `moves_of`; empty unless chance acts."""
        cdef Move moves[MAX_MOVES]
        cdef double odds[MAX_MOVES]
        if self.turn_of(state) != CHANCE:
            return []
        cdef int count = self.moves(self.view(state), moves)
        self.odds(self.view(state), moves, count, odds)
        return checked(self, [odds[i] for i in range(count)])

    def after(self, bytes state, int move):
        """The state after a move, which must be legal."""
        cdef uint64_t child[MAX_STATE_WORDS]
        cdef uint64_t left
        cdef History history
        cdef Place place
        memcpy(child, require_legal(self, state, move, &history, &place), self.state_size)
        if not self.repetition:
            self.play(child, move)
            return self.freeze(child)
        history.line = &left
        advance(self, &history, &place, child, move)
        return pack(self, &history, &place, child)

    def parts_of(self, bytes state, int move):
        """A legal move's kind, origin and target."""
        cdef Parts parts = self.parts(before(self, state, move), move)
        return checked(self, (parts.kind, parts.origin, parts.target))

    def repetition_key_of(self, bytes state):
        cdef const State* flat = self.view(state)
        return checked(self, self.repetition_key(flat) if self.turn(flat) != NOBODY else 0)

    def is_irreversible(self, bytes state, int move):
        return checked(self, self.irreversible(before(self, state, move), move))

    def terms_of(self, bytes state):
        """The evaluation's terms; all 0 in a finished game."""
        cdef float terms[MAX_TERMS]
        memset(terms, 0, sizeof(terms))
        if self.turn_of(state) != NOBODY:
            self.terms(self.view(state), terms)
        return checked(self, [terms[i] for i in range(self.term_count)])

    def candidates_of(self, bytes state):
        """Each candidate move with its prior; empty unless a player acts."""
        cdef Move moves[MAX_MOVES]
        cdef float priors[MAX_MOVES]
        if not is_player(self.turn_of(state)):
            return {}
        cdef int count = 0 if self.repetition else self.candidates(self.view(state), moves)
        for move in self.moves_of(state) if self.repetition else ():  # The game cannot know what the path allows.
            moves[count] = move
            count += 1
        self.priors(self.view(state), moves, count, priors)
        return checked(self, {moves[i]: priors[i] for i in range(count)})

    def forcing_of(self, bytes state):
        cdef Move moves[MAX_MOVES]
        cdef int count = self.forcing(self.view(state), moves) if is_player(self.turn_of(state)) else 0
        barred = self.barred_moves(state) if self.repetition else ()
        return checked(self, [moves[i] for i in range(count) if moves[i] not in barred])

    def pseudo_moves_of(self, bytes state):
        """Each with whether it is legal, whatever repetition says of it."""
        cdef Move moves[MAX_MOVES]
        cdef int count = self.pseudo_moves(self.view(state), moves) if is_player(self.turn_of(state)) else 0
        return checked(self, [(moves[i], self.confirm_move(self.view(state), moves[i])) for i in range(count)])

    def must_evade_in(self, bytes state):
        return checked(self, is_player(self.turn_of(state)) and self.must_evade(self.view(state)))

    def some_move_of(self, bytes state):
        """Of a player, whatever repetition says of it."""
        if not is_player(self.turn_of(state)):
            raise ValueError("no player acts here")
        return checked(self, self.some_move(self.view(state)))

    def outlook_of(self, bytes state):
        cdef Outlook outlook
        know_nothing(&outlook)
        if self.turn_of(state) != NOBODY and not self.repetition:
            self.outlook(self.view(state), &outlook)
        return checked(self, outlook)

    def features_of(self, bytes state):
        """The feature words, in the machine's byte order; all 0 in a finished game."""
        words = bytearray(8 * self.feature_words)
        if self.turn_of(state) != NOBODY:
            self.features(self.view(state), <uint64_t*><char*>words)
        return checked(self, bytes(words))

    def stage_of(self, bytes state):
        return checked(self, self.stage(self.view(state))) if self.turn_of(state) != NOBODY else 0

    def reflected(self, bytes state, int symmetry):
        """The image of a state, without its history, and whether the players changed sides."""
        cdef uint64_t image[MAX_STATE_WORDS]
        require_symmetry(self, symmetry)
        swapped = self.reflect(self.view(state), symmetry, image)
        return self.freeze(image), swapped

    def reflected_move(self, bytes state, int symmetry, int move):
        require_symmetry(self, symmetry)
        return checked(self, self.reflect_move(before(self, state, move), symmetry, move))

    def playouts(self, bytes state, int count, uint64_t seed=0, bint guided=False):
        """The first player's mean score, and the mean number of steps, over `count` playouts."""
        cdef const State* start = self.view(state)
        cdef Rng rng = seeded(seed)
        cdef Playout playout
        cdef double score = 0, steps = 0
        if count < 1 or self.turn_of(state) == NOBODY:
            raise ValueError("playouts need an unfinished game and a positive count")
        with nogil:
            for _ in range(count):
                playout = self.guided_playout(start, &rng) if guided else self.playout(start, &rng)
                score += playout.score
                steps += playout.steps
        return checked(self, (score / count, steps / count))


cdef object checked(Game game, object answer):
    game.check()
    return answer


cdef bint has_history(Game game, Py_ssize_t size) noexcept:
    return size > padded_size(game) and size % 8 == 0


cdef const State* require_legal(Game game, bytes state, int move, History* history, Place* place) except NULL:
    """`unpack`, for a state in which the move must be legal."""
    cdef Move moves[MAX_MOVES]
    cdef const State* flat = unpack(game, state, history, place)
    cdef int i
    for i in range(0 if place.turn == NOBODY or place.ending else game.moves(flat, moves)):
        if moves[i] == move and not is_illegal(game, history, place, flat, move):
            return flat
    game.check()
    raise ValueError(f"move {move} is not legal here")


cdef const State* before(Game game, bytes state, int move) except NULL:
    """The flat state in which a legal move is made."""
    cdef History history
    cdef Place place
    return require_legal(game, state, move, &history, &place)


cdef require_symmetry(Game game, int symmetry):
    if not 0 <= symmetry < game.symmetry_count:
        raise ValueError(f"this game has {game.symmetry_count} symmetries")
