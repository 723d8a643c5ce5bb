"""The map from an engine's value to the score that follows it in self-play."""

import math
from typing import NamedTuple

RANGES = {"temperature": (0.1, 10.0), "power": (0.5, 2.0), "bias": (-2.0, 2.0)}


class Correction(NamedTuple):
    """Turns the first player's logit x into `sign(x) * |x|**power / temperature + bias`, which keeps their order."""

    temperature: float = 1.0
    power: float = 1.0
    bias: float = 0.0

    def apply(self, value: float) -> float:
        if self == UNCHANGED or not 0 < value < 1:
            return value
        logit = math.log(value / (1 - value))
        bent = math.copysign(abs(logit) ** self.power, logit) / self.temperature + self.bias
        return (1 + math.tanh(bent / 2)) / 2


UNCHANGED = Correction()
