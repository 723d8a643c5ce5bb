"""Lets the compiled searches play a game written in Python.

A search copies flat states and never frees them, and a Position keeps its state for ever, so a flat state cannot own a
Python object. It holds the moves from the start instead: a trail. The objects live in a cache of fixed size, and one
that has been pushed out is made again by playing its trail from the nearest position that is still there. Memory stays
flat, the objects may be of any size, and no answer depends on what the cache holds.

Two trails may lead to one position, so equal positions share their hash but not their bytes.
"""

cimport cython
from libc.stdint cimport uint8_t, uint16_t, uint64_t
from libc.string cimport memmove, memset

from trellis.cext.bits.random cimport Rng
from trellis.cext.game cimport (
    CHANCE, FIRST, FOR_POINTS, MAX_MOVES, MAX_PLAYERS, NOBODY, Game, Move, Playout, State, current_watch, finished,
    is_duel, is_overdue, is_player, player_for,
)
from trellis.cext.plugins.checked cimport CheckedGame
from trellis.cext.plugins.digest cimport extended

from trellis.cext.plugins.breach import Breach


cdef enum:
    TRAIL_MOVES = 496  # Makes a trail 1,024 bytes.
    STRETCH = 256
    CACHE_SIZE = 8192
    START = 1  # The key of the empty trail

cdef struct Trail:
    uint64_t key  # A hash of all the moves from the start
    uint64_t base  # The key of those that come before `moves`
    uint64_t hash  # Of the position
    float score
    uint8_t turn
    uint8_t owner
    uint16_t length
    Move moves[TRAIL_MOVES]

# A full trail leaves its oldest STRETCH moves here, under their key, with the key before them. Those moves lie behind
# the root of a search, so all of its trails share one entry: only very long games add any, a few each.
cdef dict stretches = {}


class Overdue(Exception):
    """The thread's watch has ended the replay of a trail. That is no failure of the rules."""


@cython.final
cdef class Node:
    """A live state, with what the game has said about it."""

    cdef object state
    cdef uint64_t key, hash
    cdef int turn
    cdef float score
    cdef dict tokens  # Of each legal move; None until they are needed
    cdef list odds
    cdef object repetition_key  # None until it is needed


@cython.final
cdef class Bridge(Game):
    cdef CheckedGame checked
    cdef object numbers, blame
    cdef Node origin
    cdef list cache
    cdef Bridge original  # Of a twin, and else None

    def __init__(self, CheckedGame checked not None, start, numbers, int action_count, blame,
                 bint for_points=False, bint scored=False, int repetition=0, int repetition_count=2):
        """`numbers[token]` is the move that a token prefers. `blame(error)` gives the exception for the user.

        The game's `returns` is asked only if it is `scored`.
        """
        checked.scored = scored
        self.player_count, self.traits = len(checked.players), FOR_POINTS if for_points else 0
        self.repetition, self.repetition_count = repetition, repetition_count
        self.checked, self.numbers, self.blame = checked, numbers, blame
        self.state_size = sizeof(Trail)
        self.action_count = action_count
        self.max_moves = min(action_count, MAX_MOVES)
        self.term_count = len(checked.term_places)
        self.feature_words = (checked.feature_count + 63) // 64
        self.stage_count = max(self.player_count, 2) + 1
        self.interpreted = True
        self.cache = [None] * CACHE_SIZE
        try:
            self.origin = self.new_node(start, START)
        except Breach as breach:
            raise (Breach("start", breach.args[1]) if breach.args[0] == "play" else breach) from None

    def share(self, Bridge original not None):
        """Become the twin of a bridge whose game differs only in its features. That one keeps the failures of both."""
        self.original, self.origin, self.cache = original, original.origin, original.cache

    cpdef check(self):
        Game.check(self if self.original is None else self.original)

    def start(self):
        cdef Trail trail
        memset(&trail, 0, sizeof(Trail))
        trail.base, trail.owner = START, FIRST
        describe(&trail, self.origin)
        return self.freeze(&trail)

    def object_of(self, bytes state):
        """The game's own state."""
        return self.node_at(<const Trail*>self.view(state)).state

    def tokens_of(self, bytes state):
        """The token of each legal move. The caller must not change the answer."""
        cdef Node node = self.node_at(<const Trail*>self.view(state))
        return {} if node.turn == NOBODY else self.tokens_at(node)

    # ---- Live states

    cdef Node new_node(self, object state, uint64_t key):
        if state is None:
            raise Breach("play", "returned None; expected a state")
        cdef Node node = Node.__new__(Node)
        node.state, node.key = state, key
        node.hash = self.checked.hash_of(state)
        node.turn = self.checked.turn_in(state, &node.score)
        return node

    cdef Node cached(self, uint64_t key):
        cdef Node node = self.origin if key == START else self.cache[key % CACHE_SIZE]
        return node if node is not None and node.key == key else None

    cdef Node child(self, Node parent, Move move):
        token = self.tokens_at(parent).get(move)
        if token is None:
            raise Breach("moves", "gave different answers for the same steps; it must depend on the state alone")
        cdef Node node = self.new_node(self.checked.play(parent.state, token), extended(parent.key, move))
        if node.state is parent.state and node.hash != parent.hash:
            raise Breach("play", "changed the state that it was given; it must return a new one")
        self.cache[node.key % CACHE_SIZE] = node
        return node

    cdef Node node_at(self, const Trail* trail):
        cdef Node later, node = self.cached(trail.key)
        cdef uint64_t key = START
        cdef int i, known = 0
        if node is not None:
            return node
        node, moves = self.origin, all_moves(trail)
        for i in range(len(moves)):
            key = extended(key, moves[i])
            later = self.cached(key)
            if later is not None:
                node, known = later, i + 1
        for move in moves[known:]:
            if is_overdue(current_watch()):
                raise Overdue
            node = self.child(node, move)
        return node

    cdef dict tokens_at(self, Node node):
        cdef double odds[MAX_MOVES]
        cdef int i
        if node.tokens is None and node.turn == CHANCE:
            outcomes = self.checked.outcomes_in(node.state, odds)
            chances = {outcomes[i]: odds[i] for i in range(len(outcomes))}
            tokens = self.numbered(outcomes, "chances")
            node.odds = [chances[token] for token in tokens.values()]
            node.tokens = tokens
        elif node.tokens is None:
            node.tokens = self.numbered(self.checked.moves_in(node.state), "moves")
        return node.tokens

    cdef dict numbered(self, list tokens, str method):
        """Each token under its move: the one that it prefers or, if that is taken here, the next free one."""
        cdef dict found = {}
        tokens.sort(key=len)  # So that 9 comes before 10
        for token in tokens:
            try:
                move = self.numbers[token]
            except ValueError as error:
                raise Breach(method, f"returned {error}") from None
            while move in found:
                if found[move] == token:
                    raise Breach(method, f"returned the token {token!r} twice")
                move = (move + 1) % self.action_count
            found[move] = token
        return found

    cdef void fail(self, object error) noexcept:
        if self.original is not None:
            self.original.fail(error)
        elif self.failure is None and not isinstance(error, Overdue):
            self.failure = error
            try:
                self.failure = self.blame(error)
            except BaseException as interruption:
                self.failure = interruption

    # ---- The game interface

    cdef int turn(self, const State* state) noexcept nogil:
        return (<const Trail*>state).turn if self.failure is None else NOBODY

    cdef int owner(self, const State* state) noexcept nogil:
        return (<const Trail*>state).owner

    cdef float result(self, const State* state) noexcept nogil:
        cdef float returns[MAX_PLAYERS]
        if (<const Trail*>state).turn == NOBODY:
            return (<const Trail*>state).score
        self.returns(state, returns)
        return returns[FIRST]

    cdef void returns(self, const State* state, float* returns) noexcept nogil:
        cdef const Trail* trail = <const Trail*>state
        memset(returns, 0, self.player_count * sizeof(float))
        if trail.turn == NOBODY and is_duel(self) and not self.checked.scored:
            returns[0], returns[1] = trail.score, 1 - trail.score
        elif self.failure is None:
            with gil:
                try:
                    self.write_returns(self.node_at(trail).state, returns)
                except BaseException as error:
                    self.fail(error)

    cdef write_returns(self, object state, float* returns):
        cdef int player
        for player, share in enumerate(self.checked.returns_in(state, self.checked.result(state))):
            returns[player] = share

    cdef uint64_t repetition_key(self, const State* state) noexcept nogil:
        if self.repetition and self.turn(state) != NOBODY:
            with gil:
                try:
                    return self.repetition_key_at(self.node_at(<const Trail*>state))
                except BaseException as error:
                    self.fail(error)
        return 0

    cdef uint64_t repetition_key_at(self, Node node) except? 0:
        if node.repetition_key is None:
            node.repetition_key = self.checked.repetition_key_of(node.state)
        return node.repetition_key

    cdef bint irreversible(self, const State* state, Move move) noexcept nogil:
        if self.repetition and self.turn(state) != NOBODY:
            with gil:
                try:
                    return self.is_irreversible_at(self.node_at(<const Trail*>state), move)
                except BaseException as error:
                    self.fail(error)
        return False

    cdef bint is_irreversible_at(self, Node node, Move move) except -1:
        return self.checked.game.irreversible(node.state, self.tokens_at(node)[move])

    cdef uint64_t hash(self, const State* state) noexcept nogil:
        return (<const Trail*>state).hash

    cdef int stage(self, const State* state) noexcept nogil:
        cdef const Trail* trail = <const Trail*>state
        return trail.owner if is_player(trail.turn) else self.stage_count - 1  # Chance's owner depends on the trail.

    cdef int moves(self, const State* state, Move* moves) noexcept nogil:
        cdef int count = 0
        moves[0] = 0
        if self.turn(state) != NOBODY:
            with gil:
                try:
                    for move in self.tokens_at(self.node_at(<const Trail*>state)):
                        moves[count] = move
                        count += 1
                except BaseException as error:
                    self.fail(error)
        return max(count, 1)

    cdef void odds(self, const State* state, const Move* outcomes, int count, double* odds) noexcept nogil:
        Game.odds(self, state, outcomes, count, odds)
        if self.turn(state) == CHANCE:
            with gil:
                try:
                    self.write_odds(self.node_at(<const Trail*>state), outcomes, count, odds)
                except BaseException as error:
                    self.fail(error)

    cdef write_odds(self, Node node, const Move* outcomes, int count, double* odds):
        cdef int i
        chances = dict(zip(self.tokens_at(node), node.odds))
        for i in range(count):
            odds[i] = chances[outcomes[i]]

    cdef int play(self, State* state, Move move) noexcept nogil:
        cdef Trail* trail = <Trail*>state
        if self.turn(state) != NOBODY:
            with gil:
                try:
                    self.advance(trail, move)
                    return self.turn(state)
                except BaseException as error:
                    self.fail(error)
        trail.turn, trail.score = NOBODY, 0.5
        return NOBODY

    cdef advance(self, Trail* trail, Move move):
        cdef Node node = self.cached(extended(trail.key, move))
        if node is None:
            node = self.child(self.node_at(trail), move)
        if trail.length == TRAIL_MOVES:
            shorten(trail)
        trail.moves[trail.length] = move
        trail.length += 1
        describe(trail, node)

    cdef Playout playout(self, const State* state, Rng* rng) noexcept nogil:
        if self.failure is None:
            with gil:
                try:
                    return self.checked.playout_from(self.node_at(<const Trail*>state).state, rng)
                except BaseException as error:
                    self.fail(error)
        return finished(0.5, 0)

    cdef void terms(self, const State* state, float* terms) noexcept nogil:
        memset(terms, 0, self.term_count * sizeof(float))
        if self.term_count and self.turn(state) != NOBODY:
            with gil:
                try:
                    self.checked.write_terms(self.node_at(<const Trail*>state).state, terms)
                except BaseException as error:
                    self.fail(error)

    cdef void features(self, const State* state, uint64_t* words) noexcept nogil:
        memset(words, 0, self.feature_words * sizeof(uint64_t))
        if self.turn(state) != NOBODY:
            with gil:
                try:
                    self.checked.write_features(self.node_at(<const Trail*>state).state, words)
                except BaseException as error:
                    self.fail(error)


cdef void describe(Trail* trail, Node node) noexcept:
    trail.key, trail.hash, trail.turn, trail.score = node.key, node.hash, node.turn, node.score
    if is_player(node.turn):
        trail.owner = player_for(node.turn)


cdef shorten(Trail* trail):
    cdef uint64_t key = trail.base
    cdef int i
    for i in range(STRETCH):
        key = extended(key, trail.moves[i])
    if key not in stretches:
        stretches[key] = trail.base, (<char*>trail.moves)[:STRETCH * sizeof(Move)]
    trail.base = key
    trail.length -= STRETCH
    memmove(trail.moves, trail.moves + STRETCH, trail.length * sizeof(Move))
    memset(trail.moves + trail.length, 0, STRETCH * sizeof(Move))


cdef list all_moves(const Trail* trail):
    cdef int i
    cdef list moves = [trail.moves[i] for i in range(trail.length)]
    key = trail.base
    while key != START:
        key, stretch = stretches[key]
        moves[:0] = memoryview(stretch).cast("H")
    return moves
