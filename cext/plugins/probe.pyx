"""What `trellis check` must see of a compiled game from close by, and the plain searches that judge its hints."""

from libc.stdint cimport uint64_t
from libc.string cimport memcpy, memset

from trellis.cext.bits.random cimport Rng, seeded
from trellis.cext.game cimport (
    CHANCE, FIRST, MAX_MOVES, MAX_PLAYERS, MAX_PLAYOUT_STEPS, MAX_STATE_WORDS, MAX_TERMS, NOBODY, REPETITION_SCORED,
    Game, Move, Outlook, Playout, State,
)

LIMITS = {
    "state_size": (1, 8 * MAX_STATE_WORDS),
    "action_count": (1, 65536),
    "max_moves": (1, MAX_MOVES),
    "term_count": (0, MAX_TERMS),
    "stage_count": (1, 65536),
    "player_count": (1, MAX_PLAYERS),
    "repetition": (0, REPETITION_SCORED),
    "repetition_count": (2, 100),
}
LONGEST_GAME = MAX_PLAYOUT_STEPS

cdef enum:
    MARGIN = 64  # Bytes after a buffer that must stay as they were


def announced(Game game not None, bytes state, Move move):
    """Who acts after a legal move, as `play` returns it and as `turn` does."""
    cdef uint64_t child[MAX_STATE_WORDS]
    memcpy(child, game.view(state), game.state_size)
    turns = game.play(child, move), game.turn(child)
    game.check()
    return turns


def careless_writers(Game game not None, bytes state):
    """The methods that, in an unfinished game, leave a part of their answer unwritten or write past its end."""
    sizes = {"terms": game.term_count * sizeof(float), "features": 8 * game.feature_words, "outlook": sizeof(Outlook)}
    careless = []
    for method, size in sizes.items():
        one, other = written(game, state, method, size, 0x55), written(game, state, method, size, 0xAA)
        if one[:size] != other[:size] or set(one[size:]) != {0x55}:
            careless.append(method)
    game.check()
    return careless


cdef bytearray written(Game game, bytes state, str method, int size, int filling):
    cdef bytearray buffer = bytearray(size + MARGIN)
    cdef char* memory = buffer
    memset(memory, filling, size + MARGIN)
    if method == "terms":
        game.terms(game.view(state), <float*>memory)
    elif method == "features":
        game.features(game.view(state), <uint64_t*>memory)
    else:
        game.outlook(game.view(state), <Outlook*>memory)
    return buffer


def playouts(Game game not None, bytes state, int count, uint64_t seed, bint slow):
    """The score and the length of each playout: the game's own or, if `slow`, one through `moves` and `play`."""
    cdef Rng rng = seeded(seed)
    cdef Playout playout
    found = []
    for _ in range(count):
        playout = Game.playout(game, game.view(state), &rng) if slow else game.playout(game.view(state), &rng)
        found.append((playout.score, playout.steps))
    game.check()
    return found


def bounds(Game game not None, bytes state, int depth, int budget):
    """The least and the most that the first player's score can be, looking `depth` steps ahead and using no hints.

    None if that takes more than `budget` positions.
    """
    low = worth(game, game.view(state), depth, 0, &budget)
    high = worth(game, game.view(state), depth, 1, &budget)
    game.check()
    return (low, high) if budget >= 0 else None


cdef double worth(Game game, const State* state, int depth, double unfinished, int* budget) noexcept:
    """Expectimax, with a given score for a game that is not over at the horizon."""
    cdef uint64_t child[MAX_STATE_WORDS]
    cdef Move moves[MAX_MOVES]
    cdef double odds[MAX_MOVES]
    cdef int i, count, turn = game.turn(state)
    cdef double value, total = 0, weight = 0, best = turn != FIRST
    budget[0] -= 1
    if turn == NOBODY:
        return game.result(state)
    if depth == 0 or budget[0] < 0:
        return unfinished
    count = game.moves(state, moves)
    if turn == CHANCE:
        game.odds(state, moves, count, odds)
    for i in range(count):
        memcpy(child, state, game.state_size)
        game.play(child, moves[i])
        value = worth(game, child, depth - 1, unfinished, budget)
        if turn == CHANCE:
            total += odds[i] * value
            weight += odds[i]
        else:
            best = max(best, value) if turn == FIRST else min(best, value)
            if best == (turn == FIRST):
                break
    return total / weight if turn == CHANCE else best  # Dividing makes a certain win exactly 1.
