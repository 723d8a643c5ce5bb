"""What the engine asks of a game's rules. The interpreter runs these functions, and the compiler translates them."""

from collections.abc import Mapping, MutableSequence
from itertools import accumulate, pairwise
from typing import Any

from trellis.kit.board import Board
from trellis.kit.cells import Cells
from trellis.kit.fields import PerCell
from trellis.kit.game import BoardGame
from trellis.kit.layout import Field, Layout
from trellis.kit.marks import tabulated
from trellis.kit.moves import Move

Game = BoardGame[Any]
MOST_SKIPS = 100  # Of turns in a row without a step
_LIBERTIES = "one liberty", "two liberties"
_STACK_PLANES = 16  # For all players together
_COARSE_STEP = 8
_PLANE_BITS = 1024  # About so many features are spent on each field that has a value for each cell.


def take_step(game: Game, board: Board, move: Move, by_chance: bool, can_pass: bool) -> None:
    board._begin_step(stays=by_chance)
    if can_pass and not by_chance:
        board._count_pass(move._family.verb == "pass")
    _expect_nothing(game.apply(board, move))  # type: ignore[func-returns-value]
    _expect_nothing(game.after(board, move))  # type: ignore[func-returns-value]
    board._end_step()


def skip_turn(game: Game, board: Board) -> None:
    board._begin_step(stays=False)
    _expect_nothing(game.blocked(board))  # type: ignore[func-returns-value]
    board._end_step()


def end_by_repetition(game: Game, board: Board) -> None:
    board._begin_step(stays=True)
    game.repeated(board)
    board.draw()
    board._end_step()


def write_terms(game: Game, board: Board, terms: MutableSequence[float]) -> None:
    """From the first player's side."""
    logits = game.evaluate(board)
    if (
        not isinstance(logits, Mapping)
        or len(logits) != len(game.terms)
        or any(key not in logits for key in game.terms)
    ):
        raise TypeError("evaluate() must return a dict with the keys of `terms`")
    for index, name in enumerate(game.terms):
        terms[index] = logits[name] * (-1.0 if board.mover else 1.0)


def write_points(game: Game, board: Board, points: MutableSequence[float]) -> None:
    scores = board._scores()
    for player in range(len(game.players)):
        points[player] = 1.0 * scores[player]


def write_features(game: Game, board: Board, planes: MutableSequence[Cells], levels: MutableSequence[int]) -> int:
    """Fill in the zeroed planes and levels that `plane_names` and `level_count` tell of. Count those of pieces."""
    plane = count = 0
    for field in board._layout.own_fields:
        value, size = getattr(board, field.name), _planes_of(board._layout, field)
        if field.shape == "cells":
            for cell in board.grid.all if size else ():
                level = _level(field, value[cell], size + 1)
                if level:
                    planes[plane + level - 1] |= cell
        else:
            for index in range(field.size):
                item = value if field.shape == "one" else value[index]
                if size:
                    planes[plane + index] = item
                elif _is_wide(field):
                    levels[count + index] = max(item - _floor(field), 0) % 64
                    levels[count + field.size + index] = min(max(item - _floor(field), 0) // _COARSE_STEP, 63)
                else:
                    levels[count + index] = _level(field, item, 64)
            count += 0 if size else field.size * (1 + _is_wide(field))
        plane += size
    levels[count] = board.passes
    if board._layout.can_eliminate:
        levels[count + 1] = board._eliminated
    pieces = game.planes(board)
    for index, cells in enumerate(pieces):
        planes[plane + index] = cells
    if board._layout.has_liberties:
        _write_liberties(game, board, planes, plane + len(pieces))
    if board._layout.has_territory:
        _write_territories(game, board, planes, plane + len(pieces))
    if board._layout.stacks is not None:
        _write_stacks(game, board, getattr(board, board._layout.stacks.name), planes, plane + len(pieces))
    return len(pieces) + len(derived_plane_names(board._layout))


def _write_liberties(game: Game, board: Board, planes: MutableSequence[Cells], first: int) -> None:
    for player in range(len(game.players)):
        for group in board.of(player).groups():
            liberties = len(group.neighbours() & board.empty)
            if 1 <= liberties <= len(_LIBERTIES):
                planes[first + (liberties - 1) * len(game.players) + player] |= group


def _write_territories(game: Game, board: Board, planes: MutableSequence[Cells], first: int) -> None:
    """The empty cells that a player's pieces reach in fewer steps than any other's."""
    fronts = [board.of(player) for player in range(len(game.players))]
    free = reached = board.empty
    while reached:
        reached = contested = board.grid.none
        for player in range(len(game.players)):
            front = fronts[player]
            fronts[player] = free & (front.ray(None, board.empty) if board._layout.has_rays else front.neighbours())
            contested |= reached & fronts[player]
            reached |= fronts[player]
        free -= reached
        for player in range(len(game.players)):
            planes[first + player] |= fronts[player] - contested


def _write_stacks(game: Game, board: Board, counts: PerCell[int], planes: MutableSequence[Cells], first: int) -> None:
    """The count alone does not say whose it is, and a net learns that product badly."""
    for index, height in enumerate(_heights(board._layout)):
        for player in range(len(game.players)):
            planes[first + index * len(game.players) + player] = counts.at_least(board.of(player), height)


@tabulated
def _heights(layout: Layout) -> tuple[int, ...]:
    tallest = layout.stacks.slot.high if layout.stacks else 0
    return tuple(range(2, tallest + 1)[: _STACK_PLANES // len(layout.players)])


@tabulated
def derived_plane_names(layout: Layout) -> tuple[str, ...]:
    """Of the planes that follow those of the pieces."""
    if layout.has_liberties:
        return tuple(f"{player} with {liberties}" for liberties in _LIBERTIES for player in layout.players)
    if layout.stacks:
        return tuple(f"{player} with {height} or more" for height in _heights(layout) for player in layout.players)
    return tuple(f"{player} territory" for player in layout.players if layout.has_territory)


def planes_by_field(layout: Layout) -> dict[Field, range]:
    """The numbers of the planes that each of the author's fields gives."""
    ends = accumulate((_planes_of(layout, field) for field in layout.own_fields), initial=0)
    return {field: range(*bounds) for field, bounds in zip(layout.own_fields, pairwise(ends), strict=True)}


def plane_names(layout: Layout) -> list[str]:
    """Of the planes that come from the author's fields. Those of the pieces follow."""
    names = []
    for field, planes in planes_by_field(layout).items():
        for index in range(len(planes)):
            number = index + 1 if field.shape == "cells" else index
            names.append(field.name if field.shape == "one" else f"{field.name} {number}")
    return names


def level_count(layout: Layout) -> int:
    """How many numbers a net sees, each as one bit of a word."""
    counted = (field for field in layout.own_fields if field.shape != "cells" and not _planes_of(layout, field))
    return 1 + layout.can_eliminate + sum(field.size * (1 + _is_wide(field)) for field in counted)


@tabulated
def _is_wide(field: Field) -> bool:
    """Whether a number has more values than a word has bits. It then gets a fine level and a coarse one."""
    return field.slot.kind == "number" and field.slot.high - _floor(field) >= 64


@tabulated
def _planes_of(layout: Layout, field: Field) -> int:
    slot = field.slot
    if field.shape != "cells":
        return field.size if slot.kind in ("cell", "cells") else 0
    levels = {"number": slot.high - _floor(field), "choice": len(slot.choices) - 1}.get(slot.kind, 1)
    return min(levels, max(4, _PLANE_BITS // len(layout.grid.all)), 24)


@tabulated
def _floor(field: Field) -> int:
    """The number that level 0 stands for, with all below it."""
    return max(field.slot.low, -2 if field.shape == "cells" else -16)


def _expect_nothing(answer: object) -> None:
    if answer is not None:
        raise TypeError("this method changes the board that it is given, and returns nothing; use board.win() to end")


def _level(field: Field, value: Any, levels: int) -> int:
    if field.slot.kind == "number":
        return max(0, min(int(value) - _floor(field), levels - 1))
    if field.slot.kind == "choice":
        return min(field.slot.choices.index(value), levels - 1)
    return 1 if value else 0
