"""Numbers every position of CUPS on one size of grid, for the exact solver.

A *pattern* is what one row can hold while the game goes on. A *layout* is a choice of patterns for all the rows, in
any order, since the order does not matter. From the most significant part down, a position's number is made of:

    layout | phase: each possible fight, zombies to move, plants to move | plants' graveyard | zombies' graveyard

Patterns are sorted so that every step but the death of a zombie leads to a lower number.
"""

cimport cython
from cpython.mem cimport PyMem_Calloc, PyMem_Free
from libc.stdint cimport UINT32_MAX, uint8_t, uint16_t, uint32_t
from libc.stdlib cimport qsort
from libc.string cimport memset

from trellis.cext.bits.word cimport lowest, popcount
from trellis.cext.exact.index cimport Index
from trellis.cext.game cimport CHANCE, State
from trellis.cext.games.cups.core cimport Cups
from trellis.cext.games.cups.grid cimport MAX_ROWS, Squares, count, forward, nth_square, only, row_bits
from trellis.cext.games.cups.rules cimport CUPS, PLANTS, ZOMBIES, Board, Variant, advance, set_up

from math import comb


cdef enum:
    CUPS_RANGE = CUPS + 1  # A count of cups runs from 0 to CUPS.


cdef struct Pattern:
    uint16_t plants  # Column 1 is the lowest bit.
    uint16_t zombies


cdef struct Layout:
    Squares plants
    Squares zombies
    uint32_t first  # Number
    uint8_t fights
    uint8_t graveyards[2]  # How many sizes each side's graveyard can have


cdef inline bint goes_on(const Variant* variant, int plants, int zombies) noexcept nogil:
    """Whether a row leaves the game unfinished."""
    return not plants & 1 and not (zombies >> variant.columns - 1 and (variant.reach_end or not plants))


cdef inline int progress(const Pattern* pattern) noexcept nogil:
    """Grows with each placing and each step forward, even a step that costs a plant."""
    return (2 * pattern.zombies + popcount(pattern.plants)) << 12 | pattern.plants


cdef int by_progress(const void* a, const void* b) noexcept nogil:
    return progress(<const Pattern*>b) - progress(<const Pattern*>a)


cdef inline Squares attacked(Squares plants, Squares zombies) noexcept nogil:
    return plants & forward(zombies)


@cython.final
cdef class CupsIndex(Index):
    cdef Variant variant
    cdef Pattern* patterns
    cdef int pattern_count
    cdef uint16_t* pattern_numbers  # By the row's zombies and plants, side by side
    cdef uint32_t* places  # [row][pattern]: what a pattern in this row of a sorted layout adds to the layout's number
    cdef Layout* layouts  # And one more, whose `first` is the size
    cdef uint32_t layout_count
    cdef uint32_t recent  # A first guess at the next layout that is asked for. Any is safe, so threads may share it.

    def __init__(self, Cups game not None, str key not None):
        self.variant = game.variant
        Index.__init__(self, game, key, count_positions(&self.variant))

    def __dealloc__(self):
        PyMem_Free(self.patterns)
        PyMem_Free(self.pattern_numbers)
        PyMem_Free(self.places)
        PyMem_Free(self.layouts)

    cpdef prepare(self):
        if self.layouts != NULL:
            return
        if self.size > UINT32_MAX:
            raise OverflowError("this grid has too many positions to number")
        self.list_patterns()
        self.list_layouts()

    cdef list_patterns(self):
        cdef int columns = self.variant.columns, plants, zombies, number
        self.patterns = <Pattern*>allocate(3**<object>columns, sizeof(Pattern))
        self.pattern_numbers = <uint16_t*>allocate(1 << 2 * columns, sizeof(uint16_t))
        self.pattern_count = 0
        for zombies in range(1 << columns):
            for plants in range(1 << columns):
                if not plants & zombies and goes_on(&self.variant, plants, zombies):
                    self.patterns[self.pattern_count] = Pattern(plants, zombies)
                    self.pattern_count += 1
        qsort(self.patterns, self.pattern_count, sizeof(Pattern), by_progress)
        for number in range(self.pattern_count):
            self.pattern_numbers[self.patterns[number].zombies << columns | self.patterns[number].plants] = number

    cdef list_layouts(self):
        """A layout's number is the rank of its sorted patterns in the combinatorial number system."""
        cdef int rows = self.variant.rows, row, number
        cdef int chosen[MAX_ROWS]
        cdef uint32_t first = 0, place
        self.places = <uint32_t*>allocate(rows * self.pattern_count, sizeof(uint32_t))
        for row in range(rows):
            chosen[row] = 0
            for number in range(self.pattern_count):
                self.places[row * self.pattern_count + number] = comb(number + row, row + 1)
        self.layout_count = comb(self.pattern_count + rows - 1, rows)
        cdef Layout* layouts = <Layout*>allocate(self.layout_count + 1, sizeof(Layout))
        for place in range(self.layout_count):
            layouts[place].first = first
            first += self.fill(&layouts[place], chosen)
            row = 0
            while row < rows - 1 and chosen[row] == chosen[row + 1]:
                chosen[row] = 0
                row += 1
            chosen[row] += 1
        layouts[self.layout_count].first = first
        self.layouts = layouts

    cdef uint32_t fill(self, Layout* layout, const int* chosen) noexcept:
        """Lay these patterns out, and return how many positions have that layout."""
        cdef int row
        for row in range(self.variant.rows):
            layout.plants |= in_row(self.patterns[chosen[row]].plants, row)
            layout.zombies |= in_row(self.patterns[chosen[row]].zombies, row)
        layout.fights = count(attacked(layout.plants, layout.zombies))
        layout.graveyards[PLANTS] = max(0, CUPS_RANGE - count(layout.plants))
        layout.graveyards[ZOMBIES] = max(0, CUPS_RANGE - count(layout.zombies))
        return (layout.fights + 2) * layout.graveyards[PLANTS] * layout.graveyards[ZOMBIES]

    cdef uint32_t rank(self, const State* state) noexcept nogil:
        cdef const Board* board = <const Board*>state
        cdef int numbers[MAX_ROWS]
        cdef int row, other, fight_row = 0, place = 0, sorted_row, phase
        for row in range(self.variant.rows):
            numbers[row] = self.pattern_numbers[
                row_bits(board.zombies, row) << self.variant.columns | row_bits(board.plants, row)
            ]
        for row in range(self.variant.rows):
            sorted_row = 0
            for other in range(self.variant.rows):
                sorted_row += numbers[other] < numbers[row] + (other < row)
            place += self.places[sorted_row * self.pattern_count + numbers[row]]
            if row == board.fight & 7:
                fight_row = sorted_row
        cdef const Layout* layout = &self.layouts[place]
        if board.turn == CHANCE:
            phase = count(attacked(layout.plants, layout.zombies) & only((board.fight & ~7) + fight_row) - 1)
        else:
            phase = layout.fights + (board.turn == PLANTS)
        cdef uint32_t rest = phase * layout.graveyards[PLANTS] + board.graveyard[PLANTS]
        return layout.first + rest * layout.graveyards[ZOMBIES] + board.graveyard[ZOMBIES]

    cdef void unrank(self, uint32_t number, State* state) noexcept nogil:
        cdef Board* board = <Board*>state
        cdef const Layout* layout = self.layout_of(number)
        cdef uint32_t rest, phase
        number -= layout.first
        rest = number // layout.graveyards[ZOMBIES]
        phase = rest // layout.graveyards[PLANTS]
        board.plants, board.zombies = layout.plants, layout.zombies
        board.stash[PLANTS] = layout.graveyards[PLANTS] - 1 - rest % layout.graveyards[PLANTS]
        board.stash[ZOMBIES] = layout.graveyards[ZOMBIES] - 1 - number % layout.graveyards[ZOMBIES]
        set_up(&self.variant, board, PLANTS if phase > layout.fights else ZOMBIES)
        if phase < layout.fights:
            advance(&self.variant, board, nth_square(attacked(board.plants, board.zombies), phase))

    cdef const Layout* layout_of(self, uint32_t number) noexcept nogil:
        cdef uint32_t low = self.recent, high = low + 1, middle
        if not self.layouts[low].first <= number < self.layouts[high].first:
            low, high = 0, self.layout_count
        while high - low > 1:
            middle = (low + high) >> 1
            if self.layouts[middle].first <= number:
                low = middle
            else:
                high = middle
        self.recent = low
        return &self.layouts[low]


cdef void* allocate(size_t items, size_t size) except NULL:
    cdef void* memory = PyMem_Calloc(items, size)
    if memory == NULL:
        raise MemoryError
    return memory


cdef Squares in_row(int bits, int row) noexcept nogil:
    cdef Squares squares = 0
    while bits:
        squares |= only(8 * lowest(bits) + row)
        bits &= bits - 1
    return squares


cdef struct Census:  # Of the patterns or layouts with some number of plants and some number of zombies
    double layouts
    double fights


cdef count_positions(const Variant* variant):
    """The size of the index, without listing the layouts, of which the largest grid has over 10^30.

    There are h(n) ways to choose n patterns in any order, where n h(n) is the sum over k of h(n - k) times the ways
    to choose one pattern k times (Newton's identity). The count is exact up to 2^53.
    """
    cdef Census single[CUPS_RANGE][CUPS_RANGE]
    cdef Census grids[MAX_ROWS + 1][CUPS_RANGE][CUPS_RANGE]
    cdef Census* whole
    cdef Census row, rest
    cdef int rows, repeats, plants, zombies, p, z
    cdef double total = 0
    count_patterns(variant, single)
    memset(grids, 0, sizeof(grids))
    grids[0][0][0].layouts = 1
    for rows in range(1, variant.rows + 1):
        for plants in range(CUPS_RANGE):
            for zombies in range(CUPS_RANGE):
                whole = &grids[rows][plants][zombies]
                for repeats in range(1, rows + 1):
                    for p in range(min(variant.columns, plants // repeats) + 1):
                        for z in range(min(variant.columns - p, zombies // repeats) + 1):
                            row = single[p][z]
                            rest = grids[rows - repeats][plants - repeats * p][zombies - repeats * z]
                            whole.layouts += row.layouts * rest.layouts
                            whole.fights += row.layouts * rest.fights + repeats * row.fights * rest.layouts
                whole.layouts /= rows
                whole.fights /= rows
                if rows == variant.rows:
                    total += (2 * whole.layouts + whole.fights) * (CUPS_RANGE - plants) * (CUPS_RANGE - zombies)
    return int(total)


cdef void count_patterns(const Variant* variant, Census single[][CUPS_RANGE]) noexcept:
    cdef int zombies, plants, free, _
    memset(single, 0, CUPS_RANGE * CUPS_RANGE * sizeof(Census))
    for zombies in range(1 << variant.columns):
        plants, free = 0, (1 << variant.columns) - 1 - zombies
        for _ in range(1 << popcount(free)):
            if goes_on(variant, plants, zombies):
                single[popcount(plants)][popcount(zombies)].layouts += 1
                single[popcount(plants)][popcount(zombies)].fights += popcount(plants & zombies << 1)
            plants = plants - free & free  # The next subset
