# Creepers: which moves deserve a search.
#
# A tile is rated by its points and by what its exits face. A stone costs an action and the bonus tile, so all but a few
# stone moves get a prior so low that a selective search passes them over.

from trellis.cext.bits.square cimport FIELDS, OUTSIDE, around
from trellis.cext.bits.wide cimport Wide, any_cell, first_cell, has_cell, no_cells, one_cell
from trellis.cext.bits.word cimport lowest
from trellis.cext.game cimport Move
from trellis.cext.games.creepers.ends cimport colour_at, fronts, has_support, landing_level
from trellis.cext.games.creepers.evaluation cimport Survey, survey_of
from trellis.cext.games.creepers.moves cimport allowed_shapes, removable_stones, stone_fields
from trellis.cext.games.creepers.play cimport tile_points
from trellis.cext.games.creepers.reach cimport (
    Quest, Terrain, next_ring, quest_of, steps_to_stick, terrain_of, worth_at_least,
)
from trellis.cext.games.creepers.state cimport (
    ACTING, DRAWS, END_TURN, LIFT, LIFTING, LIFTS, LOWER, PIERCE, PIERCE_POINTS, PIERCES, PIERCING, PLAIN, REMOVALS,
    SHAPES, STICK_POINTS, STONE_MOVES, TAKE_MIXED, TAKE_OWN, UPPER, Board, End, Garden, Side, end_at, exits_of,
    has_spare_stone, heading_of, is_fork, target_of,
)
from trellis.cext.games.creepers.tactics cimport points_won

cdef enum:  # Ratings are whole numbers, in these units.
    POINT = 8
    LOGIT = 20

cdef enum:
    DEAD_END = -2 * POINT
    STUCK_END = -POINT
    OPEN_END = POINT
    FOREIGN_TILE = POINT  # What spoiling an end is worth besides the prospects that it takes away
    PASSING = -3 * POINT
    STONE = -5 * POINT
    POINTLESS = -12 * LOGIT
    STONE_CHOICES = 4


cdef inline float logit_of(int rating) noexcept nogil:
    return rating * <float>(1.0 / LOGIT)


cdef inline int points_at(const Board* board, const Garden* garden, int field, int level) noexcept nogil:
    """What a straight earns on a field that it enters from this level; 0 if it does not fit."""
    cdef bint support = has_support(board, garden, field)
    return (garden.points[field] + support) * (not support or level == UPPER and not board.tiles[field][UPPER])


cdef inline int stick_pull(const Quest* quest, int field, int next) noexcept nogil:
    """The rating of going on from one field to the next, for the sake of the sticks."""
    cdef int steps = steps_to_stick(quest, next)
    if not quest.open or steps >= steps_to_stick(quest, field):
        return 0
    return POINT // 2 + quest.half_done * (POINT * STICK_POINTS >> min(1 + steps, 4))


cdef inline int prospect(const Board* board, const Garden* garden, const Quest* quest, int colour, int field,
                         int level, int heading) noexcept nogil:
    """The rating of an exit from a tile about to be placed."""
    cdef int next = garden.beyond[field][heading], shapes, after
    cdef const Side* side = &board.sides[colour]
    if next == OUTSIDE:
        return DEAD_END
    shapes = allowed_shapes(board, garden, colour, end_at(next, level, heading))
    if shapes == PLAIN:
        level = has_support(board, garden, next)
        after = max(points_at(board, garden, garden.beyond[next][heading], level),
                    points_at(board, garden, garden.beyond[next][heading - 1 & 3], level),
                    points_at(board, garden, garden.beyond[next][heading + 1 & 3], level))
        return (OPEN_END + POINT * (garden.points[next] + level) * 5 // 8 + POINT * after * 3 // 8
                + stick_pull(quest, field, next))
    if shapes & PIERCES:
        return POINT * (PIERCE_POINTS + garden.points[next]) * 3 // 4 if side.hand[PIERCE] else 0
    if shapes & LIFTS and side.hand[LIFT]:
        return POINT * (1 + garden.points[next]) * 5 // 8
    return STUCK_END if shapes else DEAD_END


cdef inline int rate_placement(const Board* board, const Garden* garden, End end, int shape) noexcept nogil:
    cdef int colour = colour_at(board, garden, end), level = landing_level(board, garden, end, shape)
    cdef int field = target_of(end), headings = exits_of(shape, heading_of(end))
    cdef int best = DEAD_END, total = 0, rating
    cdef Quest quest = quest_of(board, garden, colour)
    while headings:
        rating = prospect(board, garden, &quest, colour, field, level, lowest(headings))
        best = max(best, rating)
        total += rating
        headings &= headings - 1
    rating = POINT * tile_points(board, garden, colour, field, level, shape) + best
    rating += 2 * POINT * (level == LOWER and quest.open and steps_to_stick(&quest, field) == 0)
    if colour != board.turn.mover:
        return POINT * points_won(board, garden, end, shape) + FOREIGN_TILE - rating
    if is_fork(shape):
        return rating + (total - best) // 4 - POINT
    return rating - POINT if shape == LIFTING or shape == PIERCING else rating


cdef inline int offer_stones(Wide fields, int stone, int rating, int room, float* priors) noexcept nogil:
    """Rate up to `room` of these fields that have no rating yet, and return the room that is left."""
    cdef int field
    while room and any_cell(fields):
        field = first_cell(fields)
        fields ^= one_cell(field)
        if priors[FIELDS * stone + field] == logit_of(POINTLESS):
            priors[FIELDS * stone + field] = logit_of(rating)
            room -= 1
    return room


cdef inline void rate_obstructions(const Board* board, const Garden* garden, float* priors) noexcept nogil:
    """Stones go on what the other colour is about to reach."""
    cdef int other = 1 - board.turn.mover, room = STONE_CHOICES, stone
    cdef const Side* side = &board.sides[board.turn.mover]
    cdef Terrain terrain = terrain_of(board, garden, other)
    cdef Survey survey = survey_of(board, garden, other)
    cdef Wide free = stone_fields(board), blocked = fronts(board, other)
    cdef Wide second = next_ring(&terrain, survey.first_ring), third = next_ring(&terrain, second)
    cdef Wide near = second | third | next_ring(&terrain, third)
    cdef Wide stick = survey.sticks if survey.one_stick else no_cells()
    cdef Wide prizes = (second | third) & worth_at_least(garden, terrain.support, 2)
    cdef Wide guarded = blocked | around(near | blocked) & (stick | garden.worth[2])

    stone = has_spare_stone(side) or has_cell(guarded, side.stones[0])  # The one that is missed least
    room = offer_stones(free & stick, stone, STONE + 5 * POINT, room, priors)
    room = offer_stones(free & near & garden.worth[3], stone, STONE + 3 * POINT, room, priors)
    room = offer_stones(free & prizes, stone, STONE + 2 * POINT, room, priors)
    offer_stones(free & second, stone, STONE, room, priors)
    # A stone also keeps the mover from placing the other colour's tiles, so moving it may clear the way for one.
    for stone in range(2):
        if has_cell(blocked, side.stones[stone]):
            offer_stones(free & ~around(blocked), stone, STONE, 1, priors)


cdef inline void rate_removals(const Board* board, const Garden* garden, float* priors) noexcept nogil:
    """A stone is worth two actions if it lies in the mover's way or on the mover's stick."""
    cdef int mover = board.turn.mover, stone, field
    cdef Wide ahead = fronts(board, mover), sticks = quest_of(board, garden, mover).sticks
    for stone in range(removable_stones(board)):
        field = board.sides[1 - mover].stones[stone]
        if has_cell(ahead | around(ahead) | sticks, field):
            priors[stone] = logit_of(STONE + POINT * (
                max(garden.points[field], 0) + 3 * has_cell(ahead, field) + 4 * has_cell(sticks, field)))


cdef inline void rate_stones(const Board* board, const Garden* garden, float* priors) noexcept nogil:
    """Write a prior for each number from STONE_MOVES up to END_TURN."""
    cdef int i
    for i in range(END_TURN - STONE_MOVES):
        priors[i] = logit_of(POINTLESS)
    rate_obstructions(board, garden, priors)
    if removable_stones(board):
        rate_removals(board, garden, priors + (REMOVALS - STONE_MOVES))


cdef inline void rate_moves(const Board* board, const Garden* garden, const Move* moves, int count,
                            float* priors) noexcept nogil:
    cdef float others[DRAWS - STONE_MOVES]  # For each move that is no placement
    cdef int i
    if board.turn.phase == ACTING and board.turn.actions:
        rate_stones(board, garden, others)
    others[END_TURN - STONE_MOVES] = logit_of(PASSING)
    others[TAKE_OWN - STONE_MOVES] = others[TAKE_MIXED - STONE_MOVES] = 0
    for i in range(count):
        if moves[i] >= STONE_MOVES:
            priors[i] = others[moves[i] - STONE_MOVES]
        else:
            priors[i] = logit_of(rate_placement(board, garden, moves[i] // SHAPES, moves[i] % SHAPES))
