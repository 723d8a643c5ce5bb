from typing import Self, final

from trellis.cext.search.puct.root import Puct
from trellis.cext.vector.encoder import Encoder

@final
class Batch:
    def __new__(cls, encoder: Encoder, capacity: int, sides: list[int]) -> Self: ...
    def begin(self, searches: list[Puct], leaves: int) -> tuple[bytearray, bytearray]: ...
    def resume(self, values: bytes, logits: bytes) -> tuple[bytearray, bytearray]: ...
