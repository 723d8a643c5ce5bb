"""A program that speaks the Universal Game Interface, as an agent."""

import json

from trellis.agents.agent import LiveGame
from trellis.agents.channel import Channel
from trellis.agents.universal import UniversalAgent
from trellis.rules.contract import Rules
from trellis.rules.traits import DUELS


class UgiAgent(UniversalAgent):
    clock_words = ("p1time", "p2time", "p1inc", "p2inc")
    _title, _accepted = "UGI", DUELS

    def begin(self, channel: Channel, rules: Rules, seed: int, seconds: float) -> None:
        facts = {"game": rules.name, "seed": str(seed % 2**31)}
        self.announce(channel, {name: value for name, value in facts.items() if name not in self.given}, seconds)

    def position_words(self, game: LiveGame) -> tuple[str, list[str]]:
        document = game.start.to_dict()
        document.pop("info", None)
        steps = [*document.pop("moves"), *game.tokens]
        if "options" in document or "setup" in document:
            return "fen " + json.dumps(document, separators=(",", ":")).replace(" ", "\\u0020"), steps  # One word
        return "startpos", steps

    def limit_words(self, limits: list[str]) -> list[str]:
        """The protocol allows one kind of limit. Time comes first, since an engine that oversteps it forfeits."""
        return limits[:1]
