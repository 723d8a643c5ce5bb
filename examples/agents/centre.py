"""An evaluator for Connect Four that likes the centre. It stands where a net would."""

import numpy as np

WORTH = np.array([0, 1, 2, 3, 2, 1, 0], np.float32)  # Of each column


def evaluate(observations: np.ndarray, masks: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    own, other = (observations[:, plane].sum(axis=1) @ WORTH for plane in (0, 1))
    return 1 / (1 + np.exp(0.1 * (other - own))), np.broadcast_to(WORTH / 2, masks.shape)
