"""One position as arrays, for learning agents."""

import numpy as np
from numpy.typing import NDArray

from trellis.rules.contract import NOBODY, Rules
from trellis.rules.encoding import encoder_for

_FEATURE_VERSION = 1  # Users have trained models on it.


def planes_seen(rules: Rules, state: bytes, observer: int) -> NDArray[np.uint8]:
    """An observer of -1 is the player whose turn it is or was."""
    encoder = encoder_for(rules)
    return np.frombuffer(encoder.observation_of(state, observer), np.uint8).reshape(encoder.shape)


def legal_mask(rules: Rules, state: bytes) -> NDArray[np.bool_]:
    return np.frombuffer(encoder_for(rules).mask_of(state), np.bool_)


def observation_size(rules: Rules) -> int:
    return _seats(rules) + rules.core.stage_count + 64 * rules.core.feature_words


def observe(rules: Rules, state: bytes, observer: int) -> NDArray[np.int8]:
    """The adapters' vector: who looks, the stage (who acts, with how many actions), and the game's features."""
    core, seats = rules.core, _seats(rules)
    head = np.zeros(seats + core.stage_count, np.uint8)
    head[observer] = 1
    head[seats + core.stage_of(state)] = core.turn_of(state) != NOBODY
    words = np.frombuffer(rules.lens(_FEATURE_VERSION).features_of(state), np.uint64).astype("<u8")
    return np.concatenate([head, np.unpackbits(words.view(np.uint8), bitorder="little")]).astype(np.int8)


def _seats(rules: Rules) -> int:
    return max(2, rules.core.player_count)
