"""Reads the options and the setup of CUPS."""

from collections.abc import Mapping
from typing import Any

from trellis.base.errors import quote
from trellis.base.fields import Field
from trellis.base.options import Option
from trellis.games.cups.board import CUPS, PLAYERS, Square

OPTIONS = {
    "rows": Option(2, "2 to 8, and no more than columns", low=2, high=8),
    "columns": Option(5, "5 to 12", low=5, high=12),
    "die": Option(6, "sides of each die, 2 to 100", low=2, high=100),
    "first": Option("plants", "who starts: plants or zombies", choices=PLAYERS),
    "goal": Option(
        "clear_row",
        "where a zombie wins: clear_row (the end of a row without plants) or reach_end",
        choices=("clear_row", "reach_end"),
    ),
    "planting": Option("anywhere", "anywhere, or ahead (never behind a zombie)", choices=("anywhere", "ahead")),
}
START_STASH = (10, 15)
_KEYS = ("to_move", "grid", "stash")


def read_options(options: Field, setup: Field) -> dict[str, Any]:
    given = options.entries(OPTIONS, kind="option")
    chosen = {name: OPTIONS[name].read(field) for name, field in given.items()}
    source = options if setup.missing else setup.entries(_KEYS)["grid"]
    if not setup.missing:
        grid = _read_grid(source)
        for name, size in ("rows", len(grid)), ("columns", len(grid[0])):
            if not given[name].missing and size != chosen[name]:
                source.fail(f"it has {size} {name}, but {given[name].path} is {chosen[name]}")
            chosen[name] = size
    if chosen["rows"] > chosen["columns"]:
        source.fail(f"{chosen['rows']} rows are more than the {chosen['columns']} columns; zombies walk the long way")
    return chosen


def read_setup(setup: Field, options: Mapping[str, Any]) -> tuple[int, int, int, int, int]:
    """The arguments of the core's `pack`."""
    fields = setup.entries(_KEYS)
    grid = _read_grid(fields["grid"])
    if (len(grid), len(grid[0])) != (options["rows"], options["columns"]):
        fields["grid"].fail(f"expected {options['rows']} rows of {options['columns']} squares")
    cups = dict.fromkeys(".pz", 0)
    for row, letters in enumerate(grid):
        for column, letter in enumerate(letters):
            cups[letter] |= Square(row, column).bit
    stashes = []
    for (side, stash), default in zip(fields["stash"].entries(PLAYERS).items(), START_STASH, strict=True):
        on_grid = cups[side[0]].bit_count()
        if on_grid > CUPS:
            fields["grid"].fail(f"it holds {on_grid} {side}, but each side has only {CUPS} cups")
        stashes.append(stash.integer(0, CUPS, default))
        if on_grid + stashes[-1] > CUPS:
            stash.fail(
                f"{stashes[-1]} {side} in the stash{' (the default)' if stash.missing else ''} and {on_grid} on the "
                f"grid make {on_grid + stashes[-1]}, but each side has only {CUPS} cups"
            )
    to_move = fields["to_move"].choice(PLAYERS, options["first"], kind="player")
    return cups["p"], cups["z"], stashes[0], stashes[1], PLAYERS.index(to_move)


def _read_grid(grid: Field) -> list[str]:
    """Rows of equal length, in lower case."""
    if grid.missing:
        grid.fail('missing; expected the rows, such as ["Z.P..", "....P"]')
    rows = grid.items(limit=1000)
    _check_size(grid, "rows", len(rows))
    words = [row.word() for row in rows]
    for index, (row, word) in enumerate(zip(rows, words, strict=True)):
        if len(word) != len(words[0]):
            row.fail(f"it has {len(word)} squares, but row a has {len(words[0])}")
        for column, letter in enumerate(word):
            if letter not in ".pz":
                row.fail(f"square {Square(index, column)} is {quote(letter)}; expected ., P or Z")
    _check_size(grid, "columns", len(words[0]))
    return words


def _check_size(grid: Field, name: str, size: int) -> None:
    low, high = OPTIONS[name].low, OPTIONS[name].high
    if not low <= size <= high:
        grid.fail(f"expected {low} to {high} {name}, not {size}")
