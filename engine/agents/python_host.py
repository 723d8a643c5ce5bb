"""The process in which a `python:` agent runs. Each line that comes in is a pickled request; each answer is JSON."""

import base64
import inspect
import json
import os
import random
import sys
import traceback
from collections.abc import Callable
from importlib import import_module, util
from pathlib import Path
from types import ModuleType
from typing import TYPE_CHECKING, Any

from trellis.agents import parameters
from trellis.agents.answers import Answer, read_answer
from trellis.agents.process import unpickle
from trellis.base.errors import PositionError, quote, unknown
from trellis.rules.position import Position

if TYPE_CHECKING:
    from trellis.plugins.program import Program

_LONGEST_ANSWER = 600


class Host:
    _target: Callable[..., Any]
    _choose: Callable[..., object]
    _position: Position
    _for_class: dict[str, Any]  # Keywords from the spec
    _for_move: dict[str, Any]

    def load(self, source: str, name: str, search_path: list[str], program: "Program | None") -> str:
        """What `program` holds is taken from there, and not from the disk."""
        sys.path[:] = [str(Path.cwd()), *search_path]
        if program:
            program.install()
        module = _run_file(source, program) if source.endswith(".py") or os.sep in source else import_module(source)
        target: Any = getattr(module, name, None)
        if not callable(target):
            offered = [key for key, value in vars(module).items() if callable(value) and not key.startswith("_")]
            raise PositionError(unknown("function or class", name, offered))
        self._target = target
        if inspect.isclass(target) and not {"choose", "__call__"} & set(dir(target)):
            raise PositionError(f"the class {quote(name)} needs a method choose(position)")
        return ""

    def configure(self, settings: dict[str, str], limits: dict[str, object]) -> str:
        target: Any = self._target
        if inspect.isclass(target):
            name = "choose" if hasattr(target, "choose") else "__call__"
            taken = 1 + inspect.isfunction(inspect.getattr_static(target, name))  # The position, and perhaps `self`
            own, self._for_move = parameters.share_out(settings, [(target, 0), (getattr(target, name), taken)])
            self._for_class = parameters.wanted(target, limits) | own
        else:
            [self._for_move] = parameters.share_out(settings, [(getattr(target, "choose", target), 1)])
        return ""

    def learn(self, rules: bytes) -> str:
        """Load the game now, so that doing so is neither on the agent's clock nor its fault."""
        unpickle(rules)
        return ""

    def begin(self, seed: int) -> str:
        random.seed(seed)
        if numpy := sys.modules.get("numpy"):
            numpy.random.seed(seed % 2**32)
        player: Any = self._target
        if inspect.isclass(player):
            player = player(**parameters.wanted(player, {"seed": seed}) | self._for_class)
        self._choose = getattr(player, "choose", player)
        return ""

    def move(self, start: Position | None, steps: list[str], limits: dict[str, object]) -> Answer:
        if start is not None:
            self._position = start
        for token in steps:
            self._position = self._position.play(token)
        answer = self._choose(self._position, **parameters.wanted(self._choose, limits), **self._for_move)
        return read_answer(self._position, answer)


def _run_file(source: str, program: "Program | None") -> ModuleType:
    path = Path(program.main.file) if program else Path(source).expanduser().absolute()
    spec = util.spec_from_file_location("trellis_agent", path)
    if spec is None or spec.loader is None or not (program or path.is_file()):
        raise PositionError(f"there is no Python file {quote(source)}")
    sys.path.insert(0, str(path.parent))  # As for a script, the files beside it can be imported.
    module = sys.modules[spec.name] = util.module_from_spec(spec)
    if program:
        program.main.run_in(module)
    else:
        spec.loader.exec_module(module)
    return module


def _complaint(error: Exception) -> tuple[str, str]:
    """Who is at fault, `game` or `agent`, and how."""
    from trellis.rules.blame import GameError

    if isinstance(error, GameError):
        return "game", str(error)
    frames = traceback.extract_tb(error.__traceback__)
    if isinstance(error, PositionError) and Path(frames[-1].filename).parent == Path(__file__).parent:
        return "agent", str(error)
    theirs = [frame for frame in frames if not _is_loader(frame.filename)]
    place = f" ({Path(theirs[-1].filename).name}, line {theirs[-1].lineno})" if theirs else ""
    return "agent", f"raised {type(error).__name__}: {str(error)[:200]}{place}"


def _is_loader(file: str) -> bool:
    return file == __file__ or "importlib" in file or Path(file).match("plugins/program.py")


def main() -> None:
    # The conversation moves to private descriptors, so that the agent's `print` and `input` cannot disturb it.
    requests, answers = os.fdopen(os.dup(0)), os.fdopen(os.dup(1), "w")
    os.dup2(os.open(os.devnull, os.O_RDONLY), 0)
    os.dup2(2, 1)
    host = Host()
    while line := requests.readline().strip():
        try:
            method, *arguments = unpickle(base64.b64decode(line))
            culprit, message = None, getattr(host, method)(*arguments)
        except Exception as error:
            culprit, message = _complaint(error)
        print(
            json.dumps([culprit, message[:_LONGEST_ANSWER] if isinstance(message, str) else message]),
            file=answers,
            flush=True,
        )


if __name__ == "__main__":
    main()
