from collections.abc import Mapping
from typing import final

from trellis.cext.search.evaluator import Evaluator
from trellis.cext.search.tree import Tree

@final
class Simulator:
    def __init__(self, evaluator: Evaluator, tree: Tree, tuning: Mapping[str, float]) -> None: ...
