# Creepers: the state, and how tiles, ends and moves are numbered. A colour is a player's number: bright is the first.

from libc.stdint cimport int8_t, uint8_t, uint16_t, uint64_t

from trellis.cext.bits.square cimport FIELDS, OUTSIDE
from trellis.cext.bits.wide cimport Wide
from trellis.cext.game cimport CHANCE, NOBODY, Move

cdef enum:
    TOP_SCORE = 50
    FORKING_SCORE = 8  # Once a score has reached this, forking is forced and no longer earns points.
    FOREIGN_LIMIT = 2  # Tiles of the other colour in one turn
    MAX_ENDS = 91  # The start and the exits of all 70 tiles, since a setup need not connect them
    MAX_PLACEMENTS = (7 + 3) * MAX_ENDS  # The shapes for an own end, and for one of the other colour

cdef enum:  # Points besides the field's
    UPPER_POINTS = 1
    FORK_POINTS = 3
    PIERCE_POINTS = 4
    BLOCK_POINTS = 4
    STICK_POINTS = 10

cdef enum:  # Levels
    LOWER = 0
    UPPER = 1

cdef enum:  # Kinds of tile, as they are drawn and held. The first two are the basic ones.
    STRAIGHT = 0
    TURN = 1
    LIFT = 2
    PIERCE = 3
    DOUBLE = 4
    TRIPLE = 5
    KINDS = 6

cdef enum:  # Shapes: a tile as it is laid. Those up to 7 are sets of exits, the sum of these three.
    LEFT = 1
    AHEAD = 2
    RIGHT = 4
    LIFTING = 8
    PIERCING = 9
    SHAPES = 10

cdef enum:  # Sets of shapes, one bit for each
    STRAIGHTS = 1 << AHEAD
    TURNS = 1 << LEFT | 1 << RIGHT
    DOUBLES = 1 << (LEFT + AHEAD) | 1 << (LEFT + RIGHT) | 1 << (AHEAD + RIGHT)
    TRIPLES = 1 << (LEFT + AHEAD + RIGHT)
    LIFTS = 1 << LIFTING
    PIERCES = 1 << PIERCING
    FORKS = DOUBLES | TRIPLES
    PLAIN = STRAIGHTS | TURNS | FORKS

cdef enum:  # Moves. Those below STONE_MOVES are placements.
    STONE_MOVES = 8 * FIELDS * SHAPES  # + FIELDS * which of the mover's stones + the field that it goes to
    REMOVALS = STONE_MOVES + 2 * FIELDS  # + which of the other colour's stones
    END_TURN = REMOVALS + 2
    TAKE_OWN = END_TURN + 1
    TAKE_MIXED = TAKE_OWN + 1
    DRAWS = TAKE_MIXED + 1  # + the kind
    ACTION_COUNT = DRAWS + KINDS

cdef enum:  # Phases
    TAKING = 0
    ACTING = 1
    OPENING = 2  # Chance acts from here on,
    BASIC_DRAW = 3
    EXTENDED_DRAW = 4
    REFILLING = 5
    DARK_WON = 6  # and nobody from here on. These three count bright's half points.
    DRAWN = 7
    BRIGHT_WON = 8


ctypedef uint16_t End  # 8 * target + 4 * level + heading. No two exits share a number, whatever their colours.
ctypedef uint8_t Tile  # 128 * colour + 64 * the level it was entered from + 16 * heading + shape; 0 for none


cdef struct Garden:  # The options, as tables
    Wide solid  # Walls and greenhouses
    Wide worth[6]  # The fields with at least this many points
    uint8_t barred[FIELDS + 1][2]  # By level: solid fields on the lower one, and OUTSIDE on both
    int8_t points[FIELDS + 1]
    uint8_t beyond[FIELDS + 1][4]  # The next field in each heading
    uint8_t sticks[2][2]  # Each colour's two fields, or OUTSIDE
    uint8_t stick_steps[2][2][FIELDS + 1]  # From each field to each of them, along files and ranks
    End starts[2]
    int limit


cdef struct Side:  # Tiles are counted by kind.
    uint8_t score
    uint8_t stones[2]  # In rising order, with OUTSIDE for one that is off the board
    uint8_t pool[KINDS]
    uint8_t hand[KINDS]
    uint8_t foreign[2]  # The other colour's tiles in this hand
    uint8_t patch[2]  # Face up in the own patch
    uint8_t mixed[2]  # This colour's share of the mixed patch
    uint8_t forked
    uint8_t sticks_scored


cdef struct Turn:  # All zero but `mover` and `phase` once acting is over, except for `took_mixed` while refilling
    uint8_t mover
    uint8_t phase
    uint8_t actions  # With none left, the step is the bonus tile.
    uint8_t bonus  # Whether every action so far was spent on a tile
    uint8_t foreign_placed
    uint8_t must_fork
    uint8_t took_mixed


cdef struct Board:
    # The first 64 bytes stand for the whole position, so only they are hashed.
    uint64_t tiles_key
    Side sides[2]
    Turn turn
    uint8_t eight_reached
    uint8_t drawn_first  # The colour dealt first: bright, except in an image with the colours swapped
    uint8_t padding

    Tile tiles[FIELDS + 1][2]  # By field and level
    uint8_t end_count[2]
    End ends[2][MAX_ENDS]  # In rising order, then zeros
    Wide laid[2][2]  # The fields with a tile, by colour and level


cdef inline End end_at(int target, int level, int heading) noexcept nogil:
    return 8 * target + 4 * level + heading


cdef inline int target_of(End end) noexcept nogil:
    return end >> 3


cdef inline int level_of(End end) noexcept nogil:
    return end >> 2 & 1


cdef inline int heading_of(End end) noexcept nogil:
    return end & 3


cdef inline Tile tile_at(End end, int colour, int shape) noexcept nogil:
    return colour << 7 | (end & 7) << 4 | shape


cdef inline End entry_of(Tile tile, int field) noexcept nogil:
    """The exit that leads into a tile."""
    return 8 * field + (tile >> 4 & 7)


cdef inline int colour_of(Tile tile) noexcept nogil:
    return tile >> 7


cdef inline int shape_of(Tile tile) noexcept nogil:
    return tile & 15


cdef inline int kind_of(int shape) noexcept nogil:
    return 0x3254414010ULL >> 4 * shape & 15  # One digit for each shape


cdef inline bint is_fork(int shape) noexcept nogil:
    return FORKS >> shape & 1


cdef inline int exits_of(int shape, int heading) noexcept nogil:
    """The headings of the exits of a shape that is entered with `heading`, one bit for each."""
    cdef int relative = 0x2776543210ULL >> 4 * shape & 15  # A lift has all three, a pierce the middle one.
    return 17 * relative >> (1 - heading & 3) & 15


cdef inline Move placement(End end, int shape) noexcept nogil:
    return SHAPES * end + shape


cdef inline Move stone_move(int stone, int field) noexcept nogil:
    return STONE_MOVES + FIELDS * stone + field


cdef inline int who_acts(const Board* board) noexcept nogil:
    if board.turn.phase <= ACTING:
        return board.turn.mover
    return CHANCE if board.turn.phase <= REFILLING else NOBODY


cdef inline bint has_stone(const Side* side, int field) noexcept nogil:
    return (side.stones[0] == field) | (side.stones[1] == field)


cdef inline void set_stone(Side* side, int stone, int field) noexcept nogil:
    cdef int other = side.stones[1 - stone]
    side.stones[0] = min(field, other)
    side.stones[1] = max(field, other)


cdef inline bint has_spare_stone(const Side* side) noexcept nogil:
    return side.stones[1] == OUTSIDE


cdef inline int basic_count(const uint8_t* counts) noexcept nogil:
    return counts[STRAIGHT] + counts[TURN]


cdef inline int extended_count(const uint8_t* counts) noexcept nogil:
    return counts[LIFT] + counts[PIERCE] + counts[DOUBLE] + counts[TRIPLE]


cdef inline bint is_full(const uint8_t* pair) noexcept nogil:
    return basic_count(pair) == 2
