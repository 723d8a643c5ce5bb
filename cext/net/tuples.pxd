# N-tuples: small groups of cells, each of which looks up what stands on it in a table, as Buro's Logistello did.
#
#   entry   = starts[tuple] + the sum of steps[feature, tuple] over the features that are on
#   output += tables[stage, entry, head] . (1 - phase, phase)       for every tuple
#   prior  += move_tables[player, role, entry]                      for the tuples round a move's target and origin
#
# The phase goes from 0 to 1 with the number of features that are on. Tuples of one shape share a table.

from libc.stdint cimport int32_t, uint16_t

from trellis.cext.game cimport Game, Parts

cdef enum:
    MAX_TUPLES = 2048
    TUPLE_LANES = 16  # A row of steps is padded to whole vectors.
    TABLE_ONE = 4096  # The tables hold fixed-point numbers.

cdef enum:  # The roles of a cell in a move
    PLACE = 0  # The target of a move without an origin
    TARGET = 1
    ORIGIN = 2
    ROLES = 3


cdef struct Tuples:  # Points into a `trellis.rules.tuples.Tuples`, which must outlive it.
    int count
    int stride
    int sites  # The first tuples are those round each cell, in the order of the cells,
    int site_entries  # and their tables come first.
    int entries
    int fewest, most  # Features that are on at the phases 0 and 1
    const uint16_t* steps
    const int32_t* starts


cdef inline Tuples view_tuples(Game game, object tuples) except *:
    cdef Tuples view
    cdef bytes steps = tuples.steps, starts = tuples.starts
    cdef int i
    view.count = min(len(starts) // 4, MAX_TUPLES + 1)
    view.stride = (view.count + TUPLE_LANES - 1) // TUPLE_LANES * TUPLE_LANES
    view.sites = game.cell_count if view.count else 0
    view.site_entries, view.entries = tuples.site_entries, tuples.entries
    view.fewest, view.most = tuples.fewest, tuples.most
    view.steps, view.starts = <const uint16_t*><const char*>steps, <const int32_t*><const char*>starts
    if not (view.sites <= view.count <= MAX_TUPLES and len(steps) == 2 * 64 * game.feature_words * view.stride
            and (view.count > 0) <= view.site_entries <= view.entries < 1 << 24 and view.fewest < view.most):
        raise ValueError("no tuples have this shape")
    for i in range(view.count):
        if not 0 <= view.starts[i] < view.entries:
            raise ValueError("a tuple starts outside the tables")
    return view


cdef inline void add_steps(const Tuples* tuples, uint16_t* indices, int feature, uint16_t sign) noexcept nogil:
    """Switch a feature on or, with a sign of -1, off."""
    cdef const uint16_t* steps = tuples.steps + feature * tuples.stride
    cdef int i
    for i in range(tuples.stride):
        indices[i] += sign * steps[i]


cdef inline int entry_of(const Tuples* tuples, const uint16_t* indices, int number) noexcept nogil:
    """Planes that overlap may lead an index out of its table, but not out of all."""
    return min(tuples.starts[number] + indices[number], tuples.entries - 1)


cdef inline float phase_of(const Tuples* tuples, int active) noexcept nogil:
    return <float>(min(max(active, tuples.fewest), tuples.most) - tuples.fewest) / (tuples.most - tuples.fewest)


cdef inline int list_move_entries(
    const Tuples* tuples, const uint16_t* indices, int player, Parts parts, int* entries
) noexcept nogil:
    """Write the places of a move in the move tables, and return how many it has: up to two."""
    cdef bint has_origin = 0 <= parts.origin < tuples.sites
    cdef int first = player * ROLES * tuples.site_entries, last = tuples.site_entries - 1, count = 0
    if has_origin:
        entries[count] = first + ORIGIN * tuples.site_entries + min(entry_of(tuples, indices, parts.origin), last)
        count += 1
    if 0 <= parts.target < tuples.sites:
        first += (TARGET if has_origin else PLACE) * tuples.site_entries
        entries[count] = first + min(entry_of(tuples, indices, parts.target), last)
        count += 1
    return count
