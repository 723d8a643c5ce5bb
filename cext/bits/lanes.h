/* Eight floats, or sixteen short integers, at a time. Both forms of each function give the same bits. Documented in lanes.pxd. */
#ifndef TRELLIS_LANES_H
#define TRELLIS_LANES_H

#include <stdint.h>
#ifdef __AVX2__
#include <immintrin.h>
#endif

typedef float Lanes __attribute__((vector_size(32), aligned(4)));
typedef int32_t LaneInts __attribute__((vector_size(32), aligned(4)));

#define lanes_load(floats) (*(const Lanes *)(floats))
#define lanes_store(floats, lanes) (*(Lanes *)(floats) = (lanes))
#define lanes_from_ints(ints) __builtin_convertvector(*(const LaneInts *)(ints), Lanes)

typedef uint16_t Shorts __attribute__((vector_size(32), aligned(2), may_alias));

#define shorts_load(shorts) (*(const Shorts *)(shorts))
#define shorts_store(shorts, lanes) (*(Shorts *)(shorts) = (lanes))
#define shorts_add_scaled(sums, scale, addends) ((sums) + (uint16_t)(scale) * (addends))

static inline Lanes lanes_all(float x) { return (Lanes){x, x, x, x, x, x, x, x}; }

static inline Lanes lanes_from_bytes(const uint8_t *b) {
#ifdef __AVX2__
    return _mm256_cvtepi32_ps(_mm256_cvtepu8_epi32(_mm_loadl_epi64((const __m128i *)b)));
#else
    return (Lanes){b[0], b[1], b[2], b[3], b[4], b[5], b[6], b[7]};
#endif
}

static inline Lanes lanes_if_positive(Lanes test, Lanes then, Lanes otherwise) {
    LaneInts chosen = test > 0;
    return (Lanes)(((LaneInts)then & chosen) | ((LaneInts)otherwise & ~chosen));
}

static inline Lanes lanes_max(Lanes a, Lanes b) {
#ifdef __AVX2__
    return _mm256_max_ps(a, b);
#else
    for (int i = 0; i < 8; i++) a[i] = a[i] > b[i] ? a[i] : b[i];
    return a;
#endif
}

static inline float lanes_sum(Lanes x) { return ((x[0] + x[4]) + (x[2] + x[6])) + ((x[1] + x[5]) + (x[3] + x[7])); }

static inline float lanes_greatest(Lanes x) {
#ifdef __AVX2__
    __m128 half = _mm_max_ps(_mm256_castps256_ps128(x), _mm256_extractf128_ps(x, 1));
    half = _mm_max_ps(half, _mm_movehl_ps(half, half));
    return _mm_cvtss_f32(_mm_max_ss(half, _mm_movehdup_ps(half)));
#else
    float greatest = x[0];
    for (int i = 1; i < 8; i++) greatest = x[i] > greatest ? x[i] : greatest;
    return greatest;
#endif
}

static inline int lanes_find(Lanes x, float wanted) {
#ifdef __AVX2__
    return __builtin_ctz(_mm256_movemask_ps((__m256)(x == wanted)) | 256);
#else
    int lane = 8;
    for (int i = 7; i >= 0; i--) lane = x[i] == wanted ? i : lane;
    return lane;
#endif
}

#endif
