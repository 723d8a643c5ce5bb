"""The outcome of a run, worked out from its records."""

import os
from pathlib import Path
from typing import Any, NamedTuple

from trellis.arena import repeats
from trellis.arena.folder import MANIFEST, read_games, read_manifest
from trellis.arena.ratings import Rating, Results, difference, rate
from trellis.arena.sprt import normalized_elo
from trellis.arena.tally import Counts, Tally
from trellis.base.document import located
from trellis.base.errors import printable
from trellis.base.numerics import score_at


class Score(NamedTuple):
    wins: int
    draws: int
    losses: int


class Standing(NamedTuple):
    """One agent. Ratings have a mean of 0, and are None until it has played."""

    agent: str  # Its spec
    name: str
    games: int
    wins: int
    draws: int
    losses: int
    score: float | None  # Its share of the points
    elo: float | None
    elo_low: float | None
    elo_high: float | None
    sides: dict[str, Score]  # By the player whose side it took
    forfeits: int
    first_forfeit: str | None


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


class Side(NamedTuple):
    """One player's side, whoever took it, with a 95% interval for its share of the points."""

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
    pairings: tuple[Pairing, ...]
    sides: tuple[Side, ...]  # The first player's and the second's; empty before the first game
    forfeits: int
    adjudicated: int
    sprt: SprtState | None
    distinct_games: int = 0  # Games that do not repeat an earlier one of the same agents on the same sides
    warnings: tuple[str, ...] = ()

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
    agents = []
    if tally.paired:
        results = {key: _results(counts, tally.repeats[key].weight) for key, counts in tally.pairings.items()}
        ratings = rate(results, len(tally.specs))
        agents = [_standing(tally, agent, rating) for agent, rating in enumerate(ratings)]
        agents.sort(key=lambda row: (row.elo is None, -round(row.elo or 0, 6)))
    pairings = [_pairing(tally, *key) for key in sorted(tally.pairings)]
    sprt = tally.sprt and SprtState(*tally.sprt, tally.llr, *tally.sprt.bounds, tally.verdict)
    return Standings(
        tally.game, tally.games, tuple(agents), tuple(pairings), _sides(tally), tally.forfeits.total(),
        tally.adjudicated, sprt, sum(seen.distinct for seen in tally.repeats.values()), _warnings(tally),
    )  # fmt: skip


def _warnings(tally: Tally) -> tuple[str, ...]:
    texts = []
    for (a, b), seen in sorted(tally.repeats.items()):
        which = printable(f"games of {tally.names[a]} against {tally.names[b]}") if len(tally.names) > 2 else "games"
        texts.append(repeats.warning(seen.games, seen.distinct, seen.effective, which))
    if tally.stale:
        texts.append("the sequential test gave up, since it was getting nothing but repeats")
    return tuple(filter(None, texts))


def _standing(tally: Tally, agent: int, rating: Rating | None) -> Standing:
    sides = {player: Score(*counts[::-1]) for player, counts in zip(tally.players, tally.by_side[agent], strict=True)}
    total = Score(*map(sum, zip(*sides.values(), strict=True)))
    forfeit = tally.first_forfeit.get(agent)
    elo, low, high = rating or (None, None, None)
    return Standing(
        tally.specs[agent], tally.names[agent], sum(total), *total, tally.score_of(agent), elo, low, high, sides,
        tally.forfeits[agent], f"game {forfeit.number}: {forfeit.reason}" if forfeit else None,
    )  # fmt: skip


def _pairing(tally: Tally, agent: int, opponent: int) -> Pairing:
    counts, seen = tally.pairings[agent, opponent], tally.repeats[agent, opponent]
    score, lead = Score(*counts.games[::-1]), difference(_results(counts, seen.weight))
    return Pairing(
        tally.names[agent], tally.names[opponent], sum(score), *score, tuple(counts.pairs), *lead,
        normalized_elo(counts.pairs), seen.distinct,
    )  # fmt: skip


def _sides(tally: Tally) -> tuple[Side, ...]:
    if not tally.games:
        return ()
    results = _results(tally.first_player, sum(seen.effective for seen in tally.repeats.values()) / tally.games)
    losses, draws, wins = tally.first_player.games
    score = (wins + draws / 2) / tally.games
    if score in (0, 1):  # Nothing shows how far a pair's games differ, so assume that they are one and the same.
        results = Results(singles=[a + b for a, b in zip(results.pairs[::2], results.singles, strict=True)])
    lead = difference(results)
    low, high = score_at(lead.low), score_at(lead.high)
    low, high = min(low, score), max(high, score)  # A finite rating stops short of 0% and 100%.
    first, second = tally.players
    return (
        Side(first, wins, draws, losses, score, low, high),
        Side(second, losses, draws, wins, 1 - score, 1 - high, 1 - low),
    )


def _results(counts: Counts, weight: float) -> Results:
    return Results([weight * count for count in counts.pairs], [weight * count for count in counts.singles])


def _plain(value: Any) -> Any:
    if hasattr(value, "_asdict"):
        value = value._asdict()
    if isinstance(value, dict):
        return {key: _plain(item) for key, item in value.items()}
    return [_plain(item) for item in value] if isinstance(value, tuple) else value
