"""How much thinking pays: the engine takes each side in turn, over the same dice, against its weaker selves."""

import math
from collections import defaultdict

from trellis.arena.repeats import Repeats
from trellis.base.numerics import ELO_PER_LOGIT
from trellis.study.estimates import Estimate, Sample
from trellis.study.lab import Lab, Record
from trellis.study.measures import Duel
from trellis.study.sides import returns_in

RATIOS = (4, 16)


def duels(lab: Lab, games: int) -> tuple[Duel, ...]:
    """In about so many games. Those of one rotation share their luck, and count as one result."""
    sides, count = lab.sides, len(lab.sides.names)
    scores, seen = [Sample() for _ in RATIOS], [Repeats() for _ in RATIOS]
    rotations: defaultdict[int, list[tuple[float, int]]] = defaultdict(list)

    def take(record: Record) -> None:
        info, agents = record["info"], record["info"]["agents"]
        own, weaker = [agents[player] for player in sides.first_players].index(0), max(agents) - 1
        game = (own, *record["moves"])
        seen[weaker].add(game)
        rotations[info["pair"]].append((sides.scores(returns_in(record))[own], hash(game)))
        if len(rotations[info["pair"]]) == count:
            results, digests = zip(*rotations.pop(info["pair"]), strict=True)
            scores[weaker].add(sum(results) / count, frozenset(digests))

    lab.against_weaker("skill", count * -(-games // (count * len(RATIOS))), RATIOS, take)
    return tuple(
        Duel(ratio, played.games, sample.score(), _elo(sample, count), played.games - played.distinct)
        for ratio, sample, played in zip(RATIOS, scores, seen, strict=True)
    )


def _elo(sample: Sample, sides: int) -> Estimate:
    """The lead that gives a share of the wins. A finite one stops short of all and of none."""
    least = 1 / (2 * (sides * sample.games + 1))
    mean, low, high = sample.score()
    shares = min(max(mean, least), 1 - least), max(low, least / 10), min(high, 1 - least / 10)
    mean, low, high = (ELO_PER_LOGIT * math.log((sides - 1) * share / (1 - share)) for share in shares)
    return Estimate(mean, min(low, mean), max(high, mean))
