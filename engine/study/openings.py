"""Values each first action, from games that begin with a random one and, where it can be had, from a proof."""

from collections import Counter, defaultdict
from collections.abc import Mapping
from typing import Any

from trellis.arena.repeats import Repeats
from trellis.rules.position import Position, owner
from trellis.search.engine import analyze
from trellis.study import estimates
from trellis.study.measures import Opening
from trellis.study.solved import table_for

_PROOF_NODES = 100_000  # Enough for a game the size of tic-tac-toe


class Openings:
    """Values are the starter's. `exact` is that of the start, if the game is solved."""

    def __init__(self, start: Position) -> None:
        self._start, self._starter = start, owner(start)
        self._scores: defaultdict[str, Counter[float]] = defaultdict(Counter)
        self._searched: defaultdict[str, float] = defaultdict(float)
        self._repeats: defaultdict[str, Repeats] = defaultdict(Repeats)
        engine = "auto" if table_for(start) else "alphabeta"
        moves = start.moves()
        found = analyze(start, engine=engine, nodes=_PROOF_NODES, top=len(moves))
        self.exact = found.value if found.exact else None
        # After an opening roll a first action has no one value.
        self._proven = {} if start.chances() else {row.move: row.value for row in found.moves if row.exact}

    def add(self, record: Mapping[str, Any]) -> None:
        info = record["info"]
        if info["opening_steps"] == len(self._start.history):
            return  # Every first action ends the game, so the runner left the choice to the engine.
        move = record["moves"][info["opening_steps"] - 1]
        self._repeats[move].add(tuple(record["moves"]))
        self._scores[move][self._for_starter(info["score"])] += 1
        self._searched[move] += self._for_starter(info["search"][0]["value"] if info["search"] else info["score"])

    def ranked(self) -> tuple[Opening, ...]:
        moves = dict.fromkeys([*(() if self._start.chances() else self._start.moves()), *sorted(self._scores)])
        openings = map(self._opening, moves)
        return tuple(sorted(openings, key=_merit, reverse=True))

    def _opening(self, move: str) -> Opening:
        scores = self._scores.get(move)
        if not scores:
            return Opening(move, 0, None, None, self._proven.get(move))
        score = estimates.score(scores[1], scores[0.5], scores[0], self._repeats[move].weight)
        return Opening(move, scores.total(), score, self._searched[move] / scores.total(), self._proven.get(move))

    def _for_starter(self, value: float) -> float:
        return value if self._starter == self._start.players[0] else 1 - value


def _merit(opening: Opening) -> tuple[float, float]:
    played = opening.score.mean if opening.score else -1
    return played if opening.exact is None else opening.exact, opening.search or 0
