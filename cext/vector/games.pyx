"""Many games of the same rules, one to a row, and the arrays that show them.

A step has two phases. `accept` checks every action and changes no game. Then any number of threads call `work`, and
take stretches of rows until none is left: first of their own part, which is still in their cache. Each row has its own
dice, so it does not matter which thread steps it.
"""

cimport cython
from libc.stdint cimport int32_t, int64_t, uint8_t, uint64_t
from libc.stdlib cimport calloc, free
from libc.string cimport memcpy, memmove, memset

from trellis.cext.bits.atomic cimport fetch_add, load_int, store_int
from trellis.cext.bits.buffer cimport Buffer, extend
from trellis.cext.bits.random cimport Rng, below, random_word, seeded, uniform
from trellis.cext.bits.word cimport bit, lowest, mix, nth_bit, popcount
from trellis.cext.game cimport CHANCE, FOR_POINTS, MAX_MOVES, NOBODY, Game, Move, State, player_for
from trellis.cext.rules.repetition cimport (
    BEFORE_THE_ROOT, History, Place, advance, first_at_least, keep_legal, look_for_a_move, padded_size, unpack,
    write_returns,
)
from trellis.cext.vector.encoder cimport Encoder


cdef enum:
    STRETCH = 64  # Rows. So many of any array fill whole words, and two threads share none.
    MOST_PARTS = 256
    MOST_OPENINGS = 1000
    PIECE = 56  # The bits that one word holds wherever in a byte they start

cdef enum:  # What can go wrong beside the rules
    NO_MEMORY = 1
    NO_OPENING = 2


cdef struct Row:
    Rng dice
    int32_t steps  # Since the start
    Move action
    uint8_t turn


cdef struct Past:  # Rows have one only under a rule of repetition, or if their steps are recorded.
    Place place
    Buffer keys  # As in a History
    Buffer steps


cdef struct Counter:  # Has a cache line to itself, since any thread may write it.
    char before[64]
    int64_t rows
    char after[56]


class NoOpening(ValueError):
    """Chance keeps ending the game before a player acts."""


@cython.final
cdef class Games:
    cdef Game game
    cdef Encoder encoder
    cdef bytes start
    cdef const State* start_state
    cdef History start_history
    cdef Place start_place
    cdef int count, max_steps, state_words, fault
    cdef bint restarts, records, resetting
    cdef public object dice  # A function that gives a number from 0 to 1, in place of the rows' own dice
    cdef Rng chooser
    cdef Row* rows
    cdef Past* pasts
    cdef uint64_t* states
    cdef uint8_t* legal  # The masks again, as bits. They cannot serve themselves, since their reader may write to them.
    cdef uint8_t[:, ::1] observations, masks
    cdef int32_t[::1] players
    cdef float[:, ::1] rewards
    cdef uint8_t[::1] done, truncated
    cdef int parts
    cdef Counter claimed[MOST_PARTS]  # The next row of each part

    def __cinit__(self, Encoder encoder not None, bytes start not None, tuple arrays, int max_steps, bint restarts,
                  bint records, int threads):
        """`arrays` are the observations, masks, players, rewards, done and truncated, with bytes for booleans."""
        cdef Game game = encoder.game
        self.game, self.encoder, self.start = game, encoder, start
        self.max_steps, self.restarts, self.records = max_steps, restarts, records
        self.observations, self.masks, self.players, self.rewards, self.done, self.truncated = arrays
        count = len(self.done)
        widths = [(encoder.size,), (game.action_count,), (), (game.player_count,), (), ()]
        if [array.shape for array in arrays] != [(count, *width) for width in widths]:
            raise ValueError("the arrays do not fit the game")
        self.start_state = unpack(game, start, &self.start_history, &self.start_place)
        game.check()
        self.state_words = padded_size(game) // 8
        self.rows = <Row*>zeroed(count, sizeof(Row))
        self.states = <uint64_t*>zeroed(count, 8 * self.state_words)
        self.legal = <uint8_t*>zeroed(count * game.action_count // 8 + 9, 1)
        if records or game.repetition:
            self.pasts = <Past*>zeroed(count, sizeof(Past))
        self.count, self.parts = count, min(max(threads, 1), MOST_PARTS)

    def __dealloc__(self):
        cdef int number
        for number in range(self.count if self.pasts else 0):
            free(self.pasts[number].keys.start)
            free(self.pasts[number].steps.start)
        free(self.pasts)
        free(self.legal)
        free(self.states)
        free(self.rows)

    # ---- For Python, which calls one of these at a time, except for `work`

    def seed(self, uint64_t seed):
        cdef int number
        self.chooser = seeded(seed)
        for number in range(self.count):
            self.rows[number].dice = seeded(mix(mix(0, seed), number))

    def accept_reset(self):
        self.resetting = True
        self.open_parts(True)

    def accept(self, const int64_t[::1] actions not None):
        """Keep the actions for `work`, or return the first row whose action is illegal. An ended game takes any."""
        cdef int number, refused = -1
        cdef uint64_t action, action_count = self.game.action_count
        if len(actions) != self.count:
            raise ValueError("expected one action for each row")
        with nogil:
            for number in range(self.count):
                action = actions[number]
                if action < action_count and bits_at(self.legal, number * action_count + action, 1):
                    self.rows[number].action = action
                elif not self.has_ended(self.rows + number):
                    refused = number
                    break
        self.resetting = False
        self.open_parts(refused < 0)
        return None if refused < 0 else refused

    def work(self, unsigned thread):
        """Do what was accepted."""
        cdef int i, part, first, end
        with nogil:
            for i in range(self.parts):
                part = (thread + i) % self.parts
                end = self.start_of(part + 1)
                while self.game.failure is None and not load_int(&self.fault):
                    first = fetch_add(&self.claimed[part].rows, STRETCH)
                    if first >= end:
                        break
                    self.work_on(first, min(first + STRETCH, end))

    def check(self):
        """Raise what went wrong in `work`."""
        fault, self.fault = self.fault, 0
        self.game.check()
        if fault:
            raise MemoryError if fault == NO_MEMORY else NoOpening

    def choose(self, int64_t[::1] actions not None):
        """Write a uniformly random legal action for each row, or 0 if it has none."""
        cdef Rng rng = seeded(random_word(&self.chooser))
        cdef int number, action_count = self.game.action_count
        if len(actions) != self.count:
            raise ValueError("expected one action for each row")
        with nogil:
            for number in range(self.count):
                actions[number] = random_bit(self.legal, <size_t>number * action_count, action_count, &rng)

    def state_of(self, int number):
        """A row's flat state."""
        return self.game.freeze(self.state_at(self.existing(number)))

    def steps_of(self, int number, int first=0):
        """The recorded steps of a row's game."""
        cdef int i
        if not self.records:
            raise ValueError("the steps are not recorded")
        cdef const Buffer* steps = &self.pasts[self.existing(number)].steps
        return [(<const Move*>steps.start)[i] for i in range(max(first, 0), <int>(steps.size // sizeof(Move)))]

    cdef void open_parts(self, bint has_work) noexcept:
        cdef int part
        for part in range(self.parts):
            self.claimed[part].rows = self.start_of(part) if has_work else self.count

    cdef inline int start_of(self, int part) noexcept nogil:
        return min((<int64_t>self.count + STRETCH - 1) // STRETCH * part // self.parts * STRETCH, self.count)

    cdef int existing(self, int number) except -1:
        if not 0 <= number < self.count:
            raise IndexError(f"there is no row {number}")
        return number

    # ---- A stretch of rows

    cdef void work_on(self, int first, int end) noexcept nogil:
        """Each phase is a loop of its own, so that the processor overlaps the rows and never waits for a store."""
        cdef size_t rows = end - first, action_count = self.game.action_count
        cdef int number
        memset(&self.masks[first, 0], 0, rows * action_count)
        memset(&self.rewards[first, 0], 0, rows * self.game.player_count * sizeof(float))
        memset(&self.done[first], 0, rows)
        memset(&self.truncated[first], 0, rows)
        for number in range(first, end):
            self.step(number)
        for number in range(first, end):
            self.show_turn(number)
        for number in range(first, end):
            self.encoder.observe(self.state_at(number), self.players[number], &self.observations[number, 0])
        pack_bits(&self.masks[first, 0], rows * action_count, self.legal + first * action_count // 8)

    cdef inline void step(self, int number) noexcept nogil:
        cdef Row* row = self.rows + number
        if self.resetting:
            self.restart(number)
        elif self.has_ended(row):
            self.done[number], self.truncated[number] = True, row.turn != NOBODY
            return
        else:
            self.make(number, row.action)
            self.roll(number)
        if self.has_ended(row):
            self.reward(number)
            if self.restarts:
                self.restart(number)

    cdef inline bint has_ended(self, const Row* row) noexcept nogil:
        return row.turn == NOBODY or row.steps >= self.max_steps

    cdef inline void roll(self, int number) noexcept nogil:
        """Draw the outcomes of chance until a player acts or the game ends."""
        cdef Row* row = self.rows + number
        while row.turn == CHANCE and not self.has_ended(row):
            self.make(number, self.draw(number))

    cdef Move draw(self, int number) noexcept nogil:
        cdef Move outcomes[MAX_MOVES]
        cdef double odds[MAX_MOVES]
        cdef double left
        cdef int i, count = self.game.moves(self.state_at(number), outcomes)
        self.game.odds(self.state_at(number), outcomes, count, odds)
        if self.dice is None:
            left = uniform(&self.rows[number].dice)
        else:
            with gil:
                left = self.dice()
        for i in range(count - 1):
            left -= odds[i]
            if left < 0:
                return outcomes[i]
        return outcomes[max(count - 1, 0)]

    cdef inline void make(self, int number, Move move) noexcept nogil:
        cdef Row* row = self.rows + number
        row.steps += 1
        if self.records:
            self.insert(&self.pasts[number].steps, self.pasts[number].steps.size, &move, sizeof(Move))
        if self.game.repetition:
            row.turn = self.make_with_history(self.pasts + number, self.state_at(number), move)
        else:
            row.turn = self.game.play(self.state_at(number), move)

    cdef int make_with_history(self, Past* past, State* state, Move move) noexcept nogil:
        """The new position becomes the root of the row's history. Returns who acts."""
        cdef uint64_t left
        cdef History history = history_of(past, &left)
        advance(self.game, &history, &past.place, state, move)
        if past.place.since != BEFORE_THE_ROOT:
            past.keys.size = 0
        elif left:
            self.insert(&past.keys, 8 * first_at_least(&history, left), &left, 8)
        past.place.depth, past.place.since = 0, BEFORE_THE_ROOT
        if not past.place.ending:
            history = history_of(past, NULL)
            look_for_a_move(self.game, &history, &past.place, state)
        return NOBODY if past.place.ending else past.place.turn

    cdef void restart(self, int number) noexcept nogil:
        """Begin a game, and `roll`. If games restart, one in which no player gets to act is passed over."""
        cdef Row* row = self.rows + number
        cdef Past* past
        for _ in range(MOST_OPENINGS):
            memcpy(self.state_at(number), self.start_state, self.game.state_size)
            row.steps, row.turn = 0, self.start_place.turn
            if self.pasts:
                past = self.pasts + number
                past.place, past.keys.size, past.steps.size = self.start_place, 0, 0
                self.insert(&past.keys, 0, self.start_history.keys, 8 * self.start_history.count)
            self.roll(number)
            if not (self.has_ended(row) and self.restarts) or self.game.failure is not None:
                return
        store_int(&self.fault, NO_OPENING)

    cdef void reward(self, int number) noexcept nogil:
        """A game that is cut short is a draw, and earns no points."""
        cdef float* rewards = &self.rewards[number, 0]
        cdef int player
        self.done[number] = True
        if self.rows[number].turn != NOBODY:
            self.truncated[number] = True
            for player in range(0 if self.game.traits & FOR_POINTS else self.game.player_count):
                rewards[player] = 1.0 / max(self.game.player_count, 2)
        elif self.game.repetition:
            write_returns(self.game, &self.pasts[number].place, self.state_at(number), rewards)
        else:
            self.game.returns(self.state_at(number), rewards)

    cdef inline void show_turn(self, int number) noexcept nogil:
        """Write who acts and the mask, which is all 0 by now."""
        cdef Move moves[MAX_MOVES]
        cdef const Row* row = self.rows + number
        cdef const State* state = self.state_at(number)
        cdef Past* past = self.pasts + number if self.game.repetition else NULL
        cdef uint8_t* mask = &self.masks[number, 0]
        cdef History history
        cdef int i, count, action_count = self.game.action_count
        if self.has_ended(row):
            self.players[number] = past.place.mover if past and past.place.ending else self.game.owner(state)
            return
        self.players[number] = player_for(row.turn)
        count = self.game.moves(state, moves)
        if past:
            history = history_of(past, NULL)
            count = keep_legal(self.game, &history, &past.place, state, moves, count)
        for i in range(count):
            if moves[i] < action_count:  # Rules in C may be wrong.
                mask[moves[i]] = True

    cdef inline State* state_at(self, size_t number) noexcept nogil:
        return self.states + number * self.state_words

    cdef void insert(self, Buffer* buffer, size_t place, const void* items, size_t size) noexcept nogil:
        if extend(buffer, size) == NULL:
            store_int(&self.fault, NO_MEMORY)
            return
        memmove(buffer.start + place + size, buffer.start + place, buffer.size - size - place)
        memcpy(buffer.start + place, items, size)


cdef inline History history_of(const Past* past, uint64_t* line) noexcept nogil:
    return History(<const uint64_t*>past.keys.start, past.keys.size // 8, line)


cdef inline void pack_bits(const uint8_t* flags, size_t count, uint8_t* bits) noexcept nogil:
    """Turn bytes that are 0 or 1 into bits. The product gathers eight of them in its highest byte."""
    cdef uint64_t eight = 0
    cdef size_t i
    for i in range(count // 8):
        memcpy(&eight, flags + 8 * i, 8)
        bits[i] = eight * 0x0102040810204080ULL >> 56
    if count % 8:
        eight = 0
        memcpy(&eight, flags + count - count % 8, count % 8)
        bits[count // 8] = eight * 0x0102040810204080ULL >> 56


cdef inline uint64_t bits_at(const uint8_t* bits, size_t first, int count) noexcept nogil:
    """So many bits from the first on, but no more than PIECE."""
    cdef uint64_t word = 0
    memcpy(&word, bits + first // 8, 8)
    return word >> first % 8 & bit(min(count, <int>PIECE)) - 1


cdef inline int random_bit(const uint8_t* bits, size_t first, int count, Rng* rng) noexcept nogil:
    """One of the set bits in a range, counted from its start; or 0."""
    cdef int i, total = 0, pieces = (count + PIECE - 1) // PIECE
    cdef uint64_t word
    for i in range(pieces):
        total += popcount(bits_at(bits, first + PIECE * i, count - PIECE * i))
    cdef int chosen = below(rng, total)
    for i in range(pieces):
        word = bits_at(bits, first + PIECE * i, count - PIECE * i)
        if chosen < popcount(word):
            return PIECE * i + lowest(nth_bit(word, chosen))
        chosen -= popcount(word)
    return 0


cdef void* zeroed(size_t count, size_t size) except NULL:
    cdef void* memory = calloc(count, size or 1)
    if memory == NULL:
        raise MemoryError
    return memory
