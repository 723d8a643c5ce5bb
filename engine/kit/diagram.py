"""A board as plain text."""

from trellis.kit import setups
from trellis.kit.board import Board
from trellis.kit.cells import Cell
from trellis.kit.grid import Grid, Point
from trellis.kit.layout import Field, Layout


def diagram(board: Board) -> str:
    layout, grid = board._layout, board.grid
    signs, counts = _signs(layout), counted_field(layout)
    texts = dict.fromkeys(grid.centers, "")
    legend = []
    for name, cells in setups.pieces_on(board).items():
        texts |= dict.fromkeys(cells, signs[name])
        legend.append(f"{signs[name]} {name}")
    for cell in grid.centers:
        count = getattr(board, counts.name)[cell] if counts else 0
        texts[cell] = f"{count or ''}{texts[cell]}" or "."
    lines = _arranged(grid, texts)
    if board.occupied and len(legend) <= 6:
        lines.append(", ".join(legend))
    elif board.occupied and len(layout.players) == 2:
        kinds = {signs[name].lower(): piece.name for name, (_, piece) in layout.sorts().items()}
        lines.append(f"{', '.join(map(' '.join, kinds.items()))}; {layout.players[0]} has the capitals")
    return "\n".join([*lines, *(f"{name}: {text}" for name, text in other_fields(board).items())])


def counted_field(layout: Layout) -> Field | None:
    """The first number for each cell, which is drawn on the cells as a count."""
    return next((one for one in layout.own_fields if one.shape == "cells" and one.slot.kind == "number"), None)


def other_fields(board: Board) -> dict[str, str]:
    """The fields that are not drawn on the cells and have something to show, in words."""
    setup, counts = setups.write(board), counted_field(board._layout)
    shown = (field for field in board._layout.own_fields if field != counts and field.shape != "cells")
    out = {"eliminated": _words(setup["eliminated"])} if "eliminated" in setup else {}
    return out | {
        field.name.replace("_", " "): _words(setup[field.name])
        for field in shown
        if setup[field.name] not in ([], "nowhere") and setup[field.name] is not False
    }


def _words(value: object) -> str:
    if isinstance(value, dict):
        return ", ".join(f"{key} {_words(item)}" for key, item in value.items())
    if isinstance(value, list):
        return " ".join(map(_words, value)) or "none"
    return {True: "yes", False: "no"}[value] if isinstance(value, bool) else str(value)


def _signs(layout: Layout) -> dict[str, str]:
    """With one kind of piece, a letter for each player. With several, capitals for the first and small letters."""
    initials = [name[0] for name in layout.players]
    initials = initials if len(set(initials)) == len(initials) else list("123456")
    several = sum(not piece.neutral for piece in layout.pieces) > 1
    signs = {}
    for name, (owner, piece) in layout.sorts().items():
        if owner is None:
            signs[name] = "#" if sum(one.neutral for one in layout.pieces) == 1 else f"#{piece.letter}"
        elif several and len(layout.players) > 2:
            signs[name] = initials[owner] + piece.letter.upper()
        else:
            letter = piece.letter if several else initials[owner]
            signs[name] = letter if owner else letter.upper()
    return signs


def _arranged(grid: Grid, texts: dict[Cell, str]) -> list[str]:
    """Each text, and each label, in the line and the column of its place in the picture."""
    placed: list[tuple[Point, str]] = [(grid.centers[cell], text) for cell, text in texts.items()]
    if grid.style == "upright hexagons":  # In a line of their own, the letters are not taken for pieces.
        foot = max(y for _, (_, y) in grid.labels)
        placed += [((x, foot), label) for label, (x, _) in grid.labels]
    else:
        placed += [(center, label) for label, center in grid.labels]
    columns, lines = (sorted({round(center[axis], 2) for center, _ in placed}) for axis in (0, 1))
    widest = max(len(text) for _, text in (placed if grid.style in ("pits", "graph") else placed[: len(texts)]))
    stride = (widest + 2) // 2 if grid.style == "hexagons" else widest + 1
    rows = [[" "] * (stride * len(columns) + 2 * widest + 4) for _ in lines]
    for (x, y), text in placed:
        end = stride * columns.index(round(x, 2)) + widest + 2
        rows[lines.index(round(y, 2))][end - len(text) : end] = text
    found = ["".join(row).rstrip() for row in rows]
    indent = min(len(line) - len(line.lstrip()) for line in found)
    return [line[indent:] for line in found]
