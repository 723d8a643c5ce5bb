"""Each player's expected return in every position of a listing, in double precision, and the sweeps that improve them.

A player takes the move with the highest return for themselves, and picks at random among equals. Without cycles that
is backward induction (max^n; Luckhardt and Irani, 1986). With cycles the returns start at what endless play is worth,
and a fixed point is an equilibrium only if it holds no illusion:

- a return other than that of endless play, in a position from which the best moves never end the game, or
- a cycle of best moves in which one player could stay for ever, and would gain by it.
"""

cimport cython
from cpython.bytes cimport PyBytes_AS_STRING
from libc.math cimport fabs
from libc.stdint cimport uint8_t, uint16_t, uint32_t
from libc.stdlib cimport calloc, free

from trellis.cext.exact.listing cimport Listing
from trellis.cext.exact.runs cimport Run, following, odds_of, targets_of
from trellis.cext.game cimport CHANCE, FOR_POINTS, MAX_PLAYERS, player_for

cdef enum:
    FARTHEST = 0x7FFE
    ENDLESS = 0xFFFF
    EVERYONE = 0xFF


@cython.final
cdef class Returns:
    """The methods that take `runs` want a part of the listing."""

    cdef uint32_t size, numbers  # Without and with the endings
    cdef int players
    cdef double endless
    cdef readonly double scale  # The largest size of a return, or 1
    cdef readonly double tie  # Returns this close count as equal.
    cdef double* returns
    cdef uint16_t* distances  # The fewest steps to an end, by best moves
    cdef uint8_t* content  # A bit for each player who cannot keep the game going for ever, or would not gain by it

    def __cinit__(self, Listing listing not None):
        cdef const double* endings = <const double*>listing.endings.start
        cdef uint32_t number
        cdef int player
        self.size, self.numbers = listing.size, listing.number_of_ending(listing.ending_count())
        self.players, self.scale = listing.game.player_count, 1
        self.endless = 0 if listing.game.traits & FOR_POINTS else 1.0 / max(self.players, 2)
        self.returns = <double*>calloc(self.numbers, self.players * sizeof(double))
        self.distances = <uint16_t*>calloc(self.numbers, sizeof(uint16_t))
        self.content = <uint8_t*>calloc(self.numbers, 1)
        if self.returns == NULL or self.distances == NULL or self.content == NULL:
            raise MemoryError
        for number in range(self.size):
            self.forget(number)
        for number in range(listing.ending_count()):
            self.content[listing.number_of_ending(number)] = EVERYONE
            for player in range(self.players):
                self.at(listing.number_of_ending(number))[player] = endings[player]
                self.scale = max(self.scale, fabs(endings[player]))
            endings += self.players
        self.tie = 1e-11 * self.scale

    def __dealloc__(self):
        free(self.returns)
        free(self.distances)
        free(self.content)

    def start_from(self, const float[::1] leads not None, uint32_t first):
        """Take the returns of some positions from their leads in a `Solution`."""
        cdef uint32_t i
        cdef int player
        for i in range(min(len(leads), self.size - min(first, self.size))):
            for player in range(self.players):
                self.at(first + i)[player] = 0.5 + (-leads[i] if player else leads[i])

    def improve_returns(self, bytes runs not None):
        """Back each position's returns up from its successors, and return the largest change."""
        cdef const Run* run = <const Run*>PyBytes_AS_STRING(runs)
        cdef const Run* end = <const Run*>(<const char*>run + len(runs))
        cdef double backed_up[MAX_PLAYERS]
        cdef double change = 0
        cdef int player
        with nogil:
            while run < end:
                if run.turn == CHANCE:
                    self.expect(run, following(run) < end and following(run).length == 0, backed_up)
                elif run.length:
                    self.choose(run, backed_up)
                for player in range(self.players if run.length else 0):
                    change = max(change, fabs(backed_up[player] - self.at(run.first)[player]))
                    self.at(run.first)[player] = backed_up[player]
                run = following(run)
        return change

    def forget_distances(self):
        cdef uint32_t number
        for number in range(self.size):
            self.distances[number], self.content[number] = ENDLESS, 0

    def improve_distances(self, bytes runs not None):
        """Back up each position's distance, and who is content there. Returns 1 if any changed, and else 0."""
        cdef const Run* run = <const Run*>PyBytes_AS_STRING(runs)
        cdef const Run* end = <const Run*>(<const char*>run + len(runs))
        cdef bint changed = False
        with nogil:
            while run < end:
                if run.length:
                    changed |= self.improve_distance(run)
                run = following(run)
        return float(changed)

    def drop_illusions(self):
        """Set each illusion back to the returns of endless play, and return how many there were."""
        cdef uint32_t number, dropped = 0
        cdef int player
        for number in range(self.size):
            for player in range(self.players):
                if not self.content[number] >> player & 1 or (
                        self.distances[number] == ENDLESS and fabs(self.at(number)[player] - self.endless) > self.tie):
                    self.forget(number)
                    dropped += 1
                    break
        return dropped

    def has_endless_play(self):
        """Whether there is a position from which the best moves never end the game."""
        cdef uint32_t number
        for number in range(self.size):
            if self.distances[number] == ENDLESS:
                return True
        return False

    def entry(self, uint32_t number):
        """A position's returns, and its distance."""
        cdef int player
        if number >= self.numbers:
            raise IndexError(f"there is no position {number}")
        return tuple([self.at(number)[player] for player in range(self.players)]), self.distances[number]

    cdef inline double* at(self, size_t number) noexcept nogil:
        return self.returns + number * self.players

    cdef inline void forget(self, uint32_t number) noexcept nogil:
        cdef int player
        for player in range(self.players):
            self.at(number)[player] = self.endless

    cdef inline double best_of(self, const Run* run) noexcept nogil:
        cdef int step, mover = player_for(run.turn)
        cdef double best = self.at(targets_of(run)[0])[mover]
        for step in range(1, run.steps):
            best = max(best, self.at(targets_of(run)[step])[mover])
        return best

    cdef inline void expect(self, const Run* run, bint uneven, double* backed_up) noexcept nogil:
        """As a shift from one outcome, so that outcomes of equal value give exactly that value."""
        cdef const uint32_t* targets = targets_of(run)
        cdef const float* remainders = <const float*>targets_of(following(run)) if uneven else NULL
        cdef double first, shift, odds
        cdef int player, step
        for player in range(self.players):
            first, shift = self.at(targets[0])[player], 0
            for step in range(1, run.steps):
                odds = <double>odds_of(run)[step] + remainders[step] if uneven else 1
                shift += odds * (self.at(targets[step])[player] - first)
            backed_up[player] = first + (shift if uneven else shift / run.steps)

    cdef inline void choose(self, const Run* run, double* backed_up) noexcept nogil:
        cdef int player, equals = 0, mover = player_for(run.turn)
        cdef double best = self.best_of(run)
        cdef uint32_t target
        for target in targets_of(run)[:run.steps]:
            if self.at(target)[mover] < best - self.tie:
                continue
            equals += 1
            for player in range(self.players):
                if equals == 1:
                    backed_up[player] = self.at(target)[player]
                else:
                    backed_up[player] += (self.at(target)[player] - backed_up[player]) / equals
        backed_up[mover] = best

    cdef bint improve_distance(self, const Run* run) noexcept nogil:
        cdef int player, mover = -1 if run.turn == CHANCE else player_for(run.turn), distance = ENDLESS
        cdef double best = 0 if mover < 0 else self.best_of(run)
        cdef uint8_t after_some = 0, after_all = EVERYONE, content
        cdef uint32_t target
        for target in targets_of(run)[:run.steps]:
            if mover < 0 or self.at(target)[mover] >= best - self.tie:
                after_some, after_all = after_some | self.content[target], after_all & self.content[target]
                if self.distances[target] != ENDLESS:
                    distance = min(distance, self.distances[target] + 1, <int>FARTHEST)
        content = after_some if mover < 0 else after_some & ~(1 << mover) | after_all
        for player in range(self.players):
            content |= (self.at(run.first)[player] >= self.endless - self.tie) << player
        cdef bint changed = distance != self.distances[run.first] or content != self.content[run.first]
        self.distances[run.first], self.content[run.first] = distance, content
        return changed
