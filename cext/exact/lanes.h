/* Four floats that are worked on at once, on any processor. Documented in lanes.pxd. */
#ifndef TRELLIS_LANES_H
#define TRELLIS_LANES_H

#include <stdint.h>
#include <string.h>
#ifdef __SSE2__
#include <emmintrin.h>
#endif

typedef float Lanes __attribute__((vector_size(16)));
typedef int32_t LaneMask __attribute__((vector_size(16)));

static inline Lanes lanes_all(float number) { return (Lanes){number, number, number, number}; }
static inline float lanes_one(Lanes lanes, int lane) { return lanes[lane]; }
static inline Lanes lanes_counting(void) { return (Lanes){0, 1, 2, 3}; }

static inline Lanes lanes_load(const float *numbers) {
    Lanes lanes;
    memcpy(&lanes, numbers, sizeof lanes);
    return lanes;
}

static inline void lanes_store(float *numbers, Lanes lanes) { memcpy(numbers, &lanes, sizeof lanes); }

static inline Lanes lanes_if_less(Lanes a, Lanes b, Lanes then, Lanes otherwise) {
    LaneMask less = a < b;
    return (Lanes)((less & (LaneMask)then) | (~less & (LaneMask)otherwise));
}

#ifdef __SSE2__
static inline Lanes lanes_least(Lanes a, Lanes b) { return _mm_min_ps(a, b); }
static inline Lanes lanes_most(Lanes a, Lanes b) { return _mm_max_ps(a, b); }
#else
static inline Lanes lanes_least(Lanes a, Lanes b) { return lanes_if_less(a, b, a, b); }
static inline Lanes lanes_most(Lanes a, Lanes b) { return lanes_if_less(a, b, b, a); }
#endif

static inline Lanes lanes_gap(Lanes a, Lanes b) { return lanes_most(a - b, b - a); }

#endif
