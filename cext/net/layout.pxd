# Where each part of a net lies in its one array of parameters, and what the parts mean.
#
#   hidden = clamp(biases[stage] + the sum of inputs[feature] over the features that are on, 0, 1) ** 2
#   output = outputs[stage, head] . hidden + offsets[stage, head] + scales[stage] . (the terms of a duel)
#   prior  = policy[row] . hidden[:BLOCK] + policy_offsets[row] + prior_scales[stage] * (the game's prior)
#
# The tables of tuples.pxd add to both. A duel has one head, the first player's logit; other games one for each player.
# A move has a policy row for each player. Where a game has more of those than the net has rows, moves share them.

from libc.math cimport expf

from trellis.cext.bits.logistic cimport sigmoid
from trellis.cext.game cimport Game, Move, is_duel

cdef enum:
    BLOCK = 64  # The hidden layer is worked on in blocks, each of which fits into the vector registers.
    MAX_WIDTH = 256
    MAX_FEATURE_WORDS = 256
    MAX_FEATURES = 16384


cdef struct Layout:
    int width
    int rows
    int heads
    int players
    # The index of each part's first parameter. The inputs begin at 0.
    int biases
    int outputs
    int policy
    int policy_offsets
    int scales
    int offsets
    int prior_scales
    int size


cdef inline int head_count(Game game) noexcept:
    return 1 if is_duel(game) else game.player_count


cdef inline Layout lay_out(Game game, int width, int rows) except *:
    cdef Layout at
    if not (0 < game.feature_words <= MAX_FEATURE_WORDS and 0 < width <= MAX_WIDTH and width % BLOCK == 0
            and 0 < rows <= max(game.player_count, 2) * game.action_count):
        raise ValueError("no net has this shape")
    at.width = width
    at.rows = rows
    at.heads, at.players = head_count(game), game.player_count
    at.biases = 64 * game.feature_words * width
    at.outputs = at.biases + game.stage_count * width
    at.policy = at.outputs + game.stage_count * at.heads * width
    at.policy_offsets = at.policy + rows * BLOCK
    at.scales = at.policy_offsets + rows
    at.offsets = at.scales + game.stage_count * game.term_count
    at.prior_scales = at.offsets + game.stage_count * at.heads
    at.size = at.prior_scales + game.stage_count
    return at


cdef inline int policy_row(const Layout* at, int player, Move move) noexcept nogil:
    cdef int row = at.players * move + player
    return row if row < at.rows else <unsigned>row % <unsigned>at.rows


cdef inline void to_shares(float* outputs, int heads) noexcept nogil:
    """Turn the logits of a game with a winner into the shares of the win."""
    cdef float top = outputs[0], total = 0
    cdef int head
    if heads == 1:
        outputs[0] = sigmoid(top)
        return
    for head in range(heads):
        top = max(top, outputs[head])
    for head in range(heads):
        outputs[head] = expf(outputs[head] - top)
        total += outputs[head]
    for head in range(heads):
        outputs[head] /= total
