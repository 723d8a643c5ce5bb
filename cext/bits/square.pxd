# A board of 12 by 12 fields on a Wide. A field's number is also its bit:
#
#   12  132 133 ... 143
#        .           .
#    2   12  13 ...  23
#    1    0   1 ...  11
#         a   b       l

from trellis.cext.bits.wide cimport Wide, down, of_words, up

cdef enum:
    WIDTH = 12
    FIELDS = 144
    OUTSIDE = 144  # Stands for every place off the board

cdef enum:  # Headings, clockwise
    NORTH = 0
    EAST = 1
    SOUTH = 2
    WEST = 3


cdef inline int opposite(int heading) noexcept nogil:
    return heading ^ 2


cdef inline int neighbour(int field, int heading) noexcept nogil:
    cdef int file = field % WIDTH + (heading == EAST) - (heading == WEST)
    cdef int rank = field // WIDTH + (heading == NORTH) - (heading == SOUTH)
    return WIDTH * rank + file if field != OUTSIDE and 0 <= file < WIDTH and 0 <= rank < WIDTH else OUTSIDE


cdef inline int steps_between(int field, int other) noexcept nogil:
    return abs(field % WIDTH - other % WIDTH) + abs(field // WIDTH - other // WIDTH)


cdef inline Wide all_fields() noexcept nogil:
    return of_words(0xFFFFFFFFFFFFFFFFULL, 0xFFFFFFFFFFFFFFFFULL, 0xFFFF, 0)


cdef inline Wide west_edge() noexcept nogil:
    return of_words(0x1001001001001001ULL, 0x0100100100100100ULL, 0x0010, 0)


cdef inline Wide east_edge() noexcept nogil:
    return of_words(0x0800800800800800ULL, 0x0080080080080080ULL, 0x8008, 0)


cdef inline Wide around(Wide fields) noexcept nogil:
    """The fields that share a side with one of these, and some bits beyond the last field."""
    return up(fields, WIDTH) | down(fields, WIDTH) | up(fields, 1) & ~west_edge() | down(fields, 1) & ~east_edge()


# ---- The board's eight motions: 0 to 3 quarter turns clockwise, and from 4 on the same after swapping east and west

cdef inline bint mirrors(int motion) noexcept nogil:
    return motion >= 4


cdef inline int mapped_heading(int heading, int motion) noexcept nogil:
    return (-heading if mirrors(motion) else heading) + motion & 3


cdef inline int mapped_field(int field, int motion) noexcept nogil:
    cdef int file = WIDTH - 1 - field % WIDTH if mirrors(motion) else field % WIDTH, rank = field // WIDTH
    for _ in range(motion & 3):
        file, rank = rank, WIDTH - 1 - file
    return OUTSIDE if field == OUTSIDE else WIDTH * rank + file
