"""The pie rule: one player makes the first turn, and the other then chooses a side.

The opener wants the most even turn. Its first action is found by games, since the engine may misjudge all openings
alike; its later actions, and one that follows chance, by search. New games then measure what was found.
"""

import math
from collections.abc import Sequence
from typing import NamedTuple

from trellis.arena.openings import draw_outcome
from trellis.rules.contract import CHANCE, NOBODY
from trellis.rules.position import Position
from trellis.study.estimates import RISK, Estimate, Sample
from trellis.study.lab import Lab, Trial
from trellis.study.measures import Opening, Pie
from trellis.study.thinker import VARIED_STEPS, Thinker

_SHORTLIST = 16
_EXACT_DIGITS = 6
_CARE = 4  # The opener and the chooser think so many times as much as in the game that follows.
_GAMES_A_SEARCH = 8  # What the engine's opinion of an opening counts as, in making the shortlist


class _Offer(NamedTuple):
    opening: str | None
    final: bool
    number: int


def pie(lab: Lab, openings: Sequence[Opening], games: int, risk: float) -> Pie:
    opening = None if lab.start.chances() else _most_even(lab, openings, games)
    starter, swaps, by_engine = Sample(), Sample(), Sample()
    for trial in lab.trials("pie", _play, [_Offer(opening, True, number) for number in range(games)]):
        score, swapped, game = trial.scores[lab.sides.starter], trial.measure > 0, tuple(trial.moves)
        starter.add(score, game)
        swaps.add(swapped, game)
        by_engine.add(1 - score if swapped else score, game)
    kept = starter.score(risk / 2)
    against = kept, Estimate(1 - kept.mean, 1 - kept.high, 1 - kept.low), by_engine.score(risk / 2)
    opener = Estimate(*map(min, *against))
    return Pie(opening, games, kept, swaps.score(RISK), opener, _exact(lab.start, openings))


def _most_even(lab: Lab, openings: Sequence[Opening], games: int) -> str:
    """By sequential halving, in about so many games."""
    left = [opening.move for opening in sorted(openings, key=_unevenness)]
    left = left[: min(_SHORTLIST, max(games // 16, 2))]
    rounds, each = math.ceil(math.log2(len(left))), 0
    while len(left) > 1:
        each += max(games // (rounds * len(left)), 1)
        offers = [_Offer(move, False, number) for move in left for number in range(each)]
        gaps = dict.fromkeys(left, 0.0)
        for offer, trial in zip(offers, lab.trials("pie", _play, offers, cost=0.6), strict=True):
            gaps[str(offer.opening)] += trial.scores[lab.sides.starter] - 0.5
        left = sorted(left, key=lambda move: abs(gaps[move]))[: (len(left) + 1) // 2]
    return left[0]


def _unevenness(opening: Opening) -> tuple[float, float]:
    """Proofs often tie, as where every opening wins or loses. Then the one that is the most even as played is first."""
    played = abs(_guess(opening) - 0.5)
    return played if opening.exact is None else round(abs(opening.exact - 0.5), _EXACT_DIGITS), played


def _guess(opening: Opening) -> float:
    if opening.score is None or opening.search is None:
        return 0.5
    return (opening.games * opening.score.mean + _GAMES_A_SEARCH * opening.search) / (opening.games + _GAMES_A_SEARCH)


def _exact(start: Position, openings: Sequence[Opening]) -> float | None:
    values = [opening.exact for opening in openings if opening.exact is not None]
    if not values or len(values) < len(openings):
        return None
    if any(start.play(opening.move).to_move in (start.to_move, "chance") for opening in openings):
        return None
    return max(min(value, 1 - value) for value in values)


def _play(thinker: Thinker, offer: _Offer) -> Trial:
    """Its measure is how far the engine sees the starting side ahead after the first turn."""
    core, starter = thinker.rules.core, thinker.sides.starter
    game, has_acted = thinker.replayed([offer.opening] if offer.opening else []), bool(offer.opening)

    def lead(values: list[float]) -> float:
        return values[starter] - values[1 - starter]

    for _ in range(thinker.max_steps):
        if game.turn == NOBODY or (has_acted and thinker.sides.owner(game.state) != starter):
            break
        if game.turn == CHANCE:
            game.play(draw_outcome(core, game.state, thinker.random))
        else:
            moves, has_acted = thinker.by_promise(game.state, core.moves_of(game.state)), True
            game.play(thinker.race(game.state, moves, lambda values: -abs(lead(values)), _CARE))
    ahead = lead(thinker.values(game.state, _CARE)) if offer.final else 0.0
    scores = thinker.play_on(game, VARIED_STEPS)
    return Trial(game.tokens, scores, ahead)
