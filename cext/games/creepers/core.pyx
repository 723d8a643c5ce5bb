"""Creepers. The rules are in the .pxd files beside this one, each with one job."""

cimport cython
from libc.stdint cimport uint8_t, uint64_t
from libc.string cimport memset

from trellis.cext.bits.random cimport Rng
from trellis.cext.bits.square cimport FIELDS, OUTSIDE, neighbour, steps_between
from trellis.cext.bits.wide cimport Wide, mix_cells, one_cell
from trellis.cext.game cimport NEVER, Game, Move, Outlook, Playout, State, know_nothing
from trellis.cext.games.creepers.ends cimport find_ends, is_live
from trellis.cext.games.creepers.evaluation cimport (
    MEASURES, PACES, TERMS, Weights, logit_per_point, measure, pace_of, weigh, write_terms,
)
from trellis.cext.games.creepers.features cimport FEATURE_WORDS, STAGES, stage_of, write_features
from trellis.cext.games.creepers.moves cimport list_moves
from trellis.cext.games.creepers.play cimport make_move, toggle_tile
from trellis.cext.games.creepers.playout cimport play_at_random, play_out_turn, result_of
from trellis.cext.games.creepers.policy cimport rate_moves
from trellis.cext.games.creepers.state cimport (
    ACTING, ACTION_COUNT, DRAWS, END_TURN, KINDS, LOWER, MAX_PLACEMENTS, OPENING, REMOVALS, SHAPES, STONE_MOVES, UPPER,
    Board, End, Garden, Side, colour_of, end_at, entry_of, heading_of, level_of, set_stone, shape_of, target_of,
    tile_at, who_acts,
)
from trellis.cext.games.creepers.symmetry cimport Symmetry, map_board, map_move, preserves
from trellis.cext.games.creepers.tactics cimport list_scoring_moves, winning_move
from trellis.cext.games.creepers.turn cimport begin_turn, check_end, drawing_colour, enter_phase, fills_mixed


cdef inline const Board* board_of(const State* state) noexcept nogil:
    return <const Board*>state


cdef int checked(int number, int bound) except -1:
    if not 0 <= number < bound:
        raise ValueError(f"{number} is not below {bound}")
    return number


cdef End packed_end(end) except? 0:
    target, level, heading = end
    return end_at(checked(target, FIELDS), checked(level, 2), checked(heading, 4))


cdef tuple unpacked_end(End end):
    return target_of(end), level_of(end), heading_of(end)


cdef pack_counts(uint8_t* counts, int kinds, given):
    for kind in range(kinds):
        counts[kind] = given[kind]


cdef list unpacked_counts(const uint8_t* counts, int kinds):
    return [counts[kind] for kind in range(kinds)]


cdef pack_side(Side* side, given):
    side.score, side.forked, side.sticks_scored = given["score"], given["forked"], given["sticks_scored"]
    side.stones[0] = side.stones[1] = OUTSIDE
    for field in given["stones"]:
        set_stone(side, 1, checked(field, FIELDS))
    pack_counts(side.pool, KINDS, given["pool"])
    pack_counts(side.hand, KINDS, given["hand"])
    pack_counts(side.foreign, 2, given["foreign"])
    pack_counts(side.patch, 2, given["patch"])
    pack_counts(side.mixed, 2, given["mixed"])


cdef dict unpacked_side(const Side* side):
    return {
        "score": side.score,
        "forked": <bint>side.forked,
        "sticks_scored": <bint>side.sticks_scored,
        "stones": [field for field in unpacked_counts(side.stones, 2) if field != OUTSIDE],
        "pool": unpacked_counts(side.pool, KINDS),
        "hand": unpacked_counts(side.hand, KINDS),
        "foreign": unpacked_counts(side.foreign, 2),
        "patch": unpacked_counts(side.patch, 2),
        "mixed": unpacked_counts(side.mixed, 2),
    }


@cython.final
cdef class Creepers(Game):
    """To Python an end is (target, level, heading), and a tile (colour, level, shape, the exit that leads into it)."""

    cdef Garden garden
    cdef Weights weights
    cdef Symmetry symmetries[7]

    def __cinit__(self, int limit, points, solid, sticks, starts, weights):
        cdef Garden* garden = &self.garden
        cdef int field, heading, colour
        garden.limit = limit
        garden.barred[OUTSIDE][LOWER] = garden.barred[OUTSIDE][UPPER] = True
        for field in range(FIELDS + 1):
            for heading in range(4):
                garden.beyond[field][heading] = neighbour(field, heading)
        for field in range(FIELDS):
            garden.points[field] = points[field]
            for least in range(min(points[field], 5) + 1):
                garden.worth[least] |= one_cell(field)
            if field in solid:
                garden.barred[field][LOWER] = True
                garden.solid |= one_cell(field)
        for colour in range(2):
            garden.starts[colour] = packed_end(starts[colour])
            for i in range(2):
                garden.sticks[colour][i] = checked(sticks[colour][i], FIELDS) if sticks[colour] else OUTSIDE
                for field in range(FIELDS):
                    garden.stick_steps[colour][i][field] = steps_between(field, garden.sticks[colour][i])
        self.state_size = sizeof(Board)
        self.action_count = ACTION_COUNT
        self.max_moves = MAX_PLACEMENTS + END_TURN + 1 - STONE_MOVES
        self.term_count = TERMS
        self.feature_words = FEATURE_WORDS
        self.stage_count = STAGES
        for pace in range(PACES):
            self.weights.hundredths[pace] = [round(100 * row[pace]) for row in weights]
        self.find_symmetries()

    cdef find_symmetries(self):
        cdef Symmetry symmetry
        for motion in range(1, 8):
            for swaps in range(2):  # The starts differ, so at most one of the two fits.
                symmetry.motion, symmetry.swaps = motion, swaps
                if preserves(&self.garden, symmetry):
                    self.symmetries[self.symmetry_count] = symmetry
                    self.symmetry_count += 1

    def pack(self, sides, tiles, int mover, *, bint opening=False, bint first_turn=False, bint eight_reached=False):
        """The state before the opening draws, or at the start of a turn. The caller has checked the position."""
        cdef Board board
        cdef End entry
        memset(&board, 0, sizeof(Board))
        for colour in range(2):
            pack_side(&board.sides[colour], sides[colour])
        for colour, level, shape, end in tiles:
            entry = packed_end(end)
            toggle_tile(&board, target_of(entry), checked(level, 2),
                        tile_at(entry, checked(colour, 2), checked(shape, SHAPES)))
        for colour in range(2):
            find_ends(&board, &self.garden, colour)
        board.eight_reached = eight_reached
        if opening:
            enter_phase(&board, checked(mover, 2), OPENING)
        else:
            board.turn.mover = 1 - checked(mover, 2)
            if not check_end(&board, &self.garden):
                begin_turn(&board, mover, 2 if first_turn else 3)
        return self.freeze(&board)

    def sides_of(self, bytes state):
        cdef const Board* board = board_of(self.view(state))
        return unpacked_side(&board.sides[0]), unpacked_side(&board.sides[1])

    def tiles_of(self, bytes state):
        cdef const Board* board = board_of(self.view(state))
        tiles = []
        for level in range(2):
            for field in range(FIELDS):
                tile = board.tiles[field][level]
                if tile:
                    tiles.append((colour_of(tile), level, shape_of(tile), unpacked_end(entry_of(tile, field))))
        return tiles

    def ends_of(self, bytes state):
        """The colour of each end, the end, and whether it is live."""
        cdef const Board* board = board_of(self.view(state))
        ends = []
        for colour in range(2):
            for i in range(board.end_count[colour]):
                end = board.ends[colour][i]
                ends.append((colour, unpacked_end(end), is_live(board, &self.garden, colour, end)))
        return ends

    def progress_of(self, bytes state):
        """How far the turn has got. `drawing` and `fills_mixed` mean something only at a chance step."""
        cdef const Board* board = board_of(self.view(state))
        return dict(board.turn, eight_reached=board.eight_reached, drawing=drawing_colour(board),
                    fills_mixed=fills_mixed(board))

    def describe(self, bytes state, int move):
        """A legal move as a word and its details."""
        cdef const Board* board = board_of(self.view(state))
        cdef int mover = board.turn.mover
        if checked(move, ACTION_COUNT) < STONE_MOVES:
            return "tile", (move % SHAPES, *unpacked_end(move // SHAPES))
        if move < REMOVALS:
            origin, field = board.sides[mover].stones[(move - STONE_MOVES) // FIELDS], (move - STONE_MOVES) % FIELDS
            return ("place", (field,)) if origin == OUTSIDE else ("move", (origin, field))
        if move < END_TURN:
            return "remove", (board.sides[1 - mover].stones[move - REMOVALS],)
        return ("draw", (move - DRAWS,)) if move >= DRAWS else (("end", "own", "mixed")[move - END_TURN], ())

    def measures_of(self, bytes state):
        """What the evaluation is made of: each colour's pace and measures, and the logit of a point."""
        cdef const Board* board = board_of(self.view(state))
        cdef int measures[2][MEASURES]
        measure(board, &self.garden, measures)
        return [pace_of(board, 0), pace_of(board, 1)], measures, logit_per_point(board, &self.garden)

    cdef int turn(self, const State* state) noexcept nogil:
        return who_acts(board_of(state))

    cdef int owner(self, const State* state) noexcept nogil:
        return board_of(state).turn.mover

    cdef float result(self, const State* state) noexcept nogil:
        return result_of(board_of(state))

    cdef int moves(self, const State* state, Move* moves) noexcept nogil:
        return list_moves(board_of(state), &self.garden, moves)

    cdef int play(self, State* state, Move move) noexcept nogil:
        make_move(<Board*>state, &self.garden, move)
        return who_acts(board_of(state))

    cdef uint64_t hash(self, const State* state) noexcept nogil:
        return mix_cells(mix_cells(0, (<const Wide*>state)[0]), (<const Wide*>state)[1])

    cdef void odds(self, const State* state, const Move* outcomes, int count, double* odds) noexcept nogil:
        cdef const Side* side = &board_of(state).sides[drawing_colour(board_of(state))]
        cdef int total = 0, i
        for i in range(count):
            total += side.pool[outcomes[i] - DRAWS]
        for i in range(count):
            odds[i] = <double>side.pool[outcomes[i] - DRAWS] / total

    cdef Playout playout(self, const State* state, Rng* rng) noexcept nogil:
        cdef Board board = board_of(state)[0]
        return play_at_random(&board, &self.garden, rng)

    cdef Playout guided_playout(self, const State* state, Rng* rng) noexcept nogil:
        cdef Board board = board_of(state)[0]
        return play_out_turn(&board, &self.garden, &self.weights, rng)

    cdef void terms(self, const State* state, float* terms) noexcept nogil:
        write_terms(board_of(state), &self.garden, &self.weights, terms)

    cdef int candidates(self, const State* state, Move* moves) noexcept nogil:
        cdef int win = winning_move(board_of(state), &self.garden) if board_of(state).turn.phase == ACTING else -1
        if win < 0:
            return list_moves(board_of(state), &self.garden, moves)
        moves[0] = win
        return 1

    cdef void priors(self, const State* state, const Move* moves, int count, float* priors) noexcept nogil:
        rate_moves(board_of(state), &self.garden, moves, count, priors)

    cdef int forcing(self, const State* state, Move* moves) noexcept nogil:
        return list_scoring_moves(board_of(state), &self.garden, moves) if board_of(state).turn.phase == ACTING else 0

    cdef void outlook(self, const State* state, Outlook* outlook) noexcept nogil:
        know_nothing(outlook)
        if board_of(state).turn.phase == ACTING and winning_move(board_of(state), &self.garden) >= 0:
            outlook.winner = board_of(state).turn.mover
            outlook.soonest[1 - outlook.winner] = NEVER

    cdef void features(self, const State* state, uint64_t* words) noexcept nogil:
        cdef float terms[TERMS]
        self.features_and_terms(state, words, terms)

    cdef void features_and_terms(self, const State* state, uint64_t* words, float* terms) noexcept nogil:
        cdef int measures[2][MEASURES]
        measure(board_of(state), &self.garden, measures)
        write_features(board_of(state), &self.garden, measures, words)
        weigh(board_of(state), &self.garden, &self.weights, measures, terms)

    cdef int stage(self, const State* state) noexcept nogil:
        return stage_of(board_of(state))

    cdef bint reflect(self, const State* state, int symmetry, State* image) noexcept nogil:
        map_board(board_of(state), &self.garden, self.symmetries[symmetry], <Board*>image)
        return self.symmetries[symmetry].swaps

    cdef Move reflect_move(self, const State* state, int symmetry, Move move) noexcept nogil:
        return map_move(board_of(state), self.symmetries[symmetry].motion, move)
