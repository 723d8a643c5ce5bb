"""Whether the engine plays well enough to judge a game: its blunders, and how the scores move with its thinking."""

from typing import NamedTuple

from trellis.study import estimates
from trellis.study.census import Census
from trellis.study.estimates import Estimate, Sample
from trellis.study.lab import Lab, Trial
from trellis.study.measures import Level
from trellis.study.sides import Seating
from trellis.study.thinker import Thinker

BLUNDER = 0.2  # Of a win. In a game for points, twice this times their standard deviation.
CRITIC = 8  # How many times as much the search thinks that confirms a blunder
LEVELS = {"shallower": (1 / 4, 1), "deeper": (4, 1 / 4)}  # The thinking and the games, as multiples of the study's
EXAMINED = 1 / 4  # Of the games


class _Suspects(NamedTuple):
    number: int
    tokens: tuple[str, ...]
    steps: tuple[int, ...]


def blunders(lab: Lab, census: Census) -> Estimate:
    """The share of games with one. Only the most suspect moves are examined, so the true share is no lower."""
    games = sorted(census.kept)[: max(round(EXAMINED * census.games), 1)]
    tasks = [_Suspects(game.number, game.tokens, game.suspects) for game in games]
    spread = max(sample.deviation for sample in census.seating.returns)
    least = BLUNDER * (2 * spread or 1) if lab.sides.for_points else BLUNDER
    found = Sample()
    for game, trial in zip(games, lab.trials("blunders", _examine, tasks), strict=True):
        found.add(trial.measure >= least, game.tokens)
    return found.score()


def levels(lab: Lab, census: Census, risk: float) -> tuple[Level, ...]:
    """`risk` is that any change is missed by its interval."""
    own, found = census.seating.estimates(risk / len(LEVELS)), []
    for name, (thinking, games) in LEVELS.items():
        seating = Seating(lab.sides)
        lab.selfplay(name, max(round(games * census.games), 1), seating.add_record, thinking)
        scores = seating.estimates(risk / len(LEVELS))
        changes = {side: estimates.difference(score, own[side]) for side, score in scores.items()}
        found.append(Level(thinking, seating.games, scores, changes))
    return tuple(found)


def _examine(thinker: Thinker, suspects: _Suspects) -> Trial:
    """The game up to its worst move, and what that lost. Both moves are searched anew, so that neither is flattered."""
    rules, game, worst = thinker.rules, thinker.replayed(()), Trial([])
    for step, token in enumerate(suspects.tokens[: max(suspects.steps, default=-1) + 1]):
        state, played = game.state, rules.legal(game.state)[token]
        game.play(played)
        if step in suspects.steps and (best := thinker.search(state, CRITIC).lines[0].moves[0]) != played:
            side = thinker.sides.owner(state)
            better, worse = (thinker.values(rules.core.after(state, move), CRITIC)[side] for move in (best, played))
            if better - worse > worst.measure:
                worst = Trial(list(game.tokens), measure=better - worse)
    return worst
