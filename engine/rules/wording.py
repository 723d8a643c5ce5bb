"""How values and results are put into words, alike in the terminal and in reports."""

from collections.abc import Mapping

from trellis.rules.contract import is_for_points
from trellis.rules.narrator import listed
from trellis.rules.position import Position, owner, unwrap


def percent(value: float, exact: bool = False) -> str:
    """An expected score. Only a certain one is rounded to 0% or 100%."""
    text = f"{value:.1%}"
    if exact and value in (0, 1):
        return text
    return {"100.0%": ">99.9%", "0.0%": "<0.1%"}.get(text, text)


def side_name(position: Position, player: str) -> str:
    """The player's team, or the player where there are none."""
    return next((team for team, players in position.teams.items() if player in players), player)


def side_value(position: Position, player: str, value: float) -> float:
    """A player's return as that of the whole side: its share of the win, or the points that each of its players has."""
    size = len(position.teams.get(side_name(position, player), [player]))
    return value if size == 1 or is_for_points(unwrap(position)[0]) else min(round(size * value, 6), 1.0)


def worth(position: Position, player: str, value: float, exact: bool = False) -> str:
    """A player's expected return, as the side's chance to win or as points."""
    if is_for_points(unwrap(position)[0]):
        return f"{value + 0.0:,.{(abs(value) < 100) + (abs(value) < 1000)}f} points"
    return percent(side_value(position, player, value), exact)


def prospects(position: Position, values: Mapping[str, float], exact: bool = False) -> str:
    """Each side with its `worth`."""
    sides = {side_name(position, player): worth(position, player, value, exact) for player, value in values.items()}
    return ", ".join(map(" ".join, sides.items()))


def outcome(result: str, alone: bool = False) -> str:
    return "game over: " + (f"a {result}" if result == "draw" or (result == "loss" and alone) else f"won by {result}")


def game_over(position: Position) -> str:
    """Who has won, and with more than two sides who shares a draw."""
    result, returns = str(position.result), position.returns or {}
    if len(returns) == 1 and is_for_points(unwrap(position)[0]):
        return f"game over: {_tally(returns)}"
    values = {side_name(position, player): side_value(position, player, value) for player, value in returns.items()}
    best = [side for side, value in values.items() if value == max(values.values())]
    sharing = f" between {listed(best)}" if 1 < len(best) < len(values) else ""
    return outcome(result, alone=len(returns) == 1) + sharing


def status(position: Position) -> str:
    """Who is to move, or how the game ended."""
    scores: Mapping[str, float] | None = position.scores
    if position.result:
        text = game_over(position)
        if is_for_points(unwrap(position)[0]):
            scores = position.returns if len(position.players) > 1 else None
    elif position.chances():
        text = "chance to move" + f", in the turn of {owner(position)}" * (len(position.players) > 1)
    else:
        player = owner(position)
        text = f"{player} to move" + (f", for {side}" if (side := side_name(position, player)) != player else "")
    return f"{text} ({_tally(scores)})" if scores else text


def _tally(scores: Mapping[str, float]) -> str:
    shown = {
        player: str(int(points)) if points == int(points) else f"{points:.6g}" for player, points in scores.items()
    }
    if len(shown) > 1:
        return ", ".join(map(" ".join, shown.items()))
    (alone,) = shown.values()
    return f"{alone} point{'s' * (alone != '1')}"


def points(change: float) -> str:
    """A change of expected score, in percentage points."""
    return signed(100 * change, 1)


def change_words(position: Position, player: str, change: float) -> str:
    """A change of a player's `worth`: in percentage points, or in the game's own."""
    if is_for_points(unwrap(position)[0]):
        return signed(change, 1)
    return points(change * len(position.teams.get(side_name(position, player), [player])))


def signed(number: float, decimals: int) -> str:
    """A number with its sign, unless it is rounded to zero."""
    text = f"{number:+.{decimals}f}"
    return text if float(text) else text[1:]
