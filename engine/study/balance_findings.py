"""What a study of balance found, in a few plain sentences. Each claim rests on a proof, a count or an interval."""

from collections import defaultdict
from collections.abc import Iterator, Sequence

from trellis.arena import repeats
from trellis.base.errors import counted
from trellis.rules.wording import percent
from trellis.study.balance_words import amounts, changes, listed, scores, shares, thinking, unit, verdict
from trellis.study.differences import availabilities
from trellis.study.estimates import is_clear
from trellis.study.measures import CUT_SHORT, Action, Balance, Candidate, Measures
from trellis.study.sides import FAIR
from trellis.study.verdicts import blunders_much, is_alone, judgement, misses_exact

_RARE = 0.1  # Of the games
_UNPOPULAR = 0.01  # Of the steps at which a kind is legal
_SURE_WIN, _FEWEST_WINS = 0.9, 10
_FEWEST_CHECKED = 160  # The checks take a quarter of the games, and it takes 40 to show that blunders are rare.
_NAMED = 4  # The most variants or openings that a sentence names


def explained(balance: Balance) -> Balance:
    """The same with its findings, and those of each variant."""
    variants = tuple(found._replace(findings=tuple(_of_variant(found))) for found in balance.variants)
    if len(variants) > 1:
        return balance._replace(variants=variants, findings=tuple(_of_comparison(balance)))
    return balance._replace(variants=variants, findings=(*_of_search(balance.candidates), *variants[0].findings))


def warnings(found: Measures) -> list[str]:
    """Why the figures may mislead. Each is among the findings too."""
    texts = []
    if repeated := repeats.warning(found.games, found.games - found.repeats, found.effective_games):
        texts.append(repeated)
    if cut := sum(ending.games for ending in found.endings if ending.ending == CUT_SHORT):
        texts.append(f"{cut} of {found.games} games were stopped at the step limit, before their end")
    if doubts := list(_doubts(found)):
        texts.append(f"the engine may be too weak to judge this game: {listed(doubts)}; try more --nodes, or --train")
    return texts


def _doubts(found: Measures) -> Iterator[str]:
    if found.blunders and blunders_much(found):
        yield f"it blunders in {shares(found.blunders)} of its games"
    for level in reversed(found.levels):
        if moved := [(side, change) for side, change in level.changes.items() if is_clear(change)]:
            side, change = moved[0]
            yield f"with {thinking(level.thinking)} the score of {side} moves by {changes(change, unit(found))}"
            break
    if misses_exact(found):
        yield "its games do not end as perfect play would"


def _of_variant(found: Measures) -> Iterator[str]:
    yield from _fairness(found)
    yield from (f"Warning: {warning}." for warning in warnings(found))
    if found.blunders and not any(_doubts(found)) and found.effective_games < _FEWEST_CHECKED:
        yield "The games are too few to tell whether the engine plays well enough to judge."
    elif found.blunders and not any(_doubts(found)):
        deeper = max(found.levels)
        hidden = max(abs(bound) for change in deeper.changes.values() for bound in change)
        yield (
            f"The checks found no clear fault in the engine's play: it blunders in {shares(found.blunders)} of its "
            f"games, and {thinking(deeper.thinking)} moves no score by more than {unit(found) * hidden:.0f} points."
        )
    yield from _pie(found)
    yield from _flaws(found)
    if needed := [row for row in found.actions if row.loss and row.loss.low > 0 and not _decides(row, found)]:
        needed.sort(key=lambda row: row.loss or (), reverse=True)
        losses = [f"“{row.kind}” {changes(row.loss, unit(found), sign='')}" for row in needed[:_NAMED] if row.loss]
        yield f"What a side loses most by doing without: {listed(losses)}."
    yield from _openings(found)
    drawn = (
        ""
        if is_alone(found)
        else f", and {shares(found.draws)} are drawn"
        if found.draws.mean
        else ", and none was drawn"
    )
    yield f"A game lasts {amounts(found.turns).replace(' (', ' turns (')}{drawn}."


def _fairness(found: Measures) -> Iterator[str]:
    own = f"{found.starter}, who starts, scores {scores(found.score, found)}"
    if is_alone(found):
        yield f"The engine scores {scores(found.score, found)} in {counted(found.games, 'game')}."
        return
    if len(found.seats) > 2:
        own = listed([f"{seat.side} scores {shares(seat.score)}" for seat in found.seats])
    if found.exact is not None:
        yield f"With perfect play {found.starter}, who starts, scores {percent(found.exact, exact=True)}."
    match judgement(found.seats):
        case "fair":
            yield f"As played the game is fair, to within {100 * FAIR:g} points: {own}."
        case "":
            most = max(abs(bound) for seat in found.seats for bound in seat.advantage or ())
            yield (
                f"No side has a clear edge in {counted(found.games, 'game')}, though one of up to "
                f"{100 * most:.0f} points could be hidden: {own}."
            )
        case bias:
            yield f"As played the game {bias}: {own}."


def _pie(found: Measures) -> Iterator[str]:
    if pie := found.pie:
        offer = f"with {pie.opening}, the most even opening found" if pie.opening else "with the most even turn found"
        if pie.opener.low >= 0.5 - FAIR:
            head = "The pie rule makes the game fair"
        elif pie.opener.high < 0.5:
            head = "The pie rule gives the edge to the player who chooses"
        else:
            head = f"The pie rule leaves an edge of at most {100 * (0.5 - pie.opener.low):.0f} points"
        perfect = "" if pie.exact is None else f"; with perfect play, {percent(pie.exact, exact=True)}"
        yield f"{head}: {offer}, the opener scores {shares(pie.opener)}{perfect}."


def _flaws(found: Measures) -> Iterator[str]:
    games = counted(found.games, "game")
    for row in found.actions:
        if not row.games_available:
            continue
        if not row.games_available.mean:
            yield f"“{row.kind}” was never legal in {games}."
        elif _decides(row, found) and row.first_user:
            yield (
                f"“{row.kind}” decides the game: the side that played it first scored {row.first_user.mean:.0%} in "
                f"{counted(row.free_games, 'game')}."
            )
        elif row.games_available.mean < _RARE and row.games_available.high < 2 * _RARE:
            yield f"“{row.kind}” is seldom legal: in {shares(row.games_available)} of the games."
    if idle := [f"“{row.kind}”" for row in found.actions if row.chosen and _is_idle(row, found)]:
        yield f"Legal, but all but never chosen: {listed(idle)}."


def _decides(row: Action, found: Measures) -> bool:
    """A kind that the stronger side merely plays first does not: doing without it must cost something too."""
    if is_alone(found) or not row.first_user or (row.loss and row.loss.mean <= 0):
        return False
    return row.first_user.low >= _SURE_WIN or (row.first_user.mean == 1 and row.free_games >= _FEWEST_WINS)


def _is_idle(row: Action, found: Measures) -> bool:
    """By the count alone, in enough games for that to say something."""
    if not (row.chosen and row.games_available) or row.games_available.mean * found.effective_games < 3 / _RARE:
        return False
    return row.chosen.mean < _UNPOPULAR and row.free_games < _RARE * found.games / 2


def _openings(found: Measures) -> Iterator[str]:
    groups = {
        "best": "best",
        "good": "better than the average",
        "bad": "worse than the average",
        "worst": "worst",
    }
    named = {words: [row.move for row in found.openings if row.standing == key] for key, words in groups.items()}
    if claims := [
        f"{_few(moves)} {'is' if len(moves) == 1 else 'are'} {words}" for words, moves in named.items() if moves
    ]:
        yield f"Of {len(found.openings)} different openings, {'; '.join(claims)}."


def _of_comparison(balance: Balance) -> Iterator[str]:
    variants = balance.variants
    for words, labels in _grouped([(verdict(found), found.variant) for found in variants]):
        yield f"{f'All {len(labels)} variants' if len(labels) == len(variants) else _few(labels)}: {words}."
    gaps = [row for row in balance.differences if is_clear(row.advantage)]
    measure = "score" if is_alone(variants[0]) else "starter's advantage"
    if gaps:
        gaps.sort(key=lambda row: -abs(row.advantage.mean))
        moved = [f"by {changes(row.advantage, unit(variants[0]))} with {row.variant}" for row in gaps[:_NAMED]]
        yield f"Against {variants[0].variant}, the {measure} moves {listed(moved)}."
    elif balance.differences:
        yield f"No variant clearly differs from {variants[0].variant} in the {measure}."
    for kind, seldom, often in availabilities(variants)[:2]:
        yield (
            f"“{kind}” is legal in {seldom.share:.0%} of the games with {seldom.variant}, and in {often.share:.0%} "
            f"with {often.variant}."
        )
    if flawed := [found.variant for found in variants if any(_flaws(found))]:
        yield f"A kind of move is idle, rare or decisive in {_few(flawed)}."
    if doubted := [found.variant for found in variants if warnings(found)]:
        yield f"Warning: the figures may mislead for {_few(doubted)}; each variant's findings say why."
    if len(judges := _grouped([(found.evaluation, found.variant) for found in variants])) > 1:
        uses = listed([f"{evaluation} in {_few(labels)}" for evaluation, labels in judges])
        yield f"Warning: the engine is not the same in all variants: it has {uses}; --train gives each a net."


def _of_search(candidates: Sequence[Candidate]) -> Iterator[str]:
    if not candidates:
        return
    (best, *others), games = candidates, sum(candidate.games for candidate in candidates)
    rivals = [other.variant for other in others if other.open]
    rest = f"{_few(rivals)} may yet be fairer" if rivals else "all others are ruled out"
    yield f"Of {len(candidates)} variants, in {games:,} games, the fairest found is {best.variant}; {rest}."
    if all(candidate.unfairness.low > 0 for candidate in candidates):
        yield "Every one of them gives some side an edge."
    yield f"The rest is measured in new games of {best.variant}."


def _grouped(pairs: Sequence[tuple[str, str]]) -> list[tuple[str, list[str]]]:
    groups = defaultdict(list)
    for key, label in pairs:
        groups[key].append(label)
    return list(groups.items())


def _few(names: Sequence[str]) -> str:
    shown = [f"({name})" if ", " in name else name for name in names]
    return listed(shown if len(shown) <= _NAMED else [*shown[: _NAMED - 1], f"{len(shown) - _NAMED + 1} more"])
