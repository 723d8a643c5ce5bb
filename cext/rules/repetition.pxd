# The rule of repetition, applied to a game whose own methods know nothing of it.
#
# Python holds a position of such a game with its history, so that whoever passes a state on passes on all that
# decides the rest of the game:
#
#   the flat state, padded to words | an ending | the keys of the earlier positions that can come again, sorted
#
# The ending is 0, or 1 + who made the step that ended the game by repetition. With no ending and no keys only the flat
# state is there. A search takes the keys where they lie, and keeps those of its own line on a stack.

from cpython.bytes cimport PyBytes_AS_STRING, PyBytes_FromStringAndSize
from libc.stdint cimport int16_t, uint8_t, uint64_t
from libc.string cimport memcpy, memset

from trellis.cext.bits.word cimport mix
from trellis.cext.game cimport (
    CHANCE, FOR_POINTS, MAX_MOVES, MAX_STATE_WORDS, NOBODY, REPETITION_DRAW, REPETITION_ILLEGAL, REPETITION_SCORED,
    Game, Move, State, is_player, player_for,
)

cdef enum:  # How repetition has ended a game
    NOT_ENDED = 0
    REPEATED = 1
    STUCK = 2  # Every move is illegal.

cdef enum:
    BEFORE_THE_ROOT = -1


cdef struct History:
    const uint64_t* keys  # From before the root, sorted
    int count
    uint64_t* line  # From the root on, by depth. A position's key is written when a step is made from it.


cdef struct Place:  # Where a position stands in a history
    uint64_t key
    uint64_t digest  # Of the earlier positions that can come again, in any order
    int16_t depth
    int16_t since  # The depth of the first position that can come again, or BEFORE_THE_ROOT
    uint8_t turn  # By the game's own rules
    uint8_t ending
    uint8_t mover  # Who made the step that ended the game, or is stuck


cdef inline int padded_size(Game game) noexcept nogil:
    return (game.state_size + 7) & -8


cdef inline int first_at_least(const History* history, uint64_t key) noexcept nogil:
    """A binary search without branches, since no predictor can guess where a hash lies."""
    cdef int half, first = 0, count = history.count
    while count > 1:
        half = count >> 1
        first += half if history.keys[first + half - 1] < key else 0
        count -= half
    return first + 1 if count > 0 and history.keys[first] < key else first


cdef inline int occurrences(const History* history, const Place* place, uint64_t key) noexcept nogil:
    """How often a position has come up, until and at this place."""
    cdef int i, count = key == place.key
    for i in range(max(place.since, 0), place.depth):
        count += history.line[i] == key
    if place.since == BEFORE_THE_ROOT:
        i = first_at_least(history, key)
        while i < history.count and history.keys[i] == key:
            count += 1
            i += 1
    return count


cdef inline bint comes_too_often(Game game, const History* history, const Place* place, uint64_t key) noexcept nogil:
    """Whether a step from this place to the position with this key brings the rule into force."""
    if place.turn == CHANCE and game.repetition != REPETITION_DRAW and game.repetition != REPETITION_SCORED:
        return False  # Nobody has chosen the step.
    return key != 0 and occurrences(history, place, key) + 1 >= game.repetition_count


cdef inline bint is_illegal(Game game, const History* history, const Place* place, const State* state,
                            Move move) noexcept nogil:
    cdef uint64_t child[MAX_STATE_WORDS]
    if game.repetition != REPETITION_ILLEGAL or game.irreversible(state, move):
        return False
    memcpy(child, state, game.state_size)
    return game.play(child, move) != NOBODY and comes_too_often(game, history, place, game.repetition_key(child))


cdef inline int keep_legal(Game game, const History* history, const Place* place, const State* state, Move* moves,
                           int count) noexcept nogil:
    cdef int i, kept = 0
    for i in range(count):
        if not is_illegal(game, history, place, state, moves[i]):
            moves[kept] = moves[i]
            kept += 1
    return kept


cdef inline void look_for_a_move(Game game, const History* history, Place* place, const State* state) noexcept nogil:
    """End the game if the player has no legal move. One move nearly always settles that, so it is tried alone first."""
    cdef Move moves[MAX_MOVES]
    cdef int i
    if game.repetition == REPETITION_ILLEGAL and is_player(place.turn) and is_illegal(
            game, history, place, state, game.some_move(state)):
        for i in range(game.moves(state, moves)):
            if not is_illegal(game, history, place, state, moves[i]):
                return
        place.ending, place.mover = STUCK, player_for(place.turn)


cdef inline void advance(Game game, const History* history, Place* place, State* state, Move move) noexcept nogil:
    """Make a step, but do not look whether the next player is stuck. An illegal step loses."""
    cdef bint irreversible = game.irreversible(state, move)
    cdef int turn = game.play(state, move)
    cdef uint64_t key = 0 if turn == NOBODY else game.repetition_key(state)
    if irreversible or turn == NOBODY:
        place.since, place.digest = place.depth + 1, 0
    elif comes_too_often(game, history, place, key):
        place.ending, place.mover = REPEATED, game.owner(state) if place.turn == CHANCE else player_for(place.turn)
    elif place.key:
        place.digest += mix(0, place.key)
    history.line[place.depth] = place.key
    place.key, place.turn = key, turn
    place.depth += 1


cdef inline void write_returns(Game game, const Place* place, const State* state, float* returns) noexcept nogil:
    """The returns of a finished game, however it ended."""
    cdef int player
    if place.ending == NOT_ENDED or game.repetition == REPETITION_SCORED or game.traits & FOR_POINTS:
        game.returns(state, returns)
        return
    for player in range(game.player_count):
        if game.repetition == REPETITION_DRAW:
            returns[player] = 1.0 / max(game.player_count, 2)
        else:
            returns[player] = 0 if player == place.mover else 1.0 / (game.player_count - 1)


cdef inline const State* unpack(Game game, bytes packed, History* history, Place* root) except NULL:
    """The flat state of a position from Python, which must outlive the history. The digest is left at 0."""
    cdef const State* state = game.view(packed)
    cdef const uint64_t* tail = <const uint64_t*>state + padded_size(game) // 8
    cdef int words = max(len(packed) - padded_size(game), 0) // 8
    history.keys, history.count = tail + (words > 0), max(words - 1, 0)
    root[0] = Place(key=0, digest=0, depth=0, since=BEFORE_THE_ROOT, turn=game.turn(state), ending=NOT_ENDED, mover=0)
    if words and tail[0]:
        root.ending, root.mover = REPEATED, tail[0] - 1
    elif game.repetition and root.turn != NOBODY:
        root.key = game.repetition_key(state)
        look_for_a_move(game, history, root, state)
    return state


cdef inline bytes pack(Game game, const History* history, const Place* place, const State* state):
    """A position one step after the root, for Python."""
    cdef uint64_t left = history.line[0]
    cdef int count = history.count + (left != 0) if place.since == BEFORE_THE_ROOT and not place.ending else 0
    if count == 0 and not place.ending:
        return game.freeze(state)
    game.check()
    cdef bytes packed = PyBytes_FromStringAndSize(NULL, padded_size(game) + 8 * (1 + count))
    cdef char* start = PyBytes_AS_STRING(packed)
    cdef uint64_t* tail = <uint64_t*>(start + padded_size(game))
    cdef int smaller = first_at_least(history, left)
    memset(start, 0, padded_size(game))
    memcpy(start, state, game.state_size)
    tail[0] = 1 + place.mover if place.ending else 0
    if count:
        tail[1 + smaller] = left
        memcpy(tail + 1, history.keys, 8 * smaller)
        memcpy(tail + 1 + smaller + (left != 0), history.keys + smaller, 8 * (history.count - smaller))
    return packed
