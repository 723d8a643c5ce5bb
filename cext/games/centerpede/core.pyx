"""Centerpede, as the searches and Python see it. The work is done in the .pxd files beside this one."""

cimport cython
from libc.stdint cimport uint64_t
from libc.string cimport memset

from trellis.cext.bits.hex cimport AROUND, CELLS, NOWHERE, flipped, mirrored
from trellis.cext.bits.random cimport Rng
from trellis.cext.bits.wide cimport Wide, any_cell, first_cell, has_cell, mix_cells, no_cells, one_cell
from trellis.cext.bits.word cimport mix
from trellis.cext.game cimport FIRST, NOBODY, Game, Move, Outlook, Playout, State
from trellis.cext.games.centerpede.evaluation cimport TERMS, Measures, measure, weigh, write_terms
from trellis.cext.games.centerpede.features cimport SIDE_WORDS, write_features
from trellis.cext.games.centerpede.playout cimport short_playout, uniform_playout
from trellis.cext.games.centerpede.priors cimport write_priors
from trellis.cext.games.centerpede.race cimport measure_race
from trellis.cext.games.centerpede.rules cimport (
    KINDS, MOST_MOVES, REMOVE, SLIDE, STEP_RIGHT, Board, goal_of, kind_of, list_moves, list_targets, lose_if_blocked,
    mark_ends, move_of, piece_of, play_move, set_chains, target_of, targets_of, who_acts,
)
from trellis.cext.games.centerpede.tactics cimport Win, look_ahead, win_in_turn


cdef enum:  # A symmetry's number + 1 is a set of these.
    MIRROR = 1
    SWAP_COLOURS = 2


cdef inline int cell_image(int cell, int changes) noexcept nogil:
    if cell == NOWHERE:
        return NOWHERE
    if changes & MIRROR:
        cell = mirrored(cell)
    return flipped(cell) if changes & SWAP_COLOURS else cell


cdef inline Wide board_image(Wide cells, int changes) noexcept nogil:
    cdef Wide image = no_cells()
    cdef int cell
    while any_cell(cells):
        cell = first_cell(cells)
        cells ^= one_cell(cell)
        image |= one_cell(cell_image(cell, changes))
    return image


cdef add_cells(Wide* board, cells):
    for cell in cells:
        if not 0 <= cell < 256 or not has_cell(CELLS, cell):
            raise ValueError(f"{cell} is not a cell")
        board[0] |= one_cell(cell)


cdef list cells_of(Wide board):
    return [cell for cell in range(256) if has_cell(board, cell)]


cdef list chain_of(const Board* board, int side, int head):
    cdef Wide rest = board.chains[side] ^ one_cell(head)
    cdef int cell = head
    chain = [head]
    while any_cell(AROUND[cell] & rest):
        cell = first_cell(AROUND[cell] & rest)
        rest ^= one_cell(cell)
        chain.append(cell)
    return chain


@cython.final
cdef class Centerpede(Game):
    def __cinit__(self):
        self.state_size = sizeof(Board)
        self.action_count = 256 * KINDS
        self.max_moves = MOST_MOVES
        self.term_count = TERMS
        self.feature_words = 2 * SIDE_WORDS
        self.stage_count = 4
        self.symmetry_count = 3

    def pack(self, colonies, bint black_to_move, bint two_actions):
        """The state with each side's (Queen, other chains, workers, reserve). The chains must obey the rules."""
        cdef Board board
        cdef int side
        memset(&board, 0, sizeof(Board))
        board.side = black_to_move
        board.actions_left = 1 + two_actions
        board.winner = NOBODY
        for side in range(2):
            queen, others, workers, board.reserve[side] = colonies[side]
            add_cells(&board.workers[side], workers)
            for chain in (queen, *others):
                add_cells(&board.chains[side], chain)
                mark_ends(&board, side, chain[0], chain[len(chain) - 1])
            set_chains(&board, side, board.chains[side])
            board.queen[side] = queen[0]
            if board.queen[side] == goal_of(side):
                board.winner = side
        if board.winner == NOBODY:
            lose_if_blocked(&board)
        return self.freeze(&board)

    def unpack(self, bytes state):
        """What `pack` takes. A Queen that was removed has no cells."""
        cdef const Board* board = <const Board*>self.view(state)
        cdef int side
        colonies = []
        for side in range(2):
            chains = {head: chain_of(board, side, head) for head in cells_of(board.heads & board.chains[side])}
            queen = chains.pop(board.queen[side], [])
            colonies.append((queen, list(chains.values()), cells_of(board.workers[side]), board.reserve[side]))
        return colonies, board.side != FIRST, board.actions_left == 2

    def describe(self, bytes state, int move):
        """A legal move's kind ("step", "slide", "grow" or "remove"), its worker's or head's cell, and its target."""
        cdef const Board* board = <const Board*>self.view(state)
        cdef Move moves[MOST_MOVES]
        cdef int i
        for i in range(list_moves(board, moves)):
            if moves[i] == move:
                kind = ("step", "step", "step", "slide", "grow", "remove")[kind_of(move)]
                return kind, piece_of(board, move), target_of(move)
        raise ValueError(f"move {move} is not legal here")

    def race(self, bytes state):
        """The actions that each Queen needs to reach the enemy home, as the evaluation reckons them."""
        cdef int actions[2]
        if self.turn_of(state) == NOBODY:
            raise ValueError("a finished game has no race")
        measure_race(<const Board*>self.view(state), actions)
        return actions[0], actions[1]

    cdef int turn(self, const State* state) noexcept nogil:
        return who_acts(<const Board*>state)

    cdef int owner(self, const State* state) noexcept nogil:
        return (<const Board*>state).side

    cdef float result(self, const State* state) noexcept nogil:
        return (<const Board*>state).winner == FIRST

    cdef int moves(self, const State* state, Move* moves) noexcept nogil:
        return list_moves(<const Board*>state, moves)

    cdef int play(self, State* state, Move move) noexcept nogil:
        return play_move(<Board*>state, move)

    cdef uint64_t hash(self, const State* state) noexcept nogil:
        cdef const Board* board = <const Board*>state
        cdef uint64_t digest = mix(0, <uint64_t>board.reserve[0] << 32 | board.reserve[1])
        digest = mix(digest, board.queen[0] << 16 | board.queen[1] << 8 | board.actions_left << 1 | board.side)
        digest = mix_cells(mix_cells(digest, board.workers[0]), board.workers[1])
        return mix_cells(mix_cells(mix_cells(digest, board.chains[0]), board.chains[1]), board.heads)

    cdef Playout playout(self, const State* state, Rng* rng) noexcept nogil:
        return uniform_playout(<const Board*>state, rng)

    cdef Playout guided_playout(self, const State* state, Rng* rng) noexcept nogil:
        return short_playout(<const Board*>state, rng)

    cdef void terms(self, const State* state, float* terms) noexcept nogil:
        write_terms(<const Board*>state, terms)

    cdef int candidates(self, const State* state, Move* moves) noexcept nogil:
        cdef Win win = win_in_turn(<const Board*>state)
        if win.actions:
            moves[0] = win.move
            return 1
        return self.moves(state, moves)

    cdef void priors(self, const State* state, const Move* moves, int count, float* priors) noexcept nogil:
        write_priors(<const Board*>state, moves, count, priors)

    cdef int forcing(self, const State* state, Move* moves) noexcept nogil:
        cdef const Board* board = <const Board*>state
        return list_targets(targets_of(board, board.side, REMOVE), REMOVE, moves)

    cdef void outlook(self, const State* state, Outlook* outlook) noexcept nogil:
        look_ahead(<const Board*>state, outlook)

    cdef void features(self, const State* state, uint64_t* words) noexcept nogil:
        cdef float terms[TERMS]
        self.features_and_terms(state, words, terms)

    cdef void features_and_terms(self, const State* state, uint64_t* words, float* terms) noexcept nogil:
        cdef Measures sides[2]
        measure(<const Board*>state, sides)
        write_features(<const Board*>state, sides, words)
        weigh(<const Board*>state, sides, terms)

    cdef int stage(self, const State* state) noexcept nogil:
        cdef const Board* board = <const Board*>state
        return 2 * board.side + board.actions_left - 1

    cdef bint reflect(self, const State* state, int symmetry, State* image) noexcept nogil:
        cdef Board board = (<const Board*>state)[0]
        cdef Board* result = <Board*>image
        cdef int changes = symmetry + 1, side, head
        cdef bint swapped = changes >= SWAP_COLOURS
        cdef Wide heads
        memset(result, 0, sizeof(Board))
        for side in range(2):
            result.workers[side ^ swapped] = board_image(board.workers[side], changes)
            set_chains(result, side ^ swapped, board_image(board.chains[side], changes))
            result.reserve[side ^ swapped] = board.reserve[side]
            result.queen[side ^ swapped] = cell_image(board.queen[side], changes)
            heads = board.heads & board.chains[side]
            while any_cell(heads):
                head = first_cell(heads)
                heads ^= one_cell(head)
                mark_ends(result, side ^ swapped, cell_image(head, changes), cell_image(board.other_end[head], changes))
        result.side = board.side ^ swapped
        result.actions_left = board.actions_left
        result.winner = NOBODY if board.winner == NOBODY else board.winner ^ swapped
        return swapped

    cdef Move reflect_move(self, const State* state, int symmetry, Move move) noexcept nogil:
        cdef int changes = symmetry + 1, kind = kind_of(move)
        if kind < SLIDE and changes & MIRROR:
            kind = STEP_RIGHT - kind
        return move_of(kind, cell_image(target_of(move), changes))
