from typing import Any, final

from trellis.cext.game import Game
from trellis.cext.search.limits import Limits

@final
class Optimiser:
    def __new__(
        cls,
        game: Game,
        width: int,
        rows: int,
        tuples: Any,
        unit: float,
        keeps_score: bool,
        policy_weight: float,
        epsilon: float,
        leader: Optimiser | None = None,
    ) -> Optimiser: ...
    @property
    def memory(self) -> memoryview: ...
    @property
    def table_memory(self) -> bytearray: ...
    @property
    def sample_size(self) -> int: ...
    def learn(
        self,
        samples: bytes,
        order: bytes,
        first_new: int,
        rates: tuple[float, float, float, float],
        seed: int,
        limits: Limits | None = None,
        threads: int = 1,
    ) -> tuple[float, float]: ...
    def take_batches(self, seed: int) -> tuple[float, int, float, int]: ...
