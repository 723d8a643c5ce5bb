"""Self-play under a user's evaluator: many games are played at once, so that its batches are full."""

import random
from collections import deque
from collections.abc import Generator, Iterable
from functools import cached_property
from typing import TYPE_CHECKING

import msgspec

from trellis.agents.abandonment import stop_if_abandoned
from trellis.agents.search import SearchAgent
from trellis.arena.explorer import Exploration
from trellis.arena.openings import Opening, draw_outcome
from trellis.arena.plan import Plan
from trellis.arena.referee import Referee, outcome_of
from trellis.rules.contract import CHANCE, NOBODY
from trellis.rules.position import unwrap

if TYPE_CHECKING:
    from trellis.search.together import Searches


class _Board:
    def __init__(self, plan: Plan, referee: Referee, number: int, opening: Opening) -> None:
        assert plan.sampling
        self._referee, self._begun = referee, referee.begin(number, opening)
        self._dice_seed = plan.seed_for("chance", plan.set_of(number))
        self.game, self.seed = self._begun.game, plan.seed_for("player 0", number)
        self.exploration = Exploration(plan.sampling, self.seed)
        self.record: bytes | None = None

    @cached_property
    def _dice(self) -> random.Random:
        return random.Random(self._dice_seed)

    def go_on(self, searches: "Searches[_Board]") -> None:
        """Play chance's steps, and begin the next search or write the record."""
        game, last_step = self.game, self._begun.last_step
        while game.turn == CHANCE and len(game.tokens) < last_step:
            game.play(draw_outcome(game.rules.core, game.state, self._dice))
        if game.turn != NOBODY and len(game.tokens) < last_step:
            searches.begin(self, game.state, self.seed + len(game.tokens))
        else:
            notes = {"search": self.exploration.notes}
            self.record = msgspec.json.encode(self._referee.finish(self._begun, outcome_of(game), notes))


def play_together(
    plan: Plan, agent: SearchAgent, games: Iterable[tuple[int, Opening]]
) -> Generator[list[bytes], None, None]:
    """The records in the order of the games, a few at a time. A game that ends gives its place to the next."""
    searches: Searches[_Board] = agent.together(unwrap(plan.start)[0], plan.limits, plan.batch, plan.gumbel)
    referee, unwritten, coming = Referee(plan, {}), deque[_Board](), iter(games)
    while True:
        while len(searches) < plan.batch and (game := next(coming, None)):
            unwritten.append(_Board(plan, referee, *game))
            unwritten[-1].go_on(searches)
        records = []
        while unwritten and (record := unwritten[0].record):
            records.append(record)
            unwritten.popleft()
        if records:
            yield records
        if not searches:
            return
        stop_if_abandoned()
        for board, values, weights in searches.advance():
            board.game.play(board.exploration.choose(board.game, values, weights))
            board.go_on(searches)
