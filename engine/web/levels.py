"""The engine as an opponent, from one that a child can beat to its full strength."""

import threading
from collections import defaultdict
from random import Random
from typing import NamedTuple

from trellis.base.errors import PositionError
from trellis.rules.contract import CHANCE, NOBODY, Rules
from trellis.rules.position import Position, unwrap
from trellis.rules.traits import DUELS, traits_of
from trellis.search.engine import Engine


class Level(NamedTuple):
    name: str
    spec: str
    time: float  # Seconds for a step, at most
    slips: float = 0  # The share of steps made without thought
    for_others: str = ""  # The spec in a game that is no duel, which alpha-beta cannot search

    def spec_for(self, rules: Rules) -> str:
        return self.for_others if self.for_others and traits_of(rules) & ~DUELS else self.spec


LEVELS = (
    Level("Beginner", "mcts:plain=1,table=0,nodes=10", 1, slips=0.6),
    Level("Novice", "alphabeta:table=0,weights=none,depth=1", 1, slips=0.25, for_others="mcts:table=0,nodes=30"),
    Level("Casual", "alphabeta:table=0,weights=none,depth=2", 1, slips=0.08, for_others="mcts:table=0,nodes=200"),
    Level("Club", "auto:table=0,nodes=2000", 1),
    Level("Expert", "auto", 0.2),
    Level("Full strength", "auto", 3),
)


def choose(level: Level, engine: Engine, position: Position, rng: Random, stop: threading.Event | None = None) -> str:
    """A level's step. The engine must have been made from the level's spec."""
    rules, state = unwrap(position)
    if rules.core.turn_of(state) in (CHANCE, NOBODY):
        raise PositionError("no player is to move")
    legal = rules.legal(state)
    if len(legal) > 1 and rng.random() >= level.slips:
        return engine.analyze(position, time=level.time, top=1, stop=stop, hurry=True).best or next(iter(legal))
    # The kind is drawn first, or a kind with hundreds of moves would be all that a careless player ever did.
    by_kind = defaultdict(list)
    for token, move in legal.items():
        by_kind[rules.kind_of(state, move)].append(token)
    return rng.choice(rng.choice(list(by_kind.values())))
