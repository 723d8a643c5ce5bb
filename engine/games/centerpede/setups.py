"""Reads and writes the `setup` of a position file."""

from itertools import pairwise
from typing import Any

from trellis.base.errors import quote
from trellis.base.fields import Field
from trellis.games.centerpede.board import PLAYERS, Board, Chain, Colony
from trellis.games.centerpede.cells import BITS, extent, neighbours

DEFAULT_RESERVE = 10
MAX_RESERVE = 1_000_000


def read_board(setup: Field) -> Board:
    fields = setup.entries(["to_move", "actions_left", *PLAYERS])
    used: dict[str, str] = {}
    board = Board(
        _read_colony(fields["white"], used),
        _read_colony(fields["black"], used),
        side=PLAYERS.index(fields["to_move"].choice(PLAYERS, default="white", kind="player")),
        actions_left=fields["actions_left"].integer(1, 2, default=2),
    )
    if board.queen_has_arrived(0) and board.queen_has_arrived(1):
        setup.fail("both Queens have their heads on the enemy homes, h15 and h1, but only one side can have won")
    return board


def write_board(board: Board) -> dict[str, Any] | None:
    """None if `read_board` would refuse the board, as it does once a Queen is removed."""
    setup: dict[str, Any] = {"to_move": PLAYERS[board.side], "actions_left": board.actions_left}
    for player, colony in zip(PLAYERS, board.colonies, strict=True):
        if not colony.queen or colony.reserve > MAX_RESERVE:
            return None
        setup[player] = {
            "queen": list(colony.queen),
            "centerpedes": [list(chain) for chain in colony.centerpedes],
            "workers": list(colony.workers),
            "reserve": colony.reserve,
        }
    return setup


def _read_colony(colony: Field, used: dict[str, str]) -> Colony:
    fields = colony.entries(["queen", "centerpedes", "workers", "reserve"])
    if not fields["queen"].items(len(BITS)):
        fields["queen"].fail('each side needs a Queen: a list of her cells, head first, such as ["h5", "h4"]')
    chains: list[Chain] = []
    for field in [fields["queen"], *fields["centerpedes"].items(len(BITS))]:
        chains.append(_read_chain(field, used, friends={cell for chain in chains for cell in chain}))
    workers = _read_cells(fields["workers"], used)
    return Colony(chains[0], tuple(chains[1:]), workers, fields["reserve"].integer(0, MAX_RESERVE, DEFAULT_RESERVE))


def _read_chain(field: Field, used: dict[str, str], friends: set[str]) -> Chain:
    chain = _read_cells(field, used)
    if not chain:
        field.fail("the chain is empty; a centerpede has at least a head")
    for cell, following in pairwise(chain):
        if following not in neighbours(cell):
            field.fail(f"the chain is broken: {following} does not touch {cell}")
    for index, cell in enumerate(chain):
        for other in neighbours(cell):
            if other in chain[index + 2 :]:
                field.fail(f"the chain touches itself: {cell} touches {other}")
            if other in friends:
                field.fail(f"friendly centerpedes may not touch, but {cell} touches {other} ({used[other]})")
    return chain


def _read_cells(field: Field, used: dict[str, str]) -> tuple[str, ...]:
    """A list of cells. `used` holds the place in the file of every cell read so far."""
    cells = []
    for item in field.items(len(BITS)):
        cell = item.word()
        if cell not in BITS:
            item.fail(f"{quote(cell)} is off the board: {extent(cell)}")
        if cell in used:
            item.fail(f"{cell} is used twice; it is also {used[cell]}")
        used[cell] = item.path
        cells.append(cell)
    return tuple(cells)
