# The static evaluation of CUPS. engine/games/cups/evaluation.py names the terms and holds their weights.

from libc.math cimport logf

from trellis.cext.bits.logistic cimport sigmoid
from trellis.cext.bits.word cimport highest, lowest, popcount
from trellis.cext.game cimport CHANCE, NOBODY, Move
from trellis.cext.games.cups.grid cimport Squares, behind, count, forward, holds, last_square, only, row_bits
from trellis.cext.games.cups.rules cimport (
    PLANT_WINS, PLANTS, ZOMBIE_WINS, ZOMBIES, Board, Variant, empty, open_soil, plants_score, roll,
)


cdef enum:  # The terms
    GRID
    BREAKTHROUGH
    FRONT
    FOLLOWERS
    PLANTED
    SUPPLY
    HORDE
    TEMPO
    FIGHT
    TERMS


cdef struct Weights:
    float grid
    float safety
    float progress
    float waiting
    float support
    float followers
    float planted
    float supply
    float scarcity
    float horde
    float tempo


cdef struct Attack:  # Over the rows that hold a zombie. A row's leader is its foremost zombie.
    float safety  # The chance that no leader wins all its fights
    int fewest_fights
    int waiting  # Leaders on a final square
    float support  # For each follower, its leader's chance
    float followers  # For each follower, its own chance


cdef inline float chance_to_win(int fights) noexcept nogil:
    return <float>1 / (1 << fights)


cdef inline int fights_ahead(const Variant* variant, const Board* board, int plants, int leader, bint free_step
                             ) noexcept nogil:
    """How many fights stand between a leader and the win, if the plants fill its way as well as their cups allow."""
    cdef int distance = variant.columns - 1 - leader, standing = popcount(plants >> leader)
    cdef int cups = board.stash[PLANTS] + (distance >> 1 if board.graveyard[PLANTS] else 0)
    return standing + min(distance - standing - free_step, cups)


cdef inline int fights_behind(int plants, int zombies, int leader) noexcept nogil:
    """What it takes to clear a row of the plants that its leader has passed: more if no zombie is on its way yet."""
    cdef int passed = plants & (1 << leader) - 1
    return popcount(passed) + 1 + (lowest(zombies) > lowest(passed)) if passed else 0


cdef inline Attack measure_attack(const Variant* variant, const Board* board) noexcept nogil:
    cdef Attack attack = Attack(1, variant.columns, 0, 0, 0)
    cdef Squares gaps = forward(board.zombies & ~behind(board.zombies)) & empty(variant, board)
    cdef int row, plants, zombies, leader, follower, fights
    if gaps and board.turn == PLANTS and board.stash[PLANTS]:
        gaps ^= only(last_square(gaps))  # The plants close the foremost gap at once.
    for row in range(variant.rows):
        zombies = row_bits(board.zombies, row)
        if not zombies:
            continue
        plants, leader = row_bits(board.plants, row), highest(zombies)
        fights = fights_ahead(variant, board, plants, leader, holds(gaps, 8 * (leader + 1) + row))
        if not variant.reach_end:
            fights += fights_behind(plants, zombies, leader)
        attack.safety *= 1 - chance_to_win(fights)
        attack.fewest_fights = min(attack.fewest_fights, fights)
        attack.waiting += leader == variant.columns - 1
        zombies ^= 1 << leader
        attack.support += popcount(zombies) * chance_to_win(fights)
        while zombies:
            follower = lowest(zombies)
            attack.followers += chance_to_win(variant.columns - 2 - follower + (plants >> follower + 1 & 1))
            zombies &= zombies - 1
    return attack


cdef inline float weigh_turn(const Variant* variant, const Weights* weights, const Board* board, float* terms
                             ) noexcept nogil:
    """Write the terms as if no fight were on, and return their sum."""
    cdef Attack attack = measure_attack(variant, board)
    cdef float columns = variant.columns, total = 0
    cdef float to_fill = count(open_soil(variant, board) & ~variant.starts) + 1
    cdef float zombies = board.stash[ZOMBIES] + count(board.zombies)
    cdef int term
    terms[GRID] = weights.grid
    terms[BREAKTHROUGH] = weights.safety * logf(<float>0.01 + <float>0.99 * attack.safety)
    terms[FRONT] = weights.progress * (1 - attack.fewest_fights / columns) + weights.waiting * attack.waiting
    terms[FOLLOWERS] = weights.support * attack.support + weights.followers * attack.followers
    terms[PLANTED] = weights.planted * count(board.plants) / (variant.rows * columns)
    terms[SUPPLY] = weights.supply * min(board.stash[PLANTS] / to_fill, <float>1)
    terms[HORDE] = weights.scarcity * columns / (zombies + 2) + weights.horde * logf(zombies)
    terms[TEMPO] = 0 if board.turn == PLANTS else weights.tempo
    terms[FIGHT] = 0
    for term in range(TERMS):
        total += terms[term]
    return total


cdef inline float score_after(const Variant* variant, const Weights* weights, Board board, Move outcome) noexcept nogil:
    cdef float terms[TERMS]
    if roll(variant, &board, outcome) == NOBODY:
        return plants_score(variant, &board)
    return sigmoid(weigh_turn(variant, weights, &board, terms))


cdef inline void weigh(const Variant* variant, const Weights* weights, const Board* board, float* terms) noexcept nogil:
    """A fight is worth the mean of its two ends."""
    cdef float score, total = weigh_turn(variant, weights, board, terms)
    if board.turn == CHANCE:
        score = (score_after(variant, weights, board[0], ZOMBIE_WINS)
                 + score_after(variant, weights, board[0], PLANT_WINS)) / 2
        terms[FIGHT] = logf((score + <float>1e-4) / (1 - score + <float>1e-4)) - total
