"""Writes position files for people to edit."""

import json
import os
import re
import textwrap
from collections.abc import Mapping
from itertools import accumulate
from typing import Any

from trellis.base.document import MAX_BYTES, TOO_LARGE, levels, located
from trellis.base.errors import PositionError
from trellis.base.storage import write_atomically
from trellis.rules.position import Position

_LIST_OF_CELLS = re.compile(r'\[\n(?: +"\w{1,4}",?\n)+ *\]')


def save(position: Position, path: str | os.PathLike[str]) -> None:
    """Write a position file, replacing any that is there."""
    with located(os.fsdecode(path)):
        data = layout(position.to_dict()).encode()
    write_atomically(path, data)


def layout(document: Mapping[str, Any]) -> str:
    """A position document as JSON for people to edit: indented, but with many steps, or cells, on a line."""
    entries = []
    for key, value in document.items():
        text = _indented(value)
        if key == "setup":
            text = _LIST_OF_CELLS.sub(lambda cells: json.dumps(json.loads(cells[0])), text)
        elif key == "moves" and value:
            steps = json.dumps(value)[1:-1]
            lines = textwrap.wrap(steps, 96, break_long_words=False, break_on_hyphens=False)
            text = f"[{steps}]" if len(lines) == 1 else "[\n  " + "\n  ".join(lines) + "\n]"
        entries.append(f'  "{key}": ' + text.replace("\n", "\n  "))
    # Half a surrogate pair is legal in JSON but not in UTF-8, so it goes back to being an escape.
    data = ("{\n" + ",\n".join(entries) + "\n}\n").encode(errors="backslashreplace")
    if len(data) > MAX_BYTES:
        raise PositionError(f"would be {TOO_LARGE}")
    return data.decode()


def _indented(value: object) -> str:
    """Stops at the limit, since indenting can make deeply nested data a hundred times larger."""
    # In the document each value has a line of its own, with its indent and at least a character and a line end.
    least = accumulate(len(level) * (2 * depth + 4) for depth, level in enumerate(levels(value)))
    if any(size > MAX_BYTES for size in least):
        raise PositionError(f"would be {TOO_LARGE}")
    pieces, size = [], 0
    for piece in json.JSONEncoder(indent=2, ensure_ascii=False).iterencode(value):
        pieces.append(piece)
        size += len(piece)
        if size > MAX_BYTES:
            raise PositionError(f"would be {TOO_LARGE}")
    return "".join(pieces)
