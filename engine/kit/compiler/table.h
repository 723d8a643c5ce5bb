/* The functions of the table in cext/game.h, on top of the translated rules in ACTORS.
 *
 * interpreter.py does the same in Python, and `trellis check` compares the two.
 */

enum { NO_MOVES = 1000001, NO_OUTCOMES, TOO_MANY_MOVES, STUCK, NOT_A_MOVE }; /* As in program.py */
enum { SLOW_WORK = 20000 }; /* After so many rounds of the author's loops, a playout asks whether to go on. */
enum { IDLE_FUEL = 100000, IDLE_STRIDE = 5 }; /* A check is sought with so many rounds, on one cell in so many. */

#define FLAT static __attribute__((flatten))
#define COLD static __attribute__((cold, noinline))
/* Runs a statement with `actor` a constant. */
#define AS_ACTOR_OF(board, statement) \
    switch (actor_of(board)) { EACH_ACTOR(ACTOR_CASE, statement) default : __builtin_unreachable(); }
#define ACTOR_CASE(number, statement) \
    case number: {                    \
        const Actor *actor = &ACTORS[number]; \
        statement;                    \
    } break;

INLINE int actor_of(const State *board) { return board->MOVER[0] + (HAS_CHANCE ? PLAYER_COUNT * board->CHANCE[0] : 0); }

COLD void fail(const trellis_game *game, int status) { game->fail(game, status, ""); }

static int32_t turn(const trellis_game *game, const void *state) {
    const State *board = state;
    return board->WINNERS[0] ? TRELLIS_NOBODY : board->CHANCE[0] ? TRELLIS_CHANCE : board->MOVER[0];
}

static int32_t owner(const trellis_game *game, const void *state) { return ((const State *)state)->MOVER[0]; }

static int32_t stage(const trellis_game *game, const void *state) { return actor_of(state); }

/* The winning sides share the win, and the players of each its part. A game that is cut short counts as a draw. */
INLINE void share(int winners, float *returns) {
    winners = winners ? winners : EVERYONE;
    UNROLL for (int player = 0; player < PLAYER_COUNT; player++) {
        float each = PLAYER_COUNT <= 2 ? (const float[]){1, 1, 1, 0.5f}[winners]
                                       : 1.0f / (trellis_popcount(winners & CAPTAINS) * (const int[])TEAM_SIZES[player]);
        returns[player] = (winners >> player & 1) * each;
    }
}

/* Ends a game that is stopped while it could go on, as by repetition. */
COLD State ended_by_repetition(const trellis_game *game, State board) {
    int fuel = FUEL, status = ACTORS[actor_of(&board)].repeated(&board, &fuel);
    if (status) fail(game, status);
    return board;
}

static __attribute__((noinline)) void write_points(const trellis_game *game, State board, float *returns) {
    double points[PLAYER_COUNT] = {0};
    int fuel = FUEL, status = ACTORS[board.MOVER[0]].points(&board, points, &fuel);
    for (int player = 0; player < PLAYER_COUNT; player++) returns[player] = points[player];
    if (status) fail(game, status);
}

INLINE void write_returns(const trellis_game *game, const State *board, float *returns) {
    int is_stopped = HAS_REPEATED && !board->WINNERS[0];
    if (FOR_POINTS) write_points(game, is_stopped ? ended_by_repetition(game, *board) : *board, returns);
    else share(is_stopped ? ended_by_repetition(game, *board).WINNERS[0] : board->WINNERS[0], returns);
}

static void returns(const trellis_game *game, const void *state, float *returns) { write_returns(game, state, returns); }

/* The hash of cext/bits/word.pxd, of the words of a state under a mask. */
INLINE uint64_t digest(const void *state, const uint64_t *mask) {
    uint64_t words[sizeof(State) / 8], found = 0;
    __builtin_memcpy(words, state, sizeof words);
    UNROLL for (int at = 0; at < sizeof(State) / 8; at++) {
        found = trellis_fold(found ^ (mask ? words[at] & mask[at] : words[at]) ^ 0x2545F4914F6CDD1DULL, 0x9E3779B97F4A7C15ULL);
    }
    return found;
}

static uint64_t hash(const trellis_game *game, const void *state) { return digest(state, 0); }

static uint64_t repetition_key(const trellis_game *game, const void *state) {
    return POSITIONAL && ((const State *)state)->PASSES[0] ? 0 : digest(state, REPEATED) | 1;
}

/* ---- Moves */

/* Makes a move by its number. It is a call of its own, so that the rules are compiled as seldom as may be. */
static __attribute__((noinline, flatten)) int take_step(State *board, int move_number, int *fuel) {
    Move move;
    AS_ACTOR_OF(board, return decode(actor, move_number, &move) ? actor->step(board, move, fuel) : NOT_A_MOVE)
}

/* Writes the offered moves and their number. Returns a status. */
static __attribute__((noinline, flatten)) int list_offered(const State *board, trellis_move *moves, int *found) {
    Offers offers;
    int fuel = FUEL, status;
    AS_ACTOR_OF(board, if ((status = gather(actor, board, &offers, &fuel))) return status;
                *found = list(actor, &offers, moves))
    return *found < 0 ? TOO_MANY_MOVES : 0;
}

/* The status of a move, which is negative if the rules refuse it. */
INLINE int try_step(const State *board, int move_number, int *fuel) {
    State trial = *board;
    return take_step(&trial, move_number, fuel);
}

/* Drops the refused ones of a player's `*found` moves, until `enough` have been accepted. Returns a status. */
INLINE int drop_refused(const State *board, trellis_move *moves, int *found, int enough) {
    int fuel = FUEL, kept = 0;
    for (int at = 0; at < *found; at++) {
        int status = kept < enough ? try_step(board, moves[at], &fuel) : 0;
        if (status > 0) return status;
        moves[kept] = moves[at];
        kept += !status;
    }
    return *found = kept, 0;
}

/* The first `enough` of the moves are legal. */
INLINE int32_t list_moves(const trellis_game *game, const State *board, trellis_move *moves, int enough) {
    int found, status = list_offered(board, moves, &found);
    if (!status && MAY_REFUSE && !board->CHANCE[0]) status = drop_refused(board, moves, &found, enough);
    if (!status && found) return found;
    fail(game, status ? status : board->CHANCE[0] ? NO_OUTCOMES : NO_MOVES);
    moves[0] = 0;
    return 1;
}

static int32_t moves(const trellis_game *game, const void *state, trellis_move *moves) {
    return list_moves(game, state, moves, TRELLIS_MAX_MOVES);
}

static int32_t pseudo_moves(const trellis_game *game, const void *state, trellis_move *moves) {
    return list_moves(game, state, moves, 1);
}

static int32_t confirm_move(const trellis_game *game, const void *state, trellis_move move) {
    int fuel = FUEL, status = try_step(state, move, &fuel);
    if (status > 0) fail(game, status);
    return status >= 0;
}

INLINE int number_for(const Actor *actor, Move move) {
    return number_of(actor, move.slot, move.origin, IS(actor, move.slot, INDEX | DICE) ? move.index : move.to);
}

/* Says whether a player has a legal move, and writes the last one. Returns a status. */
static __attribute__((noinline, flatten)) int find_last(const State *board, int *found, trellis_move *last) {
    Offers offers;
    Move move;
    int fuel = FUEL, status;
    AS_ACTOR_OF(board, if (actor->by_chance) return 0;
                if ((status = gather(actor, board, &offers, &fuel))) return status;
                while ((*found = pick(actor, &offers, UINT64_MAX, &move))) {
                    *last = number_for(actor, move);
                    if (!MAY_REFUSE || (status = try_step(board, *last, &fuel)) >= 0) return status;
                    withdraw(actor, &offers, move);
                })
    return 0;
}

/* The same without the move. The first offer nearly always settles it. */
static __attribute__((noinline, flatten)) int can_move(const State *board, int *found) {
    Offers offers;
    Offer offer = {-1};
    trellis_move move;
    int fuel = FUEL, status;
    AS_ACTOR_OF(board, if (actor->by_chance) return 0;
                status = gather_until(actor, board, &offers, &offer, &fuel);
                if (status || !(*found = offer.slot >= 0) || !MAY_REFUSE) return status;
                move = number_of(actor, offer.slot, offer.origin, offer.bit))
    return (status = try_step(board, move, &fuel)) >= 0 ? status : find_last(board, found, &move);
}

static trellis_move some_move(const trellis_game *game, const void *state) {
    trellis_move last = 0;
    int found = 0, status = find_last(state, &found, &last);
    if (status || !found) fail(game, status ? status : NO_MOVES);
    return last;
}

static void odds(const trellis_game *game, const void *state, const trellis_move *outcomes, int32_t count, double *odds) {
    const Actor *actor = &ACTORS[actor_of(state)];
    Offers offers;
    Move move;
    int fuel = FUEL, status = gather(actor, state, &offers, &fuel);
    double total = 0;
    for (int slot = 0; slot < actor->slots; slot++) total += (double)size_of(actor, &offers, slot) * offers.weights[slot];
    for (int at = 0; at < count && !status; at++) {
        if (!decode(actor, outcomes[at], &move)) status = NOT_A_MOVE;
        else if (IS(actor, move.slot, DICE)) odds[at] = actor->families[move.slot].weights[move.index] / total;
        else odds[at] = offers.weights[move.slot] / total;
    }
    if (status) fail(game, status);
}

/* The mover has no move, for the `skips`-th time without a step in between. */
static __attribute__((noinline)) int skip_turn(State *board, int skips) {
    int fuel = FUEL;
    if (board->CHANCE[0]) return NO_OUTCOMES;
    if (!HAS_BLOCKED) return NO_MOVES;
    return skips > MOST_SKIPS ? STUCK : ACTORS[actor_of(board)].skip(board, &fuel);
}

static int32_t play(const trellis_game *game, void *state, trellis_move move) {
    State *board = state;
    int fuel = FUEL, found = 0, status = take_step(board, move, &fuel);
    for (int skips = 1; HAS_BLOCKED && !status && !board->WINNERS[0] && !board->CHANCE[0]; skips++) {
        if ((status = can_move(board, &found)) || found) break;
        status = skip_turn(board, skips);
    }
    if (!status) return turn(game, state);
    fail(game, status);
    return TRELLIS_NOBODY;
}

INLINE uint32_t entry_of(const Actor *actor, Move move) {
    return number_for(actor, move) * PLAYER_COUNT + (actor - ACTORS);
}

/* The random word that picks a step's move: of a policy's draws, the one with the heaviest. */
INLINE uint64_t draw(const Actor *actor, const Offers *offers, uint64_t *rng, const trellis_policy *policy) {
    if (!policy || actor->by_chance || policy->length >= policy->capacity) return random_word(rng);
    Move move;
    uint64_t best = 0;
    float heaviest = -__builtin_inff();
    for (int drawn = 0; drawn < policy->draws; drawn++) {
        uint64_t word = random_word(rng);
        if (!pick(actor, offers, word, &move)) break;
        float weight = policy->weights[entry_of(actor, move)];
        best ^= (best ^ word) & -(uint64_t)(weight > heaviest);
        heaviest = weight > heaviest ? weight : heaviest;
    }
    return best;
}

INLINE void record(const Actor *actor, Move move, trellis_policy *policy) {
    if (policy && !actor->by_chance && policy->length < policy->capacity) policy->trace[policy->length++] = entry_of(actor, move);
}

/* A refused move is withdrawn and another drawn, which without a policy leaves all legal ones equally likely. */
INLINE int step_at_random(const Actor *actor, State *board, uint64_t *rng, int *fuel, trellis_policy *policy) {
    Offers offers;
    Move move;
    int status = gather(actor, board, &offers, fuel);
    if (UNLIKELY(status)) return status;
    while (pick(actor, &offers, draw(actor, &offers, rng, policy), &move)) {
        if (!MAY_REFUSE || actor->by_chance) return record(actor, move, policy), actor->step(board, move, fuel);
        State trial = *board;
        if ((status = actor->step(&trial, move, fuel)) >= 0) return record(actor, move, policy), *board = trial, status;
        withdraw(actor, &offers, move);
    }
    return NO_MOVES;
}

/* A playout keeps no history, but a scored repetition may be forced, and it would then go on to the limit of steps.
 * So it looks for cycles in Brent's way: it compares with one earlier position, which it renews ever more seldom. */
typedef struct { uint64_t key; int renewal; } Landmark;
enum { LANDMARK_STRIDE = 12 }; /* Steps between two looks: a multiple of the lengths of most short cycles */

static __attribute__((noinline)) int has_come_round(Landmark *landmark, State board, int steps) {
    uint64_t key = repetition_key(0, &board);
    if (key && key == landmark->key) return 1;
    if (steps >= landmark->renewal) *landmark = (Landmark){key, steps + steps / 16};
    return 0;
}

INLINE int play_out(const trellis_game *game, const void *state, uint64_t *rng, float *returns, trellis_policy *policy) {
    State board = *(const State *)state;
    uint64_t counter = *rng;
    Landmark landmark = {0};
    int steps = 0, skips = 0, skipped_at = -1, work = 0, status = 0;
    while (!board.WINNERS[0] && steps < TRELLIS_MAX_PLAYOUT_STEPS) {
        int fuel = FUEL;
        AS_ACTOR_OF(&board, status = step_at_random(actor, &board, &counter, &fuel, policy))
        if (UNLIKELY(status)) {
            State copy = board; /* Whose address may be taken without keeping the board out of the registers */
            skips = skipped_at == steps ? skips + 1 : 1;
            skipped_at = steps;
            if (status != NO_MOVES || (status = skip_turn(&copy, skips))) break;
            board = copy;
            continue;
        }
        steps++;
        if (HAS_REPEATED && UNLIKELY(steps % LANDMARK_STRIDE == 0) && has_come_round(&landmark, board, steps)) break;
        if (UNLIKELY((work += FUEL - fuel) > SLOW_WORK)) {
            if (game->interrupted(game)) break;
            work = 0;
        }
    }
    if (status) fail(game, status);
    *rng = counter;
    if (status) share(0, returns);
    else write_returns(game, &board, returns);
    return steps;
}

FLAT int32_t playout(const trellis_game *game, const void *state, uint64_t *rng, float *returns) {
    return play_out(game, state, rng, returns, 0);
}

FLAT int32_t policy_playout(const trellis_game *game, const void *state, uint64_t *rng, float *returns, trellis_policy *policy) {
    trellis_policy copy = *policy; /* Which stays in the registers */
    int steps = play_out(game, state, rng, returns, &copy);
    policy->length = copy.length;
    return steps;
}

/* For what is not hot: the actor need not be a constant. */
static __attribute__((noinline)) int decoded(const trellis_game *game, const Actor *actor, int move_number, Move *move) {
    return decode(actor, move_number, move) || (fail(game, NOT_A_MOVE), 0);
}

static trellis_parts parts(const trellis_game *game, const void *state, trellis_move move_number) {
    const Actor *actor = &ACTORS[actor_of(state)];
    Move move;
    if (!decoded(game, actor, move_number, &move)) return (trellis_parts){-1, -1, -1};
    return (trellis_parts){actor->families[move.slot].kind, INDEX_OF[move.origin], INDEX_OF[move.to]};
}

/* ---- Hints */

typedef int (*Hint)(const State *board, Move move, double *answer, int *fuel);

INLINE double ask(const trellis_game *game, const Actor *actor, Hint hint, const State *board, int move_number) {
    Move move;
    double answer = 0;
    int fuel = FUEL, status = !hint ? 0 : decode(actor, move_number, &move) ? hint(board, move, &answer, &fuel) : NOT_A_MOVE;
    if (status) fail(game, status);
    return answer;
}

INLINE float bounded(double logit) { return logit > 1e6 ? 1e6 : logit < -1e6 ? -1e6 : logit == logit ? logit : 0; }

static void priors(const trellis_game *game, const void *state, const trellis_move *moves, int32_t count, float *priors) {
    const Actor *actor = &ACTORS[actor_of(state)];
    for (int at = 0; at < count; at++) priors[at] = bounded(ask(game, actor, actor->prior, state, moves[at]));
}

static int32_t forcing(const trellis_game *game, const void *state, trellis_move *kept) {
    const Actor *actor = &ACTORS[actor_of(state)];
    int found = 0;
    for (int at = 0, count = moves(game, state, kept); at < count; at++)
        if (ask(game, actor, actor->forcing, state, kept[at])) kept[found++] = kept[at];
    return found;
}

/* Returns whether it went well. If not, `moves` reports the fault, should the position come up in a game. */
static __attribute__((noinline, flatten)) int gather_quietly(const State *board, Offers *offers) {
    int fuel = FUEL;
    AS_ACTOR_OF(board, return actor->by_chance ? 0 : !gather(actor, board, offers, &fuel))
}

INLINE Set pieces_against(const State *board, int player) {
    Set found = {0};
    UNROLL for (int other = 0; other < PLAYER_COUNT; other++) if (other != player) found |= board->OWNED[other];
    return found;
}

/* Keeps the moves of pieces that land on one of `prey`, and the steps that leap over one. */
INLINE void aim(const Actor *actor, Offers *offers, Set prey) {
    UNROLL for (int slot = 0; slot < actor->slots; slot++) {
        const Family *family = &actor->families[slot];
        Origins *from = &offers->from[family->row];
        Set kept = {0};
        if (family->sort == STEP) kept = offers->sets[slot] & prey;
        if (family->sort == STEP && family->offset && family->offset % 2 == 0) {
            FOR_EACH_BIT(bit, offers->sets[slot]) if (any(prey & on_board(bit - family->offset / 2))) kept |= on_board(bit);
        }
        for (int at = 0; family->sort == PAIR && at < from->count; at++) from->targets[at] &= prey;
        offers->sets[slot] = kept;
    }
}

/* What is forcing in a game that does not say: such a move, if it leaves the others fewer pieces. */
static int32_t captures(const trellis_game *game, const void *state, trellis_move *kept) {
    const State *board = state;
    Offers offers;
    Set prey = pieces_against(board, board->MOVER[0]);
    int fuel = FUEL, offered, found = 0;
    if (!gather_quietly(board, &offers)) return 0;
    AS_ACTOR_OF(board, if (actor->by_chance) return 0; aim(actor, &offers, prey); offered = list(actor, &offers, kept))
    for (int at = 0; at < offered; at++) {
        State trial = *board;
        if (!take_step(&trial, kept[at], &fuel) && count(pieces_against(&trial, board->MOVER[0])) < count(prey))
            kept[found++] = kept[at];
    }
    return found;
}

/* Whether the rules would refuse even a move that changes nothing, from a free cell to itself. They were not written
 * for that, so they may fail at it. If they go round in circles, they are not asked again. */
static __attribute__((noinline, flatten)) int refuses_idling(const State *board, int cell) {
    static int is_endless;
    State trial = *board;
    int fuel = IDLE_FUEL, status = 0;
    AS_ACTOR_OF(board, if (HAS_CHECKS && !actor->by_chance && !__atomic_load_n(&is_endless, __ATOMIC_RELAXED))
                status = actor->step(&trial, (Move){actor->idle_slot, 0, cell, cell, on_board(cell), on_board(cell)}, &fuel))
    if (UNLIKELY(fuel <= 0)) __atomic_store_n(&is_endless, 1, __ATOMIC_RELAXED);
    return status < 0;
}

/* That is a check if it holds all over the board, and it is the other players' pieces that make them refuse. */
static int32_t must_evade(const trellis_game *game, const void *state) {
    Set vacant = WHOLE_GRID[0] & ~pieces_against(state, TRELLIS_NOBODY);
    int seen = 0;
    FOR_EACH_BIT(cell, vacant) if (seen++ % IDLE_STRIDE == 0 && !refuses_idling(state, cell)) return 0;
    State alone = *(const State *)state;
    UNROLL for (int other = 0; other < PLAYER_COUNT; other++) if (other != alone.MOVER[0]) alone.OWNED[other] = (Set){0};
    return seen && !refuses_idling(&alone, first(vacant));
}

static int32_t mobility(const trellis_game *game, const void *state, int32_t player) {
    State board = *(const State *)state;
    Offers offers;
    int total = 0;
    board.MOVER[0] = player, board.CHANCE[0] = 0;
    if (!gather_quietly(&board, &offers)) return 0;
    AS_ACTOR_OF(&board, UNROLL for (int slot = 0; slot < actor->slots; slot++) total += size_of(actor, &offers, slot))
    return total;
}

FLAT int32_t irreversible(const trellis_game *game, const void *state, trellis_move move) {
    AS_ACTOR_OF(state, return ask(game, actor, actor->irreversible, state, move) != 0)
}

static void terms(const trellis_game *game, const void *state, float *terms) {
    double logits[TERM_COUNT + 1] = {0};
    int fuel = FUEL, status = ACTORS[actor_of(state)].terms(state, logits, &fuel);
    for (int at = 0; at < TERM_COUNT; at++) terms[at] = bounded(logits[at]);
    if (status) fail(game, status);
}

FLAT void features(const trellis_game *game, const void *state, uint64_t *words) {
    Set planes[PLANE_COUNT + 1] = {0};
    int64_t levels[LEVEL_COUNT] = {0};
    int fuel = FUEL, status;
    AS_ACTOR_OF(state, status = actor->features(state, planes, levels, &fuel))
    UNROLL for (int plane = 0; plane < PLANE_COUNT; plane++)
        for (int lane = 0; lane < WORDS; lane++) *words++ = word_of(planes[plane], lane);
    for (int at = 0; at < LEVEL_COUNT; at++) words[at] = (uint64_t)1 << (levels[at] & 63);
    if (status) fail(game, status);
}

/* ---- Symmetries. Number n maps the cells by IMAGES[(n + 1) / SIDES], and exchanges the players if (n + 1) % SIDES. */

static void reflect_item(const Field *field, const int16_t *map, const char *item, char *image) {
    if (field->holds == SETS) {
        Set set, mapped = {0};
        __builtin_memcpy(&set, item, sizeof set);
        FOR_EACH_BIT(bit, set) mapped |= on_board(map[bit]);
        __builtin_memcpy(image, &mapped, sizeof mapped);
    } else if (field->holds == CELLS && field->width == 1) {
        *(uint8_t *)image = map[*(const uint8_t *)item];
    } else if (field->holds == CELLS) {
        *(uint16_t *)image = map[*(const uint16_t *)item];
    } else {
        for (int at = 0; at < field->width; at++) image[at] = item[at];
    }
}

static int32_t reflect(const trellis_game *game, const void *state, int32_t symmetry, void *image) {
    const int16_t *map = IMAGES[(symmetry + 1) / SIDES];
    const int exchanged = (symmetry + 1) % SIDES;
    State board = *(const State *)state, mapped = board;
    for (const Field *field = FIELDS; field->width; field++)
        for (int at = 0; at < field->size; at++) {
            int to = field->shape == BY_CELL ? map[at] : field->shape == BY_PLAYER ? at ^ exchanged : at;
            reflect_item(field, map, (char *)&board + field->offset + at * field->width,
                         (char *)&mapped + field->offset + to * field->width);
        }
    mapped.MOVER[0] ^= exchanged;
    if (exchanged && (board.WINNERS[0] == 1 || board.WINNERS[0] == 2)) mapped.WINNERS[0] ^= 3;
    *(State *)image = mapped;
    return exchanged;
}

/* Whether a symmetry turns the direction of one family into that of another. */
static int turns_into(const int16_t *map, const Family *one, const Family *other) {
    for (int bit = 0; bit < BITS; bit++)
        if (!other->origins || other->origins[map[bit]] != map[one->origins[bit]]) return 0;
    return 1;
}

/* A move that has no image comes back as it is. */
static trellis_move reflect_move(const trellis_game *game, const void *state, int32_t symmetry, trellis_move move_number) {
    const int16_t *map = IMAGES[(symmetry + 1) / SIDES];
    const Actor *actor = &ACTORS[actor_of(state)], *twin = &ACTORS[actor_of(state) ^ (symmetry + 1) % SIDES];
    Move move;
    if (!decoded(game, actor, move_number, &move)) return move_number;
    const Family *own = &actor->families[move.slot];
    if (move.to == NOWHERE && !own->origins) return move_number;
    int origin = map[move.origin], to = map[move.to];
    for (int slot = 0; slot < twin->slots; slot++) {
        const Family *family = &twin->families[slot];
        if (family->group != own->group) continue;
        if (family->sort == INDEX ? turns_into(map, own, family) : family->sort != STEP || family->origins[to] == origin)
            return number_of(twin, slot, origin, family->sort == INDEX ? move.index : to);
    }
    return move_number;
}

static const trellis_game TABLE = {
    .abi_version = TRELLIS_ABI_VERSION, .table_size = sizeof(trellis_game),
    .player_count = PLAYER_COUNT, .state_size = sizeof(State), .action_count = ACTION_COUNT, .max_moves = MAX_MOVES,
    .term_count = TERM_COUNT, .feature_words = PLANE_COUNT * WORDS + LEVEL_COUNT,
    .stage_count = sizeof ACTORS / sizeof *ACTORS, .symmetry_count = sizeof IMAGES / sizeof *IMAGES * SIDES - 1,
    .kind_count = KIND_COUNT, .cell_count = CELL_COUNT,
    .traits = HAS_CHANCE * TRELLIS_HAS_CHANCE | FOR_POINTS * TRELLIS_FOR_POINTS,
    .repetition = REPETITION, .repetition_count = REPETITION_COUNT,
    .turn = turn, .owner = owner, .returns = returns, .moves = moves, .play = play, .hash = hash,
    .odds = HAS_CHANCE ? odds : 0, .repetition_key = REPETITION ? repetition_key : 0,
    .irreversible = HAS_IRREVERSIBLE ? irreversible : 0, .parts = parts, .playout = playout,
    .terms = TERM_COUNT ? terms : 0, .priors = HAS_PRIOR ? priors : 0,
    .forcing = HAS_FORCING ? forcing : MOVES_PIECES ? captures : 0,
    .features = features, .stage = stage, .reflect = reflect, .reflect_move = reflect_move,
    .policy_playout = TERM_COUNT || HAS_PRIOR ? 0 : policy_playout, .mobility = TERM_COUNT || HAS_PRIOR ? 0 : mobility,
    .some_move = REPETITION == TRELLIS_REPETITION_ILLEGAL ? some_move : 0, .must_evade = HAS_CHECKS ? must_evade : 0,
    /* An author's `prior` is asked only of legal moves. */
    .pseudo_moves = MAY_REFUSE && !HAS_PRIOR ? pseudo_moves : 0, .confirm_move = confirm_move,
};

const trellis_game *trellis_game_table(void) { return &TABLE; }
