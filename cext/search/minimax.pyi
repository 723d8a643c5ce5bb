from collections.abc import Mapping
from typing import final

from trellis.cext.search.evaluator import Evaluator
from trellis.cext.search.table import Table

@final
class Minimax:
    def __init__(self, evaluator: Evaluator, table: Table, pruning: Mapping[str, float]) -> None: ...
