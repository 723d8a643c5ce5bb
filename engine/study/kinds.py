"""Counts, for each kind of move, when it is legal and when it is played."""

from collections import Counter, defaultdict
from collections.abc import Hashable, Iterable, Mapping, Sequence
from typing import NamedTuple

from trellis.arena.moments import Moments
from trellis.study import estimates
from trellis.study.estimates import Average, Estimate, Sample
from trellis.study.measures import Action
from trellis.study.sides import Sides


class Choice(NamedTuple):
    """One action of a game."""

    step: int  # Since the variant's start
    side: int
    moves: int  # How many were legal
    kind: str
    offered: frozenset[str]  # The kinds of the legal moves
    searched: bool  # Not so in a random opening

    @property
    def is_free(self) -> bool:
        return self.searched and len(self.offered) > 1


class _Counts:
    def __init__(self) -> None:
        self.played, self.chosen, self.first_user = Average(), Moments(), Sample()
        self.legal: Counter[tuple[int, int]] = Counter()  # Games by their searched steps, and those where it was legal
        self.games_available = 0
        self.choosers: set[int] = set()  # The sides that ever had it beside another kind


class Kinds:
    def __init__(self, sides: Sides, declared: Iterable[str]) -> None:
        self._sides = sides
        self._counts: defaultdict[str, _Counts] = defaultdict(_Counts, {kind: _Counts() for kind in declared})
        self._lengths: Counter[int] = Counter()  # How many games had so many searched steps

    def add(self, choices: Sequence[Choice], scores: Sequence[float], game: Hashable) -> None:
        searched = [choice for choice in choices if choice.searched]
        self._lengths[len(searched)] += 1
        for kind, count in Counter(choice.kind for choice in choices).items():
            self._counts[kind].played.add(count)
        chosen = Counter(choice.kind for choice in searched)
        for kind, count in Counter(kind for choice in searched for kind in choice.offered).items():
            self._counts[kind].chosen.add((count, chosen[kind]))
            self._counts[kind].legal[len(searched), count] += 1
        for kind in {kind for choice in choices for kind in choice.offered}:
            self._counts[kind].games_available += 1
        for kind, side in {(kind, choice.side) for choice in choices if choice.is_free for kind in choice.offered}:
            self._counts[kind].choosers.add(side)
        for kind, side in {choice.kind: choice.side for choice in reversed(choices) if choice.is_free}.items():
            self._counts[kind].first_user.add(scores[side], game)

    def avoidable(self) -> dict[str, int]:
        """The kinds that were ever legal beside another, and for how many of the sides."""
        return {kind: len(counts.choosers) for kind, counts in sorted(self._counts.items()) if counts.choosers}

    def actions(self, weight: float, losses: Mapping[str, Estimate]) -> tuple[Action, ...]:
        """The most played first."""
        games, total = self._lengths.total(), sum(counts.played.total for counts in self._counts.values())
        actions = [
            Action(
                kind=kind,
                per_game=counts.played.over(games, weight),
                share=counts.played.total / max(total, 1),
                games_available=estimates.share(counts.games_available, games, weight),
                available=self._availability(counts, weight),
                chosen=estimates.rate(counts.chosen, weight) if counts.chosen.size else None,
                free_games=counts.first_user.games,
                first_user=self._sides.estimate(counts.first_user) if counts.first_user.games else None,
                loss=losses.get(kind),
            )
            for kind, counts in self._counts.items()
        ]
        return tuple(sorted(actions, key=lambda action: (-action.share, action.kind)))

    def _availability(self, counts: _Counts, weight: float) -> Estimate | None:
        never = self._lengths - Counter(steps for steps, _ in counts.legal.elements())
        moments = Moments.of([*counts.legal.items(), *(((steps, 0), games) for steps, games in never.items())])
        return estimates.rate(moments, weight) if moments.size else None
