"""What a search found."""

from typing import Any, NamedTuple


class RankedMove(NamedTuple):
    """One move, or one outcome of chance. Its `value` is for the same player as the analysis's."""

    move: str
    value: float
    exact: bool
    visits: int  # Simulations for MCTS, nodes for alpha-beta
    line: tuple[str, ...]  # Begins with `move`.
    ends_in: int | None = None  # Steps to the end of a proven win or loss, this one included
    probability: float | None = None  # Of an outcome of chance
    words: str = ""  # `move` as a player would say it
    same_as: str | None = None  # A move above this one, whose turn this line makes in another order

    def to_dict(self) -> dict[str, Any]:
        data = {key: value for key, value in self._asdict().items() if value is not None}
        return data | {"line": list(self.line)}


class Analysis(NamedTuple):
    """The value of a position for `player`, as an expected score or as points, and its moves from the best down."""

    game: str
    to_move: str | None
    result: str | None
    engine: str
    player: str  # Whose turn it is or was; `for` in JSON
    value: float
    exact: bool
    ends_in: int | None
    best: str | None
    turn: tuple[str, ...]  # The best line up to the end of this player's turn or the next chance step
    moves: tuple[RankedMove, ...]
    nodes: int
    depth: int
    seconds: float
    by_player: tuple[tuple[str, float], ...] = ()  # `values` as pairs, so that an analysis stays hashable

    @property
    def values(self) -> dict[str, float]:
        """Each player's expected return."""
        return dict(self.by_player)

    def to_dict(self) -> dict[str, Any]:
        data = {"for" if key == "player" else key: value for key, value in self._asdict().items()}
        del data["by_player"]
        return data | {"values": self.values, "turn": list(self.turn), "moves": [move.to_dict() for move in self.moves]}
