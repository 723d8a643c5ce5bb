"""The facts that a run keeps in each record, read without the game's rules."""

import json
from typing import Annotated, Any, Literal

import msgspec

from trellis.base.errors import PositionError, printable

Index = Annotated[int, msgspec.Meta(ge=0)]


class GameInfo(msgspec.Struct):
    number: Index
    agents: tuple[Index, Index]  # Of the first and the second player
    score: Annotated[float, msgspec.Meta(ge=0, le=1)]  # The first player's
    end: Literal["rules", "resignation", "forfeit", "adjudicated"]
    reason: str = ""


class Record(msgspec.Struct):
    info: GameInfo
    setup: Any = None
    moves: Any = None

    @property
    def identity(self) -> bytes:
        """Alike for games in which the same agents, on the same sides, made the same steps."""
        return msgspec.json.encode((self.info.agents, self.info.score, self.setup, self.moves))


_DECODER = msgspec.json.Decoder(Record)


def read_record(line: bytes) -> Record:
    try:
        return _DECODER.decode(line)
    except (ValueError, RecursionError) as error:
        raise PositionError(f"not the record of a game: {printable(str(error))}") from None


def is_torn(line: bytes) -> bool:
    """Whether a line may be what a crash left of one record. A whole record with more text after it is not."""
    text = line.decode(errors="replace")
    try:
        _, end = json.JSONDecoder().raw_decode(text)
    except (ValueError, RecursionError):
        return True
    return text.startswith("\0", end)  # A power cut can leave zeros in place of the line's end.
