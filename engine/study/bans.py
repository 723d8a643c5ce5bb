"""What a side loses when it is forbidden a kind of move: restricted play (Jaffe et al. 2012).

A game between equals is also a game with a ban until the side first chooses that kind. So only the rest of it is
played again, and a game in which the side never chose the kind counts as it stands. Each side takes its turn under the
ban in every game, so that the luck of the first ending cancels out. The loss is the mean of the sides that have the
kind.
"""

from collections.abc import Sequence
from typing import NamedTuple

from trellis.study.census import Census, Kept
from trellis.study.estimates import Estimate, Sample
from trellis.study.lab import Lab, Trial
from trellis.study.thinker import VARIED_STEPS, Thinker

REPLAYS = 2  # For each game of the study, over all kinds


class _Replay(NamedTuple):
    number: int
    side: int
    kind: str
    tokens: tuple[str, ...]  # Up to the side's first free choice of the kind
    searched: int  # How many of them the engine chose


def losses(lab: Lab, census: Census, risk: float) -> dict[str, Estimate]:
    """For each kind that can be avoided. `risk` is that any of the intervals misses."""
    kinds, games, sides = census.kinds.avoidable(), sorted(census.kept), lab.sides
    quota = len(games) * min(REPLAYS / max(len(kinds), 1), 1)
    samples = {kind: _sample(games, kind, quota) for kind in kinds}
    replays = [replay for kind in kinds for game in samples[kind] for replay in _replays(game, kind)]
    trials = dict(zip(replays, lab.trials("bans", _play_without, replays, cost=0.8), strict=True))
    unbounded = sides.alone and sides.for_points
    swing = census.seating.scores[0].deviation or 1 if unbounded else 1
    found = {}
    for kind, choosers in kinds.items():
        lost = Sample()
        for game in samples[kind]:
            ends = {replay.side: trials[replay] for replay in _replays(game, kind)}
            loss = sum(game.scores[side] - end.scores[side] for side, end in ends.items()) / choosers
            lost.add(loss, (game.tokens, *(tuple(end.moves) for end in ends.values())))
        mean, low, high = lost.mean(risk / len(kinds), swing / choosers)
        found[kind] = Estimate(mean, low, high) if unbounded else Estimate(mean, max(low, -1.0), min(high, 1.0))
    return found


def _sample(games: Sequence[Kept], kind: str, quota: float) -> Sequence[Kept]:
    """The first games, as many as take about so many replays: all of them for a rare kind."""
    uses = sum(used == kind for game in games for _, used in game.first_uses)
    return games[: max(int(len(games) * quota / max(uses, 1)), 1)]


def _replays(game: Kept, kind: str) -> list[_Replay]:
    return [
        _Replay(game.number, side, kind, game.tokens[:step], searched)
        for (side, used), (step, searched) in sorted(game.first_uses.items())
        if used == kind
    ]


def _play_without(thinker: Thinker, replay: _Replay) -> Trial:
    rules = thinker.rules

    def allowed(state: bytes) -> list[int]:
        moves = rules.core.moves_of(state)
        if thinker.sides.owner(state) != replay.side:
            return moves
        return [move for move in moves if rules.kind_of(state, move) != replay.kind] or moves

    game = thinker.replayed(replay.tokens)
    scores = thinker.play_on(game, VARIED_STEPS - replay.searched, allowed)
    return Trial(game.tokens, scores)
