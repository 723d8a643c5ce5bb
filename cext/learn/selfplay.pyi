from typing import final

from trellis.cext.search.evaluator import Evaluator
from trellis.cext.search.limits import Limits

@final
class SelfPlay:
    def __new__(
        cls,
        evaluator: Evaluator,
        depth: int,
        td_lambda: float,
        epsilon: float,
        temperature: float,
        rivalry: float,
        unit: float = 1,
    ) -> SelfPlay: ...
    def play(self, start: bytes, seed: int, limits: Limits | None = None) -> bytes | None: ...
