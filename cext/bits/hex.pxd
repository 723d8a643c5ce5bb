# A hexagon of 169 cells that stands on a corner, laid out on a Wide.
#
# File a is bits 16 to 31, file b the next 16, and so on. Files to the right of the middle start further up, so that a
# step in one direction adds the same number everywhere:
#
#              +1                        north
#        -16        +17       north-west       north-east
#             cell
#        -17        +16       south-west       south-east
#              -1                        south
#
# A shifted board may hold cells that are off the hexagon. Mask it before counting it or shifting it again.

from trellis.cext.bits.wide cimport Wide


cdef extern from "trellis/cext/bits/hex.h" nogil:
    const Wide CELLS "HEX_CELLS"
    const Wide AROUND "hex_around"[256]  # The cells that touch each cell
    const Wide LOWER_THAN "hex_lower_than"[30]  # The cells under each height

    # From -7 on file a to 7 on file o
    int file_offset "hex_file_offset"(int cell)
    # From 0 at the bottom corner to 28 at the top. A step north adds 2, and a slanting one 1.
    int height "hex_height"(int cell)

    Wide north "hex_north"(Wide board)
    Wide south "hex_south"(Wide board)
    Wide north_west "hex_north_west"(Wide board)
    Wide south_east "hex_south_east"(Wide board)


cdef enum:
    NOWHERE = 0  # Not a cell
    BOTTOM = 128  # h1
    TOP = 142  # h15


cdef struct Contact:  # The cells that touch at least one, and at least two, cells of a board
    Wide once
    Wide twice


cdef inline Wide north_east(Wide board) noexcept nogil:
    return north(south_east(board))


cdef inline Wide south_west(Wide board) noexcept nogil:
    return south(north_west(board))


cdef inline Wide above(Wide board) noexcept nogil:
    """The cells one step away in any of the three upward directions."""
    return north_west(board) | north(board | south_east(board))


cdef inline Wide beneath(Wide board) noexcept nogil:
    return south_east(board) | south(board | north_west(board))


cdef inline Wide beside(Wide board) noexcept nogil:
    return above(board) | beneath(board)


cdef inline Contact contact_of_three(Wide a, Wide b, Wide c) noexcept nogil:
    cdef Contact contact
    contact.once = a | b | c
    contact.twice = a & b | (a | b) & c
    return contact


cdef inline Contact joined(Contact a, Contact b) noexcept nogil:
    a.twice = a.twice | b.twice | a.once & b.once
    a.once = a.once | b.once
    return a


cdef inline Contact contact_above(Wide board) noexcept nogil:
    return contact_of_three(north_west(board), north(board), north_east(board))


cdef inline Contact contact_beneath(Wide board) noexcept nogil:
    return contact_of_three(south_west(board), south(board), south_east(board))


cdef inline Contact contact_with(Wide board) noexcept nogil:
    return joined(contact_above(board), contact_beneath(board))


cdef inline int distance(int cell, int other) noexcept nogil:
    """The fewest steps between two cells."""
    cdef int across = abs(file_offset(cell) - file_offset(other))
    return max(across, (across + abs(height(cell) - height(other))) >> 1)


cdef inline bint is_between(int cell, int one, int other) noexcept nogil:
    """Whether a cell lies on a shortest path between two others: then it does so along each of the three axes."""
    cdef int files = (cell >> 4) - (one >> 4), rows = (cell & 15) - (one & 15)
    cdef int files_left = (other >> 4) - (cell >> 4), rows_left = (other & 15) - (cell & 15)
    return (files * files_left | rows * rows_left | (rows - files) * (rows_left - files_left)) >= 0


cdef inline int mirrored(int cell) noexcept nogil:
    """The cell with left and right exchanged."""
    return cell - 33 * file_offset(cell)


cdef inline int flipped(int cell) noexcept nogil:
    """The cell with top and bottom exchanged."""
    return cell + 14 - height(cell)
