"""What the reviews of several games say of each player: an error rate, and the kinds of mistake that recur."""

from collections.abc import Iterable, Sequence
from typing import Any, NamedTuple

from trellis.base.errors import printable
from trellis.rules.contract import is_for_points
from trellis.rules.position import Position, unwrap
from trellis.study.judging import MARKS
from trellis.study.reviewing import Review, Turn


class Case(NamedTuple):
    place: str  # Of the game's record
    review: Review
    turn: Turn


class Habit(NamedTuple):
    kind: str
    times: int
    games: int  # In which it happened
    cost: float
    worst: Case

    def to_dict(self) -> dict[str, Any]:
        return self._asdict() | {"worst": {"source": self.worst.place, **self.worst.turn.to_dict()}}


class Profile(NamedTuple):
    """One player at one game."""

    name: str
    game: str
    in_points: bool
    games: int
    decisions: int
    errors: float
    marks: dict[str, int]
    habits: tuple[Habit, ...]  # The costliest first

    @property
    def error_rate(self) -> float:
        """The mean loss of a decision that left a choice."""
        return self.errors / max(self.decisions, 1)

    def to_dict(self) -> dict[str, Any]:
        return self._asdict() | {"error_rate": self.error_rate, "habits": [habit.to_dict() for habit in self.habits]}


def names_in(position: Position) -> dict[str, str]:
    """Who played each side: the name that `info.players` gives, as in a tournament's records, or else the side's."""
    info = position.to_dict().get("info")
    names = info.get("players") if isinstance(info, dict) else None
    names = names if isinstance(names, dict) else {}
    return {side: printable(str(names.get(side, side))) for side in position.players}


def sides_played(position: Position, player: str | None) -> list[str]:
    """The sides that a name stands for, a person's or a side's own; all of them without one."""
    wanted = player and player.casefold()
    return [side for side, name in names_in(position).items() if wanted in (None, name.casefold(), side)]


def profiles(reviews: Iterable[tuple[str, Review]], player: str | None = None) -> list[Profile]:
    """Of all players, or of one, from reviews with the places of their records. The lowest error rate comes first."""
    turns: dict[tuple[str, str], list[Case]] = {}
    for place, review in reviews:
        names, sides = names_in(review.position), sides_played(review.position, player)
        for turn in review.turns:
            if turn.player in sides:
                name = turn.player if player and player.casefold() == turn.player else names[turn.player]
                turns.setdefault((name, review.position.game), []).append(Case(place, review, turn))
    found = (_profile(name, game, cases) for (name, game), cases in turns.items())
    return sorted(found, key=lambda profile: (profile.game, profile.error_rate))


def _profile(name: str, game: str, cases: Sequence[Case]) -> Profile:
    kinds: dict[str, list[Case]] = {}
    for case in cases:
        if case.turn.kind:
            kinds.setdefault(case.turn.kind, []).append(case)
    habits = (
        Habit(kind, len(alike), _games(alike), _cost(alike), max(alike, key=lambda case: case.turn.loss))
        for kind, alike in kinds.items()
    )
    return Profile(
        name,
        game,
        in_points=is_for_points(unwrap(cases[0].review.position)[0]),
        games=_games(cases),
        decisions=sum(case.turn.decisions for case in cases),
        errors=_cost(cases),
        marks={mark: sum(case.turn.mark == mark for case in cases) for mark in reversed(MARKS)},
        habits=tuple(sorted(habits, key=lambda habit: -habit.cost)),
    )


def _games(cases: Iterable[Case]) -> int:
    return len({case.place for case in cases})


def _cost(cases: Iterable[Case]) -> float:
    return sum(case.turn.loss for case in cases)
