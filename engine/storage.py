"""Writes files so that a crash or a full disk never leaves half of one."""

import json
import os
import re
import shutil
import textwrap
from collections.abc import Mapping
from pathlib import Path
from typing import Any

from trellis.document import MAX_BYTES, TOO_LARGE, located
from trellis.errors import PositionError
from trellis.position import Position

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
        text = json.dumps(value, indent=2, ensure_ascii=False)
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


def write_atomically(path: str | os.PathLike[str], data: bytes) -> None:
    """Replace a file in one step, keeping its permissions and any link to it."""
    with located(os.fsdecode(path)):
        try:
            if Path(path).exists() and not Path(path).is_file():  # A pipe or a device cannot be replaced.
                Path(path).write_bytes(data)
            else:
                _replace(Path(path).resolve(), data)
        except (OSError, ValueError, RuntimeError) as error:
            raise PositionError(f"cannot be written: {getattr(error, 'strerror', None) or error}") from None


def _replace(target: Path, data: bytes) -> None:
    draft = target.with_name(f".trellis-{os.urandom(8).hex()}.tmp")
    try:
        with draft.open("xb") as file:
            file.write(data)
            file.flush()
            os.fsync(file.fileno())
        if target.exists():
            shutil.copymode(target, draft)
        draft.replace(target)
    finally:
        draft.unlink(missing_ok=True)
