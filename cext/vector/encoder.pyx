"""Turns a state into planes of bytes, by a program that gathers each of them from this source:

    the flat state, padded to words | the stage, in a word | the features | numbers narrowed to bytes

The stage and the features are 0 in a finished game.
"""

cimport cython
from cpython.bytearray cimport PyByteArray_AS_STRING
from cpython.bytes cimport PyBytes_AS_STRING
from libc.stdint cimport int8_t, int16_t, int64_t, uint16_t, uint64_t
from libc.string cimport memcpy, memset

from trellis.cext.game cimport NOBODY, is_player
from trellis.cext.rules.repetition cimport padded_size


cdef enum:
    SOURCE_WORDS = 8192
    LANES = 32
    WINDOW = 16

MAX_SOURCE_BYTES = 8 * SOURCE_WORDS - WINDOW


cdef inline uint8_t narrowed(const uint8_t* source, const Narrowing* narrowing) noexcept nogil:
    cdef const uint8_t* place = source + narrowing.offset
    cdef int64_t number
    if narrowing.width == 4:
        number = (<const int32_t*>place)[0]
    elif narrowing.width == 2:
        number = <int>(<const int16_t*>place)[0] if narrowing.is_signed else <int>(<const uint16_t*>place)[0]
    else:
        number = <int><int8_t>place[0] if narrowing.is_signed else <int>place[0]
    if narrowing.divisor != 1:
        number //= narrowing.divisor
    return min(max(number, 0), 255)


@cython.final
cdef class Encoder:
    def __cinit__(self, Game game not None, tuple names, int height, int width, list programs, bytes narrowings,
                  bint features, side_at):
        """`programs` has the packed gathers of each player, and with `side_at` a second list of them."""
        self.game, self.names, self.features = game, names, features
        self.shape = len(names), height, width
        self.size, self.action_count = len(names) * height * width, game.action_count
        self.side_at, self.side_mask = side_at or 0, side_at is not None
        self.stage_at = padded_size(game)
        self.narrowed_at = self.stage_at + 8 + (8 * game.feature_words if features else 0)
        self.tables = (*map(tuple, programs), narrowings)
        self.narrowings = <const Narrowing*>PyBytes_AS_STRING(narrowings)
        self.narrowing_count = len(narrowings) // sizeof(Narrowing)
        self.in_place = not (features or narrowings) and game.state_size >= WINDOW and self.size >= LANES
        if (list(map(len, programs)) != [game.player_count] * (1 + self.side_mask)
                or self.narrowed_at + self.narrowing_count > MAX_SOURCE_BYTES):
            raise ValueError("the programs do not fit the game")
        for side in range(len(programs)):
            for player, program in enumerate(programs[side]):
                self.gathers[side][player] = <const Gather*>PyBytes_AS_STRING(<bytes?>program)
                self.gather_counts[side][player] = len(program) // sizeof(Gather)

    cdef void observe(self, const State* state, int observer, uint8_t* observation) noexcept nogil:
        cdef int side = (<const uint8_t*>state)[self.side_at] & self.side_mask
        cdef const Gather* gathers = self.gathers[side][observer]
        if self.in_place:
            run_gathers(gathers, self.gather_counts[side][observer], <const uint8_t*>state, observation)
        else:
            self.observe_copy(state, gathers, self.gather_counts[side][observer], observation)

    cdef void observe_copy(self, const State* state, const Gather* gathers, int count,
                           uint8_t* observation) noexcept nogil:
        cdef uint64_t words[SOURCE_WORDS]
        cdef uint8_t* source = <uint8_t*>words
        cdef uint64_t* stage = words + self.stage_at // 8
        cdef uint8_t block[LANES]
        cdef int i
        memcpy(source, state, self.game.state_size)
        if self.features and self.game.turn(state) != NOBODY:
            stage[0] = 1 + self.game.stage(state)
            self.game.features(state, stage + 1)
        elif self.features:
            memset(stage, 0, self.narrowed_at - self.stage_at)
        for i in range(self.narrowing_count):
            source[self.narrowed_at + i] = narrowed(source, self.narrowings + i)
        run_gathers(gathers, count, source, observation if self.size >= LANES else block)
        if self.size < LANES:
            memcpy(observation, block, self.size)

    cdef void mask(self, const Move* moves, int count, uint8_t* mask) noexcept nogil:
        cdef int i, action_count = self.action_count
        memset(mask, 0, action_count)
        for i in range(count):
            if moves[i] < action_count:  # Rules in C may be wrong.
                mask[moves[i]] = 1

    def observation_of(self, bytes state, int observer=-1):
        """By default, as the player whose turn it is or was sees it."""
        if not -1 <= observer < self.game.player_count:
            raise ValueError(f"the game has no player {observer}")
        observation = bytearray(self.size)
        self.observe(self.game.view(state), self.game.owner_of(state) if observer < 0 else observer,
                     <uint8_t*>PyByteArray_AS_STRING(observation))
        self.game.check()
        return observation

    def mask_of(self, bytes state):
        """All 0 unless a player acts."""
        mask = bytearray(self.action_count)
        for move in self.game.moves_of(state) if is_player(self.game.turn_of(state)) else ():
            if move < self.action_count:
                mask[move] = 1
        return mask
