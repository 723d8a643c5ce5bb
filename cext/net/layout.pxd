# Where each part of a net lies in its one array of parameters, and what the parts mean.
#
#   hidden = clamp(biases[stage] + the sum of inputs[feature] over the features that are on, 0, 1) ** 2
#   logit  = outputs[stage] . hidden + scales[stage] . (the game's terms) + offsets[stage]
#   prior  = policy[row] . hidden[:BLOCK] + policy_offsets[row] + prior_scales[stage] * (the game's prior)
#
# A move has a policy row for each player. Where a game has more of those than the net has rows, moves share them.

from trellis.cext.game cimport Game, Move

cdef enum:
    BLOCK = 64  # The hidden layer is worked on in blocks, each of which fits into the vector registers.
    MAX_WIDTH = 256
    MAX_FEATURE_WORDS = 256
    MAX_FEATURES = 16384


cdef struct Layout:
    int width
    int rows
    # The index of each part's first parameter. The inputs begin at 0.
    int biases
    int outputs
    int policy
    int policy_offsets
    int scales
    int offsets
    int prior_scales
    int size


cdef inline Layout lay_out(Game game, int width, int rows) except *:
    cdef Layout at
    if not (0 < game.feature_words <= MAX_FEATURE_WORDS and 0 < width <= MAX_WIDTH and width % BLOCK == 0
            and 0 < rows <= 2 * game.action_count):
        raise ValueError("no net has this shape")
    at.width = width
    at.rows = rows
    at.biases = 64 * game.feature_words * width
    at.outputs = at.biases + game.stage_count * width
    at.policy = at.outputs + game.stage_count * width
    at.policy_offsets = at.policy + rows * BLOCK
    at.scales = at.policy_offsets + rows
    at.offsets = at.scales + game.stage_count * game.term_count
    at.prior_scales = at.offsets + game.stage_count
    at.size = at.prior_scales + game.stage_count
    return at


cdef inline int policy_row(const Layout* at, int player, Move move) noexcept nogil:
    cdef int row = 2 * move + player
    return row if row < at.rows else <unsigned>row % <unsigned>at.rows
