"""What a game's optional parts must keep to. Proofs trust these hints, so each is held against the rules themselves."""

import math
from collections.abc import Sequence

from trellis.base.errors import quote
from trellis.cext.plugins import probe
from trellis.plugins.conformance.trial import Fault, Trial, Visit
from trellis.plugins.rules import PythonRules
from trellis.rules.contract import CHANCE, FIRST, NOBODY, SECOND, board_of

_BUDGET = 4000  # Positions for one plain search
_DEEPEST = 12
_NEVER = 30_000  # As in game.pxd
_NO_OUTLOOK = {"soonest": [1, 1], "winner": NOBODY, "latest": _NEVER}
_PLAYOUT_STEPS = 60_000  # For each side of one comparison
_SIGMAS = 6


def evaluation(trial: Trial, visit: Visit) -> bool:
    core, state = trial.core, visit.state
    if core.term_count != len(trial.rules.terms):
        raise Fault(f"`term_count` is {core.term_count}, but `terms` names {len(trial.rules.terms)}")
    if core.turn_of(state) == NOBODY:
        return False
    for method in probe.careless_writers(core, state):
        raise Fault(f"{method}() leaves a part of its answer unwritten, writes past its end, or varies")
    for name, value in zip(trial.rules.terms, core.terms_of(state), strict=True):
        if not math.isfinite(value):
            raise Fault(f"the term {quote(name)} is {value}")
    if not 0 <= core.stage_of(state) < core.stage_count:
        raise Fault(f"stage() returned {core.stage_of(state)}, but `stage_count` is {core.stage_count}")
    return True


def candidates(trial: Trial, visit: Visit) -> bool:
    core, state = trial.core, visit.state
    mover = core.turn_of(state)
    if mover in (CHANCE, NOBODY):
        return False
    moves, kept = set(core.moves_of(state)), core.candidates_of(state)
    if not kept or not moves >= kept.keys():
        raise Fault("candidates() must return at least one move, and only legal ones")
    if not all(map(math.isfinite, kept.values())):
        raise Fault("priors() wrote a number that is not finite")
    if not moves >= set(core.forcing_of(state)):
        raise Fault("forcing() returned a move that is not legal")
    _check_pseudo_moves(trial, state)
    if core.repetition and core.some_move_of(state) not in {*moves, *core.barred_moves(state)}:
        raise Fault("some_move() returned a move that is not legal")
    if len(kept) == len(moves) or not trial.is_duel:
        return False
    children = {move: core.after(state, move) for move in moves}
    for depth in range(_DEEPEST):
        found = {move: _bounds(trial, child, mover, depth, _BUDGET // len(moves)) for move, child in children.items()}
        known = {move: bounds for move, bounds in found.items() if bounds}
        if not known.keys() >= kept.keys():
            break
        sure, possible = (max(known[move][side] for move in kept) for side in (0, 1))
        for move, (low, high) in known.items():
            quicker, longer = low == 1 > sure, high > 0 == possible
            if quicker or longer or low > possible + 1e-9:
                merit = "wins sooner" if quicker else "holds out longer" if longer else "scores more"
                token = quote(trial.rules.token(state, move))
                raise Fault(f"candidates() leaves out {token}, which {merit} than every move that it keeps")
    return True


def outlook(trial: Trial, visit: Visit) -> bool:
    core, state = trial.core, visit.state
    claims = core.outlook_of(state)
    if claims == _NO_OUTLOOK or not trial.is_duel:
        return False
    soonest, winner = claims["soonest"], claims["winner"]
    if winner not in (FIRST, SECOND, NOBODY) or min(*soonest, claims["latest"]) < 1:
        raise Fault(f"outlook() wrote impossible values: {claims}")
    for depth in range(1, _DEEPEST + 1):
        bounds = probe.bounds(core, state, depth, _BUDGET)
        if bounds is None:
            break
        for player, wins in enumerate((bounds[0] == 1, bounds[1] == 0)):
            name = trial.rules.players[player]
            if wins and depth < soonest[player]:
                raise Fault(f"{name} can force a win within {depth} steps, sooner than outlook() allows")
            if not wins and player == winner and depth >= soonest[player]:
                raise Fault(f"outlook() promises {name} a win within {soonest[player]} steps, but there is a defence")
    if claims["latest"] < _NEVER:
        longest = max(length for _, length in probe.playouts(core, state, 4, 0, slow=True))
        if longest > claims["latest"]:
            raise Fault(f"outlook() promises an end within {claims['latest']} steps, but a game took {longest}")
    return True


def symmetries(trial: Trial, visit: Visit) -> bool:
    core, state = trial.core, board_of(trial.rules, visit.state)
    if core.turn_of(state) == NOBODY:
        return False
    for symmetry in range(core.symmetry_count):
        image, swapped = core.reflected(state, symmetry)
        if swapped and core.player_count != 2:
            raise Fault(f"under symmetry {symmetry} the players change sides, which only two can")
        if _standing(trial, state, swapped) != _standing(trial, image):
            raise Fault(f"under symmetry {symmetry}, the image has another player to move")
        twins = {move: core.reflected_move(state, symmetry, move) for move in core.moves_of(state)}
        if sorted(twins.values()) != sorted(core.moves_of(image)):
            raise Fault(f"under symmetry {symmetry}, the reflected moves are not the moves of the image")
        odds = dict(zip(core.moves_of(image), core.odds_of(image), strict=False))
        for move, chance in zip(twins, core.odds_of(state), strict=False):
            if not math.isclose(chance, odds[twins[move]]):
                raise Fault(f"under symmetry {symmetry}, an outcome has another probability")
        for move, twin in twins.items():
            child, other = core.after(state, move), core.after(image, twin)
            same = _standing(trial, child, swapped) == _standing(trial, other)
            other = board_of(trial.rules, other)
            if not same or (core.turn_of(child) != NOBODY and core.reflected(child, symmetry)[0] != other):
                token = quote(trial.rules.token(state, move))
                raise Fault(f"under symmetry {symmetry}, {token} and its reflection lead to positions that differ")
    return core.symmetry_count > 0


def playouts(trial: Trial, visit: Visit) -> bool:
    """The game's own fast playout must give the scores and the lengths that slow play gives."""
    core, state = trial.core, visit.state
    if core.turn_of(state) == NOBODY or isinstance(trial.rules, PythonRules):
        return False
    length = sum(length for _, length in probe.playouts(core, state, 10, 0, slow=True)) / 10
    count = min(max(int(_PLAYOUT_STEPS / length), 100), 3000)
    fast, slow = (probe.playouts(core, state, count, 1 + slow, slow) for slow in (False, True))
    for column, name in enumerate(("score", "length")):
        (own, own_variance), (plain, variance) = (_moments([row[column] for row in rows]) for rows in (fast, slow))
        if not abs(own - plain) <= _SIGMAS * math.sqrt((own_variance + variance) / count) + 1e-6:
            raise Fault(
                f"over {count} playouts the mean {name} is {own:.4g}, "
                f"but {plain:.4g} when they go through moves() and play()"
            )
    for seed in range(20 if trial.is_duel else 0):
        if not 0 <= (score := core.playouts(state, 1, seed, guided=True)[0]) <= 1:
            raise Fault(f"guided_playout() returned the score {score}")
    return True


def _check_pseudo_moves(trial: Trial, state: bytes) -> None:
    core = trial.core
    if not (listed := core.pseudo_moves_of(state)):
        return
    if len(dict(listed)) < len(listed) or max(dict(listed)) >= core.action_count:
        raise Fault("pseudo_moves() lists a move twice, or one that is not below `action_count`")
    confirmed = {move for move, is_legal in listed if is_legal}
    if confirmed != {*core.moves_of(state), *core.barred_moves(state)} or listed[0][0] not in confirmed:
        raise Fault("pseudo_moves() must begin with a legal move, and confirm_move() must pick out just the legal ones")


def _moments(values: Sequence[float]) -> tuple[float, float]:
    """The mean and the variance."""
    mean = sum(values) / len(values)
    return mean, sum((value - mean) ** 2 for value in values) / len(values)


def _bounds(trial: Trial, state: bytes, player: int, depth: int, budget: int) -> tuple[float, float] | None:
    """`probe.bounds` from one player's side."""
    bounds = probe.bounds(trial.core, state, depth, budget)
    return bounds if bounds is None or player == FIRST else (1 - bounds[1], 1 - bounds[0])


def _standing(trial: Trial, state: bytes, swapped: bool = False) -> tuple[int, list[float] | None]:
    """Who acts and the returns, if need be with the players changing sides."""
    turn, returns = trial.core.turn_of(state), trial.core.returns_of(state)
    if not swapped:
        return turn, returns
    return 1 - turn if turn <= SECOND else turn, returns and returns[::-1]
