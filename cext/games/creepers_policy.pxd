# Creepers: which moves deserve a search, and which win at once.
#
# A tile is rated by its points and by what its exits face. A stone costs an action and the bonus tile, so all but a few
# stone moves get a prior so low that a selective search passes them over.

from trellis.cext.bits.square cimport FIELDS, OUTSIDE, around
from trellis.cext.bits.wide cimport Wide, any_cell, first_cell, has_cell, no_cells, one_cell
from trellis.cext.bits.word cimport lowest
from trellis.cext.game cimport Move
from trellis.cext.games.creepers_ends cimport colour_at, fronts, has_support, is_live, is_obstacle, landing_level
from trellis.cext.games.creepers_evaluation cimport Survey, survey_of
from trellis.cext.games.creepers_moves cimport allowed_shapes, list_forced_forks, list_tile_moves, stone_fields
from trellis.cext.games.creepers_play cimport field_after, make_move, tile_points
from trellis.cext.games.creepers_reach cimport (
    Quest, Terrain, next_ring, quest_of, steps_to_stick, terrain_of, worth_at_least,
)
from trellis.cext.games.creepers_state cimport (
    ACTING, BLOCK_POINTS, BRIGHT_WON, DARK_WON, END_TURN, LIFT, LIFTING, LIFTS, LOWER, MAX_PLACEMENTS, PIERCE,
    PIERCE_POINTS, PIERCES, PIERCING, PLAIN, REMOVALS, SHAPES, STICK_POINTS, STONE_MOVES, UPPER, Board, End, Garden,
    Side, end_at, exits_of, has_spare_stone, heading_of, is_fork, target_of,
)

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
    FORCING_POINTS = 4
    LONGEST_LEAP = 5  # A win by more points in one tile is rare, and left to the search.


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


cdef inline int points_won(const Board* board, const Garden* garden, End end, int shape) noexcept nogil:
    """What a placement adds to the mover's score."""
    cdef int colour = colour_at(board, garden, end), level = landing_level(board, garden, end, shape)
    if colour == board.turn.mover:
        return tile_points(board, garden, colour, target_of(end), level, shape)
    return BLOCK_POINTS * is_obstacle(board, garden, field_after(garden, end, shape), level)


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


cdef inline int offer_stones(const Board* board, const Garden* garden, Wide fields, int stone, int rating, int room,
                             int* ratings) noexcept nogil:
    """Rate up to `room` of these fields that have no rating yet, and return the room that is left."""
    cdef int field
    while room and any_cell(fields):
        field = first_cell(fields)
        fields ^= one_cell(field)
        if ratings[FIELDS * stone + field] == POINTLESS:
            ratings[FIELDS * stone + field] = rating
            room -= 1
    return room


cdef inline void rate_stones(const Board* board, const Garden* garden, int* ratings) noexcept nogil:
    """Rate the moves from STONE_MOVES to END_TURN: stones go on what the other colour is about to reach."""
    cdef int mover = board.turn.mover, other = 1 - mover, i, stone, room = STONE_CHOICES
    cdef const Side* side = &board.sides[mover]
    cdef Terrain terrain = terrain_of(board, garden, other)
    cdef Wide free = stone_fields(board), blocked = fronts(board, other)
    cdef Survey survey = survey_of(board, garden, other)
    cdef Wide second = next_ring(&terrain, survey.first_ring)
    cdef Wide third = next_ring(&terrain, second), near = second | third | next_ring(&terrain, third)
    cdef Wide stick = survey.sticks if survey.one_stick else no_cells(), wanted = quest_of(board, garden, mover).sticks
    cdef Wide guarded = blocked | around(near | blocked) & (stick | garden.worth[2]), own = fronts(board, mover)
    for i in range(END_TURN - STONE_MOVES):
        ratings[i] = POINTLESS

    stone = has_spare_stone(side) or has_cell(guarded, side.stones[0])  # The one that is missed least
    room = offer_stones(board, garden, free & stick, stone, STONE + 5 * POINT, room, ratings)
    room = offer_stones(board, garden, free & near & garden.worth[3], stone, STONE + 3 * POINT, room, ratings)
    room = offer_stones(board, garden, free & (second | third) & worth_at_least(garden, terrain.support, 2), stone,
                        STONE + 2 * POINT, room, ratings)
    offer_stones(board, garden, free & second, stone, STONE, room, ratings)
    for stone in range(2):
        # A stone also keeps the mover from placing the other colour's tiles, so moving it may clear the way for one.
        if has_cell(blocked, side.stones[stone]):
            offer_stones(board, garden, free & ~around(blocked), stone, STONE, 1, ratings)
        i = board.sides[other].stones[stone]
        if i != OUTSIDE and has_cell(own | around(own) | wanted, i):
            ratings[REMOVALS - STONE_MOVES + stone] = STONE + POINT * (
                max(garden.points[i], 0) + 3 * has_cell(own, i) + 4 * has_cell(wanted, i))


cdef inline void rate_moves(const Board* board, const Garden* garden, const Move* moves, int count,
                            float* priors) noexcept nogil:
    cdef int stones[END_TURN - STONE_MOVES]
    cdef int i, rating
    if board.turn.phase == ACTING and board.turn.actions:
        rate_stones(board, garden, stones)
    for i in range(count):
        if moves[i] < STONE_MOVES:
            rating = rate_placement(board, garden, moves[i] // SHAPES, moves[i] % SHAPES)
        elif moves[i] < END_TURN:
            rating = stones[moves[i] - STONE_MOVES]
        else:
            rating = PASSING if moves[i] == END_TURN else 0
        priors[i] = rating * <float>(1.0 / LOGIT)


cdef inline int list_legal_placements(const Board* board, const Garden* garden, Move* moves) noexcept nogil:
    return list_forced_forks(board, garden, moves) or list_tile_moves(board, garden, moves)


cdef inline int list_scoring_moves(const Board* board, const Garden* garden, Move* moves) noexcept nogil:
    """The placements that earn the mover many points, or the last ones needed."""
    cdef int enough = min(FORCING_POINTS, garden.limit - board.sides[board.turn.mover].score), count = 0, i
    for i in range(list_legal_placements(board, garden, moves)):
        if points_won(board, garden, moves[i] // SHAPES, moves[i] % SHAPES) >= enough:
            moves[count] = moves[i]
            count += 1
    return count


cdef inline int last_live_target(const Board* board, const Garden* garden, int colour) noexcept nogil:
    """The field in front of a colour's only live end; OUTSIDE if it has more."""
    cdef int field = OUTSIDE, i
    for i in range(board.end_count[colour]):
        if is_live(board, garden, colour, board.ends[colour][i]):
            if field != OUTSIDE:
                return OUTSIDE
            field = target_of(board.ends[colour][i])
    return field


cdef inline int winning_move(const Board* board, const Garden* garden) noexcept nogil:
    """A placement that reaches the limit or takes the last live end away, else -1. It may overlook rarer wins."""
    cdef Move moves[MAX_PLACEMENTS]
    cdef Board after
    cdef int mover = board.turn.mover, needed = garden.limit - board.sides[mover].score, i
    cdef int last = last_live_target(board, garden, 1 - mover)
    if last == OUTSIDE and needed > LONGEST_LEAP:
        return -1
    for i in range(list_legal_placements(board, garden, moves)):
        if (target_of(moves[i] // SHAPES) == last
                or points_won(board, garden, moves[i] // SHAPES, moves[i] % SHAPES) >= needed):
            after = board[0]
            make_move(&after, garden, moves[i])
            if after.turn.phase == (DARK_WON if mover else BRIGHT_WON):
                return moves[i]
    return -1
