"""The facts that a run keeps in each record, read without the game's rules."""

import json
from collections.abc import Sequence
from typing import Annotated, Any, Literal

import msgspec

from trellis.base.errors import PositionError, printable

Index = Annotated[int, msgspec.Meta(ge=0)]


class GameInfo(msgspec.Struct):
    number: Index
    agents: tuple[Index, ...]  # By player
    score: float  # The first side's share of the win, or its points
    end: Literal["rules", "resignation", "forfeit", "adjudicated"]
    reason: str = ""
    returns: dict[str, float] | None = None  # This and the next are left out where `score` tells them.
    loser: str | None = None  # The player who resigned or forfeited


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


def win_shares(scores: Sequence[float], loser: int | None, for_points: bool) -> list[float]:
    """By side. In a game for points, the most win; those of a side that has resigned or forfeited do not count."""
    if not for_points:
        return list(scores)
    best = max((score for side, score in enumerate(scores) if side != loser), default=None)
    leads = [side != loser and score == best for side, score in enumerate(scores)]
    return [lead / max(sum(leads), 1) for lead in leads]


def is_torn(line: bytes) -> bool:
    """Whether a line may be what a crash left of one record. A whole record with more text after it is not."""
    text = line.decode(errors="replace")
    try:
        _, end = json.JSONDecoder().raw_decode(text)
    except (ValueError, RecursionError):
        return True
    return text.startswith("\0", end)  # A power cut can leave zeros in place of the line's end.
