# The bitboard of CUPS. A column takes one byte, whatever the number of rows, so a step forward is a shift by 8:
#
#          1  2  3  4  5 ... 12
#       a  0  8 16 24 32 ... 88
#       b  1  9 17 25 33 ... 89
#       .
#       h  7 15 23 31 39 ... 95
#
# A set of rows is one such byte.

from libc.stdint cimport uint64_t

from trellis.cext.bits.word cimport highest, lowest, nth_bit, popcount


cdef extern from "trellis/cext/games/cups/grid.h" nogil:
    ctypedef uint64_t Squares  # Of 128 bits. Shift one only with `up` and `down`.

    Squares of_words "squares_of"(uint64_t low, uint64_t high)
    uint64_t low_word "squares_low"(Squares squares)
    uint64_t high_word "squares_high"(Squares squares)
    Squares only "squares_one"(int square)
    Squares up "squares_up"(Squares squares, int distance)
    Squares down "squares_down"(Squares squares, int distance)


cdef enum:
    MAX_ROWS = 8
    MAX_COLUMNS = 12
    SQUARES = 96


cdef inline bint holds(Squares squares, int square) noexcept nogil:
    return low_word(down(squares, square)) & 1


cdef inline int count(Squares squares) noexcept nogil:
    return popcount(low_word(squares)) + popcount(high_word(squares))


cdef inline int first_square(Squares squares) noexcept nogil:
    return lowest(low_word(squares)) if low_word(squares) else 64 + lowest(high_word(squares))


cdef inline int last_square(Squares squares) noexcept nogil:
    return 64 + highest(high_word(squares)) if high_word(squares) else highest(low_word(squares))


cdef inline int nth_square(Squares squares, int n) noexcept nogil:
    cdef int in_low = popcount(low_word(squares))
    if n < in_low:
        return lowest(nth_bit(low_word(squares), n))
    return 64 + lowest(nth_bit(high_word(squares), n - in_low))


cdef inline Squares forward(Squares squares) noexcept nogil:
    return up(squares, 8)


cdef inline Squares backward(Squares squares) noexcept nogil:
    return down(squares, 8)


cdef inline Squares behind(Squares squares) noexcept nogil:
    """The squares that have one of these further along their row."""
    squares = backward(squares)
    squares |= down(squares, 8)
    squares |= down(squares, 16)
    squares |= down(squares, 32)
    return squares | down(squares, 64)


cdef inline int rows_of(Squares squares) noexcept nogil:
    """The rows that hold one of these squares."""
    cdef uint64_t word = low_word(squares) | high_word(squares)
    word |= word >> 32
    word |= word >> 16
    return (word | word >> 8) & 255


cdef inline Squares whole_rows(int rows) noexcept nogil:
    cdef uint64_t word = <uint64_t>rows * 0x0101010101010101ULL
    return of_words(word, word >> 32)


cdef inline int row_bits(Squares squares, int row) noexcept nogil:
    """One row as a number, with column 1 in the lowest bit."""
    cdef uint64_t low = (low_word(squares) >> row & 0x0101010101010101ULL) * 0x0102040810204080ULL
    cdef uint64_t high = (high_word(squares) >> row & 0x0101010101010101ULL) * 0x0102040810204080ULL
    return low >> 56 | high >> 56 << 8


cdef inline Squares rows_swapped(Squares squares, int row) noexcept nogil:
    """The squares after a row has changed places with the next."""
    cdef Squares unlike = (squares ^ down(squares, 1)) & whole_rows(1 << row)
    return squares ^ unlike ^ up(unlike, 1)
