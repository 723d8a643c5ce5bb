/* A bitboard of 16 rows of 16 bits: one AVX2 register, or two of SSE2 or NEON. Documented in wide.pxd. */
#ifndef TRELLIS_WIDE_H
#define TRELLIS_WIDE_H

#include "word.h"

typedef uint64_t Wide __attribute__((vector_size(32), aligned(8)));

#define wide_word(board, i) ((board)[i])
#define wide_empty() ((Wide){0, 0, 0, 0})
#define wide_of(a, b, c, d) ((Wide){a, b, c, d})

static inline Wide wide_cell(int cell) {
#ifdef __AVX2__
    /* A shift by 64 or more, or by a negative count, gives 0. */
    return (Wide)_mm256_sllv_epi64(_mm256_set1_epi64x(1), _mm256_set1_epi64x(cell) - (__m256i){0, 64, 128, 192});
#else
    uint64_t mask = (uint64_t)1 << (cell & 63);
    int word = cell >> 6;
    return (Wide){word == 0 ? mask : 0, word == 1 ? mask : 0, word == 2 ? mask : 0, word == 3 ? mask : 0};
#endif
}

static inline int wide_any(Wide board) {
#ifdef __AVX2__
    return !_mm256_testz_si256((__m256i)board, (__m256i)board);
#else
    return (board[0] | board[1] | board[2] | board[3]) != 0;
#endif
}

/* A function would copy the whole board to the stack in order to read one word of it. */
#define wide_has(board, cell) ({ int wide_at_ = (cell); (int)((board)[wide_at_ >> 6] >> (wide_at_ & 63) & 1); })

static inline int wide_count(Wide board) {
    return trellis_popcount(board[0]) + trellis_popcount(board[1]) + trellis_popcount(board[2]) +
           trellis_popcount(board[3]);
}

static inline int wide_first(Wide board) {
#ifdef __AVX2__
    int word = __builtin_ctz(~_mm256_movemask_pd((__m256d)(board == 0)));
#else
    int word = board[0] ? 0 : board[1] ? 1 : board[2] ? 2 : 3;
#endif
    return 64 * word + __builtin_ctzll(board[word]);
}

static inline int wide_nth(Wide board, int n) {
    int before[4] = {0, trellis_popcount(board[0])};
    before[2] = before[1] + trellis_popcount(board[1]);
    before[3] = before[2] + trellis_popcount(board[2]);
    int word = (n >= before[1]) + (n >= before[2]) + (n >= before[3]);
    return 64 * word + __builtin_ctzll(trellis_nth_bit(board[word], n - before[word]));
}

static inline Wide wide_up(Wide board, int n) {
    return board << n | (Wide){0, board[0], board[1], board[2]} >> (64 - n);
}

static inline Wide wide_down(Wide board, int n) {
    return board >> n | (Wide){board[1], board[2], board[3], 0} << (64 - n);
}

static inline uint64_t wide_mix(uint64_t digest, Wide board) {
    return trellis_fold(board[0] ^ digest ^ 0x8a5cd789635d2dffu, board[1] ^ 0x121fd2155c472f96u) +
           trellis_fold(board[2] ^ digest ^ 0xd1b54a32d192ed03u, board[3] ^ 0xaef17502108ef2d9u);
}

#endif
