/* A bitboard of up to 128 squares. Documented in grid.pxd. */
#ifndef TRELLIS_CUPS_GRID_H
#define TRELLIS_CUPS_GRID_H

#include <stdint.h>

/* States lie in arrays of 64-bit words, so the type may not ask for more alignment than theirs. */
__extension__ typedef unsigned __int128 Squares __attribute__((aligned(8)));

static inline Squares squares_of(uint64_t low, uint64_t high) { return (Squares)high << 64 | low; }
static inline uint64_t squares_low(Squares squares) { return (uint64_t)squares; }
static inline uint64_t squares_high(Squares squares) { return (uint64_t)(squares >> 64); }
static inline Squares squares_one(int square) { return (Squares)1 << square; }
static inline Squares squares_up(Squares squares, int distance) { return squares << distance; }
static inline Squares squares_down(Squares squares, int distance) { return squares >> distance; }

#endif
