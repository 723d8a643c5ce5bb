"""Variations in a position file: a list in `info`, each of whose items is a line of steps from the start.

What the page cannot show stays in `info`, and so is saved again.
"""

from collections.abc import Sequence

from trellis.base.document import MAX_VALUES
from trellis.base.errors import PositionError
from trellis.base.fields import Field
from trellis.rules.position import Position, origin_of, play_moves

KEY = "trellis_variations"
MAX_SHOWN = 1000
_MAX_NAMED = 3  # Faults that a warning spells out


def take(game: Position, info: object) -> tuple[list[Sequence[str]], list[str]]:
    """Remove from `info` the variations that can be shown. Return them, and warnings about the others."""
    if not isinstance(info, dict) or info.get(KEY) is None:
        return [], []
    if not isinstance(items := info[KEY], list):
        return [], [f"info.{KEY} is not a list, so it is not shown. It stays in the file."]
    origin, main = origin_of(game), game.history
    lines: list[Sequence[str]] = []
    left, faults = [], []
    for number, item in enumerate(items[:MAX_SHOWN], start=1):
        try:
            lines.append(play_moves(origin, Field(item)).history)
        except PositionError as error:
            left.append(item)
            faults.append(f"Variation {number} is not shown, but stays in the file: {error}.")
    warnings = faults[:_MAX_NAMED]
    if len(faults) > _MAX_NAMED:
        warnings.append(f"In all, {len(faults)} variations cannot be played.")
    if len(items) > MAX_SHOWN:
        warnings.append(f"Only the first {MAX_SHOWN:,} of {len(items):,} variations are shown. All stay in the file.")
    if any(len(line) > len(main) and line[: len(main)] == main for line in lines):
        warnings.append("A variation goes on where the game ends, so it is now part of the main line.")
    info[KEY] = left + items[MAX_SHOWN:]
    if items and not info[KEY]:
        del info[KEY]
    return lines, warnings


def added(game: Position, info: object, variations: Field) -> object:
    """`info` with these variations before any that it holds. All its other keys stay where they are."""
    origin = origin_of(game)
    lines = [" ".join(play_moves(origin, line).history) for line in variations.items(MAX_VALUES)]
    if not lines:
        return info
    notes = dict(info) if isinstance(info, dict) else {} if info is None else {"note": info}
    held = notes.get(KEY, [])
    if not isinstance(held, list) and "note" not in notes:
        notes["note"], held = {KEY: held}, []
    return notes | {KEY: [*lines, *(held if isinstance(held, list) else [held])]}
