"""Creepers. The rules are in the creepers_*.pxd files, each with one job; creepers_state.pxd is the place to start."""

cimport cython
from libc.stdint cimport uint8_t, uint64_t
from libc.string cimport memset

from trellis.cext.bits.square cimport FIELDS, OUTSIDE, neighbour
from trellis.cext.bits.wide cimport Wide, mix_cells, one_cell
from trellis.cext.game cimport Game, Move, State
from trellis.cext.games.creepers_ends cimport find_ends, is_live
from trellis.cext.games.creepers_moves cimport list_moves
from trellis.cext.games.creepers_play cimport make_move, toggle_tile
from trellis.cext.games.creepers_state cimport (
    ACTION_COUNT, DARK_WON, DRAWS, END_TURN, KINDS, MAX_ENDS, OPENING, REMOVALS, SHAPES, STONE_MOVES, Board, End,
    Garden, Side, colour_of, end_at, entry_of, heading_of, level_of, set_stone, shape_of, target_of, tile_at, who_acts,
)
from trellis.cext.games.creepers_turn cimport begin_turn, check_end, drawing_colour, enter_phase, fills_mixed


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

    def __cinit__(self, int limit, points, solid, sticks, starts):
        cdef Garden* garden = &self.garden
        cdef int field, heading, colour
        garden.limit = limit
        for field in range(FIELDS + 1):
            for heading in range(4):
                garden.beyond[field][heading] = neighbour(field, heading)
        for field in range(FIELDS):
            garden.points[field] = points[field]
            if field in solid:
                garden.is_solid[field] = True
                garden.solid |= one_cell(field)
        for colour in range(2):
            garden.starts[colour] = packed_end(starts[colour])
            for i in range(2):
                garden.sticks[colour][i] = checked(sticks[colour][i], FIELDS) if sticks[colour] else OUTSIDE
        self.state_size = sizeof(Board)
        self.action_count = ACTION_COUNT
        self.max_moves = (7 + 3) * MAX_ENDS + 2 * FIELDS + 3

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

    cdef int turn(self, const State* state) noexcept nogil:
        return who_acts(board_of(state))

    cdef int owner(self, const State* state) noexcept nogil:
        return board_of(state).turn.mover

    cdef float result(self, const State* state) noexcept nogil:
        return 0.5 * (board_of(state).turn.phase - DARK_WON)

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
