"""The conversation that the Universal Chess Interface and the Universal Game Interface have in common."""

import re
from abc import abstractmethod
from collections.abc import Mapping
from typing import NamedTuple

from trellis.agents.agent import Forfeit, Limits, LiveGame
from trellis.agents.channel import Channel
from trellis.agents.foreign import ForeignAgent, split_command
from trellis.agents.specs import AgentSpec
from trellis.base.errors import PositionError, unknown

_OPTION = re.compile(r"option name (.+?) type\b(.*)")
_DEFAULT_LIMITS = Limits(time=1.0)


class Offered(NamedTuple):
    """One of a program's options."""

    name: str
    choices: list[str]  # Of a combo


class UniversalAgent(ForeignAgent):
    """The kind of its spec is the protocol's name, with which `ugi`, `uciok` and the like begin."""

    farewell = "quit"
    clock_words: tuple[str, str, str, str]  # For both players' times, and then their increments

    def __init__(self, spec: AgentSpec, seed: int, timeout: float) -> None:
        super().__init__(spec, seed, timeout, split_command(spec))
        self.given = {name.lower(): value for name, value in spec.options}
        self.offered: dict[str, Offered] = {}  # By their names in lower case
        self._patience = timeout  # For `readyok` after a position. A game's first may bring options to prepare for.

    @abstractmethod
    def position_words(self, game: LiveGame) -> tuple[str, list[str]]:
        """`startpos` or a `fen`, and the steps from there."""

    def limit_words(self, limits: list[str]) -> list[str]:
        """Those of a move's limits, of time, nodes and depth, that the protocol can carry."""
        return limits

    def greet(self, channel: Channel, seconds: float) -> None:
        self.list_options(channel, seconds)
        for name, _ in self.spec.options:
            if name.lower() not in self.offered:
                raise PositionError(unknown("option", name, (option.name for option in self.offered.values())))
        _await_ready(channel, self._set(self.given), seconds)

    def list_options(self, channel: Channel, seconds: float) -> None:
        for line in channel.ask(self.spec.kind, seconds):
            if line.lstrip("\ufeff") == f"{self.spec.kind}ok":
                break
            if option := _OPTION.match(" ".join(line.split())):
                self.offered[option[1].lower()] = Offered(option[1], option[2].split(" var ")[1:])

    def announce(self, channel: Channel, facts: Mapping[str, str], seconds: float) -> None:
        """Begin a game, after setting those of some options that the program has."""
        _await_ready(channel, [*self._set(facts), f"{self.spec.kind}newgame"], seconds)
        self._patience = seconds

    def ask_move(self, channel: Channel, game: LiveGame, limits: Limits, seconds: float) -> str:
        origin, steps = self.position_words(game)
        _await_ready(channel, [" ".join(["position", origin, *(["moves", *steps] if steps else [])])], self._patience)
        self._patience = self.timeout
        answers = (line.split() for line in channel.ask(" ".join(["go", *self._go_words(limits)]), seconds))
        words = next(words for words in answers if words[:1] == ["bestmove"])
        if len(words) < 2:
            raise Forfeit("sent bestmove without a move")
        return words[1]

    def _go_words(self, limits: Limits) -> list[str]:
        if limits.clocks is not None:
            amounts = [*map(_milliseconds, limits.clocks), *(round(1000 * gain) for gain in limits.increments)]
            return [f"{word} {amount}" for word, amount in zip(self.clock_words, amounts, strict=True)]
        time, nodes, depth, *_ = limits if any(limits[:3]) else _DEFAULT_LIMITS
        given = {"movetime": time and _milliseconds(time), "nodes": nodes, "depth": depth}
        return self.limit_words([f"{word} {amount}" for word, amount in given.items() if amount])

    def _set(self, values: Mapping[str, str]) -> list[str]:
        offered = self.offered
        return [f"setoption name {offered[key].name} value {value}" for key, value in values.items() if key in offered]


def _await_ready(channel: Channel, commands: list[str], seconds: float) -> None:
    next(line for line in channel.ask("\n".join([*commands, "isready"]), seconds) if line == "readyok")


def _milliseconds(seconds: float) -> int:
    return max(1, round(1000 * seconds))
