"""A net in training: its parameters as floats, and how they follow samples."""

import math
import random

import numpy as np
from numpy.typing import NDArray

from trellis.cext.learn.optimiser import Optimiser
from trellis.cext.net import network
from trellis.learn.cutoff import NEVER, Cutoff
from trellis.net.weights_file import Header, Weights
from trellis.rules.contract import FOR_POINTS, NOBODY, Rules
from trellis.rules.traits import is_duel

_MAX_POLICY_ROWS = 4093  # A prime, so that moves which share a row have nothing in common
_POLICY_WEIGHT, _WIDE_POLICY_WEIGHT = 0.03, 0.06  # The moves shape one block of the hidden layer, maybe the only one.
_EPSILON = 0.02  # Large enough that a rare feature learns slowly
_RATE = 0.003
_YOUTH = 10**6  # Positions. After them the rate falls as their square root, or noise would drown what is left to learn.
_DECAY = 6e-5  # Of a weight for each sample, times the rate
_SPREAD = 0.03  # Of the first inputs
_FIRST_LEVEL = 0.3  # Of every hidden unit in the start position, so that none begins dead
_LARGEST = 8.0  # Keeps each parameter well within 16 bits.
_TABLE_RATE = 25.0  # For all tuples together, if no entry had been met before,
_TABLE_REACH = 2.0  # but at most this. The logistic function passes on a quarter of a step; points get just that.
_MOVE_TABLE_RATE = 0.3
_RECALL = 2e6  # The samples over which the tables count how often an entry is met
_UNIT_GAMES, _UNIT_STEPS = 20, 8000


class Model:
    """Starts out answering exactly as the game's hand-written terms and priors do."""

    def __init__(self, rules: Rules, width: int, seed: int, like: Weights | None = None) -> None:
        """With `like`, it has the features, the tuples and the unit of those weights, but not their values."""
        self._core = rules.lens(like.header.feature_version if like else rules.feature_version)
        self._tuples, self._unit = (like.tuples, like.header.unit) if like else (rules.tuples(), _unit_of(rules))
        self.width = width
        self.rows = like.rows if like else min(len(rules.players) * rules.core.action_count, _MAX_POLICY_ROWS)
        policy_weight = _POLICY_WEIGHT if width == network.WIDTHS[0] else _WIDE_POLICY_WEIGHT
        self._optimiser = Optimiser(
            self._core, width, self.rows, self._tuples, self._unit, rules.keeps_score, policy_weight, _EPSILON
        )
        self.sample_size = self._optimiser.sample_size
        self._steepness = 4 if rules.core.traits & FOR_POINTS else 1
        self.table_memory = np.frombuffer(self._optimiser.table_memory, np.float32)
        values = math.prod(network.table_shapes(rules.core, self._tuples)["tables"]) // 2
        self._tables = self.table_memory[: 3 * values].reshape(-1, 3), self.table_memory[3 * values :].reshape(-1, 2)
        for table in self._tables:
            table[:, -1] = 1  # The entries' rates
        # The parameters and Adam's moments: with `table_memory`, all that a checkpoint needs
        self.memory = np.frombuffer(self._optimiser.memory, np.float32).reshape(3, -1)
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
        self._parts["scales"][:], self._parts["prior_scales"][:] = is_duel(rules), 1

    def learn(
        self,
        samples: bytes,
        progress: float,
        seed: int,
        cutoff: Cutoff = NEVER,
        earlier: bytes = b"",
        pace: float = 1,
        age: int = 0,
        threads: int = 1,
    ) -> tuple[float, float]:
        """Go once over new samples and `earlier` ones, ever more gently as `progress` nears 1, at a `pace`.

        `age` is the number of positions that the net has learned from. With more `threads`, no two calls agree exactly.
        Returns the values' mean squared error and the priors' cross-entropy in the new ones, before each was learned.
        """
        window = earlier + samples
        order = np.random.default_rng(seed).permutation(len(window) // self.sample_size).astype(np.uint32)
        left = 1.02 - min(progress, 1)
        gentleness, rate = pace * left, _RATE * left * min(pace, math.sqrt(_YOUTH / max(age, _YOUTH)))
        first_new = len(order) - len(samples) // self.sample_size
        boldness, tuples = gentleness / self._steepness, max(len(self._tuples.starts) // 4, 1)
        rates = rate, boldness * _TABLE_RATE / tuples, boldness * _TABLE_REACH, _MOVE_TABLE_RATE * gentleness
        limits = cutoff.limits(self._core)
        losses = self._optimiser.learn(window, order.tobytes(), first_new, rates, seed, limits, threads)
        recalled = math.exp(-len(order) / _RECALL)
        for table in self._tables:
            table[:, -1] /= np.sqrt(recalled + (1 - recalled) * table[:, -1] ** 2)
        # The scales are spared the decay. So what a named term can express is learned there, and can be explained.
        for name in ("inputs", "outputs", "policy"):
            self._parts[name] *= math.exp(-_DECAY * rate * len(order))
        np.maximum(self._parts["scales"], 0, out=self._parts["scales"])
        np.clip(self._parameters, -_LARGEST, _LARGEST, out=self._parameters)
        self._parameters[np.abs(self._parameters) < 1e-12] = 0  # Decay would end in subnormal numbers, which are slow.
        return losses

    def weights(self, header: Header) -> Weights:
        integers = np.rint(self._parameters * network.UNIT).astype(np.int16)
        tables = b"".join(_fixed(table[:, :-1]) for table in self._tables)
        return Weights(
            header._replace(unit=self._unit), self.width, self.rows, integers.tobytes(), self._tuples, tables
        )

    def take(self, weights: Weights) -> None:
        """Go on from what some weights have learned. Hidden units that they lack begin without a say."""
        rest = np.frombuffer(weights.parameters, np.int16) / network.UNIT
        for name, shape in network.shapes(self._core, weights.width, self.rows).items():
            given, rest = rest[: math.prod(shape)].reshape(shape), rest[math.prod(shape) :]
            self._parts[name].reshape(*shape[:-1], -1)[..., : shape[-1]] = given
        rest = np.frombuffer(weights.tables, np.int16) / network.TABLE_UNIT
        for table in self._tables:
            learned = table[:, :-1]
            learned[:], rest = rest[: learned.size].reshape(learned.shape), rest[learned.size :]


def _fixed(entries: NDArray[np.float32]) -> bytes:
    scaled = entries * np.float32(network.TABLE_UNIT)
    np.rint(scaled.clip(-32767, 32767, out=scaled), out=scaled)
    return scaled.astype(np.int16).tobytes()


def _unit_of(rules: Rules) -> float:
    """In a game for points, twice the most that some random games give."""
    core, rng, most = rules.core, random.Random(0), 0.0
    for _ in range(_UNIT_GAMES if core.traits & FOR_POINTS else 0):
        state = rules.start()
        for _ in range(_UNIT_STEPS):
            if core.turn_of(state) == NOBODY:
                break
            state = core.after(state, rng.choice(core.moves_of(state)))
        most = max(most, *map(abs, core.returns_of(state) or [0]))
    return min(max(2 * most, 1), 1e12)
