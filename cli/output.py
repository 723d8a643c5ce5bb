"""Prints JSON, tables and boards."""

import json
from collections.abc import Sequence

import click

from trellis.cli.streams import echo
from trellis.rules.position import Position
from trellis.rules.wording import status


def complain(message: str) -> None:
    click.echo(f"error: {message}", err=True)


def print_json(data: object) -> None:
    echo(json.dumps(data, allow_nan=False))


def table(rows: Sequence[Sequence[str]], alignments: str) -> str:
    """Rows in columns under a dim heading, the first row. `alignments` has a `<` or `>` for each column."""
    widths = [max(len(click.unstyle(cell)) for cell in column) for column in zip(*rows, strict=True)]
    lines = []
    for row in rows:
        gaps = [" " * (width - len(click.unstyle(cell))) for cell, width in zip(row, widths, strict=True)]
        cells = [
            cell + gap if side == "<" else gap + cell for cell, gap, side in zip(row, gaps, alignments, strict=True)
        ]
        lines.append("  ".join(cells).rstrip())
    return "\n".join([click.style(lines[0], dim=True), *lines[1:]])


def print_board(position: Position) -> None:
    echo(f"{position}\n\n{click.style(status(position), bold=True)}")
