"""All that decides which games a run plays, and how they go."""

from dataclasses import dataclass
from functools import cached_property
from hashlib import blake2b
from typing import Any, NamedTuple

from trellis.agents.agent import Limits
from trellis.agents.specs import AgentSpec
from trellis.arena import schedule
from trellis.arena.sprt import Sprt
from trellis.rules.contract import is_for_points, sides_of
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

    A tournament's games come in sets, which share their opening and dice, and the sets go round the tables. In a set
    the agents rotate through the sides, so with two sides games 2k and 2k + 1 are a pair. In a game for one, each agent
    is a table, and a round is a set. In self-play one agent takes all sides, and each game is a set by itself.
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
    batch: int = 0  # The games that self-play under an evaluator plays at once, which changes none of them
    gumbel: bool = False
    brief_notes: bool = False  # Whether self-play spares the visits of the moves that it does not draw from

    @cached_property
    def sides(self) -> list[tuple[int, ...]]:
        """The players of each."""
        return list(sides_of(unwrap(self.start)[0]).values())

    @cached_property
    def _side_of(self) -> list[int]:
        sides = {player: side for side, players in enumerate(self.sides) for player in players}
        return [sides[player] for player in sorted(sides)]

    @cached_property
    def tables(self) -> list[tuple[int, ...]]:
        return schedule.tables(len(self.agents), len(self.sides), self.gauntlet)

    @cached_property
    def rotations(self) -> int:
        """The games of one table in one round."""
        return 1 if self.sampling else len(self.sides)

    def rounds(self, games: int) -> int:
        """How many it takes for so many games at each table."""
        return -(-games // self.rotations)

    def round_of(self, number: int) -> int:
        return number // self.rotations // len(self.tables)

    def set_of(self, number: int) -> int:
        return number // self.rotations if len(self.sides) > 1 else self.round_of(number)

    def index_at_table(self, number: int) -> int:
        return self.rotations * self.round_of(number) + number % self.rotations

    def seats(self, number: int) -> tuple[int, ...]:
        """Each player's agent. A team has one for all its players."""
        sets, turn = divmod(number, self.rotations)
        rounds, table = divmod(sets, len(self.tables))
        count, agents = len(self.sides), self.tables[table]
        circles = schedule.circles(len(agents), count, self.gauntlet, self.seed)
        circle = circles[rounds % len(circles)]
        return tuple([agents[circle[side - turn]] for side in self._side_of])

    def seed_for(self, purpose: str, number: int) -> int:
        """A hash, so that an agent's seed tells nothing about the dice's."""
        return int.from_bytes(blake2b(f"{self.seed} {purpose} {number}".encode(), digest_size=8).digest()) >> 1

    def settings(self) -> dict[str, Any]:
        """What a folder keeps of the plan, and what must be the same to resume it."""
        start, rules = self.start.to_dict(), unwrap(self.start)[0]
        settings = {
            "kind": "selfplay" if self.sampling else "tournament",
            "game": start["game"],
            "revision": rules.revision,
            "players": list(self.start.players),
            **({"teams": {name: list(players) for name, players in rules.teams.items()}} if rules.teams else {}),
            **({"for_points": True} if is_for_points(rules) else {}),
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
        if guided := [agent.name for agent in self.agents if agent.evaluator is not None]:
            settings |= {"guided": guided, "gumbel": self.gumbel}
        return settings | (self.sampling._asdict() if self.sampling else {})
