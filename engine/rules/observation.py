"""A position as a vector of zeros and ones, for learning agents."""

import numpy as np
from numpy.typing import NDArray

from trellis.rules.contract import NOBODY, Rules

_FEATURE_VERSION = 1  # Users have trained models on it.


def observation_size(rules: Rules) -> int:
    return 2 + rules.core.stage_count + 64 * rules.core.feature_words


def observe(rules: Rules, state: bytes, observer: int) -> NDArray[np.int8]:
    """Who looks, the stage (who acts, with how many actions), and the game's features."""
    core = rules.core
    head = np.zeros(2 + core.stage_count, np.uint8)
    head[observer] = 1
    head[2 + core.stage_of(state)] = core.turn_of(state) != NOBODY
    words = np.frombuffer(rules.lens(_FEATURE_VERSION).features_of(state), np.uint64).astype("<u8")
    return np.concatenate([head, np.unpackbits(words.view(np.uint8), bitorder="little")]).astype(np.int8)
