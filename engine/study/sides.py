"""The sides of a game, and how each fares in games between equals."""

from collections.abc import Hashable, Mapping, Sequence
from typing import Any

from trellis.arena.records import win_shares
from trellis.rules.contract import by_side, is_for_points, sides_of
from trellis.rules.position import Position, unwrap
from trellis.study import estimates
from trellis.study.estimates import RISK, Estimate, Sample
from trellis.study.measures import Seat

FAIR = 0.05  # How far from an equal share a score still counts as fair


class Sides:
    """Sides are numbered in the order of their first players."""

    def __init__(self, start: Position) -> None:
        self._rules, state = unwrap(start)
        members = sides_of(self._rules)
        self.names = tuple(members)
        self._side_of = {player: side for side, players in enumerate(members.values()) for player in players}
        self.first_players = tuple(players[0] for players in members.values())
        self.starter = self.owner(state)
        self.alone = len(members) == 1
        self.for_points = is_for_points(self._rules)
        self.equal_share = 1 / len(members)
        self.questions = 1 if len(members) == 2 else len(members)  # Of two sides, one's score tells the other's.

    def owner(self, state: bytes) -> int:
        return self._side_of[self._rules.core.owner_of(state)]

    def returns(self, of_players: Sequence[float]) -> list[float]:
        return by_side(self._rules, of_players)

    def scores(self, of_players: Sequence[float]) -> list[float]:
        """Each side's score for the players' returns. Among sides that play for points, the most points win."""
        returns = self.returns(of_players)
        return returns if self.alone else win_shares(returns, None, self.for_points)

    def estimate(self, scores: Sample, risk: float = RISK) -> Estimate:
        return points_of(scores, risk) if self.alone and self.for_points else scores.score(risk)


class Seating:
    """Each side's results, as the records of games between equals arrive."""

    def __init__(self, sides: Sides) -> None:
        self._sides = sides
        self.scores, self.returns = ([Sample() for _ in sides.names] for _ in range(2))

    @property
    def games(self) -> int:
        return self.scores[0].games

    def add_record(self, record: Mapping[str, Any]) -> None:
        self.add(returns_in(record), tuple(record["moves"]))

    def add(self, returns: Sequence[float], game: Hashable) -> None:
        samples = *self.scores, *self.returns
        for sample, value in zip(samples, (*self._sides.scores(returns), *self._sides.returns(returns)), strict=True):
            sample.add(value, game)

    def estimates(self, risk: float) -> dict[str, Estimate]:
        """Each side's score. `risk` is that any of them is missed."""
        sides = self._sides
        scores = (sides.estimate(sample, risk / sides.questions) for sample in self.scores)
        return dict(zip(sides.names, scores, strict=True))

    def seats(self, risk: float) -> tuple[Seat, ...]:
        sides = self._sides
        return tuple(
            Seat(
                side,
                score,
                None if sides.alone else estimates.shifted(score, -sides.equal_share),
                points_of(returns, risk / len(sides.names)) if sides.for_points else None,
            )
            for (side, score), returns in zip(self.estimates(risk).items(), self.returns, strict=True)
        )


def points_of(sample: Sample, risk: float) -> Estimate:
    return sample.mean(risk, swing=sample.deviation or 1.0)


def returns_in(record: Mapping[str, Any]) -> list[float]:
    """Each player's, in the record of a game."""
    info = record["info"]
    return (
        [info["returns"][player] for player in info["players"]]
        if "returns" in info
        else [info["score"], 1 - info["score"]]
    )


def values_in(note: Mapping[str, Any]) -> list[float]:
    """Each player's expected return, in a record's note of a search."""
    return list(note["values"].values()) if "values" in note else [note["value"], 1 - note["value"]]
