"""What a study of balance finds. Every Estimate has a 95% interval."""

from typing import Any, NamedTuple

from trellis.rules.position import Position
from trellis.study.estimates import Estimate

FORMAT = 1
CUT_SHORT = "stopped at the step limit"  # An ending


class Ending(NamedTuple):
    ending: str
    result: str  # The winner, or "draw"
    games: int
    share: Estimate


class Action(NamedTuple):
    kind: str
    per_game: Estimate
    share: float  # Of all actions


class Opening(NamedTuple):
    """One first action. Values are the starter's."""

    move: str
    games: int
    score: Estimate | None  # None if no game began with it
    search: float | None  # The mean of what the engine thought just after it
    exact: float | None


class Duel(NamedTuple):
    """The engine against itself with less thinking, from both sides."""

    ratio: int  # How many times as much it thinks
    games: int
    score: Estimate
    elo: Estimate
    repeats: int


class Measures(NamedTuple):
    """Of one variant."""

    variant: str
    start: Position  # In JSON, its document
    starter: str  # The player whose turn comes first
    games: int
    repeats: int  # Games that are the same as an earlier one, step for step
    effective_games: float  # How many games without repeats would be as good evidence
    exact: float | None  # The starter's expected score with perfect play, if the game is solved
    score: Estimate  # The starter's
    draws: Estimate
    turns: Estimate
    steps: Estimate
    branching: Estimate  # Legal moves at a player's step
    lead_changes: Estimate
    comebacks: Estimate  # The share of games won by a player who had been behind
    endings: tuple[Ending, ...]
    actions: tuple[Action, ...]
    skill: tuple[Duel, ...]
    openings: tuple[Opening, ...]  # The best first
    games_by_turns: dict[int, int]
    branching_by_tenth: tuple[float | None, ...]
    heat: dict[str, dict[str, Estimate]]  # For each player, the steps a game that land on each cell


class Balance(NamedTuple):
    game: str
    engine: str  # With its limit, as an agent's spec
    seed: int
    variants: tuple[Measures, ...]

    def to_dict(self) -> dict[str, Any]:
        return {"format": FORMAT, **_as_json(self)}


def _as_json(value: Any) -> Any:
    if isinstance(value, Position):
        return value.to_dict()
    if hasattr(value, "_asdict"):
        value = value._asdict()
    if isinstance(value, dict):
        return {str(key): _as_json(item) for key, item in value.items()}
    return [_as_json(item) for item in value] if isinstance(value, tuple) else value
