/* Writes an observation 32 bytes at a time. engine/rules/encoding.py makes the program. */
#ifndef TRELLIS_GATHER_H
#define TRELLIS_GATHER_H

#include <stdint.h>
#if defined(__AVX2__)
#include <immintrin.h>
#elif defined(__aarch64__)
#include <arm_neon.h>
#endif

typedef uint8_t Bytes __attribute__((vector_size(32), aligned(1)));

/* Each lane picks a byte of the sixteen at `source`, and masks it. The answer is `gives` if that equals `wanted`, and
 * else 0; where `gives` is 0 it is the byte itself. The answers of all gathers for one `target` are joined by AND. */
typedef struct {
    uint32_t source, target;
    Bytes picks, masks, wanted, gives;
} Gather;

static inline Bytes pick_bytes(const uint8_t *window, Bytes picks) {
#if defined(__AVX2__)
    __m256i twice = _mm256_broadcastsi128_si256(_mm_loadu_si128((const __m128i *)window));
    return (Bytes)_mm256_shuffle_epi8(twice, (__m256i)picks);
#elif defined(__aarch64__)
    uint8_t *lanes = (uint8_t *)&picks;
    for (int half = 0; half < 32; half += 16) vst1q_u8(lanes + half, vqtbl1q_u8(vld1q_u8(window), vld1q_u8(lanes + half)));
    return picks;
#else
    for (int lane = 0; lane < 32; lane++) picks[lane] = window[picks[lane]];
    return picks;
#endif
}

static inline void run_gathers(const Gather *gather, int count, const uint8_t *source, uint8_t *observation) {
    Bytes joined = {0};
    uint32_t target = UINT32_MAX;
    for (const Gather *end = gather + count; gather < end; gather++) {
        Bytes bytes = pick_bytes(source + gather->source, gather->picks) & gather->masks;
        Bytes answers = ((Bytes)(bytes == gather->wanted) & gather->gives) | (bytes & (Bytes)(gather->gives == 0));
        joined = gather->target == target ? joined & answers : answers;
        target = gather->target;
        *(Bytes *)(observation + target) = joined;
    }
}

#endif
