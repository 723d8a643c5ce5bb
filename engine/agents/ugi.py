"""A program that speaks the Universal Game Interface, as an agent."""

import json
import re
import shlex

from trellis.agents.agent import Forfeit, Limits, LiveGame
from trellis.agents.channel import Channel
from trellis.agents.foreign import ForeignAgent
from trellis.agents.specs import AgentSpec
from trellis.base.errors import PositionError, quote, unknown
from trellis.rules.contract import Rules

_OPTION = re.compile(r"option\s+name\s+(.+?)\s+type\b")
_DEFAULT_LIMITS = Limits(time=1.0)


class UgiAgent(ForeignAgent):
    farewell = "quit"

    def __init__(self, spec: AgentSpec, seed: int, timeout: float) -> None:
        try:
            command = shlex.split(spec.rest)
        except ValueError as error:
            raise PositionError(f"the command {quote(spec.rest)} cannot be read: {str(error).lower()}") from None
        if not command:
            raise PositionError("expected ugi:COMMAND")
        super().__init__(spec, seed, timeout, command)
        self._offered: dict[str, str] = {}  # The program's options, by their names in lower case
        self._patience = timeout  # For `readyok` after a position. A game's first may bring options to prepare for.

    def greet(self, channel: Channel, seconds: float) -> None:
        for line in channel.ask("ugi", seconds):
            if line.lstrip("\ufeff") == "ugiok":
                break
            if option := _OPTION.match(line[:1000]):
                self._offered[option[1].lower()] = option[1]
        for name, _ in self.spec.options:
            if name.lower() not in self._offered:
                raise PositionError(unknown("option", name, self._offered.values()))
        _await_ready(channel, self._set({name.lower(): value for name, value in self.spec.options}), seconds)

    def begin(self, channel: Channel, rules: Rules, seed: int, seconds: float) -> None:
        facts = {"game": rules.name, "seed": str(seed % 2**31)}
        for name, _ in self.spec.options:
            facts.pop(name.lower(), None)
        _await_ready(channel, [*self._set(facts), "uginewgame"], seconds)
        self._patience = seconds

    def ask_move(self, channel: Channel, game: LiveGame, limits: Limits, seconds: float) -> str:
        _await_ready(channel, [_position_command(game)], self._patience)
        self._patience = self.timeout
        answers = (line.split() for line in channel.ask(_go_command(limits), seconds))
        words = next(words for words in answers if words[:1] == ["bestmove"])
        if len(words) < 2:
            raise Forfeit("sent bestmove without a move")
        return words[1]

    def _set(self, values: dict[str, str]) -> list[str]:
        offered = self._offered
        return [f"setoption name {offered[name]} value {value}" for name, value in values.items() if name in offered]


def _await_ready(channel: Channel, commands: list[str], seconds: float) -> None:
    next(line for line in channel.ask("\n".join([*commands, "isready"]), seconds) if line == "readyok")


def _position_command(game: LiveGame) -> str:
    document = game.start.to_dict()
    document.pop("info", None)
    steps = [*document.pop("moves"), *game.tokens]
    origin = "startpos"
    if "options" in document or "setup" in document:
        origin = "fen " + json.dumps(document, separators=(",", ":")).replace(" ", "\\u0020")  # One word
    return " ".join(["position", origin, *(["moves", *steps] if steps else [])])


def _go_command(limits: Limits) -> str:
    """The protocol allows one kind of limit. Time comes first, since an engine that oversteps it forfeits."""
    if limits.clocks is not None:
        times = (max(1, round(1000 * seconds)) for seconds in limits.clocks)
        increments = (round(1000 * seconds) for seconds in limits.increments)
        return "go p1time {} p2time {} p1inc {} p2inc {}".format(*times, *increments)
    time, nodes, depth, *_ = limits if any(limits[:3]) else _DEFAULT_LIMITS
    if time:
        return f"go movetime {max(1, round(1000 * time))}"
    return f"go nodes {nodes}" if nodes else f"go depth {depth}"
