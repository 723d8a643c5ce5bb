"""What a study of balance finds.

A side is a team, or a player who has none. Its score is its share of the win; alone in a game for points, the points.
Every Estimate has a 95% interval. Those marked "joint" all hold together with that chance, over the whole study.
"""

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


class Seat(NamedTuple):
    """One side, in games between equals."""

    side: str
    score: Estimate  # Joint
    advantage: Estimate | None  # Its score less an equal share; joint. None for a side that plays alone.
    points: Estimate | None  # In a game for points


class Action(NamedTuple):
    """One kind of move. It is chosen *freely* when a move of another kind is legal too."""

    kind: str
    per_game: Estimate
    share: float  # Of all actions
    games_available: Estimate | None = None  # The share of games in which it is ever legal
    available: Estimate | None = None  # The share of the engine's steps at which it is legal
    chosen: Estimate | None = None  # The share of those at which it is played; None if there are none
    free_games: int = 0  # In which a side chose it freely
    first_user: Estimate | None = None  # The score of the side that did so first
    loss: Estimate | None = None  # Of score, for a side that may not choose it freely; joint


class Opening(NamedTuple):
    """One first action, with its mirror images. Values are the starter's."""

    move: str
    games: int
    score: Estimate | None  # Joint within its variant; None if no game began with it
    search: float | None  # The mean of what the engine thought just after it
    exact: float | None
    alike: tuple[str, ...] = ()  # The other actions that a symmetry of the position makes the same
    standing: str | None = None  # Only with evidence: "best" or "worst" of all, "good" or "bad" against their mean


class Duel(NamedTuple):
    """The engine against itself with less thinking, which takes all other sides."""

    ratio: int  # How many times as much it thinks
    games: int
    score: Estimate
    elo: Estimate
    repeats: int


class Level(NamedTuple):
    """Games between equals that both think less, or both more."""

    thinking: float  # As a multiple of the study's
    games: int
    scores: dict[str, Estimate]  # By side; joint
    changes: dict[str, Estimate]  # Each less that side's score in the study's own games; joint


class Pie(NamedTuple):
    """The opener plays the first turn, and the other player then chooses a side."""

    opening: str | None  # The most even first action that was found; None if chance comes first
    games: int
    starter: Estimate  # The score of the starting side after that turn
    swaps: Estimate  # The share of games in which the engine would take that side
    opener: Estimate  # The opener's score against the best of keeping, swapping and asking the engine
    exact: float | None  # The opener's with perfect play, if every opening is a whole turn and is proven


class Measures(NamedTuple):
    """Of one variant."""

    variant: str
    start: Position  # In JSON, its document
    starter: str  # The side whose turn comes first
    games: int
    repeats: int  # Games that are the same as an earlier one, step for step
    effective_games: float  # How many games without repeats would be as good evidence
    exact: float | None  # The starter's expected score with perfect play, if the game is solved
    score: Estimate  # The starter's; joint
    draws: Estimate
    turns: Estimate
    steps: Estimate
    branching: Estimate  # Legal moves at a player's step
    lead_changes: Estimate
    comebacks: Estimate  # The share of games won by a player who had been behind
    endings: tuple[Ending, ...]
    actions: tuple[Action, ...]
    skill: tuple[Duel, ...]
    openings: tuple[Opening, ...]  # By their scores, highest first
    games_by_turns: dict[int, int]
    branching_by_tenth: tuple[float | None, ...]
    heat: dict[str, dict[str, Estimate]]  # For each player, the steps a game that land on each cell
    seats: tuple[Seat, ...] = ()
    evaluation: str = ""  # What the engine judged positions by
    blunders: Estimate | None = None  # The share of games in which a deeper search confirms one
    levels: tuple[Level, ...] = ()
    pie: Pie | None = None
    findings: tuple[str, ...] = ()


class Difference(NamedTuple):
    """A variant less the first one. All are joint."""

    variant: str
    advantage: Estimate  # The starter's; its score, if it plays alone
    draws: Estimate
    turns: Estimate


class Candidate(NamedTuple):
    """A variant in the search for the fairest. The intervals are joint, over every time that the search looked too."""

    variant: str
    games: int
    scores: dict[str, Estimate]  # By side
    unfairness: Estimate  # The greatest distance of a side's score from an equal share
    open: bool  # Whether it may yet be the fairest


class Balance(NamedTuple):
    game: str
    engine: str  # With its limit, as an agent's spec
    seed: int
    variants: tuple[Measures, ...]  # After a search, only the fairest, measured in new games
    differences: tuple[Difference, ...] = ()
    candidates: tuple[Candidate, ...] = ()  # The fairest first
    findings: tuple[str, ...] = ()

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
