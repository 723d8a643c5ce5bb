"""A game in a shared library that fills the table of game.h."""

cimport cython
from libc.stdint cimport int32_t, uint32_t, uint64_t
from libc.string cimport memcpy, memset
from posix.dlfcn cimport RTLD_LOCAL, RTLD_NOW, dlclose, dlerror, dlopen, dlsym

from trellis.cext.bits.random cimport Rng
from trellis.cext.game cimport (
    CHANCE, FIRST, FOR_POINTS, HAS_CHANCE, HIDDEN, MAX_MOVES, MAX_PLAYERS, MAX_STATE_WORDS, MAX_TERMS, NEVER, NOBODY,
    REPETITION_SCORED, Game, Move, Outlook, Parts, Playout, State, current_watch, finished, is_duel, is_overdue,
    know_nothing, turn_for,
)
from trellis.cext.rules.repetition cimport Place

import os


ctypedef const Table* (*Export)() noexcept nogil

cdef enum:
    TOKEN_BYTES = 256
    DIAGRAM_BYTES = 16384

ABI_VERSION = TRELLIS_ABI_VERSION


class LibraryError(ValueError):
    """A library that cannot be used, or whose rules have failed."""


@cython.final
cdef class Library(Game):
    """When the rules call `fail`, `explain(code, message)` gives the exception for the user. An answer that is out of
    range counts as a call with the code 0. `symmetries` lists those of the table's to keep.
    """

    def __cinit__(self, path, explain=None, symmetries=None):
        self.explain = explain
        self.load(os.fsencode(os.path.abspath(path)))
        self.require_rules()
        self.read_sizes()
        kept = range(self.symmetry_count) if symmetries is None else list(symmetries)
        if len(kept) > self.symmetry_count or not all([0 <= number < self.symmetry_count for number in kept]):
            raise ValueError(f"the library has {self.symmetry_count} symmetries")
        self.symmetry_count = len(kept)
        for place, number in enumerate(kept):
            self.kept[place] = number
        self.turns[0], self.turns[TRELLIS_CHANCE - TRELLIS_NOBODY] = NOBODY, CHANCE
        for player in range(self.player_count):
            self.turns[player - TRELLIS_NOBODY] = turn_for(player)

    def __dealloc__(self):
        if self.handle:
            dlclose(self.handle)

    cdef load(self, bytes path):
        self.handle = dlopen(path, RTLD_NOW | RTLD_LOCAL)
        if not self.handle:
            raise LibraryError(f"cannot be loaded: {text(dlerror()).removeprefix(text(path) + ': ')}")
        cdef Export export = <Export>dlsym(self.handle, "trellis_game_table")
        if not export:
            raise LibraryError("is no game: it does not export the function trellis_game_table")
        cdef const Table* table = export()
        if not table:
            raise LibraryError("trellis_game_table returned NULL")
        if table.abi_version != TRELLIS_ABI_VERSION:
            raise LibraryError(f"was built for version {table.abi_version} of the game contract, but this Trellis has "
                               f"version {ABI_VERSION}; build it again with this version's game.h")
        if table.table_size < <size_t>(<char*>&self.table.odds - <char*>&self.table):
            raise LibraryError(f"`table_size` is {table.table_size}; expected sizeof(trellis_game)")
        memcpy(&self.table, table, min(table.table_size // sizeof(void*) * sizeof(void*), sizeof(Table)))
        self.table.host, self.table.fail, self.table.interrupted = <void*>self, fail, interrupted

    cdef require_rules(self):
        cdef Table* table = &self.table
        require({
            "turn": table.turn != NULL,
            "owner": table.owner != NULL,
            "returns": table.returns != NULL,
            "moves": table.moves != NULL,
            "play": table.play != NULL,
            "hash": table.hash != NULL,
            "confirm_move": table.confirm_move != NULL or table.pseudo_moves == NULL,
            "terms": table.terms != NULL or table.term_count <= 0,
            "features": table.features != NULL or table.feature_words <= 0,
            "reflect": table.reflect != NULL or table.symmetry_count <= 0,
            "reflect_move": table.reflect_move != NULL or table.symmetry_count <= 0,
        })

    cdef read_sizes(self):
        cdef Table* table = &self.table
        self.player_count = within("player_count", table.player_count, 1, MAX_PLAYERS)
        self.state_size = within("state_size", table.state_size, 1,
                                 8 * MAX_STATE_WORDS - (sizeof(Place) if table.repetition else 0))
        self.action_count = within("action_count", table.action_count, 1, 65535)
        self.max_moves = within("max_moves", table.max_moves, 1, MAX_MOVES)
        self.term_count = within("term_count", table.term_count, 0, MAX_TERMS)
        self.feature_words = within("feature_words", table.feature_words, 0, 65536)
        self.stage_count = within("stage_count", table.stage_count or self.player_count,
                                  1 if table.stage else self.player_count, 65536)
        self.symmetry_count = within("symmetry_count", table.symmetry_count, 0, MAX_SYMMETRIES)
        self.kind_count = within("kind_count", table.kind_count, 0, 65536)
        self.cell_count = within("cell_count", table.cell_count, 0, 65536)
        self.traits = within("traits", table.traits, 0, HAS_CHANCE | FOR_POINTS | HIDDEN)
        self.repetition = within("repetition", table.repetition, 0, REPETITION_SCORED)
        self.repetition_count = within("repetition_count", table.repetition_count or 2, 2, 100)

    # ---- Failures

    cdef void store_failure(self, int code, str message) noexcept:
        if self.failure is None:
            try:
                self.failure = LibraryError(message) if self.explain is None else self.explain(code, message)
            except BaseException as error:
                self.failure = error

    cdef void refuse(self, const char* function, int answer) noexcept with gil:
        self.store_failure(0, f"{text(function)}() returned {answer}, which is out of range")

    cdef inline int checked_turn(self, const char* function, int turn) noexcept nogil:
        if not TRELLIS_NOBODY <= turn < self.player_count:
            self.refuse(function, turn)
            return NOBODY
        return self.turns[turn - TRELLIS_NOBODY] if self.failure is None else NOBODY

    cdef inline int checked_count(self, const char* function, int count, Move* moves) noexcept nogil:
        if self.failure is None:
            if 0 < count <= self.max_moves:
                return count
            self.refuse(function, count)
        moves[0] = 0
        return 1

    cdef inline int checked_index(self, const char* function, int index, int count) noexcept nogil:
        if 0 <= index < count:
            return index
        self.refuse(function, index)
        return 0

    # ---- The game interface. After a failure the rules are not asked, and what they last wrote is not used.

    cdef int turn(self, const State* state) noexcept nogil:
        return self.checked_turn("turn", self.table.turn(&self.table, state)) if self.failure is None else NOBODY

    cdef int owner(self, const State* state) noexcept nogil:
        if self.failure is not None:
            return FIRST
        return self.checked_index("owner", self.table.owner(&self.table, state), self.player_count)

    cdef float result(self, const State* state) noexcept nogil:
        cdef float returns[MAX_PLAYERS]
        self.returns(state, returns)
        return returns[FIRST]

    cdef void returns(self, const State* state, float* returns) noexcept nogil:
        cdef int player
        if self.failure is None:
            self.table.returns(&self.table, state, returns)
        if self.failure is not None:
            for player in range(self.player_count):
                returns[player] = 0.5

    cdef int moves(self, const State* state, Move* moves) noexcept nogil:
        cdef int count = self.table.moves(&self.table, state, moves) if self.failure is None else 0
        return self.checked_count("moves", count, moves)

    cdef int play(self, State* state, Move move) noexcept nogil:
        return self.checked_turn("play", self.table.play(&self.table, state, move)) if self.failure is None else NOBODY

    cdef uint64_t hash(self, const State* state) noexcept nogil:
        return self.table.hash(&self.table, state) if self.failure is None else 0

    cdef void odds(self, const State* state, const Move* outcomes, int count, double* odds) noexcept nogil:
        if self.table.odds and self.failure is None:
            self.table.odds(&self.table, state, outcomes, count, odds)
        if not self.table.odds or self.failure is not None:
            Game.odds(self, state, outcomes, count, odds)

    cdef Parts parts(self, const State* state, Move move) noexcept nogil:
        if not self.table.parts or self.failure is not None:
            return Game.parts(self, state, move)
        cdef trellis_parts parts = self.table.parts(&self.table, state, move)
        return Parts(parts.kind, parts.origin, parts.target)

    cdef uint64_t repetition_key(self, const State* state) noexcept nogil:
        if not self.table.repetition_key or self.failure is not None:
            return Game.repetition_key(self, state)
        return self.table.repetition_key(&self.table, state)

    cdef bint irreversible(self, const State* state, Move move) noexcept nogil:
        if not self.table.irreversible or self.failure is not None:
            return False
        return self.table.irreversible(&self.table, state, move) != 0

    cdef Move some_move(self, const State* state) noexcept nogil:
        if not self.table.some_move or self.failure is not None:
            return Game.some_move(self, state)
        return self.checked_index("some_move", self.table.some_move(&self.table, state), self.action_count)

    cdef Playout playout(self, const State* state, Rng* rng) noexcept nogil:
        cdef float returns[MAX_PLAYERS]
        if not self.table.playout or self.failure is not None:
            return Game.playout(self, state, rng)
        cdef int steps = self.table.playout(&self.table, state, &rng.counter, returns)
        return finished(returns[FIRST] if self.failure is None else 0.5, steps)

    cdef Playout guided_playout(self, const State* state, Rng* rng) noexcept nogil:
        cdef float returns[MAX_PLAYERS]
        if not self.table.guided_playout or self.failure is not None:
            return self.playout(state, rng)
        cdef int steps = self.table.guided_playout(&self.table, state, &rng.counter, returns)
        return finished(returns[FIRST] if self.failure is None else 0.5, steps)

    cdef int mobility(self, const State* state, int player) noexcept nogil:
        if not self.table.mobility or self.failure is not None:
            return 0
        return max(0, self.table.mobility(&self.table, state, player))

    cdef Playout policy_playout(self, const State* state, Rng* rng, Policy* policy) noexcept nogil:
        cdef float returns[MAX_PLAYERS]
        cdef int i, steps, first = policy.length
        cdef uint32_t greatest = 0
        if self.failure is not None:
            return finished(0.5, 0)
        steps = self.table.policy_playout(&self.table, state, &rng.counter, returns, policy)
        if first <= policy.length <= policy.capacity:
            for i in range(first, policy.length):
                greatest = max(greatest, policy.trace[i])
            self.checked_index("policy_playout", greatest, self.action_count * self.player_count)
        else:
            self.refuse("policy_playout", policy.length)
        if self.failure is not None:
            policy.length = first
        return finished(returns[FIRST] if self.failure is None else 0.5, steps)

    @property
    def wants_policy(self):
        """Whether it is a duel that can play out by a policy, and has no hints of its own for choosing moves."""
        return is_duel(self) and self.table.policy_playout != NULL and not (
            self.table.priors or self.table.guided_playout)

    cdef void terms(self, const State* state, float* terms) noexcept nogil:
        if self.term_count and self.failure is None:
            self.table.terms(&self.table, state, terms)
        if self.failure is not None:
            memset(terms, 0, self.term_count * sizeof(float))

    cdef int candidates(self, const State* state, Move* moves) noexcept nogil:
        if not self.table.candidates or self.failure is not None:
            return self.moves(state, moves)
        return self.checked_count("candidates", self.table.candidates(&self.table, state, moves), moves)

    cdef int pseudo_moves(self, const State* state, Move* moves) noexcept nogil:
        if not self.table.pseudo_moves or self.failure is not None:
            return 0
        cdef int count = self.table.pseudo_moves(&self.table, state, moves)
        return self.checked_index("pseudo_moves", count, self.max_moves + 1) if self.failure is None else 0

    cdef bint confirm_move(self, const State* state, Move move) noexcept nogil:
        return self.failure is not None or self.table.confirm_move(&self.table, state, move) != 0

    cdef void priors(self, const State* state, const Move* moves, int count, float* priors) noexcept nogil:
        if self.table.priors and self.failure is None:
            self.table.priors(&self.table, state, moves, count, priors)
        if not self.table.priors or self.failure is not None:
            Game.priors(self, state, moves, count, priors)

    cdef int forcing(self, const State* state, Move* moves) noexcept nogil:
        if not self.table.forcing or self.failure is not None:
            return 0
        cdef int count = self.table.forcing(&self.table, state, moves)
        return self.checked_index("forcing", count, self.max_moves + 1) if self.failure is None else 0

    cdef bint must_evade(self, const State* state) noexcept nogil:
        return self.table.must_evade and self.failure is None and self.table.must_evade(&self.table, state) != 0

    cdef void outlook(self, const State* state, Outlook* outlook) noexcept nogil:
        cdef trellis_outlook known
        know_nothing(outlook)
        if self.table.outlook and self.failure is None:
            known.soonest[0], known.soonest[1], known.winner, known.latest = 1, 1, TRELLIS_NOBODY, NEVER
            self.table.outlook(&self.table, state, &known)
            if known.winner != TRELLIS_NOBODY:
                outlook.winner = self.checked_index("outlook", known.winner, 2)
            outlook.soonest[0], outlook.soonest[1], outlook.latest = known.soonest[0], known.soonest[1], known.latest
            if self.failure is not None:
                know_nothing(outlook)

    cdef void features(self, const State* state, uint64_t* words) noexcept nogil:
        if self.feature_words and self.failure is None:
            self.table.features(&self.table, state, words)
        if self.failure is not None:
            memset(words, 0, self.feature_words * sizeof(uint64_t))

    cdef int stage(self, const State* state) noexcept nogil:
        if not self.table.stage or self.failure is not None:
            return self.owner(state)
        return self.checked_index("stage", self.table.stage(&self.table, state), self.stage_count)

    cdef bint reflect(self, const State* state, int symmetry, State* image) noexcept nogil:
        if self.failure is not None:
            return Game.reflect(self, state, symmetry, image)
        return self.table.reflect(&self.table, state, self.kept[symmetry], image) != 0

    cdef Move reflect_move(self, const State* state, int symmetry, Move move) noexcept nogil:
        if self.failure is not None:
            return move
        cdef int image = self.table.reflect_move(&self.table, state, self.kept[symmetry], move)
        return self.checked_index("reflect_move", image, self.action_count)

    # ---- For people

    def description(self):
        """The name, the summary, and the names of the players and of the terms."""
        cdef Table* table = &self.table
        require({
            "name": table.name != NULL,
            "player_names": table.player_names != NULL,
            "start": table.start != NULL,
            "token": table.token != NULL,
        })
        players = [text(table.player_names[i]) for i in range(self.player_count)]
        terms = [text(table.term_names[i]) if table.term_names else f"term {i + 1}" for i in range(self.term_count)]
        return text(table.name), text(table.summary), players, terms

    def team_names(self):
        """For each player; none if each plays alone."""
        return [text(self.table.team_names[i]) for i in range(self.player_count if self.table.team_names else 0)]

    def start(self):
        cdef uint64_t state[MAX_STATE_WORDS]
        require({"start": self.table.start != NULL})
        memset(state, 0, self.state_size)
        self.table.start(&self.table, state)
        return self.freeze(state)

    def token(self, bytes state, Move move):
        """How a legal move is written."""
        cdef char token[TOKEN_BYTES]
        if not self.table.token:
            require({"token": False})
        memset(token, 0, TOKEN_BYTES)
        self.table.token(&self.table, self.view(state), move, token, TOKEN_BYTES - 1)
        self.check()
        return text(token)

    def diagram(self, bytes state):
        """None if the library draws none."""
        cdef char diagram[DIAGRAM_BYTES]
        if not self.table.diagram:
            return None
        memset(diagram, 0, DIAGRAM_BYTES)
        self.table.diagram(&self.table, self.view(state), diagram, DIAGRAM_BYTES - 1)
        self.check()
        return text(diagram)


cdef void fail(const Table* table, int32_t code, const char* message) noexcept nogil:
    with gil:
        (<Library>table.host).store_failure(code, text(message))


cdef int32_t interrupted(const Table* table) noexcept nogil:
    return (<Library>table.host).failure is not None or is_overdue(current_watch())


cdef str text(const char* characters):
    return characters.decode("utf-8", "replace") if characters else ""


cdef require(dict present):
    missing = [f"`{name}`" for name, found in present.items() if not found]
    if missing:
        raise LibraryError(f"the table lacks {', '.join(missing)}")


cdef int within(str name, int value, int low, int high) except -1:
    if not low <= value <= high:
        raise LibraryError(f"`{name}` is {value}; expected {low} to {high}")
    return value
