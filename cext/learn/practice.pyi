from typing import final

from trellis.cext.search.evaluator import Evaluator
from trellis.cext.search.limits import Limits

@final
class Practice:
    def __new__(
        cls, evaluator: Evaluator, depth: int, trace: float, whim: float, doubt: float, rivalry: float
    ) -> Practice: ...
    def play(self, start: bytes, seed: int, limits: Limits | None = None) -> bytes | None: ...
