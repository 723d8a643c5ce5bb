"""The figures of a review as text, alike for the terminal and the page. A table's first row is its heading."""

from trellis.rules.wording import percent, points
from trellis.study.reviewing import Review, Turn

_VISIBLE = 0.0005  # Less would be shown as 0.0.


def figures(review: Review) -> list[list[str]]:
    """For each turn the first player's win chance after it, and its own player's loss and luck."""
    lucky = _has_luck(review)
    rows = [[review.position.players[0], "loss", *["luck"] * lucky]]
    for turn, value in zip(review.turns, review.values[1:], strict=True):
        loss, luck = (points(change) if abs(change) >= _VISIBLE else "" for change in (-turn.loss, turn.luck))
        rows.append([percent(value, turn.after_exact), loss, *[luck] * lucky])
    return rows


def advice(turn: Turn) -> tuple[str, ...]:
    """The better steps of a marked turn, from the decision on."""
    return (*["..."] * bool(turn.agrees_for), *turn.better[turn.agrees_for :]) if turn.mark else ()


def totals(review: Review) -> list[list[str]]:
    """A column for each player, which adds up from the start to the end."""
    players = review.position.players
    both = [review.total(player) for player in players]
    rows = [["", *players], ["at the start", *(percent(total.start, review.exact) for total in both)]]
    rows.append(["own errors", *(points(-total.errors) for total in both)])
    rows.append(["the other's errors", *(points(total.errors) for total in reversed(both))])
    if _has_luck(review):
        rows.append(["luck", *(points(total.luck) for total in both)])
    if not review.exact:
        rows.append(["unforeseen by the search", *(points(total.unexplained) for total in both)])
    proven = bool(review.turns) and review.turns[-1].after_exact
    rows.append(["at the end", *(percent(total.end, proven) for total in both)])
    plurals = {"inaccuracy": "inaccuracies", "mistake": "mistakes", "blunder": "blunders"}
    return rows + [[plural, *(str(total.marks[mark]) for total in both)] for mark, plural in plurals.items()]


def explanation(review: Review) -> str:
    source = "All values are exact." if review.exact else "Values are the search's estimates."
    part = "" if review.fraction == 1 else f" The review covers the first {review.fraction:.0%} of the record."
    return f"Win chances count a draw as half, and changes are in percentage points. {source}{part}"


def _has_luck(review: Review) -> bool:
    return any(turn.luck for turn in review.turns)
