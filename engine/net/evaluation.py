"""The static evaluation of a position, taken apart into its terms."""

import os
from typing import Any, NamedTuple

from trellis.base.errors import PositionError
from trellis.base.numerics import sigmoid
from trellis.rules.position import Position, owner, unwrap
from trellis.rules.traits import OPEN_GAMES, is_duel, require


class Term(NamedTuple):
    name: str
    logit: float  # Positive favours the evaluation's player.
    meaning: str


class Evaluation(NamedTuple):
    """The expected score of `player` without any search: the logistic function of the sum of the terms.

    In a game that is no duel it is the expected return, and has no terms.
    """

    game: str
    to_move: str | None
    result: str | None
    player: str  # Whose turn it is or was; `for` in JSON
    value: float
    terms: tuple[Term, ...]  # Empty in a finished game, whose value is its result

    def to_dict(self) -> dict[str, Any]:
        data = {"for" if key == "player" else key: value for key, value in self._asdict().items()}
        return data | {
            "terms": {term.name: term.logit for term in self.terms},
            "meanings": {term.name: term.meaning for term in self.terms},
        }


def evaluate(position: Position, *, weights: str | os.PathLike[str] | None = None) -> Evaluation:
    """What the searches think of a position where they stop. `weights` is a file, or "none" for no trained ones."""
    from trellis.net.weights import explain, meanings

    rules, state = unwrap(position)
    require(rules, "the evaluation", OPEN_GAMES)
    player = owner(position)
    if not is_duel(rules):
        value = expected_returns(position, weights)[player]
        return Evaluation(position.game, position.to_move, position.result, player, value, ())
    sign = 1 if player == position.players[0] else -1
    score = rules.core.result_of(state)
    if score is None:
        logits, meaning_of = explain(rules, state, weights), meanings(rules)
        terms = tuple(Term(name, sign * logit + 0.0, meaning_of[name]) for name, logit in logits.items())
        value = sigmoid(sum(term.logit for term in terms))
    else:
        terms, value = (), score if sign == 1 else 1 - score
    return Evaluation(position.game, position.to_move, position.result, player, value, terms)


def expected_returns(position: Position, weights: str | os.PathLike[str] | None) -> dict[str, float]:
    """By player, in a game that is no duel."""
    from trellis.cext.net.network import Network
    from trellis.net.weights import evaluator_for

    rules, state = unwrap(position)
    if position.returns is not None:
        return dict(position.returns)
    if not isinstance(evaluator := evaluator_for(rules, weights), Network):
        raise PositionError(
            f"{rules.name} is not for two players and one win, so only a net can evaluate it; "
            "`trellis train` makes the weights"
        )
    return dict(zip(rules.players, evaluator.values_of(state), strict=True))
