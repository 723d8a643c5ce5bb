"""Who meets whom, and in which seats."""

from collections.abc import Sequence
from functools import lru_cache
from hashlib import blake2b
from itertools import combinations, permutations
from math import comb

MAX_TABLES = 5000


def table_count(agents: int, sides: int, gauntlet: bool) -> int:
    return agents - 1 if gauntlet and sides > 1 else comb(agents, min(sides, agents))


def tables(agents: int, sides: int, gauntlet: bool) -> list[tuple[int, ...]]:
    """The groups of agents that meet: one agent for each side if there are so many, and two in a gauntlet."""
    if gauntlet and sides > 1:
        return [(0, other) for other in range(1, agents)]
    return list(combinations(range(agents), min(sides, agents)))


@lru_cache(maxsize=16)
def circles(agents: int, sides: int, gauntlet: bool, seed: int) -> Sequence[tuple[int, ...]]:
    """The ways to seat a table's agents in a circle, for its rounds to take in turn.

    Rotating gives everyone every seat, but keeps the neighbours, so each round has another circle. Spare seats go to
    each agent in turn, or in a gauntlet all to the second. The order is shuffled, since a run may end before the list.
    """
    if gauntlet:
        return [(0, *[1] * (sides - 1))]
    ways = []
    for spare in combinations(range(agents), sides % agents):
        orders = permutations([*range(agents)] * (sides // agents) + [*spare])
        distinct = {min(order[turn:] + order[:turn] for turn in range(sides)) for order in orders}
        ways.append(sorted(distinct, key=lambda circle: blake2b(f"{seed} {circle}".encode()).digest()))
    return [circle for one_of_each in zip(*ways, strict=True) for circle in one_of_each]
