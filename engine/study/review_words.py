"""The figures of a review as text, alike for the terminal and the page. A table's first row is its heading."""

from collections.abc import Iterable
from functools import partial

from trellis.rules.contract import is_for_points
from trellis.rules.position import Position, unwrap
from trellis.rules.traits import is_duel
from trellis.rules.wording import change_words, worth
from trellis.study.habits import Profile
from trellis.study.judging import DEEPER, MARKS
from trellis.study.reviewing import Review, Turn

_PLURALS = {"inaccuracy": "inaccuracies", "mistake": "mistakes", "blunder": "blunders"}
PROFILE_NOTE = (
    "The error rate is the mean loss of a decision that left a choice, in percentage points of a win, or in the "
    "game's own points if it is played for them."
)


def followed(position: Position) -> tuple[str, ...]:
    """The players whose values are shown. Of two who play for one win, the first is enough."""
    return position.players[:1] if is_duel(unwrap(position)[0]) else position.players


def figures(review: Review) -> list[list[str]]:
    """For each turn the expected scores after it, and its own player's loss and luck."""
    position, lucky = review.position, _has_luck(review)
    rows = [[*followed(position), "loss", *["luck"] * lucky]]
    for turn in review.turns:
        changes = (change_words(position, turn.player, change) for change in (-turn.loss, turn.luck))
        loss, luck = (words if float(words) else "" for words in changes)
        values = (worth(position, player, turn.values[player], turn.after_exact) for player in followed(position))
        rows.append([*values, loss, *[luck] * lucky])
    return rows


def verdict(review: Review, turn: Turn) -> str:
    """As in "Blunder by dark (-14.0)"."""
    return f"{str(turn.mark).capitalize()} by {turn.player} ({change_words(review.position, turn.player, -turn.loss)})"


def totals(review: Review) -> list[list[str]]:
    """A column for each player, which adds up from the start to the end."""
    position = review.position
    each = [review.total(player) for player in position.players]

    def changes(label: str, amounts: Iterable[float]) -> list[str]:
        return [label, *map(partial(change_words, position), position.players, amounts)]

    def values(label: str, amounts: Iterable[float], exact: bool) -> list[str]:
        return [label, *map(partial(worth, position, exact=exact), position.players, amounts)]

    rows = [["", *position.players], values("at the start", (total.start for total in each), review.exact)]
    rows.append(changes("own errors", (-total.errors for total in each)))
    if len(each) > 1:
        rows.append(
            changes("the others' errors" if each[2:] else "the other's errors", (total.gifts for total in each))
        )
    if _has_luck(review):
        rows.append(changes("luck", (total.luck for total in each)))
    if not review.exact:
        rows.append(changes("unforeseen by the search", (total.unexplained for total in each)))
    proven = bool(review.turns) and review.turns[-1].after_exact
    rows.append(values("at the end", (total.end for total in each), proven))
    return rows + [[plural, *(str(total.marks[mark]) for total in each)] for mark, plural in _PLURALS.items()]


def explanation(review: Review) -> str:
    """What the figures mean, and how much search is behind them."""
    if is_for_points(unwrap(review.position)[0]):
        parts = ["Values are the points to be expected at the end."]
    else:
        share = "half" if len(review.position.players) <= 2 else "a share"
        parts = [f"Win chances count a draw as {share}, and changes are in percentage points."]
    parts.append("All values are exact." if review.exact else "Values are the search's estimates.")
    if review.effort and not review.exact:
        parts.append(review.effort.words)
    if deepened := sum(bool(turn.deepened) for turn in review.turns):
        most = DEEPER ** max(turn.deepened for turn in review.turns)
        parts.append(
            f"Where the value jumped, in {deepened} of the turns, the searches were up to {most} times as long."
        )
    if review.fraction < 1:
        parts.append(f"The review covers the first {review.fraction:.0%} of the record.")
    return " ".join(parts)


def ratings(profiles: Iterable[Profile]) -> list[list[str]]:
    """A row for each player of several games."""
    rows = [["player", "game", "games", "decisions", "error rate", *_PLURALS.values()]]
    for profile in profiles:
        rate = profile.error_rate * (1 if profile.in_points else 100)
        marks = (str(profile.marks[mark]) for mark in reversed(MARKS))
        rows.append([profile.name, profile.game, str(profile.games), f"{profile.decisions:,}", f"{rate:.2f}", *marks])
    return rows


def habits(profile: Profile) -> list[list[str]]:
    """A row for each kind of a player's mistakes."""
    rows = [["kind of mistake", "times", "games", "cost", "the worst"]]
    for habit in profile.habits:
        place, review, turn = habit.worst
        cost = change_words(review.position, turn.player, -habit.cost)
        rows.append([habit.kind, str(habit.times), str(habit.games), cost, f"{place}, turn {turn.number}"])
    return rows


def _has_luck(review: Review) -> bool:
    return any(turn.luck for turn in review.turns)
