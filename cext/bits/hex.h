/* The shifts and tables of the hex board. Documented in hex.pxd. */
#ifndef TRELLIS_HEX_H
#define TRELLIS_HEX_H

#include "wide.h"

#define HEX_CELLS ((Wide){0x03ff01ff00ff0000u, 0x3fff1fff0fff07ffu, 0x7ff87ffc7ffe7fffu, 0x7f807fc07fe07ff0u})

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

static Wide hex_around[256];

__attribute__((constructor)) static void hex_fill_around(void) {
    for (int cell = 0; cell < 256; cell++) {
        const int steps[6] = {-17, -16, -1, 1, 16, 17};
        for (int i = 0; i < 6; i++) {
            int next = cell + steps[i];
            if (next >= 0 && next < 256 && wide_has(HEX_CELLS, next))
                hex_around[cell][next >> 6] |= (uint64_t)1 << (next & 63);
        }
    }
}

#endif
