"""Prints JSON, tables and boards."""

import json
import textwrap
from collections.abc import Sequence

import click

from trellis.cli.streams import columns, echo
from trellis.rules.position import Position
from trellis.rules.wording import status

_WIDEST = 100  # Characters in a line of prose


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


def wrapped(text: str, width: int, indent: str = "") -> list[str]:
    """Lines of words. A token is never broken."""
    return textwrap.wrap(
        text, width, initial_indent=indent, subsequent_indent=indent, break_on_hyphens=False, break_long_words=False
    )


def paragraph(text: str, indent: str = "") -> str:
    return "\n".join(wrapped(text, min(columns(_WIDEST), _WIDEST), indent))


def print_board(position: Position) -> None:
    echo(f"{position}\n\n{click.style(status(position), bold=True)}")
