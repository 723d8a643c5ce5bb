"""Sums up the sets of a run in which there are not just two sides and one win."""

from collections import defaultdict
from collections.abc import Sequence
from copy import deepcopy
from functools import partial
from itertools import combinations
from typing import NamedTuple

from trellis.arena.moments import Moments
from trellis.base.errors import PositionError


class Seated(NamedTuple):
    """One game, by sides."""

    number: int
    agents: Sequence[int]
    scores: Sequence[float]  # Shares of the win, or points
    shares: Sequence[float]


class Sums:
    def __init__(self, sides: int, for_points: bool = False) -> None:
        self._for_points = for_points
        self.lineups: defaultdict[tuple[int, ...], Moments] = defaultdict(partial(Moments, sides))  # Of wins
        self.agents: defaultdict[int, Moments] = defaultdict(Moments)  # This and the others are of scores.
        self.leads: defaultdict[tuple[int, int], Moments] = defaultdict(Moments)  # Of the lower-numbered agent
        self.sides = [Moments() for _ in range(sides)]

    def add(self, games: Sequence[Seated]) -> None:
        """Count one set."""
        scores: defaultdict[int, list[float]] = defaultdict(list)
        wins: defaultdict[int, float] = defaultdict(float)
        for game in games:
            for agent, score, share in zip(game.agents, game.scores, game.shares, strict=True):
                scores[agent].append(score)
                wins[agent] += share
        for side, moments in enumerate(self.sides):
            moments.add((len(games), sum(game.scores[side] for game in games)))
        size = len(games) if len(self.sides) > 1 else 1
        for agent, own in scores.items():
            weight = size if self._for_points else len(own)  # Or a spare seat in a set of good dice would pay.
            self.agents[agent].add((weight, weight / len(own) * sum(own)))
        for a, b in combinations(sorted(scores), 2):
            self.leads[a, b].add((size, size * (sum(scores[a]) / len(scores[a]) - sum(scores[b]) / len(scores[b]))))
        if len(self.sides) > 1:
            lineup = tuple(sorted(games[0].agents))
            self.lineups[lineup].add((size, *(wins[agent] / lineup.count(agent) for agent in lineup)))


class Rotations:
    """Keeps only the games of the sets that are not yet whole."""

    def __init__(self, sides: int, set_size: int, for_points: bool = False) -> None:
        self._set_size, self._whole = set_size, Sums(sides, for_points)
        self._open: defaultdict[int, list[Seated]] = defaultdict(list)

    def add(self, game: Seated) -> None:
        games = self._open[game.number // self._set_size]
        if games and len(game.agents) > 1 and sorted(game.agents) != sorted(games[0].agents):
            raise PositionError(f"its agents are not those of game {games[0].number} in other seats")
        games.append(game)
        if len(games) == self._set_size:
            self._whole.add(self._open.pop(game.number // self._set_size))

    def sums(self) -> Sums:
        """A set that is not whole counts as a smaller one."""
        sums = deepcopy(self._whole)
        for games in self._open.values():
            sums.add(games)
        return sums
