"""Measures one variant. Each part of a study but the first can be skipped.

even      self-play from the start, for everything that describes a typical game
openings  self-play after one random action, for the value of each opening
skill     the engine against itself with a quarter and a sixteenth of its thinking
bans      games of `even` played on with a kind of move forbidden to one side
checks    its blunders in `even`, and self-play with less and with more thinking
pie       games under the pie rule
"""

from collections.abc import Collection
from typing import NamedTuple

from trellis.cext.net.network import Network
from trellis.net.weights import evaluator_for
from trellis.rules.position import unwrap
from trellis.study import bans, checks, estimates
from trellis.study.census import Census
from trellis.study.lab import Lab
from trellis.study.measures import Ending, Measures
from trellis.study.openings import Openings
from trellis.study.pie import pie
from trellis.study.skill import duels


class Cost(NamedTuple):
    """About what a part takes for each game of the study: so many games, with the search of so many."""

    games: float
    thinking: float


COSTS = {
    "even": Cost(1, 1),
    "openings": Cost(0.6, 1),
    "skill": Cost(0.5, 0.6),
    "bans": Cost(1.2, 1.6),
    "checks": Cost(0.9, 1.5),
    "pie": Cost(1, 2),
}


def measure(label: str, lab: Lab, games: int, parts: Collection[str], risk: float) -> Measures:
    """`risk` is this variant's share of that of each set of joint intervals."""
    start, sides = lab.start, lab.sides
    census, openings = Census(start), Openings(start)
    lab.selfplay("even", games, census.add)
    if "openings" in parts:
        lab.selfplay("openings", games, openings.add, opening_steps=1)
    ranked, seats = openings.ranked(), census.seating.seats(risk)
    played, weight, mapped = census.games, census.repeats.weight, census.mapped
    heat = {
        player: {cell: landings.over(mapped.games, mapped.weight) for cell, landings in sorted(cells.items())}
        for player, cells in zip(start.players, census.cells, strict=True)
    }
    endings = census.endings.most_common()
    return Measures(
        variant=label,
        start=start,
        starter=sides.names[sides.starter],
        games=played,
        repeats=played - census.repeats.distinct,
        effective_games=census.repeats.effective,
        exact=openings.exact,
        score=seats[sides.starter].score,
        draws=estimates.share(census.results["draw"], played, weight),
        turns=census.turns.over(played, weight),
        steps=census.steps.over(played, weight),
        branching=census.branching.over(played, weight),
        lead_changes=census.lead_changes.over(played, weight),
        comebacks=estimates.share(census.comebacks, played, weight),
        endings=tuple(Ending(*how, count, estimates.share(count, played, weight)) for how, count in endings),
        actions=census.kinds.actions(weight, bans.losses(lab, census, risk) if "bans" in parts else {}),
        skill=duels(lab, games) if "skill" in parts and not sides.alone else (),
        openings=ranked if "openings" in parts else (),
        games_by_turns=dict(sorted(census.lengths.items())),
        branching_by_tenth=tuple(moves / count if count else None for moves, count in census.branching_by_tenth),
        heat=heat if any(heat.values()) else {},
        seats=seats,
        evaluation=_evaluation(lab),
        blunders=checks.blunders(lab, census) if "checks" in parts else None,
        levels=checks.levels(lab, census, risk) if "checks" in parts else (),
        pie=pie(lab, ranked, games, risk) if "pie" in parts else None,
    )


def _evaluation(lab: Lab) -> str:
    rules, _ = unwrap(lab.start)
    if isinstance(evaluator_for(rules, lab.effort.weights), Network):
        return "a net"
    return "the hand-written evaluation" if rules.core.term_count else "the rules alone"
