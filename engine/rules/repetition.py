"""How a game declares what a repeated position means."""

from typing import Literal, NamedTuple

REPETITIONS = (None, "draw", "loss", "illegal", "scored")  # As game.h and game.pxd number them
_MOST_REPETITIONS = 100


class Repetition(NamedTuple):
    """What it means when a position comes up for the `count`-th time.

    "draw" and "scored" end the game, the second as the game says of the position as it stands. "loss" is for the
    player who made the step. "illegal" forbids the step, and a player who has no other loses.

    In a kit game, a position is the whole board but the fields in `ignore`. If the rule is `positional` it is only the
    pieces, whoever is to move, and a pass repeats nothing.
    """

    rule: Literal["draw", "loss", "illegal", "scored"]
    count: int = 2  # type: ignore[assignment]
    positional: bool = False
    ignore: tuple[str, ...] = ()


def numbered(declared: object) -> tuple[int, int]:
    """The rule and the count of a game's `repetition`, as its core holds them."""
    if declared is None:
        return 0, 2
    rule, count = declared[:2] if isinstance(declared, Repetition) else (None, 0)
    if rule not in REPETITIONS[1:] or not isinstance(count, int) or not 2 <= count <= _MOST_REPETITIONS:
        raise ValueError(
            f"a Repetition's rule is one of {REPETITIONS[1:]}, and its `count` is 2 to {_MOST_REPETITIONS}"
        )
    return REPETITIONS.index(rule), count
