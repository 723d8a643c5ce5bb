"""Turns a failure in a game's own code into one message that names the author's file and line."""

import os
from pathlib import Path
from types import TracebackType

from trellis.base.errors import PositionError, printable
from trellis.cext.plugins.breach import Breach


class Blame:
    """Call it to translate an exception, or use it as a context manager around the author's code."""

    def __init__(self, file: str, kind: type | None = None) -> None:
        self._file = file
        self._kind = kind

    def __call__(self, error: BaseException) -> BaseException:
        if not isinstance(error, Exception | SystemExit) or isinstance(error, GameError):
            return error
        message = self._breach(*error.args) if isinstance(error, Breach) else self._exception(error)
        blamed = GameError("\n".join(map(printable, message)))
        blamed.__cause__ = None if isinstance(error, Breach) else error
        blamed.__suppress_context__ = True
        return blamed

    def __enter__(self) -> None:
        pass

    def __exit__(self, kind: object, error: BaseException | None, traceback: TracebackType | None) -> None:
        if error is not None and (blamed := self(error)) is not error:
            raise blamed

    def _breach(self, method: str, cause: str) -> list[str]:
        code = getattr(getattr(self._kind, method, None), "__code__", None)
        ours = code is not None and self._is_authors(code.co_filename)
        place = _place(code.co_filename, code.co_firstlineno) if code and ours else _place(self._file)
        return [f"{place}: {method}() {cause}"]

    def _exception(self, error: BaseException) -> list[str]:
        from traceback import extract_tb

        if isinstance(error, SyntaxError) and error.filename:
            return [f"{_place(error.filename, error.lineno)}: {type(error).__name__}: {error.msg}", *_shown(error.text)]
        cause = (
            str(error) if isinstance(error, PositionError) else f"{type(error).__name__}: {error}".removesuffix(": ")
        )
        frames = [frame for frame in extract_tb(error.__traceback__) if self._is_authors(frame.filename)]
        if not frames:
            return [f"{_place(self._file)}: {cause}"]
        frame = frames[-1]
        function = "" if frame.name.startswith("<") else f", in {frame.name}"
        return [f"{_place(frame.filename, frame.lineno)}{function}: {cause}", *_shown(frame.line)]

    def _is_authors(self, file: str) -> bool:
        """The game's file and those beside it are the author's."""
        return file == self._file or (Path(file).is_absolute() and Path(file).parent == Path(self._file).parent)


class GameError(PositionError):
    """A failure that has been blamed already."""


def at_line(file: str, line: int, function: str, source: str, cause: str) -> GameError:
    inside = f", in {function}" if function and not function.startswith("<") else ""
    return GameError("\n".join(map(printable, [f"{_place(file, line)}{inside}: {cause}", *_shown(source)])))


def _place(file: str, line: int | None = None) -> str:
    return file.removeprefix(f"{Path.cwd()}{os.sep}") + (f", line {line}" if line else "")


def _shown(source: str | None) -> list[str]:
    return [f"    {source.strip()[:200]}"] if source and source.strip() else []
