"""A net in training: its parameters as floats, and the latest samples, which it goes over a few times."""

import math
from collections import deque

import numpy as np
from numpy.typing import NDArray

from trellis.cext.learn.optimiser import Optimiser
from trellis.cext.net import network
from trellis.learn.cutoff import NEVER, Cutoff
from trellis.net.weights_file import Header, Weights
from trellis.rules.contract import Rules

_MAX_POLICY_ROWS = 4093  # A prime, so that moves which share a row have nothing in common
_POLICY_WEIGHT = 0.03
_EPSILON = 0.02  # Large enough that a rare feature learns slowly
_RATE = 0.003
_DECAY = 6e-5  # Of a weight for each sample, times the rate
_SPREAD = 0.03  # Of the first inputs
_FIRST_LEVEL = 0.3  # Of every hidden unit in the start position, so that none begins dead
_LARGEST = 8.0  # Keeps each parameter well within 16 bits.
_ROUNDS_KEPT = 3


class Model:
    """Starts out answering exactly as the game's hand-written terms and priors do."""

    def __init__(self, rules: Rules, width: int, seed: int, feature_version: int | None = None) -> None:
        self._core = rules.lens(feature_version or rules.feature_version)
        self.width, self.rows = width, min(2 * rules.core.action_count, _MAX_POLICY_ROWS)
        self._optimiser = Optimiser(self._core, width, self.rows, _POLICY_WEIGHT, _EPSILON)
        self._rounds: deque[bytes] = deque(maxlen=_ROUNDS_KEPT)
        # The parameters and Adam's moments: all that a checkpoint needs
        self.memory = np.frombuffer(self._optimiser.memory, np.float32).reshape(4, -1)[:3]
        self._parts: dict[str, NDArray[np.float32]] = {}
        size = 0
        for name, shape in network.shapes(rules.core, width, self.rows).items():
            self._parts[name] = self.memory[0, size : size + math.prod(shape)]
            size += math.prod(shape)
        self._parameters = self.memory[0, :size]
        self._parts["inputs"][:] = np.random.default_rng(seed).normal(0, _SPREAD, len(self._parts["inputs"]))
        at_start = np.unpackbits(np.frombuffer(self._core.features_of(rules.start()), np.uint8), bitorder="little")
        levels = self._parts["inputs"].reshape(-1, width)[at_start == 1].sum(axis=0)
        self._parts["biases"].reshape(-1, width)[:] = _FIRST_LEVEL - levels
        self._parts["scales"][:] = self._parts["prior_scales"][:] = 1

    def count(self, samples: bytes) -> int:
        return len(samples) // self._optimiser.sample_size

    def learn(self, samples: bytes, progress: float, seed: int, cutoff: Cutoff = NEVER) -> tuple[float, float]:
        """Go once over new samples and those of the rounds before, ever more gently as `progress` nears 1.

        Returns the values' mean squared error and the priors' cross-entropy.
        """
        self._rounds.append(samples)
        window = b"".join(self._rounds)
        order = np.random.default_rng(seed).permutation(self.count(window)).astype(np.uint32)
        rate = _RATE * (1.02 - min(progress, 1))
        losses = self._optimiser.learn(window, order.tobytes(), rate, seed, cutoff.limits(self._core))
        # The scales are spared the decay. So what a named term can express is learned there, and can be explained.
        for name in ("inputs", "outputs", "policy"):
            self._parts[name] *= math.exp(-_DECAY * rate * len(order))
        np.maximum(self._parts["scales"], 0, out=self._parts["scales"])
        np.clip(self._parameters, -_LARGEST, _LARGEST, out=self._parameters)
        self._parameters[np.abs(self._parameters) < 1e-12] = 0  # Decay would end in subnormal numbers, which are slow.
        return losses

    def weights(self, header: Header) -> Weights:
        integers = np.rint(self._parameters * network.UNIT).astype(np.int16)
        return Weights(header, self.width, self.rows, integers.tobytes())
