"""Finds which of a game's candidate symmetries hold, by playing random games beside their images."""

from libc.math cimport fabs
from libc.stdint cimport uint64_t
from libc.string cimport memcmp, memcpy

from trellis.cext.bits.random cimport Rng, below, seeded
from trellis.cext.bits.word cimport mix
from trellis.cext.game cimport CHANCE, MAX_MOVES, MAX_PLAYERS, MAX_STATE_WORDS, NOBODY, Game, Move, State

cdef enum:
    LONGEST_GAME = 2000


def holding(Game game not None, bytes start, int games, int steps):
    """The symmetries under which nothing differed in so many games, or in as many as make so many steps.

    Rules that fail in an image, which may be no legal position, do not have that symmetry.
    """
    cdef const State* state = game.view(start)
    cdef int symmetry
    cdef bint holds
    kept = []
    for symmetry in range(game.symmetry_count):
        with nogil:
            holds = survives(game, state, symmetry, games, steps)
        if holds and game.failure is None:
            kept.append(symmetry)
        game.failure = None
    return kept


cdef bint survives(Game game, const State* start, int symmetry, int games, int steps) noexcept nogil:
    cdef uint64_t state[MAX_STATE_WORDS]
    cdef Rng rng = seeded(0)
    cdef int length
    while games > 0 and steps > 0:
        memcpy(state, start, game.state_size)
        length = 0
        while length < LONGEST_GAME and game.turn(state) != NOBODY:
            if not steps_alike(game, state, symmetry, &rng):
                return False
            length += 1
        games, steps = games - 1, steps - length
    return True


cdef bint steps_alike(Game game, State* state, int symmetry, Rng* rng) noexcept nogil:
    """Make a random step, and return whether the image has the same steps, and this one leads to the same."""
    cdef uint64_t image[MAX_STATE_WORDS]
    cdef uint64_t expected[MAX_STATE_WORDS]
    cdef Move moves[MAX_MOVES]
    cdef Move twins[MAX_MOVES]
    cdef float returns[MAX_PLAYERS]
    cdef float twin_returns[MAX_PLAYERS]
    cdef int player, exchanged = game.reflect(state, symmetry, image), count = game.moves(state, moves)
    if game.moves(image, twins) != count:
        return False
    if digest(game, state, moves, count, symmetry) != digest(game, image, twins, count, -1):
        return False
    cdef Move move = moves[below(rng, count)]
    cdef int twin_turn = game.play(image, game.reflect_move(state, symmetry, move))
    if game.play(state, move) != NOBODY or twin_turn != NOBODY:
        game.reflect(state, symmetry, expected)
        return memcmp(expected, image, game.state_size) == 0
    game.returns(state, returns)
    game.returns(image, twin_returns)
    for player in range(game.player_count):
        if fabs(returns[player] - twin_returns[player ^ exchanged]) > 1e-6:
            return False
    return True


cdef uint64_t digest(Game game, const State* state, const Move* moves, int count, int symmetry) noexcept nogil:
    """Of some moves, or of their images, with their odds and in any order."""
    cdef double odds[MAX_MOVES]
    cdef bint by_chance = game.turn(state) == CHANCE
    cdef uint64_t found = 0
    cdef int i
    if by_chance:
        game.odds(state, moves, count, odds)
    for i in range(count):
        found += mix(mix(0, moves[i] if symmetry < 0 else game.reflect_move(state, symmetry, moves[i])),
                     <uint64_t>(odds[i] * 1e9 + 0.37) if by_chance else 0)
    return found
