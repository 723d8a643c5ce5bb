"""What other people's agents share: a process of their own, which is replaced after any failure."""

import shlex
from abc import abstractmethod
from collections.abc import Iterator, Sequence
from contextlib import contextmanager

from trellis.agents.agent import NO_LIMITS, Agent, Forfeit, Limits, LiveGame, Resigned
from trellis.agents.channel import Channel
from trellis.agents.specs import AgentSpec
from trellis.base.errors import PositionError, quote
from trellis.rules.contract import Rules
from trellis.rules.record import read_step

START_SECONDS = 10.0  # The least that a program is given to start, however short the timeout


def split_command(spec: AgentSpec) -> list[str]:
    try:
        command = shlex.split(spec.rest)
    except ValueError as error:
        raise PositionError(f"the command {quote(spec.rest)} cannot be read: {str(error).lower()}") from None
    if not command:
        raise PositionError(f"expected {spec.kind}:COMMAND")
    return command


class ForeignAgent(Agent):
    farewell = ""  # The line that asks the program to exit

    def __init__(self, spec: AgentSpec, seed: int, timeout: float, command: Sequence[str]) -> None:
        super().__init__(seed)
        self.spec, self.timeout, self.limited = spec, timeout, spec.limits != NO_LIMITS
        self._command = command
        self._channel: Channel | None = None

    @abstractmethod
    def greet(self, channel: Channel, seconds: float) -> None:
        """Hold the conversation that follows the start of the process."""

    @abstractmethod
    def begin(self, channel: Channel, rules: Rules, seed: int, seconds: float) -> None:
        """Announce a new game."""

    @abstractmethod
    def ask_move(self, channel: Channel, game: LiveGame, limits: Limits, seconds: float) -> str:
        """The program's move, as it wrote it."""

    def new_game(self, rules: Rules, seed: int) -> None:
        with self._conversation() as channel:
            self.begin(channel, rules, seed, max(self.timeout, START_SECONDS))

    def pick(self, game: LiveGame, limits: Limits) -> int:
        if self.limited:
            limits = self.spec.limits
        with self._conversation() as channel:
            answer = self.ask_move(channel, game, limits, limits.allowance(game.player) + self.timeout)
            if answer in (legal := game.rules.legal(game.state)):  # A fault in the rules is raised here, as itself.
                return legal[answer]
            try:
                _, move = read_step(game.rules, game.state, answer[:200])
            except PositionError as error:
                raise Forfeit(f"played an illegal move: {error}") from None
            if move is None:
                raise Forfeit(f"played an illegal move: {quote(answer)} is no step")
            return move

    def close(self) -> None:
        channel, self._channel = self._channel, None
        if channel:
            channel.close(self.farewell)

    @contextmanager
    def _conversation(self) -> Iterator[Channel]:
        """After a failure the program may still answer the old question, so it is not asked another."""
        try:
            if self._channel is None:
                try:
                    self._channel = Channel(self._command, self.spec.folder)
                except OSError as error:
                    raise PositionError(f"cannot run {quote(self._command[0])}: {error.strerror}") from None
                self.greet(self._channel, max(self.timeout, START_SECONDS))
            yield self._channel
        except Resigned:
            raise
        except BaseException:
            channel, self._channel = self._channel, None
            if channel:
                channel.close()
            raise
