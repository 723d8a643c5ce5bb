# A bitboard of 256 cells, on which the hex and the square boards are laid out.
#
# To Cython a Wide is an integer, so that &, |, ^ and ~ work on it. Nothing else of an integer's does: test one with
# `any_cell`, compare two with `any_cell(a ^ b)`, and shift one with `up` and `down`.

from libc.stdint cimport uint64_t


cdef extern from "trellis/cext/bits/wide.h" nogil:
    ctypedef uint64_t Wide

    Wide no_cells "wide_empty"()
    Wide of_words "wide_of"(uint64_t lowest, uint64_t second, uint64_t third, uint64_t highest)
    Wide one_cell "wide_cell"(int cell)
    uint64_t word_of "wide_word"(Wide board, int index)

    bint any_cell "wide_any"(Wide board)
    bint has_cell "wide_has"(Wide board, int cell)
    int count_cells "wide_count"(Wide board)
    # The lowest cell, and the n-th counted from 0. The board must hold that many.
    int first_cell "wide_first"(Wide board)
    int nth_cell "wide_nth"(Wide board, int n)

    # Every cell moved to a number higher, or lower, by 1 to 63.
    Wide up "wide_up"(Wide board, int distance)
    Wide down "wide_down"(Wide board, int distance)

    # Add a board to a running hash.
    uint64_t mix_cells "wide_mix"(uint64_t digest, Wide board)
