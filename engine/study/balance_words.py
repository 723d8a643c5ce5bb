"""The figures of a balance study as text, alike for the terminal and the page."""

from collections.abc import Sequence
from typing import NamedTuple

from trellis.rules.wording import percent
from trellis.study.estimates import Estimate
from trellis.study.measures import Balance, Candidate, Measures, Opening, Seat
from trellis.study.verdicts import has_real_leads, is_alone, judgement


class Table(NamedTuple):
    rows: list[list[str]]  # The first is the heading.
    alignments: str  # As `page.table` takes them


def verdict(found: Measures) -> str:
    """Whether the variant is fair: by its exact value if that is known, and by the games if they say otherwise."""
    if is_alone(found):
        return f"scores {scores(found.score, found)}"
    played = judgement(found.seats)
    if found.exact is None:
        return f"{played} as played" if played else "no clear advantage in this many games"
    edges = {seat.side: found.exact - 0.5 if seat.side == found.starter else 0.5 - found.exact for seat in found.seats}
    perfect = judgement([Seat(side, found.score, Estimate(edge, edge, edge), None) for side, edge in edges.items()])
    if played and played != perfect and not found.score.low <= found.exact <= found.score.high:
        return f"{perfect} with perfect play; {played} as played"
    if found.exact in (0, 1):
        perfect = perfect.replace("favours", "a sure win for", 1)
    return f"{perfect} with perfect play"


def unit(found: Measures) -> float:
    """How many points a score of 1 is: a win is 100 percentage points."""
    return 1 if is_alone(found) and found.seats[0].points else 100


def shares(estimate: Estimate) -> str:
    return f"{estimate.mean:.1%} ({100 * estimate.low:.1f} to {100 * estimate.high:.1f})"


def amounts(estimate: Estimate) -> str:
    digits = 2 if abs(estimate.mean) < 10 else 1
    return "{:z.{digits}f} ({:z.{digits}f} to {:z.{digits}f})".format(*estimate, digits=digits)


def scores(estimate: Estimate, found: Measures) -> str:
    return amounts(estimate) if unit(found) == 1 else shares(estimate)


def changes(estimate: Estimate, scale: float = 100, sign: str = "+", noun: str = " points") -> str:
    mean, low, high = (f"{scale * value:{sign}z.1f}" for value in estimate)
    return f"{mean}{noun} ({low} to {high})"


def thinking(multiple: float) -> str:
    return f"{multiple:g} times the thinking" if multiple >= 1 else f"1/{1 / multiple:g} of the thinking"


def listed(parts: Sequence[str]) -> str:
    return f"{', '.join(parts[:-1])} and {parts[-1]}" if len(parts) > 1 else "".join(parts)


def overview(variants: Sequence[Measures]) -> Table:
    rows = [[row.variant, row.starter, scores(row.score, row), _exact(row.exact), verdict(row)] for row in variants]
    return _table({"variant": "=", "starter": "<", "starter's score": ">", "perfect play": ">", "verdict": "="}, rows)


def differences(balance: Balance) -> Table:
    first = balance.variants[0]
    rows = [
        [row.variant, _change(row.advantage, unit(first)), _change(row.draws), _change(row.turns, 1)]
        for row in balance.differences
    ]
    advantage = "score" if is_alone(first) else "starter's advantage"
    return _table({f"less {first.variant}": "=", advantage: ">", "draws": ">", "turns": ">"}, rows)


def candidates(searched: Sequence[Candidate]) -> Table:
    rows = []
    for row in searched:
        side, score = max(row.scores.items(), key=lambda entry: entry[1].mean)
        status = "open" if row.open else "ruled out"
        rows.append([row.variant, str(row.games), side, shares(score), _change(row.unfairness, sign=""), status])
    return _table({"variant": "=", "games": ">", "ahead": "<", "score": ">", "unfairness": ">", "status": "<"}, rows)


def seats(found: Measures) -> Table:
    rows = []
    for seat in found.seats:
        levels = [scores(level.scores[seat.side], found) for level in found.levels]
        points = amounts(seat.points) if seat.points and not is_alone(found) else ""
        rows.append([seat.side, scores(seat.score, found), _change(seat.advantage), points, *levels])
    levels = [f"with {thinking(level.thinking)}" for level in found.levels]
    return _table({"side": "<"} | dict.fromkeys(["score", "advantage", "points", *levels], ">"), rows)


def summary(found: Measures) -> Table:
    rows = [] if found.exact is None else [[f"score of {found.starter} with perfect play", _exact(found.exact)]]
    rows += [] if is_alone(found) else [["draws", shares(found.draws)]]
    rows += [
        ["turns", amounts(found.turns)],
        ["steps, with chance", amounts(found.steps)],
        ["legal moves at a step", amounts(found.branching)],
    ]
    if found.blunders:
        rows.append(["games with a blunder, at least", shares(found.blunders)])
    if has_real_leads(found):
        rows += [["lead changes", amounts(found.lead_changes)], ["won from behind", shares(found.comebacks)]]
    rows += [[f"score against 1/{duel.ratio} of the thinking", shares(duel.score)] for duel in found.skill]
    if pie := found.pie:
        rows += [
            [f"pie rule: score of {found.starter} after {pie.opening or 'an even turn'}", shares(pie.starter)],
            ["pie rule: the engine swaps", shares(pie.swaps)],
            ["pie rule: the opener's score", shares(pie.opener)],
        ]
    return _table({"measure": "<", "value": ">"}, rows)


def endings(found: Measures) -> Table:
    winners = set() if unit(found) == 1 else {seat.side for seat in found.seats}
    rows = [[row.ending, row.result if row.result in winners else "", shares(row.share)] for row in found.endings]
    return _table({"ending": "<", "winner": "<", "games": ">"}, rows)


def actions(found: Measures) -> Table:
    rows = [
        [
            row.kind,
            amounts(row.per_game),
            *(shares(share) if share else "" for share in (row.games_available, row.available, row.chosen)),
            _change(row.loss, unit(found), sign=""),
        ]
        for row in found.actions
    ]
    columns = "times a game", "legal in games", "legal at steps", "chosen when legal", "lost without it"
    return _table({"kind of move": "="} | dict.fromkeys(columns, ">"), rows)


def openings(shown: Sequence[Opening], found: Measures) -> Table:
    rows = [
        [
            row.move + (f" and {len(row.alike)} alike" if row.alike else ""),
            str(row.games),
            scores(row.score, found) if row.score else "",
            "" if row.search is None else f"{row.search:.1f}" if found.seats[0].points else percent(row.search),
            _exact(row.exact),
            row.standing or "",
        ]
        for row in shown
    ]
    columns = "games", f"score of {found.starter}", "search", "perfect play"
    return _table({"opening": "<"} | dict.fromkeys(columns, ">") | {"standing": "<"}, rows)


def _table(alignments: dict[str, str], rows: list[list[str]]) -> Table:
    """Without the columns that are empty."""
    kept = [column for column in zip(alignments.values(), alignments, *rows, strict=True) if any(column[2:])]
    return Table([list(row) for row in zip(*kept, strict=True)][1:], "".join(column[0] for column in kept))


def _change(estimate: Estimate | None, scale: float = 100, sign: str = "+") -> str:
    return changes(estimate, scale, sign, noun="") if estimate else ""


def _exact(value: float | None) -> str:
    return "" if value is None else percent(value, exact=True)
