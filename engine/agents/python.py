"""Someone's Python function or class, as an agent. It runs in a process of its own: see `python_host`."""

import base64
import json
import pickle
import sys

from trellis.agents.agent import Forfeit, Limits, LiveGame
from trellis.agents.channel import Channel
from trellis.agents.foreign import ForeignAgent
from trellis.agents.specs import AgentSpec
from trellis.errors import PositionError, printable
from trellis.games.rules import Rules


class PythonAgent(ForeignAgent):
    def __init__(self, spec: AgentSpec, seed: int, timeout: float) -> None:
        source, _, name = (part.strip() for part in spec.rest.rpartition(":"))
        if not source or not name.isidentifier():
            raise PositionError("expected python:FILE_OR_MODULE:NAME")
        super().__init__(spec, seed, timeout, [sys.executable, "-P", "-m", "trellis.agents.python_host"])
        self._source, self._name = source, name
        self._game: LiveGame | None = None
        self._steps_sent = 0

    def greet(self, channel: Channel, seconds: float) -> None:
        done, message = _call(channel, seconds, "load", self._source, self._name, sys.path)
        if not done:
            raise PositionError(message)

    def begin(self, channel: Channel, rules: Rules, seed: int, seconds: float) -> None:
        self._game = None
        done, message = _call(channel, seconds, "begin", seed)
        if not done:
            raise Forfeit(message)

    def ask_move(self, channel: Channel, game: LiveGame, limits: Limits, seconds: float) -> str:
        start, steps = (None, game.tokens[self._steps_sent :]) if game is self._game else (game.start, game.tokens)
        self._game, self._steps_sent = game, len(game.tokens)
        offered = {"time": limits.budget(game.turn), "nodes": limits.nodes, "depth": limits.depth}
        done, message = _call(channel, seconds, "move", start, steps, offered)
        if not done:
            raise Forfeit(message)
        return message


def _call(channel: Channel, seconds: float, *request: object) -> tuple[bool, str]:
    """Whether the host did as asked, and its answer or complaint. Nothing that comes back is unpickled."""
    line = next(channel.ask(base64.b64encode(pickle.dumps(request)).decode(), seconds))
    try:
        done, message = json.loads(line)
    except (ValueError, TypeError):
        raise Forfeit("wrote into the runner's pipe") from None
    return bool(done), printable(str(message))
