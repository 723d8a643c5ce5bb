from typing import final

from trellis.cext.game import Game
from trellis.cext.search.limits import Limits

@final
class Optimiser:
    def __new__(cls, game: Game, width: int, rows: int, policy_weight: float, epsilon: float) -> Optimiser: ...
    @property
    def memory(self) -> memoryview: ...
    @property
    def sample_size(self) -> int: ...
    def learn(
        self, samples: bytes, order: bytes, rate: float, seed: int, limits: Limits | None = None
    ) -> tuple[float, float]: ...
