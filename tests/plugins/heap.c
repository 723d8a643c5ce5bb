/* Players take one or two from a heap of seven in turn, and the last to take wins. The tests define CHANGE, which is
 * C that alters the table `t` before it is handed over. */
#include <stdio.h>

#include "trellis/cext/game.h"

typedef struct {
    int8_t taken, mover;
} Heap;

#define GAME const trellis_game *game
#define HEAP ((Heap *)state)

int calls_of_play;

static int32_t turn(GAME, const void *state) { return HEAP->taken == 7 ? TRELLIS_NOBODY : HEAP->mover; }
static int32_t owner(GAME, const void *state) { return HEAP->mover; }
static uint64_t hash(GAME, const void *state) { return (8 * HEAP->taken + HEAP->mover) * 0x9E3779B97F4A7C15u; }
static void start(GAME, void *state) {}
static void token(GAME, const void *state, trellis_move move, char *text, int32_t size) { snprintf(text, size, "%d", move + 1); }

static void returns(GAME, const void *state, float *returns) {
    for (int player = 0; player < game->player_count; player++) returns[player] = player == HEAP->mover;
}

static int32_t moves(GAME, const void *state, trellis_move *moves) {
    moves[0] = 0, moves[1] = 1;
    return HEAP->taken == 6 ? 1 : 2;
}

static int32_t play(GAME, void *state, trellis_move move) {
    calls_of_play++;
    if ((HEAP->taken += move + 1) < 7) HEAP->mover = (HEAP->mover + 1) % game->player_count;
    return turn(game, state);
}

static int32_t failing_play(GAME, void *state, trellis_move move) {
    if (HEAP->taken) game->fail(game, 12, "the heap fell over");
    return play(game, state, move);
}

static void team_returns(GAME, const void *state, float *returns) {
    for (int player = 0; player < 4; player++) returns[player] = (player % 2 == HEAP->mover % 2) / 2.0f;
}

static const char *const teams[] = {"odd", "even", "odd", "even"};
static int32_t no_moves(GAME, const void *state, trellis_move *moves) { return 0; }
static trellis_move two(GAME, const void *state) { return 1; }
static int32_t two_twice(GAME, const void *state, trellis_move *moves) { return moves[0] = moves[1] = HEAP->taken < 6, 2; }
static int32_t both(GAME, const void *state, trellis_move *moves) { return moves[0] = 0, moves[1] = 1, 2; }
static int32_t wild(GAME, const void *state, trellis_move *moves) { return moves[0] = 0, moves[1] = 60000, 2; }
static int32_t fits(GAME, const void *state, trellis_move move) { return HEAP->taken + move < 7; }
static int32_t any_fits(GAME, const void *state, trellis_move move) { return 1; }
static int32_t always(GAME, const void *state) { return 1; }
static int32_t stranger(GAME, const void *state) { return 2; }
static trellis_parts parts(GAME, const void *state, trellis_move move) { return (trellis_parts){move, HEAP->taken, -1}; }
static int32_t reflect(GAME, const void *state, int32_t symmetry, void *image) { return *(Heap *)image = (Heap){symmetry, 0}, 0; }
static trellis_move reflect_move(GAME, const void *state, int32_t symmetry, trellis_move move) { return move; }
static int32_t playout(GAME, const void *state, uint64_t *rng, float *returns) { return returns[0] = 0.25f, 99; }
static uint64_t packed(GAME, const void *state) { return (uint64_t)(8 * HEAP->taken + HEAP->mover) << 16; }
static void terms(GAME, const void *state, float *terms) { terms[0] = HEAP->taken * 5 % 7 / 7.0f; }
static const char *const term_names[] = {"luck"};
static void outlook(GAME, const void *state, trellis_outlook *outlook) { outlook->latest = 7 - HEAP->taken; }

const trellis_game *trellis_game_table(void) {
    static const char *const names[] = {"ann", "bo", "cy", "di", "ed", "flo"};
    static trellis_game t;
    t = (trellis_game){
        .abi_version = TRELLIS_ABI_VERSION, .table_size = sizeof t,
        .player_count = 2, .state_size = sizeof(Heap), .action_count = 2, .max_moves = 2,
        .turn = turn, .owner = owner, .returns = returns, .moves = moves, .play = play, .hash = hash,
        .name = "heap", .player_names = names, .start = start, .token = token,
    };
    CHANGE;
    return &t;
}
