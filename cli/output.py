"""Prints JSON, tables and boards, on any terminal."""

import codecs
import io
import json
import sys
import unicodedata
from collections.abc import Sequence

import click

from trellis.position import Position
from trellis.wording import status

_SYMBOLS = dict(zip("←↑→↓⇐⇑⇒⇓△▲◇◆○●·•±×−–—…’", "<^>v<^>vAAXXo*.*~x---.'", strict=True))
_HEADINGS = {"HORIZONTAL": "-", "LEFT": "-", "RIGHT": "-", "VERTICAL": "|", "UP": "|", "DOWN": "|"}


def tolerate_any_terminal() -> None:
    """Where a stream cannot encode a character, write the nearest ASCII one, so that boards keep their shape."""
    codecs.register_error("trellis.nearest", _nearest_ascii)
    for stream in (sys.stdout, sys.stderr):
        if isinstance(stream, io.TextIOWrapper):
            stream.reconfigure(errors="trellis.nearest")


def _nearest_ascii(error: UnicodeError) -> tuple[str, int]:
    assert isinstance(error, UnicodeEncodeError)
    char = error.object[error.start]
    name = unicodedata.name(char, "")
    if name.startswith("BOX DRAWINGS"):
        strokes = {_HEADINGS[word] for word in name.split() if word in _HEADINGS}
        return strokes.pop() if len(strokes) == 1 else "+", error.start + 1
    letter = unicodedata.normalize("NFKD", char)[0]
    return _SYMBOLS.get(char, letter if letter.isascii() else "?"), error.start + 1


def complain(message: str) -> None:
    click.echo(f"error: {message}", err=True)


def print_json(data: object) -> None:
    click.echo(json.dumps(data, allow_nan=False))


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
    click.echo(f"{position}\n\n{click.style(status(position), bold=True)}")
