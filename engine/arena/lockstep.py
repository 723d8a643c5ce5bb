"""Self-play under a user's evaluator: many games make each move together, so that its batches are full."""

import random
from collections import deque
from collections.abc import Generator, Iterable
from itertools import islice

import msgspec

from trellis.agents.abandonment import stop_if_abandoned
from trellis.agents.search import SearchAgent
from trellis.arena.explorer import Exploration
from trellis.arena.openings import Opening, draw_outcome
from trellis.arena.plan import Plan
from trellis.arena.referee import Referee, outcome_of
from trellis.rules.contract import CHANCE, NOBODY
from trellis.rules.position import unwrap


class _Board:
    def __init__(self, plan: Plan, referee: Referee, number: int, opening: Opening) -> None:
        assert plan.sampling
        self._referee, self._begun = referee, referee.begin(number, opening)
        self._dice = random.Random(plan.seed_for("chance", plan.set_of(number)))
        self.game, self.seed = self._begun.game, plan.seed_for("player 0", number)
        self.exploration = Exploration(plan.sampling, self.seed)
        self.record: bytes | None = None

    def awaits_a_move(self) -> bool:
        """Play chance's steps, and write the record if the game ends."""
        game, last_step = self.game, self._begun.last_step
        while game.turn == CHANCE and len(game.tokens) < last_step:
            game.play(draw_outcome(game.rules.core, game.state, self._dice))
        if game.turn != NOBODY and len(game.tokens) < last_step:
            return True
        notes = {"search": self.exploration.notes}
        self.record = msgspec.json.encode(self._referee.finish(self._begun, outcome_of(game), notes))
        return False


def play_together(
    plan: Plan, agent: SearchAgent, games: Iterable[tuple[int, Opening]]
) -> Generator[list[bytes], None, None]:
    """The records in the order of the games, a few at a time. A game that ends gives its place to the next."""
    searches = agent.together(unwrap(plan.start)[0], plan.limits, plan.batch, plan.gumbel)
    referee, unwritten, playing = Referee(plan, {}), deque[_Board](), list[_Board]()

    def begun(number: int, opening: Opening) -> _Board:
        unwritten.append(_Board(plan, referee, number, opening))
        return unwritten[-1]

    coming = filter(_Board.awaits_a_move, (begun(*game) for game in games))
    while True:
        playing = [board for board in playing if board.awaits_a_move()]
        playing += islice(coming, plan.batch - len(playing))
        records = []
        while unwritten and (record := unwritten[0].record):
            records.append(record)
            unwritten.popleft()
        if records:
            yield records
        if not playing:
            return
        stop_if_abandoned()
        seeds = [board.seed + len(board.game.tokens) for board in playing]
        for board, found in zip(playing, searches.survey([board.game.state for board in playing], seeds), strict=True):
            board.game.play(board.exploration.choose(board.game, *found))
