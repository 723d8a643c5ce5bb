from typing import final

from trellis.cext.exact.index import Index
from trellis.cext.games.cups.core import Cups

@final
class CupsIndex(Index):
    def __init__(self, game: Cups, key: str) -> None: ...
