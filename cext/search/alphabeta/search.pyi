from collections.abc import Mapping
from typing import Self, final

from trellis.cext.search.alphabeta.table import Table
from trellis.cext.search.evaluator import Evaluator

@final
class AlphaBeta:
    def __new__(cls, evaluator: Evaluator, table: Table, pruning: Mapping[str, float]) -> Self: ...
