/* The shifts and tables of the hex board. Documented in hex.pxd. */
#ifndef TRELLIS_HEX_H
#define TRELLIS_HEX_H

#include "wide.h"

#define HEX_CELLS ((Wide){0x03ff01ff00ff0000u, 0x3fff1fff0fff07ffu, 0x7ff87ffc7ffe7fffu, 0x7f807fc07fe07ff0u})

static inline int hex_file_offset(int cell) { return (cell >> 4) - 8; }
static inline int hex_height(int cell) { return 2 * (cell & 15) - hex_file_offset(cell); }

/* A file is 16 bits with a spare one on top, so no cell has to cross from one word to the next. */
#define hex_north(board) ((board) << 1)
#define hex_south(board) ((board) >> 1)

static inline Wide hex_north_west(Wide board) {
#ifdef __AVX2__
    __m256i cells = (__m256i)board;
    return (Wide)_mm256_alignr_epi8(_mm256_permute2x128_si256(cells, cells, 0x81), cells, 2);
#else
    return wide_down(board, 16);
#endif
}

static inline Wide hex_south_east(Wide board) {
#ifdef __AVX2__
    __m256i cells = (__m256i)board;
    return (Wide)_mm256_alignr_epi8(cells, _mm256_permute2x128_si256(cells, cells, 0x08), 14);
#else
    return wide_up(board, 16);
#endif
}

static Wide hex_around[256], hex_lower_than[30];

/* Runs when a module is loaded. */
__attribute__((constructor)) static void hex_fill_tables(void) {
    const int strides[6] = {-17, -16, -1, 1, 16, 17};
    for (int cell = 0; cell < 256; cell++) {
        if (!wide_has(HEX_CELLS, cell)) continue;
        for (int i = 0; i < 6; i++) hex_around[cell] |= wide_cell(cell + strides[i]) & HEX_CELLS;
        for (int above = hex_height(cell) + 1; above < 30; above++) hex_lower_than[above] |= wide_cell(cell);
    }
}

#endif
