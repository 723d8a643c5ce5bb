# Creepers: the static evaluation.
#
# Each colour is measured, and each measure has a worth in points that depends on the colour's pace: whether it waits,
# has yet to take its patch, or is acting with 1 to 4 tiles to come. So a tile still to be placed counts about as much
# as one that has been, and positions from any point of a turn can be compared. A lead in points counts for more as the
# limit draws near. The weights, with a name for each measure, are in trellis/games/creepers/weights.py.

from libc.math cimport sqrtf

from trellis.cext.bits.logistic cimport sigmoid
from trellis.cext.bits.square cimport OUTSIDE, all_fields, around
from trellis.cext.bits.wide cimport Wide, any_cell, count_cells, no_cells, one_cell
from trellis.cext.games.creepers.ends cimport fitting_shapes, has_support, is_obstacle, shapes_left
from trellis.cext.games.creepers.reach cimport (
    Quest, Terrain, best_points, next_ring, quest_of, steps_to_stick, terrain_of, worth_at_least,
)
from trellis.cext.games.creepers.state cimport (
    ACTING, BASIC_DRAW, BLOCK_POINTS, DOUBLE, FOREIGN_LIMIT, LIFT, LIFTS, LOWER, OPENING, PIERCE, PIERCE_POINTS,
    PIERCES, PLAIN, REFILLING, STICK_POINTS, STRAIGHT, TAKING, TRIPLE, TURN, UPPER, Board, End, Garden, Side,
    basic_count, extended_count, has_stone, heading_of, is_full, target_of,
)

cdef enum:  # Paces. Those from 1 to 4 are the tiles to come.
    WAITING = 0
    BEFORE_PATCH = 5
    PACES = 6

cdef enum:
    TERMS = 5
    RINGS = 4  # The most tiles in a turn
    STICK_RANGE = 9

cdef enum:  # The measures. Each term begins a line.
    SCORE
    TEMPO, FIRST_FORK, RING_1, RING_2, RING_3, RING_4, PRIZES, FIRST_STICK, ONE_STICK, SECOND_STICK, STICKS_NOW
    PIERCE_NOW, PIERCE_SOON, PIERCE_CONTACT, FINISH
    LAST_END, TWO_ENDS, NO_OPEN_END, OPEN_ENDS, ROOM
    BASICS, NO_STRAIGHT, SHORTAGE, HELD_LIFTS, HELD_PIERCES, HELD_FORKS, HELD_FOREIGN
    EXPOSED, BLOCKS_NOW, BLOCKS_LATER, KILL
    MEASURES


cdef struct Weights:
    int hundredths[PACES][MEASURES]


cdef struct Survey:  # Of one colour's ends
    Wide first_ring
    Wide sticks  # As in its Quest
    bint one_stick
    int stick_steps  # From the nearest open end, up to STICK_RANGE
    int live
    int open  # Ends that take a straight, stones included
    int piercing  # Ends that take a pierce
    int blockable  # Once the vine has forked: ends that one tile leads into an obstacle,
    int at_risk  # those for which the other colour has that tile,
    int doomed  # and those of them that it leads off the board


cdef inline int next_to_act(const Board* board) noexcept nogil:
    return board.turn.mover ^ (board.turn.phase == REFILLING)


cdef inline int pace_of(const Board* board, int colour) noexcept nogil:
    cdef int phase = board.turn.phase
    if colour != next_to_act(board):
        return WAITING
    if phase == TAKING or phase == OPENING or phase == REFILLING:
        return BEFORE_PATCH
    return board.turn.actions + board.turn.bonus


cdef inline bint has_patch_to_come(int pace) noexcept nogil:
    return pace == WAITING or pace == BEFORE_PATCH


cdef inline int foreign_tiles(const Board* board, int colour, int kind) noexcept nogil:
    """How many tiles of the other colour this one has for its next actions, if it takes the mixed patch."""
    cdef const Side* other = &board.sides[1 - colour]
    cdef int count = board.sides[colour].foreign[kind]
    if has_patch_to_come(pace_of(board, colour)):
        if is_full(other.mixed):
            return count + other.mixed[kind]
        if board.turn.took_mixed and basic_count(other.pool) > 2 and kind == TURN:
            return count + 2  # The likeliest refill
    return count


cdef inline Survey survey_of(const Board* board, const Garden* garden, int colour) noexcept nogil:
    cdef const Side* side = &board.sides[colour]
    cdef Quest quest = quest_of(board, garden, colour)
    cdef int lifting = LIFTS if side.hand[LIFT] else 0, alive = shapes_left(side)
    cdef bint straights = foreign_tiles(board, 1 - colour, STRAIGHT) > 0
    cdef bint turns = foreign_tiles(board, 1 - colour, TURN) > 0
    cdef int i, shapes, field, level, ahead, left, right
    cdef bint by_straight, by_turn
    cdef End end
    cdef Survey survey
    survey.first_ring, survey.sticks, survey.one_stick = no_cells(), quest.sticks, quest.half_done
    survey.live = survey.open = survey.piercing = survey.blockable = survey.at_risk = survey.doomed = 0
    survey.stick_steps = STICK_RANGE
    for i in range(board.end_count[colour]):
        end = board.ends[colour][i]
        field = target_of(end)
        shapes = fitting_shapes(board, garden, colour, end)
        survey.live += shapes & alive != 0
        if has_stone(&board.sides[1 - colour], field):
            continue
        if shapes != PLAIN:
            survey.piercing += shapes & PIERCES != 0
            survey.first_ring |= one_cell(field if shapes & lifting else OUTSIDE)
            continue
        survey.open += 1
        survey.first_ring |= one_cell(field)
        survey.stick_steps = min(survey.stick_steps, steps_to_stick(&quest, field))
        if not side.forked:
            continue
        level = has_support(board, garden, field)
        ahead = garden.beyond[field][heading_of(end)]
        left = garden.beyond[field][heading_of(end) - 1 & 3]
        right = garden.beyond[field][heading_of(end) + 1 & 3]
        by_straight = is_obstacle(board, garden, ahead, level)
        by_turn = is_obstacle(board, garden, left, level) | is_obstacle(board, garden, right, level)
        survey.blockable += by_straight | by_turn
        survey.at_risk += by_straight & straights | by_turn & turns
        survey.doomed += (ahead == OUTSIDE) & straights | ((left == OUTSIDE) | (right == OUTSIDE)) & turns
    survey.first_ring &= all_fields()
    return survey


cdef inline int measure_reach(const Board* board, const Garden* garden, int colour, const Survey* survey, int tiles,
                              int* measures) noexcept nogil:
    """Also returns a guess at the points that the next `tiles` tiles of this colour earn."""
    cdef const Side* side = &board.sides[colour]
    cdef Terrain terrain = terrain_of(board, garden, colour)
    cdef Wide ring = survey.first_ring
    cdef Wide within[RINGS + 1]  # The fields that take at most this many tiles
    cdef int gains[RINGS + 1]
    cdef int i, rings_with_stick = 0
    within[0], gains[0] = no_cells(), 0
    for i in range(RINGS):
        measures[RING_1 + i] = best_points(garden, terrain.support, ring)
        gains[i + 1] = max(gains[i], measures[RING_1 + i] + (gains[i] >> 1))
        within[i + 1] = within[i] | ring
        rings_with_stick += any_cell(within[i + 1] & survey.sticks)
        ring = next_ring(&terrain, ring)

    # Beyond the rings, the way to a stick is taken to be straight.
    cdef int closeness = (STICK_RANGE - RINGS + rings_with_stick if rings_with_stick
                          else (STICK_RANGE - max(survey.stick_steps, RINGS)) * any_cell(survey.sticks))
    cdef Wide near = within[RINGS], approach = within[tiles - 1]
    cdef bint one_stick = survey.one_stick
    cdef int gain = gains[tiles]
    cdef bint contact = any_cell(around(approach) & board.laid[1 - colour][LOWER] & ~board.laid[0][UPPER]
                                 & ~board.laid[1][UPPER])
    measures[FIRST_FORK] = not side.forked and not board.eight_reached and side.hand[DOUBLE] + side.hand[TRIPLE] > 0
    measures[PRIZES] = min(count_cells(near & worth_at_least(garden, terrain.support, 2)), 8)
    measures[FIRST_STICK] = closeness * (not one_stick)
    measures[ONE_STICK] = one_stick
    measures[SECOND_STICK] = closeness * one_stick
    measures[STICKS_NOW] = one_stick & (closeness > STICK_RANGE - tiles)
    measures[PIERCE_NOW] = min(survey.piercing, side.hand[PIERCE], tiles)
    measures[PIERCE_SOON] = contact & (side.hand[PIERCE] > measures[PIERCE_NOW])
    measures[PIERCE_CONTACT] = min(survey.piercing + contact, 3)
    measures[ROOM] = min(count_cells(near) >> 2, 8)
    return gain + STICK_POINTS * measures[STICKS_NOW] + PIERCE_POINTS * (measures[PIERCE_NOW] + measures[PIERCE_SOON])


cdef inline void measure_ends(const Survey* survey, int* measures) noexcept nogil:
    measures[LAST_END] = survey.live == 1
    measures[TWO_ENDS] = survey.live == 2
    measures[NO_OPEN_END] = survey.open == 0
    measures[OPEN_ENDS] = min(survey.open, 5)


cdef inline void measure_hand(const Board* board, int colour, int pace, int* measures) noexcept nogil:
    cdef const Side* side = &board.sides[colour]
    cdef bint drawing = not has_patch_to_come(pace) and board.turn.phase != ACTING
    cdef int basics = basic_count(side.hand) + (drawing and board.turn.phase == BASIC_DRAW)
    cdef int playable = basics + drawing + extended_count(side.hand) + basic_count(side.foreign)
    measures[BASICS] = min(basics, 6)
    measures[NO_STRAIGHT] = side.hand[STRAIGHT] == 0
    measures[SHORTAGE] = max((2 if has_patch_to_come(pace) else pace) - playable, 0)
    measures[HELD_LIFTS] = min(side.hand[LIFT], 2)
    measures[HELD_PIERCES] = min(side.hand[PIERCE], 3)
    measures[HELD_FORKS] = min(side.hand[DOUBLE] + side.hand[TRIPLE] + drawing, 3)  # A fork stands in for the draw.
    measures[HELD_FOREIGN] = min(basic_count(side.foreign), 4)


cdef inline void measure_threats(const Board* board, int colour, int pace, const Survey* victim,
                                 int* measures) noexcept nogil:
    cdef int left = FOREIGN_LIMIT - board.turn.foreign_placed
    cdef int allowed = FOREIGN_LIMIT if has_patch_to_come(pace) else min(left, pace)
    cdef int tiles = min(allowed, foreign_tiles(board, colour, STRAIGHT) + foreign_tiles(board, colour, TURN))
    measures[EXPOSED] = board.sides[1 - colour].forked
    measures[BLOCKS_NOW] = min(victim.at_risk, tiles)
    measures[BLOCKS_LATER] = min(victim.blockable, 4)
    measures[KILL] = victim.live <= min(victim.doomed, tiles)


cdef inline void measure(const Board* board, const Garden* garden, int measures[2][MEASURES]) noexcept nogil:
    cdef Survey surveys[2]
    cdef int colour, pace, gain
    for colour in range(2):
        surveys[colour] = survey_of(board, garden, colour)
    for colour in range(2):
        pace = pace_of(board, colour)
        measures[colour][SCORE] = board.sides[colour].score
        measures[colour][TEMPO] = 1
        gain = measure_reach(board, garden, colour, &surveys[colour], RINGS if has_patch_to_come(pace) else pace,
                             measures[colour])
        measure_ends(&surveys[colour], measures[colour])
        measure_hand(board, colour, pace, measures[colour])
        measure_threats(board, colour, pace, &surveys[1 - colour], measures[colour])
        gain += BLOCK_POINTS * measures[colour][BLOCKS_NOW]
        measures[colour][FINISH] = min(max(board.sides[colour].score + gain - garden.limit + 4, 0), 6)


cdef inline float logit_per_point(const Board* board, const Garden* garden) noexcept nogil:
    """Luck still to come grows with the root of the points still to be played for."""
    return 1 / sqrtf(garden.limit + 4 - max(board.sides[0].score, board.sides[1].score))


cdef inline int lead_in(const int* bright, const int* dark, int measures[2][MEASURES], int first,
                        int stop) noexcept nogil:
    cdef int lead = 0, i
    for i in range(first, stop):
        lead += bright[i] * measures[0][i] - dark[i] * measures[1][i]
    return lead


cdef inline void weigh(const Board* board, const Garden* garden, const Weights* weights, int measures[2][MEASURES],
                       float* terms) noexcept nogil:
    cdef const int* bright = &weights.hundredths[pace_of(board, 0)][0]
    cdef const int* dark = &weights.hundredths[pace_of(board, 1)][0]
    cdef float scale = logit_per_point(board, garden) / 100
    terms[0] = scale * lead_in(bright, dark, measures, SCORE, TEMPO)
    terms[1] = scale * lead_in(bright, dark, measures, TEMPO, LAST_END)
    terms[2] = scale * lead_in(bright, dark, measures, LAST_END, BASICS)
    terms[3] = scale * lead_in(bright, dark, measures, BASICS, EXPOSED)
    terms[4] = scale * lead_in(bright, dark, measures, EXPOSED, MEASURES)


cdef inline void write_terms(const Board* board, const Garden* garden, const Weights* weights,
                             float* terms) noexcept nogil:
    cdef int measures[2][MEASURES]
    measure(board, garden, measures)
    weigh(board, garden, weights, measures, terms)


cdef inline float expected_score(const Board* board, const Garden* garden, const Weights* weights) noexcept nogil:
    cdef float terms[TERMS]
    write_terms(board, garden, weights, terms)
    return sigmoid(terms[0] + terms[1] + terms[2] + terms[3] + terms[4])
