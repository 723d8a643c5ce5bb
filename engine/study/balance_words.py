"""The findings of a balance study as text, alike for the terminal and the page. A table's first row is its heading."""

from collections.abc import Sequence

from trellis.arena import repeats
from trellis.rules.wording import percent
from trellis.study.estimates import Estimate
from trellis.study.measures import CUT_SHORT, Measures, Opening

_FAIR = 0.05  # How far from an even score still counts as fair

Rows = list[list[str]]


def verdict(found: Measures) -> str:
    """Whether the variant is fair: by its exact value if that is known, and by the games if they say otherwise."""
    played = _judgement(found, found.score.low, found.score.high)
    if found.exact is None:
        return f"{played} as played" if played else "no clear advantage in this many games"
    perfect = _judgement(found, found.exact, found.exact)
    if played and played != perfect and not found.score.low <= found.exact <= found.score.high:
        return f"{perfect} with perfect play; {played} as played"
    if found.exact in (0, 1):
        perfect = perfect.replace("favours", "a sure win for", 1)
    return f"{perfect} with perfect play"


def _judgement(found: Measures, low: float, high: float) -> str:
    """What a range for the starter's score says; nothing if it is too wide."""
    if low >= 0.5 - _FAIR and high <= 0.5 + _FAIR:
        return "fair"
    other = next(player for player in found.start.players if player != found.starter)
    return f"favours {found.starter}" if low > 0.5 else f"favours {other}" if high < 0.5 else ""


def warnings(found: Measures) -> list[str]:
    texts = []
    if repeated := repeats.warning(found.games, found.games - found.repeats, found.effective_games):
        texts.append(repeated)
    if cut := sum(ending.games for ending in found.endings if ending.ending == CUT_SHORT):
        texts.append(f"{cut} of {found.games} games were stopped at the step limit, and count as draws")
    return texts


def shares(estimate: Estimate) -> str:
    return f"{estimate.mean:.1%} ({100 * estimate.low:.1f} to {100 * estimate.high:.1f})"


def amounts(estimate: Estimate) -> str:
    digits = 2 if estimate.mean < 10 else 1
    return "{:.{digits}f} ({:.{digits}f} to {:.{digits}f})".format(*estimate, digits=digits)


def overview(variants: Sequence[Measures]) -> Rows:
    solved = any(found.exact is not None for found in variants)
    rows = [["variant", "starter", "starter's score", *["perfect play"] * solved, "verdict"]]
    for found in variants:
        rows.append(
            [found.variant, found.starter, shares(found.score), *[_exact(found.exact)] * solved, verdict(found)]
        )
    return rows


def summary(found: Measures) -> Rows:
    rows = [["measure", "value"], [f"score of {found.starter}, who starts", shares(found.score)]]
    if found.exact is not None:
        rows.append(["the same with perfect play", _exact(found.exact)])
    rows += [
        ["draws", shares(found.draws)],
        ["turns", amounts(found.turns)],
        ["steps, with chance", amounts(found.steps)],
        ["legal moves at a step", amounts(found.branching)],
        ["lead changes", amounts(found.lead_changes)],
        ["won from behind", shares(found.comebacks)],
    ]
    return rows + [[f"score with {duel.ratio} times the thinking", shares(duel.score)] for duel in found.skill]


def endings(found: Measures) -> Rows:
    rows = [[row.ending, "" if row.result == "draw" else row.result, shares(row.share)] for row in found.endings]
    return [["ending", "winner", "games"], *rows]


def actions(found: Measures) -> Rows:
    rows = [[row.kind, amounts(row.per_game), f"{row.share:.1%}"] for row in found.actions]
    return [["action", "times a game", "share"], *rows]


def openings(shown: Sequence[Opening], starter: str) -> Rows:
    solved = any(row.exact is not None for row in shown)
    rows = [["opening", "games", f"score of {starter}", "search", *["perfect play"] * solved]]
    for row in shown:
        played = [shares(row.score), percent(row.search)] if row.score and row.search is not None else ["", ""]
        rows.append([row.move, str(row.games), *played, *[_exact(row.exact)] * solved])
    return rows


def _exact(value: float | None) -> str:
    return "" if value is None else percent(value, exact=True)
