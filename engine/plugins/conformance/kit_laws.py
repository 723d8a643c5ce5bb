"""A kit game's compiled rules must do what its Python does."""

import math
from collections.abc import Callable

from trellis.base.errors import quote
from trellis.cext.game import Game
from trellis.kit.rules import KitRules
from trellis.plugins.conformance.trial import Fault, Trial, Visit
from trellis.rules.contract import NOBODY

_REFUSALS_TRIED = 2  # At every step. `every_move` tries them all.
_ADVICE = "the rules must depend on the board alone, and change nothing else"


def interpreter(trial: Trial, visit: Visit) -> bool:
    """The step that led here, and what is offered here."""
    rules = trial.rules
    if not isinstance(rules, KitRules) or rules.core.interpreted:
        return False
    state = visit.state[: rules.layout.size]
    if visit.before:
        _compare_step(rules, visit.before.state[: rules.layout.size], rules.legal(visit.before.state)[visit.token])
    if rules.core.turn_of(state) == NOBODY:
        _compare(rules, "the result", lambda core: core.returns_of(state))
    else:
        board, legal = rules.layout.unpack(state), set(rules.core.moves_of(state))
        offered = rules.interpreter.offered(board).keys()
        doubtful = [*(legal - offered), *sorted(offered - legal)[:_REFUSALS_TRIED]]
        for move in doubtful:
            if move in legal or rules.interpreter.refusal(board, move) is None:
                where = "compiled" if move in legal else "interpreted"
                raise Fault(f"{rules.numbering.move(move)} is legal only when {where}; {_ADVICE}")
    return True


def hints(trial: Trial, visit: Visit) -> bool:
    rules = trial.rules
    if not isinstance(rules, KitRules) or rules.core.interpreted:
        return False
    state = visit.state[: rules.layout.size]
    _compare(rules, "planes()", lambda core: core.features_of(state))
    if rules.game.terms:
        _compare(rules, "evaluate()", lambda core: [term for term in core.terms_of(state) if not math.isnan(term)])
    if trial.core.odds_of(state):
        _compare(rules, "chances()", lambda core: dict(zip(core.moves_of(state), core.odds_of(state), strict=True)))
    if rules.game.overrides("prior"):
        _compare(rules, "prior()", lambda core: core.candidates_of(state))
    _compare(rules, "forcing()", lambda core: set(core.forcing_of(state)))
    return True


def every_move(trial: Trial, visit: Visit) -> bool:
    rules = trial.rules
    if not isinstance(rules, KitRules) or rules.core.interpreted:
        return False
    state = visit.state[: rules.layout.size]
    _compare(rules, "the turn", lambda core: (core.turn_of(state), core.hash_of(state)))
    _compare(rules, "moves()", lambda core: set(core.moves_of(state)))
    for move in rules.core.moves_of(state):
        _compare_step(rules, state, move)
    return True


def _compare(rules: KitRules, what: str, ask: Callable[[Game], object]) -> None:
    if ask(rules.core) != ask(rules.interpreted):
        raise Fault(f"{what} differs between the compiled and the interpreted rules; {_ADVICE}")


def _compare_step(rules: KitRules, state: bytes, move: int) -> None:
    compiled, interpreted = rules.core.after(state, move)[: rules.layout.size], rules.interpreter.play(state, move)
    if compiled != interpreted:
        one, other = rules.write_setup(compiled), rules.write_setup(interpreted)
        key = next((key for key in one | other if one.get(key) != other.get(key)), "the board")
        raise Fault(
            f"after {quote(rules.token(state, move))}, `{key}` is {one.get(key)} when compiled, "
            f"but {other.get(key)} when interpreted; {_ADVICE}"
        )
