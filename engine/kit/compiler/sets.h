/* Sets of cells, and Python's arithmetic. The game defines LANES, the words of a set, and BITS, those that it uses.
 *
 * A set of one word is a plain integer and a wider one a vector, so that C's & | ^ ~ serve for both.
 */

#define INLINE static inline __attribute__((always_inline))
#define UNLIKELY(condition) __builtin_expect(!!(condition), 0)
#define UNROLL _Pragma("GCC unroll 16")

enum { NOWHERE = BITS, WORDS = (BITS + 63) / 64 };

#if LANES == 1

typedef uint64_t Set;

INLINE uint64_t word_of(Set set, int lane) { return set; }
INLINE Set number(int64_t index) { return (Set)1 << index; }
INLINE Set on_board(int cell) { return (Set)1 << cell; }
INLINE Set only(int cell) { return (Set)(cell != NOWHERE) << (cell & 63); }
INLINE int any(Set set) { return set != 0; }
INLINE int first(Set set) { return set ? __builtin_ctzll(set) : NOWHERE; }
INLINE int last(Set set) { return set ? 63 - __builtin_clzll(set) : NOWHERE; }
INLINE Set up_to_first(Set set) { return set ^ (set - 1); }
INLINE Set without_first(Set set) { return set & (set - 1); }
INLINE Set offset(Set set, int bits) { return bits <= -64 || bits >= 64 ? 0 : bits >= 0 ? set << bits : set >> -bits; }

/* The n-th cell, from 0, and the set of it. */
INLINE int nth(Set set, int n, Set *chosen) {
    *chosen = trellis_nth_bit(set, n);
    return __builtin_ctzll(*chosen);
}

#else

typedef uint64_t Set __attribute__((vector_size(8 * LANES), aligned(8), may_alias));
static const Set ONLY[BITS + 1];

#if LANES == 2
#define EACH_LANE(at) {at(0), at(1)}
#elif LANES == 4
#define EACH_LANE(at) {at(0), at(1), at(2), at(3)}
#else
#define EACH_LANE(at) {at(0), at(1), at(2), at(3), at(4), at(5), at(6), at(7)}
#endif

INLINE uint64_t word_of(Set set, int lane) { return set[lane]; }
INLINE Set number(int64_t index) { return (Set){(uint64_t)1 << index}; }
INLINE Set only(int cell) { return ONLY[cell]; }
INLINE Set on_board(int cell) { return ONLY[cell]; }

INLINE int any(Set set) {
#if defined(__AVX2__) && LANES == 2
    return !_mm_testz_si128((__m128i)set, (__m128i)set);
#elif defined(__AVX2__) && LANES == 4
    return !_mm256_testz_si256((__m256i)set, (__m256i)set);
#else
    uint64_t found = 0;
    UNROLL for (int lane = 0; lane < WORDS; lane++) found |= set[lane];
    return found != 0;
#endif
}

/* A bit for each word that is not empty. */
INLINE unsigned used_lanes(Set set) {
#if defined(__AVX2__) && LANES == 2
    return _mm_movemask_pd((__m128d)(set == 0)) ^ 3;
#elif defined(__AVX2__) && LANES == 4
    return _mm256_movemask_pd((__m256d)(set == 0)) ^ 15;
#else
    unsigned used = 0;
    UNROLL for (int lane = 0; lane < WORDS; lane++) used |= (set[lane] != 0) << lane;
    return used;
#endif
}

INLINE int first(Set set) {
#if defined(__BMI__) && LANES == 2
    uint64_t low = _tzcnt_u64(set[0]), cell = low + (_tzcnt_u64(set[1]) & -(low >> 6));
    return cell < NOWHERE ? cell : NOWHERE;
#else
    int lane = __builtin_ctz(used_lanes(set) | 1 << (LANES - 1));
    uint64_t word = set[lane];
    return word ? 64 * lane + __builtin_ctzll(word) : NOWHERE;
#endif
}

/* Whole lines of an empty board are common here, so no branch may depend on whether there is a cell. */
INLINE int last(Set set) {
    unsigned used = used_lanes(set);
    int lane = 31 - __builtin_clz(used | 1), cell = 64 * lane + 63 - __builtin_clzll(set[lane] | 1);
    return cell | (NOWHERE & -(used == 0));
}

/* Whole words moved up, or down for a negative count. */
INLINE Set lanes_up(Set set, int lanes) {
#define IS_INSIDE(lane) ((unsigned)(lane - lanes) < LANES)
#ifdef __clang__
#define MOVED(lane) IS_INSIDE(lane) ? set[(lane - lanes) & (LANES - 1)] : 0
    return (Set)EACH_LANE(MOVED);
#else
#define SOURCE(lane) IS_INSIDE(lane) ? lane - lanes : LANES
    return __builtin_shuffle(set, (Set){0}, (Set)EACH_LANE(SOURCE));
#endif
}

INLINE Set offset(Set set, int bits) {
    int lanes = bits >> 6, rest = bits & 63;
    if (!rest) return lanes_up(set, lanes);
    return lanes_up(set, lanes) << rest | lanes_up(set, lanes + 1) >> (64 - rest);
}

/* The bits in reverse order */
INLINE Set mirrored(Set set) {
#if defined(__AVX2__) && LANES == 2
    const Set backwards = {0x08090A0B0C0D0E0F, 0x0001020304050607}, nibbles = {0x0E060A020C040800, 0x0F070B030D050901};
    set = (Set)_mm_shuffle_epi8((__m128i)set, (__m128i)backwards);
    return (Set)(_mm_shuffle_epi8((__m128i)(nibbles << 4), (__m128i)(set & 0x0F0F0F0F0F0F0F0FULL)) |
                 _mm_shuffle_epi8((__m128i)nibbles, (__m128i)(set >> 4 & 0x0F0F0F0F0F0F0F0FULL)));
#else
#define SWAPPED(lane) __builtin_bswap64(set[LANES - 1 - lane])
    set = (Set)EACH_LANE(SWAPPED);
    set = (set >> 4 & 0x0F0F0F0F0F0F0F0FULL) | (set & 0x0F0F0F0F0F0F0F0FULL) << 4;
    set = (set >> 2 & 0x3333333333333333ULL) | (set & 0x3333333333333333ULL) << 2;
    return (set >> 1 & 0x5555555555555555ULL) | (set & 0x5555555555555555ULL) << 1;
#endif
}

/* set - 1, as one long number */
INLINE Set less_one(Set set) {
    Set below = lanes_up(set, 1);
    UNROLL for (int lanes = 1; lanes < WORDS - 1; lanes *= 2) below |= lanes_up(below, lanes);
    return set + (Set)(below == 0);
}

INLINE Set up_to_first(Set set) { return set ^ less_one(set); }
INLINE Set without_first(Set set) { return set & less_one(set); }

INLINE int nth(Set set, int n, Set *chosen) {
#if LANES == 2 /* Two words can stay in registers. */
    uint64_t in_low = trellis_popcount(set[0]), is_high = -(uint64_t)(n >= in_low);
    uint64_t word = set[0] ^ (set[0] ^ set[1]) & is_high;
    int cell = (64 & is_high) + __builtin_ctzll(trellis_nth_bit(word, n - (in_low & is_high)));
#else
    int before[WORDS], lane = 0;
    before[0] = 0;
    UNROLL for (int next = 1; next < WORDS; next++) {
        before[next] = before[next - 1] + trellis_popcount(set[next - 1]);
        lane += n >= before[next];
    }
    int cell = 64 * lane + __builtin_ctzll(trellis_nth_bit(set[lane], n - before[lane]));
#endif
    *chosen = ONLY[cell];
    return cell;
}

#endif

INLINE int count(Set set) {
    int total = 0;
    UNROLL for (int lane = 0; lane < WORDS; lane++) total += trellis_popcount(word_of(set, lane));
    return total;
}

#define FOR_EACH_BIT(bit, set)                                      \
    for (int lane_ = 0, bit; lane_ < WORDS; lane_++)                \
        for (uint64_t rest_ = word_of(set, lane_);                  \
             rest_ && (bit = 64 * lane_ + __builtin_ctzll(rest_), 1); rest_ &= rest_ - 1)

/* The translator has checked for a zero divisor, an overflow and a negative count. */
INLINE int64_t floor_divide(int64_t a, int64_t b) { return a / b - (a % b != 0 && (a < 0) != (b < 0)); }
INLINE int64_t modulo(int64_t a, int64_t b) { return b == -1 ? 0 : a % b + (a % b != 0 && (a < 0) != (b < 0) ? b : 0); }
INLINE int64_t shift_left(int64_t a, int64_t b) { return b < 64 ? (int64_t)((uint64_t)a << b) : 0; }
INLINE int64_t shift_right(int64_t a, int64_t b) { return a >> (b < 64 ? b : 63); }
