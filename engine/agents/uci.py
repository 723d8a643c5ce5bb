"""A program that speaks the Universal Chess Interface, as an agent."""

from trellis.agents.agent import Limits, LiveGame
from trellis.agents.channel import Channel
from trellis.agents.notation import Transcript, UciNotation
from trellis.agents.universal import UniversalAgent
from trellis.base.errors import PositionError, unknown
from trellis.rules.contract import Rules
from trellis.rules.position import Position

_VARIANT = "uci_variant"


class UciAgent(UniversalAgent):
    clock_words = ("wtime", "btime", "winc", "binc")
    _notation: UciNotation
    _variant: str
    _transcript: Transcript | None = None

    def new_game(self, rules: Rules, seed: int) -> None:
        notation = self._notation = UciNotation(rules)
        self._variant = self.given.get(_VARIANT, notation.chart.dialect.name)
        if not self._variant:
            notation.refuse("which names no variant; if the engine has one, give option.UCI_Variant=NAME")
        if rules.changed_options() and _VARIANT not in self.given:
            notation.refuse("with other options than its defaults, unless option.UCI_Variant names a variant for them")
        super().new_game(rules, seed)

    def begin(self, channel: Channel, rules: Rules, seed: int, seconds: float) -> None:
        if not self._offers_variant():
            self.list_options(channel, seconds)  # An option such as VariantPath may have added some.
        if not self._offers_variant():  # An engine would ignore it, and play chess.
            raise PositionError(unknown("UCI_Variant", self._variant, self.offered[_VARIANT].choices))
        self.announce(channel, {_VARIANT: self._variant}, seconds)

    def check_opening(self, opening: Position) -> None:
        self.position_words(LiveGame(opening))

    def position_words(self, game: LiveGame) -> tuple[str, list[str]]:
        if not self._transcript or self._transcript.game is not game:
            self._transcript = Transcript(self._notation, game)
        origin, moves = self._transcript.origin, [step.word for step in self._transcript.steps()]
        return "startpos" if origin == game.rules.start() else f"fen {self._notation.fen(origin)}", moves

    def ask_move(self, channel: Channel, game: LiveGame, limits: Limits, seconds: float) -> str:
        return self._notation.token(game.state, super().ask_move(channel, game, limits, seconds))

    def _offers_variant(self) -> bool:
        """An engine that lists no variants is taken to be one for this game."""
        choices = self.offered[_VARIANT].choices if _VARIANT in self.offered else []
        return not choices or self._variant.lower() in map(str.lower, choices)
