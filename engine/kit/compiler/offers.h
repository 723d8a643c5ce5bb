/* Offered moves: a set for each family, from which a move is numbered, listed or picked.
 *
 * An *actor* is a player, or chance in a player's turn. The rules are translated once for each, and every function
 * here is inlined with a constant one, so that the C compiler drops all that its families do not need.
 */

enum { CELL = 1, STEP = 2, PAIR = 4, INDEX = 8, DICE = 16 }; /* What the bits of a family's set stand for */
enum { FUEL = 20000000 };                                    /* Rounds of the author's loops in one call */

typedef struct {
    int sort, start, size, kind;
    int group;              /* Shared by the families that differ only in their direction */
    int offset;             /* Of a step: from its origin's bit to its target's, or 0 if that varies, */
    const int16_t *origins; /* and then the origin of each target */
    int row;                /* Of a pair: its place in `Offers.from` */
    int rolls;              /* Of dice: how many ways they can fall, */
    const int16_t *outcomes, *weights; /* the outcome of each, and how many give each outcome */
} Family;

typedef struct {
    int slot, index, origin, to; /* `slot` is its family's place among those of the actor. */
    Set origin_set, to_set;
} Move;

typedef struct { /* The moves of a family of pairs, by origin */
    Set seen;
    int count;
    int16_t origins[CELL_COUNT], place[BITS];
    Set targets[CELL_COUNT];
} Origins;

typedef struct {
    Set sets[MOST_SLOTS];
    int64_t weights[MOST_SLOTS];
    Origins from[MOST_ROWS];
} Offers;

typedef struct { int slot, origin, bit; } Offer; /* One offered move; `origin` counts only in a family of pairs. */

/* Each hook returns 0, the number of a fault, or a negative number to refuse a move. */
typedef struct {
    int by_chance, slots, sorts, irregular;
    int idle_slot; /* The family in which a move that changes nothing is tried, if the game has checks */
    const Family *families;
    int (*offer)(const State *board, Offers *offers, Offer *only_one, int *fuel);
    int (*step)(State *board, Move move, int *fuel);
    int (*skip)(State *board, int *fuel);
    int (*repeated)(State *board, int *fuel);
    int (*points)(const State *board, double *points, int *fuel);
    int (*features)(const State *board, Set *planes, int64_t *levels, int *fuel);
    int (*terms)(const State *board, double *terms, int *fuel);
    int (*prior)(const State *board, Move move, double *answer, int *fuel);
    int (*forcing)(const State *board, Move move, double *answer, int *fuel);
    int (*irreversible)(const State *board, Move move, double *answer, int *fuel);
} Actor;

#define IS(actor, slot, wanted) \
    ((actor)->sorts & (wanted) && (!((actor)->sorts & ~(wanted)) || (actor)->families[slot].sort & (wanted)))

INLINE int has_offers(const Offers *offers, int slots) {
    Set found = {0};
    UNROLL for (int slot = 0; slot < slots; slot++) found |= offers->sets[slot];
    return any(found);
}

INLINE void offer_from(Origins *from, int origin, Set targets) {
    if (any(from->seen & on_board(origin))) {
        from->targets[from->place[origin]] |= targets;
        return;
    }
    from->seen |= on_board(origin);
    from->place[origin] = from->count;
    from->origins[from->count] = origin;
    from->targets[from->count++] = targets;
}

/* The barrier keeps the branch, without which a compiler works out the later offers in any case. */
INLINE int is_enough(Set offered) {
    if (any(offered)) return 1;
    __asm__ volatile("");
    return 0;
}

/* Unless `only_one` is null, the rules stop at their first offer, and write a move of it there. */
INLINE int gather_until(const Actor *actor, const State *board, Offers *offers, Offer *only_one, int *fuel) {
    UNROLL for (int slot = 0; slot < actor->slots; slot++) {
        offers->sets[slot] = (Set){0};
        offers->weights[slot] = 1;
        if (IS(actor, slot, PAIR)) {
            offers->from[actor->families[slot].row].seen = (Set){0};
            offers->from[actor->families[slot].row].count = 0;
        }
    }
    return actor->offer(board, offers, only_one, fuel);
}

INLINE int gather(const Actor *actor, const State *board, Offers *offers, int *fuel) {
    return gather_until(actor, board, offers, 0, fuel);
}

/* ---- Numbers, as numbering.py gives them */

INLINE int is_too_far(int origin, Set targets) { return SHORT_SIGHTED && any(targets & ~REACH[SHORT_SIGHTED * origin]); }

INLINE int rank_from(int origin, int to) {
    return SHORT_SIGHTED ? count(REACH[SHORT_SIGHTED * origin] & up_to_first(on_board(to))) - 1 : INDEX_OF[to];
}

/* `origin` counts only in a family of pairs. */
INLINE Move move_of(const Actor *actor, int slot, int origin, int bit, Set set) {
    const Family *family = &actor->families[slot];
    if (IS(actor, slot, INDEX | DICE)) return (Move){slot, bit, NOWHERE, NOWHERE};
    if (IS(actor, slot, CELL)) return (Move){slot, 0, NOWHERE, bit, {0}, set};
    if (IS(actor, slot, STEP)) origin = actor->irregular ? family->origins[bit] : bit - family->offset;
    if ((unsigned)origin >= BITS || (unsigned)bit >= BITS) __builtin_unreachable();
    return (Move){slot, 0, origin, bit, on_board(origin), set};
}

INLINE int number_of(const Actor *actor, int slot, int origin, int bit) {
    int start = actor->families[slot].start;
    if (IS(actor, slot, INDEX | DICE)) return start + bit;
    return start + (IS(actor, slot, PAIR) ? INDEX_OF[origin] * PAIR_WIDTH + rank_from(origin, bit) : INDEX_OF[bit]);
}

/* Returns whether the number is that of a move of this actor. */
INLINE int decode(const Actor *actor, int move_number, Move *move) {
    int slot = 0, origin = NOWHERE, bit;
    UNROLL for (int other = 1; other < actor->slots; other++) {
        slot += other * ((unsigned)(move_number - actor->families[other].start) < actor->families[other].size);
    }
    const Family *family = &actor->families[slot];
    unsigned index = move_number - family->start;
    if (UNLIKELY(!actor->slots || index >= family->size)) return 0;
    Set set = {0};
    if (IS(actor, slot, INDEX | DICE)) {
        bit = index;
    } else if (IS(actor, slot, PAIR)) {
        origin = BIT_OF[index / PAIR_WIDTH];
        if (SHORT_SIGHTED && index % PAIR_WIDTH >= count(REACH[SHORT_SIGHTED * origin])) return 0;
        bit = SHORT_SIGHTED ? nth(REACH[SHORT_SIGHTED * origin], index % PAIR_WIDTH, &set) : BIT_OF[index % PAIR_WIDTH];
    } else {
        bit = BIT_OF[index];
        if (UNLIKELY(IS(actor, slot, STEP) && family->origins[bit] == NOWHERE)) return 0;
    }
    *move = move_of(actor, slot, origin, bit, IS(actor, slot, INDEX | DICE) ? set : on_board(bit));
    return 1;
}

/* ---- Listing */

/* How many moves a family offers. Dice count once for each way that they can fall. */
INLINE int size_of(const Actor *actor, const Offers *offers, int slot) {
    if (IS(actor, slot, DICE)) return any(offers->sets[slot]) ? actor->families[slot].rolls : 0;
    if (!IS(actor, slot, PAIR)) return count(offers->sets[slot]);
    const Origins *from = &offers->from[actor->families[slot].row];
    int total = 0;
    for (int at = 0; at < from->count; at++) total += count(from->targets[at]);
    return total;
}

/* Writes the numbers of the offered moves and returns how many there are, or -1 if they are too many. */
INLINE int list(const Actor *actor, const Offers *offers, trellis_move *moves) {
    int found = 0;
    UNROLL for (int slot = 0; slot < actor->slots; slot++) {
        const Family *family = &actor->families[slot];
        int size = IS(actor, slot, DICE) ? any(offers->sets[slot]) * family->size : size_of(actor, offers, slot);
        if (ACTION_COUNT > TRELLIS_MAX_MOVES && found + size > TRELLIS_MAX_MOVES) return -1;
        if (IS(actor, slot, DICE)) {
            for (int index = 0; index < size; index++) moves[found++] = family->start + index;
        } else if (IS(actor, slot, PAIR)) {
            const Origins *from = &offers->from[family->row];
            for (int at = 0; at < from->count; at++)
                FOR_EACH_BIT(bit, from->targets[at]) moves[found++] = number_of(actor, slot, from->origins[at], bit);
        } else {
            FOR_EACH_BIT(bit, offers->sets[slot]) moves[found++] = number_of(actor, slot, NOWHERE, bit);
        }
    }
    return found;
}

/* ---- Picking */

/* The generator of cext/bits/random.pxd */
INLINE uint64_t random_word(uint64_t *counter) {
    *counter += 0xA0761D6478BD642FULL;
    return trellis_fold(*counter, *counter ^ 0xE7037ED1A0B428DBULL);
}

INLINE Move nth_move(const Actor *actor, const Offers *offers, int slot, uint64_t drawn) {
    int origin = NOWHERE, bit;
    if (actor->by_chance && offers->weights[slot] != 1) drawn /= offers->weights[slot];

    Set set = offers->sets[slot];
    if (IS(actor, slot, PAIR)) {
        const Origins *from = &offers->from[actor->families[slot].row];
        int chosen = 0, skipped = 0;
        for (int at = 0, running = 0; at < from->count; at++) {
            int size = count(from->targets[at]), passed = drawn >= (running += size);
            chosen += passed;
            skipped += size & -passed;
        }
        origin = from->origins[chosen], set = from->targets[chosen], drawn -= skipped;
    }
    bit = IS(actor, slot, DICE) ? actor->families[slot].outcomes[drawn] : nth(set, drawn, &set);
    return move_of(actor, slot, origin, bit, set);
}

/* Draws one of the offered moves by their weights, and returns whether there was one. No branch depends on the draw. */
INLINE int pick(const Actor *actor, const Offers *offers, uint64_t word, Move *move) {
    uint64_t before[MOST_SLOTS], total = 0;
    UNROLL for (int slot = 0; slot < actor->slots; slot++) {
        before[slot] = total;
        total += size_of(actor, offers, slot) * (actor->by_chance ? offers->weights[slot] : 1);
    }
    if (UNLIKELY(!total)) return 0;
    uint64_t drawn = actor->by_chance ? (__uint128_t)word * total >> 64 : (uint32_t)word * total >> 32;
    if (actor->slots == 2 && actor->families[0].sort != actor->families[1].sort) { /* These need a branch anyway. */
        *move = drawn < before[1] ? nth_move(actor, offers, 0, drawn) : nth_move(actor, offers, 1, drawn - before[1]);
        return 1;
    }
    int slot = 0;
    UNROLL for (int other = 1; other < actor->slots; other++) slot += drawn >= before[other];
    *move = nth_move(actor, offers, slot, drawn - before[slot]);
    return 1;
}

INLINE void withdraw(const Actor *actor, Offers *offers, Move move) {
    if (IS(actor, move.slot, PAIR)) {
        Origins *from = &offers->from[actor->families[move.slot].row];
        from->targets[from->place[move.origin]] &= ~move.to_set;
    } else {
        offers->sets[move.slot] &= ~(IS(actor, move.slot, INDEX) ? number(move.index) : move.to_set);
    }
}
