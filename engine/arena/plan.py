"""All that decides which games a run plays, and how they go."""

from dataclasses import dataclass
from functools import cached_property
from hashlib import blake2b
from itertools import combinations
from typing import Any, NamedTuple

from trellis.agents.agent import Limits
from trellis.agents.specs import AgentSpec
from trellis.arena.sprt import Sprt
from trellis.rules.position import Position, unwrap


class Clock(NamedTuple):
    """Seconds for a player's whole game, and those gained with each action."""

    base: float
    increment: float


class Sampling(NamedTuple):
    """How self-play strays from the best move."""

    temperature: float
    temperature_steps: int
    noise: float


@dataclass(frozen=True)
class Plan:
    """A game's number fixes its players, its opening and its seeds, whoever plays it and however long the run is.

    In a tournament games 2k and 2k + 1 are pair k, and the pairs go round the pairings. In self-play one agent takes
    both sides, and each game is a "pair" by itself.
    """

    start: Position
    agents: tuple[AgentSpec, ...]
    seed: int
    limits: Limits
    clock: Clock | None
    opening_steps: int
    max_steps: int
    timeout: float
    book_digest: str | None = None
    gauntlet: bool = False
    sprt: Sprt | None = None
    sampling: Sampling | None = None  # Only in self-play

    @cached_property
    def pairings(self) -> list[tuple[int, int]]:
        if self.sampling:
            return [(0, 0)]
        return [(a, b) for a, b in combinations(range(len(self.agents)), 2) if a == 0 or not self.gauntlet]

    def pair_of(self, number: int) -> int:
        return number if self.sampling else number // 2

    def round_of(self, number: int) -> int:
        return self.pair_of(number) // len(self.pairings)

    def seats(self, number: int) -> tuple[int, int]:
        """The agents that take the first and the second player's side."""
        a, b = self.pairings[self.pair_of(number) % len(self.pairings)]
        return (b, a) if number % 2 else (a, b)

    def index_in_pairing(self, number: int) -> int:
        return number if self.sampling else 2 * self.round_of(number) + number % 2

    def seed_for(self, purpose: str, number: int) -> int:
        """A hash, so that an agent's seed tells nothing about the dice's."""
        return int.from_bytes(blake2b(f"{self.seed} {purpose} {number}".encode(), digest_size=8).digest()) >> 1

    def settings(self) -> dict[str, Any]:
        """What a folder keeps of the plan, and what must be the same to resume it."""
        start = self.start.to_dict()
        settings = {
            "kind": "selfplay" if self.sampling else "tournament",
            "game": start["game"],
            "revision": unwrap(self.start)[0].revision,
            "players": list(self.start.players),
            "options": start.get("options"),
            "setup": start.get("setup"),
            "moves": start["moves"],
            "agents": [agent.text for agent in self.agents],
            "names": [agent.name for agent in self.agents],
            "gauntlet": self.gauntlet,
            "seed": self.seed,
            "time": self.limits.time,
            "nodes": self.limits.nodes,
            "depth": self.limits.depth,
            "clock": self.clock and self.clock._asdict(),
            "timeout": self.timeout,
            "book": self.book_digest,
            "opening_steps": self.opening_steps,
            "max_steps": self.max_steps,
            "sprt": self.sprt and self.sprt._asdict(),
        }
        return settings | (self.sampling._asdict() if self.sampling else {})
