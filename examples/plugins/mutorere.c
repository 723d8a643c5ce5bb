/* Mu Torere, a Maori game on a star of eight points round a centre.
 *
 * Each player has four stones, and moves one to the empty place: along the rim, out of the centre, or into it. A stone
 * may enter the centre only from beside an enemy. A player who cannot move loses; the third repetition is a draw.
 *
 *   cc -O2 -shared -fPIC -I "$(python -c 'import trellis.plugins as p; print(p.get_include())')" \
 *       mutorere.c -o libmutorere.so
 *   trellis check libmutorere.so
 */
#include <stdio.h>

#include "trellis/cext/game.h"

enum { POINTS = 8, CENTRE = 8, RIM = 0xFF, ALL = 0x1FF };

/* Bits 0 to 7 are the points, clockwise, and bit 8 is the centre. A move is the place that a stone leaves. */
typedef struct {
    uint16_t stones[2];
    uint16_t mover;
} Star;

static unsigned beside(unsigned places) {
    places &= RIM;
    return (places << 1 | places >> 7 | places >> 1 | places << 7) & RIM;
}

static unsigned empty(const Star *star) { return ALL & ~(star->stones[0] | star->stones[1]); }

static unsigned movable(const Star *star) {
    unsigned mine = star->stones[star->mover], theirs = star->stones[!star->mover];
    return mine & (empty(star) == 1 << CENTRE ? beside(theirs) : beside(empty(star)) | 1 << CENTRE);
}

static void start(const trellis_game *game, void *state) { *(Star *)state = (Star){{0x0F, 0xF0}, 0}; }

static int32_t owner(const trellis_game *game, const void *state) { return ((const Star *)state)->mover; }

static int32_t turn(const trellis_game *game, const void *state) {
    return movable(state) ? owner(game, state) : TRELLIS_NOBODY;
}

static void returns(const trellis_game *game, const void *state, float *returns) {
    returns[owner(game, state)] = 0;
    returns[!owner(game, state)] = 1;
}

static int32_t moves(const trellis_game *game, const void *state, trellis_move *moves) {
    int32_t count = 0;
    for (unsigned stones = movable(state); stones; stones &= stones - 1) moves[count++] = __builtin_ctz(stones);
    return count;
}

static int32_t play(const trellis_game *game, void *state, trellis_move move) {
    Star *star = state;
    star->stones[star->mover] ^= empty(star) | 1 << move;
    star->mover ^= 1;
    return turn(game, state);
}

static uint64_t hash(const trellis_game *game, const void *state) {
    const Star *star = state;
    uint64_t word = (star->stones[0] << 10 | star->stones[1] << 1 | star->mover) * 0x9E3779B97F4A7C15u;
    return word ^ word >> 32;
}

static void token(const trellis_game *game, const void *state, trellis_move move, char *text, int32_t size) {
    snprintf(text, size, "%c", "12345678c"[move]);
}

static void diagram(const trellis_game *game, const void *state, char *text, int32_t size) {
    const Star *star = state;
    char at[POINTS + 1];
    for (int place = 0; place <= CENTRE; place++)
        at[place] = star->stones[0] >> place & 1 ? 'b' : star->stones[1] >> place & 1 ? 'w' : '.';
    snprintf(text, size, "%c %c %c   8 1 2\n%c %c %c   7 c 3\n%c %c %c   6 5 4", at[7], at[0], at[1], at[6], at[CENTRE],
             at[2], at[5], at[4], at[3]);
}

const trellis_game *trellis_game_table(void) {
    static const char *const players[] = {"black", "white"};
    static const trellis_game table = {
        .abi_version = TRELLIS_ABI_VERSION,
        .table_size = sizeof(trellis_game),
        .player_count = 2,
        .state_size = sizeof(Star),
        .action_count = POINTS + 1,
        .max_moves = 4,
        .repetition = TRELLIS_REPETITION_DRAW,
        .repetition_count = 3,
        .turn = turn,
        .owner = owner,
        .returns = returns,
        .moves = moves,
        .play = play,
        .hash = hash,
        .name = "mutorere",
        .summary = "Block the other player on a star of eight points",
        .player_names = players,
        .start = start,
        .token = token,
        .diagram = diagram,
    };
    return &table;
}
