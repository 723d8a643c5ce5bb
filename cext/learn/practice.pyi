from typing import final

from trellis.cext.search.evaluator import Evaluator

@final
class Practice:
    def __new__(
        cls, evaluator: Evaluator, depth: int, trace: float, whim: float, doubt: float, rivalry: float
    ) -> Practice: ...
    def play(self, start: bytes, seed: int) -> bytes: ...
