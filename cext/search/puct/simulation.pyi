from collections.abc import Mapping
from typing import Self, final

from trellis.cext.search.evaluator import Evaluator
from trellis.cext.search.puct.tree import Tree

@final
class Simulator:
    def __new__(cls, evaluator: Evaluator, tree: Tree, tuning: Mapping[str, float], wins: list[float]) -> Self: ...
