"""Finds and numbers all positions that can follow from one, and writes their steps as runs (see runs.pxd).

The walk is depth first, and keeps of a position only a 64-bit hash, so the size of a state does not matter. It gives
the runs by strongly connected components, each after all that it leads to (Tarjan, 1972). So the solver finishes one
part before the next, and needs more than one sweep only where there are cycles.

Under a rule of repetition a position is listed once for each history, unless `by_path` is false. That is for a game of
one or two without chance, in which a repetition draws. A player who can win there does so without repeating anything,
so the rule adds only this: a step is a draw if the history before the root makes it one.
"""

cimport cython
from cpython.bytes cimport PyBytes_AS_STRING
from libc.math cimport fabs, rint
from libc.stdint cimport uint32_t, uint64_t
from libc.stdlib cimport calloc, free
from libc.string cimport memcpy, memset

from trellis.cext.bits.buffer cimport extend
from trellis.cext.bits.word cimport mix
from trellis.cext.exact.runs cimport LONGEST_RUN, Run, following, odds_of, targets_of
from trellis.cext.game cimport CHANCE, FIRST, FOR_POINTS, MAX_MOVES, MAX_PLAYERS, MAX_STATE_WORDS, NEVER, NOBODY
from trellis.cext.rules.repetition cimport (
    REPEATED, advance, comes_too_often, keep_legal, look_for_a_move, padded_size, unpack, write_returns,
)

cpdef enum:  # Stages
    LISTING
    COMPLETE
    TOO_LARGE
    NEEDS_PATHS  # The game is not one for which `by_path` may be false.
    NO_MEMORY

cdef enum:
    ENDING = 0x40000000  # Marks a target until the size is known.
    PART_BYTES = 0x8000
    RETURNS_SALT = 1  # These keep the three kinds of key in the slots apart.
    REPETITION_SALT = 2


cdef struct Frame:  # A position on the way from the root. Its state and its run follow.
    size_t parent  # Where its frame is
    size_t waiting  # How many bytes of runs were waiting when it was entered
    Place place
    uint32_t lowest  # The lowest number of an open position that it is known to lead to
    uint32_t run_bytes
    int step  # The next. The targets from there on still hold moves.


@cython.final
cdef class Listing:
    def __cinit__(self, Game game not None, bytes root not None, size_t memory, bint by_path):
        """`memory` is in bytes, and covers what solving will take."""
        cdef float returns[MAX_PLAYERS]
        cdef uint64_t state[MAX_STATE_WORDS]
        if game.turn_of(root) == NOBODY:
            raise ValueError("a finished game has nothing to list")
        self.game, self.root, self.memory, self.parts = game, root, memory, []
        self.by_path = by_path and game.repetition
        read(game, root, state, &self.history, &self.root_place)
        self.slot_count = 1024
        self.slots = <Slot*>calloc(self.slot_count, sizeof(Slot))
        self.history.line = <uint64_t*>calloc(NEVER + 1 if self.by_path else 1, 8)
        if self.slots == NULL or self.history.line == NULL:
            raise MemoryError
        for half_points in range(3 if has_a_lead(game) else 0):  # In the order of `result_number`
            returns[0], returns[1] = 0.5 * half_points, 1 - 0.5 * half_points
            self.ending_for(returns)
        key = self.key_of(state, &self.root_place)
        self.fill(self.slot_for(key), key, 0)
        self.enter(state, &self.root_place, self.root_place.turn)
        game.check()

    def __dealloc__(self):
        free(self.slots)
        free(self.history.line)
        free(self.stack.start)
        free(self.waiting.start)
        free(self.part.start)
        free(self.closed.start)
        free(self.endings.start)

    @property
    def has_plain_results(self):
        """Whether every game is won, drawn or lost by the first player, so that a `Solution` can take the runs."""
        return has_a_lead(self.game) and self.ending_count() == 3

    def explore(self, long steps):
        """Make up to so many more steps."""
        while steps > 0 and self.stage == LISTING:
            with nogil:
                while steps > 0 and self.stage == LISTING and self.part.size < PART_BYTES and self.game.failure is None:
                    self.take_step()
                    steps -= 1
            self.game.check()
            if self.stage == NO_MEMORY:
                raise MemoryError(f"this machine cannot spare {self.memory >> 20} MB")
            if self.stage == COMPLETE or self.part.size >= PART_BYTES:
                self.close_part()
            if self.stage == COMPLETE:
                self.finish()

    def number_of(self, bytes state):
        """The number of a position, finished or not, in a complete listing; None if it is not there."""
        cdef uint64_t flat[MAX_STATE_WORDS]
        cdef float returns[MAX_PLAYERS]
        cdef double widened[MAX_PLAYERS]
        cdef History history
        cdef Place place
        cdef Slot* slot
        read(self.game, state, flat, &history, &place)
        if place.turn == NOBODY or place.ending:
            write_returns(self.game, &place, flat, returns)
            slot = self.slot_for(widen(returns, self.game.player_count, widened))
        else:
            slot = self.slot_for(self.key_of(flat, &place))
        self.game.check()
        if slot.key == 0 or self.stage != COMPLETE:
            return None
        return self.number_of_ending(slot.number - ENDING) if slot.number >= ENDING else slot.number

    cdef uint32_t ending_count(self) noexcept nogil:
        return self.endings.size // (self.game.player_count * sizeof(double))

    cdef uint32_t number_of_ending(self, uint32_t ending) noexcept nogil:
        return self.size + (LONGEST_RUN * ending if ending < 3 else 2 * LONGEST_RUN - 2 + ending)

    # ---- The walk

    cdef void take_step(self) noexcept nogil:
        cdef uint64_t child[MAX_STATE_WORDS]
        cdef float returns[MAX_PLAYERS]
        cdef Frame* frame = <Frame*>(self.stack.start + self.top)
        cdef Run* run = run_of(self.game, frame)
        if frame.step == run.steps:
            self.leave()
            return
        cdef uint32_t* target = targets_of(run) + frame.step
        cdef Place place = frame.place
        frame.step += 1
        memcpy(child, frame + 1, padded_size(self.game))
        cdef int turn = self.play(child, &place, target[0])
        if turn == NOBODY:
            write_returns(self.game, &place, child, returns)
            target[0] = ENDING + self.ending_for(returns)
            return
        cdef uint64_t key = self.key_of(child, &place)
        cdef Slot* slot = self.slot_for(key)
        if slot.key == 0:
            target[0] = self.size
            self.fill(slot, key, self.size)
            self.enter(child, &place, turn)
        else:
            target[0] = slot.number
            if slot.number < frame.lowest and not self.closed.start[slot.number]:
                frame.lowest = slot.number

    cdef int play(self, State* state, Place* place, Move move) noexcept nogil:
        """Make a step under the rule of repetition, and return who acts next."""
        if self.by_path:
            advance(self.game, &self.history, place, state, move)
            if not place.ending:
                look_for_a_move(self.game, &self.history, place, state)
        else:
            place.turn = self.game.play(state, move)
            if self.game.repetition and place.turn != NOBODY:
                place.key = self.game.repetition_key(state)
                if comes_too_often(self.game, &self.history, &self.root_place, place.key):
                    place.ending = REPEATED
        return NOBODY if place.ending else place.turn

    cdef void enter(self, const State* state, const Place* place, int turn) noexcept nogil:
        """Give a new position the next number, and a frame."""
        cdef Move moves[MAX_MOVES]
        cdef double odds[MAX_MOVES]
        cdef int i, count = self.game.moves(state, moves)
        cdef bint uneven = False
        cdef uint64_t key = mix(mix(0, REPETITION_SALT), place.key) | 1
        if self.by_path:
            count = keep_legal(self.game, &self.history, place, state, moves, count)
        elif self.game.repetition:
            if turn == CHANCE or place.key and self.slot_for(key).key:  # Two positions count as one.
                self.stage = NEEDS_PATHS
            elif place.key:
                self.fill(self.slot_for(key), key, 0)
        if turn == CHANCE:
            self.has_chance = True
            self.game.odds(state, moves, count, odds)
            for i in range(count):
                uneven |= odds[i] != odds[0]
        if self.stage == LISTING and (place.depth >= NEVER or self.size + 1 >= ENDING):
            self.stage = TOO_LARGE

        cdef uint32_t run_bytes = (1 + uneven) * (sizeof(Run) + 4 * count) + (4 * count if turn == CHANCE else 0)
        cdef char* closed = self.grow(&self.closed, 1)
        cdef size_t frame_bytes = sizeof(Frame) + padded_size(self.game) + (run_bytes + 7 & ~7)
        cdef Frame* frame = <Frame*>self.grow(&self.stack, frame_bytes)
        if self.stage != LISTING:
            return
        closed[0] = False
        frame.parent, frame.waiting, frame.place = self.top, self.waiting.size, place[0]
        frame.lowest, frame.run_bytes, frame.step = self.size, run_bytes, 0
        memcpy(frame + 1, state, padded_size(self.game))
        cdef Run* run = run_of(self.game, frame)
        run[0] = Run(self.size, 1, turn, count)
        for i in range(count):
            targets_of(run)[i] = moves[i]
            if turn == CHANCE:
                odds_of(run)[i] = odds[i]
        if uneven:
            following(run)[0] = Run(self.size, 0, FIRST, count)
            for i in range(count):
                (<float*>targets_of(following(run)))[i] = odds[i] - odds_of(run)[i]
        self.top = <char*>frame - self.stack.start
        self.size += 1

    cdef void leave(self) noexcept nogil:
        """The top position's run waits for the rest of its component. That is complete when its first is left."""
        cdef Frame* frame = <Frame*>(self.stack.start + self.top)
        cdef Frame* parent = <Frame*>(self.stack.start + frame.parent)
        cdef Run* run = run_of(self.game, frame)
        cdef char* place = self.grow(&self.waiting, frame.run_bytes)
        if place == NULL:
            return
        memcpy(place, run, frame.run_bytes)
        parent.lowest = min(parent.lowest, frame.lowest)
        self.stack.size, self.top = self.top, frame.parent
        if frame.lowest < run.first:
            return
        place = self.grow(&self.part, self.waiting.size - frame.waiting)
        if place == NULL:
            return
        memcpy(place, self.waiting.start + frame.waiting, self.waiting.size - frame.waiting)
        self.waiting.size = frame.waiting
        run = <Run*>place
        while <char*>run < self.part.start + self.part.size:
            self.closed.start[run.first] = True
            run = following(run)
        if self.stack.size == 0:
            self.stage = COMPLETE

    cdef close_part(self):
        if self.part.size > 2 * PART_BYTES:  # Make room for the copy.
            if self.waiting.size == 0:
                release(&self.waiting)
            if self.stack.size == 0:
                release(&self.stack)
        self.parts.append(self.part.start[:self.part.size])
        self.bytes_in_parts += self.part.size
        release(&self.part)

    cdef finish(self):
        """Give the endings their numbers."""
        cdef Run* run
        cdef char* end
        cdef int i
        for part in self.parts:
            run = <Run*>PyBytes_AS_STRING(part)
            end = <char*>run + len(part)
            while <char*>run < end:
                for i in range(run.steps if run.length else 0):
                    if targets_of(run)[i] >= ENDING:
                        targets_of(run)[i] = self.number_of_ending(targets_of(run)[i] - ENDING)
                run = following(run)
        release(&self.stack)
        release(&self.waiting)
        release(&self.closed)

    # ---- Numbers

    cdef uint32_t ending_for(self, const float* returns) noexcept nogil:
        """Games that end with the same returns share a number."""
        cdef double widened[MAX_PLAYERS]
        cdef uint64_t key = widen(returns, self.game.player_count, widened)
        cdef Slot* slot = self.slot_for(key)
        if slot.key:
            return slot.number - ENDING
        cdef uint32_t ending = self.ending_count()
        cdef char* place = self.grow(&self.endings, self.game.player_count * sizeof(double))
        if place:
            memcpy(place, widened, self.game.player_count * sizeof(double))
            self.fill(slot, key, ENDING + ending)
        return ending

    cdef uint64_t key_of(self, const State* state, const Place* place) noexcept nogil:
        """Of a state that is padded with zeros. Compiled rules may have a weak hash, so their bytes are hashed."""
        cdef uint64_t key = place.digest if self.by_path else 0
        cdef int i
        if self.game.interpreted:
            return mix(mix(0, key), self.game.hash(state)) | 1
        for i in range(padded_size(self.game) // 8):
            key = mix(key, (<const uint64_t*>state)[i])
        return key | 1

    cdef Slot* slot_for(self, uint64_t key) noexcept nogil:
        """The slot that has a key, or else the free one that would."""
        cdef size_t at = key >> 16 & self.slot_count - 1
        while self.slots[at].key and self.slots[at].key != key:
            at = at + 1 & self.slot_count - 1
        return self.slots + at

    cdef void fill(self, Slot* slot, uint64_t key, uint32_t number) noexcept nogil:
        cdef Slot* old = self.slots
        cdef size_t at
        slot.key, slot.number = key, number
        self.slots_used += 1
        if 4 * self.slots_used < 3 * self.slot_count:
            return
        if self.bytes_needed() + self.slot_count * sizeof(Slot) > self.memory:
            self.stage = TOO_LARGE
            return
        slot = <Slot*>calloc(2 * self.slot_count, sizeof(Slot))
        if slot == NULL:
            self.stage = NO_MEMORY
            return
        self.slots, self.slot_count = slot, 2 * self.slot_count
        for at in range(self.slot_count // 2):
            if old[at].key:
                self.slot_for(old[at].key)[0] = old[at]
        free(old)

    # ---- Memory

    cdef char* grow(self, Buffer* buffer, size_t more) noexcept nogil:
        """`extend`, or NULL and another stage."""
        if self.bytes_needed() + more > self.memory:
            self.stage = TOO_LARGE
            return NULL
        cdef char* place = extend(buffer, more)
        if place == NULL:
            self.stage = NO_MEMORY
        return place

    cdef size_t bytes_needed(self) noexcept nogil:
        cdef size_t each = 8 * has_a_lead(self.game) + 8 * self.game.player_count + 4  # A Solution, Returns, `closed`
        return (self.slot_count * sizeof(Slot) + self.stack.size + self.waiting.size + self.part.size
                + self.bytes_in_parts + each * self.size + 2 * self.endings.size)


cdef inline bint has_a_lead(Game game) noexcept nogil:
    return game.player_count <= 2 and not game.traits & FOR_POINTS


cdef inline Run* run_of(Game game, Frame* frame) noexcept nogil:
    return <Run*>(<char*>(frame + 1) + padded_size(game))


cdef read(Game game, bytes packed, uint64_t* state, History* history, Place* place):
    """`unpack` a position into a padded state, with the digest of its history."""
    cdef int i
    memset(state, 0, padded_size(game))
    memcpy(state, unpack(game, packed, history, place), game.state_size)
    for i in range(history.count):
        place.digest += mix(0, history.keys[i])


cdef uint64_t widen(const float* returns, int count, double* widened) noexcept nogil:
    """Give thirds, fifths and hundredths their full precision back, as `Position.returns` does. Returns their key."""
    cdef uint64_t key = mix(0, RETURNS_SALT)
    cdef int i
    for i in range(count):
        widened[i] = rint(600.0 * returns[i]) / 600 + 0.0
        if fabs(widened[i] - returns[i]) > 1e-7 * fabs(returns[i]):
            widened[i] = returns[i]
        key = mix(key, (<uint64_t*>widened)[i])
    return key | 1


cdef void release(Buffer* buffer) noexcept nogil:
    free(buffer.start)
    buffer[0] = Buffer(NULL, 0, 0)
