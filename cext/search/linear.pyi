from typing import Self, final

from trellis.cext.game import Game
from trellis.cext.search.evaluator import Evaluator

def is_small(game: Game) -> bool: ...

@final
class LinearEvaluator(Evaluator):
    def __new__(cls, game: Game) -> Self: ...
