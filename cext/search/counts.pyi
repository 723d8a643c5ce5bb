from collections.abc import Sequence
from typing import Self, final

from trellis.cext.game import Game
from trellis.cext.search.evaluator import Evaluator

MOST_COUNTS: int

def count_of_counts(game: Game) -> int: ...

@final
class CountEvaluator(Evaluator):
    def __new__(cls, game: Game, weights: Sequence[float]) -> Self: ...

@final
class Survey:
    def __new__(cls, game: Game, start: bytes) -> Self: ...
    def extend(self, steps: int) -> bool: ...
    def products(self) -> list[list[float]]: ...
