"""The outcome of a run, worked out from its records."""

import math
import os
from pathlib import Path
from typing import Any, NamedTuple

from trellis.arena import repeats
from trellis.arena.folder import MANIFEST, read_games, read_manifest
from trellis.arena.moments import Moments
from trellis.arena.ratings import Rating, Results, difference, mean_interval, rate, share_interval
from trellis.arena.rotations import Sums
from trellis.arena.sprt import normalized_elo
from trellis.arena.tally import Counts, Tally
from trellis.base.document import located
from trellis.base.errors import printable

_PRIOR_SCATTER = 1.0  # Of a lead in wins: half a set that one agent leads by a game, and half a set the other way


class Score(NamedTuple):
    wins: int
    draws: int
    losses: int


class Standing(NamedTuple):
    """One agent. Ratings have a mean of 0, and are None until it has played, and in a game for one.

    A game counts once for each side that the agent took in it, and a shared win is a draw.
    """

    agent: str  # Its spec
    name: str
    games: int
    wins: int
    draws: int
    losses: int
    score: float | None  # Its mean share of the win, or its mean points
    elo: float | None
    elo_low: float | None
    elo_high: float | None
    sides: dict[str, Score]  # By the player, or the team, whose side it took
    forfeits: int
    first_forfeit: str | None
    score_low: float | None = None
    score_high: float | None = None


class Pairing(NamedTuple):
    """One agent against one other that was given after it. `elo` is its lead, from these games alone."""

    name: str
    opponent: str
    games: int
    wins: int
    draws: int
    losses: int
    pairs: tuple[int, ...]  # How many pairs gave it 0, ½, 1, 1½ and 2 points
    elo: float
    elo_low: float
    elo_high: float
    normalized_elo: float | None
    distinct_games: int = 0


class Lead(NamedTuple):
    """By how much one agent's mean score is above that of one given after it, in the sets in which both played."""

    name: str
    opponent: str
    sets: int
    lead: float
    lead_low: float | None  # None without two sets
    lead_high: float | None


class Side(NamedTuple):
    """A player's or a team's side, whoever took it, with a 95% interval for its mean score."""

    player: str
    wins: int
    draws: int
    losses: int
    score: float
    score_low: float
    score_high: float


class SprtState(NamedTuple):
    elo0: float
    elo1: float
    alpha: float
    beta: float
    model: str
    llr: float
    lower: float
    upper: float
    verdict: str  # "H1", "H0" or "undecided"


class Standings(NamedTuple):
    game: str
    games: int
    standings: tuple[Standing, ...]  # The strongest first; empty in self-play
    pairings: tuple[Pairing, ...]  # Only where two sides play for one win; other games have `leads`
    sides: tuple[Side, ...]  # In the order of their turns; empty until there is an interval
    forfeits: int
    adjudicated: int
    sprt: SprtState | None
    distinct_games: int = 0  # Games that do not repeat an earlier one of the same agents on the same sides
    warnings: tuple[str, ...] = ()
    leads: tuple[Lead, ...] = ()
    for_points: bool = False  # Whether scores are points

    def to_dict(self) -> dict[str, Any]:
        data: dict[str, Any] = _plain(self)
        return data


def standings(folder: str | os.PathLike[str]) -> Standings:
    """The standings of the run in a folder, which may still be running."""
    path = Path(folder)
    manifest = read_manifest(path)
    with located(str(path / MANIFEST)):
        tally = Tally(manifest)
    read_games(path, tally.add)
    return summarize(tally)


def summarize(tally: Tally) -> Standings:
    tally.test()
    sums = tally.rotations.sums() if tally.rotations else _sums_of_duels(tally)
    agents = []
    if tally.paired:
        results = {key: sums.lineups[key].weighted(tally.repeats[key].weight) for key in sorted(sums.lineups)}
        ratings = rate(results, len(tally.specs))
        agents = [_standing(tally, agent, rating, sums.agents[agent]) for agent, rating in enumerate(ratings)]
        by_score = tally.for_points or len(tally.sides) == 1
        merits = {row.name: row.score if by_score else row.elo for row in agents}
        agents.sort(key=lambda row: (merits[row.name] is None, -round(merits[row.name] or 0, 6)))
    pairings = [_pairing(tally, *key) for key in sorted(tally.pairings)]
    leads = [_lead(tally, *key, moments) for key, moments in sorted(sums.leads.items())]
    sprt = tally.sprt and SprtState(*tally.sprt, tally.llr, *tally.sprt.bounds, tally.verdict)
    distinct = sum(seen.distinct for seen in tally.repeats.values())
    return Standings(
        tally.game, tally.games, tuple(agents), tuple(pairings), _sides(tally, sums), tally.forfeits.total(),
        tally.adjudicated, sprt, distinct, _warnings(tally), tuple(leads), tally.for_points,
    )  # fmt: skip


def _sums_of_duels(tally: Tally) -> Sums:
    sums = Sums(2)
    for vector, count in _results(tally.first_side).sets():
        for side, moments in enumerate(sums.sides):
            moments.add((vector[0], vector[1 + side]), count)
    for pairing, counts in sorted(tally.pairings.items()):
        for vector, count in _results(counts).sets():
            sums.lineups[pairing].add(vector, count)
            for place, agent in enumerate(pairing):
                sums.agents[agent].add((vector[0], vector[1 + place]), count)
    return sums


def _warnings(tally: Tally) -> tuple[str, ...]:
    texts = []
    for lineup, seen in sorted(tally.repeats.items()):
        names = printable(" against ".join(tally.names[agent] for agent in lineup))
        which = f"games of {names}" if len(tally.names) > 2 or len(tally.repeats) > 1 else "games"
        texts.append(repeats.warning(seen.games, seen.distinct, seen.effective, which))
    if tally.stale:
        texts.append("the sequential test gave up, since it was getting nothing but repeats")
    return tuple(filter(None, texts))


def _evidence(tally: Tally, moments: Moments, *agents: int) -> Moments:
    """What is left of results once repeats are allowed for, in the games of any of these agents or in all."""
    seen = [seen for lineup, seen in tally.repeats.items() if not agents or any(agent in lineup for agent in agents)]
    return moments.weighted(math.fsum(one.effective for one in seen) / max(sum(one.games for one in seen), 1))


def _interval(tally: Tally, moments: Moments, *agents: int) -> tuple[float, float] | None:
    if not moments.size:
        return None
    moments = _evidence(tally, moments, *agents)
    return mean_interval(moments) if tally.for_points else share_interval(moments, student=bool(tally.rotations))


def _score(tally: Tally, counts: list[int]) -> Score:
    """Alone and for points, nobody wins or loses."""
    return Score(0, 0, 0) if tally.for_points and len(tally.sides) == 1 else Score(*counts[::-1])


def _standing(tally: Tally, agent: int, rating: Rating | None, scores: Moments) -> Standing:
    sides = {side: _score(tally, counts) for side, counts in zip(tally.sides, tally.by_side[agent], strict=True)}
    total, games = Score(*map(sum, zip(*sides.values(), strict=True))), sum(map(sum, tally.by_side[agent]))
    forfeit = tally.first_forfeit.get(agent)
    elo, low, high = rating or (None, None, None)
    score_low, score_high = _interval(tally, scores, agent) or (None, None)
    return Standing(
        tally.specs[agent], tally.names[agent], games, *total, scores.mean if games else None, elo, low, high, sides,
        tally.forfeits[agent], f"game {forfeit.number}: {forfeit.reason}" if forfeit else None, score_low, score_high,
    )  # fmt: skip


def _lead(tally: Tally, agent: int, opponent: int, moments: Moments) -> Lead:
    interval = mean_interval(_evidence(tally, moments, agent, opponent), 0 if tally.for_points else _PRIOR_SCATTER)
    if interval and not tally.for_points:
        interval = max(interval[0], -1.0), min(interval[1], 1.0)
    low, high = interval or (None, None)
    return Lead(tally.names[agent], tally.names[opponent], round(moments.count), moments.mean, low, high)


def _pairing(tally: Tally, agent: int, opponent: int) -> Pairing:
    counts, seen = tally.pairings[agent, opponent], tally.repeats[agent, opponent]
    score, lead = Score(*counts.games[::-1]), difference(_results(counts, seen.weight))
    return Pairing(
        tally.names[agent], tally.names[opponent], sum(score), *score, tuple(counts.pairs), *lead,
        normalized_elo(counts.pairs), seen.distinct,
    )  # fmt: skip


def _sides(tally: Tally, sums: Sums) -> tuple[Side, ...]:
    sides: list[Side] = []
    for side, (name, moments) in enumerate(zip(tally.sides, sums.sides, strict=True)):
        counts = [sum(column) for column in zip(*(own[side] for own in tally.by_side), strict=True)]
        if not tally.rotations and sides:
            (first,) = sides
            sides.append(Side(name, *_score(tally, counts), 1 - first.score, 1 - first.score_high, 1 - first.score_low))
        elif interval := _interval(tally, moments):
            sides.append(Side(name, *_score(tally, counts), moments.mean, *interval))
    return tuple(sides)


def _results(counts: Counts, weight: float = 1.0) -> Results:
    return Results([weight * count for count in counts.pairs], [weight * count for count in counts.singles])


def _plain(value: Any) -> Any:
    if hasattr(value, "_asdict"):
        value = value._asdict()
    if isinstance(value, dict):
        return {key: _plain(item) for key, item in value.items()}
    return [_plain(item) for item in value] if isinstance(value, tuple) else value
