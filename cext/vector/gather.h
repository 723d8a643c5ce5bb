/* Writes an observation sixteen bytes at a time. engine/rules/encoding.py makes the program. */
#ifndef TRELLIS_GATHER_H
#define TRELLIS_GATHER_H

#include <stdint.h>
#include <string.h>
#if defined(__SSSE3__)
#include <tmmintrin.h>
#elif defined(__aarch64__)
#include <arm_neon.h>
#endif

typedef uint8_t Bytes __attribute__((vector_size(16), aligned(1)));

/* Each lane picks a byte of the sixteen at `source`, and masks it. The answer is `gives` if that equals `wanted`, and
 * else 0; where `gives` is 0 it is the byte itself. The answers of all gathers for one `target` are joined by AND. */
typedef struct {
    uint32_t source, target;
    Bytes picks, masks, wanted, gives;
} Gather;

static inline Bytes pick_bytes(Bytes window, Bytes picks) {
#if defined(__SSSE3__)
    return (Bytes)_mm_shuffle_epi8((__m128i)window, (__m128i)picks);
#elif defined(__aarch64__)
    return (Bytes)vqtbl1q_u8((uint8x16_t)window, (uint8x16_t)picks);
#else
    Bytes picked = window;
    for (int lane = 0; lane < 16; lane++) picked[lane] = window[picks[lane]];
    return picked;
#endif
}

static inline void run_gathers(const Gather *gather, int count, const uint8_t *source, uint8_t *observation) {
    Bytes joined = {0};
    uint32_t target = UINT32_MAX;
    for (const Gather *end = gather + count; gather < end; gather++) {
        Bytes bytes = pick_bytes(*(const Bytes *)(source + gather->source), gather->picks) & gather->masks;
        Bytes answers = ((Bytes)(bytes == gather->wanted) & gather->gives) | (bytes & (Bytes)(gather->gives == 0));
        joined = gather->target == target ? joined & answers : answers;
        target = gather->target;
        *(Bytes *)(observation + target) = joined;
    }
}

#endif
