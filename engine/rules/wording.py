"""How values and results are put into words, alike in the terminal and in reports."""

from trellis.rules.position import Position, owner


def percent(value: float, exact: bool = False) -> str:
    """An expected score. Only a certain one is rounded to 0% or 100%."""
    text = f"{value:.1%}"
    if exact and value in (0, 1):
        return text
    return {"100.0%": ">99.9%", "0.0%": "<0.1%"}.get(text, text)


def outcome(result: str, alone: bool = False) -> str:
    return "game over: " + (f"a {result}" if result == "draw" or (result == "loss" and alone) else f"won by {result}")


def status(position: Position) -> str:
    """Who is to move, or how the game ended."""
    if position.result:
        text = outcome(position.result, alone=len(position.players) == 1)
    else:
        text = f"{position.to_move} to move" + (f", in the turn of {owner(position)}" if position.chances() else "")
    if position.scores:
        text += f" ({', '.join(f'{player} {points}' for player, points in position.scores.items())})"
    return text


def points(change: float) -> str:
    """A change of expected score, in percentage points."""
    return signed(100 * change, 1)


def signed(number: float, decimals: int) -> str:
    """A number with its sign, unless it is rounded to zero."""
    text = f"{number:+.{decimals}f}"
    return text if float(text) else text[1:]
