"""Finds a shorter way to a position that shows a fault."""

import random
from collections import deque
from collections.abc import Callable, Iterator
from contextlib import suppress

from trellis.base.errors import PositionError
from trellis.plugins.conformance.trial import Trial, Visit


def shortest(trial: Trial, failing: Visit, fails: Callable[[Visit], bool], budget: int) -> tuple[Visit, bool]:
    """A position that fails, reached in few steps, and whether it is certain that none is reached in fewer.

    Each of the three ways to look examines at most `budget` positions.
    """
    for count, visit in enumerate(_nearest_first(trial)):
        if visit.length >= failing.length:
            return failing, True
        if fails(visit):
            return visit, True
        if count == budget:
            break
    failing = _by_other_games(trial, failing, fails, budget)
    return _by_leaving_out(trial, failing, fails, budget), False


def _nearest_first(trial: Trial) -> Iterator[Visit]:
    waiting, seen = deque([trial.root]), {trial.core.hash_of(trial.root.state): trial.root}
    yield trial.root
    while waiting:
        for child in _children(trial, waiting.popleft()):
            yield child  # Even one that was met before: the hash may be what is wrong.
            if seen.setdefault(trial.core.hash_of(child.state), child) is child:
                waiting.append(child)


def _children(trial: Trial, visit: Visit) -> Iterator[Visit]:
    """Those that can be reached; the game may have other faults than the one in hand."""
    with suppress(PositionError):
        for move in trial.core.moves_of(visit.state):
            with suppress(PositionError):
                yield trial.after(visit, move)


def _by_other_games(trial: Trial, failing: Visit, fails: Callable[[Visit], bool], budget: int) -> Visit:
    rng = random.Random(0)
    while budget > 0 and failing.length:
        with suppress(PositionError, ValueError, IndexError):  # Other faults, such as bad odds or no moves
            for visit in trial.random_game(rng, failing.length - 1):
                budget -= 1
                if fails(visit):
                    failing = visit
                    break
    return failing


def _by_leaving_out(trial: Trial, failing: Visit, fails: Callable[[Visit], bool], budget: int) -> Visit:
    """Drop runs of steps, and with them any later step that is then illegal, for as long as the fault remains."""
    before = failing.length + 1
    while failing.length < before:
        before = failing.length
        for size in [size for size in (64, 32, 16, 8, 4, 3, 2, 1) if size < before]:
            for start in range(before - size, -1, -max(size // 2, 1)):
                tokens = failing.tokens()
                visit = _replay(trial, tokens[:start] + tokens[start + size :])
                if visit.length < failing.length and fails(visit):
                    failing = visit
                budget -= 1 + len(tokens) // 20
                if budget <= 0:
                    return failing
    return failing


def _replay(trial: Trial, tokens: list[str]) -> Visit:
    visit = trial.root
    with suppress(PositionError):
        for token in tokens:
            move = trial.rules.legal(visit.state).get(token)
            visit = visit if move is None else trial.after(visit, move)
    return visit
