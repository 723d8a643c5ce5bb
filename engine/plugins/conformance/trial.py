"""A game under test, and the positions that the test reaches."""

import random
from collections.abc import Hashable, Iterator
from typing import Any, NamedTuple

from trellis.rules.contract import NOBODY
from trellis.rules.position import Position, unwrap
from trellis.rules.traits import DUELS, Trait, traits_of


class Fault(Exception):
    """The game breaks its contract. The message says how."""


class Visit(NamedTuple):
    """A state, linked to the one before it, so that a long game takes little memory."""

    state: bytes
    length: int = 0
    token: str = ""
    before: "Visit | None" = None
    irreversible: bool = False  # What the game says of the step to here

    def tokens(self) -> list[str]:
        found, visit = [], self
        while visit.before is not None:
            found.append(visit.token)
            visit = visit.before
        return found[::-1]


class Trial:
    def __init__(self, start: Position) -> None:
        self.start = start
        self.rules, state = unwrap(start)
        self.core = self.rules.core
        self.root = Visit(state)
        self.is_duel = not traits_of(self.rules) & ~(DUELS | Trait.HIDDEN)
        self.by_hash: dict[int, Visit] = {}
        self.hashes: dict[Hashable, int] = {}  # Of each identity

    def after(self, visit: Visit, move: int) -> Visit:
        state = visit.state
        irreversible = bool(self.core.repetition) and self.core.is_irreversible(state, move)
        return Visit(self.core.after(state, move), visit.length + 1, self.rules.token(state, move), visit, irreversible)

    def random_game(self, rng: random.Random, most_steps: int) -> Iterator[Visit]:
        """Each position is handed over before a step is tried in it."""
        visit = self.root
        yield visit
        while visit.length < most_steps and self.core.turn_of(visit.state) != NOBODY:
            moves, odds = self.core.moves_of(visit.state), self.core.odds_of(visit.state)
            visit = self.after(visit, rng.choices(moves, odds or None)[0])
            yield visit

    def record(self, visit: Visit) -> dict[str, Any]:
        """The position file that leads here."""
        return self.start.to_dict() | {"moves": [*self.start.history, *visit.tokens()]}
