"""A program that speaks the Go Text Protocol, as an agent."""

import math
import re
from contextlib import suppress
from itertools import takewhile

from trellis.agents.agent import Forfeit, Limits, LiveGame
from trellis.agents.channel import Channel
from trellis.agents.foreign import ForeignAgent, split_command
from trellis.agents.notation import PASS, GtpNotation, Transcript
from trellis.agents.specs import AgentSpec
from trellis.base.errors import PositionError, quote
from trellis.rules.contract import Rules
from trellis.rules.position import Position

_RESPONSE = re.compile(r"\ufeff?([=?])\d*(?:\s+(.*))?")
_NO_TIME_LIMIT = "0 1 0"
_OF_THE_GAME = ("boardsize", "komi")


class Refusal(Forfeit):
    """An engine has answered a command with a failure."""


class GtpAgent(ForeignAgent):
    """Each option of its spec is a command, which is sent before every game."""

    farewell = "quit"
    _notation: GtpNotation

    def __init__(self, spec: AgentSpec, seed: int, timeout: float) -> None:
        super().__init__(spec, seed, timeout, split_command(spec))
        for name, _ in spec.options:
            if name.lower() in _OF_THE_GAME:
                raise PositionError(f"option.{name} would change the game for one side; set the game's own option")
        self.limited |= spec.sets_own_time
        self._known: set[str] = set()  # The program's commands
        self._time_settings = _NO_TIME_LIMIT
        self._transcript: Transcript | None = None  # Of the game on the program's board, if that is not clear
        self._played: list[tuple[int, str]] = []  # There, by whom and where

    def new_game(self, rules: Rules, seed: int) -> None:
        self._notation = GtpNotation(rules)
        super().new_game(rules, seed)

    def greet(self, channel: Channel, seconds: float) -> None:
        self._known, self._time_settings = set(), _NO_TIME_LIMIT
        with suppress(Refusal):
            self._known = set(_ask(channel, "list_commands", seconds).split())

    def begin(self, channel: Channel, rules: Rules, seed: int, seconds: float) -> None:
        commands = [f"boardsize {self._notation.size}", "clear_board"]
        if "komi" in rules.options:
            commands.append(f"komi {rules.options['komi']:g}")
        if "set_random_seed" in self._known:
            commands.append(f"set_random_seed {seed % 2**31}")
        commands += [f"{name} {value}" for name, value in self.spec.options]
        try:
            self._choose_game(channel, seconds)
            for command in commands:
                _ask(channel, command, seconds)
        except Refusal as refusal:
            raise PositionError(f"cannot play {rules.name}: it {refusal}") from None
        self._transcript = None

    def check_opening(self, opening: Position) -> None:
        with self._conversation() as channel:
            self._set_up(channel, LiveGame(opening))

    def ask_move(self, channel: Channel, game: LiveGame, limits: Limits, seconds: float) -> str:
        notation, color = self._notation, self._notation.colors[game.turn]
        if not notation.chart.dialect.passes and list(notation.legal(game.state)) == [PASS]:
            return notation.token(game.state, PASS)
        self._catch_up(channel, game)
        if not self.spec.sets_own_time:
            self._tell_time(channel, color, limits, game.turn)
        rounding = -(limits.time or 0) % 1
        vertex = _ask(channel, f"genmove {color}", seconds + rounding)
        token = notation.token(game.state, vertex)
        self._played.append((game.turn, vertex.lower()))
        return token

    def _catch_up(self, channel: Channel, game: LiveGame) -> None:
        """Send the new moves; or all of them, if the game has not gone on from the program's own last move."""
        transcript = self._transcript
        if not transcript or transcript.game is not game:
            transcript = self._set_up(channel, game)
        tells_passes = self._notation.chart.dialect.passes
        moves = [(step.player, step.word) for step in transcript.steps() if tells_passes or not step.is_forced_pass]
        if moves[: len(self._played)] != self._played:
            self._set_up(channel, game)
        self._play(channel, moves[len(self._played) :])
        self._played = moves

    def _play(self, channel: Channel, moves: list[tuple[int, str]]) -> None:
        for player, vertex in moves:
            _ask(channel, f"play {self._notation.colors[player]} {vertex}", self.timeout)

    def _choose_game(self, channel: Channel, seconds: float) -> None:
        """An engine that lists no games is taken to be one for this game."""
        if {"list_games", "set_game"} <= self._known:
            games, wanted = _ask(channel, "list_games", seconds).split("\n"), self._notation.name.lower()
            if not (name := next((game for game in games if game.lower() == wanted), None)):
                raise Refusal(f"plays only {quote(', '.join(games))}")
            _ask(channel, f"set_game {name}", seconds)

    def _set_up(self, channel: Channel, game: LiveGame) -> Transcript:
        """Bring the program's board to where the game's record begins."""
        notation, transcript = self._notation, Transcript(self._notation, game)
        stones = notation.stones(transcript.origin)
        if self._transcript:
            _ask(channel, "clear_board", self.timeout)
        self._transcript, self._played = transcript, []
        try:
            self._play(channel, stones)
        except Refusal as refusal:
            notation.refuse_setup(f"the engine {refusal}")
        return transcript

    def _tell_time(self, channel: Channel, color: str, limits: Limits, player: int) -> None:
        """GTP counts whole seconds and has no increment, which shows only in the time that is left."""
        settings, left = _NO_TIME_LIMIT, None
        if limits.clocks is not None:
            running = self._time_settings.endswith(" 0 0")
            settings = self._time_settings if running else f"{math.ceil(limits.clocks[player])} 0 0"
            left = f"{int(limits.clocks[player])} 0"
        elif limits.time:
            settings, left = f"0 {math.ceil(limits.time)} 1", f"{math.ceil(limits.time)} 1"
        commands = [f"time_settings {settings}"] if settings != self._time_settings else []
        self._time_settings = settings
        for command in [*commands, f"time_left {color} {left}"] if left else commands:
            with suppress(Refusal):  # Both commands are optional.
                _ask(channel, command, self.timeout)


def _ask(channel: Channel, command: str, seconds: float) -> str:
    """The response to a command. Lines before it are chatter."""
    lines = channel.ask(command, seconds)
    head = next(filter(None, map(_RESPONSE.fullmatch, lines)))
    text = "\n".join([head[2] or "", *takewhile(bool, lines)]).strip()
    if head[1] == "?":
        raise Refusal(f"refused {quote(command)}: {quote(text)}")
    return text
