"""OpenSpiel's search as an agent."""

from collections.abc import Callable

from trellis.agents.agent import Agent, Limits, LiveGame
from trellis.agents.openspiel.bot import LONGEST, MOST, SHORTEST, counterpart, make
from trellis.agents.specs import AgentSpec
from trellis.base.fields import plain
from trellis.rules.contract import Rules
from trellis.rules.position import Position, from_document


class OpenSpielAgent(Agent):
    def __init__(self, spec: AgentSpec, seed: int) -> None:
        super().__init__(seed)
        self._settings = self._bot_settings = spec.rest
        self._bot: Callable[[Position], str] | None = make(spec.rest, seed)
        self.limited = any(plain(part.partition("=")[0]) in ("time", "nodes") for part in spec.rest.split(","))

    def new_game(self, rules: Rules, seed: int) -> None:
        self._seed, self._bot = seed, None
        counterpart(from_document({"options": rules.options}, type(rules)))  # Loads the game off the clock.

    def pick(self, game: LiveGame, limits: Limits) -> int:
        settings, seconds = self._settings, limits.budget(game.player)
        if not self.limited and (limits.nodes or seconds):  # It takes one kind of limit, and knows no depth.
            time = min(max(seconds or 0, SHORTEST), LONGEST)
            settings += f",nodes={min(limits.nodes, MOST)}" if limits.nodes else f",time={time}"
        if self._bot is None or settings != self._bot_settings:  # A bot's limits are fixed when it is made.
            self._bot, self._bot_settings = make(settings, self._seed + len(game.tokens)), settings
        return game.rules.legal(game.state)[self._bot(game.position())]
