/* The game contract as a plain C table, for rules in C, Rust, Zig, or from trellis.kit.
 *
 * A library exports one function, `trellis_game_table`. Trellis copies the table that it returns, fills in the host's
 * part, and passes that copy to every call. Calls come from several threads at once, each with states of its own.
 * A state is aligned to 8 bytes. game.pxd says what each function means; the differences are noted here.
 */
#ifndef TRELLIS_GAME_H
#define TRELLIS_GAME_H

#include <stdint.h>

#define TRELLIS_ABI_VERSION 1

enum { TRELLIS_MAX_PLAYERS = 6, TRELLIS_MAX_MOVES = 2048, TRELLIS_MAX_PLAYOUT_STEPS = 10000, TRELLIS_NEVER = 30000 };

/* Who acts, where it is not a player. Players are numbered from 0. */
enum { TRELLIS_CHANCE = -1, TRELLIS_NOBODY = -2 };

/* Traits: what a search must be able to deal with. */
enum { TRELLIS_HAS_CHANCE = 1, TRELLIS_FOR_POINTS = 2, TRELLIS_HIDDEN = 4 };

/* What it means when a position comes up for the `repetition_count`-th time. */
enum {
    TRELLIS_REPETITION_NONE,
    TRELLIS_REPETITION_DRAW,
    TRELLIS_REPETITION_LOSS,    /* For the player who made the step */
    TRELLIS_REPETITION_ILLEGAL, /* A player who has no other move loses. */
    TRELLIS_REPETITION_SCORED   /* The game ends, and `returns` is asked of the position as it stands. */
};

typedef uint16_t trellis_move;

/* A move taken apart. Cells are numbered below `cell_count`; -1 is for a part that the move does not have. */
typedef struct {
    int32_t kind, origin, target;
} trellis_parts;

typedef struct {
    int32_t soonest[2], winner, latest;
} trellis_outlook;

/* What a search has learned about moves, and room for what it learns from. A player's move is known by its *entry*,
 * `move * player_count + player`. */
typedef struct {
    const float *weights; /* By entry. While the trace has room, a player makes the heaviest of `draws` random moves. */
    uint32_t *trace;      /* Add the entry of each move that a player makes, while `length` is below `capacity`. */
    int32_t draws, length, capacity;
} trellis_policy;

typedef struct trellis_game trellis_game;

struct trellis_game {
    uint32_t abi_version; /* TRELLIS_ABI_VERSION */
    uint32_t table_size;  /* sizeof(trellis_game). Entries beyond it count as NULL, so the table can grow at its end. */

    /* ---- The host's part. Rules that fail call `fail`, and return anything that is in range. */
    void *host;
    void (*fail)(const trellis_game *game, int32_t code, const char *message);
    /* A slow playout calls this now and then, and returns at once if it answers nonzero. */
    int32_t (*interrupted)(const trellis_game *game);

    /* ---- Sizes and declarations */
    int32_t player_count, state_size, action_count, max_moves;
    int32_t term_count, feature_words, stage_count, symmetry_count, kind_count, cell_count; /* 0 for a default */
    int32_t traits, repetition, repetition_count; /* A count of 0 means 2. */

    /* ---- The rules, all required */
    int32_t (*turn)(const trellis_game *game, const void *state);
    int32_t (*owner)(const trellis_game *game, const void *state);
    /* Write each player's return in a finished game. Unless the game is for points, each is 0 to 1, and those of
     * two or more players sum to 1. */
    void (*returns)(const trellis_game *game, const void *state, float *returns);
    int32_t (*moves)(const trellis_game *game, const void *state, trellis_move *moves);
    int32_t (*play)(const trellis_game *game, void *state, trellis_move move);
    uint64_t (*hash)(const trellis_game *game, const void *state);

    /* ---- NULL for a default */
    void (*odds)(const trellis_game *game, const void *state, const trellis_move *outcomes, int32_t count, double *odds);
    /* Equal for positions that repeat one another; 0 for one that never counts. Default: `hash`. */
    uint64_t (*repetition_key)(const trellis_game *game, const void *state);
    /* Whether no position from before this move can come again. Default: no. */
    int32_t (*irreversible)(const trellis_game *game, const void *state, trellis_move move);
    trellis_parts (*parts)(const trellis_game *game, const void *state, trellis_move move);
    /* Play uniformly at random to the end, ignoring repetition. Write the returns, and return the number of steps.
     * `rng` is the counter of bits/random.pxd; any other generator may use it as its seed if it changes it. */
    int32_t (*playout)(const trellis_game *game, const void *state, uint64_t *rng, float *returns);
    int32_t (*guided_playout)(const trellis_game *game, const void *state, uint64_t *rng, float *returns);
    void (*terms)(const trellis_game *game, const void *state, float *terms);
    int32_t (*candidates)(const trellis_game *game, const void *state, trellis_move *moves);
    void (*priors)(const trellis_game *game, const void *state, const trellis_move *moves, int32_t count, float *priors);
    int32_t (*forcing)(const trellis_game *game, const void *state, trellis_move *moves);
    /* `outlook` arrives filled in with what claims nothing. */
    void (*outlook)(const trellis_game *game, const void *state, trellis_outlook *outlook);
    void (*features)(const trellis_game *game, const void *state, uint64_t *words);
    int32_t (*stage)(const trellis_game *game, const void *state);
    int32_t (*reflect)(const trellis_game *game, const void *state, int32_t symmetry, void *image);
    trellis_move (*reflect_move)(const trellis_game *game, const void *state, int32_t symmetry, trellis_move move);

    /* ---- For people. A library that is loaded by its path needs all but `summary`, `term_names` and `diagram`. */
    const char *name, *summary;
    const char *const *player_names, *const *term_names;
    void (*start)(const trellis_game *game, void *state);
    /* These two write text of at most `size` bytes, the final zero included. */
    void (*token)(const trellis_game *game, const void *state, trellis_move move, char *text, int32_t size);
    void (*diagram)(const trellis_game *game, const void *state, char *text, int32_t size);

    /* ---- As `playout`, but by a policy. With it MCTS learns as it runs, if the game has no hints. May be NULL. */
    int32_t (*policy_playout)(const trellis_game *game, const void *state, uint64_t *rng, float *returns,
                              trellis_policy *policy);

    /* ---- The name of each player's team, or NULL if each plays alone. The players of a team have equal returns. */
    const char *const *team_names;

    /* ---- About how many moves a player would have if it were their turn. For a game without hints. May be NULL. */
    int32_t (*mobility)(const trellis_game *game, const void *state, int32_t player);

    /* ---- One legal move, where that is cheaper to find than all. For TRELLIS_REPETITION_ILLEGAL. May be NULL. */
    trellis_move (*some_move)(const trellis_game *game, const void *state);

    /* ---- Whether the player is in check, or as good as. May be NULL. */
    int32_t (*must_evade)(const trellis_game *game, const void *state);

    /* ---- The legal moves among some that are not, and the test that tells them apart. Both, or NULL for the first. */
    int32_t (*pseudo_moves)(const trellis_game *game, const void *state, trellis_move *moves);
    int32_t (*confirm_move)(const trellis_game *game, const void *state, trellis_move move);
};

#ifdef __cplusplus
extern "C"
#endif
__attribute__((visibility("default"))) const trellis_game *trellis_game_table(void);

#endif
