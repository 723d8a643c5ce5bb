/* Counts from 0 to 127, a byte for each cell of a board of one word, worked on eight at a time. */

#if LANES == 1

#define EACH_EIGHT(at) UNROLL for (int at = 0; at < BITS; at += 8)
static const uint64_t ONES = 0x0101010101010101ULL, TOPS = 0x8080808080808080ULL;

INLINE uint64_t load_counts(const uint8_t *counts, int at) {
    uint64_t word = 0;
    __builtin_memcpy(&word, counts + at, BITS - at < 8 ? BITS - at : 8);
    return word;
}

INLINE void store_counts(uint8_t *counts, int at, uint64_t word) {
    __builtin_memcpy(counts + at, &word, BITS - at < 8 ? BITS - at : 8);
}

/* The lowest eight bits as bytes of 0 or 1, and the top bits of eight bytes as the lowest. */
#ifdef __BMI2__
INLINE uint64_t bits_to_bytes(uint64_t bits) { return _pdep_u64(bits, ONES); }
INLINE uint64_t tops_to_bits(uint64_t word) { return _pext_u64(word, TOPS); }
#else
INLINE uint64_t bits_to_bytes(uint64_t bits) { return (((bits & 255) * ONES & 0x8040201008040201ULL) + ~TOPS) >> 7 & ONES; }
INLINE uint64_t tops_to_bits(uint64_t word) { return (word >> 7 & ONES) * 0x0102040810204080ULL >> 56; }
#endif

INLINE Set counts_at_least(const uint8_t *counts, uint64_t least) {
    Set found = 0;
    EACH_EIGHT(at) found |= tops_to_bits((load_counts(counts, at) | TOPS) - least * ONES) << at;
    return found;
}

INLINE void fill_counts(uint8_t *counts, Set cells, uint64_t value) {
    EACH_EIGHT(at) {
        uint64_t chosen = bits_to_bytes(cells >> at);
        store_counts(counts, at, (load_counts(counts, at) & ~(chosen * 255)) | chosen * value);
    }
}

/* Returns whether a count has passed `high`. */
INLINE int add_counts(uint8_t *counts, Set cells, uint64_t amount, uint64_t high) {
    uint64_t over = 0;
    EACH_EIGHT(at) {
        uint64_t word = load_counts(counts, at) + bits_to_bytes(cells >> at) * amount;
        over |= word | (word + (127 - high) * ONES);
        store_counts(counts, at, word);
    }
    return (over & TOPS) != 0;
}

#endif
