"""Chooses the evaluator for a game: from a user's weights, from those that ship, or the hand-written one."""

import math
import os
from functools import lru_cache

from trellis import document
from trellis import weights as shipped
from trellis.cext.learn.network import Network
from trellis.cext.search.evaluator import Evaluator
from trellis.errors import PositionError
from trellis.fields import Field, plain
from trellis.games.rules import NOBODY, Rules

HAND_WRITTEN = "none"
# The terms that a net adds to the game's own, with their meanings.
LEARNED_TERMS = {"patterns": "what self-play taught about where things stand and whose turn it is, beyond the rest"}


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
        return dict.fromkeys([*rules.terms, *LEARNED_TERMS], 0.0)
    terms = evaluator.terms_of(state)
    return dict(zip(rules.terms, terms, strict=True)) | {"patterns": evaluator.logit_of(state) - sum(terms)}


def calibrated(evaluator: Evaluator, engine: str, value: float) -> float:
    """An engine's unproven value as the score that follows it in self-play. The order of values is kept."""
    temperature = evaluator.temperatures.get(engine, 1.0) if isinstance(evaluator, Network) else 1.0
    return tempered(value, temperature)


def tempered(value: float, temperature: float) -> float:
    """The expected score whose logit is that of `value` divided by a temperature."""
    if temperature == 1 or not 0 < value < 1:
        return value
    ours, theirs = math.pow(value, 1 / temperature), math.pow(1 - value, 1 / temperature)
    return ours / (ours + theirs)


def shipped_path(rules: Rules) -> str | None:
    """The file that ships for this game and its options."""
    folder = shipped.__path__[0]
    for name in sorted(os.listdir(folder)):  # noqa: PTH208
        if name.endswith(".npz") and name.startswith((f"{rules.name}.", f"{rules.name}-")):
            from trellis.learn.weights_file import read_header

            with document.located(path := f"{folder}/{name}"):
                if read_header(path).covers(rules):
                    return path
    return None


@lru_cache(maxsize=16)
def _shipped_network(rules: Rules) -> Network | None:
    path = shipped_path(rules)
    try:
        return None if path is None else _network(rules, path, ())
    except PositionError:
        return None  # Someone is changing the game's features, or a plug-in has taken its name.


@lru_cache(maxsize=16)
def _network(rules: Rules, path: str, version: tuple[int, ...]) -> Network:
    """The net in a file. `version` is there to miss the cache when the file has changed."""
    from trellis.learn.weights_file import read

    return read(path, rules).network(rules)
