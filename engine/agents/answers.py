"""What a Python agent may return: a token, or a tuple of a token, a value and perhaps a policy."""

import math
from collections.abc import Mapping
from numbers import Integral
from typing import Any, NamedTuple

from trellis.base.errors import PositionError, quote
from trellis.base.fields import plain
from trellis.rules.contract import is_for_points, sides_of
from trellis.rules.position import Position, unwrap

_LONGEST_TOKEN = 600


class Answer(NamedTuple):
    token: str
    values: list[float] | None  # By player
    policy: dict[str, float] | None  # Shares of legal tokens, each above 0


def read_answer(position: Position, answer: object) -> Answer:
    token, value, policy = (
        (*answer, None)[:3] if isinstance(answer, tuple) and len(answer) in (2, 3) else (answer, None, None)
    )
    if not isinstance(token, str | Integral):
        raise PositionError(f"played an illegal move: it returned {quote(repr(answer))}, which is not a token")
    values = None if value is None else _values(position, value)
    return Answer(str(token)[:_LONGEST_TOKEN], values, None if policy is None else _policy(position, policy))


def _values(position: Position, value: object) -> list[float]:
    """Given the mover's alone, teammates get the same, and so do all in a game for points. Others share the rest."""
    (rules, _), players = unwrap(position), position.players
    low, high = (-1e30, 1e30) if is_for_points(rules) else (0, 1)
    if isinstance(value, Mapping):
        if set(value) != set(players):
            raise PositionError(f"returned the value {quote(value)}; expected one for each of {', '.join(players)}")
        return [_number(value[player], "value", low, high) for player in players]
    own, mover = _number(value, "value", low, high), players.index(position.to_move)
    side = next(side for side in sides_of(rules).values() if mover in side)
    rest = own if is_for_points(rules) else max(1 - len(side) * own, 0) / max(len(players) - len(side), 1)
    return [own if player in side else rest for player in range(len(players))]


def _policy(position: Position, policy: object) -> dict[str, float]:
    if not isinstance(policy, Mapping):
        raise PositionError(f"returned the policy {quote(policy)}; expected a dict from tokens to weights")
    weights = {plain(str(token)): _number(weight, "weight", 0, 1e30) for token, weight in policy.items()}
    for token in sorted(weights.keys() - position.moves()):
        raise PositionError(f"returned a policy with {quote(token)}, which is not a legal move")
    if not (total := sum(weights.values())):
        raise PositionError("returned a policy without any weight")
    return {token: weight / total for token, weight in weights.items() if weight}


def _number(given: Any, name: str, low: float, high: float) -> float:
    try:
        number = math.nan if isinstance(given, str) else float(given)
    except (TypeError, ValueError, OverflowError):
        number = math.nan
    if not low <= number <= high:
        raise PositionError(f"returned the {name} {quote(given)}; expected a number from {low:g} to {high:g}")
    return number
