"""A board as the `setup` of a position file: who is to move, the cells of each sort of piece, and the fields.

    {"to_move": "black", "pieces": {"white king": ["a1"], "black pawn": ["b2", "c3"]}, "reserve": {"white": 3}}

What a setup leaves out is as at the start of the game, except that `pieces`, if given, lists all of them.
"""

from enum import Enum
from typing import Any

from trellis.base import fields
from trellis.base.errors import quote
from trellis.kit.board import Board
from trellis.kit.cells import Cell, Cells
from trellis.kit.fields import Slot
from trellis.kit.grid import Grid
from trellis.kit.layout import Field, Layout


def write(board: Board) -> dict[str, Any]:
    layout = board._layout
    setup: dict[str, Any] = {"to_move": layout.players[board.mover]}
    if layout.has_chance:
        setup["chance"] = board._chance
    setup["pieces"] = {name: _names(cells) for name, cells in pieces_on(board).items() if cells}
    setup |= {field.name: _written(board, field) for field in layout.own_fields}
    if board.passes:
        setup["passes"] = board.passes
    if layout.can_eliminate and board._eliminated:
        setup["eliminated"] = _named(layout, board._eliminated)
    if board._winners:
        setup["winners"] = _named(layout, board._winners)
        setup |= {"ending": layout.endings[board._ending]} if board._ending else {}
    return setup


def read(setup: fields.Field, board: Board) -> None:
    """Change the board of the game's start into that of a setup."""
    layout = board._layout
    keys = ["to_move", "pieces", "passes", "winners", "ending", *(["chance"] * layout.has_chance)]
    keys += ["eliminated"] * layout.can_eliminate
    given = setup.entries([*keys, *(field.name for field in layout.own_fields)])
    board._mover = layout.players.index(given["to_move"].choice(layout.players, layout.players[board.mover], "player"))
    board._passes = given["passes"].integer(0, 9, default=0)
    if layout.has_chance:
        board._chance = given["chance"].flag(board._chance)
    if not given["pieces"].missing:
        board.remove(board.grid.all)
        sorts = layout.sorts()
        for name, listed in given["pieces"].entries(sorts, kind="piece").items():
            cells = _cells(listed, board.grid)
            if taken := cells & board.occupied:
                listed.fail(f"{taken.first.name} holds another piece already")
            board.put(cells, sorts[name][1], sorts[name][0])
    for field in layout.own_fields:
        if not given[field.name].missing:
            _read_field(given[field.name], board, field)
    winners = _bits(layout, given["winners"])
    if layout.can_eliminate:
        board._eliminated = _bits(layout, given["eliminated"])
        if not winners and (board.is_eliminated(board.mover) or board._sides_left() in layout.sides):
            given["eliminated"].fail("the player to move, and one of another side, must still be in the game")
    if winners:
        ending = given["ending"]
        board._winners, board._chance = sum(side for side in layout.sides if side & winners), False
        board._ending = layout.endings.index(ending.text()) if ending.value in layout.endings else 0


def pieces_on(board: Board) -> dict[str, Cells]:
    """The cells of each sort of piece."""
    return {
        name: board[piece] if owner is None else board[piece] & board.of(owner)
        for name, (owner, piece) in board._layout.sorts().items()
    }


def choice_name(choice: object) -> str:
    return (choice.name if isinstance(choice, Enum) else str(choice)).lower()


def places(layout: Layout, field: Field) -> dict[str, Any]:
    """The index of each item of an array, by its key in a setup."""
    if field.shape == "cells":
        return dict(layout.grid.named)
    return {name: number for number, name in enumerate(layout.players)}


def _contenders(layout: Layout) -> tuple[str, ...]:
    """One player alone loses to chance, or shares a draw with it."""
    return (*layout.players, "chance") if len(layout.players) == 1 else layout.players


def _named(layout: Layout, bits: int) -> list[str]:
    return [name for number, name in enumerate(_contenders(layout)) if bits >> number & 1]


def _bits(layout: Layout, given: fields.Field) -> int:
    names = _contenders(layout)
    return sum({1 << names.index(name.choice(names, kind="player")) for name in given.items(6)})


def _written(board: Board, field: Field) -> Any:
    value = getattr(board, field.name)
    if field.shape == "one":
        return _as_json(value, field.slot)
    if field.shape == "items":
        return [_as_json(item, field.slot) for item in value]
    items = {name: value[index] for name, index in places(board._layout, field).items()}
    blank = field.slot.start
    wanted = (
        name for name, item in items.items() if field.shape == "players" or (item if blank is None else item != blank)
    )
    return {name: _as_json(items[name], field.slot) for name in wanted}


def _as_json(value: Any, slot: Slot) -> Any:
    if slot.kind == "cell":
        return value.name
    return _names(value) if slot.kind == "cells" else choice_name(value) if slot.kind == "choice" else value


def _read_field(given: fields.Field, board: Board, field: Field) -> None:
    layout = board._layout
    if field.shape == "one":
        setattr(board, field.name, _item(given, field.slot, board.grid))
    elif field.shape == "items":
        if len(items := given.items(field.size)) != field.size:
            given.fail(f"expected {field.size} items, not {len(items)}")
        for number, item in enumerate(items):
            getattr(board, field.name)[number] = _item(item, field.slot, board.grid)
    else:
        if field.shape == "cells":  # A cell that is not listed has the declared value.
            vars(board)[field.name] = getattr(layout.blank(), field.name)
        indices = places(layout, field)
        for name, item in given.entries(indices, kind=field.shape[:-1]).items():
            if not item.missing:
                getattr(board, field.name)[indices[name]] = _item(item, field.slot, board.grid)


def _item(given: fields.Field, slot: Slot, grid: Grid) -> Any:
    if slot.kind == "number":
        return given.integer(slot.low, slot.high)
    if slot.kind == "flag":
        return given.flag(slot.start)
    if slot.kind == "choice":
        named = {choice_name(choice): choice for choice in slot.choices}
        return named[fields.Field(choice_name(given.value), given.path).choice(named)]
    if slot.kind == "cells":
        return _cells(given, grid)
    return grid.nowhere if given.missing or given.value == grid.nowhere.name else _cell(given, grid)


def _cells(given: fields.Field, grid: Grid) -> Cells:
    """A list of names, or one string of them."""
    if isinstance(given.value, str):
        given = fields.Field(given.value.replace(",", " ").split(maxsplit=2 * len(grid.named)), given.path)
    found = grid.none
    for item in given.items(len(grid.named)):
        if (cell := _cell(item, grid)) in found:
            item.fail(f"{cell.name} is listed twice")
        found |= cell
    return found


def _cell(given: fields.Field, grid: Grid) -> Cell:
    name = fields.Field(str(given.value) if type(given.value) is int else given.value, given.path).word()
    return grid.named.get(name) or given.fail(f"the board has no cell {quote(name)}")


def _names(cells: Cells) -> list[str]:
    return [cell.name for cell in sorted(cells, key=lambda cell: (cell.column, cell.row))]
