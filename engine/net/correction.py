"""The map from an engine's value to the score that follows it in self-play."""

import math
from typing import TYPE_CHECKING, NamedTuple, TypeVar

from trellis.base.numerics import logit_of, sigmoid

if TYPE_CHECKING:
    import numpy as np
    from numpy.typing import NDArray

Logits = TypeVar("Logits", float, "NDArray[np.float64]")

RANGES = {"temperature": (0.1, 10.0), "power": (0.5, 2.0), "bias": (-2.0, 2.0)}
_FADING = (2, 100)  # Between these efforts


class Correction(NamedTuple):
    """Turns the first player's logit x into `sign(x) * |x|**power / temperature + bias`, which keeps their order."""

    temperature: float = 1.0
    power: float = 1.0
    bias: float = 0.0

    def faded(self, effort: float) -> "Correction":
        """For a search of `effort` times the nodes that this was fitted to. It mends the faults of a short search."""
        shorter, longer = _FADING
        left = math.log(longer / min(max(effort, shorter), longer), longer / shorter)
        return Correction(self.temperature**left, self.power**left, self.bias * left)

    def apply(self, value: float) -> float:
        if self == UNCHANGED or not 0 < value < 1:
            return value
        return sigmoid(self.transform(logit_of(value)))

    def transform(self, logits: Logits) -> Logits:
        """In operators alone, so that fitting can pass an array and `analyze` need not import NumPy."""
        corrected: Logits = (2.0 * (logits >= 0) - 1) * abs(logits) ** self.power / self.temperature + self.bias
        return corrected


UNCHANGED = Correction()
