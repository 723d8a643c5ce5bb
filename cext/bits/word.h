/* Single instructions on a 64-bit word, with a portable form of each. Documented in word.pxd. */
#ifndef TRELLIS_WORD_H
#define TRELLIS_WORD_H

#include <stdint.h>
#ifdef __BMI2__
#include <immintrin.h>
#endif

static inline int trellis_popcount(uint64_t word) {
#if defined(__x86_64__) && !defined(__POPCNT__)
    word -= word >> 1 & 0x5555555555555555u;
    word = (word & 0x3333333333333333u) + (word >> 2 & 0x3333333333333333u);
    return ((word + (word >> 4)) & 0x0f0f0f0f0f0f0f0fu) * 0x0101010101010101u >> 56;
#else
    return __builtin_popcountll(word);
#endif
}

static inline uint64_t trellis_nth_bit(uint64_t word, int n) {
#ifdef __BMI2__
    return _pdep_u64((uint64_t)1 << n, word);
#else
    while (n--) word &= word - 1;
    return word & -word;
#endif
}

static inline uint64_t trellis_pick_bit(uint64_t word, uint64_t place) {
#ifdef __BMI2__
    return _pdep_u64(place, word);
#else
    return place && !(place >> trellis_popcount(word)) ? trellis_nth_bit(word, __builtin_ctzll(place)) : 0;
#endif
}

static inline uint64_t trellis_fold(uint64_t a, uint64_t b) {
    __uint128_t product = (__uint128_t)a * b;
    return (uint64_t)(product >> 64) ^ (uint64_t)product;
}

#endif
