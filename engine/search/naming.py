"""An evaluator that is named in text, as `net.py:net` or `package.module:net`."""

import os
from collections.abc import Callable
from importlib import import_module
from pathlib import Path
from typing import Any

from trellis.base import document
from trellis.base.errors import PositionError, printable, quote, unknown
from trellis.plugins.program import Program, Source, gather


def load_evaluator(text: str, folder: str = "", program: Program | None = None) -> Callable[..., Any]:
    """A file's path starts from `folder`, where a module is looked for too. `program` stands in for the disk."""
    source, _, name = (part.strip() for part in text.rpartition(":"))
    with document.located("evaluator"):
        if not source or not name.isidentifier():
            raise PositionError(f"expected FILE_OR_MODULE:NAME, such as net.py:net, not {quote(text)}")
        if program is None:
            path = os.path.expanduser(source)  # noqa: PTH111 - Path's can raise
            file = Path(folder, path if source.endswith(".py") else "__main__.py").absolute()
            with document.located(source):
                code = document.read_text(file) if source.endswith(".py") else ""
            program = gather(Source("", str(file), code))
        try:
            program.install()
            module = program.run() if source.endswith(".py") else import_module(source)
        except (Exception, SystemExit) as error:
            raise PositionError(printable(f"{source}: raised {type(error).__name__}: {error}")) from error
        function: Callable[..., Any] | None = getattr(module, name, None)
        if not callable(function):
            offered = [key for key, value in vars(module).items() if callable(value) and not key.startswith("_")]
            raise PositionError(f"{printable(source)}: {unknown('function', name, offered)}")
        return function
