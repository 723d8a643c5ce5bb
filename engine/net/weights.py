"""Chooses the evaluator for a game: from a user's weights, from those that ship, or the hand-written one."""

import math
import os
from collections.abc import Mapping
from functools import lru_cache

from trellis.base import document
from trellis.base.errors import PositionError
from trellis.base.fields import Field, plain
from trellis.cext.net.network import Network
from trellis.cext.search.evaluator import Evaluator
from trellis.net import shipped
from trellis.net.correction import UNCHANGED, Correction
from trellis.rules.contract import NOBODY, Rules
from trellis.rules.registry import LIBRARY

HAND_WRITTEN = "none"
_REST, _MEANING_OF_REST = "patterns", "whose turn it is, and whatever else self-play taught"


def evaluator_for(rules: Rules, weights: str | os.PathLike[str] | None) -> Evaluator:
    """A new evaluator from a file of weights, or the hand-written one for "none".

    Without `weights` it is from those that ship if they cover this game and its options, else the hand-written one.
    """
    if weights is None:
        network = _shipped_network(rules)
        return Evaluator(rules.core) if network is None else network.fork()
    path = Field(os.fspath(weights) if isinstance(weights, os.PathLike) else weights, "weights").text()
    if isinstance(weights, str) and plain(path) == HAND_WRITTEN:
        return Evaluator(rules.core)
    with document.located(path or "weights"):
        try:
            status = os.stat(path)  # noqa: PTH116 - pathlib is slow to import
        except (OSError, ValueError) as error:
            raise PositionError(f"cannot be read: {getattr(error, 'strerror', None) or error}") from None
        return _network(rules, path, (status.st_ino, status.st_mtime_ns, status.st_size)).fork()


def explain(rules: Rules, state: bytes, weights: str | os.PathLike[str] | None) -> dict[str, float]:
    """Named logits for the first player that sum to the evaluator's. All are 0 in a finished game."""
    evaluator = evaluator_for(rules, weights)
    if not isinstance(evaluator, Network):
        return dict(zip(rules.terms, rules.core.terms_of(state), strict=True))
    if rules.core.turn_of(state) == NOBODY:
        return dict.fromkeys(meanings(rules), 0.0)
    terms = dict(zip(rules.terms, evaluator.terms_of(state), strict=True)) | _weigh_patterns(rules, state, evaluator)
    return terms | {_REST: evaluator.logit_of(state) - sum(terms.values())}


def meanings(rules: Rules) -> dict[str, str]:
    """Of every name that `explain` may give."""
    patterns = {name: pattern.meaning for name, pattern in rules.patterns.items()}
    return {**rules.terms, **patterns, _REST: _MEANING_OF_REST}


def _weigh_patterns(rules: Rules, state: bytes, network: Network) -> dict[str, float]:
    """What each pattern adds as it changes from how it was at the start: the mean of changing it first and last."""
    start, now = network.lens.features_of(rules.start()), network.lens.features_of(state)
    stage = rules.core.stage_of(state)

    def gain(before: bytes, after: bytes, words: tuple[int, ...]) -> float:
        mixed = bytes(after[place] if place // 8 in words else byte for place, byte in enumerate(before))
        return network.output_of(mixed, stage) - network.output_of(before, stage)

    return {
        name: (gain(start, now, pattern.words) - gain(now, start, pattern.words)) / 2
        for name, pattern in rules.patterns.items()
    }


def calibrated(evaluator: Evaluator, engine: str, value: float, nodes: int = 0) -> float:
    """An engine's unproven value as the score that follows it in self-play. The order of values is kept."""
    if not isinstance(evaluator, Network):
        return value
    header = evaluator.weights.header
    correction: Correction = header.corrections.get(engine, UNCHANGED)
    return correction.faded(nodes / header.calibration_nodes.get(engine, math.inf)).apply(value)


def learned_tuning(evaluator: Evaluator) -> Mapping[str, str]:
    """What training found to suit a net, in the form of `Rules.tuning`."""
    tuning: Mapping[str, str] = evaluator.weights.header.tuning if isinstance(evaluator, Network) else {}
    return tuning


def shipped_path(rules: Rules) -> str | None:
    """The file that ships for this game and its options."""
    if rules.name in LIBRARY and not rules.in_library:  # A user's own game has taken the name.
        return None
    folder = shipped.__path__[0]
    for name in sorted(os.listdir(folder)):  # noqa: PTH208
        if name.endswith(".npz") and name.startswith((f"{rules.name}.", f"{rules.name}-")):
            from trellis.net.weights_file import read_header

            with document.located(path := f"{folder}/{name}"):
                if read_header(path).covers(rules):
                    return path
    return None


@lru_cache(maxsize=16)
def _shipped_network(rules: Rules) -> Network | None:
    try:
        if (path := shipped_path(rules)) is None:
            return None
        with document.located(path):
            return _network(rules, path, ())
    except PositionError as error:  # Someone is changing the game's features, or the file is damaged.
        import logging

        logging.getLogger("trellis").warning("%s; using the hand-written evaluation, which is weaker", error)
        return None


@lru_cache(maxsize=16)
def _network(rules: Rules, path: str, version: tuple[int, ...]) -> Network:
    """The net in a file. `version` is there to miss the cache when the file has changed."""
    from trellis.net.weights_file import read

    return read(path, rules).network(rules)
