"""Writes the C of library games at their default options: python -m trellis.kit.compiler.shipping FOLDER NAME...

setup.py runs this before anything is compiled, so it imports nothing that is.
"""

import sys
from importlib import import_module
from pathlib import Path

from trellis.kit.compiler.program import Program
from trellis.kit.compiler.source import c_source
from trellis.kit.declarations import instantiate
from trellis.kit.game import BoardGame


def main(folder: str, *names: str) -> None:
    for name in names:
        module = import_module(f"trellis.games.{name}")
        (author,) = (game for game in BoardGame.__subclasses__() if game.__module__ == module.__name__)
        Path(folder, f"{name}.c").write_text(c_source(Program(*instantiate(author, {}))), encoding="utf-8")


if __name__ == "__main__":
    main(*sys.argv[1:])
