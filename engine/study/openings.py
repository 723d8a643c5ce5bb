"""Values each first action, from games that begin with a random one and, where it can be had, from a proof."""

from collections import defaultdict
from collections.abc import Mapping, Sequence
from typing import Any

from trellis.rules.contract import Rules, board_of
from trellis.rules.position import Position, unwrap
from trellis.rules.traits import DUELS, traits_of
from trellis.search.engine import analyze
from trellis.study import estimates
from trellis.study.estimates import RISK, Estimate, Sample
from trellis.study.measures import Opening
from trellis.study.sides import Sides, returns_in, values_in
from trellis.study.solved import listed_table, table_for

_PROOF_NODES = 100_000  # Enough for a game the size of tic-tac-toe
_TIE = 1e-6  # Exact values have single precision.
_FEWEST_GAMES = 10  # For an opening to be called better or worse


class Openings:
    """Values are the starter's. `exact` is that of the start, if two sides play for one win and it is solved."""

    def __init__(self, start: Position) -> None:
        self._start, self._sides = start, Sides(start)
        self._rules, self._state = unwrap(start)
        self._all = Sample()
        self._scores: defaultdict[str, Sample] = defaultdict(Sample)
        self._searched: defaultdict[str, float] = defaultdict(float)
        self._twins: defaultdict[str, set[str]] = defaultdict(set)  # Under the first of each set of twins
        self.exact, proven = _proofs(start, self._sides)
        # After an opening roll a first action has no one value.
        names = {move: self._name(self._state, move) for move in ([] if start.chances() else start.moves())}
        self._proven = {name: proven[move] for move, name in names.items() if move in proven}

    def add(self, record: Mapping[str, Any]) -> None:
        info, rules, sides, state = record["info"], self._rules, self._sides, self._state
        if info["opening_steps"] == len(self._start.history):
            return  # Every first action ends the game, so the runner left the choice to the engine.
        *outcomes, move = record["moves"][len(self._start.history) : info["opening_steps"]]
        for outcome in outcomes:
            state = rules.core.after(state, rules.legal(state)[outcome])
        name, returns = self._name(state, move), returns_in(record)
        for sample in (self._all, self._scores[name]):
            sample.add(sides.scores(returns)[sides.starter], tuple(record["moves"]))
        self._searched[name] += sides.returns(values_in(info["search"][0]) if info["search"] else returns)[
            sides.starter
        ]

    def ranked(self) -> tuple[Opening, ...]:
        risk = RISK / max(len(self._scores), 1)
        openings = [self._opening(name, risk) for name in sorted(self._twins)]
        mean = self._sides.estimate(self._all, risk) if self._all.games else None
        judged = (opening._replace(standing=_standing(opening, openings, mean)) for opening in openings)
        return tuple(sorted(judged, key=_merit, reverse=True))

    def _name(self, state: bytes, move: str) -> str:
        twins = _twins(self._rules, state, move)
        self._twins[min(twins)] |= twins
        return min(twins)

    def _opening(self, name: str, risk: float) -> Opening:
        opening = Opening(name, 0, None, None, self._proven.get(name), tuple(sorted(self._twins[name] - {name})))
        if (sample := self._scores.get(name)) is None:
            return opening
        score = self._sides.estimate(sample, risk)
        return opening._replace(games=sample.games, score=score, search=self._searched[name] / sample.games)


def _proofs(start: Position, sides: Sides) -> tuple[float | None, dict[str, float]]:
    """The starter's exact score, if it is found, and that after each first step for which it is."""
    rules, state = unwrap(start)
    if len(sides.names) != 2 or sides.for_points:
        return None, {}
    steps, has_index = len(start.moves()), table_for(start) is not None
    if not has_index and (table := listed_table(start)):
        whole = table.look_up(state, steps)

        def score(values: Sequence[float] | None) -> float:
            assert values
            return sides.returns(values)[sides.starter]

        return score(whole.values), {rules.token(state, line.moves[0]): score(line.values) for line in whole.lines}
    if traits_of(rules) & ~DUELS:
        return None, {}
    found = analyze(start, engine="auto" if has_index else "alphabeta", nodes=_PROOF_NODES, top=steps)
    return found.value if found.exact else None, {row.move: row.value for row in found.moves if row.exact}


def _twins(rules: Rules, state: bytes, token: str) -> set[str]:
    """A move, and its images under the symmetries that leave the position as it is."""
    core, twins = rules.core, {token}
    for symmetry in range(core.symmetry_count):
        image, swapped = core.reflected(state, symmetry)
        if not swapped and rules.identity(image) == rules.identity(board_of(rules, state)):
            twin = core.reflected_move(state, symmetry, rules.legal(state)[token])
            if twin in core.moves_of(state):  # Repetition may bar it.
                twins.add(rules.token(state, twin))
    return twins


def _standing(opening: Opening, openings: Sequence[Opening], mean: Estimate | None) -> str | None:
    others = [other for other in openings if other is not opening]
    if opening.exact is not None:
        values = [other.exact for other in others if other.exact is not None]
        if len(values) == len(others) and all(abs(value - opening.exact) < _TIE for value in values):
            return None
        is_whole = len(values) == len(others)
        if opening.exact == 1 or (is_whole and opening.exact > max(values) - _TIE):
            return "best"
        return "worst" if opening.exact == 0 or (is_whole and opening.exact < min(values) + _TIE) else None
    if not (opening.score and mean and others) or opening.games < _FEWEST_GAMES:
        return None
    if all(other.score and other.score.high < opening.score.low for other in others):
        return "best"
    if all(other.score and other.score.low > opening.score.high for other in others):
        return "worst"
    lead = estimates.difference(opening.score, mean)
    return "good" if lead.low > 0 else "bad" if lead.high < 0 else None


def _merit(opening: Opening) -> tuple[float, float]:
    played = opening.score.mean if opening.score else float("-inf")
    return played if opening.exact is None else opening.exact, opening.search or 0
