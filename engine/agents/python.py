"""Someone's Python function or class, as an agent. It runs in a process of its own: see `python_host`."""

import base64
import json
import pickle
import sys
from collections.abc import Mapping

import msgspec

from trellis.agents.agent import Forfeit, Limits, LiveGame
from trellis.agents.answers import Answer
from trellis.agents.channel import Channel
from trellis.agents.foreign import ForeignAgent
from trellis.agents.specs import AgentSpec
from trellis.base.errors import PositionError, printable
from trellis.rules.contract import Rules


class PythonAgent(ForeignAgent):
    def __init__(self, spec: AgentSpec, seed: int, timeout: float) -> None:
        source, _, name = (part.strip() for part in spec.rest.rpartition(":"))
        if not source or not name.isidentifier():
            raise PositionError("expected python:FILE_OR_MODULE:NAME")
        super().__init__(spec, seed, timeout, [sys.executable, "-P", "-m", "trellis.agents.python_host"])
        self._source, self._name = source, name
        self._game: LiveGame | None = None
        self._steps_sent = 0
        self._answer = Answer("", None, None)  # The latest
        self._learned: Rules | None = None  # By the process that runs now

    def greet(self, channel: Channel, seconds: float) -> None:
        self._learned = None
        _call(channel, seconds, PositionError, "load", self._source, self._name, sys.path, self.spec.program)
        limits = {name: limit for name in ("time", "nodes", "depth") if (limit := getattr(self.spec.limits, name))}
        _call(channel, seconds, PositionError, "configure", dict(self.spec.options), limits)

    def begin(self, channel: Channel, rules: Rules, seed: int, seconds: float) -> None:
        self._game = None
        if rules != self._learned:
            _call(channel, seconds, PositionError, "learn", pickle.dumps(rules))
            self._learned = rules
        _call(channel, seconds, Forfeit, "begin", seed)

    def ask_move(self, channel: Channel, game: LiveGame, limits: Limits, seconds: float) -> str:
        start, steps = (None, game.tokens[self._steps_sent :]) if game is self._game else (game.start, game.tokens)
        self._game, self._steps_sent = game, len(game.tokens)
        offered = {"time": limits.budget(game.player), "nodes": limits.nodes, "depth": limits.depth}
        try:
            self._answer = msgspec.convert(_call(channel, seconds, Forfeit, "move", start, steps, offered), Answer)
        except msgspec.ValidationError:
            raise Forfeit("wrote into the runner's pipe") from None
        return printable(self._answer.token)

    def appraise(self, game: LiveGame, limits: Limits, brief: bool) -> tuple[tuple[float, ...], Mapping[int, float]]:
        """The agent's own value and policy, where it gives them."""
        values, weights = super().appraise(game, limits, brief)
        _, own_values, policy = self._answer
        if policy:
            legal = game.rules.legal(game.state)
            weights = dict.fromkeys(weights, 0.0) | {legal[token]: share for token, share in policy.items()}
        return tuple(own_values or values), weights


def _call(channel: Channel, seconds: float, failure: type[Exception], *request: object) -> object:
    """The host's answer. Raises `failure` for a fault of the agent's. Nothing that comes back is unpickled."""
    line = next(channel.ask(base64.b64encode(pickle.dumps(request)).decode(), seconds))
    try:
        culprit, message = json.loads(line)
    except (ValueError, TypeError):
        raise Forfeit("wrote into the runner's pipe") from None
    if culprit == "game":  # As a forfeit, it would rate the agent by a fault in the rules.
        raise PositionError("\n".join(map(printable, str(message).split("\n"))))
    if culprit:
        raise failure(printable(str(message)))
    return message
