"""Standings as a CSV file and as a plot."""

import csv
import io
from pathlib import Path

from trellis.arena.standings import Standings
from trellis.base.errors import PositionError, printable
from trellis.base.storage import write_atomically

_COLUMNS = (
    "name", "agent", "games", "wins", "draws", "losses", "score", "elo", "elo_low", "elo_high", "forfeits", "score_low",
    "score_high",
)  # fmt: skip
_PICTURES = (".png", ".svg", ".pdf")
_LONGEST_LABEL = 48


def write_csv(standings: Standings, path: Path) -> None:
    """One row for each agent or, in self-play, for each side."""
    rows = standings.standings or standings.sides
    columns = _COLUMNS if standings.standings or not standings.sides else standings.sides[0]._fields
    text = io.StringIO()
    csv.writer(text).writerows([columns, *([_cell(getattr(row, column)) for column in columns] for row in rows)])
    write_atomically(path, text.getvalue().encode("utf-8-sig"))  # Without the mark, Excel guesses another encoding.


def _cell(value: object) -> object:
    if isinstance(value, float):
        return round(value, 4) + 0.0
    if isinstance(value, str):
        text = printable(value)
        return f"'{text}" if text.lstrip().startswith(tuple("=+-@")) else text  # A spreadsheet would run it.
    return value


def write_plot(standings: Standings, path: Path) -> None:
    """Each agent's rating with its interval, or its mean score where that is the measure."""
    if path.suffix.lower() not in _PICTURES:
        raise PositionError(f"{printable(str(path))}: a plot's name ends in {', '.join(_PICTURES)}")
    is_solo = all(len(row.sides) == 1 for row in standings.standings)
    key, measure = (
        ("score", "Mean points") if standings.for_points else ("score", "Score") if is_solo else ("elo", "Elo")
    )
    rated = [row for row in reversed(standings.standings) if getattr(row, f"{key}_low") is not None]
    if not rated:
        raise PositionError("there are no ratings to plot: they need a tournament with a finished game")
    from matplotlib.figure import Figure

    from trellis.draw.figures import render

    figure = Figure(figsize=(7, 1.4 + 0.4 * len(rated)), layout="constrained")
    axes = figure.subplots()
    value, low, high = ([getattr(row, key + end) for row in rated] for end in ("", "_low", "_high"))
    axes.hlines(range(len(rated)), low, high, linewidth=3, alpha=0.45)
    axes.plot(value, range(len(rated)), "o")
    axes.set_yticks(range(len(rated)), [_label(row.name) for row in rated], parse_math=False)
    axes.set_ylim(-0.6, len(rated) - 0.4)
    axes.set_xlabel(f"{measure}, with 95% intervals")
    axes.set_title(f"{_label(standings.game)}, {standings.games:,} games", parse_math=False)
    axes.grid(axis="x", alpha=0.3)
    write_atomically(path, render(figure, path.suffix[1:].lower(), dpi=150))


def _label(name: str) -> str:
    half = _LONGEST_LABEL // 2
    return printable(name if len(name) <= _LONGEST_LABEL else f"{name[:half]}…{name[-half:]}")
